"""The editor of the rules, prices and costs, with their odds and margins as values change."""

import msgspec
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPushButton, QTabWidget, QWidget

from turtlebox.common.disk import safe_file_name, write_bytes
from turtlebox.common.money import currency_of
from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.console.rules.edited_rows import amount_in
from turtlebox.console.rules.game_page import GamePage
from turtlebox.console.rules.tiers_page import TiersPage
from turtlebox.console.widgets.basic import button, label, row
from turtlebox.console.widgets.choosers import file_to_open, file_to_save, or_any_file
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import MoneyEdit
from turtlebox.control.controller import Controller
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.files.rule_file import (
    PRESETS,
    check_rules,
    load_rules,
    preset,
    preset_title,
    rules_title,
    rules_toml,
)
from turtlebox.files.rule_keys import rules_from
from turtlebox.game.rules import Rules

_MAX_OWN_RULES = 5
_KINDS = "TOML (*.toml)"


class RulesDialog(Dialog):
    """Nothing is in force until its action is pressed."""

    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(tr("Rules and prices"), parent, action=tr("Use these rules and prices"))
        self._settings = controller.settings
        self._loading = True
        # Prices and costs as last typed without a mistake. They outlast a change of preset.
        self._money = saved = controller.settings.get(SalesSettings)
        self.presets = QComboBox(placeholderText=tr("Your own rules"))
        self.presets.setMaximumWidth(320)
        self.presets.setAccessibleName(tr("Preset"))
        self._offered = [preset(name) for name in PRESETS]
        self.presets.addItems([preset_title(name) for name in PRESETS])
        self._offer_own_rules([saved.rules, *reversed(controller.ledger.rule_sets())])
        self.name = QLineEdit()
        self.name.setAccessibleName(tr("Name of the rules"))
        self.import_button = button(tr("Import rules…"), self._import, icon_name="open")
        self.export_button = button(tr("Export rules…"), self._export, icon_name="save")
        self.reveal = QCheckBox(tr("Show amounts here"))
        self.selling, self.game = TiersPage(saved), GamePage()
        self.tabs = QTabWidget()
        self._lay_out()
        self._follow(controller.settings.get(Preferences))

        self.presets.activated.connect(lambda place: self.load(self._offered[place]))
        for signal in (
            self.name.textChanged,
            self.reveal.toggled,
            self.selling.changed,
            self.game.changed,
        ):
            signal.connect(self._edited)
        self.game.colours.refused.connect(self.report)
        self.selling.simulator.changed.connect(self._report_refusal)
        for simulator in (self.selling.simulator, self.game.odds.simulator):
            self.finished.connect(simulator.cancel)
        self._settings.changed.connect(self._follow)
        self.load(saved.rules)

    def rules(self) -> Rules:
        """The rules as they are typed, whether they end or not. Raises BadInputError."""
        name = self.name.text()
        return rules_from(
            {
                "name": {preset_title(each): each for each in PRESETS}.get(name, name),
                "deals": msgspec.to_builtins(self.selling.tiers.deals()),
                "prizes": self.selling.prizes.keys(),
                **self.game.keys(),
            }
        )

    def typed(self) -> SalesSettings:
        """The settings as they would be saved. Raises BadInputError."""
        selling, saved = self.selling, self._settings.get(SalesSettings)
        return replace(
            saved,
            rules=self.rules(),
            prices=selling.tiers.prices(selling.currency.currentData()),
            costs=selling.costs(saved.costs, self.game.colours.costs()),
            spending_cap=amount_in(selling.spending_cap) or None,
        )

    def load(self, rules: Rules) -> None:
        prices, costs = self._money.prices, self._money.costs
        self._loading = True
        self.name.setText(preset_title(rules.name) if rules.name in PRESETS else rules.name)
        self.selling.tiers.load(rules, prices)
        self.selling.prizes.load(rules.prizes, prices.currency, costs.prizes)
        self.game.load(rules, prices.currency, costs.colours)
        self._loading = False
        self._edited()

    def apply(self) -> None:
        typed = self.typed()
        self._settings.save(replace(typed, rules=check_rules(typed.rules)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter after trying a value must not put the rules in force on air."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif isinstance(focused := self.focusWidget(), QPushButton):
            focused.click()

    def _offer_own_rules(self, latest_first: list[Rules]) -> None:
        """After the presets, so that trying one of those loses nothing."""
        own = [rules for rules in dict.fromkeys(latest_first) if rules not in self._offered]
        for number, rules in enumerate(own[:_MAX_OWN_RULES], 1):
            self._offered.append(rules)
            self.presets.addItem(tr("Yours {n}: {name}", n=number, name=rules_title(rules)))

    def _lay_out(self) -> None:
        top = row(
            label(tr("Preset"), "muted"),
            self.presets,
            label(tr("Name of the rules"), "muted"),
            self.name,
            self.import_button,
            self.export_button,
        )
        top.setStretch(3, 1)
        self.tabs.addTab(self.selling, tr("Tiers, prizes and costs"))
        self.tabs.addTab(self.game, tr("Awards, colours and odds"))
        self.tabs.setCornerWidget(self.reveal)
        self.body.addLayout(top)
        self.body.addWidget(self.tabs, 1)
        note = tr("New rules apply from the next purchase. Orders already sold keep their own.")
        self.body.addWidget(label(note, "muted"))
        self.resize(1200, 670)

    def _follow(self, section: Section) -> None:
        """Money may be hidden while this is open."""
        if isinstance(section, Preferences):
            self.reveal.setVisible(section.hide_money)
            self.reveal.setChecked(not section.hide_money)

    def _edited(self) -> None:
        if self._loading:
            return
        code, concealed = self.selling.currency.currentData(), not self.reveal.isChecked()
        for field in self.findChildren(MoneyEdit):
            field.currency = code
            field.setPlaceholderText(currency_of(code).symbol)
            field.conceal(concealed)
        typed = None
        with self.reporting():
            self._money = typed = self.typed()
        rules = typed.rules if typed else None
        self.presets.setCurrentIndex(self._offered.index(rules) if rules in self._offered else -1)
        self._allow_saving(typed is not None)
        self.selling.simulate(typed, concealed=concealed)
        self.game.odds.set_rules(rules)

    def _report_refusal(self) -> None:
        if refusal := self.selling.simulator.refusal:
            self.report(refusal)
            self._allow_saving(False)

    def _allow_saving(self, allowed: bool) -> None:
        self.action_button.setEnabled(allowed)
        self.export_button.setEnabled(allowed)

    def _import(self) -> None:
        if path := file_to_open(self, tr("Import rules…"), or_any_file(_KINDS)):
            with self.reporting():
                self.load(load_rules(path))

    def _export(self) -> None:
        with self.reporting():
            rules = check_rules(self.rules())
            name = f"{safe_file_name(self.name.text())}.toml"
            if path := file_to_save(self, tr("Export rules…"), name, _KINDS):
                write_bytes(path, rules_toml(rules).encode())
