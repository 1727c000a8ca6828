"""The rule editor's list of prizes."""

from collections.abc import Iterable, Mapping
from itertools import chain, count

from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import UNKNOWN
from turtlebox.common.text import drop_controls, tr
from turtlebox.console.rules.edited_rows import Column, EditedList, EditedRow, amount_in
from turtlebox.console.widgets.basic import label
from turtlebox.console.widgets.forms import Choice, MoneyEdit, WholeNumber
from turtlebox.files.rule_keys import MAX_PRIZE_TURTLES, MAX_PRIZES
from turtlebox.game.awards import AwardKind
from turtlebox.game.rules import Prize, Rules
from turtlebox.odds.figures import Odds
from turtlebox.odds.formatting import frequency_text


def _columns() -> list[Column]:
    return [
        Column(tr("Prize"), 120),
        Column(tr("Won for"), 150),
        Column("", 84, tr("Turtles")),
        Column(tr("Cost"), 70),
        Column(tr("How often"), 220),
    ]


class PrizeRow(EditedRow):
    def __init__(self, prize: Prize, currency: str, cost: int | None = None) -> None:
        super().__init__()
        self.name = QLineEdit(prize.name)
        self.award = Choice()
        kinds = {kind.value: kind.label for kind in AwardKind}
        self.award.set_items(kinds | {"": tr("A haul of at least")}, prize.award or "")
        self.turtles = WholeNumber("", prize.turtles or 30, 1, MAX_PRIZE_TURTLES)
        policy = self.turtles.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.turtles.setSizePolicy(policy)
        self.cost = MoneyEdit(currency, cost)
        self.frequency = label()
        self.lay_out((self.name, self.award, self.turtles, self.cost, self.frequency), _columns())

    def keys(self) -> dict[str, object]:
        """Raises BadInputError."""
        if not self.name.text().strip():
            raise BadInputError(tr("Give every prize a name."))
        if award := self.award.value:
            return {"name": self.name.text(), "award": award}
        return {"name": self.name.text(), "turtles": self.turtles.value()}

    def edited(self) -> None:
        self.turtles.setVisible(not self.award.value)
        self.announce(self.name.text(), tr("Remove this prize"))


class PrizeList(EditedList[PrizeRow]):
    def __init__(self) -> None:
        super().__init__(tr("Prizes"), tr("Add a prize"), _columns(), range(MAX_PRIZES + 1))
        self._currency = ""
        self.empty_hint.setText(
            tr("None. A prize is a thing to ship, such as a big turtle for a full family.")
        )

    def keys(self) -> list[dict[str, object]]:
        """The prizes as a rule file would have them. Raises BadInputError."""
        return [line.keys() for line in self.rows]

    def costs(self) -> dict[str, int | None]:
        """Raises BadInputError."""
        return {drop_controls(line.name.text()).strip(): amount_in(line.cost) for line in self.rows}

    def load(self, prizes: Iterable[Prize], currency: str, costs: Mapping[str, int]) -> None:
        self._currency = currency
        self.set_rows(PrizeRow(prize, currency, costs.get(prize.name)) for prize in prizes)

    def new_row(self) -> tuple[PrizeRow, QWidget]:
        taken = {line.name.text() for line in self.rows}
        names = chain([tr("Big turtle")], (tr("Prize {n}", n=n) for n in count(2)))
        name = next(name for name in names if name not in taken)
        line = PrizeRow(Prize(name, AwardKind.FAMILY), self._currency)
        return line, line.name

    def show_frequencies(self, rules: Rules | None, odds: Odds | None) -> None:
        """`rules` are those typed, or None if they have a mistake."""
        for place, line in enumerate(self.rows):
            prize = rules.prizes[place] if rules else None
            impossible = rules and prize and prize.award not in (None, *rules.award_kinds)
            if impossible:
                text = tr("Never: these rules have no such award")
            elif prize and odds:
                often = frequency_text(odds.prizes.get(prize.name, 0))
                text = tr("With {packs} packs: {often}", packs=odds.packs, often=often)
            else:
                text = UNKNOWN
            line.frequency.say(text, "warning" if impossible else "muted")
