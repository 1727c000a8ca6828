"""The preview's tabs: the rows under each verdict, the columns, and the packs in each product."""

import re
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QTabWidget, QWidget

from turtlebox.common.formatting import CONCEALED, joined
from turtlebox.common.money import format_money
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import MARGIN, RIGHT, SPACE, Note, Tiles, column, label, row
from turtlebox.console.widgets.controls import attempt, button
from turtlebox.console.widgets.forms import Choice, WholeNumber
from turtlebox.console.widgets.icons import turtle_icon
from turtlebox.console.widgets.money import money_is_hidden
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import Heading, ListTable
from turtlebox.control import imports
from turtlebox.control.imports import ImportSettings
from turtlebox.files.orders.layouts import Field, Header
from turtlebox.files.orders.lines import Line, Reason, Verdict
from turtlebox.files.orders.preview import Preview
from turtlebox.files.orders.specs import packs_in, product_key
from turtlebox.game.play import MAX_PACKS


def why_of(line: Line, *, hide_money: bool) -> str:
    quotes_money = line.reason in (Reason.AMOUNT, Reason.CURRENCY)
    quotes_money |= line.reason is Reason.UNCLEAR and line.amount is not None
    if hide_money and quotes_money and line.detail:
        return line.why.replace(line.detail, re.sub(r"\d[\d.,]*", CONCEALED, line.detail))
    return line.why


class PreviewTabs(QTabWidget):
    selected = Signal()  # `line` may have changed.

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self.setAccessibleName(tr("Preview"))
        self.tables: dict[Verdict, ListTable[Line]] = {
            Verdict.QUEUE: ListTable(tr("To queue"), tr("No row will be queued.")),
            Verdict.REVIEW: ListTable(tr("Needs a decision"), tr("Nothing needs a decision.")),
            Verdict.LINK: ListTable(tr("To update"), ""),
            Verdict.SKIP: ListTable(tr("Skipped"), tr("No row is skipped.")),
        }
        self.columns, self.pack_counts = ColumnsPage(settings), PackCountsPage(settings)
        for table in self.tables.values():
            table.setProperty("role", "padded")
            self.addTab(table, "")
            table.selectionModel().currentRowChanged.connect(self.selected)
        self.addTab(self.columns, tr("Columns"))
        self.addTab(self.pack_counts, tr("Pack counts"))
        self.setMinimumHeight(200)
        self.currentChanged.connect(self.selected)

    @property
    def line(self) -> Line | None:
        page = self.currentWidget()
        return page.current if isinstance(page, ListTable) else None

    def fill(self, preview: Preview) -> None:
        for verdict, table in self.tables.items():
            lines = preview.lines[verdict]
            table.fill(_headings(preview, verdict, money_is_hidden(self._settings)), lines)
            self.setTabText(self.indexOf(table), f"{table.accessibleName()} ({len(lines):,})")
        updates = self.tables[Verdict.LINK]
        self.setTabVisible(self.indexOf(updates), bool(preview.lines[Verdict.LINK]))
        if self.tables[Verdict.REVIEW].current is None:
            self.tables[Verdict.REVIEW].selectRow(0)
        self.setTabVisible(self.indexOf(self.columns), bool(preview.table.header))
        if preview.table.header:
            self.columns.fill(preview.table.header)
        self.setTabVisible(self.indexOf(self.pack_counts), bool(preview.products))
        self.pack_counts.fill(preview)

    def show_first_tab(self, preview: Preview) -> None:
        """For a new file: the columns if they will not do, else the first tab with rows."""
        filled = [table for verdict, table in self.tables.items() if preview.lines[verdict]]
        page = filled[0] if filled else self.tables[Verdict.QUEUE]
        self.setCurrentWidget(self.columns if preview.table.missing else page)


def _headings(preview: Preview, verdict: Verdict, hide_money: bool) -> list[Heading[Line]]:
    rules, currency = preview.terms.rules, preview.terms.prices.currency
    has_refs = any(line.ref for line in preview.lines[verdict])

    def amount(line: Line) -> str:
        paid = preview.amount(line)
        if paid is None or line.reason in (Reason.AMOUNT, Reason.CURRENCY, Reason.REMOVED):
            return ""
        return CONCEALED if hide_money else format_money(paid, currency)

    def wish(line: Line) -> str:
        return preview.wish_labels(line) or "?" * line.ask_wish

    def remark(line: Line) -> str:
        why = why_of(line, hide_money=hide_money)
        if verdict is not Verdict.QUEUE or line.reason is Reason.ASK_WISH:
            return why
        return joined(why, line.note) or (tr("List price") if line.amount is None else "")

    def ink(line: Line) -> str:
        urgent = line.why and verdict in (Verdict.QUEUE, Verdict.REVIEW)
        return tones().warning if urgent else tones().muted

    def turtle(line: Line) -> QIcon | None:
        return turtle_icon(rules.colour(line.wishes[0])) if line.wishes else None

    remarks = tr("Remarks") if verdict is Verdict.QUEUE else tr("Why")
    return [
        Heading(tr("Row"), 5, lambda line: line.shown_row, RIGHT, ink=lambda _: tones().muted),
        Heading(tr("Buyer"), 17, lambda line: line.buyer),
        *([Heading[Line](tr("Order ref"), 21, lambda line: line.ref)] if has_refs else []),
        Heading(tr("Packs"), 5, lambda line: line.packs, RIGHT),
        Heading(tr("Wish"), 11, wish, icon=turtle),
        Heading(tr("Amount"), 10, amount, RIGHT),
        Heading(remarks, 30, remark, ink=ink, grows=True),
    ]


class ColumnsPage(QWidget):
    """Shows names only, never cells, and offers no column that is about the recipient."""

    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings, self._signature = settings, ""
        self.boxes = {field: Choice(field.label) for field in Field}
        self.forget = button(tr("Forget my choices"), self._forget)
        grid = Tiles()
        grid.setHorizontalSpacing(MARGIN)
        for at, (field, box) in enumerate(self.boxes.items()):
            side, line = divmod(at, (len(Field) + 2) // 3)
            box.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.chosen.connect(attempt(self, partial(self._choose, field)))
            grid.addWidget(label(field.label), line, side * 2)
            grid.addWidget(box, line, side * 2 + 1)
            grid.setColumnStretch(side * 2 + 1, 1)
        hint = tr(
            "Without a column for packs, they are the quantity times the number in the spec. "
            "Your choices are remembered for files with the same columns. "
            "Recipients' names, phones and addresses are never read."
        )
        parts = grid, Note(hint), row(self.forget, None), None
        self.setLayout(column(*parts, gap=SPACE, margins=(MARGIN, MARGIN, MARGIN, MARGIN)))

    def fill(self, header: Header) -> None:
        self._signature = header.signature
        names = {"": tr("(no column)")} | {name: name for name in header.names.values()}
        for field, box in self.boxes.items():
            box.set_items(names, header.names.get(header.columns.get(field, -1), ""))
        self.forget.setEnabled(header.signature in self._settings.get(ImportSettings).columns)

    def _choose(self, field: Field) -> None:
        imports.remember_column(self._settings, self._signature, field, self.boxes[field].value)
        self.changed.emit()

    def _forget(self) -> None:
        imports.forget_columns(self._settings, self._signature)
        self.changed.emit()


class _Product(NamedTuple):
    """`answer` and `own_tables` are the operator's, if she has given them."""

    name: str
    spec: str
    rows: int
    answer: int | None
    own_tables: bool | None

    @property
    def packs_text(self) -> str:
        tables = {True: tr("a table for each"), False: tr("all at one table"), None: ""}
        packs = str(packs_in(self.spec) or "?")
        if self.answer is not None:
            packs = tr("{packs} (your answer)", packs=self.answer or tr("not packs"))
        return joined(packs, tables[self.own_tables])


class PackCountsPage(QWidget):
    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self.table = ListTable[_Product](tr("Pack counts"), role="padded")
        self.table.selectionModel().currentRowChanged.connect(self._select)
        self.count = WholeNumber(tr("Packs in one item"), 0, 0, MAX_PACKS, lowest="?")
        self.remember = button(tr("Remember"), lambda: self._choose(self.count.value()))
        self.not_packs = button(tr("Other goods, not packs"), lambda: self._choose(0))
        self.forget = button(tr("Forget my answer"), lambda: self._choose(None))
        self.remember.setEnabled(False)
        self.count.valueChanged.connect(lambda packs: self.remember.setEnabled(packs > 0))
        name = label(tr("Packs in one item"))
        answers = row(name, self.count, self.remember, self.not_packs, self.forget, None)
        self.setLayout(column(self.table, answers))

    def fill(self, preview: Preview) -> None:
        headings: list[Heading[_Product]] = [
            Heading(tr("Product"), 20, lambda each: each.name, grows=True),
            Heading(tr("Spec"), 20, lambda each: each.spec, grows=True),
            Heading(tr("Rows"), 7, lambda each: each.rows, RIGHT),
            Heading(tr("Packs in one item"), 32, lambda each: each.packs_text, RIGHT),
        ]
        counts, tables = preview.terms.pack_counts, preview.terms.own_tables
        products = [
            _Product(*product, rows, counts.get(key := product_key(*product)), tables.get(key))
            for product, rows in preview.products.items()
        ]
        self.table.fill(headings, products)
        if self.table.current is None:
            self.table.selectRow(0)
        self._select()

    def _select(self) -> None:
        if each := self.table.current:
            self.count.setValue((packs_in(each.spec) if each.answer is None else each.answer) or 0)
            self.forget.setVisible(each.answer is not None or each.own_tables is not None)

    def _choose(self, packs: int | None) -> None:
        """0 is for other goods, and None forgets."""
        if each := self.table.current:
            imports.remember_packs(self._settings, product_key(each.name, each.spec), packs)
            self.changed.emit()
