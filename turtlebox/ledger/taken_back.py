"""Records the opened packs that a restore takes back: the streamer has seen what they hold."""

from turtlebox.game.entries import TakenBack
from turtlebox.ledger.store import Ledger

_UNFINISHED = "SELECT number FROM orders WHERE status IN ('waiting', 'playing')"


def record_taken_back(restored: Ledger, replaced: Ledger) -> list[int]:
    """Marks the orders of `restored` that had more packs open in `replaced`, and returns them."""
    marked, last = [], replaced.last_number
    with restored.transaction():
        for number in restored.column(f"{_UNFINISHED} AND number <= ?", (last,)):
            order, later = restored.order(number), replaced.order(number)
            # Numbers are given out again after a restore, so only the seed tells it is one order.
            if order.purchase.seed != later.purchase.seed:
                continue
            packs = max(later.state.opened - order.state.opened, later.taken_back)
            if packs > order.taken_back:
                restored.append([number], TakenBack(packs=packs))
                marked.append(number)
    return marked
