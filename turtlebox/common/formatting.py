"""Counts and streams in words, the same in every list, dialog and printout."""

from collections.abc import Mapping
from datetime import datetime

from turtlebox.common.text import tr, tr_count

UNKNOWN = "–"
CONCEALED = "•••"  # Stands for an amount while money is hidden.


def joined(*parts: str) -> str:
    """The parts that are not empty, on one line."""
    return " · ".join(filter(None, parts))


def stream_name(number: int, started: datetime | None = None) -> str:
    return joined(tr("Stream {number}", number=number), f"{started:%Y-%m-%d}" if started else "")


def orders_text(orders: int) -> str:
    return tr_count("{n:,} order", "{n:,} orders", orders)


def packs_text(packs: int) -> str:
    return tr_count("{n:,} pack", "{n:,} packs", packs)


def turtles_text(turtles: int) -> str:
    return tr_count("{n:,} turtle", "{n:,} turtles", turtles)


def counts_text(counts: Mapping[str, int]) -> str:
    """Named things with their counts, such as prizes."""
    return ", ".join(f"{name} ×{count}" for name, count in counts.items())


def chance_text(share: float) -> str:
    """Three figures, so that a rare turtle is not rounded to nothing or a common one to all."""
    return f"{100 * share:.{3 if share < 0.999 else 6}g}%"
