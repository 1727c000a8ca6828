import random
import shutil
from contextlib import suppress
from datetime import timedelta
from functools import cache
from itertools import count, pairwise
from unittest.mock import patch

import pytest

from tests.benchmarks.large_ledger import build_ledger
from tests.ledger.nights import alter, days_ago
from tests.support import SAMPLES, bags, buy, ship
from turtlebox.common.errors import TurtleboxError
from turtlebox.control.controller import open_controller
from turtlebox.control.settings import SalesSettings
from turtlebox.control.stock import enter_stock
from turtlebox.game.draws import draw
from turtlebox.game.entries import now
from turtlebox.game.order import Mode, Status
from turtlebox.game.prices import Costs
from turtlebox.game.rules import CLASSIC, Deal, Prize, Rules
from turtlebox.ledger.parcels import Goods, ParcelChange, unshipped_parcels
from turtlebox.ledger.search import Filter
from turtlebox.ledger.stock import StockChange, StockItem, stock_levels
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.summary import summarise, totals_of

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
    controller.shipping.split([12])
    assert summarise(controller.ledger, 1, Costs(postage=300)).cost == 3300


def test_a_stream_that_ended_under_version_1_keeps_its_postage_for_each_order(qapp, folder):
    shutil.copy(SAMPLES / "ledger-1.sqlite3", folder.ledger)
    with open_controller(folder) as controller:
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
        if shipped:
            ship(controller, number)
        controller.orders.refund(number, reason="", amount=400, ships=False, void=True)
    summary = summarise(controller.ledger, 1, Costs(turtle=30, postage=300))
    assert (summary.margin, totals_of(controller.ledger, Filter()).turtles) == (-360, 2)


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
    play_sealed(controller, "Viewer", "red", free_game=True)
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(2, free_packs=1),)))
    buy(controller, "Buyer", 2)
    controller.play.next()
    for colour in ("red", "blue", "green"):
        bags(controller, colour)
    controller.sales.gift_one_pack(2)
    summary = summarise(controller.ledger, 1, Costs(turtle=1, postage=100))
    assert (summary.free_games, summary.free_packs, summary.continuations) == (1, 1, 1)
    assert (summary.cost, [name for name, _ in summary.top_buyers]) == (103, ["Buyer"])
    assert summary.totals == totals_of(controller.ledger, Filter())
    assert sum(span.packs for span in summary.spans) == summary.totals.packs == 2


def test_summaries_packing_and_stock_reconcile_after_any_steps(controller, monkeypatch):
    chance, orders, ledger = random.Random(0), controller.orders, controller.ledger
    monkeypatch.setattr("turtlebox.control.purchases.new_seed", lambda: chance.randbytes(32).hex())
    controller.settings.update(SalesSettings, rules=PRIZES)
    items = [StockItem("Sticker", prize=True), *(StockItem(each.id) for each in PRIZES.colours)]
    enter_stock(controller, StockChange.DELIVERY, dict.fromkeys(items, 1000))

    def some():
        return chance.randint(1, ledger.last_number)

    def either():
        return chance.random() < 0.5

    steps = [
        lambda: buy(controller, chance.choice("abc"), chance.randint(1, 3)),
        lambda: buy(controller, "Viewer", 2, free_game=True),
        *[lambda: (controller.play.next(), controller.play.skip())] * 2,
        lambda: (controller.play.next(), bags(controller, "red")),
        lambda: bags(controller, chance.choice(PRIZES.colours).id),
        lambda: controller.sales.gift_one_pack(some()),
        lambda: orders.refund(some(), reason="", amount=1, ships=either(), void=either()),
        *[lambda: ship(controller, some(), shipped=chance.random() < 0.8)] * 2,
        lambda: controller.shipping.split([some()]),
        lambda: orders.hold(some(), either()),
        orders.end_stream,
    ]
    steps[0]()
    for _ in range(200):
        with suppress(TurtleboxError):
            chance.choice(steps)()

    summaries = [summarise(ledger, each.number, Costs()) for each in ledger.streams()]
    whole = totals_of(ledger, Filter())
    assert sum(each.takings for each in summaries) == whole.takings["CNY"]
    costs = Costs(30, 300, 550, prizes={"Sticker": 7})
    margins = [summarise(ledger, each.number, costs).margin for each in ledger.streams()]
    assert summarise(ledger, None, costs).margin == sum(margins)
    assert sum(each.goods.turtles.total() for each in summaries) == whole.turtles
    assert all(one.carried_over == after.brought_in for one, after in pairwise(summaries))
    sent = [row for row in ledger.rows() if row.ships]
    simulated = sum(row.opened for row in sent if row.mode is Mode.SEALED)
    taken = simulated + Goods.of(sent).prizes.total()
    levels = stock_levels(ledger).values()
    assert sum(1000 - level.left for level in levels) == taken > 0
    to_pick = [parcel.to_pick for parcel in unshipped_parcels(ledger)]
    unfinished = Goods.of(row for row in sent if row.status is Status.PLAYING).prizes.total()
    picked = sum(each.turtles.total() + each.prizes.total() for each in to_pick)
    assert sum(level.owed for level in levels) == picked + unfinished
    assert any(row.shipped for row in sent)


@pytest.mark.parametrize(("days", "span"), [(0, timedelta(minutes=5)), (400, timedelta(days=12))])
def test_the_chart_has_few_bars_however_long_the_stream(folder, days, span):
    build_ledger(folder, 60)
    alter(folder, f"UPDATE streams SET started = datetime(started, '-{days} days') || 'Z'")
    with Ledger.read(folder) as ledger:
        found = summarise(ledger, 1, Costs())
    assert (found.span, 6 <= len(found.spans) <= 37) == (span, True)
    assert sum(each.packs for each in found.spans) == found.totals.packs


def day(ago):
    return (now().date() - timedelta(ago),) * 2


def test_days_count_each_stream_at_the_costs_that_it_ended_with(controller):
    for turtle in (10, 200):
        controller.settings.update(SalesSettings, costs=Costs(turtle))
        play_sealed(controller, "a", "red", amount=1000)
        controller.orders.end_stream()
    play_sealed(controller, "a", "red", amount=1000)
    assert summarise(controller.ledger, day(0), Costs(3000)).cost == 3210


def test_a_night_past_midnight_pays_postage_once_and_its_days_add_up(controller):
    with days_ago(1):
        play_sealed(controller, "a", "red")
    play_sealed(controller, "a", "red")
    play_sealed(controller, "b", "red")
    parcel = controller.ledger.row(1).parcel
    controller.shipping.change(parcel, [ParcelChange(StockItem("Pen", prize=True), 1, "gift", 50)])
    costs = [summarise(controller.ledger, p, Costs(1, 300)).cost for p in (day(1), day(0), 1)]
    assert costs == [301, 352, 653]


def test_a_stream_that_ended_without_costs_takes_the_present_ones(controller):
    play_sealed(controller, "a", "red")
    controller.orders.end_stream()
    assert not summarise(controller.ledger, 1, Costs()).has_costs
    summary = summarise(controller.ledger, 1, Costs(turtle=30))
    assert summary.cost == 30
    assert summary.at_present_costs
