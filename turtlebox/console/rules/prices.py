"""The rule editor's prizes and costs, and what each tier earns."""

from collections.abc import Iterable, Mapping
from itertools import chain, count

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import UNKNOWN, packs_text
from turtlebox.common.text import drop_controls, tr
from turtlebox.console.rules.edited_rows import Column, EditedList, EditedRow
from turtlebox.console.rules.tier_list import TierList, TierRow
from turtlebox.console.widgets.basic import SPACE, LabelRole, card, column, label, row
from turtlebox.console.widgets.forms import Choice, Percentage, WholeNumber, captioned, on_edit
from turtlebox.console.widgets.money import MoneyEdit, currency_names
from turtlebox.control.forecast import Forecast, Question
from turtlebox.control.settings import SalesSettings
from turtlebox.files.rule_keys import MAX_PRIZE_TURTLES, MAX_PRIZES
from turtlebox.game.awards import AwardKind
from turtlebox.game.prices import Costs
from turtlebox.game.rules import Prize, Rules
from turtlebox.odds.figures import (
    GoodsCosts,
    Odds,
    commonest_wishes,
    earnings,
    frequency_text,
    games_for,
)

_GAMES = (5_000, 200_000)  # A rough answer at once, then a fine one.


def _prize_columns() -> list[Column]:
    return [
        Column(tr("Prize"), 120),
        Column(tr("Won for"), 150),
        Column("", 84, tr("Turtles")),
        Column(tr("Cost"), 70),
        Column(tr("How often"), 220),
    ]


class PrizeRow(EditedRow):
    def __init__(self, prize: Prize, currency: str, cost: int | None = None) -> None:
        super().__init__()
        self.name = QLineEdit(prize.name)
        kinds = {kind.value: kind.label for kind in AwardKind}
        self.award = Choice(items=kinds | {"": tr("A haul of at least")}, value=prize.award or "")
        self.turtles = WholeNumber("", prize.turtles or 30, 1, MAX_PRIZE_TURTLES)
        self.cost = MoneyEdit(currency, cost)
        self.frequency = label()
        fields = self.name, self.award, self.turtles, self.cost, self.frequency
        self.lay_out(fields, _prize_columns())

    def keys(self) -> dict[str, object]:
        """Raises BadInputError."""
        if not self.name.text().strip():
            raise BadInputError(tr("Give every prize a name."))
        if award := self.award.value:
            return {"name": self.name.text(), "award": award}
        return {"name": self.name.text(), "turtles": self.turtles.value()}

    def edited(self) -> None:
        self.turtles.setVisible(not self.award.value)
        self.announce(self.name.text(), tr("Remove this prize"))


class PrizeList(EditedList[PrizeRow]):
    def __init__(self) -> None:
        super().__init__(tr("Prizes"), tr("Add a prize"), _prize_columns(), range(MAX_PRIZES + 1))
        self._currency = ""
        hint = tr("None. A prize is a thing to ship, such as a big turtle for a full family.")
        self.empty_hint.setText(hint)

    def keys(self) -> list[dict[str, object]]:
        """The prizes as a rule file would have them. Raises BadInputError."""
        return [line.keys() for line in self.rows]

    def costs(self) -> dict[str, int | None]:
        """Raises BadInputError."""
        return {drop_controls(line.name.text()).strip(): line.cost.amount() for line in self.rows}

    def load(self, prizes: Iterable[Prize], currency: str, costs: Mapping[str, int]) -> None:
        self._currency = currency
        self.set_rows(PrizeRow(prize, currency, costs.get(prize.name)) for prize in prizes)

    def new_row(self) -> tuple[PrizeRow, QWidget]:
        taken = {line.name.text() for line in self.rows}
        names = chain([tr("Big turtle")], (tr("Prize {n}", n=n) for n in count(2)))
        name = next(name for name in names if name not in taken)
        line = PrizeRow(Prize(name, AwardKind.FAMILY), self._currency)
        return line, line.name

    def show_frequencies(self, rules: Rules | None, odds: Odds | None) -> None:
        """`rules` are those typed, or None if they have a mistake."""
        for place, line in enumerate(self.rows):
            prize = rules.prizes[place] if rules else None
            impossible = rules and prize and prize.award not in (None, *rules.award_kinds)
            if impossible:
                text = tr("Never: these rules have no such award")
            elif prize and odds:
                often = frequency_text(odds.prizes.get(prize.name, 0))
                text = tr("With {packs} packs: {often}", packs=odds.packs, often=often)
            else:
                text = UNKNOWN
            line.frequency.say(text, "warning" if impossible else "muted")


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
        fields = self.turtle, self.postage, self.spending_cap
        amounts = (costs.turtle, costs.postage, terms.spending_cap)
        for field, amount in zip(fields, amounts, strict=True):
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
            turtle=self.turtle.amount() or 0,
            postage=self.postage.amount() or 0,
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
