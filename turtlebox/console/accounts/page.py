"""The Accounts page: a stream or some days, and their figures above the overview or the orders."""

from datetime import date, timedelta
from functools import partial
from typing import cast

from PySide6.QtCore import QDate, QSignalBlocker, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDateEdit, QTabWidget, QWidget

from turtlebox.common.formatting import CONCEALED, UNKNOWN, stream_name
from turtlebox.common.money import format_money
from turtlebox.common.text import tr
from turtlebox.console.accounts.orders import OrdersPanel
from turtlebox.console.accounts.overview import Overview, parcels_text, stream_times
from turtlebox.console.ledger.texts import all_orders_text, amounts
from turtlebox.console.widgets.basic import (
    SPACE,
    Card,
    ElidedLabel,
    column,
    label,
    pane,
    row,
    stack,
)
from turtlebox.console.widgets.controls import button
from turtlebox.console.widgets.forms import Choice
from turtlebox.console.widgets.page import EmptyState, Page, scrolling
from turtlebox.console.window.host import Host
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.live_query import LiveQuery
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.entries import now
from turtlebox.ledger.search import Filter
from turtlebox.ledger.summary import Summary, summarise

_REFRESH_MS = 1000
_MANY_ORDERS = 10_000  # These take about half a second to add up.


class PeriodChooser(QWidget):
    """`period` is a filter by a stream, by days or by nothing. At first it is the last stream."""

    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._ledger = controller.shown_ledger
        self.period = Filter()
        self._pressed = ""  # The chip that stands for just this period, if one does.
        self.chips = {
            key: button(name, partial(self._press, key), "chip", checkable=True)
            for key, name in (
                ("stream", tr("One stream")),
                ("today", tr("Today")),
                ("yesterday", tr("Yesterday")),
                ("week", tr("Last 7 days")),
                ("month", tr("Last 30 days")),
                ("all", tr("All time")),
                ("days", tr("Choose days")),
            )
        }
        for chip in self.chips.values():
            chip.setAutoExclusive(True)
        self.streams = Choice(tr("Stream"), chosen=lambda n: self.choose(Filter(stream=n)))
        self.first, self.last = QDateEdit(), QDateEdit()
        self._days = pane(row(self.first, label("–"), self.last))
        for day, name in ((self.first, tr("First day")), (self.last, tr("Last day"))):
            day.setAccessibleName(name)
            day.setDisplayFormat("yyyy-MM-dd")
            day.setCalendarPopup(True)
            day.setKeyboardTracking(False)
            day.dateChanged.connect(self._take_days)
        self.setLayout(row(row(*self.chips.values(), gap=4), self.streams, self._days, gap=SPACE))
        self._press("stream")

    def choose(self, period: Filter) -> None:
        self.period = period
        self._pressed = next((key for key, each in self._offered().items() if each == period), "")
        self.chips[self._pressed or ("stream" if period.stream else "days")].setChecked(True)
        self._list_streams()
        self.streams.setVisible(period.stream is not None)
        self._days.setVisible(period.days is not None)
        for edit, day in zip((self.first, self.last), period.days or (), strict=False):
            with QSignalBlocker(edit):
                edit.setDate(QDate(day.year, day.month, day.day))
        self.changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        """Since she last looked, midnight may have passed or a new stream begun."""
        if self._pressed and self._offered()[self._pressed] != self.period:
            self._press(self._pressed)
        self._list_streams()

    def _offered(self) -> dict[str, Filter]:
        def days_ago(first: int, last: int) -> Filter:
            return Filter(days=(now().date() - timedelta(first), now().date() - timedelta(last)))

        started = [stream.number for stream in self._ledger.streams() if stream.started]
        return {
            "stream": Filter(stream=max(started, default=1)),
            "today": days_ago(0, 0),
            "yesterday": days_ago(1, 1),
            "week": days_ago(6, 0),
            "month": days_ago(29, 0),
            "all": Filter(),
        }

    def _press(self, key: str) -> None:
        if key == "days":
            today = now().date()
            self.choose(Filter(days=self.period.days or (today.replace(day=1), today)))
            self.chips[key].setChecked(True)
            self.first.setFocus()
        else:
            self.choose(self._offered()[key])

    def _take_days(self, changed: QDate) -> None:
        """A day that passes the other end of the range takes that end along."""
        days = self.first.date(), self.last.date()
        if days[0] > days[1]:
            days = changed, changed
        first, last = (cast(date, day.toPython()) for day in days)
        self.choose(Filter(days=(first, last)))

    def _list_streams(self) -> None:
        streams = self._ledger.streams()[::-1]
        names = {each.number: stream_name(each.number, each.started) for each in streams}
        self.streams.set_items(names, self.period.stream)


class FigureCard(Card):
    """A large figure under its caption, with a note below it."""

    def __init__(self, caption: str) -> None:
        super().__init__()
        self.value, self.note = ElidedLabel("figure"), ElidedLabel("muted")
        self.value.setAccessibleName(caption)
        self.fill(ElidedLabel("muted", caption), self.value, self.note, gap=2)

    def write(self, value: str, note: str = "", *, good: bool | None = None) -> None:
        self.value.setText(value)
        self.note.say(note, "muted" if good is None else "good" if good else "error")


class AccountsPage(Page):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self.summary: Summary | None = None
        self.period = PeriodChooser(host.controller)
        self.when = ElidedLabel("muted")
        self.takings, self.cost = FigureCard(tr("Takings")), FigureCard(tr("Total cost"))
        self.margin, self.packs = FigureCard(tr("Gross margin")), FigureCard(tr("Packs sold"))
        self.turtles = FigureCard(tr("Turtles"))
        self._figures = (self.takings, self.cost, self.margin, self.packs, self.turtles)
        self.overview, self.orders = Overview(host), OrdersPanel(host, self)
        self.empty = EmptyState(
            tr("No orders in this period"),
            tr("Takings, cost and margin appear here as soon as you enter an order."),
            button(tr("Go to Live"), lambda: host.show_page("live")),
        )
        self._overviews = stack(self.overview, self.empty)
        self.tabs = QTabWidget()
        self.tabs.addTab(self._overviews, tr("Overview"))
        self.tabs.addTab(self.orders, tr("Orders"))
        self.tabs.setCornerWidget(self.orders.exports)
        for tab in (self._overviews, self.orders):
            tab.setContentsMargins(0, SPACE, 0, 0)
        self.tabs.setMinimumHeight(320)
        heading = row(self.period, (self.when, 1), gap=SPACE)
        figures = row(*((figure, 1) for figure in self._figures), gap=SPACE)
        self.fill(scrolling(pane(column(heading, figures, (self.tabs, 1), gap=SPACE))))

        self.query = LiveQuery(
            host.controller, self, self._take, when=self._matters, interval_ms=_REFRESH_MS
        )
        self.period.changed.connect(self._load)
        self.orders.all_wanted.connect(lambda: self.period.choose(Filter()))
        host.controller.changed.connect(self._follow)
        self._load()

    def reveal(self, target: str) -> None:
        """`target` is "stream:" and a stream's number, or "buyer:" and a buyer's id."""
        kind, _, number = target.partition(":")
        self.orders.show_buyer(int(number) if kind == "buyer" else None)
        self.period.choose(Filter(stream=int(number)) if kind == "stream" else Filter())
        self.tabs.setCurrentWidget(self.orders if kind == "buyer" else self._overviews)

    def _load(self) -> None:
        # Another period's figures must not pass for this one's.
        for widget in (*self._figures, self.overview):
            widget.setEnabled(False)
        self.orders.set_period(self.period.period)
        self._watch()

    def _watch(self) -> None:
        period = self.period.period.stream or self.period.period.days
        costs = self._host.terms.costs
        self.query.watch(lambda ledger, progress: summarise(ledger, period, costs, progress))

    def _matters(self, change: Change) -> bool:
        """A long period is added up again when an order changes or ends, not at every pack."""
        is_long = self.summary and self.summary.totals.orders > _MANY_ORDERS
        return change.beyond_packs if is_long else change.ledger

    def _follow(self, change: Change) -> None:
        if isinstance(change.settings, SalesSettings):
            self._watch()
        elif isinstance(change.settings, Preferences) and self.summary:
            self._take(self.summary)

    def _take(self, summary: Summary) -> None:
        self.summary, totals = summary, summary.totals
        currency = min(summary.currencies, default=self._host.terms.prices.currency)
        hidden = self._host.hide_money
        self.when.setText(stream_times(summary.stream) if summary.stream else "")
        self.packs.write(f"{totals.packs:,}", all_orders_text(totals))
        self.turtles.write(f"{totals.turtles:,}", parcels_text(summary))
        if hidden:
            for figure in (self.takings, self.cost, self.margin):
                figure.write(CONCEALED)
        else:
            self._show_money(summary, currency)
        self.overview.display(summary, None if hidden else currency)
        has_any = totals.orders or summary.carried_over.orders
        self._overviews.setCurrentWidget(self.overview if has_any else self.empty)
        for widget in (*self._figures, self.overview):
            widget.setEnabled(True)

    def _show_money(self, summary: Summary, currency: str) -> None:
        refunds = tr("after {amount} refunded", amount=amounts(summary.refunded, currency))
        takings = amounts(summary.totals.takings, currency)
        self.takings.write(takings, refunds if summary.refunded else tr("nothing refunded"))
        cost, margin = summary.cost, summary.margin
        if cost is None or margin is None or not summary.has_costs:
            self.cost.write(UNKNOWN)
            self.margin.write(UNKNOWN)
            return
        self.cost.write(format_money(cost, currency), tr("goods, postage, fees"))
        share = (
            tr("{share:.0%} of takings", share=margin / summary.takings) if summary.takings else ""
        )
        self.margin.write(format_money(margin, currency), share, good=margin >= 0)
