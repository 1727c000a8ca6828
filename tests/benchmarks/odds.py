"""The simulator's speed and memory, the editor's first answer, and verify at its limits.

python -m tests.benchmarks.odds
"""

import json
import os
import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil

from tests.files.receipts import new_order
from tests.odds.long_rules import LONG_RULES
from turtlebox.common.disk import DataFolder
from turtlebox.files.receipt import receipt_of
from turtlebox.files.rule_file import preset
from turtlebox.files.verify import verify
from turtlebox.game.awards import Rewards
from turtlebox.game.draws import new_seed
from turtlebox.game.outs import outs
from turtlebox.game.play import Game
from turtlebox.game.rules import CLASSIC, Deal, Rules
from turtlebox.odds.figures import commonest_wishes, games_for
from turtlebox.odds.payback import check_ending
from turtlebox.odds.simulate import default_games, simulate

NEW_RULES = {
    "no table": Rules(table="none"),
    "a free pack": Rules(deals=(Deal(1, free_packs=1),)),
    "a minimum of 18": Rules(deals=(Deal(1, minimum=18),)),
    "two wishes": Rules(deals=(Deal(1, wishes=2),)),
    "pair = 2, capped at 30": Rules(rewards=Rewards(pair=2), deals=(Deal(1, max_bonus=30),)),
    "shop-deals": preset("shop-deals"),
}


def seconds(work, runs=1):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times)[runs // 2]


def simulating(packs, games, runs=3, rules=CLASSIC):
    wishes = commonest_wishes(rules, packs)
    return seconds(lambda: simulate(rules, wishes, packs, games=games), runs)


def default_run(rules, packs):
    """As `turtlebox odds` does it."""
    check_ending(rules)
    simulate(rules, ("red",), packs, games=default_games(rules, ("red",), packs))


def outs_microseconds():
    """The mean over the states of classic orders, as the stage would ask."""
    states = []
    while len(states) < 5000:
        order = new_order(seed=new_seed())
        states += [event.state for event in order.finish()]
    return 1e6 * seconds(lambda: [outs(CLASSIC, ("red",), each) for each in states]) / len(states)


def play_scalar(orders):
    ids = [colour.id for colour in CLASSIC.colours]
    for _ in range(orders):
        game = Game.start(CLASSIC, ["red"], 10)
        while not game.state.finished:
            game.open(random.choice(ids))


def peak_mebibytes(games):
    process, peak = psutil.Process(), 0

    def sample(share):
        nonlocal peak
        peak = max(peak, process.memory_info().rss)

    simulate(CLASSIC, ["red"], 10, games=games, progress=sample)
    return peak / 2**20


def editor_milliseconds():
    """The median wait from a new reward, and from a new weight, to odds on the screen."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtCore import QEventLoop
    from PySide6.QtWidgets import QApplication

    from turtlebox.app.assembly import open_app

    app = QApplication([])
    with (
        tempfile.TemporaryDirectory() as folder,
        open_app(app, DataFolder(Path(folder))) as console,
    ):
        section = console.show_page("settings", "rules").section

        def answer():
            while not section.odds.odds:
                app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            section.odds.grab()

        def step(field):
            field.stepUp()
            answer()

        answer()
        fields = (section.rewards["family"], section.colours.rows[9].weight)
        return [1000 * seconds(lambda field=field: step(field), runs=3) for field in fields]


def verify_seconds():
    order = new_order(packs=9999)
    order.finish()
    data = json.dumps(receipt_of(order)).encode()
    return seconds(lambda: verify(data))


def figures():
    """Each is a name, a value, and the least and most that it may be."""
    simulating(10, 1000, runs=1)
    vector, scalar = 4 / simulating(10, 4_000_000), 0.002 / seconds(lambda: play_scalar(2000))
    yield "simulator, million 10-pack orders a second", vector, 2, None
    for name, rules in NEW_RULES.items():
        yield f"  with {name}", 2 / simulating(10, 2_000_000, rules=rules), 2, None
    yield "scalar game, million 10-pack orders a second", scalar, None, None
    yield "time for 4 times the orders", 4 / vector / simulating(10, 1_000_000), None, 5
    yield "time for 4 times the packs", simulating(800, 10_000) / simulating(200, 10_000), None, 5
    yield "9,999-pack orders by default, seconds", simulating(9999, games_for(9999), 1), None, 10
    for name, rules in LONG_RULES.items():
        slowest = max(seconds(partial(default_run, rules, packs)) for packs in (10, 1000, 9999))
        yield f"  {name}, slowest of 10, 1,000 and 9,999 packs", slowest, None, 10
    yield "outs of one state, microseconds", outs_microseconds(), None, 500
    yield "peak memory for 20 million orders, MiB", peak_mebibytes(20_000_000), None, 200
    yield "verifying a 9,999-pack receipt, seconds", verify_seconds(), None, 2
    reward, weight = editor_milliseconds()
    yield "editor's first answer to a new reward, ms", reward, None, 200
    yield "editor's first answer to a new weight, ms", weight, None, 200


def main():
    missed = False
    for name, value, least, most in figures():
        target = f"at least {least}" if least else f"at most {most}" if most else "no target"
        miss = bool((least and value < least) or (most and value > most))
        print(f"{name}: {value:.3g} ({target}){' MISSED' * miss}", flush=True)
        missed |= miss
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
