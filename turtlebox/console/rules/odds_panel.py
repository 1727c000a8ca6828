"""The odds of one order under some rules: figures, chart and awards."""

from itertools import zip_longest

from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QWidget

from turtlebox.common.formatting import UNKNOWN
from turtlebox.common.text import tr
from turtlebox.console.rules.haul_chart import HaulChart
from turtlebox.console.widgets.basic import button, column, keep_place, label, row
from turtlebox.console.widgets.forms import WholeNumber, captioned
from turtlebox.console.widgets.progress import ProgressBar
from turtlebox.console.widgets.swatches import turtle_icon
from turtlebox.control.forecast import Question, Simulator
from turtlebox.game.awards import AwardKind
from turtlebox.game.play import MAX_PACKS
from turtlebox.game.rules import Rules
from turtlebox.odds.figures import PERCENTILES, Odds, commonest_wishes, games_for
from turtlebox.odds.formatting import (
    frequency_text,
    mean_text,
    simulated_text,
)

_FIRST_GAMES = 5_000
_EVERY_WISH = "*"  # No colour has this id.


class OddsPanel(QWidget):
    """Gives a rough answer at once, then a fine one. `controls` takes more fields."""

    def __init__(self, games: int) -> None:
        super().__init__()
        self.odds: Odds | None = None
        self.simulator = Simulator(self)
        self._games = games
        self._rules: Rules | None = None
        self._chosen_wish: str | None = None
        self._questions: list[Question] = []

        self.packs = WholeNumber("", 10, 1, MAX_PACKS)
        self.wish = QComboBox()
        self.wish.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.wish.setMinimumContentsLength(12)
        self.controls = row(
            captioned(tr("Packs bought"), self.packs),
            captioned(tr("Lucky colour"), self.wish),
            None,
        )
        self.mean, self.payback = label(role="figure"), label(role="figure")
        self.typical = label(role="figure")
        self.chart = HaulChart()
        self.percentiles = {percent: label() for percent in PERCENTILES}
        self._awards = [(label(role="muted"), label()) for _ in AwardKind]
        self.status = label(role="muted")
        self.progress = ProgressBar(self.simulator)
        keep_place(self.progress)
        self.stop_button = button("", self._stop_or_go_on)
        keep_place(self.stop_button)
        self._lay_out()

        self.packs.valueChanged.connect(self._ask)
        self.wish.activated.connect(self._choose_wish)
        self.simulator.changed.connect(self._display)

    def set_rules(self, rules: Rules | None) -> None:
        """None shows no odds, for rules with a mistake."""
        if rules:
            self._offer_wishes(rules)
        self._rules = rules
        self._ask()

    def set_games(self, games: int) -> None:
        self._games = games
        self._ask()

    def _lay_out(self) -> None:
        figures = row(gap=20)
        for caption, figure, tip in (
            (tr("Mean turtles"), self.mean, tr("With its standard error")),
            (tr("9 in 10 orders"), self.typical, tr("From the 5th to the 95th percentile")),
            (tr("Payback"), self.payback, tr("Bonus packs per pack opened, in the long run")),
        ):
            figures.addLayout(column(label(caption, "muted"), figure, gap=2))
            figure.setToolTip(tip)
            figure.setAccessibleDescription(caption)
        figures.addStretch()
        percentiles = row(
            column(
                label(tr("Share of orders"), "muted"), label(tr("Turtles at most"), "muted"), gap=2
            )
        )
        for percent, figure in self.percentiles.items():
            percentiles.addLayout(column(label(f"{percent}%", "muted"), figure, gap=2), 1)
        awards = QGridLayout()
        awards.setVerticalSpacing(2)
        for place, (name, figure) in enumerate(self._awards):
            line, half = divmod(place, 2)
            awards.addWidget(name, line, 2 * half)
            awards.addWidget(figure, line, 2 * half + 1)
            awards.setColumnStretch(2 * half + 1, 1)
        footer = row(self.status, self.progress, self.stop_button)
        footer.setStretch(1, 1)
        self.setLayout(column(self.controls, figures, self.chart, percentiles, awards, footer))

    def _offer_wishes(self, rules: Rules) -> None:
        """Keeps the operator's choice while the rules have it, else takes the costliest."""
        self.wish.clear()
        self.wish.addItem(tr("No wish"), "")
        for colour in rules.table_colours:
            self.wish.addItem(turtle_icon(colour), colour.label, colour.id)
        costliest = commonest_wishes(rules, 1)[0]
        if any(deal.wishes > 1 for deal in rules.deals):
            self.wish.addItem(tr("Every wish allowed"), costliest := _EVERY_WISH)
        chosen = self.wish.findData(self._chosen_wish) if self._chosen_wish is not None else -1
        self.wish.setCurrentIndex(chosen if chosen >= 0 else self.wish.findData(costliest))

    def _choose_wish(self) -> None:
        self._chosen_wish = self.wish.currentData()
        self._ask()

    def _ask(self) -> None:
        self._questions = []
        if self._rules:
            packs, wish = self.packs.value(), self.wish.currentData()
            wishes: tuple[str, ...] = (wish,) if wish else ()
            if wish == _EVERY_WISH:
                wishes = commonest_wishes(self._rules, packs)
            fine = Question(self._rules, wishes, packs, games_for(packs, self._games))
            rough = fine._replace(games=games_for(packs, _FIRST_GAMES))
            # A large order takes about as long however few are played.
            skip_rough = self.simulator.answer(fine) or 4 * rough.games >= fine.games
            self._questions = [fine] if skip_rough else [rough, fine]
        self.simulator.ask(self._questions)

    def _stop_or_go_on(self) -> None:
        if self.simulator.busy:
            self.simulator.cancel()
        else:
            self._ask()

    def _display(self) -> None:
        answers = [self.simulator.answer(question) for question in self._questions]
        busy, refusal = self.simulator.busy, self.simulator.refusal
        stopped = bool(answers) and not (busy or refusal or answers[-1])
        self.odds = next(filter(None, reversed(answers)), None)
        self.stop_button.setText(tr("Stop simulating") if busy else tr("Simulate again"))
        self.stop_button.setVisible(busy or stopped)
        if self.odds:
            self.status.setText(simulated_text(self.odds))
        else:
            self.status.setText(tr("Simulating…") if busy else "")
        # The last figures stay, greyed, until the next come: blanks would flicker at each key.
        stale = busy and not (self.odds or refusal)
        for widget in (self.chart, *self._figures()):
            widget.setEnabled(not stale)
        if self.odds and self._rules:
            self._fill(self.odds, self._rules)
        elif not stale:
            self.chart.set_odds(
                None, tr("Stopped.") if stopped else tr("These rules have no odds.")
            )
            for figure in self._figures():
                figure.setText(UNKNOWN)

    def _figures(self) -> list[QLabel]:
        large = [self.mean, self.typical, self.payback]
        return [*large, *self.percentiles.values(), *(figure for _, figure in self._awards)]

    def _fill(self, odds: Odds, rules: Rules) -> None:
        low, _, high = odds.typical
        self.mean.setText(mean_text(odds))
        self.typical.setText(f"{low:,}–{high:,}")
        self.payback.setText(f"{odds.payback:.2f}")
        self.chart.set_odds(odds)
        for percent, figure in self.percentiles.items():
            figure.setText(f"{odds.percentile(percent):,}")
        for (name, figure), kind in zip_longest(self._awards, rules.award_kinds):
            name.setVisible(bool(kind))
            figure.setVisible(bool(kind))
            if kind:
                name.setText(kind.label)
                figure.setText(frequency_text(odds.awards[kind]))
