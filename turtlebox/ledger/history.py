"""An order's history: its entries, with the game as it stands after every correction."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import groupby
from types import MappingProxyType
from typing import NamedTuple

import msgspec

from turtlebox.common.progress import Progress, no_progress
from turtlebox.game.entries import Correct, Draw, Entry, Undo
from turtlebox.game.events import Award, Event, Finished, ToppedUp
from turtlebox.game.order import Order, Status
from turtlebox.ledger.database import DamagedLedgerError
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger, decode_entry


class HistoryLine(NamedTuple):
    """One event of a bag that counts, or else an entry. A `Draw` without an event does not count.

    `prizes` are those that the event won. `was` is the colour that an undo or correction replaced.
    """

    entry: Entry
    event: Event | None = None
    prizes: Mapping[str, int] = MappingProxyType({})
    was: str = ""


class History(NamedTuple):
    order: Order
    lines: list[HistoryLine]


def history_of(ledger: Ledger, number: int, progress: Progress = no_progress) -> History:
    """As far as `ledger` has the order, with the awards of its card. Raises as `order` does."""
    order, row = ledger.order(number), ledger.row(number)
    counting, replaced = _bags(order)
    events, prizes, lines = _events_by_bag(order), Counter[str](), list[HistoryLine]()
    for step, entry in enumerate(order.entries):
        progress(step / len(order.entries))
        if step not in counting:
            lines.append(HistoryLine(entry, was=replaced.get(step, "")))
            continue
        for event in next(events):
            if _is_shown(event, row):
                won = Counter(event.state.prizes) - prizes
                prizes += won
                lines.append(HistoryLine(entry, event, won))
    return History(order, lines)


def _bags(order: Order) -> tuple[set[int], dict[int, str]]:
    """The steps of the draws that count, and the colour that each undo or correction replaced."""
    steps, colours, replaced = list[int](), list[str](), dict[int, str]()
    for step, entry in enumerate(order.entries):
        match entry:
            case Draw():
                steps.append(step)
                colours.append(entry.colour)
            case Undo():
                steps.pop()
                replaced[step] = colours.pop()
            case Correct():
                replaced[step], colours[entry.pack - 1] = colours[entry.pack - 1], entry.colour
                kept = len(steps) - entry.dropped
                del steps[kept:], colours[kept:]
    return set(steps), replaced


def _events_by_bag(order: Order) -> Iterator[list[Event]]:
    played = (event for event in order.events() if not isinstance(event, ToppedUp))
    # A deal's free packs come before the first bag, and go with it.
    return (list(events) for _, events in groupby(played, lambda e: max(e.state.opened, 1)))


def _is_shown(event: Event, row: OrderRow) -> bool:
    """The stage shows a turtle before its awards, and those before the finish."""
    if isinstance(event, Award):
        return event.state.awards[event.kind] <= row.awards.get(event.kind, 0)
    return not (isinstance(event, Finished) and row.status is Status.PLAYING)


def first_draw_time(ledger: Ledger, number: int) -> datetime | None:
    text = ledger.value(
        "SELECT json FROM entries WHERE number = ? AND instr(json, ?) ORDER BY step LIMIT 1",
        (number, '"kind":"draw"'),
    )
    try:
        return decode_entry(text).at if text else None
    except msgspec.MsgspecError as error:
        raise DamagedLedgerError(ledger.path, error) from error
