"""Who is playing, their wish and the packs left, in large type."""

from collections.abc import Sequence

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from turtlebox.common.formatting import joined, packs_text, turtles_text
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import (
    CENTRE,
    ElidedLabel,
    below,
    column,
    icon_button,
    label,
    row,
    set_role,
    stretched,
)
from turtlebox.console.widgets.fitted import FittedLabel
from turtlebox.console.widgets.icons import icon, turtle_icon
from turtlebox.console.widgets.swatches import colour_names
from turtlebox.console.window.actions import Host
from turtlebox.control.scene import OrderView
from turtlebox.game.colours import Colour
from turtlebox.ledger.buyers import Returning, returning
from turtlebox.stage.match import texts
from turtlebox.stage.settings import StageSettings


class _Turtles(QWidget):
    """Turtles side by side, as large as fits. They overlap if they must."""

    colours: Sequence[Colour] = ()

    def paintEvent(self, event: QPaintEvent) -> None:
        count, side = len(self.colours), min(self.height(), self.width())
        step = min(side, (self.width() - side) // max(count - 1, 1))
        left = (self.width() - side - step * (count - 1)) // 2
        with QPainter(self) as painter:
            for index, colour in enumerate(self.colours):
                turtle_icon(colour).paint(painter, left + index * step, 0, side, self.height())
            if not count:
                painter.setOpacity(0.25)
                area = QRect(0, 0, side // 2, side // 2)
                area.moveCenter(self.rect().center())
                icon("void").paint(painter, area)


def _tile(figure: QWidget, caption: QWidget, share: int = 8) -> QFrame:
    tile, layout = QFrame(), stretched(column(gap=0), (figure, share), (caption, 2))
    tile.setObjectName("tile")
    layout.setContentsMargins(6, 4, 6, 4)
    tile.setLayout(layout)
    return tile


def _returning_text(buyer: Returning) -> str:
    """Her note about the buyer, and what she may want to greet them with."""
    kept = turtles_text(sum(buyer.waiting.turtles.values()))
    return joined(
        buyer.note,
        tr("Their order no. {n}", n=buyer.earlier_orders + 1) if buyer.earlier_orders else "",
        tr("{turtles} not shipped yet", turtles=kept) if buyer.waiting.turtles else "",
    )


class Scoreboard(QWidget):
    """With nobody on stage it shows the order that the next pack would begin."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._number = 0
        self.caption, self.note = ElidedLabel("muted"), ElidedLabel("warning")
        self.more = icon_button("more", self._open_menu, tr("More for this order"))
        self.buyer, self.count, self.wish = FittedLabel(), FittedLabel(), FittedLabel()
        self.parcel, self.unit = FittedLabel("total"), FittedLabel("muted")
        parcel_caption = label(tr("Parcel"), "muted")
        self._turtles = _Turtles()
        for each in (self.count, self.unit, self.wish, self.parcel, parcel_caption):
            each.setAlignment(CENTRE)
        self._parcel_tile = _tile(self.parcel, parcel_caption)
        self._parcel_tile.setToolTip(tr("Write this number on the buyer's tray or bag"))
        heading = stretched(row(gap=0), (self.caption, 1), (self.more, 0))
        name = stretched(column(gap=0), (heading, 0), (self.buyer, 1))
        top = stretched(row(), (name, 3), (self._parcel_tile, 1))
        who = stretched(column(gap=2), (top, 1), (self.note, 0))
        tiles = row(_tile(self.count, self.unit), _tile(self._turtles, self.wish))
        self._layout = stretched(column(), (who, 1), (tiles, 1))
        self.setLayout(self._layout)

    def set_short(self, short: bool) -> None:
        direction = QBoxLayout.Direction
        self._layout.setDirection(direction.LeftToRight if short else direction.TopToBottom)
        self._layout.setStretch(0, 3 if short else 4)
        self._layout.setStretch(1, 2 if short else 5)

    def refresh(self) -> None:
        ledger, playback = self._host.controller.shown_ledger, self._host.controller.playback
        order = playback.shown_order
        if order is None and playback.next_up:
            order = playback.view_of(playback.next_up)
        self._number = order.number if order else 0
        self.more.setVisible(bool(order))
        set_role(self.buyer, "heading" if playback.shown_order else "muted")
        self.caption.setText(self._caption(order) if order else "")
        # The view has the name as the stage shows it, which may be masked.
        listed = ledger.row(order.number) if order else None
        self.buyer.setText(listed.buyer if listed else tr("Nobody yet"))
        self._show_parcel(returning(ledger, listed) if listed else None)
        self._show_count(order)
        wishes = order.wishes if order else ()
        self._turtles.colours = [order.rules.colour(id) for id in wishes] if order else []
        self._turtles.update()
        self.wish.setText(colour_names(order.rules, wishes) if order and wishes else tr("No wish"))
        set_role(self.wish, "heading" if wishes else "muted")

    def _show_parcel(self, buyer: Returning | None) -> None:
        self._parcel_tile.setVisible(buyer is not None)
        self.parcel.setText(str(buyer.parcel) if buyer else "")
        self.note.setText(_returning_text(buyer) if buyer else "")
        self.note.setVisible(bool(self.note.text()))

    def _show_count(self, order: OrderView | None) -> None:
        if order and order.state.finished:
            stage = self._host.controller.settings.get(StageSettings)
            self.count.setText(f"{order.state.opened}")
            self.unit.setText(texts.own_goods(stage, tr("Turtles")))
        else:
            self.count.setText(f"{order.state.to_open}" if order else "–")
            self.unit.setText(tr("Packs left"))
        set_role(self.count, "total" if order and order.state.finished else "heading")

    def _caption(self, order: OrderView) -> str:
        on_stage = self._host.controller.playback.shown_order is not None
        when = "" if on_stage else tr("Up next")
        return joined(when, f"#{order.number}", packs_text(order.state.bought))

    def _open_menu(self) -> None:
        self._host.order_menu_wanted.emit(self._number, below(self.more))
