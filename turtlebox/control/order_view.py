"""What viewers may see of one order: no seed, no amount, and the name as the stage shows it."""

from itertools import pairwise

from msgspec.structs import replace
from PySide6.QtCore import QTextBoundaryFinder

from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.control.scene import AudienceSettings, OrderView
from turtlebox.control.settings import Preferences
from turtlebox.game.draws import visible_text
from turtlebox.game.entries import Draw
from turtlebox.game.events import GameState
from turtlebox.game.order import Mode, Order
from turtlebox.game.outs import outs
from turtlebox.ledger.continuations import earlier_turtles
from turtlebox.ledger.store import Ledger
from turtlebox.odds.figures import Odds

_MAX_LUCK = 0.999  # A sample cannot show that a haul beats every order.


def order_view(
    ledger: Ledger, settings: Settings, order: Order, shown: GameState, odds: Odds | None
) -> OrderView:
    """An order as far as `shown`. `odds` are those of orders like it, if they are known."""
    view = OrderView(
        number=order.number,
        buyer=public_name(settings, order.buyer),
        wishes=order.wishes,
        rules=order.rules,
        state=shown,
        status=order.status_at(shown),
        mode=order.mode,
        seal=None if real_bags(settings, order.mode) else order.seal,
        phrase=order.phrase,
        free_game=order.free_game,
        on_the_house=bool(order.continues) and not order.amount,
        outs=() if order.void else outs(order.rules, order.wishes, shown),
        continues=order.continues,
        earlier_turtles=earlier_turtles(ledger, order.number) if order.continues else None,
        lost_in_restore=order.lost_in_restore,
    )
    if shown.finished or order.void:
        draws = (entry for entry in reversed(order.entries) if isinstance(entry, Draw))
        view = replace(view, played=next(draws, order.purchase).at)
    if odds and shown.finished and not order.void:
        fewer, no_more = odds.share_below(shown.opened), odds.share_below(shown.opened + 1)
        view = replace(view, percentile=(fewer + no_more) / 2, luck=luck_of(odds, shown.opened))
    return view


def luck_of(odds: Odds | None, turtles: int) -> float | None:
    """The share of orders with fewer turtles, for a haul above the median."""
    if odds is None or turtles <= odds.percentile(50):
        return None
    return min(odds.share_below(turtles), _MAX_LUCK)


def real_bags(settings: Settings, mode: Mode | None) -> bool:
    """As an order began, or until then as the operator has set."""
    return mode is Mode.MANUAL if mode else settings.get(Preferences).real_bags


def public_name(settings: Settings, name: str) -> str:
    if settings.get(AudienceSettings).hides(name):
        return "***"
    if not visible_text(name):  # Platforms allow a name of filler characters.
        return tr("No name")
    return mask(name) if settings.get(Preferences).mask_names else name


def mask(name: str) -> str:
    """小玥龟 as 小*龟, without cutting an emoji or an accent in two."""
    letters = split_text(name, QTextBoundaryFinder.BoundaryType.Grapheme)
    return f"{letters[0] if len(letters) > 1 else ''}*{letters[-1] if len(letters) > 2 else ''}"


def split_text(text: str, at: QTextBoundaryFinder.BoundaryType) -> list[str]:
    finder = QTextBoundaryFinder(at, text)
    units = text.encode("utf-16-le")  # Qt counts in these.
    edges = [0, *iter(finder.toNextBoundary, -1)]
    return [units[2 * start : 2 * end].decode("utf-16-le") for start, end in pairwise(edges)]
