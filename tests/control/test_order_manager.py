import pytest

from tests.support import buy
from turtlebox.common.errors import NotNowError
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.ledger.check import check_ledger


def test_moving_to_one_place_again_and_again_keeps_the_sequence(controller):
    expected = [buy(controller).number for _ in range(5)]
    for _ in range(70):
        expected.insert(2, expected.pop())
        controller.orders.move(expected[2], 2)
        assert controller.queue.numbers() == expected


def test_a_long_queue_is_carried_over_in_the_background(qtbot, controller):
    controller.sales.buy_together([PurchaseRequest(buyer="A", packs=1)] * 200)
    controller.play.next()
    with qtbot.waitSignal(controller.changed, check_params_cb=lambda change: change.stream_ended):
        assert controller.orders.end_stream()
        with pytest.raises(NotNowError, match="being saved"):
            buy(controller)
    assert {(row.first_stream, row.stream) for row in controller.ledger.rows()} == {(1, 2)}
    assert (controller.playback.scene.order, controller.playback.scene.waiting) == (None, 200)
    assert not check_ledger(controller.folder).found
