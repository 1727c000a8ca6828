import pytest

from tests.support import bags, buy
from turtlebox.common.errors import NotNowError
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


@pytest.mark.parametrize("opened", [(), ("white",)])
def test_a_table_that_another_order_plays_on_cannot_change(controller, opened):
    bags(controller, *opened)
    with pytest.raises(NotNowError, match="#2 has taken over"):
        controller.play.correct(2, "pink", 1)
    bags(controller, "cyan")


def test_a_continuation_that_waits_takes_the_corrected_table(controller):
    controller.orders.hold(2)
    controller.play.correct(2, "pink", 1)
    controller.play.resume(2)
    bags(controller, "white")
    assert controller.writer.order.state.table[:3] == ("green", "pink", "white")
