import sqlite3
from contextlib import closing

import pytest

from tests.support import buy
from turtlebox.common.errors import BadInputError
from turtlebox.control.controller import open_controller
from turtlebox.ledger import database
from turtlebox.ledger.database import DamagedLedgerError, NewerLedgerError
from turtlebox.ledger.folder import FolderInUseError
from turtlebox.ledger.schema import MIGRATIONS, VERSION
from turtlebox.ledger.store import Ledger


@pytest.fixture
def used(qapp, folder):
    with open_controller(folder) as controller:
        buy(controller)
        controller.play.fill()
    return folder


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_reading_an_unused_folder_creates_nothing(folder):
    with Ledger.read(folder) as ledger:
        assert list(ledger.rows()) == []
    assert list(folder.path.iterdir()) == []


def test_a_reader_beside_the_show_sees_what_is_committed(controller):
    buy(controller, "Robert'); DROP TABLE orders;--")
    controller.play.unbox()
    with Ledger.read(controller.folder) as reader:
        assert reader.order(1).entries == controller.writer.order.entries
        assert reader.row(1).buyer == "Robert'); DROP TABLE orders;--"


@pytest.mark.parametrize("number", [0, 2, -1, 10**30])
def test_an_order_that_is_not_there(controller, number):
    buy(controller)
    with pytest.raises(BadInputError, match="no order"):
        controller.ledger.order(number)


def test_a_second_show_is_refused(controller):
    with pytest.raises(FolderInUseError), open_controller(controller.folder):
        pass
    assert buy(controller).number == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + b"\xff" * 8192 + data[16384:],
        lambda data: data.replace(b'"kind":"draw"', b'"kind":"drew"'),
        lambda data: data.replace(b"CREATE TABLE desk", b"CREATE \xffABLE desk"),
    ],
    ids=["garbage", "cut short", "overwritten pages", "unknown entry", "schema"],
)
def test_a_damaged_ledger_is_left_as_it_is(used, damage):
    damaged = damage(used.ledger.read_bytes())
    used.ledger.write_bytes(damaged)
    with pytest.raises(DamagedLedgerError), open_controller(used):
        pass
    assert used.ledger.read_bytes() == damaged


def test_another_programs_database_is_left_as_it_is(qapp, folder):
    run_sql(folder.ledger, "CREATE TABLE recipes (name)")
    before = folder.ledger.read_bytes()
    with pytest.raises(DamagedLedgerError, match="not a Turtlebox"), open_controller(folder):
        pass
    assert folder.ledger.read_bytes() == before


def test_a_newer_ledger_is_left_as_it_is(used):
    run_sql(used.ledger, f"PRAGMA user_version = {VERSION + 1}")
    before = used.ledger.read_bytes()
    for opening in (Ledger.open, Ledger.read):
        with pytest.raises(NewerLedgerError):
            opening(used)
    assert used.ledger.read_bytes() == before


def test_an_older_ledger_is_migrated_by_a_writer_only(used, monkeypatch):
    later = "ALTER TABLE desk ADD COLUMN later INTEGER DEFAULT 7;"
    monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS, later])
    monkeypatch.setattr(database, "VERSION", VERSION + 1)
    before = used.ledger.read_bytes()
    for opening, changed in ((Ledger.read, False), (Ledger.open, True)):
        with opening(used) as ledger:
            assert (ledger.value("SELECT later FROM desk"), ledger.row(1).opened) == (7, 9)
        assert (used.ledger.read_bytes() != before) == changed


def test_an_emptied_ledger_beside_backups_is_not_taken_for_a_new_one(used):
    used.backups.mkdir()
    used.ledger.write_bytes(b"")
    with pytest.raises(DamagedLedgerError, match="empty"), open_controller(used):
        pass
