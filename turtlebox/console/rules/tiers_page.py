"""The rule editor's first page: tiers, prizes and costs, with what each tier earns."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from turtlebox.common.formatting import packs_text
from turtlebox.common.money import CURRENCIES, currency_of
from turtlebox.common.text import tr
from turtlebox.console.rules.edited_rows import amount_in
from turtlebox.console.rules.prize_list import PrizeList
from turtlebox.console.rules.tier_list import TierList, TierRow
from turtlebox.console.widgets.basic import card, column, keep_place, label, row, set_role
from turtlebox.console.widgets.forms import MoneyEdit, captioned
from turtlebox.console.widgets.progress import ProgressBar
from turtlebox.control.forecast import Question, Simulator
from turtlebox.control.settings import SalesSettings
from turtlebox.game.prices import Costs
from turtlebox.odds.figures import Odds, commonest_wishes, games_for
from turtlebox.odds.pricing import earnings

_GAMES = (5_000, 200_000)  # A rough answer at once, then a fine one.


class TiersPage(QWidget):
    changed = Signal()

    def __init__(self, saved: SalesSettings) -> None:
        super().__init__()
        self.simulator = Simulator(self)
        self._typed: SalesSettings | None = None
        self._concealed = False
        code = saved.prices.currency
        self.tiers, self.prizes = TierList(), PrizeList()
        self.currency = QComboBox()
        for each in dict.fromkeys([*CURRENCIES, code]):
            self.currency.addItem(f"{each}  {currency_of(each).symbol}", each)
        self.currency.setCurrentIndex(self.currency.findData(code))
        self.turtle = MoneyEdit(code, saved.costs.turtle or None)
        self.postage = MoneyEdit(code, saved.costs.postage or None)
        self.fee = QDoubleSpinBox(suffix="%", maximum=99.99, singleStep=0.5)
        self.fee.setValue(saved.costs.fee / 100)
        self.spending_cap = MoneyEdit(code, saved.spending_cap)
        self.advice = label(wrap=True)
        self._lay_out()

        for signal in (
            self.tiers.changed,
            self.prizes.changed,
            self.currency.currentIndexChanged,
            self.turtle.textChanged,
            self.postage.textChanged,
            self.fee.valueChanged,
            self.spending_cap.textChanged,
        ):
            signal.connect(self.changed)
        self.simulator.changed.connect(self._display)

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

    def simulate(self, typed: SalesSettings | None, *, concealed: bool) -> None:
        """Work out each tier's figures. None blanks them, for a mistake."""
        self._typed, self._concealed = typed, concealed
        rows = self.tiers.rows if typed else []
        self.simulator.ask(self._question(line, games) for games in _GAMES for line in rows)

    def _lay_out(self) -> None:
        costs = row(gap=12)
        for caption, field in (
            (tr("Cost of a turtle"), self.turtle),
            (tr("Postage per parcel"), self.postage),
            (tr("Platform's fee"), self.fee),
            (tr("Currency"), self.currency),
            (tr("Cap per buyer and stream"), self.spending_cap),
        ):
            costs.addLayout(captioned(caption, field), 1)
        self.spending_cap.setToolTip(
            tr("Buy warns you when a buyer would spend more. Empty means no cap.")
        )
        keep_place(progress := ProgressBar(self.simulator, short=True))
        self.tiers.title_row.insertWidget(2, progress)
        layout = column(card(self.tiers, self.advice), card(self.prizes), card(costs))
        layout.setStretch(0, 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _question(self, line: TierRow, games: int) -> Question:
        assert self._typed
        rules, packs = self._typed.rules, line.packs.value()
        return Question(rules, commonest_wishes(rules, packs), packs, games_for(packs, games))

    def _odds(self, line: TierRow) -> Odds | None:
        if not self._typed:
            return None
        answers = (self.simulator.answer(self._question(line, games)) for games in _GAMES[::-1])
        return next(filter(None, answers), None)

    def _display(self) -> None:
        typed, losing = self._typed, []
        for line in self.tiers.rows:
            odds, expected = self._odds(line), None
            if odds and typed:
                expected = earnings(odds, typed.prices.price(odds.packs), typed.costs, typed.rules)
            line.display(odds, expected, concealed=self._concealed)
            if expected and expected.loses_money:
                losing.append(packs_text(line.packs.value()))
        usual = min(self.tiers.rows, key=lambda line: abs(line.packs.value() - 10), default=None)
        odds = self._odds(usual) if usual else None
        self.prizes.show_frequencies(typed.rules if typed else None, odds)
        self._advise(losing)

    def _advise(self, losing: list[str]) -> None:
        if losing:
            set_role(self.advice, "error")
            advice = tr(
                "Losing money on average: {tiers}. Charge at least the break-even price.",
                tiers=", ".join(losing),
            )
        elif self._typed and not self._typed.costs.turtle:
            set_role(self.advice, "warning")
            advice = tr("Give the cost of a turtle to see your true margins.")
        elif any(line.minimum.value() and line.maximum.value() for line in self.tiers.rows):
            set_role(self.advice, "muted")
            advice = tr(
                "Packs given to reach “at least” are outside the cap, so an order that needed "
                "them can pass “at most” by that many."
            )
        else:
            set_role(self.advice, "muted")
            advice = tr(
                "Simulated with every wish used, on the commonest colours. Other sizes get the "
                "rate and the deal of the largest tier that they reach."
            )
        self.advice.setText(advice)
