"""An order's history, read in batches: a long one takes too long to replay at once."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from types import MappingProxyType
from typing import NamedTuple

import msgspec

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.text import tr
from turtlebox.game.entries import Entry, Purchase
from turtlebox.game.events import Event
from turtlebox.game.order import Order
from turtlebox.ledger.database import DamagedLedgerError
from turtlebox.ledger.encoding import decode_entry
from turtlebox.ledger.store import Ledger


class HistoryLine(NamedTuple):
    """An entry that caused no event, or one event of an entry. `left` packs follow it.

    `prizes` are those that the event won.
    """

    step: int
    entry: Entry
    event: Event | None
    left: int
    prizes: Mapping[str, int] = MappingProxyType({})


class OrderHistory:
    """`order` stands as of the last entry read. Raises StorageError, as `read` does."""

    def __init__(self, ledger: Ledger, number: int) -> None:
        self._ledger = ledger
        rules = ledger.rules_of(number)
        text = ledger.value("SELECT json FROM entries WHERE number = ? AND step = 0", (number,))
        try:
            self.order = Order(number, rules, msgspec.json.decode(str(text), type=Purchase))
        except (msgspec.MsgspecError, BadInputError) as error:
            cause = tr("Order #{number} has no purchase.", number=number)
            raise DamagedLedgerError(ledger.path, cause) from error
        self.first_line = HistoryLine(0, self.order.purchase, None, self.order.state.packs_left)

    def read(self, count: int) -> list[HistoryLine]:
        """The lines of up to `count` more entries; none once all that are stored are read."""
        order, lines = self.order, list[HistoryLine]()
        stored = self._ledger.query(
            "SELECT json FROM entries WHERE number = ? AND step >= ? ORDER BY step LIMIT ?",
            (order.number, len(order.entries), count),
        )
        for step, (text,) in enumerate(list(stored), len(order.entries)):
            before = order.state.prizes
            try:
                events = order.add(entry := decode_entry(text))
            except (msgspec.MsgspecError, BadInputError, NotNowError) as error:
                raise DamagedLedgerError(self._ledger.path, error) from error
            for event in events:
                after = event.state.prizes
                won = {} if after is before else Counter(after) - Counter(before)
                lines.append(HistoryLine(step, entry, event, event.state.packs_left, won))
                before = after
            if not events:
                lines.append(HistoryLine(step, entry, None, order.state.packs_left))
        return lines


def first_draw_time(ledger: Ledger, number: int) -> datetime | None:
    text = ledger.value(
        "SELECT json FROM entries WHERE number = ? AND instr(json, ?) ORDER BY step LIMIT 1",
        (number, '"kind":"draw"'),
    )
    try:
        return decode_entry(text).at if text else None
    except msgspec.MsgspecError as error:
        raise DamagedLedgerError(ledger.path, error) from error
