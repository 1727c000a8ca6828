"""Finds a viewer's orders, and words the answers to "how long?" and "what did I get?"."""

from turtlebox.common.formatting import joined
from turtlebox.common.text import fold, tr, tr_count
from turtlebox.control.controller import Controller
from turtlebox.control.waits import place_text
from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.search import Filter, Sort, find_keys
from turtlebox.ledger.store import Ledger
from turtlebox.stage.match import texts
from turtlebox.stage.settings import StageSettings

_MAX_MATCHES = 30
_MAX_NAMES = 5
MAX_ORDERS = 200  # Of one name. The ledger lists the rest.


def find_orders(ledger: Ledger, typed: str) -> list[OrderRow]:
    """The orders of the buyers that a name, ref or number finds, the likeliest one first."""

    def latest(wanted: Filter, limit: int) -> list[OrderRow]:
        return [ledger.row(number) for _, number in find_keys(ledger, wanted, Sort(), limit=limit)]

    matches = latest(Filter(buyer=typed), 1) + latest(Filter(text=typed), _MAX_MATCHES)
    number = fold(typed).lstrip("# ")
    matches.sort(key=lambda row: str(row.number) != number)
    names = list(dict.fromkeys(row.buyer_key for row in matches))[:_MAX_NAMES]
    matched = {row.number for row in matches if fold(typed) not in row.buyer_key}

    def rank(row: OrderRow) -> tuple[bool, bool, int]:
        is_open = row.status in (Status.WAITING, Status.PLAYING)
        return row.number not in matched, not is_open, row.number if is_open else -row.number

    return [
        row for name in names for row in sorted(latest(Filter(buyer=name), MAX_ORDERS), key=rank)
    ]


def answer_text(controller: Controller, row: OrderRow) -> str:
    if row.status is Status.VOID:
        return row.status.label
    if row.status is Status.FINISHED:
        haul = texts.turtles(controller.settings.get(StageSettings), row.opened)
        result = tr_count("{haul} from {n:,} pack", "{haul} from {n:,} packs", row.packs, haul=haul)
        return joined(result, *(f"{name} ×{count}" for name, count in row.prizes.items()))
    if row.held:
        return tr("On hold")
    place = controller.playback.scenes.place_of(row.number)
    return place_text(place) if place else tr("On stage now")
