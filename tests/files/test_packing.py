from tests.files.test_export import sheet_of
from tests.ledger.test_summary import PRIZES, play_sealed
from tests.support import bags, buy, ship
from turtlebox.control.settings import SalesSettings
from turtlebox.files.packing import PackingList, export_packing
from turtlebox.ledger.parcels import unshipped_parcels

REF = "6912345678901234567"


def test_the_packing_list_has_what_is_owed_and_what_to_pick(controller, tmp_path):
    controller.settings.update(SalesSettings, rules=PRIZES)
    play_sealed(controller, "Sam", "blue", "red", ref=REF)
    play_sealed(controller, "Shipped", "green")
    ship(controller, 2)
    controller.orders.end_stream()
    play_sealed(controller, "Sam", "red")
    for ships in (True, False):
        number = buy(controller, "Void", 5).number
        controller.play.next()
        bags(controller, "pink")
        controller.orders.refund(number, reason="", amount=0, ships=ships, void=True)
    never_played = buy(controller, "Never played").number
    controller.orders.refund(never_played, reason="", amount=0, ships=True, void=True)
    play_sealed(controller, "Viewer", "red", free_game=True)
    buy(controller, "Playing")
    controller.play.next()
    bags(controller, "white")
    controller.shipping.answer_namesake(3, 1)
    controller.shipping.set_note(1, "轻放")

    packing = PackingList.of(controller.ledger, unshipped_parcels(controller.ledger))
    export_packing(path := tmp_path / "packing.xlsx", packing)
    heading, *rows = [row for row in sheet_of(path).values if any(row)]
    assert heading == (
        *("Parcel", "Buyer", "No.", "Order ref", "Stream", "Shipped", "Turtles"),
        *("Red", "Blue", "Pink", "Sticker", "Played with", "Tracking number", "Parcel note"),
    )
    _ = None
    assert rows == [
        (1, "Sam", 1, REF, 1, "No", 2, 1, 1, _, 1, "Sealed draws", _, "轻放"),
        (1, "Sam", 3, _, 2, "No", 1, 1, _, _, _, "Sealed draws", _, "轻放"),
        (4, "Void", 4, _, 2, "No", 1, _, _, 1, _, "Real bags", _, _),
        (_, "To pick from stock", _, _, _, _, 3, 2, 1, _, 1, _, _, _),
    ]
