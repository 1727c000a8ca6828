"""The To do page: questions, the shop's rows that wait, and which typed orders are paid for."""

from typing import NamedTuple

import msgspec
from PySide6.QtWidgets import QTabWidget, QWidget

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr, tr_count
from turtlebox.console.todo.cards import Asked, QuestionCard, changes_to_do, in_words
from turtlebox.console.todo.shop_rows import ShopRowsTab
from turtlebox.console.widgets.basic import GAP, RIGHT, Item, Note, column, label, pane, row
from turtlebox.console.widgets.controls import allow, button
from turtlebox.console.widgets.page import EmptyState, Page, scrolling
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import Heading, ListTable
from turtlebox.console.window.host import Host
from turtlebox.control.answers import Answers
from turtlebox.control.change import Change
from turtlebox.control.live_query import LiveQuery
from turtlebox.files.orders.lines import Line
from turtlebox.files.orders.typed_orders import WaitingRow, waiting_rows
from turtlebox.game.order import Status
from turtlebox.ledger import payments, todo
from turtlebox.ledger.payments import Part
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.todo import Kind

_MAX_CARDS = 30


class _Read(NamedTuple):
    asked: list[Asked]
    questions: int
    rows: list[WaitingRow]
    sold: list["Sold"]


def _read(ledger: Ledger, _: object) -> _Read:
    questions = todo.open_questions(ledger, *(kind for kind in Kind if kind is not Kind.ROW))
    asked = [in_words(ledger, question) for question in questions[:_MAX_CARDS]]
    return _Read(asked, len(questions), waiting_rows(ledger), read_sold(ledger))


def _matters(change: Change) -> bool:
    return changes_to_do(change) or bool(change.settings)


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
        self.query = LiveQuery(host.controller, self, self._show, when=_matters, interval_ms=60)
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


class Sold(NamedTuple):
    """With the `part` that is unpaid, or the `line` that paid. With neither, no shop was paid."""

    order: OrderRow
    part: Part | None = None
    line: Line | None = None


def read_sold(ledger: Ledger) -> list[Sold]:
    """The unpaid first."""
    stream = payments.first_recent_stream(ledger)
    unpaid = payments.unpaid_since(ledger, stream)
    sold = [Sold(part.order, part) for part in unpaid if part.order.status is not Status.VOID]
    for payment in payments.latest_payments(ledger, stream):
        line = msgspec.json.decode(payment.row, type=Line) if payment.row else None
        sold.append(Sold(ledger.row(payment.number), line=line))
    return sold


class PaymentsTab(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self.table = ListTable[Sold](tr("Typed orders"), tr("No order was typed lately."), "padded")
        self.elsewhere = button(tr("Paid outside the shop"), self._paid_elsewhere)
        self.unlink = button(tr("Unlink"), self._unlink)
        hint = tr("An order gets its address from the shop order that paid for it.")
        top = row(label(hint, "muted"), None, self.elsewhere, self.unlink)
        self.setLayout(column(top, (self.table, 1), margins=(0, GAP, 0, 0)))
        self.table.selectionModel().currentRowChanged.connect(self._enable)

    def fill(self, sold: list[Sold]) -> None:
        def amount(each: Sold) -> str:
            return self._host.money((each.part or each.order).amount, each.order.currency)

        def ink(each: Sold) -> str | None:
            return tones().warning if each.part else None

        headings: list[Heading[Sold]] = [
            Heading(tr("No."), 5, lambda each: each.order.number, RIGHT),
            Heading(tr("Buyer"), 20, lambda each: each.order.buyer),
            Heading(tr("Packs"), 5, lambda each: (each.part or each.order).packs, RIGHT),
            Heading(tr("Amount"), 9, amount, RIGHT),
            Heading(tr("Bought at"), 12, lambda each: f"{each.order.created:%m-%d %H:%M}"),
            Heading(tr("Parcel"), 5, lambda each: each.order.parcel, RIGHT),
            Heading(tr("Paid by"), 30, _paid_by, ink=ink, grows=True),
        ]
        self.table.fill(headings, sold)
        self._enable()

    def _enable(self) -> None:
        sold = self.table.current
        allow(self.elsewhere, "" if sold and sold.part else tr("Select an order that is unpaid."))
        allow(self.unlink, "" if sold and not sold.part else tr("Select an order that is linked."))

    def _paid_elsewhere(self) -> None:
        if (sold := self.table.current) and sold.part:
            Answers(self._host.controller).paid_elsewhere(sold.order.number, sold.part.part)

    def _unlink(self) -> None:
        if sold := self.table.current:
            source = sold.line.source if sold.line else ""
            Answers(self._host.controller).unlink(sold.order.number, source)


def _paid_by(sold: Sold) -> str:
    if sold.part:
        return joined(tr("No shop row yet"), tr("Top-up") if sold.part.part else "")
    return joined(sold.line.ref, sold.line.buyer) if sold.line else tr("Paid outside the shop")
