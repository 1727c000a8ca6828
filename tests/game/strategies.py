"""Rule sets built from the fields of `Rules`, so that no new key can escape the property tests."""

from hypothesis import strategies as st
from msgspec import inspect

from turtlebox.game.awards import Rewards
from turtlebox.game.colours import BUILT_IN, Colour
from turtlebox.game.rules import Rules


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
    return draw(
        from_fields(
            Rules,
            name=st.just("any"),
            rewards=from_fields(Rewards, **dict.fromkeys(Rewards.__struct_fields__, reward)),
            colours=st.permutations(colours).map(tuple),
        )
    )
