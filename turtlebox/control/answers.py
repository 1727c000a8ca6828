"""The commands that answer To do's questions about shop rows."""

from collections.abc import Sequence
from typing import NamedTuple

from turtlebox.common.errors import NotNowError
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.control import purchases, shop_rows
from turtlebox.control.controller import Controller
from turtlebox.control.imports import remember_packs
from turtlebox.control.settings import SalesSettings
from turtlebox.control.task_runner import Task
from turtlebox.files.orders.duplicates import identity_in
from turtlebox.files.orders.lines import Line, Reason
from turtlebox.files.orders.specs import product_key
from turtlebox.ledger import todo
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.todo import Kind

_MAX_AT_ONCE = 20  # More rows are stored in the background, so that the stage does not stall.


class Pair(NamedTuple):
    """A row, and the order that it paid for. Without a `part`, the one that fits is taken."""

    line: Line
    number: int
    part: int | None = None


class Answers:
    """A command on many rows goes to the background, and then returns its Task."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._writer = controller.writer
        self.unlink = self._writer.command(shop_rows.unlink)
        self.paid_elsewhere = self._writer.command(shop_rows.paid_elsewhere)

    def link(self, pairs: Sequence[Pair]) -> Task | None:
        currency = self._controller.settings.get(SalesSettings).prices.currency

        def write(ledger: Ledger, _: Progress) -> None:
            _require_open(ledger, [pair.line for pair in pairs])
            for line, number, part in pairs:
                shop_rows.link(ledger, line, number, currency, part)

        return self._writer.commit_large(write, in_background=len(pairs) > _MAX_AT_ONCE)

    def queue(self, lines: Sequence[Line]) -> Task | None:
        """These rows are new orders."""
        terms = self._controller.settings.require(SalesSettings)

        def write(ledger: Ledger, _: Progress) -> None:
            _require_open(ledger, lines)
            purchases.sell(ledger, terms, shop_rows.requests_of(lines))
            todo.forget(ledger, Kind.ROW, [identity_in(line.source) for line in lines])

        return self._writer.commit_large(write, in_background=len(lines) > _MAX_AT_ONCE)

    def leave_out(self, lines: Sequence[Line]) -> None:
        """No later copy of the shop's file queues these rows, or asks about them."""

        def write(ledger: Ledger) -> None:
            for line in lines:
                todo.answer(ledger, Kind.ROW, identity_in(line.source))

        self._writer.commit(write)

    def not_packs(self, line: Line) -> None:
        """This row's product is other goods, now and in later files."""
        product = product_key(line.product, line.spec)
        remember_packs(self._controller.settings, product, 0)

        def write(ledger: Ledger) -> None:
            for question in todo.open_questions(ledger, Kind.ROW):
                each = question.facts(Line)
                if each.reason is Reason.SPEC and product_key(each.product, each.spec) == product:
                    todo.forget(ledger, Kind.ROW, [question.key])
                    shop_rows.ask_about(ledger, each, Kind.GOODS)

        self._writer.commit(write)

    def add_goods(self, line: Line, parcel: int) -> None:
        def write(ledger: Ledger) -> None:
            _require_open(ledger, [line], Kind.GOODS)
            shop_rows.add_goods(ledger, line, parcel)

        self._writer.commit(write)


def _require_open(ledger: Ledger, lines: Sequence[Line], kind: Kind = Kind.ROW) -> None:
    """A newer copy of the shop's file may have come in since she looked."""
    states = {each.key: each.facts(Line).state for each in todo.open_questions(ledger, kind)}
    if any(states.get(identity_in(line.source), "gone") != line.state for line in lines):
        raise NotNowError(tr("To do has changed meanwhile. Look at it again."))
