"""Entry fields that several forms share."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QValidator
from PySide6.QtWidgets import QLayout, QLineEdit, QSpinBox

from turtlebox.common.text import fold, tr
from turtlebox.console.widgets.basic import button, describe, plain_caption, row
from turtlebox.game.play import MAX_PACKS

_OFFER_PADDING = 16


class PackCount(QSpinBox):
    """Also takes the full-width digits of a Chinese input method."""

    def __init__(self, packs: int) -> None:
        super().__init__()
        self.setRange(1, MAX_PACKS)
        self.setValue(packs)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(fold(text), position)


class BuyerName(QLineEdit):
    """Offers earlier buyers at its right end. A click or the Down key takes one.

    Not a QCompleter: its list would cover the pack buttons, swallow the click on a wish, and
    compete with an input method's own list.
    """

    def __init__(self, buyers_like: Callable[[str, int], list[str]]) -> None:
        super().__init__()
        self._buyers_like = buyers_like
        self._names: list[str] = []
        self._taken: int | None = None
        self.offers = [button(clicked=partial(self._take, at), role="offer") for at in range(3)]
        layout = row(None, *self.offers, gap=3)
        layout.setContentsMargins(0, 0, 4, 0)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        for offer in self.offers:
            offer.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            offer.setCursor(Qt.CursorShape.ArrowCursor)
            offer.hide()
        self.textChanged.connect(self._offer)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._names and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self._take(0 if self._taken is None else (self._taken + step) % len(self._names))
        else:
            super().keyPressEvent(event)

    def _take(self, at: int) -> None:
        names = self._names
        self.setText(names[at])
        self.setFocus()
        self._list(names)
        self._taken = at

    def _offer(self, typed: str) -> None:
        self._taken = None
        self._list(self._buyers_like(typed, len(self.offers)) if typed.strip() else [])

    def _list(self, names: list[str]) -> None:
        self._names = [] if names == [self.text()] else names
        metrics = self.fontMetrics()
        room = (self.width() * 2 // 3) // max(len(self._names), 1) - _OFFER_PADDING
        used = 0
        for offer, name in zip_longest(self.offers, self._names):
            offer.setVisible(name is not None)
            if name is not None:
                offer.setText(
                    plain_caption(metrics.elidedText(name, Qt.TextElideMode.ElideRight, room))
                )
                describe(offer, name, tr("{name} ({key})", name=name, key="↓"))
                used += offer.sizeHint().width() + 3
        self.setTextMargins(0, 0, used, 0)
