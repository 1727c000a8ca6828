"""Finding a chat viewer's orders. Each query may run hundreds of times a second."""

from turtlebox.common.text import fold
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

_LINKED = "INDEXED BY by_viewer WHERE viewer = ? AND viewer != ''"
_NAMED = "INDEXED BY by_buyer WHERE buyer_key = ? AND viewer = ''"
_QUEUED = "status IN ('waiting', 'playing')"
_EARLIEST = "ORDER BY free_game, position LIMIT 1"
_LATEST = "ORDER BY number DESC LIMIT 1"
_CLAIMS_REACH = 2000  # No index serves the end of a ref, so only this much of the queue is read.


def waiting_order(ledger: Ledger, viewer: str) -> OrderRow | None:
    """The viewer's earliest order that has not begun."""
    return _first(ledger, f"{_LINKED} AND status = 'waiting' {_EARLIEST}", viewer)


def unfinished_order(ledger: Ledger, viewer: str) -> OrderRow | None:
    return _first(ledger, f"{_LINKED} AND {_QUEUED} {_EARLIEST}", viewer)


def last_free_game(ledger: Ledger, viewer: str) -> OrderRow | None:
    """The viewer's latest free game that was not withdrawn."""
    return _first(ledger, f"{_LINKED} AND free_game AND status != 'void' {_LATEST}", viewer)


def waiting_named(ledger: Ledger, name: str) -> OrderRow | None:
    """The earliest order under this name that has not begun, and is linked to no viewer."""
    return _first(ledger, f"{_NAMED} AND status = 'waiting' {_EARLIEST}", fold(name))


def next_or_last_order(ledger: Ledger, viewer: str, name: str) -> OrderRow | None:
    """Among the viewer's orders and unlinked ones under their name: the next, else the last."""
    for clause in (f"{_QUEUED} {_EARLIEST}", f"status = 'finished' {_LATEST}"):
        for whose, value in ((_LINKED, viewer), (_NAMED, fold(name))):
            if row := _first(ledger, f"{whose} AND {clause}", value):
                return row
    return None


def waiting_with_ref_end(ledger: Ledger, end: str) -> list[OrderRow]:
    """The first few orders whose ref ends so, that have not begun and are linked to no viewer."""
    numbers = ledger.column(
        f"""SELECT number FROM (
            SELECT number, ref, status, viewer FROM main.orders INDEXED BY queue
            WHERE {_QUEUED} AND free_game = 0 ORDER BY position LIMIT {_CLAIMS_REACH}
        ) WHERE lower(substr(ref, ?)) = ? AND status = 'waiting' AND viewer = '' LIMIT 5""",
        (-len(end), end),
    )
    return [ledger.row(number) for number in numbers]


def free_waiting(ledger: Ledger) -> int:
    count = f"SELECT count(*) FROM main.orders INDEXED BY queue WHERE {_QUEUED} AND free_game = 1"
    return int(ledger.value(f"{count} AND status = 'waiting'"))


def was_handled(ledger: Ledger, message_id: str) -> bool:
    return bool(ledger.value("SELECT 1 FROM chat_messages WHERE id = ?", (message_id,)))


def _first(ledger: Ledger, clause: str, value: str) -> OrderRow | None:
    number = ledger.value(f"SELECT number FROM main.orders {clause}", (value,))
    return ledger.row(number) if number else None
