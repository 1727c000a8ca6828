"""Turns what a buyer asks for into stored orders, at the current rules and prices."""

import unicodedata
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache

from msgspec import UNSET, Struct
from msgspec.structs import replace

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.money import format_money
from turtlebox.common.progress import Progress
from turtlebox.common.text import MAX_REF, clean_text, drop_controls, tr
from turtlebox.control.settings import SalesSettings
from turtlebox.game.draws import new_seed
from turtlebox.game.entries import Edit, Purchase, now
from turtlebox.game.order import Order
from turtlebox.game.play import check_packs
from turtlebox.game.rules import CLASSIC, Rules
from turtlebox.ledger.buyers import spent_this_stream
from turtlebox.ledger.refs import number_with_source
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

_MAX_NOTE = 500
_BATCH = 250


class PurchaseRequest(Struct, frozen=True, kw_only=True, gc=False):
    """A purchase as it was entered. `amount` None takes the price list's."""

    buyer: str
    packs: int
    lucky: str | None = None
    phrase: str = ""
    ref: str = ""
    amount: int | None = None
    note: str = ""
    ask_wish: bool = False
    source: str = ""


def clean_buyer(name: str) -> str:
    name = clean_text(drop_controls(name).strip(), tr("A buyer's name"))
    if all(char.isspace() or unicodedata.category(char) == "Cf" for char in name):
        raise BadInputError(tr("Enter the buyer's name."))
    return name


def clean_phrase(phrase: str) -> str:
    return clean_text(phrase, tr("A phrase"))


def clean_ref(ref: str) -> str:
    return clean_text(drop_controls(ref).strip(), tr("An order ref"), MAX_REF)


def clean_edit(edit: Edit, rules: Rules) -> Edit:
    return replace(
        edit,
        buyer=UNSET if edit.buyer is UNSET else clean_buyer(edit.buyer),
        ref=UNSET if edit.ref is UNSET else clean_ref(edit.ref),
        phrase=UNSET if edit.phrase is UNSET else clean_phrase(edit.phrase),
        lucky=UNSET if edit.lucky is UNSET else rules.lucky_colour(edit.lucky),
    )


def sell(
    ledger: Ledger,
    sales_settings: SalesSettings,
    requests: Sequence[PurchaseRequest],
    links: Mapping[int, Edit] | None = None,
    progress: Progress | None = None,
) -> list[OrderRow]:
    """Store an order for every request, or raise and store nothing.

    `links` are edits that tie orders which were typed in to the same file's rows.
    """
    _require_sellable(sales_settings.rules)
    rows: list[OrderRow] = []
    with ledger.transaction():
        for number, edit in (links or {}).items():
            order = ledger.order(number)
            order.add(clean_edit(edit, order.rules))
            ledger.update(order)
        stream, at = ledger.stream, now()
        for start in range(0, len(requests), _BATCH):
            batch = requests[start : start + _BATCH]
            sources = [request.source for request in batch if request.source]
            if sources and (number := number_with_source(ledger, sources)):
                raise NotNowError(tr("This purchase is already order #{number}.", number=number))
            rows += ledger.insert(
                [
                    Order(
                        number, sales_settings.rules, _purchase(request, sales_settings, stream, at)
                    )
                    for number, request in enumerate(batch, ledger.last_number + 1)
                ]
            )
            if progress:
                progress(len(rows) / len(requests))
        if rows:
            ledger.start_stream(at)
    return rows


def cap_warning(
    ledger: Ledger, sales_settings: SalesSettings, buyer: str, amount: int, *, show_money: bool
) -> str:
    """A warning if `amount` more takes a buyer past the cap for one stream, else ""."""
    if sales_settings.spending_cap is None:
        return ""
    currency = sales_settings.prices.currency
    total = spent_this_stream(ledger, drop_controls(buyer), currency) + amount
    if total <= sales_settings.spending_cap:
        return ""
    if not show_money:
        return tr("This takes {buyer} past the spending cap for one stream.", buyer=buyer)
    return tr(
        "This takes {buyer} to {total} in this stream, past the cap of {cap}.",
        buyer=buyer,
        total=format_money(total, currency),
        cap=format_money(sales_settings.spending_cap, currency),
    )


def _purchase(
    request: PurchaseRequest, sales_settings: SalesSettings, stream: int, at: datetime
) -> Purchase:
    packs = check_packs(request.packs)
    return Purchase(
        at=at,
        buyer=clean_buyer(request.buyer),
        packs=packs,
        amount=sales_settings.prices.price(packs) if request.amount is None else request.amount,
        currency=sales_settings.prices.currency,
        seed=new_seed(),
        stream=stream,
        lucky=sales_settings.rules.lucky_colour(request.lucky),
        phrase=clean_phrase(request.phrase),
        ref=clean_ref(request.ref),
        note=drop_controls(request.note)[:_MAX_NOTE],
        ask_wish=request.ask_wish,
        source=request.source,
        list_price=request.amount is None,
    )


@lru_cache(maxsize=1)
def _require_sellable(rules: Rules) -> None:
    """The editor has checked the rules in force, unless the settings file was edited by hand."""
    if rules != CLASSIC:
        from turtlebox.files.rule_file import check_rules

        check_rules(rules)
