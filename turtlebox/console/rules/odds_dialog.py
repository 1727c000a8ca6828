"""The odds of the rules in force, or of a preset."""

from PySide6.QtWidgets import QComboBox, QWidget

from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.console.rules.odds_panel import OddsPanel
from turtlebox.console.widgets.basic import card
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import captioned
from turtlebox.control.controller import Controller
from turtlebox.control.settings import SalesSettings
from turtlebox.files.rule_file import PRESETS, preset, preset_title, rules_title

_GAMES = (100_000, 1_000_000, 10_000_000)


class OddsDialog(Dialog):
    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(tr("Odds"), parent)
        self._settings = controller.settings
        self.rules = QComboBox()
        self.rules.addItems(["", *map(preset_title, PRESETS)])
        self.rules.setMaximumWidth(300)
        self.precision = QComboBox()
        self.precision.addItems([tr("Quick estimate"), tr("Fine estimate"), tr("Finest estimate")])
        self.precision.setCurrentIndex(1)
        self.panel = OddsPanel(_GAMES[1])
        self.panel.controls.insertLayout(0, captioned(tr("House rules"), self.rules))
        self.panel.controls.addLayout(captioned(tr("Precision"), self.precision))
        self.body.addWidget(card(self.panel))
        self.setTabOrder(self.rules, self.panel.packs)
        self.setTabOrder(self.panel.packs, self.panel.wish)
        self.setTabOrder(self.panel.wish, self.precision)
        self.resize(780, 600)

        self.rules.currentIndexChanged.connect(self._show_rules)
        self.precision.currentIndexChanged.connect(self._set_precision)
        self.panel.simulator.changed.connect(self._report_refusal)
        self._settings.changed.connect(self._follow)
        self.finished.connect(self.panel.simulator.cancel)
        self._show_rules()

    def _follow(self, section: Section) -> None:
        if isinstance(section, SalesSettings):
            self._show_rules()

    def _show_rules(self) -> None:
        in_force, place = self._settings.get(SalesSettings).rules, self.rules.currentIndex()
        self.rules.setItemText(0, tr("In force: {name}", name=rules_title(in_force)))
        self.panel.set_rules(preset(PRESETS[place - 1]) if place else in_force)

    def _set_precision(self, place: int) -> None:
        self.panel.set_games(_GAMES[place])

    def _report_refusal(self) -> None:
        self.report(self.panel.simulator.refusal)
