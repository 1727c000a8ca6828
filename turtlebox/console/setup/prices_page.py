"""The guide's step for a preset and prices."""

from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import joined
from turtlebox.common.money import CURRENCIES
from turtlebox.common.text import fold, tr
from turtlebox.console.setup.page import Page
from turtlebox.console.widgets.basic import column, label, row
from turtlebox.console.widgets.forms import MoneyEdit, captioned
from turtlebox.console.window.actions import Host
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.files.rule_file import PRESETS, preset, rules_title
from turtlebox.game.deal_texts import terms_lines
from turtlebox.game.play import MAX_PACKS
from turtlebox.game.prices import PriceList, Tier

_COLUMNS = 6


class PricesPage(Page):
    def __init__(self, host: Host) -> None:
        super().__init__(host, tr("Rules and prices"))
        terms = self.settings.get(SalesSettings)
        self._rules = list(dict.fromkeys([*map(preset, PRESETS), terms.rules]))
        self.presets, self.currency = QComboBox(), QComboBox()
        self.presets.addItems([rules_title(rules) for rules in self._rules])
        self.presets.setCurrentIndex(self._rules.index(terms.rules))
        self.currency.addItems(list(dict.fromkeys([*CURRENCIES, terms.prices.currency])))
        self.currency.setCurrentText(terms.prices.currency)
        self._summary = label(role="muted", wrap=True)

        grid, hidden = QGridLayout(), self.settings.get(Preferences).hide_money
        grid.addWidget(label(tr("Packs")), 0, 0)
        grid.addWidget(label(tr("Price")), 1, 0)
        tiers = terms.prices.tiers
        self.tiers: list[tuple[QLineEdit, MoneyEdit]] = []
        for at in range(max(_COLUMNS, len(tiers))):
            tier = tiers[at] if at < len(tiers) else None
            packs = QLineEdit(str(tier.packs) if tier else "")
            price = MoneyEdit(terms.prices.currency, tier.price if tier else None, concealed=hidden)
            price.setPlaceholderText("")
            for line, (field, name) in enumerate(((packs, tr("Packs")), (price, tr("Price")))):
                field.setAccessibleName(f"{name} {at + 1}")
                grid.addWidget(field, line, at + 1)
            self.tiers.append((packs, price))

        choices = row(
            captioned(tr("Rules"), self.presets), captioned(tr("Currency"), self.currency)
        )
        choices.setStretch(0, 1)
        later = tr("Empty a column to drop it. Deals, prizes and your costs are in the Rules menu.")
        self.setLayout(
            column(
                choices,
                self._summary,
                label(tr("What do you sell?"), "heading"),
                grid,
                label(later, "muted", wrap=True),
                None,
                gap=12,
            )
        )
        self.setFocusProxy(self.tiers[0][0])
        self.presets.currentIndexChanged.connect(self._describe_rules)
        self._describe_rules()

    def save(self) -> None:
        currency = self.currency.currentText()
        tiers = [
            _tier(*fields, currency)
            for fields in self.tiers
            if any(each.text().strip() for each in fields)
        ]
        if not tiers:
            raise BadInputError(tr("Enter at least one number of packs with its price."))
        if len({tier.packs for tier in tiers}) < len(tiers):
            raise BadInputError(tr("Two columns have the same number of packs."))
        prices = PriceList(currency, tuple(sorted(tiers, key=lambda tier: tier.packs)))
        rules = self._rules[self.presets.currentIndex()]
        self.settings.update(SalesSettings, rules=rules, prices=prices)

    def _describe_rules(self) -> None:
        rules = self._rules[self.presets.currentIndex()]
        awards = joined(*(f"{kind.label} +{packs}" for kind, packs in rules.payouts.items()))
        self._summary.setText("\n".join([awards, *terms_lines(rules)[:4]]))


def _tier(packs: QLineEdit, price: MoneyEdit, currency: str) -> Tier:
    typed = fold(packs.text()).removesuffix("包")
    if not (typed.isdecimal() and len(typed) < 10 and 1 <= int(typed) <= MAX_PACKS):
        packs.setFocus()
        raise BadInputError(tr("Packs are a whole number from 1 to {most:,}.", most=MAX_PACKS))
    price.currency = currency
    amount = price.amount()
    if amount is None:
        price.setFocus()
        raise BadInputError(tr("Enter the price of {n} packs.", n=int(typed)))
    return Tier(int(typed), amount)
