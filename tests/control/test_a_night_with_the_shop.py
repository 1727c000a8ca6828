"""However the shop's file grows and she answers, each row is counted once."""

import io
import tempfile
from collections import Counter
from contextlib import ExitStack, redirect_stdout

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.files.orders.files import take
from tests.files.orders.test_matching import ref, row, shop, single_fits, waiting
from tests.support import Clock, buy
from turtlebox.cli.main import main
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.control.answers import Answers, Pair
from turtlebox.control.controller import open_controller
from turtlebox.ledger import todo
from turtlebox.ledger.refs import shop_refs
from turtlebox.ledger.todo import Kind

NAMES = st.sampled_from(["小雨", "阿布", "微信用户"])
PACKS = st.sampled_from([2, 4])
PICKS = st.integers(0, 30)


class NightWithTheShop(RuleBasedStateMachine):
    """Keeps its own list of the shop's rows, and of what she did with each."""

    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.running = ExitStack()
        self.rows, self.seen, self.left_out, self.held = [], set(), set(), {}
        self.restart()

    def teardown(self):
        self.running.close()
        with self.scratch, redirect_stdout(io.StringIO()) as verdict:
            assert main(["--data", self.scratch.name, "ledger", "check"]) == 0, verdict.getvalue()

    def attempt(self, command, *values, **named):
        before = list(self.ledger.db.iterdump())
        try:
            command(*values, **named)
        except (BadInputError, NotNowError):
            assert list(self.ledger.db.iterdump()) == before
            return False
        return True

    def order(self, pick):
        return pick % max(self.ledger.last_number, 1) + 1

    def line(self, pick):
        lines = waiting(self.controller)
        return lines[pick % len(lines)] if lines else None

    @rule()
    def restart(self):
        self.running.close()
        opened = open_controller(DataFolder.choose(self.scratch.name), clock=Clock())
        self.controller = self.running.enter_context(opened)
        self.ledger, self.answers = self.controller.ledger, Answers(self.controller)

    @rule(name=NAMES, packs=PACKS, typed=st.booleans(), account=st.sampled_from(["", "1", "2"]))
    def pay(self, name, packs, typed, account):
        self.rows.append({"name": name, "packs": packs, "account": account})
        if typed:
            buy(self.controller, name, packs)

    @rule(pick=PICKS, word=st.sampled_from(["refund", "ship", "ship apart"]))
    def the_shop_says(self, pick, word):
        if self.rows:
            at = pick % len(self.rows)
            tracking = f"YT{at if word == 'ship apart' else 99:09}"
            shipped = {"status": "已发货", "tracking": tracking}
            self.rows[at] |= {"refund": "退款成功"} if word == "refund" else shipped

    @rule()
    def download(self):
        if self.rows:
            take(self.controller, shop(*(row(at, **each) for at, each in enumerate(self.rows))))
        self.seen = {ref(at) for at, each in enumerate(self.rows) if len(each) == 3}
        asked = todo.orders_in_question(self.ledger, Kind.REFUND)
        self.held = {number: self.ledger.row(number).opened for number in asked}

    @rule()
    def accept_single_fits(self):
        self.answers.link(single_fits(self.controller))

    @rule(pick=PICKS, order=PICKS, answer=st.sampled_from(["link", "queue", "leave out"]))
    def answer(self, pick, order, answer):
        if not (line := self.line(pick)):
            return
        if answer == "link":
            self.attempt(self.answers.link, [Pair(line, self.order(order))])
        elif answer == "queue":
            self.answers.queue([line])
        else:
            self.answers.leave_out([line])
            self.left_out.add(line.ref)

    @rule(order=PICKS)
    def unlink(self, order):
        self.attempt(self.answers.unlink, self.order(order))

    @rule(order=PICKS, void=st.booleans())
    def answer_refund(self, order, void):
        number, orders = self.order(order), self.controller.orders
        if void:
            self.attempt(orders.refund, number, reason="", amount=0, ships=False, void=True)
        else:
            self.attempt(orders.keep_despite_shop, number)
        self.held.pop(number, None)

    @rule(order=PICKS, command=st.sampled_from(["skip", "unbox"]))
    def play(self, order, command):
        self.attempt(self.controller.play.resume, self.order(order))
        self.attempt(getattr(self.controller.play, command))

    @rule()
    def end_stream(self):
        self.attempt(self.controller.orders.end_stream)

    @invariant()
    def each_paid_row_is_in_one_place(self):
        refs = shop_refs(self.ledger, range(1, self.ledger.last_number + 1))
        places = Counter({each for of_order in refs.values() for each in of_order})
        places.update(line.ref for line in waiting(self.controller))
        places.update(self.left_out)
        assert {each: places[each] for each in self.seen} == dict.fromkeys(self.seen, 1)
        assert max(places.values(), default=1) == 1

    @invariant()
    def a_refunded_order_is_not_played_until_she_answers(self):
        for number, opened in self.held.items():
            assert self.ledger.row(number).opened == opened
        assert set(self.held) <= todo.orders_in_question(self.ledger, Kind.REFUND)


def test_a_night_with_the_shop(qapp):
    steps = settings(max_examples=25, stateful_step_count=30)
    run_state_machine_as_test(NightWithTheShop, settings=steps)
