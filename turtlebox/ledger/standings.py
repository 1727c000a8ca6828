"""This stream's best hauls, its voided orders, and how fast it has been played."""

from bisect import insort
from collections import defaultdict
from datetime import datetime
from heapq import nlargest
from itertools import pairwise

from turtlebox.ledger.store import Ledger

BEST = 5

_RECENT_ORDERS = 20
_MAX_CHANGEOVER_SECONDS = 60  # A longer gap between two orders was a break or an empty queue.
_DRAW_TIME = """SELECT json_extract(json, '$.at') FROM entries
    WHERE number = recent.number AND instr(json, '"kind":"draw"') AND json_valid(json)"""


class Hauls:
    """The stream's finished orders. `add` takes one more without reading the others again."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._largest: list[tuple[int, int]] = []  # Turtles and number.
        # By rules, packs and wishes. The turtles are negated, so that the best come first.
        self._alike = defaultdict[tuple[object, ...], list[tuple[int, int]]](list)
        self._read("status = 'finished'")

    def add(self, number: int) -> None:
        self._read(f"number = {number}")

    def largest(self) -> list[int]:
        """The orders with the most turtles, the latest first among equals."""
        return [number for _, number in self._largest]

    def best_of_each_kind(self, limit: int) -> list[int]:
        """The best orders of each rule set, size and wishes. The commonest kinds come first."""
        places = sorted(
            (-len(hauls), place, number)
            for hauls in self._alike.values()
            for place, (_, number) in enumerate(hauls[:BEST])
        )
        return [number for _, _, number in places[:limit]]

    def _read(self, condition: str) -> None:
        # A `ShownLedger`'s status has no index, so the stored table picks the rows first.
        found = self._ledger.query(
            "SELECT number, opened, rules_id, packs, wishes FROM orders WHERE status = 'finished'"
            f" AND number IN (SELECT number FROM main.orders WHERE stream = ? AND {condition})",
            (self._ledger.stream,),
        )
        for number, turtles, *kind in found:
            self._largest.append((turtles, number))
            insort(self._alike[tuple(kind)], (-turtles, number))
        self._largest = nlargest(BEST, self._largest)


def void_count(ledger: Ledger) -> int:
    """This stream's voided orders without free games, and those that a restore dropped."""
    voided = "stream = :stream AND status = 'void' AND NOT free_game"
    dropped = "SELECT count(*) FROM dropped WHERE void_in = :stream"
    count = f"SELECT count(*) + ({dropped}) FROM main.orders WHERE {voided}"
    return int(ledger.value(count, {"stream": ledger.stream}))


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
