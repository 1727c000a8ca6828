"""The Accounts page: a period's figures, above its overview or its orders."""

from PySide6.QtWidgets import QTabWidget

from turtlebox.common.formatting import CONCEALED, UNKNOWN
from turtlebox.common.money import format_money
from turtlebox.common.text import tr
from turtlebox.console.accounts.orders import OrdersPanel
from turtlebox.console.accounts.overview import Overview, parcels_text, stream_times
from turtlebox.console.accounts.period import PeriodChooser
from turtlebox.console.ledger.texts import all_orders_text, amounts
from turtlebox.console.widgets.basic import SPACE, Card, ElidedLabel, column, pane, row, stack
from turtlebox.console.widgets.controls import button
from turtlebox.console.widgets.page import EmptyState, Page, scrolling
from turtlebox.console.window.host import Host
from turtlebox.control.change import Change
from turtlebox.control.live_query import LiveQuery
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.ledger.search import Filter
from turtlebox.ledger.summary import Summary, summarise

_REFRESH_MS = 1000
_MANY_ORDERS = 10_000  # These take about half a second to add up.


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
