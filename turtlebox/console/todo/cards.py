"""To do's questions in words and as cards, with the top bar's count and the card on Live."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from turtlebox.common.formatting import joined, orders_text
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import Card, ElidedLabel, Tiles, column, label, row, set_role
from turtlebox.console.widgets.controls import attempt, button, leave_focus_alone, plain_caption
from turtlebox.console.widgets.forms import WholeNumber
from turtlebox.console.widgets.swatches import WishPicker
from turtlebox.console.window.host import Host
from turtlebox.control.change import Change
from turtlebox.control.live_query import LiveQuery
from turtlebox.control.stock import Shortage
from turtlebox.files.orders.lines import Line, Reason
from turtlebox.game.entries import Edit
from turtlebox.game.rules import Rules
from turtlebox.ledger import buyers, todo
from turtlebox.ledger.parcels import Parcel, ParcelStatus, unshipped_parcels
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.todo import Kind, Question

_MAX_NAMESAKES = 3

_Answers = dict[str, Callable[[Host], object]]
_ON_AIR = (Kind.REFUND, Kind.WISH, Kind.SUGGESTION, Kind.NAMESAKE, Kind.STOCK)
_PICKER_WIDTH = 340


class Asked(NamedTuple):
    """A wish is answered with colours of `rules`, and other goods with a `parcel`'s number."""

    question: Question
    title: str
    text: str
    answers: _Answers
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


def _refund(ledger: Ledger, question: Question, order: OrderRow) -> tuple[str, _Answers]:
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


def _suggestion(ledger: Ledger, question: Question, order: OrderRow) -> tuple[str, _Answers]:
    from turtlebox.inputs.chat.wishes import Suggestion, colour_names

    suggestion = question.facts(Suggestion)
    viewer, wish = suggestion.viewer, suggestion.wish
    text = tr("Is {viewer} in chat this buyer?", viewer=viewer.name)
    colours = colour_names(wish, ledger.rules_of(order.number))
    return joined(text, colours, wish.phrase), {
        tr("Accept"): lambda host: host.services.chat.wishes.accept(suggestion),
        tr("Not her"): lambda host: host.services.chat.wishes.dismiss(viewer),
    }


def _namesake(ledger: Ledger, question: Question, order: OrderRow) -> tuple[str, _Answers]:
    def same_as(buyer_id: int | None) -> Callable[[Host], None]:
        return lambda host: host.controller.shipping.answer_namesake(order.number, buyer_id)

    parcels = buyers.namesake_parcels(ledger, order)[:_MAX_NAMESAKES]
    answers: _Answers = {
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
    named = {"number": parcel.number, "orders": orders_text(len(others)), "time": when}
    text = tr("Parcel {number} has {orders}, the last at {time}", **named)
    return joined(text, parcel.status.label * (parcel.status is ParcelStatus.HELD))


def _stock(question: Question) -> Asked:
    shortage = question.facts(Shortage)
    likely = tr("The queue is likely to use up the stock.")
    text = tr("More is owed than is in stock.") if shortage.short else likely
    answers: _Answers = {
        tr("Stock"): lambda host: host.show_page("shipping", "stock"),
        tr("Got it"): lambda host: host.controller.orders.dismiss(question),
    }
    return Asked(question, shortage.label, text, answers)


def _goods(ledger: Ledger, question: Question) -> Asked:
    line = question.facts(Line)
    text = joined(tr("Which parcel does it go in?"), line.buyer, line.ref)
    answers: _Answers = {tr("Leave it out"): lambda host: host.controller.orders.dismiss(question)}
    title = f"{line.goods} ×{line.quantity}"
    return Asked(question, title, text, answers, parcel=_only_parcel(ledger, line))


def _only_parcel(ledger: Ledger, line: Line) -> int:
    """The one unshipped parcel of the row's buyer, or 0."""
    known = buyers.buyer_with_account(ledger, line.account)
    ids = [known] if known else buyers.buyers_named(ledger, line.buyer, 0)
    parcels = [parcel for id in ids for parcel in unshipped_parcels(ledger, id)]
    return parcels[0].number if len(parcels) == 1 else 0


def changes_to_do(change: Change) -> bool:
    return change.todo or change.queue or change.beyond_packs


class QuestionCard(Card):
    """No click in it takes the focus from a name that is half typed."""

    def __init__(self, host: Host, asked: Asked, *, narrow: bool = False) -> None:
        super().__init__("warning" if asked.question.kind is Kind.REFUND else "")
        self._host, self.asked = host, asked
        self.title = ElidedLabel("heading", asked.title)
        self.text = ElidedLabel("muted", asked.text)
        controls = self._wish_controls() + self._parcel_controls()
        controls += [
            button(plain_caption(text), partial(answer, host), "offer")
            for text, answer in asked.answers.items()
        ]
        words = column(self.title, self.text, gap=2)
        if narrow:
            self.fill(words, row(*controls, None, gap=4))
            self.set_tight(True)
        else:
            self.fill(row((words, 1), *controls))
        leave_focus_alone(self)

    def _wish_controls(self) -> list[QWidget]:
        order, rules = self.asked.order, self.asked.rules
        if not (order and rules):
            return []
        self.picker = picker = WishPicker(rules, order.packs)
        picker.setMinimumWidth(_PICKER_WIDTH - 60 * (picker.allowed > 1))

        def store() -> None:
            self._host.controller.orders.edit(order.number, Edit(wishes=picker.wishes()))

        def chosen() -> None:
            if len(picker.wishes()) in (0, picker.allowed):
                store()

        picker.chosen.connect(attempt(self, chosen))
        fewer = [button(tr("Done"), store, "offer")]
        return [picker, *(fewer if picker.allowed > 1 else [])]

    def _parcel_controls(self) -> list[QWidget]:
        if self.asked.parcel is None:
            return []
        self.parcel = WholeNumber(tr("Parcel"), self.asked.parcel, 0, 999_999, lowest="?")
        return [label(tr("Parcel")), self.parcel, button(tr("Put it in"), self._put_in, "offer")]

    def _put_in(self) -> None:
        from turtlebox.control.answers import Answers

        line = self.asked.question.facts(Line)
        Answers(self._host.controller).add_goods(line, self.parcel.value())


class TodoButton(QPushButton):
    """Shows the count on every page."""

    first_changed = Signal(object)  # What to ask on Live, or None.

    def __init__(self, host: Host) -> None:
        super().__init__(tr("To do"))
        self.setObjectName("todoButton")
        self.setProperty("role", "flat")
        self.clicked.connect(partial(host.show_page, "todo", ""))
        self.query = LiveQuery(
            host.controller, self, self._show, when=changes_to_do, interval_ms=200
        )
        self.query.watch_soon(_count_and_first)

    def _show(self, found: tuple[int, Asked | None]) -> None:
        count, first = found
        self.setText(f"{tr('To do')}  {count}" if count else tr("To do"))
        set_role(self, "alert" if count else "flat")
        self.first_changed.emit(first)


def _count_and_first(ledger: Ledger, _: object) -> tuple[int, Asked | None]:
    first = next(iter(todo.open_questions(ledger, *_ON_AIR)), None)
    return todo.count(ledger), first and in_words(ledger, first)


class TodoStrip(QWidget):
    """The first question, so that she can answer it without leaving Live."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self.card: QuestionCard | None = None
        self._layout = Tiles()
        self.setLayout(self._layout)
        self.hide()

    def show_question(self, asked: Asked | None) -> None:
        if self.card and asked and self.card.asked[:3] == asked[:3]:
            return  # She may be halfway through choosing colours.
        self.card = asked and QuestionCard(self._host, asked, narrow=True)
        self._layout.fill([self.card] if self.card else [], 1)
        self.setVisible(self.card is not None)
