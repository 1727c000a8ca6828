"""`turtlebox play`: one order, printed and not stored."""

import argparse
import re

from turtlebox.cli.parser import Parser, print_json, whole_number
from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.files.receipt import receipt_of, receipt_text
from turtlebox.files.rule_file import load_rules
from turtlebox.game.draws import clean_phrase, new_seed, parse_seed
from turtlebox.game.entries import Draw, Purchase, Start
from turtlebox.game.order import Mode, Order
from turtlebox.game.play import check_packs
from turtlebox.game.rules import split_colours


def register(parser: Parser) -> None:
    command = parser.command("play", tr("play one order and print it; stores nothing"), _run)
    add_order_options(command)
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


def add_order_options(command: Parser) -> None:
    command.add_argument(
        "--packs", metavar="N", type=whole_number, required=True, help=tr("the packs bought")
    )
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


def _run(args: argparse.Namespace) -> int:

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
