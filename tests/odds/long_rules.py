"""Allowed rules whose orders run about as long as any can, each for another reason."""

from msgspec.structs import replace

from turtlebox.game.awards import Rewards
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.game.rules import Deal, Rules

NOTHING = Rewards(*[0] * len(Rewards.__struct_fields__))
MORE_COLOURS = tuple(Colour(f"c{n}", f"c{n}", "#808080") for n in range(14))


def with_gold(weight, gold_weight, bonus):
    gold = Colour("gold", "gold", "#d4af37", gold_weight, hidden=True, bonus=bonus)
    return (*(replace(colour, weight=weight) for colour in TEN_COLOURS), gold)


LONG_RULES = {
    "hidden bonus of 100": Rules(colours=with_gold(100, 3, 100)),
    "only a hidden bonus of 100": Rules(rewards=NOTHING, colours=with_gold(106, 10, 100)),
    "nearly all hidden": Rules(rewards=NOTHING, colours=with_gold(1, 180, 1)),
    "nearly all hidden and empty": Rules(colours=with_gold(1, 10_000, 0)),
    "24 colours": Rules(rewards=Rewards(lucky=8), colours=TEN_COLOURS + MORE_COLOURS),
    "no table": Rules(table="none", rewards=Rewards(lucky=4), deals=(Deal(1, minimum=10_000),)),
    "capped at 10,000": Rules(rewards=Rewards(pair=2), deals=(Deal(1, max_bonus=10_000),)),
    "last packs win themselves back": Rules(
        rewards=replace(NOTHING, clear=2),
        colours=(replace(TEN_COLOURS[0], weight=1800), TEN_COLOURS[1]),
    ),
}
