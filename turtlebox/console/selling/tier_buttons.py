"""A pack count, with a button for each tier of the price list."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from turtlebox.common.formatting import packs_text
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import button, describe, label, row
from turtlebox.console.widgets.forms import PackCount
from turtlebox.game.prices import PriceList

_MAX_BUTTONS = 6


class TierButtons(QWidget):
    """It starts on the tier nearest to `usual` packs."""

    picked = Signal()

    def __init__(self, prices: PriceList, usual: int) -> None:
        super().__init__()
        self.default = self._usual = usual
        self.count = PackCount(usual)
        self.count.setFixedWidth(76)
        describe(self.count, tr("Packs"))
        self._buttons: dict[int, QPushButton] = {}
        self._row = row(gap=4)
        layout = row(self._row, self.count, label(tr("packs"), "muted"), gap=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.count.valueChanged.connect(self._show_checked)
        self.set_prices(prices)

    def set_prices(self, prices: PriceList) -> None:
        tiers = sorted({tier.packs for tier in prices.tiers})
        untouched = self.count.value() == self.default
        self.default = min(tiers, key=lambda packs: abs(packs - self._usual))
        if untouched:
            self.reset()
        if tiers[:_MAX_BUTTONS] != list(self._buttons):
            for old in self._buttons.values():
                old.hide()
                old.deleteLater()
            self._buttons = {
                packs: button(str(packs), partial(self._pick, packs), "chip")
                for packs in tiers[:_MAX_BUTTONS]
            }
            for packs, each in self._buttons.items():
                describe(each, packs_text(packs))
                each.setCheckable(True)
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
