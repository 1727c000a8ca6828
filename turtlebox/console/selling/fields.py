"""The fields that are special to selling: the name box, and the pack count with its tiers."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QPushButton, QWidget

from turtlebox.common.formatting import packs_text
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import discard, elided, label, row
from turtlebox.console.widgets.controls import button, describe, plain_caption
from turtlebox.console.widgets.forms import WholeNumber
from turtlebox.game.play import MAX_PACKS
from turtlebox.game.prices import PriceList

_OFFER_PADDING = 16
_NO_LIMIT = 2**31 - 1  # Qt's default would cut a long pasted list short.
_MAX_BUTTONS = 6


class NameBox(QLineEdit):
    """Offers earlier buyers at its right end. A click or the Down key takes one.

    Not a QCompleter: its list would cover the pack buttons, swallow the click on a wish, and
    compete with an input method's own list.
    """

    line_changed = Signal()
    lines_pasted = Signal(str)

    def __init__(self, buyers_like: Callable[[str, int], list[str]]) -> None:
        super().__init__(maxLength=_NO_LIMIT)
        self._buyers_like = buyers_like
        self._names: list[str] = []
        self._taken: int | None = None
        self._preedit = self._missed = ""
        self.offers = [button(clicked=partial(self._take, at), role="offer") for at in range(3)]
        layout = row(None, *self.offers, gap=3, margins=(0, 0, 4, 0))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        for offer in self.offers:
            offer.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            offer.setCursor(Qt.CursorShape.ArrowCursor)
            offer.hide()
        self.setAcceptDrops(False)  # The window imports what is dropped.
        self.textChanged.connect(self._changed)

    def line(self) -> str:
        """All that the box shows. `text` lacks what an input method is still composing."""
        if not self._preedit:
            return self.text()
        before = self.text().encode("utf-16-le")[: 2 * self.cursorPosition()].decode("utf-16-le")
        return before + self._preedit + self.text()[len(before) :]

    def finish_composing(self) -> None:
        if self._preedit:
            line = self.line()
            QGuiApplication.inputMethod().reset()
            self.inputMethodEvent(QInputMethodEvent())
            self.setText(line)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._preedit = event.preeditString()
        super().inputMethodEvent(event)
        self.line_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._names and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self._take(0 if self._taken is None else (self._taken + step) % len(self._names))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # QLineEdit would reset the input method, which may already hold the next name.
            event.ignore()
        else:
            super().keyPressEvent(event)

    def _take(self, at: int) -> None:
        names = self._names
        self.finish_composing()
        self.setText(names[at])
        self.setFocus()
        self._list(names)
        self._taken = at

    def _changed(self, typed: str) -> None:
        if len(typed.strip().splitlines()) > 1:
            self.clear()
            self.lines_pasted.emit(typed)
            return
        self._taken = None
        # A miss reads the whole ledger, and no longer text can do better.
        hopeless = not typed.strip() or (self._missed and typed.startswith(self._missed))
        names = [] if hopeless else self._buyers_like(typed, len(self.offers))
        self._missed = "" if names or not typed.strip() else typed
        self._list(names)
        self.line_changed.emit()

    def _list(self, names: list[str]) -> None:
        self._names = [] if names == [self.text()] else names
        room = (self.width() * 2 // 3) // max(len(self._names), 1) - _OFFER_PADDING
        used = 0
        for offer, name in zip_longest(self.offers, self._names):
            offer.setVisible(name is not None)
            if name is not None:
                offer.setText(plain_caption(elided(self, name, room)))
                describe(offer, name, tr("{name} ({key})", name=name, key="↓"))
                used += offer.sizeHint().width() + 3
        self.setTextMargins(0, 0, used, 0)


class TierButtons(QWidget):
    """It starts on the tier nearest to `usual` packs."""

    picked = Signal()

    def __init__(self, prices: PriceList, usual: int) -> None:
        super().__init__()
        self.default = self._usual = usual
        self.count = WholeNumber(tr("Packs"), usual, 1, MAX_PACKS)
        self.count.setFixedWidth(76)
        self._buttons: dict[int, QPushButton] = {}
        self._row = row(gap=4)
        self.setLayout(row((self._row, 1), self.count, label(tr("packs"), "muted"), gap=4))
        self.count.valueChanged.connect(self._show_checked)
        self.set_prices(prices)

    def set_prices(self, prices: PriceList) -> None:
        tiers = sorted({tier.packs for tier in prices.tiers})
        untouched = self.count.value() == self.default
        self.default = min(tiers, key=lambda packs: abs(packs - self._usual))
        if untouched:
            self.reset()
        if tiers[:_MAX_BUTTONS] != list(self._buttons):
            discard(self._buttons.values())
            self._buttons = {
                packs: button(str(packs), partial(self._pick, packs), "chip", checkable=True)
                for packs in tiers[:_MAX_BUTTONS]
            }
            for packs, each in self._buttons.items():
                describe(each, packs_text(packs))
                each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                self._row.addWidget(each)
            self._show_checked()

    def reset(self) -> None:
        self.count.setValue(self.default)

    def _pick(self, packs: int) -> None:
        self.count.setValue(packs)
        self._show_checked()
        self.picked.emit()

    def _show_checked(self) -> None:
        for packs, each in self._buttons.items():
            each.setChecked(packs == self.count.value())
