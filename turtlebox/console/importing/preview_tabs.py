"""The preview's tabs: what will be queued, what needs a decision, what is skipped."""

import re

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from turtlebox.common.formatting import CONCEALED, joined, packs_text
from turtlebox.common.money import format_money
from turtlebox.common.text import tr, tr_count
from turtlebox.console.importing.columns_page import ColumnsPage
from turtlebox.console.importing.pack_counts_page import PackCountsPage
from turtlebox.console.widgets.basic import RIGHT
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.console.widgets.page import EmptyState
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.swatches import turtle_icon
from turtlebox.files.orders.layouts import shop_names
from turtlebox.files.orders.lines import Line, Reason, Verdict
from turtlebox.files.orders.preview import Preview


def why_of(line: Line, *, hide_money: bool) -> str:
    quotes_money = line.reason in (Reason.AMOUNT, Reason.CURRENCY)
    quotes_money |= line.reason is Reason.UNCLEAR and line.amount is not None
    if hide_money and quotes_money and line.detail:
        return line.why.replace(line.detail, re.sub(r"\d[\d.,]*", CONCEALED, line.detail))
    return line.why


def drop_zone() -> EmptyState:
    """Shown in place of the preview until there is a file."""
    lists = tr("A WeChat 接龙 works too, and any list of lines like “Sam 10 red”.")
    return EmptyState(
        tr("Drop an order file here, or paste rows"), f"{joined(*shop_names())}\n{lists}"
    )


def about(name: str, preview: Preview) -> str:
    layout = preview.table.shop or tr("a typed list")
    return joined(name, layout, tr_count("{n} row", "{n} rows", len(preview.table.records)))


def summary(preview: Preview, *, hide_money: bool) -> str:
    count = preview.queued
    parts = [
        tr_count("{n} order to queue", "{n} orders to queue", count),
        packs_text(preview.packs),
    ]
    if count := sum(len(shipment.rows) for shipment in preview.shipments):
        parts.append(tr_count("{n} shipped", "{n} shipped", count))
    if not hide_money:
        parts.append(format_money(preview.takings, preview.terms.prices.currency))
    return joined(*parts)


def left_out(preview: Preview) -> str:
    """What the operator should know before pressing Import."""
    notes = [preview.table.missing]
    if count := len(preview.to_do) + len(preview.refunds):
        notes.append(tr_count("{n} row will wait in To do.", "{n} rows will wait in To do.", count))
    elif count := len(preview.lines[Verdict.REVIEW]):
        notes.append(
            tr_count(
                "{n} row needs a decision, and is left out without one.",
                "{n} rows need a decision, and are left out without one.",
                count,
            )
        )
    if count := preview.over_cap:
        notes.append(
            tr_count(
                "{n} order passes the spending cap.", "{n} orders pass the spending cap.", count
            )
        )
    if count := preview.namesakes:
        notes.append(
            tr_count(
                "{n} name is already in this stream. If it is another person, select the row.",
                "{n} names are already in this stream. If one is another person, select the row.",
                count,
            )
        )
    if preview.table.other_sheets:
        notes.append(tr("Other sheets hold orders too; import them one at a time."))
    return " ".join(filter(None, notes))


class PreviewTabs(QTabWidget):
    selected = Signal()  # `line` may have changed.

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Preview"))
        self.tables: dict[Verdict, ListTable[Line]] = {
            Verdict.QUEUE: ListTable(tr("To queue"), tr("No row will be queued.")),
            Verdict.REVIEW: ListTable(tr("Needs a decision"), tr("Nothing needs a decision.")),
            Verdict.LINK: ListTable(tr("To update"), ""),
            Verdict.SKIP: ListTable(tr("Skipped"), tr("No row is skipped.")),
        }
        self.columns, self.pack_counts = ColumnsPage(), PackCountsPage()
        for table in self.tables.values():
            table.pad()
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

    def fill(self, preview: Preview, *, remembered: bool, hide_money: bool) -> None:
        for verdict, table in self.tables.items():
            lines = preview.lines[verdict]
            table.fill(_headings(preview, verdict, hide_money), lines)
            self.setTabText(self.indexOf(table), f"{table.accessibleName()} ({len(lines):,})")
        self.setTabVisible(
            self.indexOf(self.tables[Verdict.LINK]), bool(preview.lines[Verdict.LINK])
        )
        if self.tables[Verdict.REVIEW].current is None:
            self.tables[Verdict.REVIEW].selectRow(0)
        self.setTabVisible(self.indexOf(self.columns), bool(preview.table.header))
        if preview.table.header:
            self.columns.fill(preview.table.header, remembered=remembered)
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

    return [
        Heading(
            tr("Row"), 5, lambda line: line.shown_row or "", RIGHT, ink=lambda _: tones().muted
        ),
        Heading(tr("Buyer"), 17, lambda line: line.buyer),
        *([Heading[Line](tr("Order ref"), 21, lambda line: line.ref)] if has_refs else []),
        Heading(tr("Packs"), 5, lambda line: line.packs, RIGHT),
        Heading(
            tr("Wish"),
            11,
            wish,
            icon=lambda line: turtle_icon(rules.colour(line.wishes[0])) if line.wishes else None,
        ),
        Heading(tr("Amount"), 10, amount, RIGHT),
        Heading(
            tr("Remarks") if verdict is Verdict.QUEUE else tr("Why"),
            30,
            remark,
            ink=ink,
            grows=True,
        ),
    ]
