"""Stack: how hard the levels are, and what a deal, a hint, a move and a frame cost.

python -m tests.benchmarks.stack
"""

import os
import sys
import tempfile
import time
import tracemalloc
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random
from statistics import median, quantiles

from PySide6.QtGui import QGuiApplication

from tests.benchmarks.stage import Stage
from tests.stack import reference_player
from tests.stack.games import game_of
from tests.stack.sessions import open_session
from tests.stage.scenes import demo
from turtlebox.common.disk import DataFolder
from turtlebox.common.language import set_language
from turtlebox.control.task_runner import TaskRunner
from turtlebox.stack.rules.dealer import deal
from turtlebox.stack.rules.levels import PowerUp, Setup
from turtlebox.stack.rules.position import Position
from turtlebox.stack.rules.solver import Solvability, solve
from turtlebox.stack.stage.renderer import StackRenderer
from turtlebox.stage.match.renderer import paint_scene

SEEDS = 1000
HINTS = 200
FRAMES_A_MOVE = 20
MOVES_WATCHED = 90


def report(what, figure, target="", met=True):
    print(f"{what:48}{figure:26}{target and f'target: {target}'}{'' if met else '  MISSED'}")
    return met


def timed(work, *args):
    start = time.perf_counter()
    result = work(*args)
    return 1000 * (time.perf_counter() - start), result


def level(number, target, allowed):
    times, won = [], 0
    for seed in range(SEEDS):
        took, dealt = timed(deal, Setup.of_level(number), seed)
        times.append(took)
        won += reference_player.wins(Position.start(dealt), Random(seed))
    share = won / SEEDS
    yield report(
        f"Level {number}: the reference player wins", f"{share:.1%}", target, allowed(share)
    )
    if number == 20:
        figure = f"{median(times):.1f} / {max(times):.1f} ms"
        yield report("Level 20: a deal, median / worst", figure, "under 50", max(times) < 50)


def hopeless():
    """A tower that cannot be cleared, beside too many other tiles to prove it."""
    random = Random(0)
    loose = [(random.randrange(700), random.randrange(700), letter) for letter in "cbpknw" * 48]
    return game_of([*((900, 900, letter) for letter in "royg" * 3), *loose])


def hints():
    times, verdicts = [], Counter()
    for seed in range(HINTS):
        dealt, random = deal(Setup.of_level(20), seed), Random(seed)
        played = [Position.start(dealt)]
        while not played[-1].over:
            played.append(played[-1].take(reference_player.choose(played[-1], random)))
        took, answer = timed(solve, random.choice(played[:-1]), dealt.solution)
        times.append(took)
        verdicts[answer.verdict] += 1
    shares = " / ".join(f"{verdicts[verdict] / HINTS:.0%}" for verdict in Solvability)
    yield report("Level 20: hints that win / no way / too late", shares)
    yield report("Level 20: a hint, median", f"{median(times):.1f} ms")
    took, answer = timed(solve, hopeless().position)
    met = took < 1000 and answer.verdict is Solvability.OUT_OF_TIME
    yield report("A hint that finds nothing", f"{took:.0f} ms", "under 1000", met)
    tracemalloc.start()
    solve(hopeless().position, seconds=10)  # Longer, because tracing slows it.
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    yield report("Its memory", f"{peak:.1f} MiB", "under 32", peak < 32)


def frames(folder):
    """The deal, a shuffle, three moves a second and the win, in turns with the turtle stage."""
    session = open_session(folder, 20)
    renderer, film = StackRenderer(session), demo()
    ours, theirs = Stage(), Stage()
    stack, turtles, moves = [], [], []

    def watch(count):
        for _ in range(count):
            session.clock.now += 1 / 60
            stack.append(ours.frame(renderer.paint, session.clock.now))
            now = len(stack) / 60 % film.seconds
            turtles.append(theirs.frame(paint_scene, film.scene(now), now))

    watch(60)
    session.use(PowerUp.SHUFFLE)
    watch(75)
    busy = []
    search = TaskRunner(session)
    search.run(partial(solve, hopeless().position, ()), lambda _: None)
    while search.busy:
        busy.append(ours.frame(renderer.paint, session.clock.now))
        QGuiApplication.processEvents()
    for turn, tile in enumerate(session.game.way):
        moves.append(timed(session.take, tile)[0])
        if turn < MOVES_WATCHED:
            watch(FRAMES_A_MOVE)
        else:
            session.clock.now += FRAMES_A_MOVE / 60
    watch(180)
    ours_at, theirs_at = quantiles(stack[1:], n=100), quantiles(turtles[1:], n=100)
    for name, cut in (("median", 49), ("95th percentile", 94), ("99th percentile", 98)):
        target = f"at most the turtle stage's {theirs_at[cut]:.2f}"
        met = ours_at[cut] <= theirs_at[cut]
        yield report(f"Level 20: a frame, {name}", f"{ours_at[cut]:.2f} ms", target, met)
    yield report("Level 20: a frame during a hint, median", f"{median(busy):.2f} ms")
    yield report("Level 20: a move and its saving, median", f"{median(moves):.2f} ms")


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QGuiApplication([])
    set_language("zh")
    with tempfile.TemporaryDirectory() as folder:
        met = [
            *level(1, "100%", lambda share: share == 1),
            *level(5, "40% to 60%", lambda share: 0.4 <= share <= 0.6),
            *level(20, "under 10%", lambda share: share < 0.1),
            *hints(),
            *frames(DataFolder(Path(folder))),
        ]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
