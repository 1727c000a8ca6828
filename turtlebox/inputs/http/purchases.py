"""Purchases that come over HTTP. One `ref` makes one order, however often it is sent."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from turtlebox.common.errors import NotNowError, StorageError, TurtleboxError
from turtlebox.common.money import check_amount
from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.control.purchases import PurchaseRequest, clean_buyer, clean_phrase, clean_ref
from turtlebox.control.settings import SalesSettings
from turtlebox.game.order import Order
from turtlebox.game.play import check_packs
from turtlebox.inputs.http.params import Params
from turtlebox.inputs.http.state import Json
from turtlebox.ledger.rows import OrderRow

# By the purchase itself, since an import may have given the order another source and ref.
_MADE_BY = """SELECT number FROM entries
    WHERE step = 0 AND json_valid(json) AND json_extract(json, '$.source') = ?"""
_NAMESAKES = "SELECT number FROM orders WHERE ref = ? ORDER BY number DESC LIMIT 20"


class Sale(NamedTuple):
    order: Json
    repeat: bool


def read_request(fields: Params) -> PurchaseRequest:
    """Raises BadInputError."""
    fields.allow_only(("buyer", "packs", "lucky", "phrase", "amount", "ref"))
    fields.require("buyer", "packs")
    ref, amount = clean_ref(fields.text("ref", or_number=True)), fields.integer("amount")
    return PurchaseRequest(
        buyer=clean_buyer(fields.text("buyer")),
        packs=check_packs(fields.integer("packs") or 0),
        lucky=fields.text("lucky"),
        phrase=clean_phrase(fields.text("phrase")),
        amount=None if amount is None else check_amount(amount),
        ref=ref,
        source=f"api:{ref}" if ref else "",
    )


def sell(
    controller: Controller, requests: Sequence[PurchaseRequest]
) -> list[Sale | TurtleboxError]:
    """Each call's sale or refusal. Calls that came together share a commit, the costly part."""
    refs = [request.ref for request in requests if request.ref]
    if len(requests) > 1 and len(set(refs)) == len(refs):
        rows = None
        with suppress(TurtleboxError):  # Taken singly below, each gets its own answer.
            if not any(_earlier(controller, request) for request in requests):
                rows = controller.sales.buy_together(requests)
        if rows:
            return [_outcome(partial(_sold, controller, row)) for row in rows]
    return [_outcome(partial(_sell_one, controller, request)) for request in requests]


def _outcome(sale: Callable[[], Sale]) -> Sale | TurtleboxError:
    try:
        return sale()
    except TurtleboxError as refusal:
        return refusal


def _sell_one(controller: Controller, request: PurchaseRequest) -> Sale:
    """Raises as `Sales.buy` does, and NotNowError if the ref belongs to another purchase."""
    if earlier := _earlier(controller, request):
        return Sale(_answer(controller, OrderRow.of(earlier)), repeat=True)
    return _sold(controller, controller.sales.buy(request))


def _sold(controller: Controller, row: OrderRow) -> Sale:
    # The order is stored, so nothing about the warning may turn the answer into a refusal.
    with suppress(StorageError):
        if warning := controller.sales.cap_warning(row.buyer, 0):
            controller.error_reported.emit(
                tr("Order #{number} came in by HTTP. {warning}", number=row.number, warning=warning)
            )
    return Sale(_answer(controller, row), repeat=False)


def _earlier(controller: Controller, request: PurchaseRequest) -> Order | None:
    """The order that this call made before, or else one typed or imported under its ref."""
    if not request.ref:
        return None
    ledger = controller.ledger
    found = list(ledger.query(_MADE_BY, (request.source,)))
    found = found or list(ledger.query(_NAMESAKES, (request.ref,)))
    orders = [ledger.order(number) for (number,) in found]
    listed = controller.settings.get(SalesSettings).prices.price(request.packs)
    for order in orders:
        if not _differences(order, request, listed):
            return order
    if orders:
        raise NotNowError(
            tr(
                "The ref “{ref}” belongs to order #{number}, which differs in: {fields}.",
                ref=request.ref,
                number=orders[0].number,
                fields=", ".join(_differences(orders[0], request, listed)),
            )
        )
    return None


def _differences(order: Order, request: PurchaseRequest, listed: int) -> list[str]:
    """Against the order as it was bought: later edits, prices and rules change nothing."""
    bought = order.purchase
    unsaid = bought.amount if bought.list_price else listed
    same = {
        "buyer": request.buyer == bought.buyer,
        "packs": request.packs == bought.packs,
        "lucky": order.rules.lucky_colour(request.lucky) == bought.lucky,
        "phrase": request.phrase == bought.phrase,
        "amount": bought.amount == (unsaid if request.amount is None else request.amount),
    }
    return [name for name, agrees in same.items() if not agrees]


def _answer(controller: Controller, row: OrderRow) -> Json:
    view, row = controller.playback.view_of(row.number), controller.playback.as_shown(row)
    return {
        "number": row.number,
        "ref": row.ref,
        "buyer": row.buyer,
        "packs": row.packs,
        "lucky": row.lucky,
        "amount": row.amount,
        "currency": row.currency,
        "status": row.status,
        "refunded": row.refunded,
        "opened": row.opened,
        "bonus": row.bonus,
        "created": row.created.isoformat(timespec="milliseconds"),
        "phrase": view.phrase,
        "seal": view.seal,
    }
