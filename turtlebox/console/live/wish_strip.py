"""The row of turtles that opens under an order's wish in the list."""

from PySide6.QtCore import QEvent, QRect
from PySide6.QtWidgets import QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import Card, row
from turtlebox.console.widgets.swatches import WishPicker
from turtlebox.console.window.host import Host
from turtlebox.game.entries import Edit
from turtlebox.game.rules import CLASSIC


class WishStrip(Card):
    """A child widget and not a popup, which would take the keyboard from a half-typed name."""

    def __init__(self, host: Host, parent: QWidget) -> None:
        super().__init__()
        self.setParent(parent)
        self.setProperty("role", "floating")
        self._host = host
        self.number = 0
        self.picker = WishPicker(CLASSIC, 1)
        self.picker.chosen.connect(self._store)
        layout = row(self.picker)
        layout.setContentsMargins(4, 2, 4, 2)
        self.setLayout(layout)
        self.hide()

    def open_for(self, number: int, beside: QRect) -> None:
        """Open under the order's row, or above it if the parent ends there."""
        with self._host.notice.reporting():
            order = self._host.controller.shown_ledger.order(number)
            if order.begun:
                return
            self.number = number
            self.picker.set_order(order.rules, order.state.bought)
            self.picker.set_wishes(order.wishes)
            self.show()
            self.raise_()
            height, parent = self.sizeHint().height(), self.parentWidget()
            assert parent
            fits = beside.bottom() + height <= parent.height()
            top = beside.bottom() if fits else beside.top() - height
            self.setGeometry(beside.left(), top, beside.width(), height)

    def leaveEvent(self, event: QEvent) -> None:
        self.hide()

    def _store(self) -> None:
        wishes = self.picker.wishes()
        self.picker.set_wishes(wishes)
        with self._host.notice.reporting():
            self._host.controller.orders.edit(self.number, Edit(wishes=wishes))
            self._host.notice.show_message(
                tr("#{number}: {wish}", number=self.number, wish=self.picker.caption())
            )
            if 0 < len(wishes) < self.picker.allowed:
                return
        self.hide()
