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
from turtlebox.console.rules.edited_rows import Column, EditedList, EditedRow, amount_in
from turtlebox.console.widgets.basic import RIGHT, label, set_role
from turtlebox.console.widgets.forms import MoneyEdit, WholeNumber
from turtlebox.files.rule_keys import MAX_CAP, MAX_DEALS, MAX_FREE, MAX_MINIMUM, MAX_WISHES
from turtlebox.game.play import MAX_PACKS
from turtlebox.game.prices import PriceList, Tier
from turtlebox.game.rules import NO_DEAL, Deal, Rules
from turtlebox.odds.figures import Odds
from turtlebox.odds.formatting import percent_text
from turtlebox.odds.pricing import Earnings


def _columns() -> list[Column]:
    return [
        Column(tr("Packs"), 72, tr("A tier holds for orders from this size up to the next")),
        Column(tr("Price"), 92),
        Column(tr("Free packs"), 76),
        Column(tr("Wishes"), 66, tr("How many lucky colours a buyer may name")),
        Column(tr("At least"), 80, tr("Turtles. An order that falls short gets more packs.")),
        Column(tr("At most"), 80, tr("Turtles. With this many, an order wins no more packs.")),
        Column(tr("Typical haul"), 140, tr("The mean, and the range of 9 in 10 orders"), RIGHT),
        Column(tr("Expected margin"), 116, align=RIGHT),
        Column(tr("Chance of a loss"), 116, align=RIGHT),
        Column(tr("Break-even price"), 120, align=RIGHT),
    ]


def _optional(value: int, most: int) -> WholeNumber:
    field = WholeNumber("", value, 0, most)
    field.setSpecialValueText(UNKNOWN)
    return field


class TierRow(EditedRow):
    """`listed`: the rules had a deal of this size, which is kept even if it changes nothing."""

    def __init__(self, deal: Deal, price: int | None, currency: str, *, listed: bool) -> None:
        super().__init__()
        self.listed = listed
        self._loaded = deal
        self.packs = WholeNumber("", deal.packs, 1, MAX_PACKS)
        self.price = MoneyEdit(currency, price)
        self.free = _optional(deal.free_packs, MAX_FREE)
        self.wishes = WholeNumber("", deal.wishes, 1, MAX_WISHES)
        self.minimum = _optional(deal.minimum, MAX_MINIMUM)
        most = 0 if deal.max_bonus is None else deal.packs + deal.free_packs + deal.max_bonus
        self.maximum = _optional(most, MAX_PACKS + MAX_FREE + MAX_CAP)
        figures = [label(UNKNOWN) for _ in range(4)]
        self.turtles, self.margin, self.loss_chance, self.break_even = figures
        terms = (self.free, self.wishes, self.minimum, self.maximum)
        self.lay_out((self.packs, self.price, *terms, *figures), _columns())
        for field in (self.packs, *terms):
            field.valueChanged.connect(self._edited)
        self.price.textChanged.connect(self._edited)
        self._edited()

    def deal(self) -> Deal:
        """Raises BadInputError."""
        packs, free, minimum = self.packs.value(), self.free.value(), self.minimum.value()
        most = self.maximum.value()
        max_bonus = most - packs - free if most else None
        deal = Deal(packs, free, self.wishes.value(), minimum, max_bonus)
        least = max(packs + free, minimum)
        # A rule file may have a cap below its minimum, which the game allows.
        if most and not least <= most <= packs + free + MAX_CAP and deal != self._loaded:
            raise BadInputError(
                tr(
                    "The {packs}-pack tier always gives {least:,} turtles, so “at most” must be "
                    "from {least:,} to {most:,}.",
                    packs=packs,
                    least=least,
                    most=packs + free + MAX_CAP,
                )
            )
        return deal

    def display(self, odds: Odds | None, earnings: Earnings | None, *, concealed: bool) -> None:
        def money(amount: float) -> str:
            return CONCEALED if concealed else format_money(round(amount), self.price.currency)

        low, _, high = odds.typical if odds else (0, 0, 0)
        self.turtles.setText(f"{odds.mean:,.1f} ({low:,}–{high:,})" if odds else UNKNOWN)
        self.margin.setText(money(earnings.margin) if earnings else UNKNOWN)
        self.loss_chance.setText(percent_text(earnings.loss_chance) if earnings else UNKNOWN)
        self.break_even.setText(money(earnings.break_even) if earnings else UNKNOWN)
        set_role(self.margin, ("error" if earnings.loses_money else "good") if earnings else "")

    def _edited(self) -> None:
        self.name_fields(tr("{packs}-pack tier", packs=self.packs.value()), tr("Remove this tier"))
        self.changed.emit()


class TierList(EditedList[TierRow]):
    def __init__(self) -> None:
        super().__init__(tr("Tiers"), tr("Add a tier"), _columns(), range(1, MAX_DEALS + 1))

    def load(self, rules: Rules, prices: PriceList) -> None:
        by_packs = {tier.packs: tier.price for tier in prices.tiers}
        listed = {deal.packs for deal in rules.deals}
        self.set_rows(
            TierRow(
                replace(rules.deal_for(packs), packs=packs),
                by_packs.get(packs),
                prices.currency,
                listed=packs in listed,
            )
            for packs in sorted({*by_packs, *listed})
        )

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
            if line.listed or replace(smaller, packs=deal.packs) != deal
        ]

    def prices(self, currency: str) -> PriceList:
        """A row with a deal may have no price of its own. Raises BadInputError."""
        typed = {line.packs.value(): amount_in(line.price) for line in self.rows}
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
        line = TierRow(Deal(packs), price, currency, listed=False)
        return line, line.packs
