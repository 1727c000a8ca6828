"""A period at a glance: its sales over time, how its cost adds up, its buyers and awards."""

from datetime import timedelta

from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QWidget

from turtlebox.common.money import format_money
from turtlebox.common.text import tr
from turtlebox.console.accounts.texts import summary_notes
from turtlebox.console.ledger.texts import amounts
from turtlebox.console.widgets.bar_chart import Bar, BarChart
from turtlebox.console.widgets.basic import (
    RIGHT,
    SPACE,
    button,
    card,
    column,
    label,
    row,
    stretched,
)
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.console.window.actions import Host
from turtlebox.game.awards import AwardKind
from turtlebox.ledger.summary import Summary
from turtlebox.ledger.totals import Totals

_TAKINGS, _PACKS, _TURTLES = range(3)

_Buyer = tuple[str, Totals]
_Won = tuple[str, int]


class Overview(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._shown: tuple[Summary, str | None] | None = None
        nothing = tr("Nothing to show yet.")
        self.chart = BarChart(tr("Over time"), nothing)
        self.series = QButtonGroup(self)
        for index, name in enumerate((tr("Takings"), tr("Packs sold"), tr("Turtles"))):
            self.series.addButton(chip := button(name, role="chip"), index)
            chip.setCheckable(True)
        self.series.button(_TAKINGS).setChecked(True)
        self.series.idClicked.connect(self._replot)
        self.note = label(role="muted", wrap=True)
        self.costs_button = button(
            tr("Enter your costs"), lambda: host.show_page("settings", "rules")
        )
        self.buyers: ListTable[_Buyer] = ListTable(tr("Top buyers"), nothing)
        self.awards: ListTable[_Won] = ListTable(tr("Awards won"), nothing)
        for table in (self.buyers, self.awards):
            table.setProperty("role", "bare")
            table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
            table.setSelectionMode(ListTable.SelectionMode.NoSelection)
        heading = row(label(tr("Over time"), "heading"), None, *self.series.buttons(), gap=4)
        notes = stretched(row(), (self.note, 1), (self.costs_button, 0))
        chart = card(stretched(column(heading), (self.chart, 1), (notes, 0)))
        tables = stretched(column(gap=SPACE), (card(self.buyers), 1), (card(self.awards), 1))
        self.setLayout(stretched(row(gap=SPACE), (chart, 4), (tables, 3)))

    def display(self, summary: Summary, currency: str | None) -> None:
        """Without a `currency`, no money is shown."""
        if (summary, currency) == self._shown:
            return
        self._shown = summary, currency
        self._replot()
        self._fill_tables(summary, currency)
        self.note.setText("\n".join(summary_notes(summary, currency)))
        self.costs_button.setVisible(bool(currency) and not summary.has_costs)

    def _replot(self) -> None:
        if self._shown:
            summary, currency = self._shown
            self._fill_chart(summary, currency if len(summary.currencies) <= 1 else None)

    def _fill_tables(self, summary: Summary, currency: str | None) -> None:
        buyers: list[Heading[_Buyer]] = [
            Heading(tr("Top buyers"), 8, lambda buyer: buyer[0], grows=True),
            Heading(tr("Orders"), 4, lambda buyer: f"{buyer[1].orders:,}", RIGHT),
            Heading(tr("Packs"), 5, lambda buyer: f"{buyer[1].packs:,}", RIGHT),
            Heading(tr("Turtles"), 5, lambda buyer: f"{buyer[1].turtles:,}", RIGHT),
        ]
        if currency is not None:
            width = len(amounts(summary.totals.takings, currency))
            buyers.append(
                Heading(
                    tr("Amount"), width, lambda buyer: amounts(buyer[1].takings, currency), RIGHT
                )
            )
        self.buyers.fill(buyers, summary.top_buyers)
        won = [(kind.label, summary.awards[kind]) for kind in AwardKind if summary.awards[kind]]
        prizes = [(tr("Prize: {prizes}", prizes=p), n) for p, n in summary.goods.prizes.items()]
        awards: list[Heading[_Won]] = [
            Heading(tr("Awards won"), 8, lambda each: each[0], grows=True),
            Heading(tr("Times won"), 7, lambda each: f"{each[1]:,}", RIGHT),
        ]
        self.awards.fill(awards, prizes + won)

    def _fill_chart(self, summary: Summary, currency: str | None) -> None:
        """Without a `currency`, takings cannot be plotted."""
        self.series.button(_TAKINGS).setHidden(currency is None)
        if currency is None and self.series.checkedId() == _TAKINGS:
            self.series.button(_PACKS).setChecked(True)
        series = self.series.checkedId()
        days = summary.span * len(summary.spans) > timedelta(days=1)
        form = "%m-%d" if summary.span.days else "%m-%d %H:%M" if days else "%H:%M"
        bars = [
            Bar(format(span.start, form), (span.takings, span.packs, span.turtles)[series])
            for span in summary.spans
        ]
        if currency and series == _TAKINGS:
            self.chart.plot(bars, lambda amount: format_money(round(amount), currency))
        else:
            self.chart.plot(bars, "{:,.0f}".format)
