"""Who is playing, their wish and the packs left, in large type."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from turtlebox.common.formatting import joined, packs_text, turtles_text
from turtlebox.common.text import tr, tr_count
from turtlebox.console.ledger.texts import continues_text
from turtlebox.console.widgets.basic import CENTRE, GAP, LEFT, ElidedLabel, column, label, pane, row
from turtlebox.console.widgets.controls import below, icon_button
from turtlebox.console.widgets.fitted import FittedLabel
from turtlebox.console.widgets.icons import icon, paint_turtles
from turtlebox.console.widgets.swatches import colour_names
from turtlebox.console.window.host import Host
from turtlebox.control.scene import OrderView
from turtlebox.game.colours import Colour
from turtlebox.game.events import GameState
from turtlebox.game.order import Status
from turtlebox.game.rules import Rules
from turtlebox.ledger.buyers import Returning, returning
from turtlebox.ledger.rows import OrderRow
from turtlebox.stage.settings import StageSettings

_HEIGHT_FOR_CAPTION = 190


class _Turtles(QWidget):
    colours: Sequence[Colour] = ()

    def paintEvent(self, event: QPaintEvent) -> None:
        margin = min(self.width(), self.height()) // (20 if self.colours else 4)
        area = self.rect().adjusted(margin, margin, -margin, -margin)
        with QPainter(self) as painter:
            paint_turtles(painter, area, self.colours)
            if not self.colours:
                painter.setOpacity(0.25)
                icon("void").paint(painter, area)


def _tile(figure: QWidget, caption: QWidget) -> QFrame:
    tile = QFrame()
    tile.setObjectName("tile")
    tile.setLayout(column((figure, 4), (caption, 1), gap=0, margins=(2, 2, 2, 6)))
    return tile


def _returning_text(buyer: Returning, order: OrderRow) -> str:
    """Her note about the buyer, and what she may want to greet them with."""
    kept, times = turtles_text(buyer.waiting.turtles.total()), buyer.earlier_orders
    played = tr_count("Played {n} time before", "Played {n} times before", times)
    waiting = tr("{turtles} to ship", turtles=kept) if buyer.waiting.turtles else ""
    return joined(buyer.note, played if times and not order.continues else "", waiting)


def _wish_question(order: OrderRow, rules: Rules) -> str:
    """What is still to be asked about the wishes. The first pack fixes them."""
    if order.status is not Status.WAITING:
        return ""
    if order.ask_wish:
        return tr("Ask for the wish: {note}", note=order.note)
    allowed = rules.deal_for(order.packs).wishes
    if allowed > 1 and (unused := allowed - len(order.wishes)):
        return tr_count("Ask for {n} more wish", "Ask for {n} more wishes", unused)
    return ""


class Scoreboard(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._number = 0
        self.caption, self.note = ElidedLabel("muted"), ElidedLabel("warning")
        self.more = icon_button("more", self._open_menu, tr("More for this order"))
        self.buyer, self.count, self.wish = FittedLabel(align=LEFT), FittedLabel(), FittedLabel()
        self.parcel, self.unit = FittedLabel("total"), FittedLabel("muted")
        self._turtles = _Turtles()
        self._parcel_tile = _tile(self.parcel, label(tr("Parcel no."), "muted", align=CENTRE))
        self._parcel_tile.setToolTip(tr("Write this number on the buyer's tray or bag"))
        self._heading = pane(row((self.caption, 1), self.more, gap=0))
        self._top = row((column(self._heading, (self.buyer, 1), gap=0), 3))
        self._tiles = row((_tile(self.count, self.unit), 4), (_tile(self._turtles, self.wish), 4))
        self._layout = column(column((self._top, 1), self.note, gap=2), self._tiles)
        self.setLayout(self._layout)

    def set_short(self, short: bool) -> None:
        """Short, it is one row, in which the parcel joins the other tiles."""
        direction = QBoxLayout.Direction
        self._layout.setDirection(direction.LeftToRight if short else direction.TopToBottom)
        self._layout.setStretch(0, 4)
        self._layout.setStretch(1, 5)
        self._tiles.setSpacing(4 if short else GAP)
        for layout in (self._top, self._tiles):
            layout.removeWidget(self._parcel_tile)
        (self._tiles if short else self._top).addWidget(self._parcel_tile, 3 if short else 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._heading.setVisible(self.height() >= _HEIGHT_FOR_CAPTION)

    def show_order(self, order: OrderView, *, only_packs: bool = False) -> None:
        """The order on stage, or else the one that the next pack would begin."""
        if only_packs and order.number == self._number and order.status is Status.PLAYING:
            self._show_count(order.state)
            return
        ledger, self._number = self._host.ledger, order.number
        on_stage = ledger.on_stage == order.number
        packs, earlier = packs_text(order.state.bought), continues_text(order.continues)
        when = "" if on_stage else tr("Up next")
        self.caption.setText(joined(when, f"#{order.number}", packs, earlier))
        listed = ledger.row(order.number)  # The view's name is the stage's, which may be masked.
        self.buyer.say(listed.buyer, "heading" if on_stage else "muted")
        self._show_parcel(listed, _wish_question(listed, order.rules))
        self._show_count(order.state)
        self._turtles.colours = [order.rules.colour(id) for id in order.wishes]
        self._turtles.update()
        wishes = colour_names(order.rules, order.wishes)
        none = "?" if listed.ask_wish and not listed.opened else tr("No wish")
        self.wish.say(wishes or none, "heading" if wishes else "muted")

    def _show_parcel(self, order: OrderRow, question: str) -> None:
        buyer = returning(self._host.ledger, order)
        self._parcel_tile.setVisible(buyer is not None)
        self.parcel.setText(str(buyer.parcel) if buyer else "")
        self.note.setText(joined(question, _returning_text(buyer, order) if buyer else ""))
        self.note.setVisible(bool(self.note.text()))

    def _show_count(self, state: GameState) -> None:
        if state.finished:
            stage = self._host.settings.get(StageSettings)
            self.count.say(str(state.opened), "total")
            self.unit.setText(stage.own_goods(tr("Turtles")))
        else:
            self.count.say(str(state.to_open), "heading")
            self.unit.setText(tr("Packs left"))

    def _open_menu(self) -> None:
        self._host.order_menu_wanted.emit(self._number, below(self.more))
