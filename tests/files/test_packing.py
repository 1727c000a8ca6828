from tests.files.test_export import play, sheet_of
from tests.ledger.test_summary import PRIZES, play_sealed
from tests.support import buy
from turtlebox.control.settings import SalesSettings
from turtlebox.files.packing import export_packing, packing_list
from turtlebox.game.entries import Edit

REF = "6912345678901234567"


def numbers(packing):
    return [[order.number for order in parcel.orders] for parcel in packing.parcels]


def test_parcels_go_by_buyer_unless_the_name_is_one_that_many_share(controller):
    for buyer in ("Sam", "#3751", "ｓａｍ", "#3751", "3751", "3751", "t**1", "t**1", "小玥"):
        play(controller, buyer, "red")
    packing = packing_list(controller.ledger)
    assert numbers(packing) == [[1, 3], [2], [4], [5], [6], [7], [8], [9]]
    assert (packing.parcels[0].buyer, packing.parcels[0].goods.turtles) == ("Sam", {"red": 2})


def test_an_order_after_a_tracking_number_starts_another_parcel(controller):
    play(controller, "Sam", "red"), play(controller, "Sam", "red")
    controller.orders.edit_many([1, 2], Edit(tracking="SF1"))
    play(controller, "Sam", "red")
    assert numbers(packing_list(controller.ledger)) == [[1, 2], [3]]


def test_names_sort_by_pinyin_among_latin_ones(controller):
    names = ["阿布", "Bob", "陈晨", "李四", "西安", "先生", "小玥", "张三", "Zoe"]
    for name in sorted(names):
        play(controller, name, "red")
    assert [each.buyer for each in packing_list(controller.ledger, by_name=True).parcels] == names


def test_the_packing_list_has_what_is_owed_and_what_to_pick(controller, tmp_path):
    controller.settings.update(SalesSettings, rules=PRIZES)
    play_sealed(controller, "Sam", "blue", "red", ref=REF)
    play_sealed(controller, "Shipped", "green")
    controller.orders.ship([2])
    controller.orders.end_stream()
    play_sealed(controller, "Sam", "red")
    for ships in (True, False):
        number = buy(controller, "Void", 5).number
        controller.play.next()
        controller.play.turtle("pink")
        controller.orders.refund(number, reason="", amount=0, ships=ships, void=True)
    never_played = buy(controller, "Never played").number
    controller.orders.refund(never_played, reason="", amount=0, ships=True, void=True)
    play_sealed(controller, "Viewer", "red", free_game=True)
    buy(controller, "Playing")
    controller.play.next()
    controller.play.turtle("white")
    controller.orders.edit_many([1, 3], Edit(tracking="SF1", parcel_note="轻放"))

    packing = packing_list(controller.ledger)
    assert [each.buyer for each in packing_list(controller.ledger, 1).parcels] == ["Sam"]
    everything = packing_list(controller.ledger, shipped_too=True)
    assert (len(everything.parcels), everything.to_pick) == (3, packing.to_pick)
    export_packing(path := tmp_path / "packing.xlsx", packing)
    heading, *rows = [row for row in sheet_of(path).values if any(row)]
    assert heading == (
        *("Parcel", "Buyer", "No.", "Order ref", "Stream", "Shipped", "Turtles"),
        *("Red", "Blue", "Pink", "Sticker", "Played with", "Tracking number", "Parcel note"),
    )
    _ = None
    assert rows == [
        (1, "Sam", 1, REF, 1, "No", 2, 1, 1, _, 1, "Sealed draws", "SF1", "轻放"),
        (1, "Sam", 3, _, 2, "No", 1, 1, _, _, _, "Sealed draws", "SF1", "轻放"),
        (2, "Void", 4, _, 2, "No", 1, _, _, 1, _, "Real bags", _, _),
        (_, "To pick from stock", _, _, 1, _, 2, 1, 1, _, 1, _, _, _),
        (_, "To pick from stock", _, _, 2, _, 1, 1, _, _, _, _, _, _),
    ]
