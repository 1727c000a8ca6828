"""The rule editor's list of colours."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import count

from msgspec.structs import asdict, replace
from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import chance_text
from turtlebox.common.text import fold, tr
from turtlebox.console.rules.edited_rows import Column, EditedList, EditedRow
from turtlebox.console.widgets.basic import RIGHT, label
from turtlebox.console.widgets.choosers import choose_colour
from turtlebox.console.widgets.controls import attempt, icon_button
from turtlebox.console.widgets.forms import WholeNumber
from turtlebox.console.widgets.icons import turtle_icon
from turtlebox.console.widgets.money import MoneyEdit
from turtlebox.files.rule_keys import MAX_COLOURS, MAX_REWARD, MAX_WEIGHT, MIN_COLOURS
from turtlebox.game.colours import BUILT_IN, TEN_COLOURS, Colour, built_in_label


def _columns() -> list[Column]:
    room = tr("Type a percentage. The other colours make room for it.")
    return [
        Column("", 18, align=RIGHT),
        Column("", 34, tr("Choose the paint")),
        Column(tr("Id"), 76, tr("Its name in rule files, and the name of its picture in a skin")),
        Column(tr("Colour name"), 88),
        Column(tr("Chance"), 70, room, derived=True),
        Column(tr("Weight"), 74, tr("The same chance as a count, such as 3 in a box of 100")),
        Column(tr("Hidden"), 50, tr("It pays at once, and never goes on the table")),
        Column(tr("Pays"), 58, tr("The packs that a hidden turtle wins")),
        Column(tr("Cost"), 62, tr("Only if it differs from the cost of a turtle")),
        Column("", 26, tr("Move this colour up")),
    ]


class ColourRow(EditedRow):
    def __init__(self, colour: Colour, currency: str, cost: int | None = None) -> None:
        super().__init__()
        self.chance_was_typed = False
        self._hex = colour.hex
        self._own_paint = colour.id not in BUILT_IN or colour.hex != BUILT_IN[colour.id].hex
        self.number = label(role="muted")
        self.paint = icon_button("edit", lambda: choose_colour(self, self._hex, self.set_paint))
        self.paint.setIconSize(QSize(26, 26))
        self.id = QLineEdit(colour.id)
        self.name = QLineEdit("" if colour.name == colour.id else colour.name)
        self.chance = QLineEdit()
        self.weight = WholeNumber("", colour.weight, 1, MAX_WEIGHT)
        self.hidden = QCheckBox()
        self.hidden.setChecked(colour.hidden)
        self.bonus = WholeNumber("", colour.bonus, 0, MAX_REWARD)
        self.bonus.setPrefix("+")
        self.cost = MoneyEdit(currency, cost)
        self.up = icon_button("up")
        named = (self.number, self.paint, self.id, self.name)
        chances = (self.chance, self.weight, self.hidden, self.bonus)
        self.lay_out((*named, *chances, self.cost, self.up), _columns())

    def colour(self) -> Colour:
        """As it is typed, which may not be allowed."""
        id, name = self.id.text().strip(), self.name.text().strip()
        weight, hidden = self.weight.value(), self.hidden.isChecked()
        return Colour(id, name or id, self._hex, weight, hidden, self.bonus.value())

    def typed_chance(self) -> Fraction:
        """Raises BadInputError."""
        text = fold(self.chance.text()).removesuffix("%").replace("。", ".").replace(",", ".")
        if not (re.fullmatch(r"\d{0,2}\.?\d{1,6}", text.strip()) and 0 < Fraction(text) < 100):
            raise BadInputError(
                tr(
                    "{colour}: a chance is a percentage between 0 and 100, such as 1 or 0.5.",
                    colour=self.colour().label,
                )
            )
        return Fraction(text) / 100

    def set_paint(self, paint: QColor) -> None:
        self._hex, self._own_paint = paint.name(), True
        self.edited()

    def edited(self) -> None:
        if not self._own_paint and (built_in := BUILT_IN.get(self.id.text().strip())):
            self._hex = built_in.hex
        colour = self.colour()
        self.paint.setIcon(turtle_icon(colour))
        self.name.setPlaceholderText(built_in_label(colour.id))
        self.bonus.setEnabled(colour.hidden)
        self.announce(colour.label, tr("Remove this colour"))


class ColourList(EditedList[ColourRow]):
    def __init__(self) -> None:
        counts = range(MIN_COLOURS, MAX_COLOURS + 1)
        super().__init__(tr("Colours"), tr("Add a colour"), _columns(), counts)
        self.changed.connect(self._show_chances)

    def keys(self) -> list[dict[str, object]]:
        """The colours as a rule file would have them."""
        return [asdict(line.colour()) for line in self.rows]

    def costs(self) -> dict[str, int | None]:
        """Raises BadInputError."""
        return {line.colour().id: line.cost.amount() for line in self.rows}

    def load(self, colours: Iterable[Colour], currency: str, costs: Mapping[str, int]) -> None:
        self.set_rows(self._row(colour, currency, costs.get(colour.id)) for colour in colours)

    def new_row(self) -> tuple[ColourRow, QWidget]:
        """A built-in colour that is missing, else one of a new hue, as common as the first."""
        taken = {spelling for line in self.rows for spelling in line.colour().spellings}
        own = (
            Colour(f"colour{n}", f"colour{n}", QColor.fromHsv(n * 137 % 360, 150, 200).name())
            for n in count(len(self.rows) + 1)
        )
        colour = next(c for each in (TEN_COLOURS, own) for c in each if not c.spellings & taken)
        first = self.rows[0]
        line = self._row(replace(colour, weight=first.weight.value()), first.cost.currency)
        return line, line.name

    def rows_changed(self) -> None:
        for number, line in enumerate(self.rows, 1):
            line.number.setNum(number)
            line.up.setEnabled(number > 1)
        super().rows_changed()

    def _row(self, colour: Colour, currency: str, cost: int | None = None) -> ColourRow:
        line = ColourRow(colour, currency, cost)
        line.up.clicked.connect(attempt(self, partial(self.move_up, line)))
        line.chance.editingFinished.connect(attempt(line, partial(self._take_chance, line)))
        return line

    def _take_chance(self, typed: ColourRow) -> None:
        if not typed.chance.isModified():
            return
        try:
            chance = typed.typed_chance()
        finally:
            self._show_chances()
        typed.chance_was_typed = True
        fixed = (line.chance_was_typed or line.hidden.isChecked() for line in self.rows)
        kept = [place for place, is_fixed in enumerate(fixed) if is_fixed]
        weights = [line.weight.value() for line in self.rows]
        weights = weights_with_chance(weights, self.rows.index(typed), chance, kept)
        for line, weight in zip(self.rows, weights, strict=True):
            with QSignalBlocker(line.weight):
                line.weight.setValue(weight)
        self.changed.emit()

    def _show_chances(self) -> None:
        total = sum(line.weight.value() for line in self.rows)
        for line in self.rows:
            line.chance.setText(chance_text(line.weight.value() / total))


def weights_with_chance(
    weights: Sequence[int], place: int, chance: Fraction, kept: Collection[int]
) -> list[int]:
    """Weights that give `place` this chance, exactly if weights within the limit can.

    The places in `kept` keep their chances if there is room. The others share the rest in
    their present proportions.
    """
    shares = [Fraction(weight, sum(weights)) for weight in weights]
    others = set(range(len(weights))) - {place}
    rest = 1 - chance - sum(shares[each] for each in others & set(kept))
    giving = others - set(kept)
    if rest <= 0 or not giving:
        rest, giving = 1 - chance, others
    scale = rest / sum(shares[each] for each in giving)
    shares = [share * scale if each in giving else share for each, share in enumerate(shares)]
    shares[place] = chance
    exact = Fraction(math.lcm(*(share.denominator for share in shares)))
    total = min(exact, MAX_WEIGHT / max(shares))
    return [max(1, round(share * total)) for share in shares]
