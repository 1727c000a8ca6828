"""A question as a card, the top bar's count, and the card on Live."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractButton, QPushButton, QWidget

from turtlebox.common.text import tr
from turtlebox.console.todo.questions import Asked, in_words
from turtlebox.console.widgets.basic import (
    Card,
    ElidedLabel,
    button,
    column,
    label,
    plain_caption,
    row,
    set_role,
    stretched,
)
from turtlebox.console.widgets.swatches import WishPicker
from turtlebox.console.window.actions import Host
from turtlebox.control.change import Change
from turtlebox.control.live_query import LiveQuery
from turtlebox.files.orders.lines import Line
from turtlebox.game.entries import Edit
from turtlebox.ledger import todo
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.todo import Kind

_ON_AIR = (Kind.REFUND, Kind.WISH, Kind.SUGGESTION, Kind.NAMESAKE, Kind.STOCK)
_PICKER_WIDTH = 340


def changes_to_do(change: Change) -> bool:
    """Opening a pack does not, unless it is the order's first."""
    edited = any(not was or was.opened in (0, row.opened) for was, row in change.rows)
    return change.todo or change.many or change.queue or edited


class QuestionCard(Card):
    """No click in it takes the focus from a name that is half typed."""

    def __init__(self, host: Host, asked: Asked, *, narrow: bool = False) -> None:
        super().__init__()
        self._host, self.asked = host, asked
        self.setProperty("role", "warning" if asked.question.kind is Kind.REFUND else "")
        self.title, self.text = ElidedLabel("heading"), ElidedLabel("muted")
        self.title.setText(asked.title)
        self.text.setText(asked.text)
        controls = self._wish_controls() + self._parcel_controls()
        controls += [
            button(plain_caption(text), partial(self._run, answer), "offer")
            for text, answer in asked.answers.items()
        ]
        words = column(self.title, self.text, gap=2)
        if narrow:
            self.fill(words, row(*controls, None, gap=4))
            self.set_tight(True)
        else:
            self.fill(stretched(row(), (words, 1), (row(*controls), 0)))
        for each in self.findChildren(QAbstractButton):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _wish_controls(self) -> list[QWidget]:
        order, rules = self.asked.order, self.asked.rules
        if not (order and rules):
            return []
        self.picker = picker = WishPicker(rules, order.packs)
        picker.setMinimumWidth(_PICKER_WIDTH - 60 * (picker.allowed > 1))

        def store(host: Host) -> None:
            host.controller.orders.edit(order.number, Edit(wishes=picker.wishes()))

        def chosen() -> None:
            if len(picker.wishes()) in (0, picker.allowed):
                self._run(store)

        picker.chosen.connect(chosen)
        fewer = [button(tr("Done"), partial(self._run, store), "offer")]
        return [picker, *(fewer if picker.allowed > 1 else [])]

    def _parcel_controls(self) -> list[QWidget]:
        if self.asked.parcel is None:
            return []
        from turtlebox.console.widgets.forms import WholeNumber
        from turtlebox.control.answers import Answers

        self.parcel = WholeNumber(tr("Parcel"), self.asked.parcel, 0, 999_999)
        self.parcel.setSpecialValueText("?")

        def add(host: Host) -> None:
            Answers(host.controller).add_goods(self.asked.question.facts(Line), self.parcel.value())

        put = button(tr("Put it in"), partial(self._run, add), "offer")
        return [label(tr("Parcel")), self.parcel, put]

    def _run(self, answer: Callable[[Host], object]) -> None:
        with self._host.notice.reporting():
            answer(self._host)


class TodoButton(QPushButton):
    """Shows the count on every page."""

    first_changed = Signal(object)  # What to ask on Live, or None.

    def __init__(self, host: Host) -> None:
        super().__init__(tr("To do"))
        self.setObjectName("todoButton")
        self.setProperty("role", "flat")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(partial(host.show_page, "todo", ""))
        self.query = LiveQuery(
            host.controller, self, self._show, when=changes_to_do, interval_ms=60
        )
        self.query.watch(_count_and_first)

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
        self._layout = column()
        self.setLayout(self._layout)
        self.hide()

    def show_question(self, asked: Asked | None) -> None:
        if self.card and asked and self.card.asked[:3] == asked[:3]:
            return  # She may be halfway through choosing colours.
        if self.card:
            self.card.hide()
            self.card.deleteLater()
        self.card = asked and QuestionCard(self._host, asked, narrow=True)
        if self.card:
            self._layout.addWidget(self.card)
        self.setVisible(self.card is not None)
