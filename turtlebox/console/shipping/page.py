"""The Shipping page: scan a label and then a waybill, see what to pick, and keep the stock."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QTabBar

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import joined, turtles_text
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr, tr_count
from turtlebox.console.shipping.papers import Papers, ShippingSettings
from turtlebox.console.shipping.parcel_card import ParcelCard
from turtlebox.console.shipping.parcel_table import GoodsView, ParcelTable
from turtlebox.console.shipping.stock_panel import StockPanel
from turtlebox.console.widgets.basic import SPACE, card, column, label, pane, row, stack
from turtlebox.console.widgets.controls import Command, allow, attempt, button, describe
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.widgets.forms import search_box
from turtlebox.console.widgets.page import EmptyState, Page
from turtlebox.console.window.host import Host
from turtlebox.control.live_query import LiveQuery
from turtlebox.files.packing import PackingList
from turtlebox.game.order import Mode
from turtlebox.ledger.parcels import (
    Goods,
    Parcel,
    ParcelStatus,
    latest_shipped,
    parcel_numbered,
    parcels_with_tracking,
    unshipped_parcels,
)
from turtlebox.ledger.search import find_parcels, is_waybill, name_order
from turtlebox.ledger.shipping import clean_tracking
from turtlebox.ledger.store import Ledger

_SHIPPED_LISTED = 500  # The search finds earlier ones.
_DOUBTS_LISTED = 12
_COURIERS = "中通快递 圆通速递 申通快递 韵达快递 极兔速递 顺丰速运 邮政快递包裹 京东快递"


class Tab(IntEnum):
    TO_SHIP = 0
    HELD = 1
    SHIPPED = 2
    STOCK = 3


class _Loaded(NamedTuple):
    """`clear` are the parcels to ship that have no flag."""

    unshipped: PackingList
    shipped: list[Parcel]
    clear: list[Parcel]
    to_pick: Goods
    from_real_bags: int = 0


class ShippingPage(Page):
    """A waybill goes to the one open parcel, which only a scan, a search or a click opens."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self._controller, self._ledger = host, host.controller, host.ledger
        self._loaded = _Loaded(PackingList([], {}), [], [], Goods())
        self._found: list[int] = []  # Listed in place of the tab's parcels.
        self._chosen: list[int] = []
        self._filling = False
        self.live = LiveQuery(
            host.controller, self, self._refill, when=lambda c: c.beyond_packs, interval_ms=100
        )

        hint = tr("Scan label, then waybill. Or type a name or a ref's end")
        self.scan = search_box(hint, hint, length=200)
        self.scan.setProperty("role", "scan")
        self.courier = QComboBox(editable=True, minimumContentsLength=12)
        self.courier.addItems(_COURIERS.split())
        self.courier.setCurrentText(host.controller.settings.get(ShippingSettings).courier)
        describe(self.courier, tr("Courier"), tr("As your shop's sheet names it"))
        self.papers = Papers(host, self._listed, lambda: self._fresh(self._chosen))
        self.tabs = QTabBar(drawBase=False, expanding=False)
        for text in (*(status.label for status in ParcelStatus), tr("Stock")):
            self.tabs.addTab(text)
        self.by_name = QCheckBox(tr("Sort by name"))
        self.ship_all = button(clicked=self._ask_ship_all, icon_name="check")
        self.pick_title, self.to_pick = label(role="heading"), GoodsView(tr("To pick from stock"))
        self._pick_card = card(self.pick_title, self.to_pick)
        self.table, self.card = ParcelTable(), ParcelCard(host)
        none = EmptyState(tr("No parcel is open"), tr("Scan its label, or click it."))
        self.merge = button(tr("Merge parcels"), self._merge)
        labels = host.labels
        self.print_labels = button(tr("Labels"), lambda: labels.print(self._chosen), "", "print")
        self.ship_chosen = button(tr("Mark as shipped"), self._ask_ship, "primary")
        self._several = EmptyState("", "", self.merge, self.print_labels, self.ship_chosen)
        self._side = stack(none, self.card, self._several)
        self._side.setFixedWidth(380)

        lists = column(self._pick_card, (self.table, 1), gap=SPACE)
        self._body = stack(pane(row((lists, 1), card(self._side), gap=SPACE)))
        top = row((self.scan, 1), label(tr("Courier"), "muted"), self.courier, self.papers)
        self.fill(top, row(self.tabs, None, self.by_name, self.ship_all), (self._body, 1))

        self.setFocusProxy(self.scan)
        self.scan.returnPressed.connect(attempt(self, self._scanned))
        self.courier.activated.connect(lambda: self.setFocus())
        self.courier.currentTextChanged.connect(self._keep_courier)
        self.tabs.tabBarClicked.connect(self._leave_search)
        self.tabs.currentChanged.connect(self._turn)
        self.by_name.toggled.connect(lambda: self._refill())
        self.table.selectionModel().selectionChanged.connect(self._selection_changed)
        self.card.ship_wanted.connect(attempt(self, self._ask_ship))
        self._turn()

    def reveal(self, target: str) -> None:
        """`target` is a parcel's number, or "stock"."""
        if target == "stock":
            self.tabs.setCurrentIndex(Tab.STOCK)
        elif target:
            with self.reporting():
                self._open([parcel_numbered(self._ledger, int(target))])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A scanner types wherever the focus is."""
        if event.text().strip() and event.text().isprintable():
            self.setFocus()
            self.scan.insert(event.text())

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Around each command, after which the scanner has the keyboard again."""
        self.card.save_notes()
        with self._host.notice.reporting():
            yield
            self._show_side()
        if self.tabs.currentIndex() != Tab.STOCK:
            self.setFocus()

    # Showing

    def _turn(self) -> None:
        tab = self.tabs.currentIndex()
        if tab == Tab.STOCK and self._body.count() == 1:
            self._body.addWidget(StockPanel(self._host))
        self._body.setCurrentIndex(tab == Tab.STOCK)
        self.by_name.setVisible(tab != Tab.STOCK)
        self.ship_all.setVisible(tab == Tab.TO_SHIP)
        self.live.watch(partial(_read, tab == Tab.SHIPPED))
        self._refill()

    def _leave_search(self) -> None:
        self._found, self._chosen = [], []
        self._refill()

    def _with_status(self, status: ParcelStatus) -> list[Parcel]:
        return [parcel for parcel in self._loaded.unshipped.parcels if parcel.status is status]

    def _listed(self) -> PackingList:
        tab = self.tabs.currentIndex()
        if self._found:
            parcels = self._fresh(self._found)
        elif tab == Tab.SHIPPED:
            parcels = self._loaded.shipped
        else:
            parcels = self._with_status(ParcelStatus.HELD if tab == Tab.HELD else ParcelStatus.OPEN)
        if self.by_name.isChecked():
            parcels = sorted(parcels, key=lambda parcel: name_order(parcel.buyer.casefold()))
        return self._loaded.unshipped._replace(parcels=parcels)

    def _fresh(self, numbers: Collection[int]) -> list[Parcel]:
        parcels = (parcel_numbered(self._ledger, number) for number in numbers)
        return list({parcel.number: parcel for parcel in parcels}.values())

    def _open_parcel(self) -> Parcel | None:
        return self._fresh(self._chosen)[0] if len(self._chosen) == 1 else None

    def _refill(self, loaded: _Loaded | None = None) -> None:
        self._loaded = loaded or self._loaded
        tab, clear, goods = self.tabs.currentIndex(), len(self._loaded.clear), self._loaded.to_pick
        for at, status in ((Tab.TO_SHIP, ParcelStatus.OPEN), (Tab.HELD, ParcelStatus.HELD)):
            count = len(self._with_status(status))
            self.tabs.setTabText(at, f"{status.label} {count}" if count else status.label)
        some = tr("Ship all {n} without a flag", n=clear)
        self.ship_all.setText(some if clear else tr("Ship all"))
        allow(self.ship_all, "" if clear else tr("No parcel is ready without a flag."))
        total = turtles_text(goods.turtles.total())
        real = self._loaded.from_real_bags
        out = tr("already out, from real bags: {n:,} more", n=real) if real else ""
        self.pick_title.setText(joined(tr("To pick from stock"), total, out))
        self.to_pick.show_goods(goods, self._loaded.unshipped)
        self._pick_card.setVisible(tab == Tab.TO_SHIP and bool(self.to_pick.tiles))
        self.table.empty_text = (
            tr("Nothing is waiting to be shipped. A parcel starts with its buyer's first order."),
            tr("No parcel is held. Hold one for a buyer who wants to gather several nights."),
            tr("Nothing has been shipped yet."),
            "",
        )[tab]
        self._filling = True
        self.table.show_parcels(self._listed().parcels, self._chosen)
        self._filling = False
        self._show_side()

    def _selection_changed(self) -> None:
        if not self._filling:
            self._chosen = [parcel.number for parcel in self.table.selected]
            self._show_side()

    def _show_side(self) -> None:
        count = len(self._chosen)
        self.card.show_parcel(self._open_parcel(), self._loaded.unshipped)
        self._several.title.setText(tr_count("{n:,} parcel", "{n:,} parcels", count))
        self._side.setCurrentIndex(min(count, 2))

    def _open(self, parcels: list[Parcel]) -> None:
        """One parcel opens. Several are listed, for her to choose from."""
        numbers = [parcel.number for parcel in parcels]
        self._found, self._chosen = (numbers, []) if len(numbers) > 1 else ([], numbers)
        if parcels:
            self.tabs.setCurrentIndex(list(ParcelStatus).index(parcels[0].status))
        self._refill()
        self.table.scrollTo(self.table.currentIndex())

    # Scanning

    def _keep_courier(self, courier: str) -> None:
        with self._host.notice.reporting():
            self._host.settings.update(ShippingSettings, courier=courier.strip())

    def _scanned(self) -> None:
        text = self.scan.text().strip()
        self.scan.clear()
        parcel = self._open_parcel()
        tracking = clean_tracking(text) if is_waybill(text) else ""
        used = parcels_with_tracking(self._ledger, tracking)
        found = find_parcels(self._ledger, text)
        is_look_up = used and parcel and parcel.status is ParcelStatus.SHIPPED and parcel.tracking
        if tracking and parcel and not (found or is_look_up):
            self._take_waybill(parcel, tracking, used)
            return
        self._open(found or used)  # With none, a waybill cannot reach the last parcel by mistake.
        if text and not (found or used):
            raise BadInputError(
                tr("Scan the parcel's label first, then its waybill.")
                if tracking
                else tr("No parcel has the number, name or ref “{text}”.", text=text[:40])
            )
        if used and parcel and parcel.number not in {each.number for each in used}:
            self._host.notice.show_refusal(_used_text(tracking, used))

    def _take_waybill(self, parcel: Parcel, tracking: str, used: list[Parcel]) -> None:
        if not (courier := self.courier.currentText().strip()):
            raise BadInputError(tr("Choose the courier, then scan the waybill again."))
        named = {"number": parcel.number, "tracking": tracking}

        def ship() -> None:
            self._controller.shipping.ship_with(parcel.number, tracking, courier)
            self._host.notice.show_message(tr("Parcel {number} is shipped: {tracking}", **named))

        others = [each for each in used if each.number != parcel.number]
        doubts = [_used_text(tracking, others)] if others else []
        if parcel.tracking and parcel.tracking.lower() != tracking.lower():
            doubts.append(_used_text(parcel.tracking, [parcel]))
        question = tr("Ship parcel {number} as {tracking}?", **named)
        self._confirm([*doubts, *_doubts(parcel)], question, ship)

    # Commands

    def _confirm(self, doubts: list[str], question: str, ship: Command) -> None:
        if doubts:
            listed = doubts if len(doubts) <= _DOUBTS_LISTED else [*doubts[:_DOUBTS_LISTED], "…"]
            text = "\n".join([question, "", *listed])
            ask(self, text, tr("Mark as shipped"), ship)
        else:
            ship()

    def _ask_ship(self) -> None:
        chosen = self._fresh(self._chosen)
        parcels = [each for each in chosen if each.status is not ParcelStatus.SHIPPED]
        doubts = [f"{each.number}: {doubt}" for each in parcels for doubt in _doubts(each)]
        ship = partial(self._controller.shipping.ship, [each.number for each in parcels])
        self._confirm(doubts, _ship_text(parcels), ship)

    def _ask_ship_all(self) -> None:
        def ship() -> None:  # A flag may have come while she was asked.
            clear = {each.number for each in unshipped_parcels(self._ledger) if not _doubts(each)}
            self._controller.shipping.ship([p.number for p in parcels if p.number in clear])

        to_ship, parcels = self._with_status(ParcelStatus.OPEN), self._loaded.clear
        left = tr("Flagged parcels, which stay: {n}", n=len(to_ship) - len(parcels))
        self._confirm([left], _ship_text(parcels), ship)

    def _merge(self) -> None:
        self._controller.shipping.merge(numbers := sorted(self._chosen))
        self._open(self._fresh(numbers))


def _read(shipped_too: bool, ledger: Ledger, _: Progress) -> _Loaded:
    shipped = latest_shipped(ledger, _SHIPPED_LISTED) if shipped_too else []
    unshipped = PackingList.of(ledger, unshipped_parcels(ledger))
    clear = [parcel for parcel in unshipped.parcels if not _doubts(parcel)]
    to_ship = (parcel for parcel in unshipped.parcels if parcel.status is ParcelStatus.OPEN)
    real = sum(o.opened for parcel in to_ship for o in parcel.ready if o.mode is Mode.MANUAL)
    return _Loaded(unshipped, shipped, clear, unshipped.to_pick, real)


def _doubts(parcel: Parcel) -> list[str]:
    is_held = parcel.status is ParcelStatus.HELD
    return [*parcel.flags, parcel.status.label] if is_held else parcel.flags


def _used_text(tracking: str, used: list[Parcel]) -> str:
    named = {"tracking": tracking, "number": used[0].number, "buyer": used[0].buyer}
    return tr("{tracking} is already on parcel {number}, for {buyer}.", **named)


def _ship_text(parcels: list[Parcel]) -> str:
    return tr_count("Mark {n} parcel as shipped?", "Mark {n} parcels as shipped?", len(parcels))
