"""Kills the running app at random moments: python -m tests.endurance.kills [TIMES]"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter

from tests.support import ROOT
from turtlebox.common.disk import DataFolder
from turtlebox.ledger.check import check_ledger
from turtlebox.ledger.queue import Queue
from turtlebox.ledger.store import Ledger


def stored_state(folder):
    with Ledger.read(folder) as ledger:
        order = ledger.on_stage and ledger.order(ledger.on_stage)
        table = list(order.state.table) if order else [None] * 9
        on_stage = order and [order.number, order.state.packs_left]
        return ["resumed", on_stage, table, Queue(ledger).numbers(), "by_hand"]


def kill_once(folder, *, draws, then_seconds):
    """Kills the app a little after it has shown `draws` turtles. Returns all that it showed."""
    expected = stored_state(folder)
    command = [sys.executable, "-m", "tests.endurance.witness", str(folder.path)]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE) as app:
        try:
            assert json.loads(app.stdout.readline()) == expected
            shown = []
            while sum(words[0] == "draw" for words in shown) < draws:
                shown.append(json.loads(app.stdout.readline()))
            time.sleep(then_seconds)
            assert app.poll() is None
        finally:
            app.kill()
        shown += map(json.loads, app.stdout.read().split(b"\n")[:-1])
    with Ledger.read(folder) as ledger:
        for kind, number, *facts in shown:
            order = ledger.order(number)
            if kind == "purchase":
                assert [order.buyer, order.state.bought] == facts
            elif kind == "link":
                assert [order.ref] == facts
            elif kind == "ship":
                assert order.shipped
            else:
                assert order.draws[facts[0] - 1] == facts[1]
    assert check_ledger(folder).lines() == []
    return shown


def main(times=1000):
    chance, seen = random.Random(1), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for turn in range(times):
            # A new ledger now and then, since each check replays all of it.
            folder = DataFolder.choose(f"{scratch}/{turn // 100}")
            shown = kill_once(
                folder, draws=chance.randrange(2), then_seconds=chance.uniform(0, 0.5)
            )
            seen.update(words[0] for words in shown)
    print(
        f"{times} kills: all {seen['purchase']} purchases, {seen['draw']} draws, {seen['link']}"
        f" links and {seen['ship']} shipments that were shown are stored; every restart resumed,"
        " and every check passed"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
