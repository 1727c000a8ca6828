"""The editor of the house rules, with their odds as values change."""

from msgspec.structs import asdict
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPushButton, QWidget

from turtlebox.common.disk import safe_file_name, write_bytes
from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.console.rules.colour_list import ColourList
from turtlebox.console.rules.odds_panel import OddsPanel
from turtlebox.console.widgets.basic import button, card, column, label, row
from turtlebox.console.widgets.choosers import file_to_open, file_to_save, or_any_file
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import WholeNumber, captioned
from turtlebox.control.controller import Controller
from turtlebox.control.settings import SalesSettings
from turtlebox.files.rule_file import (
    PRESETS,
    check_rules,
    load_rules,
    preset,
    preset_title,
    rules_toml,
)
from turtlebox.files.rule_keys import MAX_REWARD, rules_from
from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.rules import Rules

_GAMES = 200_000
_KINDS = "TOML (*.toml)"


class RulesDialog(Dialog):
    """Nothing is in force until its action is pressed."""

    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(tr("House rules"), parent, action=tr("Use these rules"))
        self._settings = controller.settings
        self._loading = False
        self.presets = QComboBox()
        self.presets.addItems([preset_title(name) for name in PRESETS])
        self.presets.setPlaceholderText(tr("Your own rules"))
        self.name = QLineEdit()
        self.import_button = button(tr("Import rules…"), self._import, icon_name="open")
        self.export_button = button(tr("Export rules…"), self._export, icon_name="save")
        self.rewards = {key: WholeNumber("", 0, 0, MAX_REWARD) for key in Rewards.__struct_fields__}
        self.crossing_lines = QCheckBox(tr("Lines that cross are all paid"))
        self.family_pays_clear = QCheckBox(tr("A full family also pays a clear"))
        self.colours = ColourList()
        self.panel = OddsPanel(_GAMES)
        self._lay_out()

        self.presets.activated.connect(self._choose_preset)
        for signal in (
            self.name.textChanged,
            *(field.valueChanged for field in self.rewards.values()),
            self.crossing_lines.toggled,
            self.family_pays_clear.toggled,
            self.colours.changed,
        ):
            signal.connect(self._edited)
        self.panel.simulator.changed.connect(self._report_refusal)
        self.finished.connect(self.panel.simulator.cancel)
        self.load(self._settings.get(SalesSettings).rules)

    def rules(self) -> Rules:
        """The rules as they are typed, whether they end or not. Raises BadInputError."""
        return rules_from(
            {
                "name": self.name.text(),
                "crossing_lines": "all" if self.crossing_lines.isChecked() else "first",
                "family_pays_clear": self.family_pays_clear.isChecked(),
                "rewards": {key: field.value() for key, field in self.rewards.items()},
                "colours": self.colours.keys(),
            }
        )

    def load(self, rules: Rules) -> None:
        self._loading = True
        self.name.setText(rules.name)
        for key, packs in asdict(rules.rewards).items():
            self.rewards[key].setValue(packs)
        self.crossing_lines.setChecked(rules.crossing_lines == "all")
        self.family_pays_clear.setChecked(rules.family_pays_clear)
        self.colours.set_colours(rules.colours)
        self._loading = False
        self._edited()

    def apply(self) -> None:
        self._settings.update(SalesSettings, rules=check_rules(self.rules()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter after trying a value must not put the rules in force on air."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focused := self.focusWidget(), QPushButton):
            focused.click()

    def _lay_out(self) -> None:
        files = column(None, row(self.import_button, self.export_button))
        top = row(
            captioned(tr("Preset"), self.presets),
            captioned(tr("Name of the rules"), self.name),
            files,
        )
        top.setStretch(1, 1)
        rewards = row()
        for key, field in self.rewards.items():
            field.setPrefix("+")
            rewards.addLayout(captioned(AwardKind(key).label, field), 1)
        awards = card(
            label(tr("Packs that each award pays"), "heading"),
            rewards,
            row(self.crossing_lines, self.family_pays_clear, None, gap=20),
        )
        left = column(awards, card(self.colours))
        left.setStretch(1, 1)
        halves = row(left, card(self.panel))
        halves.setStretch(1, 1)
        self.body.addLayout(top)
        self.body.addLayout(halves, 1)
        note = tr("New rules apply from the next purchase. Orders already sold keep their own.")
        self.body.addWidget(label(note, "muted"))
        self.resize(1120, 660)

    def _choose_preset(self, place: int) -> None:
        self.load(preset(PRESETS[place]))

    def _edited(self) -> None:
        if self._loading:
            return
        try:
            rules, mistake = self.rules(), ""
        except BadInputError as error:
            rules, mistake = None, str(error)
        presets = [preset(name) for name in PRESETS]
        self.presets.setCurrentIndex(presets.index(rules) if rules in presets else -1)
        self.panel.set_rules(rules)
        self._refuse(mistake)

    def _report_refusal(self) -> None:
        if refusal := self.panel.simulator.refusal:
            self._refuse(refusal)

    def _refuse(self, cause: str) -> None:
        self.report(cause)
        self.action_button.setEnabled(not cause)
        self.export_button.setEnabled(not cause)

    def _import(self) -> None:
        if path := file_to_open(self, tr("Import rules…"), or_any_file(_KINDS)):
            with self.reporting():
                self.load(load_rules(path))

    def _export(self) -> None:
        with self.reporting():
            rules = check_rules(self.rules())
            name = f"{safe_file_name(rules.name)}.toml"
            if path := file_to_save(self, tr("Export rules…"), name, _KINDS):
                write_bytes(path, rules_toml(rules).encode())
