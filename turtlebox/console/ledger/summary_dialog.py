"""A stream's summary. It follows a stream that is still running."""

from datetime import timedelta
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QButtonGroup, QWidget

from turtlebox.common.formatting import UNKNOWN, stream_name
from turtlebox.common.money import format_money
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.console.ledger.choice import Choice
from turtlebox.console.ledger.summary_texts import parcels_text, stream_times, summary_notes
from turtlebox.console.ledger.texts import all_orders_text, amounts
from turtlebox.console.ledger.time_chart import Bar, TimeChart
from turtlebox.console.widgets.basic import (
    RIGHT,
    Card,
    ElidedLabel,
    button,
    card,
    column,
    label,
    row,
)
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.console.widgets.progress import WorkingDialog
from turtlebox.control.controller import Controller
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.awards import AwardKind
from turtlebox.game.prices import Costs
from turtlebox.ledger.summary import Summary, summarise
from turtlebox.ledger.totals import Totals

_REFRESH_MS = 1000
_TAKINGS, _PACKS, _TURTLES = range(3)

_Buyer = tuple[str, Totals]
_Won = tuple[str, int]


class _Figure(Card):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.value, self.detail = ElidedLabel("figure"), ElidedLabel("muted")
        self.fill(label(name, "muted"), self.value, self.detail, gap=0)
        self.setAccessibleName(name)

    def set_texts(self, value: str, detail: str) -> None:
        self.value.setText(value)
        self.detail.setText(detail)


class SummaryDialog(WorkingDialog):
    """Without a `stream`, it opens on the latest that has started.

    It has no progress bar, which would flicker with every refresh.
    """

    def __init__(
        self, controller: Controller, parent: QWidget | None = None, stream: int | None = None
    ) -> None:
        super().__init__(tr("Stream summary"), parent)
        self._controller = controller
        self.summary: Summary | None = None
        self.streams = Choice(tr("Stream"))
        self.when, self.note = label(role="muted"), label(role="muted", wrap=True)
        self.takings, self.packs = _Figure(tr("Takings")), _Figure(tr("Packs sold"))
        self.turtles = _Figure(tr("Turtles owed"))
        self.cost, self.margin = _Figure(tr("Total cost")), _Figure(tr("Gross margin"))
        self.chart = TimeChart()
        self.chart.setMinimumHeight(80)
        self.chart.empty_text = nothing = tr("Nothing to show yet.")
        self.series = QButtonGroup(self)
        for index, name in enumerate((tr("Takings"), tr("Packs sold"), tr("Turtles owed"))):
            self.series.addButton(chip := button(name, role="chip"), index)
            chip.setCheckable(True)
        self.series.button(_TAKINGS).setChecked(True)
        self.buyers: ListTable[_Buyer] = ListTable(tr("Top buyers"), nothing)
        self.awards: ListTable[_Won] = ListTable(tr("Awards won"), nothing)
        self._lay_out()

        streams = controller.ledger.streams()[::-1]
        latest = next((each.number for each in streams if each.started), 1)
        names = {each.number: stream_name(each.number, each.started) for each in streams}
        self.streams.set_items(names, stream or latest)
        self._timer = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._refresh)
        self.streams.currentIndexChanged.connect(self._load)
        self.series.idClicked.connect(self._fill)
        controller.playback.changed.connect(self._changed)
        controller.settings.changed.connect(self._fill)
        self._fill()
        self._load()

    def _lay_out(self) -> None:
        figures = row(self.takings, self.packs, self.turtles, self.cost, self.margin)
        for index in range(figures.count()):
            figures.setStretch(index, 1)
        heading = row(label(tr("Over time"), "heading"), None, *self.series.buttons(), gap=4)
        plot = column(heading, self.chart, gap=4)
        plot.setStretch(1, 1)
        tables = row(self.buyers, self.awards)
        tables.setStretch(0, 5)
        tables.setStretch(1, 2)
        for table in (self.buyers, self.awards):
            table.pad()
            table.setSelectionMode(ListTable.SelectionMode.NoSelection)
            table.setMaximumHeight(7 * table.verticalHeader().defaultSectionSize() + 8)
        self.body.setSpacing(8)
        self.body.addLayout(row(self.streams, self.when, None, gap=12))
        self.body.addLayout(figures)
        self.body.addWidget(card(plot), 1)
        self.body.addLayout(tables, 1)
        self.body.addWidget(self.note)
        self.resize(820, 660)

    def _changed(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _refresh(self) -> None:
        if self.busy:
            self._timer.start()
        elif self.isVisible():
            self._load()

    def _load(self) -> None:
        controller, number = self._controller, self.streams.currentData()
        costs = controller.settings.get(SalesSettings).costs
        read = controller.shown_reader()

        def work(progress: Progress) -> Summary:
            with read() as ledger:
                return summarise(ledger, number, costs, progress)

        self.run(work, self._loaded)

    def _loaded(self, summary: Summary) -> None:
        if summary != self.summary:
            self.summary = summary
            self._fill()

    def _fill(self) -> None:
        money = not self._controller.settings.get(Preferences).hide_money
        for figure in (self.takings, self.cost, self.margin):
            figure.setHidden(not money)
        if not (summary := self.summary):
            return
        usual = self._controller.settings.get(SalesSettings).prices.currency
        currency = min(summary.currencies, default=usual)
        self.when.setText(stream_times(summary.stream))
        self._fill_figures(summary, currency)
        self._fill_chart(summary, currency if money and len(summary.currencies) <= 1 else None)
        self._fill_tables(summary, currency if money else None)
        self.note.setText("\n".join(summary_notes(summary, currency if money else None)))
        self.note.setHidden(not self.note.text())

    def _fill_figures(self, summary: Summary, currency: str) -> None:
        totals, cost, margin = summary.totals, summary.cost, summary.margin
        refunds = tr("after {amount} refunded", amount=amounts(summary.refunded, currency))
        self.takings.set_texts(
            amounts(totals.takings, currency), refunds if summary.refunded else ""
        )
        self.packs.set_texts(f"{totals.packs:,}", all_orders_text(totals))
        self.turtles.set_texts(f"{totals.turtles:,}", parcels_text(summary))
        if cost is None or margin is None or summary.costs == Costs():
            self.cost.set_texts(UNKNOWN, "")
            self.margin.set_texts(UNKNOWN, "")
            return
        self.cost.set_texts(format_money(cost, currency), tr("goods, postage, fees"))
        share = tr("{share:.0%} of takings", share=margin / (margin + cost or 1))
        self.margin.set_texts(format_money(margin, currency), share if margin + cost else "")

    def _fill_tables(self, summary: Summary, currency: str | None) -> None:
        """Without a `currency`, no money is shown."""
        buyers: list[Heading[_Buyer]] = [
            Heading(tr("Top buyers"), 8, lambda buyer: buyer[0], grows=True),
            Heading(tr("Orders"), 7, lambda buyer: f"{buyer[1].orders:,}", RIGHT),
            Heading(tr("Packs"), 8, lambda buyer: f"{buyer[1].packs:,}", RIGHT),
            Heading(tr("Turtles"), 8, lambda buyer: f"{buyer[1].turtles:,}", RIGHT),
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
        in_money = currency and series == _TAKINGS
        self.chart.plot(
            bars, partial(format_money, currency=currency or "") if in_money else "{:,}".format
        )
