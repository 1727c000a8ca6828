"""Rows that may be orders which she typed: kept from the queue, and matched again in To do."""

from collections.abc import Sequence
from typing import NamedTuple

from turtlebox.common.text import fold
from turtlebox.files.orders.lines import Line, Reason, Verdict
from turtlebox.files.orders.matching import Fit, Match, Who, parts_for
from turtlebox.ledger import todo
from turtlebox.ledger.store import Ledger


class WaitingRow(NamedTuple):
    """A row in To do, with the typed orders that fit it now."""

    line: Line
    match: Match

    @property
    def fit(self) -> Fit | None:
        """The fit to show beside it. Of equal ones, none."""
        fits = self.match.fits
        return fits[0] if self.match.single or len(fits) == 1 else None

    @property
    def is_single(self) -> bool:
        return self.match.single and self.line.reason in (Reason.TYPED, Reason.TABLES)

    @property
    def is_new(self) -> bool:
        """Whether nothing stands in the way of queueing it."""
        return self.line.reason is Reason.TYPED and not (self.match.fits or self.line.state)


def waiting_rows(ledger: Ledger) -> list[WaitingRow]:
    lines = [question.facts(Line) for question in todo.open_questions(ledger, todo.Kind.ROW)]
    return list(map(WaitingRow, lines, _matches(ledger, lines)))


def hold_typed(ledger: Ledger, lines: Sequence[Line]) -> dict[int, tuple[int, ...]]:
    """Changes those rows' verdicts, and returns the orders that each may be, by row."""
    lines = [line for line in lines if line.state is not Reason.UNPAID]
    candidates = {}
    for line, found in zip(lines, _matches(ledger, lines), strict=True):
        if found.fits and _hold(line, found):
            candidates[line.row] = tuple(dict.fromkeys(fit.number for fit in found.fits))
    return candidates


def _matches(ledger: Ledger, lines: Sequence[Line]) -> list[Match]:
    if not (lines and (parts := parts_for(ledger, lines))):
        return [Match()] * len(lines)
    from turtlebox.files.orders.matcher import match  # NumPy is slow to load.

    return match(lines, parts)


def _hold(line: Line, found: Match) -> bool:
    """Returns whether she must choose among the fits."""
    fit = found.fits[0]
    order = fit.parts[0].order
    if line.verdict is Verdict.REVIEW and line.reason is not Reason.TYPED:
        return True
    if line.state in (Reason.REFUNDED, Reason.CLOSED) and (found.single or fit.who is Who.SAME_REF):
        line.verdict, line.reason = Verdict.REVIEW, Reason.CANCELLED_AFTER_IMPORT
        line.orders = fit.numbers
        return False
    if line.state is Reason.CLOSED and fit.who < Who.SAME_NAME:  # Most were never paid.
        return False
    line.orders = fit.numbers
    if found.single and fold(order.ref) == fold(line.ref) and line.reason is not Reason.TYPED:
        line.verdict, line.reason = Verdict.LINK, Reason.LINKED
        return False
    line.give(Verdict.REVIEW, Reason.TYPED, order.ref or order.buyer)
    return True
