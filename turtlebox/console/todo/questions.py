"""To do's questions in words, each with its answers."""

from collections.abc import Callable
from typing import NamedTuple

from turtlebox.common.formatting import joined, orders_text
from turtlebox.common.text import tr
from turtlebox.console.window.actions import Host
from turtlebox.control.stock import Shortage
from turtlebox.files.orders.lines import Line, Reason
from turtlebox.game.rules import Rules
from turtlebox.inputs.chat.wishes import Suggestion, colour_names
from turtlebox.ledger import buyers
from turtlebox.ledger.parcels import Parcel, ParcelStatus, unshipped_parcels
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.todo import Kind, Question

_MAX_NAMESAKES = 3

Answers = dict[str, Callable[[Host], object]]


class Asked(NamedTuple):
    """A wish is answered with colours of `rules`, and other goods with a `parcel`'s number."""

    question: Question
    title: str
    text: str
    answers: Answers
    order: OrderRow | None = None
    rules: Rules | None = None
    parcel: int | None = None


def in_words(ledger: Ledger, question: Question) -> Asked:
    """For any kind but a shop's row, which the page lists in a table. Runs on any thread."""
    if question.kind is Kind.STOCK:
        return _stock(question)
    if question.kind is Kind.GOODS:
        return _goods(ledger, question)
    order = ledger.row(question.number or 0)
    title = f"#{order.number} {order.buyer}"
    if question.kind is Kind.WISH:
        text = joined(tr("Ask for her wish"), order.note)
        return Asked(question, title, text, {}, order, ledger.rules_of(order.number))
    describe = {Kind.REFUND: _refund, Kind.SUGGESTION: _suggestion, Kind.NAMESAKE: _namesake}
    return Asked(question, title, *describe[question.kind](ledger, question, order), order)


def _refund(ledger: Ledger, question: Question, order: OrderRow) -> tuple[str, Answers]:
    text = {
        Reason.CLOSED: tr("The shop has closed this order."),
        Reason.AFTER_SALE: tr("The buyer may have asked the shop for a refund."),
    }.get(question.facts(Line).state or Reason.REFUNDED, tr("The shop has refunded this order."))
    if order.shipped:
        text = joined(text, tr("Shipped"))
    return text, {
        tr("Void or refund") + "…": lambda host: host.refund_wanted.emit(order.number),
        tr("It is still paid"): lambda host: host.controller.orders.keep_despite_shop(order.number),
    }


def _suggestion(ledger: Ledger, question: Question, order: OrderRow) -> tuple[str, Answers]:
    suggestion = question.facts(Suggestion)
    viewer, wish = suggestion.viewer, suggestion.wish
    text = tr("Is {viewer} in chat this buyer?", viewer=viewer.name)
    colours = colour_names(wish, ledger.rules_of(order.number))
    return joined(text, colours, wish.phrase), {
        tr("Accept"): lambda host: host.services.chat.wishes.accept(suggestion),
        tr("Not her"): lambda host: host.services.chat.wishes.dismiss(viewer),
    }


def _namesake(ledger: Ledger, question: Question, order: OrderRow) -> tuple[str, Answers]:
    def same_as(buyer_id: int | None) -> Callable[[Host], None]:
        return lambda host: host.controller.shipping.answer_namesake(order.number, buyer_id)

    parcels = buyers.namesake_parcels(ledger, order)[:_MAX_NAMESAKES]
    answers: Answers = {
        tr("Same as parcel {number}", number=parcel.number): same_as(parcel.buyer_id)
        for parcel in parcels
    }
    earlier = "; ".join(_earlier_orders(parcel, order) for parcel in parcels)
    text = joined(tr("Has she bought before?"), earlier)
    return text, answers | {tr("Someone else"): same_as(None)}


def _earlier_orders(parcel: Parcel, order: OrderRow) -> str:
    others = [each for each in parcel.orders if each.number != order.number]
    last = others[-1]
    when = f"{last.created:%H:%M}" if last.stream == order.stream else f"{last.created:%Y-%m-%d}"
    text = tr(
        "Parcel {number} has {orders}, the last at {time}",
        number=parcel.number,
        orders=orders_text(len(others)),
        time=when,
    )
    return joined(text, parcel.status.label * (parcel.status is ParcelStatus.HELD))


def _stock(question: Question) -> Asked:
    shortage = question.facts(Shortage)
    if shortage.short:
        text = tr("More is owed than is in stock.")
    else:
        text = tr("The queue is likely to use up the stock.")
    answers: Answers = {
        tr("Stock"): lambda host: host.show_page("shipping", "stock"),
        tr("Got it"): lambda host: host.controller.orders.dismiss(question),
    }
    return Asked(question, shortage.label, text, answers)


def _goods(ledger: Ledger, question: Question) -> Asked:
    line = question.facts(Line)
    text = joined(tr("Which parcel does it go in?"), line.buyer, line.ref)
    answers: Answers = {tr("Leave it out"): lambda host: host.controller.orders.dismiss(question)}
    title = f"{line.goods} ×{line.quantity}"
    return Asked(question, title, text, answers, parcel=_only_parcel(ledger, line))


def _only_parcel(ledger: Ledger, line: Line) -> int:
    """The one unshipped parcel of the row's buyer, or 0."""
    known = buyers.buyer_with_account(ledger, line.account)
    ids = [known] if known else buyers.buyers_named(ledger, line.buyer, 0)
    parcels = [parcel for id in ids for parcel in unshipped_parcels(ledger, id)]
    return parcels[0].number if len(parcels) == 1 else 0
