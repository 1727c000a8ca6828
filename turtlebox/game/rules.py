"""A rule set, as data. Its fields are the keys of a rule file."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import fold, tr
from turtlebox.game.awards import AwardKind
from turtlebox.game.awards import Rewards as Rewards
from turtlebox.game.colours import TEN_COLOURS, Colour


class Rules(Struct, frozen=True, cache_hash=True):
    """The defaults are the classic rules. `files.rule_keys` validates users' rules."""

    name: str = "classic"
    crossing_lines: Literal["first", "all"] = "first"
    family_pays_clear: bool = False
    rewards: Rewards = Rewards()
    colours: tuple[Colour, ...] = TEN_COLOURS

    @property
    def total_weight(self) -> int:
        return sum(colour.weight for colour in self.colours)

    @property
    def table_colours(self) -> tuple[Colour, ...]:
        """The colours that are not hidden: they go on the table, and can be lucky."""
        return tuple(colour for colour in self.colours if not colour.hidden)

    @property
    def award_kinds(self) -> list[AwardKind]:
        """The awards that can be won under these rules."""
        return [kind for kind in AwardKind if kind.definition.possible(self)]

    @property
    def payouts(self) -> dict[AwardKind, int]:
        """Those of `award_kinds` that have a key under [rewards], with the packs that they pay."""
        rewards = asdict(self.rewards)
        return {kind: rewards[kind] for kind in self.award_kinds if kind in rewards}

    def chance(self, colour: Colour) -> float:
        return colour.weight / self.total_weight

    def colour(self, typed: str) -> Colour:
        """The colour with this id or name, in any case, with or without 色.

        Raises BadInputError, listing the colours, if there is none.
        """
        for colour in self.colours:
            if colour.id == typed:
                return colour
        for colour in self.colours:
            if fold(typed) in colour.spellings:
                return colour
        raise BadInputError(
            tr(
                "There is no colour “{typed}”. The colours are: {colours}.",
                typed=typed[:40],
                colours=", ".join(colour.id for colour in self.colours),
            )
        )

    def lucky_colour(self, typed: str | None) -> str | None:
        """The id of a typed lucky colour, or None for none. Raises BadInputError."""
        if typed is None or not typed.strip():
            return None
        colour = self.colour(typed)
        if colour.hidden:
            raise BadInputError(
                tr("{colour} is a hidden turtle and cannot be wished for.", colour=colour.label)
            )
        return colour.id


CLASSIC = Rules()
