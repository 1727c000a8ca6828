"""`turtlebox odds`: simulates many orders of one size."""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from turtlebox.cli.commands.play import add_order_options
from turtlebox.cli.parser import Parser, answer, whole_number
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.files.receipt import rules_lines
from turtlebox.files.rule_file import load_rules
from turtlebox.game.play import check_packs
from turtlebox.game.rules import Rules
from turtlebox.odds import formatting
from turtlebox.odds.figures import PERCENTILES, Odds

_MAX_BARS = 44
_BAR_WIDTH = 44


def register(parser: Parser) -> None:
    command = parser.command("odds", tr("simulate how many turtles an order gets"), _run)
    add_order_options(command)
    command.add_argument(
        "--games",
        metavar="G",
        type=whole_number,
        help=tr("orders to simulate; default: 1,000,000, fewer where orders run long"),
    )
    command.add_argument(
        "--seed", metavar="INT", type=whole_number, help=tr("makes the simulation repeat")
    )


def _run(args: argparse.Namespace) -> int:
    from turtlebox.odds.simulate import default_games, simulate

    packs, rules = check_packs(args.packs), load_rules(args.rules)
    wishes = rules.parse_wishes(args.lucky, packs)
    games = default_games(rules, wishes, packs) if args.games is None else args.games
    with _progress_line() as progress:
        odds = simulate(rules, wishes, packs, games=games, seed=args.seed, progress=progress)
    return answer(args, odds.as_json(), *_report(odds, rules, wishes))


@contextmanager
def _progress_line() -> Iterator[Progress]:
    """Shows a long run's progress on a terminal, and wipes it at the end."""
    due = time.monotonic() + 1

    def show(share: float) -> None:
        nonlocal due
        if time.monotonic() > due and sys.stderr.isatty():
            due = time.monotonic() + 0.2
            print(f"\r{share:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if sys.stderr.isatty():
            print("\r    \r", end="", file=sys.stderr, flush=True)


def _report(odds: Odds, rules: Rules, wishes: tuple[str, ...]) -> Iterator[str]:

    yield from rules_lines(rules, wishes)
    yield tr("Packs bought: {packs}", packs=odds.packs)
    yield ""
    yield formatting.simulated_text(odds)
    yield tr("Mean turtles: {mean} (standard error)", mean=formatting.mean_text(odds))
    percentiles = " · ".join(f"{each}% ≤ {odds.percentile(each):,}" for each in PERCENTILES)
    yield tr("Percentiles: {percentiles}", percentiles=percentiles)
    yield tr("Payback: {payback:.2f} bonus packs per pack opened", payback=odds.payback)
    for kind in rules.award_kinds:
        yield f"  {kind.label}: {formatting.frequency_text(odds.awards[kind])}"
    for name, mean in odds.prizes.items():
        yield f"  {name}: {formatting.frequency_text(mean)}"
    yield ""
    yield tr("Turtles per order")
    bars = formatting.bars(odds, _MAX_BARS)
    tallest, width = max(bar.share for bar in bars), len(bars[-1].label)
    for bar in bars:
        blocks = "█" * round(_BAR_WIDTH * bar.share / tallest)
        yield f"  {bar.label:>{width}} {formatting.percent_text(bar.share):>6} {blocks}".rstrip()
