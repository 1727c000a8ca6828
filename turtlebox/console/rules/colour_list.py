"""The rule editor's list of colours."""

from collections.abc import Iterable
from itertools import count

from msgspec.structs import asdict, replace
from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from turtlebox.common.text import tr
from turtlebox.console.rules.edited_rows import cell, chain_focus, discard, scrolling
from turtlebox.console.widgets.basic import button, column, describe, icon_button, label, row
from turtlebox.console.widgets.choosers import choose_colour
from turtlebox.console.widgets.forms import WholeNumber
from turtlebox.console.widgets.swatches import turtle_icon
from turtlebox.files.rule_keys import MAX_COLOURS, MAX_REWARD, MAX_WEIGHT, MIN_COLOURS
from turtlebox.game.colours import BUILT_IN, TEN_COLOURS, Colour, built_in_label
from turtlebox.odds.formatting import chance_text

# The widths of the columns, which the headings share.
_NUMBER, _PAINT, _ID, _NAME, _WEIGHT, _CHANCE, _HIDDEN, _BONUS = 18, 34, 84, 96, 76, 62, 52, 62
_GAP = 6


class ColourRow(QWidget):
    changed = Signal()
    raised = Signal(QWidget)
    removed = Signal(QWidget)

    def __init__(self, colour: Colour) -> None:
        super().__init__()
        self._hex = colour.hex
        self._own_paint = colour.id not in BUILT_IN or colour.hex != BUILT_IN[colour.id].hex
        self.number = cell("", _NUMBER, "muted", right=True)
        self.paint = icon_button("edit", self._choose_paint)
        self.paint.setIconSize(QSize(26, 26))
        self.id = QLineEdit(colour.id)
        self.name = QLineEdit("" if colour.name == colour.id else colour.name)
        self.weight = WholeNumber("", colour.weight, 1, MAX_WEIGHT)
        self.chance = cell("", _CHANCE, right=True)
        self.hidden = QCheckBox()
        self.hidden.setChecked(colour.hidden)
        self.hidden.setStyleSheet("padding-left: 18px")
        self.bonus = WholeNumber("", colour.bonus, 0, MAX_REWARD)
        self.bonus.setPrefix("+")
        self.up = icon_button("up", lambda: self.raised.emit(self))
        self.remove = icon_button("close", lambda: self.removed.emit(self))
        widths = {self.paint: _PAINT, self.id: _ID, self.name: _NAME, self.weight: _WEIGHT}
        for field, width in (*widths.items(), (self.hidden, _HIDDEN), (self.bonus, _BONUS)):
            field.setFixedWidth(width)
        fields = (self.number, *widths, self.chance, self.hidden, self.bonus, self.up, self.remove)
        self.setLayout(row(*fields, None, gap=_GAP))

        for signal in (
            self.id.textChanged,
            self.name.textChanged,
            self.weight.valueChanged,
            self.hidden.toggled,
            self.bonus.valueChanged,
        ):
            signal.connect(self._edited)
        self._refresh()

    def colour(self) -> Colour:
        """As it is typed, which may not be allowed."""
        id = self.id.text().strip()
        return Colour(
            id=id,
            name=self.name.text().strip() or id,
            hex=self._hex,
            weight=self.weight.value(),
            hidden=self.hidden.isChecked(),
            bonus=self.bonus.value(),
        )

    def set_paint(self, paint: QColor) -> None:
        self._hex, self._own_paint = paint.name(), True
        self._edited()

    def _choose_paint(self) -> None:
        choose_colour(self, self._hex, self.set_paint)

    def _edited(self) -> None:
        if not self._own_paint and (built_in := BUILT_IN.get(self.id.text().strip())):
            self._hex = built_in.hex
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        colour = self.colour()
        self.paint.setIcon(turtle_icon(colour))
        self.name.setPlaceholderText(built_in_label(colour.id))
        self.bonus.setEnabled(colour.hidden)
        for field, name in (
            (self.paint, tr("Choose the paint")),
            (self.id, tr("Id")),
            (self.name, tr("Colour name")),
            (self.weight, tr("Weight")),
            (self.hidden, tr("Hidden")),
            (self.bonus, tr("Pays")),
            (self.up, tr("Move this colour up")),
            (self.remove, tr("Remove this colour")),
        ):
            describe(field, f"{colour.label}: {name}", name)


class ColourList(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[ColourRow] = []
        self._lines = column(gap=2)
        self._area = scrolling(self._lines)
        self.add_button = button(tr("Add a colour"), self._add, "flat", "plus")
        headings = row(
            cell("", _NUMBER),
            cell("", _PAINT),
            cell(tr("Id"), _ID, "muted"),
            cell(tr("Colour name"), _NAME, "muted"),
            cell(tr("Weight"), _WEIGHT, "muted"),
            cell(tr("Chance"), _CHANCE, "muted", right=True),
            hidden := cell(tr("Hidden"), _HIDDEN, "muted"),
            cell(tr("Pays"), _BONUS, "muted"),
            None,
            gap=_GAP,
        )
        hidden.setAlignment(Qt.AlignmentFlag.AlignCenter)
        title = row(label(tr("Colours"), "heading"), None, self.add_button)
        self.setLayout(column(title, headings, self._area, gap=4))

    def keys(self) -> list[dict[str, object]]:
        """The colours as a rule file would have them."""
        return [asdict(line.colour()) for line in self.rows]

    def set_colours(self, colours: Iterable[Colour]) -> None:
        while self.rows:
            discard(self.rows.pop(), self._lines)
        for colour in colours:
            self._append(colour)
        self._area.setMinimumWidth(self.rows[0].sizeHint().width() + 12)
        self._rearranged()

    def _append(self, colour: Colour) -> None:
        line = ColourRow(colour)
        line.changed.connect(self._edited)
        line.raised.connect(self._raise)
        line.removed.connect(self._remove)
        self.rows.append(line)
        self._lines.addWidget(line)

    def _add(self) -> None:
        """A built-in colour that is missing, else one of a new hue, as common as the first."""
        taken = {spelling for line in self.rows for spelling in line.colour().spellings}
        own = (
            Colour(f"colour{n}", f"colour{n}", QColor.fromHsv(n * 137 % 360, 150, 200).name())
            for n in count(len(self.rows) + 1)
        )
        colour = next(c for each in (TEN_COLOURS, own) for c in each if not c.spellings & taken)
        self._append(replace(colour, weight=self.rows[0].weight.value()))
        self._rearranged()
        self.rows[-1].name.setFocus()
        QTimer.singleShot(20, self, self._scroll_to_end)  # Once the layout has made room.

    def _scroll_to_end(self) -> None:
        self._area.ensureWidgetVisible(self.rows[-1])

    def _raise(self, line: ColourRow) -> None:
        place = self.rows.index(line) - 1
        self.rows.insert(place, self.rows.pop(place + 1))
        self._lines.removeWidget(line)
        self._lines.insertWidget(place, line)
        self._rearranged()

    def _remove(self, line: ColourRow) -> None:
        self.rows.remove(line)
        discard(line, self._lines)
        self._rearranged()

    def _rearranged(self) -> None:
        self.add_button.setEnabled(len(self.rows) < MAX_COLOURS)
        for number, line in enumerate(self.rows, 1):
            line.number.setNum(number)
            line.up.setEnabled(number > 1)
            line.remove.setEnabled(len(self.rows) > MIN_COLOURS)
        chain_focus(self.add_button, self.rows)
        self._edited()

    def _edited(self) -> None:
        total = sum(line.weight.value() for line in self.rows)
        for line in self.rows:
            line.chance.setText(chance_text(line.weight.value() / total))
        self.changed.emit()
