"""The request and the answer of `/api/buy`."""

from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus

from turtlebox.common.errors import StorageError, TurtleboxError
from turtlebox.common.money import check_amount
from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.control.purchases import PurchaseRequest, clean_buyer, clean_ref
from turtlebox.control.sales import Sale
from turtlebox.control.scene_builder import real_bags
from turtlebox.game.draws import clean_phrase
from turtlebox.game.play import check_packs
from turtlebox.inputs.http.guard import Params, RefusedError
from turtlebox.inputs.http.state import Json, fields_of, wishes_of
from turtlebox.ledger.rows import OrderRow


def read_request(fields: Params) -> PurchaseRequest:
    """Raises BadInputError."""
    fields.allow_only(("buyer", "packs", "lucky", "phrase", "amount", "ref", "continues"))
    fields.require("buyer", "packs")
    ref, amount = clean_ref(fields.text("ref", or_number=True)), fields.integer("amount")
    return PurchaseRequest(
        buyer=clean_buyer(fields.text("buyer", or_number=True)),
        packs=check_packs(fields.integer("packs") or 0),
        wishes=(fields.text("lucky"),),
        phrase=clean_phrase(fields.text("phrase", or_number=True)),
        amount=None if amount is None else check_amount(amount),
        ref=ref,
        source=f"api:{ref}" if ref else "",
        continues=fields.integer("continues"),
    )


def sell(
    controller: Controller, requests: Sequence[PurchaseRequest]
) -> list[tuple[Json, bool] | TurtleboxError]:
    """For each request its refusal, or its order and whether it was a repeat."""
    if controller.folder.rehearsal:  # A status that says "try again", and not "never".
        message = tr("Turtlebox is in a rehearsal, which keeps no orders. Send this again later.")
        refusal = RefusedError(HTTPStatus.SERVICE_UNAVAILABLE, message, {"Retry-After": "30"})
        return [refusal] * len(requests)
    return [
        sale if isinstance(sale, TurtleboxError) else _report(controller, sale)
        for sale in controller.sales.buy_once(requests)
    ]


def _report(controller: Controller, sale: Sale) -> tuple[Json, bool]:
    row, number = sale.row, sale.row.number
    # The order is stored, so a failure of the warning must not turn the answer into a refusal.
    with suppress(StorageError):
        if not sale.repeat and (
            warning := controller.sales.cap_warning(row.buyer, 0, row.buyer_id)
        ):
            controller.error_reported.emit(
                tr("Order #{number} came in by HTTP. {warning}", number=number, warning=warning)
            )
    shown = controller.shown_ledger.row(number) if sale.repeat else row
    return _order_json(controller, shown), sale.repeat


def _order_json(controller: Controller, row: OrderRow) -> Json:
    order = controller.shown_ledger.order(row.number)
    return {
        **fields_of(row, "number", "ref", "buyer", "packs", "amount", "currency", "status"),
        **fields_of(row, "refunded", "opened", "bonus", "prizes", "continues"),
        **wishes_of(row.wishes),
        "created": row.created.isoformat(timespec="milliseconds"),
        "phrase": order.phrase,
        "seal": None if real_bags(controller.settings, order.mode) else order.seal,
    }
