"""The row of turtles that chooses a wish."""

import random
from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QToolButton, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import Tiles
from turtlebox.console.widgets.controls import describe
from turtlebox.console.widgets.icons import icon, turtle_icon
from turtlebox.game.colours import Colour
from turtlebox.game.rules import Rules

_PER_ROW = 12
_NONE, _RANDOM = -2, -3  # Button ids beside the colours' indexes; Qt reserves -1.


def colour_names(rules: Rules, ids: Sequence[str]) -> str:
    return "/".join(rules.colour(id).label for id in ids)


class WishPicker(QWidget):
    """As many table colours as the deal allows, random ones, or none."""

    chosen = Signal()

    def __init__(self, rules: Rules, packs: int) -> None:
        super().__init__()
        self.colours: tuple[Colour, ...] = ()
        self._group = QButtonGroup(self, exclusive=False)
        self._grid = Tiles(gap=0)
        self.setLayout(self._grid)
        self._wishes: tuple[str, ...] = ()
        self._random = False
        self._group.idClicked.connect(self._clicked)
        self.set_order(rules, packs)

    def set_order(self, rules: Rules, packs: int) -> None:
        self._rules = rules
        self.allowed = min(rules.deal_for(packs).wishes, len(rules.table_colours))
        if rules.table_colours != self.colours:
            self.colours = rules.table_colours
            self._fill()
        self._show_checked()

    @property
    def is_empty(self) -> bool:
        return not (self._random or self._allowed_wishes())

    def wishes(self) -> tuple[str, ...]:
        """The colours' ids. With Random chosen, each call draws anew."""
        if self._random:
            return tuple(colour.id for colour in random.sample(self.colours, self.allowed))
        return self._allowed_wishes()

    def set_wishes(self, wishes: Sequence[str]) -> None:
        self._wishes, self._random = tuple(wishes), False
        self._show_checked()

    def caption(self) -> str:
        wishes = self._allowed_wishes()
        names = tr("Random") if self._random else colour_names(self._rules, wishes)
        text = tr("Wish: {colour}", colour=names) if names else tr("No wish")
        if self.allowed > max(len(wishes), 1) and not self._random:
            return tr("{wishes} (up to {n})", wishes=text, n=self.allowed)
        return text

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_swatches()

    def _fill(self) -> None:
        for swatch in self._group.buttons():
            self._group.removeButton(swatch)
        self._add(_NONE, "noWish", icon("void"), tr("No wish"))
        for index, colour in enumerate(self.colours):
            name = tr("Wish: {colour}", colour=colour.label)
            self._add(index, f"wish:{colour.id}", turtle_icon(colour), name)
        self._add(_RANDOM, "randomWish", icon("dice"), tr("Wish: {colour}", colour=tr("Random")))
        self._grid.fill(self._group.buttons(), _PER_ROW)
        self._size_swatches()

    def _size_swatches(self) -> None:
        side = min(max(self.width() // _PER_ROW, 28), 44)
        for swatch in self._group.buttons():
            picture = side // 2 if self._group.id(swatch) < 0 else side - 6
            swatch.setFixedHeight(side)
            swatch.setIconSize(QSize(picture, picture))

    def _add(self, id: int, object_name: str, picture: QIcon, name: str) -> None:
        swatch = QToolButton()
        swatch.setObjectName(object_name)
        swatch.setProperty("role", "swatch")
        swatch.setCheckable(True)
        swatch.setIcon(picture)
        swatch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        swatch.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        describe(swatch, name)
        self._group.addButton(swatch, id)

    def _allowed_wishes(self) -> tuple[str, ...]:
        """The others are kept, since a pack count that is being typed passes through small ones."""
        ids = {colour.id for colour in self.colours}
        return tuple(wish for wish in self._wishes if wish in ids)[: self.allowed]

    def _clicked(self, id: int) -> None:
        wishes = self._allowed_wishes()
        self._random = id == _RANDOM
        if id < 0:
            self._wishes = ()
        elif self.allowed > 1 and self.colours[id].id in wishes:
            self._wishes = tuple(wish for wish in wishes if wish != self.colours[id].id)
        else:
            self._wishes = (*wishes, self.colours[id].id)[-self.allowed :]
        self._show_checked()
        self.chosen.emit()

    def _show_checked(self) -> None:
        wishes = self._allowed_wishes()
        self._group.button(_NONE).setChecked(self.is_empty)
        self._group.button(_RANDOM).setChecked(self._random)
        for index, colour in enumerate(self.colours):
            self._group.button(index).setChecked(colour.id in wishes)
