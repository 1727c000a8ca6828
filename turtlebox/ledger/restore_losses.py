"""Records the opened packs that a restore takes back: the streamer has seen what they hold."""

from turtlebox.game.entries import LostInRestore
from turtlebox.ledger.store import Ledger

_UNFINISHED = "SELECT number, digest FROM orders WHERE status IN ('waiting', 'playing')"
_CHANGED = "SELECT 1 FROM orders WHERE number = ? AND digest != ?"


def record_restore_losses(restored: Ledger, replaced: Ledger) -> list[int]:
    """Marks the orders of `restored` that had more packs open in `replaced`, and returns them."""
    changed = [found[0] for found in restored.query(_UNFINISHED) if replaced.value(_CHANGED, found)]
    marked = []
    with restored.transaction():
        for number in changed:
            order, later = restored.order(number), replaced.order(number)
            packs = max(later.state.opened - order.state.opened, later.lost_in_restore)
            # Numbers are given out again after a restore, so only the seed tells it is one order.
            if order.purchase.seed == later.purchase.seed and packs > order.lost_in_restore:
                restored.append([number], LostInRestore(packs=packs))
                marked.append(number)
    return marked
