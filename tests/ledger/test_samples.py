"""What any version stored must open for good. Never make these samples anew."""

import json
import shutil
from importlib import import_module
from typing import get_args

import msgspec
import pytest

from tests.support import ROOT, SAMPLES
from turtlebox.common.settings import Section, Settings
from turtlebox.control.controller import open_controller
from turtlebox.control.settings import SalesSettings
from turtlebox.game.entries import Correct, Entry, LostInRestore, Move, Reseal, Start
from turtlebox.game.prices import Costs
from turtlebox.ledger.check import check_ledger
from turtlebox.ledger.parcels import parcel_numbered
from turtlebox.ledger.restore import restore
from turtlebox.ledger.stock import StockItem, stock_levels
from turtlebox.ledger.viewers import was_handled
from turtlebox.stack.control.saved_game import StackFile


def assert_the_night_goes_on(folder):
    with open_controller(folder) as controller:
        ledger = controller.ledger
        assert [(r.buyer, r.status, r.packs, r.takings, r.stream) for r in ledger.rows()] == [
            ("小玥🐢", "finished", 15, 2985, 1),
            ("MOMO", "finished", 2, 400, 1),
            ("=SUM(A1)", "void", 5, 0, 1),
            ("阿杰", "playing", 20, 3790, 2),
            ("momo", "waiting", 1, 200, 2),
        ]
        kinds = {type(entry) for n in range(1, 6) for entry in ledger.order(n).entries} - {Reseal}
        assert kinds == set(get_args(Entry)) - {Start, Correct, LostInRestore, Move, Reseal}
        assert [(r.buyer_id, r.parcel, r.first_stream) for r in ledger.rows()] == [
            (1, 1, 1),
            (2, 2, 1),
            (3, 3, 1),
            (4, 4, 1),
            (2, 2, 2),
        ]
        assert [stream.postage_by_order for stream in ledger.streams()] == [True, False]
        assert ledger.streams()[0].costs == Costs(30, 300, 500)
        assert (
            controller.writer.order.number,
            controller.writer.order.state.opened,
        ) == (4, 9)
        controller.play.skip()
    report = check_ledger(folder)
    assert (report.orders, report.problems) == (5, [])


def test_a_version_1_ledger_opens_whole(qapp, folder):
    shutil.copy(SAMPLES / "ledger-1.sqlite3", folder.ledger)
    assert_the_night_goes_on(folder)


def without_new_keys(read, stored):
    if isinstance(stored, dict):
        return {key: without_new_keys(read[key], value) for key, value in stored.items()}
    if isinstance(stored, list):
        return [without_new_keys(*pair) for pair in zip(read, stored, strict=True)]
    return read


@pytest.mark.parametrize(
    ("name", "section_count"), [("settings-1.json", 10), ("settings-deals-chat-1.json", 9)]
)
def test_a_version_1_settings_file_opens_whole(name, section_count):
    for source in (ROOT / "turtlebox").rglob("*.py"):
        if b"(Section," in source.read_bytes():
            import_module(".".join(source.relative_to(ROOT).with_suffix("").parts))
    path = SAMPLES / name
    settings, stored = Settings(path), json.loads(path.read_bytes())
    sections = [k for k in Section.__subclasses__() if k.__module__.startswith("turtlebox.")]
    kinds = {k.key: k for base in sections for k in base.__subclasses__() or [base]}
    assert stored.pop("format") == 1
    for retired in ("columns", "letter_keys"):
        stored["console"].pop(retired, None)
    for key, values in stored.items():
        read = json.loads(msgspec.json.encode(settings.get(kinds[key])))
        assert without_new_keys(read, values) == values
    assert (len(stored), settings.errors) == (section_count, [])


def test_a_version_1_backup_restores_whole(qapp, folder):
    assert restore(folder, SAMPLES / "backup-1.zip").backup.orders == 5
    assert_the_night_goes_on(folder)
    assert Settings(folder.settings).get(SalesSettings).rules.colour("金龟").hidden
    assert StackFile(folder.stack).game


def test_a_version_2_ledger_opens_whole(qapp, folder):
    shutil.copy(SAMPLES / "ledger-2.sqlite3", folder.ledger)
    with open_controller(folder) as controller:
        ledger = controller.ledger
        assert [
            (r.buyer_id, r.status, r.wishes, r.opened, r.prizes, r.takings, r.stream)
            for r in ledger.rows()
        ] == [
            (1, "finished", ("red", "blue"), 5, {"贴纸": 1}, 600, 1),
            (1, "finished", ("red",), 1, {}, 0, 1),
            (2, "finished", ("red",), 1487, {"大龟": 741, "贴纸": 1}, 113600, 1),
            (3, "playing", (), 1, {}, 1990, 2),
            (None, "waiting", (), 0, {}, 0, 2),
        ]
        corrected, continuation, long, parked, free = orders = [*map(ledger.order, range(1, 6))]
        kinds = {type(entry) for order in orders for entry in order.entries}
        assert kinds == set(get_args(Entry)) - {Move, Reseal}
        assert corrected.draws[0] == "red"
        assert parcel_numbered(ledger, corrected.parcel).tracking == "SF0123456789"
        assert (continuation.start, long.state.opened) == (corrected.leftover, 1487)
        assert (parked.held, parked.lost_in_restore, free.viewer) == (True, 7, "twitch:2000")
        assert stock_levels(ledger)[StockItem("贴纸", prize=True)].on_shelf == 19
        assert was_handled(ledger, "twitch:m-1")
        controller.play.resume(4)
        controller.play.skip()
    assert check_ledger(folder).problems == []
