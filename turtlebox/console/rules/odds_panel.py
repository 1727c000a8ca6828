"""The odds of one order under some rules: figures, chart and awards."""

from itertools import chain, zip_longest

from PySide6.QtWidgets import QLabel, QWidget

from turtlebox.common.formatting import UNKNOWN, joined
from turtlebox.common.text import tr
from turtlebox.console.widgets.bar_chart import Bar, BarChart
from turtlebox.console.widgets.basic import GAP, MARGIN, SPACE, Tiles, column, label, row
from turtlebox.console.widgets.forms import Choice, WholeNumber
from turtlebox.control.forecast import Forecast, Question
from turtlebox.game.awards import AwardKind
from turtlebox.game.play import MAX_PACKS
from turtlebox.game.rules import Rules
from turtlebox.odds.figures import (
    PERCENTILES,
    Odds,
    bars,
    commonest_wishes,
    frequency_text,
    games_for,
    mean_text,
    simulated_text,
)

_FIRST_GAMES = 5_000
_MAX_BARS = 64
_EVERY_WISH = "*"  # No colour has this id.


class OddsPanel(QWidget):
    """Gives a rough answer at once, then a fine one. `precision` is for the section to place."""

    def __init__(self, forecast: Forecast) -> None:
        super().__init__()
        self.odds: Odds | None = None
        self._forecast = forecast
        self._rules: Rules | None = None
        self._chosen_wish: str | None = None
        self._questions: list[Question] = []

        self.packs = WholeNumber(tr("Packs bought"), 10, 1, MAX_PACKS)
        self.wish = Choice(tr("Wish"), chosen=self._choose_wish)
        self.wish.setMaximumWidth(220)
        games = {n: tr("{n:,} simulated orders", n=n) for n in (200_000, 1_000_000, 10_000_000)}
        self.precision = Choice(items=games, chosen=self._ask)
        self.mean, self.payback = label(role="figure"), label(role="figure")
        self.typical = label(role="figure")
        self.chart = BarChart(tr("Turtles per order"), tr("These rules have no odds."))
        self.chart.setMinimumHeight(150)
        self.percentiles = {percent: label() for percent in PERCENTILES}
        self._awards = [(label(role="muted"), label()) for _ in AwardKind]
        self.status = label(role="muted")
        self._lay_out()

        self.packs.valueChanged.connect(self._ask)
        forecast.answered.connect(self._display)

    @property
    def summary(self) -> str:
        if not self.odds:
            return ""
        packs, mean = self.odds.packs, self.odds.mean
        return tr(
            "{packs:,} packs would come to {mean:,.1f} turtles on average.", packs=packs, mean=mean
        )

    def set_rules(self, rules: Rules | None) -> None:
        """None shows no odds, for rules with a mistake."""
        if rules:
            self._offer_wishes(rules)
        self._rules = rules
        self._ask()

    def _lay_out(self) -> None:
        figures = row(gap=MARGIN)
        for caption, figure, tip in (
            (tr("Mean turtles"), self.mean, ""),
            (tr("9 in 10 orders"), self.typical, tr("From the 5th to the 95th percentile")),
            (tr("Payback"), self.payback, tr("Bonus packs per pack opened, in the long run")),
        ):
            figures.addLayout(column(label(caption, "muted"), figure, gap=2), 1)
            figure.setToolTip(tip)
            figure.setAccessibleDescription(caption)
        names = label(tr("Share of orders"), "muted"), label(tr("Turtles at most"), "muted")
        percentiles = row(column(*names, gap=2))
        for percent, figure in self.percentiles.items():
            percentiles.addLayout(column(label(f"{percent}%", "muted"), figure, gap=2), 1)
        awards = Tiles(gap=4)
        awards.fill(chain(*self._awards), 2)
        awards.setColumnStretch(1, 1)
        chart = column(label(tr("Turtles per order"), "muted"), self.chart, percentiles, gap=4)
        halves = row((column(figures, awards, None, gap=SPACE), 2), (chart, 3), gap=MARGIN)
        title, packs = label(tr("Odds"), "heading"), label(tr("Packs bought"), "muted")
        heading = row(row(title, packs, gap=MARGIN), self.packs, self.wish, None, self.status)
        self.setLayout(column(heading, halves, gap=SPACE, margins=(0, GAP, 0, 0)))

    def _offer_wishes(self, rules: Rules) -> None:
        """Keeps the operator's choice while the rules have it, else takes the costliest."""
        wishes = {"": tr("No wish")}
        for colour in rules.table_colours:
            wishes[colour.id] = tr("Wishing for {colour}", colour=colour.label)
        costliest = commonest_wishes(rules, 1)[0]
        if any(deal.wishes > 1 for deal in rules.deals):
            wishes[costliest := _EVERY_WISH] = tr("Every wish allowed")
        self.wish.set_items(wishes, self._chosen_wish if self._chosen_wish in wishes else costliest)

    def _choose_wish(self, wish: str) -> None:
        self._chosen_wish = wish
        self._ask()

    def _ask(self) -> None:
        self._questions = []
        if self._rules:
            packs, wish = self.packs.value(), self.wish.value
            wishes: tuple[str, ...] = (wish,) if wish else ()
            if wish == _EVERY_WISH:
                wishes = commonest_wishes(self._rules, packs)
            fine = Question(self._rules, wishes, packs, games_for(packs, self.precision.value))
            rough = fine._replace(games=games_for(packs, _FIRST_GAMES))
            # A large order takes about as long however few are played.
            skip_rough = self._forecast.answer(fine) or 4 * rough.games >= fine.games
            self._questions = [fine] if skip_rough else [rough, fine]
        self._forecast.ask(self, self._questions)
        self._display()

    def _display(self) -> None:
        busy = self._forecast.is_answering(self)
        self.odds = next(filter(None, map(self._forecast.answer, self._questions[::-1])), None)
        simulated = simulated_text(self.odds) if self.odds else ""
        self.status.setText(joined(tr("Simulating…") if busy else "", simulated))
        # The last figures stay, greyed, until the next come: blanks would flicker at each key.
        stale = busy and not self.odds
        for widget in (self.chart, *self._figures()):
            widget.setEnabled(not stale)
        if self.odds and self._rules:
            self._fill(self.odds, self._rules)
        elif not stale:
            self.chart.plot(())
            for figure in self._figures():
                figure.setText(UNKNOWN)

    def _figures(self) -> list[QLabel]:
        large = [self.mean, self.typical, self.payback]
        return [*large, *self.percentiles.values(), *(figure for _, figure in self._awards)]

    def _fill(self, odds: Odds, rules: Rules) -> None:
        low, _, high = odds.typical
        self.mean.setText(f"{odds.mean:,.1f}")
        self.mean.setToolTip(tr("Mean turtles: {mean} (standard error)", mean=mean_text(odds)))
        self.typical.setText(f"{low:,}–{high:,}")
        self.payback.setText(f"{odds.payback:.2f}")
        hauls = bars(odds, _MAX_BARS)
        plotted = [Bar(b.label, 100 * b.share, b.last < low or b.first > high) for b in hauls]
        # Each haul is a unit wide, and stands in the middle of its unit.
        mean = (odds.mean - hauls[0].first + 0.5) / (hauls[0].last - hauls[0].first + 1)
        self.chart.plot(plotted, "{:.3g}%".format, (mean, tr("mean {n:,.1f}", n=odds.mean)))
        for percent, figure in self.percentiles.items():
            figure.setText(f"{odds.percentile(percent):,}")
        for (name, figure), kind in zip_longest(self._awards, rules.award_kinds):
            name.setVisible(bool(kind))
            figure.setVisible(bool(kind))
            if kind:
                name.setText(kind.label)
                figure.setText(frequency_text(odds.awards[kind]))
