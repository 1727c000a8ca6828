"""Rule sets built from the fields of `Rules`, so that no new key can escape the property tests."""

from hypothesis import strategies as st
from msgspec import inspect

from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.colours import BUILT_IN, Colour
from turtlebox.game.rules import Deal, Prize, Rules


def from_fields(struct, **given):
    """Switches and choices take every value. Any other field must be `given`, or this fails."""

    def values(field):
        match field.type:
            case _ if field.name in given:
                return given[field.name]
            case inspect.BoolType():
                return st.booleans()
            case inspect.LiteralType():
                return st.sampled_from(field.type.values)
        raise NotImplementedError(f"no strategy for {struct.__name__}.{field.name}")

    fields = inspect.type_info(struct).fields
    return st.builds(struct, **{field.name: values(field) for field in fields})


@st.composite
def any_rules(draw, most_reward=100):
    """Any rules that a rule file can hold, those that may never end included."""
    ids = [*BUILT_IN, *(f"own{n}" for n in range(14))][: draw(st.integers(2, 24))]
    reward = st.integers(0, most_reward)
    colours = [
        draw(
            from_fields(
                Colour,
                id=st.just(id),
                name=st.just(id),
                hex=st.just("#808080"),
                weight=st.sampled_from([1, 1, 2, 7, 10_000]),
                hidden=st.sampled_from([False] * 5 + [index >= 2]),
                bonus=reward,
            )
        )
        for index, id in enumerate(ids)
    ]
    deal = from_fields(
        Deal,
        packs=st.sampled_from([1, 2, 10]),
        free=st.integers(0, 3),
        wishes=st.integers(1, 3),
        minimum=st.sampled_from([0, 3, 14, 25]),
        max_bonus=st.none() | st.integers(0, 12),
    )
    name = st.sampled_from(["大龟", "<b>Sticker"])
    prize = st.builds(Prize, name, award=st.sampled_from(AwardKind)) | st.builds(
        Prize, name, turtles=st.integers(1, 20)
    )
    return draw(
        from_fields(
            Rules,
            name=st.just("any"),
            rewards=from_fields(Rewards, **dict.fromkeys(Rewards.__struct_fields__, reward)),
            colours=st.permutations(colours).map(tuple),
            deals=st.lists(deal, max_size=2, unique_by=lambda deal: deal.packs).map(tuple),
            prizes=st.lists(prize, max_size=2, unique_by=lambda prize: prize.name).map(tuple),
        )
    )
