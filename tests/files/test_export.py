import csv
import errno
import gc
import os
import sys

import openpyxl
import pytest

from tests.files.orders.files import REF
from tests.support import bags, buy, ship
from turtlebox.common.errors import BadInputError, StorageError
from turtlebox.common.language import set_language
from turtlebox.control.settings import SalesSettings
from turtlebox.files.export import export_orders
from turtlebox.game.colours import Colour
from turtlebox.game.rules import Deal, Prize, Rules

NAMES = [
    "小玥 🐢",
    "=1+1",
    "+86",
    "@a",
    "-2",
    "＝1",
    "{=A1}",
    "<r>&</r>",
    "http://a.b",
    'a,"b"',
    "1-2",
]


def sheet_of(path):
    return openpyxl.load_workbook(path).active


def csv_of(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def play(controller, buyer, *colours, **more):
    """A finished order of real bags, all of different colours."""
    buy(controller, buyer, len(colours), **more)
    controller.play.next()
    for colour in colours:
        bags(controller, colour)


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers(controller, tmp_path):
    for name in NAMES:
        buy(controller, name, ref=REF)
    path = tmp_path / "订单.XLSX"
    assert export_orders(path, controller.ledger, controller.ledger.rows()) == len(NAMES)
    columns = {cells[0].value: cells[1:] for cells in sheet_of(path).columns}
    assert [(cell.value, cell.data_type) for cell in columns["Buyer"]] == [(n, "s") for n in NAMES]
    assert {cell.value for cell in columns["Order ref"]} == {REF}
    assert {cell.value for cell in columns["Amount"]} == {19.9}
    local = controller.ledger.row(1).created.replace(tzinfo=None)
    assert abs((columns["Bought at"][0].value - local).total_seconds()) < 1


def test_csv_gives_excel_nothing_to_compute_or_round(controller, tmp_path):
    for name in [*NAMES, "a;=1+1", "007", "May 4", "TRUE"]:
        buy(controller, name, ref=REF)
    export_orders(path := tmp_path / "orders.csv", controller.ledger, controller.ledger.rows())
    rows = csv_of(path)
    assert [row["Buyer"] for row in rows] == [
        *("小玥 🐢", "'=1+1", "'+86", "'@a", "'-2", "'＝1", "{=A1}", "<r>&</r>", "http://a.b"),
        *('a,"b"', "\t1-2", "a;'=1+1", "\t007", "\tMay 4", "\tTRUE"),
    ]
    assert {(row["Order ref"], row["Amount"]) for row in rows} == {(f"\t{REF}", "19.90")}


def test_an_export_has_the_turtles_refunds_and_own_colours_in_the_language_in_use(
    controller, tmp_path
):
    gold = Colour("gold", "金龟", "#d4af37", hidden=True, bonus=0)
    controller.settings.update(SalesSettings, rules=Rules(colours=(*Rules().colours, gold)))
    play(controller, "小玥", "red", "gold")
    controller.orders.refund(1, reason="", amount=150, ships=True, void=False)
    set_language("zh")
    path = tmp_path / "orders.csv"
    export_orders(path, controller.ledger, controller.ledger.rows())
    (row,) = csv_of(path)
    assert (row["红色"], row["蓝色"], row["其他乌龟"]) == ("1", "", "金龟 ×1")
    assert list(row.values())[7:9] == ["4.00", "1.50"]


@pytest.mark.parametrize("name", ["orders.csv", "orders.xlsx"])
def test_a_failed_export_leaves_the_old_file(controller, tmp_path, name):
    def rows():
        yield buy(controller)
        raise OSError(errno.ENOSPC, "full")

    (folder := tmp_path / "out").mkdir()
    (path := folder / name).write_bytes(b"old")
    with pytest.raises(StorageError, match="the disk is full"):
        export_orders(path, controller.ledger, rows())
    assert [each.read_bytes() for each in folder.iterdir()] == [b"old"]
    with pytest.raises(StorageError, match="no such file or folder"):
        export_orders(folder / "gone" / name, controller.ledger, [])
    with pytest.raises(BadInputError, match=r"\.xlsx or \.csv"):
        export_orders(folder / "orders.xls", controller.ledger, [])


def test_wishes_prizes_free_packs_continuations_and_tracking_are_exported(controller, tmp_path):
    rules = Rules(deals=(Deal(2, free_packs=1, wishes=2),), prizes=(Prize("贴纸", turtles=3),))
    controller.settings.update(SalesSettings, rules=rules)
    buy(controller, packs=2, lucky="red,blue")
    controller.play.next()
    for colour in ("green", "pink", "white"):
        bags(controller, colour)
    controller.shipping.set_note(1, "=轻放")
    controller.shipping.ship_with(1, "SF1")
    controller.sales.gift_one_pack(1)
    buy(controller, "Viewer", 1, free_game=True)
    path, ledger = tmp_path / "orders.csv", controller.ledger
    export_orders(path, ledger, ledger.rows())
    names = ("Free packs", "Prizes", "Continues order", "Free game", "Tracking number")
    rows = csv_of(path)
    assert [[row[name] for name in names] for row in rows] == [
        ["1", "贴纸 ×1", "", "", "SF1"],
        ["", "", "1", "", ""],
        ["", "", "", "Yes", ""],
    ]
    assert (rows[0]["Lucky colour"], rows[0]["Parcel note"]) == ("Red, Blue", "'=轻放")


def test_a_shipped_order_that_is_refunded_stays_shipped(controller, tmp_path):
    play(controller, "Sam", "red")
    ship(controller, 1)
    controller.orders.refund(1, reason="", amount=200, ships=False, void=True)
    export_orders(path := tmp_path / "orders.csv", controller.ledger, controller.ledger.rows())
    assert csv_of(path)[0]["Shipped"] == "Yes"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full")
def test_xlsx_on_a_full_disk_gives_only_a_message(controller, tmp_path):
    (tmp_path / f".orders.xlsx.{os.getpid()}.part").symlink_to("/dev/full")
    with pytest.raises(StorageError, match="the disk is full"):
        export_orders(tmp_path / "orders.xlsx", controller.ledger, [buy(controller)])
    gc.collect()  # A ZipFile that was left open would raise here, which fails the test.
