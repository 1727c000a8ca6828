"""Turns what a buyer asks for into stored orders, and knows a request that is sent again."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import groupby

from msgspec import UNSET, Struct
from msgspec.structs import replace

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.progress import Progress
from turtlebox.common.text import MAX_REF, clean_text, drop_controls, fold, tr
from turtlebox.control.settings import SalesSettings
from turtlebox.game.draws import clean_phrase, new_seed
from turtlebox.game.entries import Edit, Purchase, now
from turtlebox.game.order import Order, checked_wishes
from turtlebox.game.play import check_packs
from turtlebox.game.prices import PriceList
from turtlebox.game.rules import CLASSIC, Rules
from turtlebox.ledger.buyers import Placer, ask_namesake, viewer_with_account
from turtlebox.ledger.queue import Queue, continuation_of, table_owner
from turtlebox.ledger.refs import entered_with_ref, number_with_source, numbers_bought_from
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

_MAX_NOTE = 500
_MAX_VIEWER = 160
_BATCH = 250
_MAX_COMPARED = 20


class PurchaseRequest(Struct, frozen=True, kw_only=True, gc=False):
    """A purchase as it was entered. `amount` None takes the price list's.

    `wishes` are colours' ids or names. `account` is a digest of the buyer's account in the shop.
    `other_buyer`: she is not an earlier buyer of that name.
    `same_buyer`: she is the buyer of the request before this one, in the same sale.
    """

    buyer: str
    packs: int
    wishes: tuple[str, ...] = ()
    phrase: str = ""
    ref: str = ""
    amount: int | None = None
    note: str = ""
    ask_wish: bool = False
    source: str = ""
    account: str = ""
    other_buyer: bool = False
    same_buyer: bool = False
    continues: int | None = None
    viewer: str = ""
    free_game: bool = False


def clean_buyer(name: str) -> str:
    name = clean_text(drop_controls(name).strip(), tr("A buyer's name"))
    if all(char.isspace() or unicodedata.category(char) == "Cf" for char in name):
        raise BadInputError(tr("Enter the buyer's name."))
    return name


def clean_ref(ref: str) -> str:
    return clean_text(drop_controls(ref).strip(), tr("An order ref"), MAX_REF)


def clean_edit(edit: Edit, order: Order) -> Edit:
    """An edit as it is stored. Raises BadInputError."""
    cleaners: dict[str, Callable[[str], str]] = {
        "buyer": clean_buyer,
        "ref": clean_ref,
        "phrase": clean_phrase,
        "viewer": _clean_viewer,
    }
    typed = {name: text for name in cleaners if isinstance(text := getattr(edit, name), str)}
    edit = replace(edit, **{name: cleaners[name](text) for name, text in typed.items()})
    if edit.wishes is not UNSET:
        packs = edit.packs or order.state.bought
        edit = replace(edit, wishes=checked_wishes(order.rules, edit.wishes, packs))
    return edit


def sell(
    ledger: Ledger,
    sales_settings: SalesSettings,
    requests: Sequence[PurchaseRequest],
    progress: Progress | None = None,
) -> list[OrderRow]:
    """Store an order for every request, or raise and store nothing."""
    _require_sellable(sales_settings.rules)
    with ledger.transaction():
        stream, at, rows = ledger.stream, now(), list[OrderRow]()
        placer = Placer(ledger, (request.buyer for request in requests))
        last: Order | None = None
        sources = [request.source for request in requests if request.source]
        if sources and (known := number_with_source(ledger, sources)):
            raise NotNowError(tr("This purchase is already order #{number}.", number=known))
        for batch in _batches(requests):
            earlier = _continued(ledger, batch[0])
            rules = earlier.rules if earlier else sales_settings.rules
            orders = []
            for number, request in enumerate(batch, ledger.last_number + 1):
                if request.account and not request.viewer:
                    request = replace(request, viewer=viewer_with_account(ledger, request.account))
                order = _order(number, rules, request, sales_settings.prices, stream, at, earlier)
                if not order.free_game:
                    _place(ledger, placer, order, request, last if request.same_buyer else earlier)
                orders.append(last := order)
            rows += ledger.insert(orders)
            if earlier:
                Queue(ledger).put_after(rows[-1].number, table_owner(ledger, earlier.number))
            if progress:
                progress(len(rows) / len(requests))
        if rows:
            ledger.start_stream(at)
    return rows


def _place(
    ledger: Ledger, placer: Placer, order: Order, request: PurchaseRequest, earlier: Order | None
) -> None:
    """Give a new order its buyer and parcel."""
    is_same = earlier and fold(earlier.buyer) == fold(order.buyer)
    order.buyer_id, order.parcel, unsure = placer.place(
        order.buyer,
        buyer_id=earlier.buyer_id if earlier and is_same else None,
        account=request.account,
        other=request.other_buyer,
    )
    if unsure:
        ask_namesake(ledger, order.number)


def _batches(requests: Sequence[PurchaseRequest]) -> Iterator[list[PurchaseRequest]]:
    """A continuation is a batch of its own, since it has the earlier order's rules."""
    for continues, group in groupby(requests, key=lambda request: request.continues):
        run, size = list(group), _BATCH if continues is None else 1
        yield from (run[start : start + size] for start in range(0, len(run), size))


def _continued(ledger: Ledger, request: PurchaseRequest) -> Order | None:
    if request.continues is None:
        return None
    earlier = ledger.order(request.continues)
    if earlier.free_game or request.free_game:
        raise NotNowError(tr("A free game cannot be continued. Enter a new order."))
    if later := continuation_of(ledger, table_owner(ledger, earlier.number)):
        raise NotNowError(
            tr(
                "Order #{number} is already continued by #{later}.",
                number=earlier.number,
                later=later,
            )
        )
    return earlier


def _order(
    number: int,
    rules: Rules,
    request: PurchaseRequest,
    prices: PriceList,
    stream: int,
    at: datetime,
    earlier: Order | None,
) -> Order:
    packs, buyer = check_packs(request.packs), clean_buyer(request.buyer)
    amount = 0 if request.free_game else request.amount
    viewer = _clean_viewer(request.viewer)
    if earlier and fold(earlier.buyer) == fold(buyer):
        viewer = viewer or earlier.viewer
    purchase = Purchase(
        at=at,
        buyer=buyer,
        packs=packs,
        amount=prices.price(packs) if amount is None else amount,
        currency=prices.currency,
        seed=new_seed(),
        stream=stream,
        wishes=checked_wishes(rules, request.wishes, packs),
        phrase=request.phrase and clean_phrase(request.phrase),
        ref=clean_ref(request.ref),
        note=drop_controls(request.note)[:_MAX_NOTE],
        ask_wish=request.ask_wish,
        source=request.source,
        list_price=amount is None,
        continues=request.continues,
        viewer=viewer,
        free_game=request.free_game,
    )
    return Order(number, rules, purchase)


def _clean_viewer(viewer: str) -> str:
    return viewer and clean_text(viewer, tr("A viewer id"), _MAX_VIEWER)


@lru_cache(maxsize=8)
def _require_sellable(rules: Rules) -> None:
    """The editor has checked the rules in force, unless the settings file was edited by hand."""
    if rules != CLASSIC:
        from turtlebox.files.rule_file import check_rules

        check_rules(rules)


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
