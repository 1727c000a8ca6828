"""The rule editor's table of tiers: each size's price and deal, and what it is expected to earn.

The rules keep deals and the settings keep prices. A row stands for either or both.
"""

from itertools import pairwise

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import CONCEALED, UNKNOWN
from turtlebox.common.money import MAX_AMOUNT, format_money
from turtlebox.common.text import tr
from turtlebox.console.rules.edited_rows import Column, EditedList, EditedRow
from turtlebox.console.widgets.basic import RIGHT, label, set_role
from turtlebox.console.widgets.forms import WholeNumber
from turtlebox.console.widgets.money import MoneyEdit
from turtlebox.files.rule_keys import MAX_DEALS, MAX_FREE, MAX_MAXIMUM, MAX_MINIMUM, MAX_WISHES
from turtlebox.game.play import MAX_PACKS
from turtlebox.game.prices import PriceList, Tier
from turtlebox.game.rules import NO_DEAL, Deal, Rules
from turtlebox.odds.figures import Earnings, Odds, percent_text

_TYPED_COLUMNS = 6


def _columns() -> list[Column]:
    return [
        Column(tr("Packs"), 60, tr("A tier holds for orders from this size up to the next")),
        Column(tr("Price"), 70),
        Column(tr("Free packs"), 58),
        Column(tr("Wishes"), 52, tr("How many colours a buyer may wish for")),
        Column(tr("At least"), 60, tr("Turtles. An order that falls short gets more packs.")),
        Column(tr("At most"), 60, tr("Turtles. An order of this size never gets more.")),
        Column(tr("Typical haul"), 100, tr("The mean, and the range of 9 in 10 orders"), RIGHT),
        Column(tr("Margin"), 64, tr("The mean, for an order that is sent alone"), RIGHT),
        Column(tr("Chance of a loss"), 70, align=RIGHT),
        Column(tr("Break-even price"), 72, align=RIGHT),
    ]


def _resized(deal: Deal, packs: int) -> Deal:
    """The terms that `deal` gives an order of `packs`, as a deal of that size."""
    maximum = deal.maximum and min(deal.maximum + packs - deal.packs, MAX_MAXIMUM)
    return replace(deal, packs=packs, maximum=maximum)


class TierRow(EditedRow):
    """`listed`: the rules had a deal of this size, which is kept even if it changes nothing.

    A rule file's `max_bonus` is kept too, until “at most” is typed over it.
    """

    def __init__(self, packs: int, price: int | None, currency: str, columns: int) -> None:
        super().__init__()
        self.listed = False
        self.max_bonus: int | None = None
        self.packs = WholeNumber("", packs, 1, MAX_PACKS)
        self.price = MoneyEdit(currency, price)
        self.free = WholeNumber("", 0, 0, MAX_FREE, lowest=UNKNOWN)
        self.wishes = WholeNumber("", 1, 1, MAX_WISHES)
        self.minimum = WholeNumber("", 0, 0, MAX_MINIMUM, lowest=UNKNOWN)
        self.maximum = WholeNumber("", 0, 0, MAX_MAXIMUM, lowest=UNKNOWN)
        figures = [label(UNKNOWN) for _ in range(4)]
        self.turtles, self.margin, self.loss_chance, self.break_even = figures
        terms = (self.free, self.wishes, self.minimum, self.maximum)
        self.maximum.valueChanged.connect(lambda: self._set_max_bonus(None))
        self.lay_out((self.packs, self.price, *terms, *figures)[:columns], _columns()[:columns])

    def load_deal(self, rules: Rules) -> None:
        packs = self.packs.value()
        deal = _resized(rules.deal_for(packs), packs)
        self.listed = any(each.packs == packs for each in rules.deals)
        self.free.setValue(deal.free_packs)
        self.wishes.setValue(deal.wishes)
        self.minimum.setValue(deal.minimum)
        self.maximum.setValue(deal.maximum or 0)
        self._set_max_bonus(deal.max_bonus)

    def deal(self) -> Deal:
        """Raises BadInputError."""
        packs, free, minimum = self.packs.value(), self.free.value(), self.minimum.value()
        maximum, least = self.maximum.value() or None, max(packs + free, minimum)
        if maximum and maximum < least:
            raise BadInputError(
                tr(
                    "The {packs}-pack tier always gives {least:,} turtles, so “at most” cannot "
                    "be less.",
                    packs=packs,
                    least=least,
                )
            )
        return Deal(packs, free, self.wishes.value(), minimum, self.max_bonus, maximum)

    def display(self, odds: Odds | None, earnings: Earnings | None, *, concealed: bool) -> None:
        def money(amount: float) -> str:
            return CONCEALED if concealed else format_money(round(amount), self.price.currency)

        low, _, high = odds.typical if odds else (0, 0, 0)
        self.turtles.setText(f"{odds.mean:,.1f} ({low:,}–{high:,})" if odds else UNKNOWN)
        self.margin.setText(money(earnings.margin) if earnings else UNKNOWN)
        self.loss_chance.setText(percent_text(earnings.loss_chance) if earnings else UNKNOWN)
        self.break_even.setText(money(earnings.break_even) if earnings else UNKNOWN)
        set_role(self.margin, ("error" if earnings.loses_money else "good") if earnings else "")

    def _set_max_bonus(self, packs: int | None) -> None:
        self.max_bonus = packs
        self.maximum.setSpecialValueText(UNKNOWN if packs is None else f"+{packs}")

    def edited(self) -> None:
        self.announce(tr("{packs}-pack tier", packs=self.packs.value()), tr("Remove this tier"))


class TierList(EditedList[TierRow]):
    def __init__(self, *, with_figures: bool = True) -> None:
        self._columns = len(_columns()) if with_figures else _TYPED_COLUMNS
        columns, counts = _columns()[: self._columns], range(1, MAX_DEALS + 1)
        super().__init__(tr("Prices and deals"), tr("Add a tier"), columns, counts)

    def load(self, rules: Rules, prices: PriceList) -> None:
        self.set_rows(
            TierRow(tier.packs, tier.price, prices.currency, self._columns)
            for tier in sorted(prices.tiers, key=lambda tier: tier.packs)
        )
        self.load_deals(rules)

    def load_deals(self, rules: Rules) -> None:
        """Keeps the prices as they are typed, and adds a row for a deal of any other size."""
        rows = {line.packs.value(): line for line in self.rows if line.price.text()}
        for deal in rules.deals:
            if deal.packs not in rows:
                currency = self.rows[0].price.currency
                rows[deal.packs] = TierRow(deal.packs, None, currency, self._columns)
        for line in rows.values():
            line.load_deal(rules)
        self.set_rows([rows[packs] for packs in sorted(rows)] or self.rows[:])

    def deals(self) -> list[Deal]:
        """One for each row whose terms are not those of the size below. Raises BadInputError."""
        rows = sorted(self.rows, key=lambda line: line.packs.value())
        deals = [line.deal() for line in rows]
        for one, other in pairwise(deals):
            if one.packs == other.packs:
                raise BadInputError(tr("There are two {packs}-pack tiers.", packs=one.packs))
        return [
            deal
            for line, smaller, deal in zip(rows, [NO_DEAL, *deals], deals, strict=False)
            if line.listed or _resized(smaller, deal.packs) != deal
        ]

    def prices(self, currency: str) -> PriceList:
        """A row with a deal may have no price of its own. Raises BadInputError."""
        typed = {line.packs.value(): line.price.amount() for line in self.rows}
        tiers = [Tier(packs, price) for packs, price in sorted(typed.items()) if price is not None]
        optional = {deal.packs for deal in self.deals()} if tiers else set()
        for packs, price in typed.items():
            if price is None and packs not in optional:
                raise BadInputError(tr("Give the {packs}-pack tier a price.", packs=packs))
        return PriceList(currency, tuple(tiers))

    def new_row(self) -> tuple[TierRow, QWidget]:
        """Twice the largest tier, at its rate."""
        largest = max(self.rows, key=lambda line: line.packs.value())
        packs, currency = min(2 * largest.packs.value(), MAX_PACKS), largest.price.currency
        try:
            price = min(self.prices(currency).price(packs), MAX_AMOUNT)
        except BadInputError:
            price = None
        line = TierRow(packs, price, currency, self._columns)
        return line, line.packs
