"""Whatever the operator does, in whatever sequence, the ledger stays right."""

import io
import random
import tempfile
from collections import Counter, defaultdict
from contextlib import ExitStack, redirect_stdout
from operator import attrgetter
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from tests.support import Clock, buy, wait
from tests.support import bags as enter_bags
from turtlebox import Grid
from turtlebox.cli.main import main
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.control import purchases
from turtlebox.control.controller import open_controller
from turtlebox.control.settings import SalesSettings
from turtlebox.control.stock import enter_stock
from turtlebox.game.awards import AwardKind
from turtlebox.game.entries import Edit
from turtlebox.game.rules import Deal, Prize, Rules
from turtlebox.ledger.parcels import ParcelChange, all_parcels, parcel_numbered
from turtlebox.ledger.queue import table_owner
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Filter
from turtlebox.ledger.stock import StockChange, StockItem, stock_levels
from turtlebox.ledger.summary import Totals, totals_of

STOCKED = ["red", "blue", "green"]
COLOURS = st.sampled_from(STOCKED)
WISHES = st.sampled_from([None, "red", "blue", "red,green"])
PICKS = st.integers(0, 50)
DEALS = {
    "deals": (Deal(1, max_bonus=6), Deal(4, free_packs=1, wishes=2, minimum=7, max_bonus=9)),
    "prizes": (Prize("cup", award=AwardKind.PAIR), Prize("sticker", turtles=3)),
}
RULES = st.sampled_from([Rules(), Rules(**DEALS), Rules(table="none", **DEALS)])


class Night(RuleBasedStateMachine):
    """Keeps its own count of packs, money, parcels and stock, beside the ledger's."""

    def __init__(self):
        super().__init__()
        self.seeds = random.Random(0)
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = DataFolder.choose(self.scratch.name)
        self.running = ExitStack()
        self.packs, self.takings, self.entries, self.rows = {}, 0, [], []
        self.parcel_of, self.extras, self.waybills = {}, defaultdict(Counter), {}
        self.held, self.corrected = set(), set()
        self.start()
        stock = {StockItem(colour): 1000 for colour in STOCKED}
        enter_stock(self.controller, StockChange.DELIVERY, stock)

    def start(self):
        self.table = Grid()
        self.running.enter_context(
            patch.object(purchases, "new_seed", lambda: self.seeds.randbytes(32).hex())
        )
        self.controller = self.running.enter_context(
            open_controller(self.folder, self.table, Clock())
        )
        self.sales, self.orders, self.play = attrgetter("sales", "orders", "play")(self.controller)
        self.shipping = self.controller.shipping
        self.reread()
        self.controller.changed.connect(self.follow)

    def reread(self):
        self.listed = {row.number: row for row in self.controller.shown_ledger.rows()}

    def follow(self, change):
        self.listed |= {row.number: row for _, row in change.rows}
        if change.many:
            self.reread()

    @property
    def on_stage(self):
        return self.controller.writer.order

    def teardown(self):
        self.running.close()
        with self.scratch, redirect_stdout(io.StringIO()) as verdict:
            assert main(["--data", self.scratch.name, "ledger", "check"]) == 0, verdict.getvalue()

    def state(self):
        return (
            list(self.controller.ledger.rows()),
            all_parcels(self.controller.ledger),
            self.controller.queue.numbers(),
            self.controller.ledger.on_stage,
        )

    def attempt(self, command, *values, **named):
        before = self.state()
        try:
            command(*values, **named)
        except (BadInputError, NotNowError):
            assert self.state() == before
            return False
        return True

    def sell(self, packs, amount, command, /, *values, **named):
        """Counts a sale towards the order that the command says it went into."""
        rows = []
        if self.attempt(lambda: rows.append(command(*values, **named))):
            number = rows[0].number if rows[0] else values[0]
            self.packs[number] = self.packs.get(number, 0) + packs
            self.takings += amount

    def pick(self, pick):
        return self.on_stage.number if self.on_stage and pick % 2 else pick % len(self.packs) + 1

    @initialize(rules=RULES)
    def first_purchase(self, rules):
        self.change_rules(rules)
        self.buy(3, "red", 600, "小玥")

    @rule(rules=RULES)
    def change_rules(self, rules):
        self.controller.settings.update(SalesSettings, rules=rules)

    @rule(
        packs=st.integers(1, 12),
        lucky=WISHES,
        amount=st.integers(0, 5000),
        buyer=st.sampled_from(["小玥", "微信用户"]),
    )
    def buy(self, packs, lucky, amount, buyer):
        self.sell(packs, amount, buy, self.controller, buyer, packs, lucky=lucky, amount=amount)

    @rule(pick=PICKS, leaves=st.booleans())
    def free_game(self, pick, leaves):
        self.sell(2, 0, buy, self.controller, "viewer", 2, free_game=True, viewer=str(pick))
        if leaves:
            self.attempt(self.orders.withdraw, self.pick(pick))

    @rule(pick=PICKS, packs=st.integers(1, 5), amount=st.integers(0, 900), now=st.booleans())
    def go_on(self, pick, packs, amount, now):
        self.sell(packs, amount, self.sales.continue_order, self.pick(pick), packs, amount)
        if now:
            for command in (self.play.skip, self.play.next):
                self.attempt(command)

    @rule(pick=PICKS, packs=st.integers(1, 5), amount=st.integers(0, 900))
    def top_up(self, pick, packs, amount):
        self.sell(packs, amount, self.sales.top_up, self.pick(pick), packs, amount)

    @rule(commands=st.lists(st.sampled_from(["unbox", "fill", "skip", "next", "undo"]), max_size=3))
    def press(self, commands):
        for command in commands:
            self.attempt(getattr(self.play, command))

    @rule()
    def end_stream(self):
        self.attempt(self.orders.end_stream)

    @rule(
        colours=st.lists(COLOURS, min_size=1, max_size=5),
        undos=st.integers(0, 3),
        wrong=st.integers(0, 4),
    )
    def real_bags(self, colours, undos, wrong):
        before = [self.on_stage.state] if self.on_stage else []
        for colour in colours:
            if self.attempt(enter_bags, self.controller, colour):
                before.append(self.on_stage.state)
        for _ in range(min(undos, len(before) - 1)):
            self.play.undo()
            before.pop()
            assert self.on_stage.state == before[-1]
        if self.attempt(self.play.preview_correction, wrong, "pink"):
            preview = self.play.preview_correction(wrong, "pink")
            self.play.correct(wrong, "pink")
            assert (self.on_stage.state, self.on_stage.draws[wrong - 1]) == (preview.after, "pink")

    @rule(pick=PICKS, packs=st.integers(1, 5), lucky=WISHES)
    def edit(self, pick, packs, lucky):
        edit = Edit(packs=packs, wishes=(lucky or "",), viewer="linked")
        if self.attempt(self.orders.edit, number := self.pick(pick), edit):
            self.packs[number] = packs

    @rule(pick=PICKS)
    def resume(self, pick):
        self.attempt(self.play.resume, self.pick(pick))

    def parcel(self, pick):
        """The number of some order's parcel, which is 0 for a free game."""
        return self.parcel_of.get(self.pick(pick), 0)

    def orders_in(self, parcel):
        return [number for number, its in self.parcel_of.items() if its == parcel]

    def moved(self, numbers, into):
        """A parcel that is emptied hands on its changes and its hold."""
        for number in numbers:
            was, self.parcel_of[number] = self.parcel_of[number], into
            if not self.orders_in(was):
                self.extras[into].update(self.extras.pop(was, {}))
                if was in self.held:
                    self.held.add(into)

    def follow_moves(self, numbers):
        """Where the ledger picks the parcel: only these may move, and into none that has left."""
        for number in numbers:
            into = self.controller.ledger.row(number).parcel
            if into and into != self.parcel_of[number]:
                assert into not in self.waybills
                self.moved([number], into)

    @rule(count=st.integers(1, 3), real=st.booleans())
    def play_through(self, count, real):
        for _ in range(count):
            self.attempt(self.play.next)
            while real and self.on_stage and not self.on_stage.over:
                colour = self.seeds.choice(self.on_stage.rules.table_colours).id
                real = self.attempt(enter_bags, self.controller, colour)
            self.attempt(self.play.skip)

    @rule(pick=PICKS)
    def split(self, pick):
        made = []
        if self.attempt(lambda: made.append(self.shipping.split([self.pick(pick)]))):
            assert made[0] > max(self.parcel_of.values())
            self.moved([self.pick(pick)], made[0])

    @rule(first=PICKS, second=PICKS)
    def merge(self, first, second):
        into, other = self.parcel(first), self.parcel(second)
        if self.attempt(self.shipping.merge, [into, other]):
            self.moved(self.orders_in(other), into)

    @rule(pick=PICKS, other=PICKS, same=st.booleans())
    def answer_namesake(self, pick, other, same):
        number, ledger = self.pick(pick), self.controller.ledger
        buyer_id = ledger.row(self.pick(other)).buyer_id if same else None
        if self.attempt(self.shipping.answer_namesake, number, buyer_id) and self.parcel(pick):
            assert buyer_id in (None, ledger.row(number).buyer_id)
            together = self.orders_in(self.parcel(pick))
            self.follow_moves(n for n in together if n == number or ledger.row(n).continues)

    @rule(pick=PICKS, held=st.booleans())
    def hold_parcel(self, pick, held):
        if self.attempt(self.shipping.hold, parcel := self.parcel(pick), held):
            (self.held.add if held else self.held.discard)(parcel)

    @rule(pick=PICKS, colour=COLOURS, amount=st.integers(-2, 3))
    def change_parcel(self, pick, colour, amount):
        change = ParcelChange(StockItem(colour), amount, "why")
        if self.attempt(self.shipping.change, parcel := self.parcel(pick), [change]):
            assert parcel not in self.waybills
            self.extras[parcel][colour] += amount

    @rule(pick=PICKS, waybill=st.sampled_from(["", "SF1", "YT2"]), gift=st.integers(0, 1))
    def ship(self, pick, waybill, gift):
        self.attempt(self.play.resume, self.pick(pick))
        self.attempt(self.play.skip)
        self.change_parcel(pick, "red", gift)
        if self.attempt(self.shipping.ship_with, parcel := self.parcel(pick), waybill):
            self.waybills[parcel] = waybill
            self.held.discard(parcel)
            ledger = self.controller.ledger
            self.follow_moves(n for n in self.orders_in(parcel) if ledger.row(n).is_open)

    @rule(pick=PICKS)
    def unship(self, pick):
        parcel = self.parcel(pick)
        assert self.attempt(self.shipping.unship, parcel) == (parcel in self.waybills)
        self.waybills.pop(parcel, None)

    @rule(pick=PICKS, pack=st.integers(1, 2), colour=COLOURS)
    def correct_later(self, pick, pack, colour):
        was = self.controller.ledger.row(number := self.pick(pick))
        if self.attempt(self.play.correct, pack, colour, number):
            assert not was.shipped
            assert self.controller.ledger.order(number).draws[pack - 1] == colour
            self.corrected.add(number)

    @invariant()
    def parcels_and_stock_balance(self):
        ledger, rows = self.controller.ledger, list(self.controller.ledger.rows())
        for row in rows:
            if row.number not in self.parcel_of and not row.free_game:
                assert row.parcel not in self.waybills
                self.parcel_of[row.number] = row.parcel
        assert {row.number: row.parcel for row in rows if row.parcel} == self.parcel_of
        shelf = Counter(dict.fromkeys(STOCKED, 1000))
        for number in set(self.parcel_of.values()):
            parcel, turtles = parcel_numbered(ledger, number), Counter(self.extras[number])
            is_shipped = number in self.waybills
            from_stock = Counter(self.extras[number])
            for row in (row for row in rows if row.parcel == number):
                assert row.buyer_id == parcel.buyer_id
                is_sent = row.ships and row.opened and not row.is_open
                assert row.shipped == bool(is_sent and is_shipped)
                turtles.update(row.turtles if is_sent else {})
                from_stock.update(row.turtles if is_sent and row.mode == "sealed" else {})
            shelf.subtract(from_stock if is_shipped else {})
            status = "shipped" if is_shipped else "held" if number in self.held else "open"
            assert parcel.status == status
            assert parcel.tracking == self.waybills.get(number, "")
            assert parcel.goods.turtles == +turtles
        levels = stock_levels(ledger)
        assert all(levels[StockItem(colour)].on_shelf == shelf[colour] for colour in STOCKED)

    @rule(pick=PICKS, place=st.integers(0, 5), held=st.booleans())
    def reorder(self, pick, place, held):
        self.attempt(self.controller.orders.move, self.pick(pick), place)
        self.attempt(self.controller.orders.hold, self.pick(pick), held)

    @rule(pick=PICKS, amount=st.integers(0, 900), void=st.booleans())
    def refund(self, pick, amount, void):
        terms = {"reason": "why", "amount": amount, "ships": not void, "void": void}
        if self.attempt(self.controller.orders.refund, self.pick(pick), **terms):
            self.takings -= amount
            self.follow_moves([self.pick(pick)])

    @rule()
    def restart(self):
        before = self.state(), self.table.cells
        self.running.close()
        self.start()
        assert (self.state(), self.table.cells) == before

    @rule()
    def watch(self):
        wait(self.controller, 1)

    @invariant()
    def the_ledger_balances(self):
        ledger, staged = self.controller.ledger, self.controller.writer.order
        rows = list(ledger.rows())
        assert {row.number: row.packs for row in rows} == self.packs
        assert list(self.packs) == list(range(1, len(rows) + 1))
        assert sum(row.takings for row in rows) == self.takings
        changed, self.rows = [row for row in rows if row not in self.rows], rows
        for row in changed:
            assert row == OrderRow.of(order := ledger.order(row.number))
            assert row.packs + row.bonus >= row.opened == sum(row.turtles.values())
            assert row.status == "void" or (row.status == "finished") == (
                row.packs + row.bonus == row.opened
            )
            if row.continues and row.opened and row.continues not in self.corrected:
                assert rows[row.continues - 1].status in ("finished", "void")
            if row.mode == "sealed":
                assert not any(top_up.after for top_up in order.top_ups)
        assert self.table.cells == (staged.state.table if staged else (None,) * 9)

    @invariant()
    def every_open_order_is_queued_or_on_stage(self):
        ledger, queue = self.controller.ledger, self.controller.queue
        still_open = {row.number for row in ledger.rows() if row.status in ("waiting", "playing")}
        assert sorted(queue.numbers()) == sorted(still_open - {ledger.on_stage})
        free = [row.free_game for row in queue.first(99)]
        assert free == sorted(free)
        scene, ready = self.controller.playback.scene, queue.ready(99)
        assert scene.waiting == len(ready)
        assert [each.number for each in scene.queue] == [row.number for row in ready][:8]

    @invariant()
    def an_order_is_announced_after_the_one_that_it_continues_or_says_why_not(self):
        ledger, queue = self.controller.ledger, self.controller.queue
        before = {ledger.on_stage}
        for row in queue.ready(99):
            if row.continues:
                earlier = ledger.row(table_owner(ledger, row.continues))
                assert earlier.number in before or not earlier.is_open
            before.add(row.number)
        for row in queue.first(99):
            assert bool(queue.why_passed_over(row)) == (row.number not in before)

    @invariant()
    def lists_follow_the_shown_ledger(self):
        rows, totals = list(self.controller.shown_ledger.rows()), Totals()
        assert list(self.listed.values()) == rows
        for row in rows:
            totals.add(row)
        assert totals == totals_of(self.controller.shown_ledger, Filter())

    @invariant()
    def no_entry_is_ever_lost(self):
        entries = list(self.controller.ledger.query("SELECT * FROM entries"))
        assert set(self.entries) <= set(entries)
        self.entries = entries


def test_a_night(qapp):
    run_state_machine_as_test(Night, settings=settings(max_examples=20, stateful_step_count=50))
