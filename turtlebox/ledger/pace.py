"""How fast this stream's orders have been played, to estimate a wait."""

from datetime import datetime
from itertools import pairwise

from turtlebox.ledger.store import Ledger

_RECENT_ORDERS = 20
_MAX_CHANGEOVER_SECONDS = 60  # A longer gap between two orders was a break or an empty queue.
_DRAW_TIME = """SELECT json_extract(json, '$.at') FROM entries
    WHERE number = recent.number AND instr(json, '"kind":"draw"') AND json_valid(json)"""


def seconds_per_pack(ledger: Ledger) -> float | None:
    """For each pack bought, with bonus packs and changeovers. None until two orders are over."""
    found = ledger.query(
        f"""SELECT ({_DRAW_TIME} ORDER BY step), ({_DRAW_TIME} ORDER BY step DESC), packs FROM (
            SELECT number, packs FROM main.orders INDEXED BY over_in_stream
            WHERE stream = ? AND status IN ('finished', 'void') AND status != 'void'
            ORDER BY number DESC LIMIT ?
        ) AS recent""",
        (ledger.stream, _RECENT_ORDERS),
    )
    played = sorted((_seconds(first), _seconds(last), n) for first, last, n in found if first)
    if len(played) < 2:
        return None
    seconds = sum(
        min(following[0], last + _MAX_CHANGEOVER_SECONDS) - first
        for (first, last, _), following in pairwise(played)
    )
    return seconds / int(sum(packs for _, _, packs in played[:-1]))


def _seconds(time: str) -> float:
    return datetime.fromisoformat(time).timestamp()
