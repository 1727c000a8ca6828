import shutil
from functools import cache
from itertools import count
from unittest.mock import patch

from tests.support import SAMPLES, buy
from turtlebox.control.controller import open_controller
from turtlebox.control.settings import SalesSettings
from turtlebox.game.draws import draw
from turtlebox.game.prices import Costs
from turtlebox.game.rules import CLASSIC, Deal, Prize, Rules
from turtlebox.ledger.summary import summarise
from turtlebox.ledger.totals import all_totals

PRIZES = Rules(prizes=(Prize("Sticker", turtles=2),))


@cache
def seed_for(colours):
    seeds = (f"{n:064x}" for n in count())
    return next(
        s for s in seeds if all(draw(CLASSIC, s, "", n) == c for n, c in enumerate(colours))
    )


def play_sealed(controller, buyer, *colours, **more):
    """A finished simulated order with these turtles, all of different colours."""
    with patch("turtlebox.control.purchases.new_seed", lambda: seed_for(colours)):
        row = buy(controller, buyer, len(colours), **more)
    controller.play.next()
    controller.play.skip()
    return row.number


def test_postage_is_for_each_parcel(controller):
    for buyer in [*"abcdefghij", "a", "B"]:
        play_sealed(controller, buyer, "red")
    assert summarise(controller.ledger, 1, Costs(postage=300)).cost == 3000
    controller.orders.split([12])
    assert summarise(controller.ledger, 1, Costs(postage=300)).cost == 3300


def test_a_stream_that_ended_under_version_1_keeps_its_postage_for_each_order(qapp, folder):
    shutil.copy(SAMPLES / "ledger-1.sqlite3", folder.ledger)
    with open_controller(folder) as controller:
        controller.orders.merge([1, 2])
        summary = summarise(controller.ledger, 1, Costs())
        assert summary.cost_parts == (30 * summary.totals.turtles, 0, 600, 169)


def test_colours_and_prizes_have_their_own_costs(controller):
    controller.settings.update(SalesSettings, rules=PRIZES)
    play_sealed(controller, "a", "red", "blue", amount=1000)
    costs = Costs(30, 300, 500, colours={"red": 100}, prizes={"Sticker": 7})
    summary = summarise(controller.ledger, 1, costs)
    assert (summary.cost_parts, summary.margin) == ((130, 7, 300, 50), 513)


def test_a_shipped_order_that_is_refunded_keeps_its_cost(controller):
    for shipped in (True, False):
        number = play_sealed(controller, str(shipped), "red", "blue")
        controller.orders.ship([number], shipped)
        controller.orders.refund(number, reason="", amount=400, ships=False, void=True)
    summary = summarise(controller.ledger, 1, Costs(turtle=30, postage=300))
    assert (summary.margin, all_totals(controller.ledger).turtles) == (-360, 2)


def test_what_is_carried_over_is_what_the_next_stream_brings_in(controller):
    play_sealed(controller, "a", "red", amount=100)
    buy(controller, amount=20), buy(controller, amount=3)
    controller.orders.end_stream()
    controller.play.next(), controller.play.skip()
    buy(controller, amount=4000)
    controller.orders.end_stream()
    summaries = [summarise(controller.ledger, stream, Costs()) for stream in (1, 2, 3)]
    assert [
        [sum(part.takings.values()) for part in (each.brought_in, each.totals, each.carried_over)]
        for each in summaries
    ] == [[0, 100, 23], [23, 20, 4003], [4003, 4003, 0]]


def test_free_games_count_in_no_figure_and_free_packs_are_not_sold(controller):
    play_sealed(controller, "Viewer", "red", free=True)
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(2, free=1),)))
    buy(controller, "Buyer", 2)
    controller.play.next()
    for colour in ("red", "blue", "green"):
        controller.play.turtle(colour)
    controller.sales.on_the_house(2)
    summary = summarise(controller.ledger, 1, Costs(turtle=1, postage=100))
    assert (summary.free_games, summary.free_packs, summary.continuations) == (1, 1, 1)
    assert (summary.cost, [name for name, _ in summary.top_buyers]) == (103, ["Buyer"])
    assert summary.totals == all_totals(controller.ledger)
    assert sum(span.packs for span in summary.spans) == summary.totals.packs == 3
