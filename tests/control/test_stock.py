import pytest

from tests.ledger.test_summary import PRIZES, play_sealed
from tests.support import bags, buy, caught_up, settle, ship
from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import no_progress
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.control.stock import Outlook, Shortage, StockWatch, enter_stock, stock_query
from turtlebox.ledger import todo
from turtlebox.ledger.stock import StockChange, StockItem, stock_entries

RED, BLUE, STICKER = StockItem("red"), StockItem("blue"), StockItem("Sticker", prize=True)
DELIVERY, RECOUNT = StockChange


def lines(controller):
    return {
        line.item: line
        for line in stock_query(controller.settings)(controller.shown_ledger, no_progress)
    }


def levels(controller, *items):
    settle(controller)
    found = lines(controller)
    return [(*found[item].level, found[item].level.left) for item in items]


def test_deliveries_recounts_and_shipments_add_up(controller):
    controller.settings.update(SalesSettings, rules=PRIZES)
    ship(controller, play_sealed(controller, "Before", "red"))
    enter_stock(controller, DELIVERY, {RED: 10, STICKER: 5})
    number = play_sealed(controller, "a", "red", "blue")
    assert levels(controller, RED, BLUE, STICKER) == [(10, 1, 9), (None, 1, None), (5, 1, 4)]
    ship(controller, number)
    assert levels(controller, RED, BLUE, STICKER) == [(9, 0, 9), (None, 0, None), (4, 0, 4)]
    enter_stock(controller, RECOUNT, {RED: 7})
    enter_stock(controller, DELIVERY, {RED: 20})
    ship(controller, number, shipped=False)
    assert levels(controller, RED) == [(28, 1, 27)]
    controller.orders.refund(number, reason="", amount=0, ships=False, void=True)
    assert levels(controller, RED, STICKER) == [(28, 0, 28), (5, 0, 5)]
    entries = [entry[1:] for entry in stock_entries(controller.ledger)]
    assert entries[:2] == [(DELIVERY, RED, 20, 20), (RECOUNT, RED, 7, -2)]


def test_a_refused_count_enters_nothing(controller):
    with pytest.raises(BadInputError, match="whole number"):
        enter_stock(controller, DELIVERY, {RED: 1, BLUE: -1})
    assert stock_entries(controller.ledger) == []


def test_free_games_take_nothing_and_real_bags_only_prizes(controller):
    controller.settings.update(SalesSettings, rules=PRIZES)
    enter_stock(controller, RECOUNT, {RED: 10, STICKER: 5})
    play_sealed(controller, "Viewer", "red", "blue", free_game=True)
    number = buy(controller, packs=2).number
    controller.play.next()
    bags(controller, "red"), bags(controller, "blue")
    buy(controller, "Viewer", free_game=True)
    assert levels(controller, RED, STICKER) == [(10, 0, 10), (5, 1, 4)]
    ship(controller, number)
    assert levels(controller, RED, STICKER) == [(10, 0, 10), (4, 0, 4)]
    assert lines(controller)[RED].expected == 0


def test_a_turtle_is_owed_only_once_it_has_been_shown(controller):
    buy(controller, packs=20)
    controller.play.fill()
    assert sum(line.level.owed for line in lines(controller).values()) == 0
    settle(controller)
    assert sum(line.level.owed for line in lines(controller).values()) == 9


def test_the_queue_is_expected_to_take_its_mean_haul(controller):
    for _ in range(10):
        buy(controller, lucky="red")
    # A 10-pack order with a wish comes to 19.6 turtles on average, a tenth of each colour.
    assert lines(controller)[BLUE].expected == pytest.approx(19.6, rel=0.03)
    for count, outlook in ((40, "ENOUGH"), (24, "MAY_RUN_OUT"), (15, "LIKELY_TO_RUN_OUT")):
        enter_stock(controller, RECOUNT, {BLUE: count})
        assert lines(controller)[BLUE].outlook is Outlook[outlook]
    controller.settings.update(Preferences, real_bags=True)
    assert lines(controller)[BLUE].outlook is Outlook.ENOUGH


def test_short_stock_waits_in_to_do_until_it_is_answered_or_restocked(controller):
    def asked():
        caught_up(watch)
        return [each.facts(Shortage) for each in todo.open_questions(controller.ledger)]

    watch = StockWatch(controller, controller)
    enter_stock(controller, RECOUNT, {RED: 0})
    play_sealed(controller, "a", "red")
    assert asked() == [Shortage("Red", short=True)]
    controller.orders.dismiss(*todo.open_questions(controller.ledger))
    enter_stock(controller, RECOUNT, {BLUE: 1})
    buy(controller, packs=20)
    assert asked() == [Shortage("Blue", short=False)]
    enter_stock(controller, RECOUNT, {BLUE: 100})
    assert asked() == []
