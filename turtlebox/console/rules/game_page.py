"""The rule editor's second page: the table, the awards and the colours, with their odds."""

from msgspec.structs import asdict
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from turtlebox.common.text import tr
from turtlebox.console.rules.colour_list import ColourList
from turtlebox.console.rules.odds_panel import OddsPanel
from turtlebox.console.widgets.basic import card, column, label, row
from turtlebox.console.widgets.forms import WholeNumber, captioned
from turtlebox.files.rule_keys import MAX_REWARD
from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.rules import Rules

_GAMES = 200_000


class GamePage(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.no_table = QCheckBox(tr("No table: two of a colour pair at once"))
        self.rewards = {key: WholeNumber("", 0, 0, MAX_REWARD) for key in Rewards.__struct_fields__}
        self.crossing_lines = QCheckBox(tr("Lines that cross are all paid"))
        self.family_pays_clear = QCheckBox(tr("A full family also pays a clear"))
        self.colours = ColourList()
        self.odds = OddsPanel(_GAMES)

        rewards = row()
        for key, field in self.rewards.items():
            field.setPrefix("+")
            field.valueChanged.connect(self.changed)
            rewards.addLayout(captioned(AwardKind(key).label, field), 1)
        awards = card(
            row(label(tr("Packs that each award pays"), "heading"), None, self.no_table),
            rewards,
            row(self.crossing_lines, self.family_pays_clear, None, gap=20),
        )
        left = column(awards, card(self.colours))
        left.setStretch(1, 1)
        halves = row(left, card(self.odds))
        halves.setStretch(1, 1)
        self.setLayout(halves)

        for box in (self.no_table, self.crossing_lines, self.family_pays_clear):
            box.toggled.connect(self.changed)
        self.no_table.toggled.connect(self._enable_awards)
        self.colours.changed.connect(self.changed)

    def keys(self) -> dict[str, object]:
        """This page's part of a rule file."""
        return {
            "table": "none" if self.no_table.isChecked() else "grid",
            "crossing_lines": "all" if self.crossing_lines.isChecked() else "first",
            "family_pays_clear": self.family_pays_clear.isChecked(),
            "rewards": {key: field.value() for key, field in self.rewards.items()},
            "colours": self.colours.keys(),
        }

    def load(self, rules: Rules, currency: str, costs: dict[str, int]) -> None:
        self.no_table.setChecked(not rules.has_table)
        for key, packs in asdict(rules.rewards).items():
            self.rewards[key].setValue(packs)
        self.crossing_lines.setChecked(rules.crossing_lines == "all")
        self.family_pays_clear.setChecked(rules.family_pays_clear)
        self.colours.load(rules.colours, currency, costs)

    def _enable_awards(self, no_table: bool) -> None:
        paid = Rules(table="none").payouts
        for key, field in self.rewards.items():
            field.setEnabled(not no_table or AwardKind(key) in paid)
        for box in (self.crossing_lines, self.family_pays_clear):
            box.setEnabled(not no_table)
