import pytest

from tests.support import buy
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.control.purchases import NEW_BUYER, PurchaseRequest
from turtlebox.control.settings import SalesSettings
from turtlebox.game.entries import Edit
from turtlebox.ledger.buyers import namesakes
from turtlebox.ledger.check import check_ledger


def buyers(controller):
    """The orders' numbers, grouped by buyer."""
    groups = {}
    for row in controller.ledger.rows():
        groups.setdefault(row.buyer_id, []).append(row.number)
    return list(groups.values())


@pytest.mark.parametrize(
    "name",
    [
        "微信用户",
        "匿名用户",
        "momo",
        "ＭＯＭＯ",
        "\u3164",
        "\u2800\u2800",
        "。",
        "小*龟",
        "尾号3751",
    ],
)
def test_buyers_without_a_name_of_their_own_share_nothing(controller, name):
    controller.settings.update(SalesSettings, spending_cap=3000)
    buy(controller, name), buy(controller, name), buy(controller, "A"), buy(controller, "A")
    controller.orders.edit(3, Edit(buyer=name)), controller.orders.edit(4, Edit(buyer=name))
    assert buyers(controller) == [[1], [2], [3], [4]]
    assert (namesakes(controller.ledger, name), controller.sales.cap_warning(name, 1990)) == (
        [],
        "",
    )
    controller.sales.continue_order(2)
    assert buyers(controller) == [[1], [2, 5], [3], [4]]


def test_a_name_is_one_buyer_unless_the_operator_says_otherwise(controller):
    buy(controller, "Ann"), buy(controller, "ANN")
    other = buy(controller, "ann", buyer_id=NEW_BUYER)
    buy(controller, "ann", buyer_id=other.buyer_id), buy(controller, "ann", free_game=True)
    assert buyers(controller) == [[1, 2], [3, 4], [5]]
    assert [row.number for row in namesakes(controller.ledger, "Ａnn ")] == [4, 2]
    controller.orders.edit(4, Edit(buyer="Annie"))
    assert buyers(controller) == [[1, 2], [3, 4], [5]]


def test_naming_an_anonymous_buyer_joins_her_other_orders(controller):
    buy(controller, "小雨"), buy(controller, "微信用户")
    controller.orders.edit(2, Edit(buyer="小雨"))
    assert buyers(controller) == [[1, 2]]


def test_parcels_split_and_merge(controller):
    for name in ("微信用户", "A", "A", "B"):
        buy(controller, name)
    controller.orders.merge([1, 2, 4])
    assert buyers(controller) == [[1, 2, 4], [3]]
    controller.orders.split([1, 4])
    assert buyers(controller) == [[1, 4], [2], [3]]
    controller.orders.split([1])
    assert buyers(controller) == [[1], [2], [3], [4]]


def test_a_parcel_takes_a_note_and_a_tracking_number(controller):
    buy(controller), buy(controller)
    controller.orders.edit_many([1, 2], Edit(parcel_note=" 送贴纸 ", tracking="SF01\n"))
    assert {(r.parcel_note, r.tracking) for r in controller.ledger.rows()} == {("送贴纸", "SF01")}
    with pytest.raises(BadInputError, match="tracking number"):
        controller.orders.edit_many([1], Edit(tracking="9" * 65))


def test_a_link_takes_the_amount_paid(qtbot, controller):
    buy(controller)
    controller.play.unbox()
    with qtbot.waitSignal(controller.sales.buy_all([], {1: Edit(ref="77", amount=1590)}).done):
        pass
    assert controller.shown_ledger.row(1).takings == on_stage_amount(controller) == 1590


def on_stage_amount(controller):
    return controller.playback.committed_order.amount


def test_moving_to_one_place_again_and_again_keeps_the_sequence(controller):
    expected = [buy(controller).number for _ in range(5)]
    for _ in range(70):
        expected.insert(2, expected.pop())
        controller.orders.move(expected[2], 2)
        assert controller.queue.numbers() == expected


def test_a_long_queue_is_carried_over_in_the_background(qtbot, controller):
    controller.sales.buy_together([PurchaseRequest(buyer="A", packs=1)] * 200)
    controller.play.next()
    with qtbot.waitSignal(controller.orders.stream_ended):
        assert controller.orders.end_stream()
        with pytest.raises(NotNowError, match="being saved"):
            buy(controller)
    assert {(row.first_stream, row.stream) for row in controller.ledger.rows()} == {(1, 2)}
    assert (controller.playback.scene.order, controller.playback.scene.waiting) == (None, 200)
    assert not check_ledger(controller.folder).found


def test_a_refusal_in_the_background_is_reported_and_changes_nothing(qtbot, controller):
    controller.sales.buy_together([PurchaseRequest(buyer="A", packs=1)] * 200)
    controller.play.unbox()
    with qtbot.waitSignal(controller.error_reported) as reported:
        controller.orders.ship(range(1, 201))
    assert reported.args == ["Order #2 has nothing to ship."]
    assert not controller.ledger.row(1).shipped
