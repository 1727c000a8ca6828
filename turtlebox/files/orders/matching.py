"""How a shop row may fit the orders that she typed. `matcher.py` finds the fits."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from enum import IntEnum
from typing import NamedTuple

from turtlebox.files.orders.lines import Line
from turtlebox.game.entries import now
from turtlebox.ledger.payments import Part, first_recent_stream, unpaid_since
from turtlebox.ledger.store import Ledger

SAME_NIGHT = timedelta(hours=12)
_OLDEST = timedelta(days=30)


class Who(IntEnum):
    """How well a row and an order agree on whose they are."""

    UNKNOWN = 0
    SIMILAR_NAME = 1
    SAME_NAME = 2
    SAME_BUYER = 3  # By the account or the name of a row that paid for her earlier order.
    SAME_REF = 4


class Fit(NamedTuple):
    """`parts` are one purchase or top-up, or a buyer's several whose packs add up to the row's."""

    parts: tuple[Part, ...]
    who: Who
    near: bool

    @property
    def number(self) -> int:
        return self.parts[0].order.number

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(part.order.number for part in self.parts))

    @property
    def packs(self) -> int:
        return sum(part.packs for part in self.parts)

    @property
    def amount(self) -> int:
        return sum(part.amount for part in self.parts)


class Match(NamedTuple):
    """A row's fits, the likeliest first. `single`: the first is beyond doubt."""

    fits: tuple[Fit, ...] = ()
    single: bool = False


def parts_for(ledger: Ledger, lines: Iterable[Line]) -> list[Part]:
    """The unpaid purchases of the last days, and of the nights on which these rows were paid."""
    first = min((line.paid_at for line in lines if line.paid_at), default=now())
    since = max(first - SAME_NIGHT, now() - _OLDEST)
    return unpaid_since(ledger, first_recent_stream(ledger, since))


def run_from(parts: Sequence[Part], packs: int | None) -> tuple[Part, ...]:
    """The first few parts whose packs add up to `packs`, or else the first alone."""
    for length in range(1, len(parts) + 1):
        if sum(part.packs for part in parts[:length]) == packs:
            return tuple(parts[:length])
    return tuple(parts[:1])
