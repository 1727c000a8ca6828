"""`turtlebox stack`: the tile game's deals, without a window."""

import argparse
import textwrap
from collections.abc import Iterator

from turtlebox.cli.parser import Parser, answer
from turtlebox.common.text import tr
from turtlebox.game.colours import built_in_label
from turtlebox.stack.rules.dealer import StackDeal, deal, random_seed
from turtlebox.stack.rules.levels import Setup


def register(parser: Parser) -> None:
    group = parser.command("stack", tr("the tile game Stack"))
    command = group.command("deal", tr("print one deal, with a solution"), _deal)
    command.add_number("--level", "L", tr("the level, 1 to 20"), required=True)
    command.add_number(
        "--seed", "INT", tr("the deal's seed, as the stage shows it; random by default")
    )


def _deal(args: argparse.Namespace) -> int:
    dealt = deal(Setup.of_level(args.level), random_seed() if args.seed is None else args.seed)
    tiles = [{"x": tile.x, "y": tile.y, "colour": tile.colour} for tile in dealt.tiles]
    fields = {"level": args.level, "seed": dealt.seed, "tiles": tiles, "solution": dealt.solution}
    return answer(args, fields, *_lines(dealt))


def _lines(dealt: StackDeal) -> Iterator[str]:
    yield tr(
        "{title}, seed {seed}: {tiles} tiles in {colours} colours.",
        title=dealt.setup.title,
        seed=dealt.seed,
        tiles=dealt.setup.tiles,
        colours=dealt.setup.colours,
    )
    yield f"\n{tr('Tiles, bottom first (index, x, y, colour):')}"
    for index, tile in enumerate(dealt.tiles):
        yield f"{index:5} {tile.x:5} {tile.y:5}  {built_in_label(tile.colour)}"
    yield f"\n{tr('To win, take them in this order:')}"
    yield textwrap.fill(" ".join(map(str, dealt.solution)), 78)
