"""Whenever she backs up and restores, the shop's next file leaves each row counted once."""

from hypothesis import settings
from hypothesis.stateful import invariant, precondition, rule, run_state_machine_as_test

from tests.control.test_a_night_with_the_shop import NightWithTheShop
from turtlebox.ledger import todo
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.restore import restore
from turtlebox.ledger.todo import Kind

UNKNOWN_ORDERS = """
    SELECT number FROM todo WHERE number UNION SELECT number FROM payments
    EXCEPT SELECT number FROM orders
"""


class NightWithRestores(NightWithTheShop):
    saved = None

    @rule()
    def back_up(self):
        folder = self.controller.folder
        self.saved = back_up(folder, folder.path / "saved.zip").path, set(self.left_out)

    @precondition(lambda self: self.saved)
    @rule()
    def restore(self):
        refunded = todo.orders_in_question(self.ledger, Kind.REFUND)
        self.running.close()
        done = restore(self.controller.folder, self.saved[0])
        self.restart()
        self.left_out = set(self.saved[1])
        kept = refunded - set(done.losses.numbers)
        assert kept <= todo.orders_in_question(self.ledger, Kind.REFUND)
        self.download()

    @invariant()
    def nothing_is_about_a_dropped_order(self):
        assert self.ledger.column(UNKNOWN_ORDERS) == []


def test_a_night_with_restores(qapp):
    steps = settings(max_examples=15, stateful_step_count=30)
    run_state_machine_as_test(NightWithRestores, settings=steps)
