"""The price list and the costs, with what each tier is expected to earn."""

from itertools import pairwise

from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import packs_text
from turtlebox.common.money import CURRENCIES, MAX_AMOUNT, currency_of
from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.console.rules.edited_rows import chain_focus, discard, scrolling
from turtlebox.console.rules.tier_row import TierRow, amount_in, tier_headings
from turtlebox.console.widgets.basic import button, card, column, keep_place, label, row, set_role
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import MoneyEdit, captioned
from turtlebox.console.widgets.progress import ProgressBar
from turtlebox.control.controller import Controller
from turtlebox.control.forecast import Question, Simulator
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.files.rule_file import rules_title
from turtlebox.game.play import MAX_PACKS
from turtlebox.game.prices import Costs, PriceList, Tier
from turtlebox.odds.figures import commonest_colour, games_for
from turtlebox.odds.pricing import earnings

_GAMES = 200_000
_MAX_TIERS = 12


class PricesDialog(Dialog):
    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(tr("Prices and costs"), parent, action=tr("Use these prices"))
        self._settings = controller.settings
        sales_settings = controller.settings.get(SalesSettings)
        self._simulator = Simulator(self)
        code = sales_settings.prices.currency
        self.currency = QComboBox()
        for each in dict.fromkeys([*CURRENCIES, code]):
            self.currency.addItem(f"{each}  {currency_of(each).symbol}", each)
        self.currency.setCurrentIndex(self.currency.findData(code))
        self.turtle = MoneyEdit(code, sales_settings.costs.turtle or None)
        self.postage = MoneyEdit(code, sales_settings.costs.postage or None)
        self.fee = QDoubleSpinBox(suffix="%", maximum=99.99, singleStep=0.5)
        self.fee.setValue(sales_settings.costs.fee / 100)
        self.cap = MoneyEdit(code, sales_settings.spending_cap)
        self.reveal = QCheckBox(tr("Show amounts here"))
        self.add_button = button(tr("Add a tier"), self._add, "flat", "plus")
        self.rows: list[TierRow] = []
        self._lines = column(gap=4)
        self.advice = label(wrap=True)
        self._basis = label(role="muted", wrap=True)
        self._progress = ProgressBar(self._simulator)
        keep_place(self._progress)
        self._lay_out()
        self._follow(controller.settings.get(Preferences))
        for tier in sorted(sales_settings.prices.tiers, key=lambda tier: tier.packs):
            self._append(tier)

        for signal in (
            self.currency.currentIndexChanged,
            self.turtle.textChanged,
            self.postage.textChanged,
            self.fee.valueChanged,
            self.reveal.toggled,
        ):
            signal.connect(self._edited)
        self._simulator.changed.connect(self._display)
        self._settings.changed.connect(self._follow)
        self.finished.connect(self._simulator.cancel)
        self._rearranged()

    def apply(self) -> None:
        tiers = sorted((line.tier() for line in self.rows), key=lambda tier: tier.packs)
        for one, other in pairwise(tiers):
            if one.packs == other.packs:
                raise BadInputError(tr("There are two {packs}-pack tiers.", packs=one.packs))
        self._settings.update(
            SalesSettings,
            prices=PriceList(self.currency.currentData(), tuple(tiers)),
            costs=self._costs(),
            spending_cap=amount_in(self.cap) or None,
        )

    def _lay_out(self) -> None:
        fields = row(gap=12)
        for caption, field in (
            (tr("Currency"), self.currency),
            (tr("Cost of a turtle"), self.turtle),
            (tr("Postage per order"), self.postage),
            (tr("Platform's fee"), self.fee),
            (tr("Cap per buyer and stream"), self.cap),
        ):
            fields.addLayout(captioned(caption, field), 1)
        self.cap.setToolTip(tr("Buy warns you when a buyer would spend more. Empty means no cap."))
        title = row(label(tr("Price list"), "heading"), None, self.reveal, self.add_button)
        tiers = card(title, tier_headings(), scrolling(self._lines), self._progress, self.advice)
        self.body.addWidget(card(fields))
        self.body.addWidget(tiers, 1)
        self.body.addWidget(self._basis)
        self.setMinimumWidth(850)
        self.resize(850, 540)

    def _follow(self, section: Section) -> None:
        """The rules may change, or money be hidden, while this is open."""
        if isinstance(section, Preferences):
            self.reveal.setVisible(section.hide_money)
            self.reveal.setChecked(not section.hide_money)
        elif isinstance(section, SalesSettings) and self.isVisible():
            self._edited()

    def _costs(self) -> Costs:
        turtle, postage = amount_in(self.turtle) or 0, amount_in(self.postage) or 0
        return Costs(turtle, postage, round(self.fee.value() * 100))

    def _append(self, tier: Tier) -> None:
        line = TierRow(tier, self.currency.currentData())
        line.changed.connect(self._edited)
        line.removed.connect(self._remove)
        self.rows.append(line)
        self._lines.addWidget(line)

    def _add(self) -> None:
        """Twice the largest tier, at its rate."""
        largest = max(self.rows, key=lambda line: line.packs.value())
        with self.reporting():
            tier = largest.tier()
            packs = min(2 * tier.packs, MAX_PACKS)
            self._append(Tier(packs, min(PriceList(tiers=(tier,)).price(packs), MAX_AMOUNT)))
            self._rearranged()
            self.rows[-1].packs.setFocus()

    def _remove(self, line: TierRow) -> None:
        self.rows.remove(line)
        discard(line, self._lines)
        self._rearranged()

    def _rearranged(self) -> None:
        self.add_button.setEnabled(len(self.rows) < _MAX_TIERS)
        for line in self.rows:
            line.remove.setEnabled(len(self.rows) > 1)
        chain_focus(self.add_button, self.rows)
        self._edited()

    def _question(self, line: TierRow) -> Question:
        rules, packs = self._settings.get(SalesSettings).rules, line.packs.value()
        return Question(rules, commonest_colour(rules), packs, games_for(packs, _GAMES))

    def _edited(self) -> None:
        code = self.currency.currentData()
        for field in (self.turtle, self.postage, self.cap, *(line.price for line in self.rows)):
            field.currency = code
            field.setPlaceholderText(currency_of(code).symbol)
            field.conceal(not self.reveal.isChecked())
        self._basis.setText(
            tr(
                "Simulated under “{name}”, with every buyer wishing for the commonest colour. "
                "Other sizes sell at the rate of the largest tier that they reach.",
                name=rules_title(self._settings.get(SalesSettings).rules),
            )
        )
        self.report("")
        self._simulator.ask(map(self._question, self.rows))

    def _display(self) -> None:
        losing, mistake = [], self._simulator.refusal
        for line in self.rows:
            odds, expected = self._simulator.answer(self._question(line)), None
            try:
                price, costs = line.tier().price, self._costs()
                expected = earnings(odds, price, costs) if odds else None
            except BadInputError as error:
                mistake = mistake or str(error)
            line.display(odds, expected, concealed=not self.reveal.isChecked())
            if expected and expected.loses_money:
                losing.append(packs_text(line.packs.value()))
        self._advise(mistake, losing)

    def _advise(self, mistake: str, losing: list[str]) -> None:
        if mistake:
            advice = mistake
        elif losing:
            advice = tr(
                "Losing money on average: {tiers}. Charge at least the break-even price.",
                tiers=", ".join(losing),
            )
        elif not self._costs().turtle:
            advice = tr("Give the cost of a turtle to see your true margins.")
        else:
            advice = ""
        self.advice.setText(advice)
        set_role(self.advice, "error" if mistake or losing else "warning")
