"""Viewers' votes for Stack's next tile."""

from collections import Counter
from math import inf

VOTING_SECONDS = 20.0  # Viewers see the stage 10 s or more late.


class Votes:
    """One round, which opens with its first vote. Each viewer's latest vote counts."""

    def __init__(self) -> None:
        self.closes_at = inf
        self._by_viewer: dict[str, int] = {}
        self._counts: Counter[int] = Counter()

    @property
    def is_open(self) -> bool:
        return self.closes_at < inf

    def add(self, viewer: str, tile: int, now: float) -> None:
        self.closes_at = min(self.closes_at, now + VOTING_SECONDS)
        if viewer in self._by_viewer:
            self._counts[self._by_viewer[viewer]] -= 1
        self._by_viewer[viewer] = tile
        self._counts[tile] += 1

    def ranking(self) -> list[tuple[int, int]]:
        """Each tile with its votes, most first. Of equals, the one voted for first leads."""
        return (+self._counts).most_common()
