"""`turtlebox play` prints one order, and `odds` simulates many. Neither stores anything."""

import argparse
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from turtlebox.cli.parser import Parser, answer, print_json
from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.files.receipt import receipt_of, receipt_text, rules_lines
from turtlebox.files.rule_file import load_rules
from turtlebox.game.draws import clean_phrase, new_seed, parse_seed
from turtlebox.game.entries import Draw, Purchase, Start
from turtlebox.game.order import Mode, Order
from turtlebox.game.play import check_packs
from turtlebox.game.rules import Rules, split_colours
from turtlebox.odds import figures
from turtlebox.odds.figures import PERCENTILES, Odds

_MAX_BARS = 44
_BAR_WIDTH = 44


def register(parser: Parser) -> None:
    command = parser.command("play", tr("play one order and print it; stores nothing"), _play)
    _add_order_options(command)
    command.add_argument("--seed", metavar="HEX", help=tr("64 hexadecimal digits; default: random"))
    command.add_argument("--phrase", metavar="TEXT", default="", help=tr("the buyer's phrase"))
    command.add_argument(
        "--draws", metavar="C,C,…", help=tr("play these turtles, as from real bags")
    )
    command.add_argument(
        "--start",
        metavar="C,-,…",
        default="",
        help=tr("start from these turtles; - is an empty cell"),
    )
    # Without this, argparse takes the value in `--start -,red` for an option.
    command._negative_number_matcher = re.compile(r"-[\d,，、]")

    command = parser.command("odds", tr("simulate how many turtles an order gets"), _odds)
    _add_order_options(command)
    command.add_number(
        "--games", "G", tr("orders to simulate; default: 1,000,000, fewer where orders run long")
    )
    command.add_number("--seed", "INT", tr("makes the simulation repeat"))


def _add_order_options(command: Parser) -> None:
    command.add_number("--packs", "N", tr("the packs bought"), required=True)
    command.add_argument("--lucky", metavar="C,C,…", help=tr("the lucky colours; default: none"))
    command.add_argument(
        "--rules",
        metavar="RULES",
        default="classic",
        help=tr(
            "a rule file, or classic (the default), line-3, nine-colours, hidden-turtle, "
            "no-table or shop-deals"
        ),
    )


def _play(args: argparse.Namespace) -> int:
    if args.draws is not None and (args.seed is not None or args.phrase):
        raise BadInputError(tr("--draws names the turtles itself, so it takes no seed or phrase."))
    rules = load_rules(args.rules)
    purchase = Purchase(
        buyer="",
        packs=args.packs,
        amount=0,
        currency="",
        seed=new_seed() if args.seed is None else parse_seed(args.seed),
        stream=0,
        wishes=rules.parse_wishes(args.lucky, check_packs(args.packs)),
        phrase=clean_phrase(args.phrase),
    )
    order = Order(0, rules, purchase)
    if start := split_colours(args.start):
        order.add(Start(turtles=tuple(None if cell == "-" else cell for cell in start)))
    if args.draws is None:
        while not order.over:
            order.unbox()
    else:
        order.mode = Mode.MANUAL  # Also where the list is empty.
        draws = split_colours(args.draws)
        for colour in draws:
            if order.over:
                raise BadInputError(
                    tr(
                        "--draws has {given} turtles, but the order is finished after {opened}.",
                        given=len(draws),
                        opened=order.state.opened,
                    )
                )
            order.add(Draw(colour=colour, manual=True))
    if args.json:
        print_json(receipt_of(order))
    else:
        print(receipt_text(order))
    return 0


def _odds(args: argparse.Namespace) -> int:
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
    yield figures.simulated_text(odds)
    yield tr("Mean turtles: {mean} (standard error)", mean=figures.mean_text(odds))
    percentiles = " · ".join(f"{each}% ≤ {odds.percentile(each):,}" for each in PERCENTILES)
    yield tr("Percentiles: {percentiles}", percentiles=percentiles)
    yield tr("Payback: {payback:.2f} bonus packs per pack opened", payback=odds.payback)
    for kind in rules.award_kinds:
        yield f"  {kind.label}: {figures.frequency_text(odds.awards[kind])}"
    for name, mean in odds.prizes.items():
        yield f"  {name}: {figures.frequency_text(mean)}"
    yield ""
    yield tr("Turtles per order")
    bars = figures.bars(odds, _MAX_BARS)
    tallest, width = max(bar.share for bar in bars), len(bars[-1].label)
    for bar in bars:
        blocks = "█" * round(_BAR_WIDTH * bar.share / tallest)
        yield f"  {bar.label:>{width}} {figures.percent_text(bar.share):>6} {blocks}".rstrip()
