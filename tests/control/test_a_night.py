"""Whatever the operator does, in whatever sequence, the books balance."""

import io
import random
import tempfile
from contextlib import ExitStack, redirect_stdout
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
from turtlebox import Grid
from turtlebox.cli.main import main
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.control import purchases
from turtlebox.control.controller import open_controller
from turtlebox.game.entries import Edit
from turtlebox.ledger.rows import OrderRow

COLOURS = st.sampled_from(["red", "blue", "green"])
PICKS = st.integers(0, 50)


class Night(RuleBasedStateMachine):
    """Keeps its own count of packs and money, beside the ledger's."""

    def __init__(self):
        super().__init__()
        self.seeds = random.Random(0)
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = DataFolder.choose(self.scratch.name)
        self.running = ExitStack()
        self.packs, self.takings, self.entries = {}, 0, []
        self.start()

    def start(self):
        self.table = Grid()
        self.running.enter_context(
            patch.object(purchases, "new_seed", lambda: self.seeds.randbytes(32).hex())
        )
        self.controller = self.running.enter_context(
            open_controller(self.folder, self.table, Clock())
        )

    def teardown(self):
        self.running.close()
        with self.scratch, redirect_stdout(io.StringIO()) as verdict:
            assert main(["--data", self.scratch.name, "ledger", "check"]) == 0, verdict.getvalue()

    def state(self):
        return (
            list(self.controller.ledger.rows()),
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

    def pick(self, pick):
        return (
            self.controller.playback.committed_order.number
            if self.controller.playback.committed_order and pick % 2
            else pick % len(self.packs) + 1
        )

    @initialize()
    def first_purchase(self):
        self.buy(3, "red", 600)

    @rule(packs=st.integers(1, 12), lucky=st.none() | COLOURS, amount=st.integers(0, 5000))
    def buy(self, packs, lucky, amount):
        self.packs[buy(self.controller, packs=packs, lucky=lucky, amount=amount).number] = packs
        self.takings += amount

    @rule(command=st.sampled_from(["unbox", "fill", "skip", "next", "undo", "end_stream"]))
    def press(self, command):
        part = self.controller.orders if command == "end_stream" else self.controller.play
        self.attempt(getattr(part, command))

    @rule(colours=st.lists(COLOURS, min_size=1, max_size=5), undos=st.integers(0, 3))
    def real_bags(self, colours, undos):
        before = (
            [self.controller.playback.committed_order.state]
            if self.controller.playback.committed_order
            else []
        )
        for colour in colours:
            if self.attempt(self.controller.play.turtle, colour):
                before.append(self.controller.playback.committed_order.state)
        for _ in range(min(undos, len(before) - 1)):
            self.controller.play.undo()
            before.pop()
            assert self.controller.playback.committed_order.state == before[-1]

    @rule(pick=PICKS, packs=st.integers(1, 5), amount=st.integers(0, 900))
    def top_up(self, pick, packs, amount):
        if self.attempt(self.controller.sales.top_up, number := self.pick(pick), packs, amount):
            self.packs[number] += packs
            self.takings += amount

    @rule(pick=PICKS, packs=st.integers(1, 5))
    def edit(self, pick, packs):
        if self.attempt(self.controller.orders.edit, number := self.pick(pick), Edit(packs=packs)):
            self.packs[number] = packs

    @rule(pick=PICKS, place=st.integers(0, 5), held=st.booleans())
    def reorder(self, pick, place, held):
        self.attempt(self.controller.orders.move, self.pick(pick), place)
        self.attempt(self.controller.orders.hold, self.pick(pick), held)

    @rule(pick=PICKS, amount=st.integers(0, 900), void=st.booleans())
    def refund(self, pick, amount, void):
        terms = {"reason": "why", "amount": amount, "ships": not void, "void": void}
        if self.attempt(self.controller.orders.refund, self.pick(pick), **terms):
            self.takings -= amount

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
    def the_books_balance(self):
        ledger, staged = self.controller.ledger, self.controller.playback.committed_order
        rows = list(ledger.rows())
        assert {row.number: row.packs for row in rows} == self.packs
        assert list(self.packs) == list(range(1, len(rows) + 1))
        assert sum(row.takings for row in rows) == self.takings
        for row in rows:
            assert row == OrderRow.of(ledger.order(row.number))
            assert row.packs + row.bonus >= row.opened == sum(row.turtles.values())
            assert row.status == "void" or (row.status == "finished") == (
                row.packs + row.bonus == row.opened
            )
            assert row.status != "playing" or row.number == staged.number
        assert self.table.cells == (staged.state.table if staged else (None,) * 9)

    @invariant()
    def no_entry_is_ever_lost(self):
        entries = list(self.controller.ledger.query("SELECT * FROM entries"))
        assert set(self.entries) <= set(entries)
        self.entries = entries


def test_a_night(qapp):
    run_state_machine_as_test(Night, settings=settings(max_examples=25, stateful_step_count=30))
