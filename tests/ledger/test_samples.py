"""What any version stored must open for good. Never make these samples anew."""

import json
import shutil
from importlib import import_module
from typing import get_args

import msgspec
import pytest

from tests.support import ROOT, SAMPLES
from turtlebox.common.settings import Section, Settings
from turtlebox.console.todo.cards import in_words
from turtlebox.control.answers import Answers
from turtlebox.control.controller import open_controller
from turtlebox.control.settings import SalesSettings
from turtlebox.files.orders.lines import Line
from turtlebox.game.entries import Correct, Entry, LostInRestore, Move, Reseal, Start
from turtlebox.game.prices import Costs
from turtlebox.inputs.chat.wishes import Suggestion
from turtlebox.ledger import payments, todo
from turtlebox.ledger.buyers import buyer_with_id
from turtlebox.ledger.check import check_ledger
from turtlebox.ledger.parcels import parcel_numbered
from turtlebox.ledger.restore import restore
from turtlebox.ledger.stock import StockItem, stock_levels
from turtlebox.ledger.todo import Kind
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


@pytest.fixture(params=["ledger", "backup"])
def version_3(request, qapp, folder):
    if request.param == "ledger":
        shutil.copy(SAMPLES / "ledger-3.sqlite3", folder.ledger)
    else:
        restore(folder, SAMPLES / "backup-3.zip")
    with open_controller(folder) as controller:
        yield controller
    assert check_ledger(folder).problems == []


def test_version_3_keeps_its_orders(version_3):
    ledger = version_3.ledger
    assert [(r.number, r.buyer, r.status, r.takings, r.parcel) for r in ledger.rows()] == [
        (1, "小玥🐢", "finished", 2985, 1),
        (3, "阿杰", "finished", 300, 3),
        (4, "阿杰", "finished", 200, 3),
        (5, "杰哥", "finished", 200, 3),
        (6, "团子", "waiting", 3980, 5),
        (7, "阿杰", "waiting", 995, 6),
        (8, "Sam", "waiting", 995, 7),
        (9, "Viewer", "waiting", 0, None),
    ]
    kinds = {type(entry) for row in ledger.rows() for entry in ledger.order(row.number).entries}
    assert kinds == set(get_args(Entry))
    version_3.play.next()
    version_3.play.skip()
    assert ledger.row(7).status == "finished"


def test_version_3_keeps_its_buyers_and_parcels(version_3):
    ledger = version_3.ledger
    sent, held = parcel_numbered(ledger, 1), parcel_numbered(ledger, 3)
    assert (sent.status, sent.courier, sent.tracking) == ("shipped", "顺丰", "SF0123456789")
    assert [(each.item.name, each.amount) for each in sent.changes] == [("贴纸", 1)]
    assert stock_levels(ledger)[StockItem("贴纸", prize=True)].on_shelf == 4
    assert (held.status, held.merged) == ("held", [4])
    assert (held.note, held.buyer_note) == ("加固", "老顾客")
    assert buyer_with_id(ledger, held.buyer_id).names == ["杰哥", "阿杰"]
    assert len(buyer_with_id(ledger, sent.buyer_id).accounts) == 1


def test_version_3_keeps_a_question_of_every_kind(version_3):
    ledger = version_3.ledger
    asked = {each.kind: each for each in todo.open_questions(ledger)}
    assert list(asked) == list(Kind)
    assert [each.number for each in asked.values()] == [6, 8, 8, 7, None, None, None]
    assert asked[Kind.SUGGESTION].facts(Suggestion).wish.colours == ("blue",)
    assert asked[Kind.GOODS].facts(Line).product == "钥匙扣"
    assert asked.pop(Kind.ROW).facts(Line).amount == 900
    assert all(in_words(ledger, each).text for each in asked.values())
    assert ledger.row(6).held


def test_version_3_keeps_its_payments(version_3):
    ledger, ref = version_3.ledger, "6917926768823600001"
    paid = [each for number in (1, 3) for each in payments.payments_of(ledger, number)]
    assert [(each.part, each.ref) for each in paid] == [(0, ref), (1, ref), (0, "")]
    Answers(version_3).unlink(1)
    assert todo.open_questions(ledger, Kind.ROW)[-1].facts(Line).ref == ref


def test_a_version_3_backup_has_its_settings_and_names_its_secrets(qapp, folder):
    assert restore(folder, SAMPLES / "backup-3.zip").missing_secrets == ["obs.password"]
    assert Settings(folder.settings).get(SalesSettings).costs == Costs(30, 300, 500)
