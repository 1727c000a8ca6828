import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.ledger.nights import alter
from tests.support import SAMPLES
from turtlebox.common.errors import StorageError
from turtlebox.ledger import database
from turtlebox.ledger.schema import MIGRATIONS, VERSION
from turtlebox.ledger.search import Filter
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.summary import totals_of


@pytest.fixture
def old(folder):
    shutil.copy(SAMPLES / "ledger-1.sqlite3", folder.ledger)
    return folder


def stored(folder, sql):
    with closing(sqlite3.connect(folder.ledger)) as db:
        return db.execute(sql).fetchall()


def test_migrating_changes_no_fact(old):
    facts = ("SELECT * FROM entries", "SELECT * FROM rules", "SELECT digest FROM orders")
    before = [stored(old, sql) for sql in facts]
    Ledger.open(old).close()
    assert [stored(old, sql) for sql in facts] == before
    assert stored(old, "PRAGMA user_version") == [(VERSION,)]


@pytest.mark.parametrize(
    ("name", "parcels"), [("小雨", 1), ("微信用户", 1), ("小*龟", 5), ("尾号3751", 5), ("#12", 5)]
)
def test_an_old_ledger_keeps_its_parcels(old, name, parcels):
    alter(old, f"UPDATE orders SET buyer = '{name}'")
    with Ledger.open(old) as ledger:
        assert len({row.buyer_id for row in ledger.rows()}) == parcels


def test_a_shipped_order_that_was_refunded_counts_again(old):
    with Ledger.read(old) as ledger:
        turtles = totals_of(ledger, Filter()).turtles
    alter(old, "UPDATE orders SET ships = 0 WHERE shipped")
    with Ledger.open(old) as ledger:
        assert (ledger.row(1).ships, totals_of(ledger, Filter()).turtles) == (True, turtles)


def test_a_migration_that_runs_out_of_space_leaves_version_1(old, monkeypatch):
    no_room = "PRAGMA max_page_count = 1;"  # SQLite takes the present size.
    monkeypatch.setattr(database, "MIGRATIONS", [MIGRATIONS[0], no_room, *MIGRATIONS[1:]])
    before = stored(old, "SELECT * FROM orders")
    with pytest.raises(StorageError, match="the disk is full"):
        Ledger.open(old)
    assert stored(old, "SELECT * FROM orders") == before
    assert stored(old, "PRAGMA user_version") == [(1,)]
