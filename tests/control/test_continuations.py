import pytest

from tests.support import bags, buy, settle
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import SalesSettings
from turtlebox.game.prices import Costs, PriceList, Tier
from turtlebox.game.rules import Deal, Rules
from turtlebox.ledger.check import check_ledger
from turtlebox.ledger.search import Filter
from turtlebox.ledger.summary import summarise, totals_of


@pytest.fixture(autouse=True)
def _ends_sound(folder):
    yield
    assert check_ledger(folder).problems == []


@pytest.fixture
def played(controller):
    """Order 1, finished with five turtles on the table."""
    rules = Rules(deals=(Deal(5, wishes=2),))
    prices = PriceList(tiers=(Tier(5, 1590),))
    controller.settings.update(SalesSettings, rules=rules, prices=prices)
    buy(controller, packs=5, lucky="white,brown")
    bags(controller, "red", "blue", "green", "pink", "cyan")
    return controller.writer.order


def void(controller, number):
    controller.orders.refund(number, reason="", amount=0, ships=False, void=True)


@pytest.mark.parametrize("named", [1, 2])
def test_a_gift_voided_before_it_began_leaves_the_table(controller, played, named):
    controller.sales.gift_one_pack(1)
    controller.play.next()
    void(controller, 2)
    controller.sales.buy(PurchaseRequest(buyer="小玥", packs=5, continues=named))
    controller.play.next()
    assert controller.writer.order.state.table == played.state.table
    assert controller.playback.shown_order.earlier_turtles == 5
    controller.play.unbox()


def test_the_order_behind_a_voided_continuation_takes_its_place(controller, played):
    controller.sales.gift_one_pack(1)
    controller.sales.continue_order(2)
    void(controller, 2)
    assert controller.sales.top_up(1, 1).number == 3
    controller.play.next()
    assert controller.writer.order.state.table == played.state.table
    controller.play.unbox()


def test_go_on_after_a_gift_sells_the_last_packs_that_were_paid_for(controller, played):
    controller.sales.gift_one_pack(1)
    row = controller.sales.continue_order(2)
    assert row.packs == 5
    assert row.amount == 1590
    assert row.wishes == ("white", "brown")


def test_a_gift_is_not_among_the_packs_sold(controller, played):
    controller.sales.gift_one_pack(1)
    assert totals_of(controller.shown_ledger, Filter()).packs == 5
    summary = summarise(controller.shown_ledger, 1, Costs())
    assert summary.totals.packs == 5
    assert sum(span.packs for span in summary.spans) == 5
    assert summary.packs_on_the_house == 1


def test_paid_packs_never_join_a_gift(controller, played):
    controller.sales.gift_one_pack(1)
    assert controller.sales.top_up(1, 5).continues == 2
    assert controller.ledger.row(2).on_the_house


def test_more_packs_in_another_currency_are_an_order_of_their_own(controller):
    buy(controller)
    controller.settings.update(SalesSettings, prices=PriceList("JPY", (Tier(1, 50),)))
    added = controller.sales.top_up(1, 5)
    assert (added.amount, added.currency) == (250, "JPY")
    assert controller.ledger.row(1).amount == 1990


def announced(controller):
    return [each.number for each in controller.playback.scene.queue]


@pytest.mark.parametrize(("moved", "place", "sequence"), [(3, 0, [1, 3, 2]), (1, 2, [2, 1, 3])])
def test_the_stage_announces_the_sequence_that_is_played(controller, moved, place, sequence):
    buy(controller, packs=1)
    buy(controller, "B", packs=1)
    controller.sales.continue_order(1)
    controller.orders.move(moved, place)
    assert announced(controller) == sequence
    for number in sequence:
        controller.play.next()
        assert controller.writer.order.number == number
        controller.play.skip()


def test_a_continuation_stored_before_its_order_waits_for_it(controller):
    buy(controller)
    controller.sales.continue_order(1)
    controller.ledger.db.execute("UPDATE orders SET position = -9 WHERE number = 2")
    controller.writer.commit(lambda _: None)
    assert announced(controller) == [1]


def test_the_continuations_of_a_parked_order_say_what_they_wait_for(controller):
    buy(controller)
    controller.play.unbox()
    controller.sales.continue_order(1)
    controller.sales.continue_order(2)
    controller.orders.hold(1)
    texts = [controller.playback.scenes.turn_text(row) for row in controller.queue.first(9)]
    assert texts == ["Passed over", "Waits for #1", "Waits for #2"]
    assert announced(controller) == []
    controller.orders.hold(1, held=False)
    assert announced(controller) == [1, 2, 3]


def test_the_stage_names_no_buyer_whom_the_running_queue_passes_over(controller):
    buy(controller, ask_wish=True)
    controller.sales.continue_order(1)
    buy(controller, "B")
    controller.auto.run_queue()
    assert announced(controller) == [3]
    assert controller.queue.why_passed_over(controller.ledger.row(1)) == "Waits for a wish"
    controller.tick()
    settle(controller)
    assert controller.writer.order.number == 3
    controller.auto.pause()
    assert announced(controller) == [1, 2]
