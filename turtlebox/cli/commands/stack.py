"""`turtlebox stack`: the tile game's deals, without a window."""

import argparse
import textwrap
from typing import TYPE_CHECKING

from turtlebox.cli.parser import Parser, print_json, whole_number
from turtlebox.common.text import tr

if TYPE_CHECKING:
    from turtlebox.stack.rules.dealer import StackDeal


def register(parser: Parser) -> None:
    group = parser.command("stack", tr("the tile game Stack"))
    command = group.command("deal", tr("print one deal, with a solution"), _deal)
    command.add_argument(
        "--level", metavar="L", type=whole_number, required=True, help=tr("the level, 1 to 20")
    )
    command.add_argument(
        "--seed",
        metavar="INT",
        type=whole_number,
        help=tr("the deal's seed, as the stage shows it; random by default"),
    )


def _deal(args: argparse.Namespace) -> int:
    from turtlebox.stack.rules.dealer import deal, random_seed
    from turtlebox.stack.rules.levels import Setup

    dealt = deal(Setup.of_level(args.level), random_seed() if args.seed is None else args.seed)
    if args.json:
        tiles = [{"x": tile.x, "y": tile.y, "colour": tile.colour} for tile in dealt.tiles]
        print_json(
            {"level": args.level, "seed": dealt.seed, "tiles": tiles, "solution": dealt.solution}
        )
    else:
        _print(dealt)
    return 0


def _print(dealt: "StackDeal") -> None:
    from turtlebox.game.colours import built_in_label

    print(
        tr(
            "{title}, seed {seed}: {tiles} tiles in {colours} colours.",
            title=dealt.setup.title,
            seed=dealt.seed,
            tiles=dealt.setup.tiles,
            colours=dealt.setup.colours,
        )
    )
    print(f"\n{tr('Tiles, bottom first (index, x, y, colour):')}")
    for index, tile in enumerate(dealt.tiles):
        print(f"{index:5} {tile.x:5} {tile.y:5}  {built_in_label(tile.colour)}")
    print(f"\n{tr('To win, take them in this order:')}")
    print(textwrap.fill(" ".join(map(str, dealt.solution)), 78))
