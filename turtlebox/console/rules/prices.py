"""The rule editor's tiers and costs, with what each tier earns."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from turtlebox.common.formatting import packs_text
from turtlebox.common.money import CURRENCIES, currency_of
from turtlebox.common.text import tr
from turtlebox.console.rules.edited_rows import amount_in, on_edit
from turtlebox.console.rules.prize_list import PrizeList
from turtlebox.console.rules.tier_list import TierList, TierRow
from turtlebox.console.widgets.basic import SPACE, LabelRole, card, column, label, row
from turtlebox.console.widgets.forms import Choice, MoneyEdit, Percentage, captioned
from turtlebox.control.forecast import Forecast, Question
from turtlebox.control.settings import SalesSettings
from turtlebox.game.prices import Costs
from turtlebox.odds.figures import Odds, commonest_wishes, games_for
from turtlebox.odds.pricing import GoodsCosts, earnings

_GAMES = (5_000, 200_000)  # A rough answer at once, then a fine one.


def currency_names(in_use: str) -> dict[str, str]:
    return {code: f"{code}  {currency_of(code).symbol}" for code in (*CURRENCIES, in_use)}


def show_money_as(parent: QWidget, currency: str, *, concealed: bool) -> None:
    """Make every field for money in `parent` take this currency."""
    for field in parent.findChildren(MoneyEdit):
        field.currency = currency
        field.setPlaceholderText(currency_of(currency).symbol)
        field.conceal(concealed)


class Prices(QWidget):
    """`prizes`, `currency` and `spending_cap` are for the section to place."""

    changed = Signal()

    def __init__(self, forecast: Forecast) -> None:
        super().__init__()
        self.concealed = False
        self._forecast = forecast
        self._typed: SalesSettings | None = None
        self.tiers, self.prizes = TierList(), PrizeList()
        self.currency = Choice(items=currency_names(code := "CNY"))
        self.turtle, self.postage, self.spending_cap = (MoneyEdit(code) for _ in range(3))
        self.fee = Percentage()
        self.advice = label(wrap=True)
        costs = row(
            (captioned(tr("Cost of a turtle"), self.turtle), 1),
            (captioned(tr("Postage per parcel"), self.postage), 1),
            (captioned(tr("Platform's fee"), self.fee), 1),
            gap=SPACE,
        )
        tiers = card(self.tiers, self.advice)
        self.setLayout(column(tiers, card(costs, title=tr("Your costs")), gap=SPACE))
        on_edit(self.changed, self.currency, self.turtle, self.postage, self.fee, self.spending_cap)
        self.tiers.changed.connect(self.changed)
        self.prizes.changed.connect(self.changed)
        forecast.answered.connect(self._display)

    @property
    def refusal(self) -> str:
        """Why the rules have no odds, once that is known."""
        return next(filter(None, map(self._forecast.refusal, self._questions())), "")

    def load(self, terms: SalesSettings) -> None:
        code, costs = terms.prices.currency, terms.costs
        self.currency.set_items(currency_names(code), code)
        for field, amount in (
            (self.turtle, costs.turtle),
            (self.postage, costs.postage),
            (self.spending_cap, terms.spending_cap),
        ):
            field.currency = code
            field.set_amount(amount or None)
        self.fee.setValue(costs.fee / 100)
        self.tiers.load(terms.rules, terms.prices)
        self.prizes.load(terms.rules.prizes, code, costs.prizes)

    def costs(self, saved: Costs, colours: dict[str, int | None]) -> Costs:
        """Raises BadInputError."""

        def merged(earlier: dict[str, int], typed: dict[str, int | None]) -> dict[str, int]:
            # What these rules no longer have keeps its cost: orders under others may have won it.
            return {key: cost for key, cost in {**earlier, **typed}.items() if cost is not None}

        return Costs(
            turtle=amount_in(self.turtle) or 0,
            postage=amount_in(self.postage) or 0,
            fee=round(self.fee.value() * 100),
            colours=merged(saved.colours, colours),
            prizes=merged(saved.prizes, self.prizes.costs()),
        )

    def simulate(self, typed: SalesSettings | None) -> None:
        """Work out each tier's figures. None blanks them, for a mistake."""
        self._typed = typed
        self._forecast.ask(self, self._questions())
        self._display()

    def _questions(self) -> list[Question]:
        rows = self.tiers.rows if self._typed else []
        return [self._question(line, games) for games in _GAMES for line in rows]

    def _question(self, line: TierRow, games: int) -> Question:
        assert self._typed
        rules, packs = self._typed.rules, line.packs.value()
        costs = GoodsCosts.under(rules, self._typed.costs)
        wishes = commonest_wishes(rules, packs)
        return Question(rules, wishes, packs, games_for(packs, games), costs)

    def _odds(self, line: TierRow) -> Odds | None:
        if not self._typed:
            return None
        answers = (self._forecast.answer(self._question(line, games)) for games in _GAMES[::-1])
        return next(filter(None, answers), None)

    def _display(self) -> None:
        typed, losing = self._typed, []
        for line in self.tiers.rows:
            odds, expected = self._odds(line), None
            if odds and typed and typed.costs != Costs():
                expected = earnings(odds, typed.prices.price(odds.packs), typed.costs)
            line.display(odds, expected, concealed=self.concealed)
            if expected and expected.loses_money:
                losing.append(packs_text(line.packs.value()))
        usual = min(self.tiers.rows, key=lambda line: abs(line.packs.value() - 10), default=None)
        odds = self._odds(usual) if usual else None
        self.prizes.show_frequencies(typed.rules if typed else None, odds)
        self.advice.say(*self._advice(losing))

    def _advice(self, losing: list[str]) -> tuple[str, LabelRole]:
        if losing:
            return tr(
                "Losing money on average: {tiers}. Charge at least the break-even price.",
                tiers=", ".join(losing),
            ), "error"
        if any(line.max_bonus is not None for line in self.tiers.rows):
            return tr(
                "A cap such as +39 counts the bonus packs, apart from free ones and those that "
                "reach “at least”. Type a number of turtles over it for a cap that is never passed."
            ), "warning"
        if self._typed and not self._typed.costs.turtle:
            return tr("Give the cost of a turtle to see your true margins."), "muted"
        return tr(
            "Simulated with every wish used, on the commonest colours. Other sizes get the "
            "rate and the deal of the largest tier that they reach."
        ), "muted"
