"""A period at a glance: its sales over time, how its cost adds up, its buyers and awards."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QWidget

from turtlebox.common.formatting import joined, orders_text
from turtlebox.common.money import format_money
from turtlebox.common.text import tr, tr_count
from turtlebox.console.ledger.texts import amounts
from turtlebox.console.widgets.bar_chart import Bar, BarChart
from turtlebox.console.widgets.basic import RIGHT, SPACE, card, column, label, row
from turtlebox.console.widgets.controls import button
from turtlebox.console.widgets.table import Heading, ListTable
from turtlebox.console.window.host import Host
from turtlebox.game.awards import AwardKind
from turtlebox.ledger.rows import Stream
from turtlebox.ledger.summary import Summary, Totals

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
            self.series.addButton(button(name, role="chip", checkable=True), index)
        self.series.button(_TAKINGS).setChecked(True)
        self.series.idClicked.connect(self._replot)
        self.note = label(role="muted", wrap=True)
        to_costs = partial(host.show_page, "settings", "rules")
        self.costs_button = button(tr("Enter your costs"), to_costs)
        self.buyers = ListTable[_Buyer](tr("Top buyers"), nothing, "bare")
        self.awards = ListTable[_Won](tr("Awards won"), nothing, "bare")
        for table in (self.buyers, self.awards):
            table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
            table.setSelectionMode(ListTable.SelectionMode.NoSelection)
        heading = row(label(tr("Over time"), "heading"), None, *self.series.buttons(), gap=4)
        chart = card(heading, (self.chart, 1), row((self.note, 1), self.costs_button))
        tables = column((card(self.buyers), 1), (card(self.awards), 1), gap=SPACE)
        self.setLayout(row((chart, 4), (tables, 3), gap=SPACE))

    def display(self, summary: Summary, currency: str | None) -> None:
        """Without a `currency`, no money is shown."""
        if (summary, currency) == self._shown:
            return
        self._shown = summary, currency
        self._replot()
        self._fill_tables(summary, currency)
        notes = [_carried(summary, currency), _extras(summary)]
        notes += _cost_notes(summary, currency) if currency else []
        self.note.setText("\n".join(filter(None, notes)))
        self.costs_button.setVisible(bool(currency) and not summary.has_costs)

    def _fill_tables(self, summary: Summary, currency: str | None) -> None:
        buyers: list[Heading[_Buyer]] = [
            Heading(tr("Top buyers"), 8, lambda buyer: buyer[0], grows=True),
            Heading(tr("Orders"), 4, lambda buyer: f"{buyer[1].orders:,}", RIGHT),
            Heading(tr("Packs"), 5, lambda buyer: f"{buyer[1].packs:,}", RIGHT),
            Heading(tr("Turtles"), 5, lambda buyer: f"{buyer[1].turtles:,}", RIGHT),
        ]
        if currency is not None:
            paid = partial(amounts, usual=currency)
            width = len(paid(summary.totals.takings))
            buyers.append(Heading(tr("Amount"), width, lambda buyer: paid(buyer[1].takings), RIGHT))
        self.buyers.fill(buyers, summary.top_buyers)
        won = [(kind.label, summary.awards[kind]) for kind in AwardKind if summary.awards[kind]]
        prizes = [(tr("Prize: {prizes}", prizes=p), n) for p, n in summary.goods.prizes.items()]
        awards: list[Heading[_Won]] = [
            Heading(tr("Awards won"), 8, lambda each: each[0], grows=True),
            Heading(tr("Times won"), 7, lambda each: f"{each[1]:,}", RIGHT),
        ]
        self.awards.fill(awards, prizes + won)

    def _replot(self) -> None:
        """Takings are plotted only if they are shown, and all in one currency."""
        if not self._shown:
            return
        summary, currency = self._shown
        currency = currency if len(summary.currencies) <= 1 else None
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


def parcels_text(summary: Summary) -> str:
    if summary.stream and summary.stream.postage_by_order:
        return orders_text(summary.parcels)
    return tr_count("{n:,} parcel", "{n:,} parcels", summary.parcels)


def _carried(summary: Summary, currency: str | None) -> str:
    """How the takings follow from what was sold."""
    brought_in, carried_over = summary.brought_in, summary.carried_over
    if not (brought_in.orders or carried_over.orders):
        return ""

    def part(totals: Totals) -> str:
        orders = orders_text(totals.orders)
        return f"{amounts(totals.takings, currency)} ({orders})" if currency else orders

    sold = Counter(summary.totals.takings)
    sold.update(carried_over.takings)
    sold.subtract(brought_in.takings)
    orders = summary.totals.orders + carried_over.orders - brought_in.orders
    text = tr("Sold in this stream: {sold}", sold=part(Totals(orders, takings=+sold)))
    if brought_in.orders:
        text += "  +  " + tr("brought in from earlier: {orders}", orders=part(brought_in))
    if carried_over.orders:
        text += "  −  " + tr("carried over to the next: {orders}", orders=part(carried_over))
    return f"{text}  =  {part(summary.totals)}"


def _extras(summary: Summary) -> str:
    packs, continued, games = summary.free_packs, summary.continuations, summary.free_games
    gifts = summary.packs_on_the_house
    texts = (
        packs and tr_count("{n:,} free pack given", "{n:,} free packs given", packs),
        gifts and tr_count("{n:,} pack on the house", "{n:,} packs on the house", gifts),
        continued and tr_count("{n:,} continuation", "{n:,} continuations", continued),
        games and tr_count("{n:,} free game, not counted", "{n:,} free games, not counted", games),
    )
    return joined(*(text for text in texts if text))


def stream_times(stream: Stream) -> str:
    if not stream.started:
        return tr("Not started. The first purchase starts it.")
    if not stream.ended:
        return joined(f"{stream.started:%H:%M}", tr("still running"))
    same_day = stream.ended.date() == stream.started.date()
    return f"{stream.started:%H:%M} – {stream.ended:{'%H:%M' if same_day else '%m-%d %H:%M'}}"


def _cost_notes(summary: Summary, currency: str) -> Iterator[str]:
    if summary.cost is None:
        yield tr("Cost and margin are left out, since several currencies were taken.")
    elif not summary.has_costs:
        yield tr("Cost and margin need the cost of a turtle, your postage and the platform's fee.")
    else:
        names = (tr("Goods"), tr("Prizes"), tr("Postage"), tr("Fees"))
        parts = zip(names, summary.cost_parts, strict=True)
        if spent := [f"{name} {format_money(cost, currency)}" for name, cost in parts if cost]:
            yield tr("Cost: {parts}", parts="  +  ".join(spent))
        if summary.at_present_costs:
            yield tr("A stream that ended with no costs entered is counted at your present costs.")
        if summary.unplayed:
            yield tr_count(
                "{n:,} order is not finished: its turtles to come are not in the cost yet.",
                "{n:,} orders are not finished: their turtles to come are not in the cost yet.",
                summary.unplayed,
            )
