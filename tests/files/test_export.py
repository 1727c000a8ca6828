import csv
import errno

import openpyxl
import pytest

from tests.files.orders.files import REF
from tests.support import buy
from turtlebox.common.errors import BadInputError, StorageError
from turtlebox.common.language import set_language
from turtlebox.control.settings import SalesSettings
from turtlebox.files.export import export_orders, ledger_colours
from turtlebox.files.packing import export_packing, packing_list
from turtlebox.game.colours import Colour
from turtlebox.game.rules import Rules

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
        controller.play.turtle(colour)


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers(controller, tmp_path):
    for name in NAMES:
        buy(controller, name, ref=REF)
    path = tmp_path / "订单.XLSX"
    assert export_orders(path, controller.ledger.rows()) == len(NAMES)
    columns = {cells[0].value: cells[1:] for cells in sheet_of(path).columns}
    assert [(cell.value, cell.data_type) for cell in columns["Buyer"]] == [(n, "s") for n in NAMES]
    assert {cell.value for cell in columns["Order ref"]} == {REF}
    assert {cell.value for cell in columns["Amount"]} == {19.9}
    local = controller.ledger.row(1).created.replace(tzinfo=None)
    assert abs((columns["Bought at"][0].value - local).total_seconds()) < 1


def test_csv_gives_excel_nothing_to_compute_or_round(controller, tmp_path):
    for name in [*NAMES, "a;=1+1", "007", "May 4", "TRUE"]:
        buy(controller, name, ref=REF)
    export_orders(path := tmp_path / "orders.csv", controller.ledger.rows())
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
    export_orders(path, controller.ledger.rows(), colours=ledger_colours(controller.ledger))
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
        export_orders(path, rows())
    assert [each.read_bytes() for each in folder.iterdir()] == [b"old"]
    with pytest.raises(StorageError, match="no such file or folder"):
        export_orders(folder / "gone" / name, [])
    with pytest.raises(BadInputError, match=r"\.xlsx or \.csv"):
        export_orders(folder / "orders.xls", [])


def test_parcels_go_by_buyer_unless_the_name_is_one_that_many_share(controller):
    for buyer in ("Sam", "#3751", "ｓａｍ", "#3751", "3751", "3751", "t**1", "t**1", "小玥"):
        play(controller, buyer, "red")
    parcels = packing_list(controller.ledger).parcels
    numbers = [[order.number for order in parcel.orders] for parcel in parcels]
    assert numbers == [[1, 3], [2], [4], [5], [6], [7], [8], [9]]
    assert parcels[0].turtles == {"red": 2}


def test_the_packing_list_has_what_is_owed_and_each_streams_stock(controller, tmp_path):
    play(controller, "Sam", "blue", "red", ref=REF)
    play(controller, "Shipped", "green")
    controller.orders.ship([2])
    controller.orders.end_stream()
    play(controller, "Sam", "red")
    for ships in (True, False):
        number = buy(controller, "Void", 5).number
        controller.play.next()
        controller.play.turtle("pink")
        controller.orders.refund(number, reason="", amount=0, ships=ships, void=True)
    controller.orders.refund(
        buy(controller, "Never played").number, reason="", amount=0, ships=True, void=True
    )
    buy(controller, "Playing")
    controller.play.next()
    controller.play.turtle("white")

    packing = packing_list(controller.ledger)
    assert packing.stock == {1: {"red": 1, "blue": 1}, 2: {"red": 1, "pink": 1}}
    assert [each.buyer for each in packing_list(controller.ledger, 1).parcels] == ["Sam"]
    everything = packing_list(controller.ledger, shipped_too=True)
    assert (len(everything.parcels), everything.stock) == (3, packing.stock)
    export_packing(path := tmp_path / "packing.xlsx", packing)
    assert [row for row in sheet_of(path).values if any(row)] == [
        (
            "Parcel",
            "Buyer",
            "No.",
            "Order ref",
            "Stream",
            "Shipped",
            "Turtles",
            "Red",
            "Blue",
            "Pink",
        ),
        (1, "Sam", 1, REF, 1, "No", 2, 1, 1, None),
        (1, "Sam", 3, None, 2, "No", 1, 1, None, None),
        (2, "Void", 4, None, 2, "No", 1, None, None, 1),
        (None, "To pick from stock", None, None, 1, None, 2, 1, 1, None),
        (None, "To pick from stock", None, None, 2, None, 2, 1, None, 1),
    ]
