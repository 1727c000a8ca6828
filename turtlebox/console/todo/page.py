"""The To do page: questions, the shop's rows that wait, and which typed orders are paid for."""

from typing import NamedTuple

from PySide6.QtWidgets import QTabWidget, QWidget

from turtlebox.common.text import tr, tr_count
from turtlebox.console.todo.cards import Asked, QuestionCard, changes_to_do, in_words
from turtlebox.console.todo.payments import PaymentsTab, Sold, read_sold
from turtlebox.console.todo.shop_rows import ShopRowsTab
from turtlebox.console.widgets.basic import GAP, Item, Note, column, label, pane
from turtlebox.console.widgets.page import EmptyState, Page, scrolling
from turtlebox.console.window.host import Host
from turtlebox.control.live_query import LiveQuery
from turtlebox.files.orders.typed_orders import WaitingRow, waiting_rows
from turtlebox.ledger import todo
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.todo import Kind

_MAX_CARDS = 30


class _Read(NamedTuple):
    asked: list[Asked]
    questions: int
    rows: list[WaitingRow]
    sold: list[Sold]


def _read(ledger: Ledger, _: object) -> _Read:
    questions = todo.open_questions(ledger, *(kind for kind in Kind if kind is not Kind.ROW))
    asked = [in_words(ledger, question) for question in questions[:_MAX_CARDS]]
    return _Read(asked, len(questions), waiting_rows(ledger), read_sold(ledger))


class TodoPage(Page):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._choose_tab = True
        self.cards: list[QuestionCard] = []
        self._questions = scrolling(QWidget())
        self.rows, self.payments = ShopRowsTab(host), PaymentsTab(host)
        self.tabs = QTabWidget()
        for tab in (self._questions, self.rows, self.payments):
            self.tabs.addTab(tab, "")
        self.fill(label(tr("To do"), "title"), self.tabs)
        self._show(_Read([], 0, [], []))
        self.query = LiveQuery(
            host.controller,
            self,
            self._show,
            when=lambda change: changes_to_do(change) or change.settings,
            interval_ms=60,
        )
        self.query.failed.connect(host.notice.show_error)
        self.query.watch(_read)

    def showEvent(self, event: object) -> None:
        self._choose_tab = True
        self._turn_to_what_waits()

    def _show(self, read: _Read) -> None:
        shown = [card.asked[:3] for card in self.cards]
        if not read.asked or shown != [each[:3] for each in read.asked]:
            self._fill_cards(read)
        self.rows.fill(read.rows, [each.part for each in read.sold if each.part])
        self.payments.fill(read.sold)
        self._counts = read.questions, len(read.rows), sum(bool(each.part) for each in read.sold)
        names = tr("Questions"), tr("Shop rows to match"), tr("Typed orders")
        for at, (name, count) in enumerate(zip(names, self._counts, strict=True)):
            self.tabs.setTabText(at, f"{name}  {count:,}" if count else name)
        self._turn_to_what_waits()

    def _turn_to_what_waits(self) -> None:
        if self._choose_tab and any(self._counts[:2]):
            self._choose_tab = False
            self.tabs.setCurrentIndex(0 if self._counts[0] else 1)

    def _fill_cards(self, read: _Read) -> None:
        self.cards = [QuestionCard(self._host, each) for each in read.asked]
        hint = tr("Wishes to ask for, namesakes, refunds and short stock will wait here.")
        more = read.questions - len(self.cards)
        rest = tr_count("And {n} more.", "And {n} more.", more) if more else ""
        parts: list[Item] = [*self.cards, Note(rest), None]
        if not self.cards:
            parts = [EmptyState(tr("No question is waiting"), hint)]
        content = pane(column(*parts, margins=(0, GAP, 0, 0)))
        scrolled = self._questions.verticalScrollBar().value()
        self._questions.setWidget(content)
        content.setAutoFillBackground(False)
        self._questions.verticalScrollBar().setValue(scrolled)
