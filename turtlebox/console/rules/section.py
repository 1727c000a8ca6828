"""The section for rules, prices and costs, which shows their odds and margins as she types."""

import msgspec
from msgspec.structs import asdict, replace
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from turtlebox.common.disk import safe_file_name, write_bytes
from turtlebox.common.errors import TurtleboxError
from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.console.rules.colour_list import ColourList
from turtlebox.console.rules.odds_panel import OddsPanel
from turtlebox.console.rules.prices import Prices
from turtlebox.console.rules.rule_card import RuleCard
from turtlebox.console.settings.form import Advanced, Form, Setting, group, switch
from turtlebox.console.widgets.basic import SPACE, Note, card, label, row
from turtlebox.console.widgets.choosers import file_to_open, file_to_save
from turtlebox.console.widgets.controls import button
from turtlebox.console.widgets.forms import Choice, WholeNumber, captioned, on_edit
from turtlebox.console.widgets.money import show_money_as
from turtlebox.console.window.host import Host
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.files import rule_file
from turtlebox.files.rule_file import PRESETS, preset, preset_title
from turtlebox.files.rule_keys import MAX_REWARD, rules_from
from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.rules import Rules

_MAX_OWN_RULES = 5
_KINDS = "TOML (*.toml)"


class RulesSection(Form):
    """Unlike other settings, these wait for a button: half-typed rules must not be sold."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._forecast = host.controller.playback.forecast
        self._loading, self._mistake = False, ""
        # In this section's own language, which it outlives by a moment.
        self._preset_titled = {preset_title(each): each for each in PRESETS}
        draft = host.rules_draft  # From before a change of language.
        self._saved = self._unedited = host.terms
        # As last typed without a mistake. Its prices and costs outlast a change of preset.
        self._draft = self._saved
        self.prices = Prices(self._forecast)
        self.odds = OddsPanel(self._forecast)
        self.colours = ColourList()
        self.card = RuleCard(self)
        self.below = self.bar = self._apply_bar()
        self.fill(
            self._preset_card(),
            self.prices,
            self._awards_card(),
            card(self.prices.prizes),
            group(tr("Rule card"), self.card),
            Advanced(card(self.colours), self._table_group(), self._details_group()),
        )
        table = self.no_table, self.crossing_lines, self.family_pays_clear
        on_edit(self._edited, self.name, self.reveal, *table, *self.rewards.values())
        self.prices.changed.connect(self._edited)
        self.colours.changed.connect(self._edited)
        self._forecast.answered.connect(self._show_state)
        self.settings.changed.connect(self._follow)
        self._follow(self.settings.get(Preferences))
        self.discard()
        if draft:
            self._draft = draft
            self.load(draft.rules)

    def rules(self) -> Rules:
        """The rules as they are typed, whether they end or not. Raises BadInputError."""
        name = self.name.text()
        return rules_from(
            {
                "name": self._preset_titled.get(name, name),
                "table": "none" if self.no_table.isChecked() else "grid",
                "crossing_lines": "all" if self.crossing_lines.isChecked() else "first",
                "family_pays_clear": self.family_pays_clear.isChecked(),
                "rewards": {key: field.value() for key, field in self.rewards.items()},
                "colours": self.colours.keys(),
                "deals": msgspec.to_builtins(self.prices.tiers.deals()),
                "prizes": self.prices.prizes.keys(),
            }
        )

    def typed(self) -> SalesSettings:
        """The settings as they would be saved. Raises BadInputError."""
        return replace(
            self._saved,
            rules=self.rules(),
            prices=self.prices.tiers.prices(self.prices.currency.value),
            costs=self.prices.costs(self._saved.costs, self.colours.costs()),
            spending_cap=self.prices.spending_cap.amount() or None,
        )

    def load(self, rules: Rules) -> None:
        """Show other rules, with the prices and costs as they are typed."""
        terms, self._loading = replace(self._draft, rules=rules), True
        self.name.setText(preset_title(rules.name) if rules.name in PRESETS else rules.name)
        self.no_table.setChecked(not rules.has_table)
        self.crossing_lines.setChecked(rules.crossing_lines == "all")
        self.family_pays_clear.setChecked(rules.family_pays_clear)
        for key, packs in asdict(rules.rewards).items():
            self.rewards[key].setValue(packs)
        self.colours.load(rules.colours, terms.prices.currency, terms.costs.colours)
        self.prices.load(terms)
        self._loading = False
        self._edited()

    def discard(self) -> None:
        """Go back to what is in force."""
        self._draft = self._saved
        offered = {preset(name): preset_title(name) for name in PRESETS}
        # Her own follow the presets, so that trying one of those loses nothing.
        used = [self._saved.rules, *reversed(self.host.ledger.rule_sets())]
        own = [rules for rules in dict.fromkeys(used) if rules not in offered]
        for number, rules in enumerate(own[:_MAX_OWN_RULES], 1):
            offered[rules] = tr("Yours {n}: {name}", n=number, name=rule_file.rules_title(rules))
        self.presets.set_items(offered)
        self.load(self._saved.rules)
        self._unedited = self._draft  # It may differ from what is saved in the order of its deals.
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        self._edited()

    def hideEvent(self, event: QHideEvent) -> None:
        self._simulate(None)
        if self._changed() and not event.spontaneous():
            warning = tr("Your changes to the rules and prices are not in force yet.")
            self.host.notice.show_refusal(warning)

    def _preset_card(self) -> QWidget:
        self.presets = Choice(tr("Preset"), chosen=self.load, placeholder=tr("Your own rules"))
        self.presets.setFixedWidth(260)
        self.reveal = QCheckBox(tr("Show amounts here"))
        note = tr("New rules apply from the next purchase. Orders already sold keep their own.")
        return card(row(self.presets, (Note(note), 1), self.reveal, gap=SPACE))

    def _awards_card(self) -> QWidget:
        self.rewards = {key: WholeNumber("", 0, 0, MAX_REWARD) for key in Rewards.__struct_fields__}
        fields = row(gap=SPACE)
        for key, field in self.rewards.items():
            field.setPrefix("+")
            field.setToolTip(AwardKind(key).description)
            fields.addLayout(captioned(AwardKind(key).label, field), 1)
        return card(fields, self.odds, title=tr("Packs that each award pays"), gap=SPACE)

    def _table_group(self) -> QWidget:
        self.no_table, self.crossing_lines, self.family_pays_clear = switch(), switch(), switch()
        return group(
            tr("The table"),
            Setting(tr("No table: two of a colour pair at once"), self.no_table),
            Setting(tr("Lines that cross are all paid"), self.crossing_lines),
            Setting(tr("A full family also pays a clear"), self.family_pays_clear),
        )

    def _details_group(self) -> QWidget:
        self.name = QLineEdit()
        self.import_button = button(tr("Import rules…"), self._import, icon_name="open")
        self.export_button = button(tr("Export rules…"), self._export, icon_name="save")
        cap = tr("Buy warns you when a buyer would spend more. Empty means no cap.")
        return group(
            tr("More"),
            Setting(tr("Currency"), self.prices.currency),
            Setting(tr("Cap per buyer and stream"), self.prices.spending_cap, hint=cap),
            Setting(tr("Precision of the odds"), self.odds.precision),
            Setting(tr("Name of the rules"), self.name),
            Setting(tr("Rule file"), self.import_button, self.export_button),
        )

    def _apply_bar(self) -> QWidget:
        self.status = label(wrap=True)
        self.discard_button = button(tr("Discard changes"), self.discard)
        self.apply_button = button(tr("Use these rules and prices"), self._apply, "primary")
        bar = card(row((self.status, 1), self.discard_button, self.apply_button))
        bar.setProperty("role", "floating")
        bar.setParent(self)  # Or showing it would open a window, before the page has placed it.
        return bar

    def _changed(self) -> bool:
        draft, unedited = (replace(each, notice=None) for each in (self._draft, self._unedited))
        return bool(self._mistake) or draft != unedited

    def _follow(self, section: Section) -> None:
        if isinstance(section, Preferences):
            if self.reveal.isHidden() == section.hide_money:
                self.reveal.setChecked(False)
            self.reveal.setHidden(not section.hide_money)
            self._edited()
        elif isinstance(section, SalesSettings):
            self._saved = section
            if not self._changed():
                self.discard()

    def _edited(self) -> None:
        if self._loading:
            return
        concealed = self.host.hide_money and not self.reveal.isChecked()
        show_money_as(self, self.prices.currency.value, concealed=concealed)
        self.prices.concealed = concealed
        has_table = not self.no_table.isChecked()
        for key, field in self.rewards.items():
            field.setEnabled(has_table or AwardKind(key) in Rules(table="none").payouts)
        self.crossing_lines.setEnabled(has_table)
        self.family_pays_clear.setEnabled(has_table)
        try:
            self._draft, self._mistake = self.typed(), ""
        except TurtleboxError as error:
            self._mistake = str(error)
        self.presets.set_value(None if self._mistake else self._draft.rules)
        self._simulate(self._draft if self.isVisible() and not self._mistake else None)
        self._show_state()

    def _simulate(self, terms: SalesSettings | None) -> None:
        self.odds.set_rules(terms.rules if terms else None)
        self.prices.simulate(terms)

    def _show_state(self) -> None:
        problem = self._mistake or self.prices.refusal
        unread = self.settings.fault(SalesSettings)
        if unread:
            unread = tr("Nothing can be sold until you confirm these. {cause}", cause=unread)
        waiting = tr("Not in force yet. {haul}", haul=self.odds.summary)
        self.status.say(problem or unread or waiting, "error" if problem or unread else "")
        self.apply_button.setEnabled(not problem)
        self.export_button.setEnabled(not problem)
        self.bar.setVisible(self._changed() or bool(unread))
        self.host.rules_draft = self._draft if self._changed() else None
        self.host.rules_mistake = self._mistake

    def _apply(self) -> None:
        typed = self.typed()
        checked = replace(typed, rules=rule_file.check_rules(typed.rules))
        if self.settings.fault(SalesSettings) and not self.settings.too_new:
            self.settings.accept_stand_ins()
        self.settings.save(checked)
        self.discard()
        self.host.notice.show_message(tr("These rules and prices are in force."))

    def _import(self) -> None:
        if path := file_to_open(self, tr("Import rules…"), _KINDS):
            self.load(rule_file.load_rules(path))

    def _export(self) -> None:
        rules = rule_file.check_rules(self.rules())
        name = f"{safe_file_name(self.name.text())}.toml"
        if path := file_to_save(self, tr("Export rules…"), name, _KINDS):
            write_bytes(path, rule_file.rules_toml(rules).encode())
