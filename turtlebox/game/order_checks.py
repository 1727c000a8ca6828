"""Which entries an order can take. Stored entries are checked again on replay, so only loosen."""

from typing import TYPE_CHECKING

from msgspec import UNSET

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.money import check_amount
from turtlebox.common.text import tr
from turtlebox.game.entries import (
    Correct,
    Draw,
    Edit,
    Entry,
    Hold,
    Refund,
    Reseal,
    Ship,
    Start,
    TopUp,
    Undo,
)
from turtlebox.game.play import check_packs

if TYPE_CHECKING:
    from turtlebox.game.order import Order

MAX_CORRECTED = 1_000  # How many bags back a correction can reach. All after it are replayed.


def check_entry(order: "Order", entry: Entry) -> None:
    """Raises NotNowError or BadInputError. The game itself refuses a pack too many."""
    match entry:
        case Draw():
            _check_draw(order, entry)
        case Undo():
            _require_real_bags(order)
        case Correct():
            _check_correction(order, entry)
        case TopUp():
            _check_top_up(order, entry)
        case Start() | Reseal():
            _require_not_begun(order)
        case Edit():
            _check_edit(order, entry)
        case Refund():
            _check_refund(order, entry)
        case Hold() if order.over:
            _require_not_void(order)
            raise NotNowError(tr("The order is finished: no pack is left."))
        case Ship(shipped=True) if not (order.over and order.ships and order.begun):
            raise NotNowError(tr("Order #{number} has nothing to ship.", number=order.number))


def _check_draw(order: "Order", draw: Draw) -> None:
    _require_not_void(order)
    if order.mode == "manual" and not draw.manual:
        raise NotNowError(tr("This order is played with real bags: press a colour."))
    if order.mode == "sealed" and draw.manual:
        raise NotNowError(tr("This order is simulated: it takes no colours. Press Unbox."))


def _check_correction(order: "Order", correction: Correct) -> None:
    _require_real_bags(order)
    last = len(order.draws)
    first = max(last - MAX_CORRECTED, 0) + 1
    if not first <= correction.pack <= last:
        raise BadInputError(tr("Bags {first} to {last} can be corrected.", first=first, last=last))


def _check_top_up(order: "Order", top_up: TopUp) -> None:
    _require_not_void(order)
    _require_paid(order)
    check_amount(order.amount + check_amount(top_up.amount))
    if not order.begun:  # More packs can mean another deal, with fewer wishes.
        order.rules.check_wish_count(order.wishes, order.state.bought + check_packs(top_up.packs))


def _check_refund(order: "Order", refund: Refund) -> None:
    if refund.void:
        _require_not_void(order)
    if order.refunded + check_amount(refund.amount) > order.amount:
        raise BadInputError(tr("A refund cannot be more than what was paid."))


def _check_edit(order: "Order", edit: Edit) -> None:
    if edit.amount is not UNSET:
        if check_amount(edit.amount) < order.refunded:
            raise BadInputError(tr("The amount cannot be less than what was refunded."))
        if edit.amount:
            _require_paid(order)
    if edit.changes_game:
        _require_not_begun(order)
        order.rules.checked_wishes(
            order.wishes if edit.wishes is UNSET else edit.wishes,
            order.state.bought if edit.packs is UNSET else check_packs(edit.packs),
        )


def _require_not_void(order: "Order") -> None:
    if order.void:
        raise NotNowError(tr("Order #{number} is void.", number=order.number))


def _require_not_begun(order: "Order") -> None:
    _require_not_void(order)
    if order.begun:
        raise NotNowError(tr("Packs, wish and phrase are fixed once the first pack is opened."))


def _require_paid(order: "Order") -> None:
    if order.free_game:
        raise NotNowError(tr("A free game takes no money. Enter a new order."))


def _require_real_bags(order: "Order") -> None:
    _require_not_void(order)
    if order.mode == "sealed":
        raise NotNowError(tr("A simulated draw cannot be undone."))
    if not order.begun:
        raise NotNowError(tr("There is no turtle to take back."))
    if order.shipped:
        raise NotNowError(tr("Order #{number} is already shipped.", number=order.number))
