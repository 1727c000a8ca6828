"""Rule sets built from the fields of `Rules`, so that no new key can escape the property tests."""

from functools import cache
from random import Random

from hypothesis import strategies as st
from msgspec import inspect

from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.colours import BUILT_IN, Colour
from turtlebox.game.rules import Deal, Prize, Rules

IDS = [*BUILT_IN, *(f"own{n}" for n in range(14))]


def any_rules(most_reward=100):
    """Drawn as one seed: Hypothesis takes minutes to shrink a hundred separate values."""
    return st.integers(0, 1 << 32).map(lambda seed: random_rules(Random(seed), most_reward))


def random_rules(random, most_reward=100):
    """Any rules that a rule file can hold, those that may never end included."""

    def build(struct, **given):
        """Switches and choices take any value. Every other field must be `given`, or this fails."""
        for field in _fields(struct):
            if field.name not in given:
                given[field.name] = random.choice(_values(field))
        return struct(**given)

    def reward():
        return random.choice([0, 1, random.randint(0, most_reward), random.randint(0, most_reward)])

    colours = [
        build(
            Colour,
            id=id,
            name=id,
            hex="#808080",
            weight=random.choice([1, 1, 2, 7, 10_000]),
            hidden=index >= 2 and random.random() < 0.1,
            bonus=reward(),
        )
        for index, id in enumerate(IDS[: random.choice([2, 3, 4, 9, 10, random.randint(2, 24)])])
    ]
    deals = [
        build(
            Deal,
            packs=packs,
            free_packs=random.randint(0, 3),
            wishes=random.randint(1, 3),
            minimum=random.choice([0, 3, 14, 25]),
            max_bonus=random.choice([None, random.randint(0, 12)]),
            maximum=random.choice([None, None, random.randint(25, 30)]),
        )
        for packs in random.sample([1, 2, 10], random.randint(0, 2))
    ]
    prizes = [
        build(Prize, name="大龟", award=random.choice(list(AwardKind)), turtles=None),
        build(Prize, name="<b>Sticker", award=None, turtles=random.randint(1, 20)),
    ]
    return build(
        Rules,
        name="any",
        rewards=Rewards(*(reward() for _ in _fields(Rewards))),
        colours=tuple(random.sample(colours, len(colours))),
        deals=tuple(deals),
        prizes=tuple(random.sample(prizes, random.randint(0, 2))),
    )


@cache
def _fields(struct):
    return inspect.type_info(struct).fields


def _values(field):
    match field.type:
        case inspect.BoolType():
            return (False, True)
        case inspect.LiteralType():
            return field.type.values
    raise NotImplementedError(f"random_rules has no values for {field.name}")
