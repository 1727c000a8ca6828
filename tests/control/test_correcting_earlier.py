import pytest

from tests.support import bags, buy
from turtlebox.ledger.check import check_ledger


@pytest.fixture(autouse=True)
def _continued(controller, folder):
    """Order 1 has left blue and green on the table, and order 2 goes on from there."""
    buy(controller, packs=3)
    bags(controller, "red", "blue", "red", "green")
    controller.sales.continue_order(1)
    controller.play.next()
    yield
    assert check_ledger(folder).problems == []


def test_a_continuation_on_stage_takes_the_corrected_table(controller):
    controller.play.correct(2, "pink", 1)
    bags(controller, "white")
    assert controller.writer.order.state.table[:3] == ("green", "pink", "white")


def test_a_continuation_leaves_the_stage_while_the_earlier_order_has_a_bag_again(controller):
    controller.play.correct(2, "green", 1)
    assert controller.writer.order is None
    assert controller.queue.why_passed_over(controller.ledger.row(2)) == "Waits for #1"


def test_a_continuation_that_waits_takes_the_corrected_table(controller):
    controller.orders.hold(2)
    controller.play.correct(2, "pink", 1)
    controller.play.resume(2)
    bags(controller, "white")
    assert controller.writer.order.state.table[:3] == ("green", "pink", "white")
