"""Rows of turtle buttons: for choosing a wish, and for keying in real bags."""

import secrets

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QSizePolicy, QToolButton, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import describe
from turtlebox.console.widgets.icons import icon
from turtlebox.game.colours import Colour
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.turtles import turtle_pixmap

COLOUR_KEYS = "1234567890"

_NONE, _RANDOM = -2, -3  # Button ids beside the colours' indexes; Qt reserves -1.


def turtle_icon(colour: Colour) -> QIcon:
    return QIcon(turtle_pixmap(colour, 96))  # Enough for a swatch at 300%.


class _Swatches(QWidget):
    def __init__(self, per_row: int) -> None:
        super().__init__()
        self._per_row = per_row
        self._group = QButtonGroup(self)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        for place in range(per_row):
            self._grid.setColumnStretch(place, 1)

    def _clear(self) -> None:
        for swatch in self._group.buttons():
            self._group.removeButton(swatch)
            self._grid.removeWidget(swatch)
            swatch.hide()
            swatch.deleteLater()

    def _add(self, id: int, picture: QIcon, size: int) -> QToolButton:
        earlier = self._group.buttons()
        swatch = QToolButton(self)
        swatch.setProperty("role", "swatch")
        swatch.setIcon(picture)
        swatch.setIconSize(QSize(size, size))
        swatch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        swatch.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._grid.addWidget(swatch, *divmod(len(earlier), self._per_row))
        self._group.addButton(swatch, id)
        return swatch


class WishPicker(_Swatches):
    """One of the rules' table colours, a random one, or none."""

    chosen = Signal()

    def __init__(self, rules: Rules) -> None:
        super().__init__(per_row=12)
        self._colours: tuple[Colour, ...] = ()
        self._group.buttonClicked.connect(self.chosen)
        self.set_rules(rules)

    def set_rules(self, rules: Rules) -> None:
        if rules.table_colours == self._colours:
            return
        wish = self.wish() if self._group.checkedId() >= 0 else None
        self._colours = rules.table_colours
        self._clear()
        self._add(_NONE, icon("void"), 20)
        for index, colour in enumerate(self._colours):
            self._add(index, turtle_icon(colour), 27).setObjectName(f"wish:{colour.id}")
        self._add(_RANDOM, icon("dice"), 20).setObjectName("randomWish")
        for swatch in self._group.buttons():
            swatch.setCheckable(True)
            swatch.setFixedHeight(32)
        self.set_wish(wish)
        self.retranslate()

    def retranslate(self) -> None:
        for swatch in self._group.buttons():
            describe(swatch, self._name(self._group.id(swatch)))

    def wish(self) -> str | None:
        """The colour's id. With Random chosen, each call draws anew."""
        id = self._group.checkedId()
        if id == _RANDOM:
            return secrets.choice(self._colours).id
        return None if id == _NONE else self._colours[id].id

    def set_wish(self, wish: str | None) -> None:
        ids = [colour.id for colour in self._colours]
        self._group.button(ids.index(wish) if wish in ids else _NONE).setChecked(True)

    def caption(self) -> str:
        return self._name(self._group.checkedId())

    def _name(self, id: int) -> str:
        if id == _NONE:
            return tr("No wish")
        return tr(
            "Wish: {colour}", colour=tr("Random") if id == _RANDOM else self._colours[id].label
        )


class ColourPad(_Swatches):
    """A button for every turtle that can come out of a real bag. The first ten have keys."""

    pressed = Signal(str)

    def __init__(self) -> None:
        super().__init__(per_row=10)
        self._colours: tuple[Colour, ...] = ()
        self._group.idClicked.connect(self.press)

    def set_rules(self, rules: Rules) -> None:
        if rules.colours == self._colours:
            return
        self._colours = rules.colours
        self._clear()
        for index, colour in enumerate(self._colours):
            swatch = self._add(index, turtle_icon(colour), 30)
            swatch.setObjectName(f"turtle:{colour.id}")
            if key := COLOUR_KEYS[index : index + 1]:
                swatch.setText(key)
                swatch.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.retranslate()

    def retranslate(self) -> None:
        for swatch, colour in zip(self._group.buttons(), self._colours, strict=True):
            describe(swatch, colour.label)

    def press(self, index: int) -> None:
        if index < len(self._colours):
            self.pressed.emit(self._colours[index].id)
