"""What the search has found, with one click to put it on stage or copy the card."""

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.formatting import joined, orders_text
from turtlebox.common.text import drop_controls, tr
from turtlebox.console.search.answers import answer_text, find_orders
from turtlebox.console.widgets.basic import ElidedLabel, button, column, row
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.console.widgets.style import tones
from turtlebox.console.window.actions import Host
from turtlebox.control.task_runner import TaskRunner
from turtlebox.game.order import Status
from turtlebox.ledger.rows import OrderRow
from turtlebox.stage.match import texts
from turtlebox.stage.settings import StageSettings

_TYPING_MS = 80
_REFRESH_MS = 1000


class SearchPanel(QWidget):
    """It reads the ledger as shown, so an answer never gives a result away."""

    menu_wanted = Signal(int, QPoint)
    chosen = Signal(int)  # The operator clicked this order.

    def __init__(self, host: Host, box: QLineEdit) -> None:
        super().__init__()
        self.box = box
        self._host = host
        self._controller = controller = host.controller
        self._listed = ""  # The text that the table answers.
        self._answers: dict[int, str] = {}  # A place in the queue costs a query.
        self.table: ListTable[OrderRow] = ListTable("", "")
        self.table.horizontalHeader().hide()
        self.table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.table.setMinimumHeight(40)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.total = ElidedLabel("muted")
        self.on_stage = button(clicked=self._say_on_stage, role="chip", icon_name="screen")
        self.copy_card = button(clicked=self._copy_card, role="chip", icon_name="copy")
        for each in (self.on_stage, self.copy_card):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            each.clicked.connect(host.focus_released)  # The next thing typed is a buyer.
        foot = row(self.total, self.on_stage, self.copy_card, gap=4)
        foot.setStretch(0, 1)
        self.setLayout(column(self.table, foot, gap=4))

        self._work = TaskRunner(self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._search)
        self._work.failed.connect(host.notice.show_error)
        box.textChanged.connect(self._text_changed)
        controller.playback.row_changed.connect(self._ledger_changed)
        controller.playback.changed.connect(self._ledger_changed)
        self.table.selectionModel().currentChanged.connect(self._refresh)
        self.table.clicked.connect(lambda: self.chosen.emit(self.selected_number() or 0))
        self.table.customContextMenuRequested.connect(self._want_menu)

    @property
    def typed(self) -> str:
        return drop_controls(self.box.text()).strip()

    def selected_number(self) -> int | None:
        order = self._selected()
        return order.number if order else None

    def retranslate(self) -> None:
        self.table.setAccessibleName(tr("Search results"))
        self.on_stage.setText(tr("Put on stage"))
        self.on_stage.setToolTip(tr("Show this answer to the viewers for a moment"))
        self.copy_card.setText(tr("Copy card"))
        self._text_changed()

    def _selected(self) -> OrderRow | None:
        """None while the table still answers an earlier text."""
        return self.table.current if self._listed == self.typed else None

    def _text_changed(self) -> None:
        self._work.drop()
        if self.typed:
            self._timer.start(_TYPING_MS)
        else:
            self._show("", [])
        self._refresh()

    def _ledger_changed(self) -> None:
        if self.typed and not (self._timer.isActive() or self._work.busy):
            self._timer.start(_REFRESH_MS)

    def _search(self) -> None:
        typed, read = self.typed, self._controller.shown_reader()

        def find(_: object) -> list[OrderRow]:
            with read() as ledger:
                return find_orders(ledger, typed)

        if typed:
            self._work.run(find, lambda rows: self._show(typed, rows))

    def _show(self, typed: str, rows: list[OrderRow]) -> None:
        kept, numbers = self.selected_number(), [order.number for order in rows]
        self._listed = typed
        self._answers.clear()
        self.table.empty_text = tr("No buyer, ref or number matches.") if typed else ""
        if rows != self.table.list.items or kept is None:  # Filling scrolls to the selected row.
            headings: list[Heading[OrderRow]] = [
                Heading("", 3, lambda order: f"#{order.number}", ink=lambda _: tones().muted),
                Heading("", 8, lambda order: order.buyer),
                Heading("", 18, self._answer, grows=True),
            ]
            self.table.fill(headings, rows)
            at = numbers.index(kept) if kept in numbers else 0
            self.table.setCurrentIndex(self.table.list.index(at, 0))
        self.table.viewport().update()
        self._refresh()

    def _answer(self, order: OrderRow) -> str:
        if order.number not in self._answers:
            self._answers[order.number] = answer_text(self._controller, order)
        return self._answers[order.number]

    def _refresh(self) -> None:
        order = self._selected()
        self.on_stage.setEnabled(order is not None)
        self.copy_card.setEnabled(order is not None and order.status is Status.FINISHED)
        self.total.setText(self._total_text(order) if order else "")

    def _total_text(self, order: OrderRow) -> str:
        own = [each for each in self.table.list.items if each.buyer_id == order.buyer_id]
        turtles = sum(each.opened for each in own if each.status is Status.FINISHED)
        stage = self._controller.settings.get(StageSettings)
        return joined(orders_text(len(own)), texts.turtles(stage, turtles))

    def _say_on_stage(self) -> None:
        if order := self._selected():
            views = self._controller.playback.scenes
            with self._host.notice.reporting():
                answer = answer_text(
                    self._controller, self._controller.shown_ledger.row(order.number)
                )
                views.strip.say(joined(views.public_name(order.buyer), answer), urgent=True)
                self._host.notice.show_message(tr("The answer is on stage."))

    def _copy_card(self) -> None:
        from turtlebox.stage.cards import card_of

        if order := self._selected():
            with self._host.notice.reporting():
                card = card_of(
                    self._controller.shown_ledger, self._controller.settings, order.number
                )
                QGuiApplication.clipboard().setImage(card)
                self._host.notice.show_message(tr("The card is on the clipboard."))

    def _want_menu(self, point: QPoint) -> None:
        if number := self.selected_number():
            self.menu_wanted.emit(number, self.table.viewport().mapToGlobal(point))
