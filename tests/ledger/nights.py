"""Ledgers for the tests of the books."""

import json
import sqlite3
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from unittest.mock import patch

from tests.support import bags, buy, settle, ship
from turtlebox.control.settings import SalesSettings
from turtlebox.game.entries import Edit
from turtlebox.game.prices import Costs
from turtlebox.ledger.store import Ledger


@contextmanager
def days_ago(days):
    """Whatever is entered meanwhile bears an earlier date."""
    with patch("turtlebox.game.entries.datetime", wraps=datetime) as clock:
        clock.now.side_effect = lambda: datetime.now().astimezone() - timedelta(days)
        yield


def play_a_night(controller):
    """The common kinds of entry, over two streams.

    #1 is sealed, topped up and shipped, #2 real bags with an undo and a refund, #3 void,
    #4 carried over and on stage, and #5 held.
    """
    controller.settings.update(SalesSettings, costs=Costs(turtle=30, postage=300, fee=500))
    buy(controller, "小玥🐢", 10, lucky="red", phrase="好运", ref="6912345678901234567")
    buy(controller, "Momo", 2, lucky="red", note="要红色", source="list:1")
    buy(controller, "=SUM(A1)", 5)
    buy(controller, "阿杰", 20)
    controller.orders.edit(2, Edit(buyer="MOMO", ref="Ab_12", amount=500))
    controller.sales.top_up(1, 5)
    controller.play.unbox()
    controller.play.skip()
    controller.play.next()
    bags(controller, "green")
    controller.play.undo()
    for colour in ("red", "blue", "blue", "green"):
        bags(controller, colour)
    controller.orders.refund(2, reason="少发一只", amount=100, ships=True, void=False)
    controller.orders.refund(3, reason="拍错了", amount=995, ships=False, void=True)
    ship(controller, 1)
    controller.orders.end_stream()
    controller.orders.hold(buy(controller, "momo", 1).number)
    controller.play.fill()
    settle(controller)


def alter(folder, script):
    """Changes the ledger as a tool other than Turtlebox would."""
    with closing(sqlite3.connect(folder.ledger)) as db:
        db.executescript(script)
        assert db.total_changes or "DROP" in script or "PRAGMA" in script


def contents(folder):
    """All that a folder stores, to compare, but for the seals and numbers that a restore renews."""
    with Ledger.read(folder) as ledger:
        names = set(ledger.column("SELECT name FROM sqlite_master WHERE type = 'table'"))
        names -= {"desk", "dropped", "entries", "orders", "sqlite_sequence"}
        tables = {name: list(ledger.query(f"SELECT * FROM {name}")) for name in names}
        tables["orders"] = list(ledger.rows())
        tables["entries"] = ledger.column("SELECT json FROM entries WHERE json NOT LIKE '%reseal%'")
        tables["on_stage"] = ledger.on_stage
    files = (folder.settings, folder.stack)
    return tables, {path.name: json.loads(path.read_bytes()) for path in files if path.exists()}


def spoil(path, at=0.5):
    data = bytearray(path.read_bytes())
    start = int(len(data) * at) // 4096 * 4096 if len(data) > 20_000 else int(len(data) * at)
    data[start : start + 64] = b"\xff" * 64
    path.write_bytes(data)
