"""One tier of the price list, with what it is expected to earn."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import (
    CONCEALED,
    UNKNOWN,
)
from turtlebox.common.money import format_money
from turtlebox.common.text import tr
from turtlebox.console.rules.edited_rows import cell
from turtlebox.console.widgets.basic import describe, icon_button, row, set_role
from turtlebox.console.widgets.forms import MoneyEdit, WholeNumber
from turtlebox.game.play import MAX_PACKS
from turtlebox.game.prices import Tier
from turtlebox.odds.figures import Odds
from turtlebox.odds.formatting import percent_text
from turtlebox.odds.pricing import Earnings

_PACKS, _PRICE, _FIGURE = 80, 110, 124


def tier_headings() -> QBoxLayout:
    figures = (
        tr("Mean turtles"),
        tr("Expected margin"),
        tr("Chance of a loss"),
        tr("Break-even price"),
    )
    return row(
        cell(tr("Packs bought"), _PACKS, "muted"),
        cell(tr("Tier price"), _PRICE, "muted"),
        *(cell(heading, _FIGURE, "muted", right=True) for heading in figures),
        None,
    )


def amount_in(field: MoneyEdit) -> int | None:
    """Raises BadInputError with the field's name."""
    try:
        return field.amount()
    except BadInputError as error:
        raise BadInputError(f"{field.accessibleName()}: {error}") from None


class TierRow(QWidget):
    changed = Signal()
    removed = Signal(QWidget)

    def __init__(self, tier: Tier, currency: str) -> None:
        super().__init__()
        self.packs = WholeNumber(tr("Packs bought"), tier.packs, 1, MAX_PACKS)
        self.packs.setFixedWidth(_PACKS)
        self.price = MoneyEdit(currency, tier.price)
        self.price.setFixedWidth(_PRICE)
        figures = [cell(UNKNOWN, _FIGURE, right=True) for _ in range(4)]
        self.turtles, self.margin, self.loss_chance, self.break_even = figures
        self.remove = icon_button("close", lambda: self.removed.emit(self))
        describe(self.remove, tr("Remove this tier"))
        self.setLayout(row(self.packs, self.price, *figures, None, self.remove))
        self.packs.valueChanged.connect(self._name_price)
        self.packs.valueChanged.connect(self.changed)
        self.price.textChanged.connect(self.changed)
        self._name_price()

    def tier(self) -> Tier:
        """Raises BadInputError."""
        price = amount_in(self.price)
        if price is None:
            raise BadInputError(tr("Give the {packs}-pack tier a price.", packs=self.packs.value()))
        return Tier(self.packs.value(), price)

    def display(self, odds: Odds | None, earnings: Earnings | None, *, concealed: bool) -> None:
        def money(amount: float) -> str:
            return CONCEALED if concealed else format_money(round(amount), self.price.currency)

        self.turtles.setText(f"{odds.mean:,.1f}" if odds else UNKNOWN)
        self.margin.setText(money(earnings.margin) if earnings else UNKNOWN)
        self.loss_chance.setText(percent_text(earnings.loss_chance) if earnings else UNKNOWN)
        self.break_even.setText(money(earnings.break_even) if earnings else UNKNOWN)
        set_role(self.margin, ("error" if earnings.loses_money else "good") if earnings else "")

    def _name_price(self) -> None:
        self.price.setAccessibleName(tr("Price of the {packs}-pack tier", packs=self.packs.value()))
