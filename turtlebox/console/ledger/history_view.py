"""One order, pack by pack, to settle a dispute. It follows the stage and never runs ahead."""

from functools import partial

from PySide6.QtGui import QGuiApplication, QIcon
from PySide6.QtWidgets import QWidget

from turtlebox.common.errors import TurtleboxError
from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.console.ledger.texts import extras_text, line_text, status_text
from turtlebox.console.widgets.basic import RIGHT, ElidedLabel, column, pane, row
from turtlebox.console.widgets.controls import Delay, below, icon_button
from turtlebox.console.widgets.icons import turtle_icon
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import Heading, ListTable
from turtlebox.console.window.host import Host
from turtlebox.control.change import Change
from turtlebox.control.live_query import LiveQuery
from turtlebox.control.play import AutoMode
from turtlebox.game.entries import Correct, Draw, LostInRestore, Refund, Reseal, Undo
from turtlebox.game.events import Award, Opened
from turtlebox.game.order import Mode, Order
from turtlebox.ledger.history import History, HistoryLine, history_of
from turtlebox.ledger.parcels import parcel_numbered
from turtlebox.ledger.rows import OrderRow

_MAX_READ_AT_ONCE = 200  # Entries. Replaying more on the GUI thread would cost the stage a frame.
_UNATTENDED_MS = 2000  # Auto opens several packs a second, and one reading covers them all.


class HistoryView(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._controller = controller = host.controller
        self._row: OrderRow | None = None
        self._order: Order | None = None
        self.title, self.details = ElidedLabel("heading"), ElidedLabel("muted")
        self.copy_button = icon_button("copy", self.copy, tr("Copy this history"))
        self.more_button = icon_button("more", self._more, tr("More for this order"))
        empty = tr("Select an order to see it pack by pack.")
        self.table = ListTable[HistoryLine](tr("The order, pack by pack"), empty)
        self._last = 0  # The end of the scroll bar.
        self.table.verticalScrollBar().rangeChanged.connect(self._keep_end_in_sight)
        heading = row((self.title, 1), self.copy_button, self.more_button, gap=2)
        self._heading = pane(column(heading, self.details, gap=0))
        self._heading.hide()
        self.setLayout(column(self._heading, self.table, gap=4))
        self._long = LiveQuery(controller, self, self._show, when=self._concerns, interval_ms=1000)
        self._later = Delay(self, _UNATTENDED_MS, self._read)
        controller.changed.connect(self._follow)

    def show_order(self, shown: OrderRow | None) -> None:
        """Take an order as it has been shown, whenever that changes."""
        if shown == self._row:
            return
        was, self._row = self._row, shown
        if not (was and shown and was.number == shown.number):
            self._long.stop()
            self._order = None
            self.table.fill((), ())
            self.table.updateGeometries()
            self._read()
        self._heading.setVisible(bool(shown))
        if shown:
            self.title.setText(f"#{shown.number}  {shown.buyer}")
            ref = shown.ref and tr("Ref: {ref}", ref=shown.ref)
            facts = (status_text(shown), ref, extras_text(shown), *self._parcel_texts(shown))
            self.details.setText(joined(f"{shown.created:%Y-%m-%d}", *facts))

    def copy(self) -> None:
        """All that is shown here as text, with the seal and the seed."""
        headings, items = self.table.list.headings, self.table.list.items
        lines = ("\t".join(str(each.text(line)) for each in headings) for line in items)
        heading = (self.title.text(), self.details.text(), *self._proof())
        QGuiApplication.clipboard().setText("\n".join((*heading, *lines)))

    def _proof(self) -> list[str]:
        if not (self._row and self._order):
            return []
        if self._row.mode is Mode.MANUAL:
            return [tr("Entered by hand from real bags, so there is no seal.")]
        seed = tr("secret until the order is over") if self._row.is_open else self._order.seed
        return [tr("Seal: {seal}", seal=self._order.seal), tr("Seed: {seed}", seed=seed)]

    def _parcel_texts(self, order: OrderRow) -> list[str]:
        if order.parcel is None:
            return []
        parcel = parcel_numbered(self._controller.shown_ledger, order.parcel)
        return [tr("Parcel {number}", number=parcel.number), parcel.tracking, parcel.note]

    def _more(self) -> None:
        if self._row:
            self._host.order_menu_wanted.emit(self._row.number, below(self.more_button))

    def _concerns(self, change: Change) -> bool:
        if self._row is None or not change.touches(self._row.number):
            return False
        # A pack that is committed, but still in its bag, adds no line yet.
        controller = self._controller
        on_stage = controller.shown_ledger.on_stage == self._row.number
        return bool(change.rows or change.many or not on_stage or controller.playback.scene.settled)

    def _follow(self, change: Change) -> None:
        if change.settings:  # Money may have been hidden.
            self.table.viewport().update()
        if self._concerns(change) and not self._long.watching:
            if self._controller.auto.mode is AutoMode.BY_HAND:
                self._read()
            else:
                self._later.start_once()

    def _read(self) -> None:
        ledger, number = self._controller.shown_ledger, self._row.number if self._row else None
        try:
            if number and ledger.count_entries([number]) > _MAX_READ_AT_ONCE:
                self._long.watch(lambda ledger, progress: history_of(ledger, number, progress))
            elif number:
                self._show(history_of(ledger, number))
        except TurtleboxError as error:
            self._controller.error_reported.emit(str(error))

    def _show(self, history: History) -> None:
        self._order, listed = history.order, self.table.list.items
        if listed and history.lines[: len(listed)] == listed:
            self.table.extend(history.lines[len(listed) :])
        else:
            self.table.fill(self._headings(history.order), history.lines)

    def _keep_end_in_sight(self, _first: int, last: int) -> None:
        """As lines are added or the table shrinks, unless she has scrolled up."""
        bar, was, self._last = self.table.verticalScrollBar(), self._last, last
        on_stage = self._row and self._row.number == self._controller.shown_ledger.on_stage
        if on_stage and bar.value() >= was:
            bar.setValue(last)

    def _headings(self, order: Order) -> list[Heading[HistoryLine]]:
        money = partial(self._host.money, currency=order.purchase.currency)
        what = partial(line_text, rules=order.rules, money=money)
        turtle = partial(_turtle, order)
        return [
            Heading(tr("Time"), 6, lambda line: f"{line.entry.at:%H:%M:%S}", tip=_exact_time),
            Heading(tr("Pack no."), 2, _pack_number, RIGHT),
            Heading(tr("What happened"), 8, what, icon=turtle, ink=_ink, grows=True),
            Heading(tr("Packs left"), 2, _packs_left, RIGHT),
        ]


def _exact_time(line: HistoryLine) -> str:
    return line.entry.at.isoformat(" ", "milliseconds")


def _pack_number(line: HistoryLine) -> str:
    return str(line.event.state.opened) if isinstance(line.event, Opened) else ""


def _packs_left(line: HistoryLine) -> str:
    return str(line.event.state.packs_left) if line.event else ""


def _turtle(order: Order, line: HistoryLine) -> QIcon | None:
    event = line.event
    return turtle_icon(order.rules.colour(event.colour)) if isinstance(event, Opened) else None


def _ink(line: HistoryLine) -> str | None:
    if isinstance(line.event, Award) or line.prizes:
        return tones().good
    if isinstance(line.entry, Undo | Correct | Refund | LostInRestore | Reseal):
        return tones().warning
    return tones().muted if isinstance(line.entry, Draw) and not line.event else None
