"""Recognises a purchase that another program sends again, such as a retried HTTP call."""

from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.control.purchases import PurchaseRequest, clean_buyer, clean_ref
from turtlebox.game.draws import clean_phrase
from turtlebox.game.order import Order
from turtlebox.game.prices import PriceList
from turtlebox.ledger.refs import entered_with_ref, numbers_bought_from
from turtlebox.ledger.store import Ledger

_MAX_COMPARED = 20


def earlier_order(ledger: Ledger, request: PurchaseRequest, prices: PriceList) -> Order | None:
    """The order that this request made before, or else one typed or imported under its ref.

    Raises NotNowError if the ref belongs to a different purchase.
    """
    ref = clean_ref(request.ref)
    numbers = numbers_bought_from(ledger, request.source) if request.source else []
    if ref and not numbers:
        numbers = sorted((each.number for each in entered_with_ref(ledger, ref)), reverse=True)
    orders = [ledger.order(number) for number in numbers[:_MAX_COMPARED]]
    for order in orders:
        if not _differences(order, request, prices):
            return order
    if orders:
        raise NotNowError(
            tr(
                "The ref “{ref}” belongs to order #{number}, which differs in: {fields}.",
                ref=ref,
                number=orders[0].number,
                fields=", ".join(_differences(orders[0], request, prices)),
            )
        )
    return None


def _differences(order: Order, request: PurchaseRequest, prices: PriceList) -> list[str]:
    """Compares with the order as it was bought, so later edits and prices change nothing."""
    bought, amount = order.purchase, request.amount
    if amount is None:
        amount = bought.amount if bought.list_price else prices.price(request.packs)
    same = {
        "buyer": clean_buyer(request.buyer) == bought.buyer,
        "packs": request.packs == bought.packs,
        "lucky": order.rules.checked_wishes(request.wishes, request.packs) == bought.wishes,
        "phrase": clean_phrase(request.phrase) == clean_phrase(bought.phrase),
        "amount": request.free_game or amount == bought.amount,
        "continues": request.continues == bought.continues,
    }
    return [name for name, agrees in same.items() if not agrees]
