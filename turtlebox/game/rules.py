"""A rule set, as data. Its fields are the keys of a rule file."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import asdict

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import fold, tr, tr_count
from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.game.grid import CELLS

_COMMA = re.compile("[,，、]")


class Deal(Struct, frozen=True, omit_defaults=True):
    """The terms for orders of at least `packs`.

    `minimum` and `maximum` are in turtles. `maximum` is for an order of exactly `packs`, and each
    further pack bought adds one. `max_bonus` is in packs, and leaves out `free` and `minimum`.
    """

    packs: int
    free_packs: int = field(name="free", default=0)
    wishes: int = 1
    minimum: int = 0
    max_bonus: int | None = None
    maximum: int | None = None

    @property
    def has_cap(self) -> bool:
        return self.max_bonus is not None or self.maximum is not None


NO_DEAL = Deal(packs=1)


class Prize(Struct, frozen=True, omit_defaults=True):
    """A thing to ship: one for each `award`, or else one once `turtles` have been opened."""

    name: str
    award: AwardKind | None = None
    turtles: int | None = None


class Rules(Struct, frozen=True, cache_hash=True):
    """The defaults are the classic rules. `files.rule_keys` validates users' rules."""

    name: str = "classic"
    crossing_lines: Literal["first", "all"] = "first"
    family_pays_clear: bool = False
    rewards: Rewards = Rewards()
    colours: tuple[Colour, ...] = TEN_COLOURS
    table: Literal["grid", "none"] = "grid"
    deals: tuple[Deal, ...] = ()
    prizes: tuple[Prize, ...] = ()

    @property
    def has_table(self) -> bool:
        return self.table == "grid"

    @property
    def total_weight(self) -> int:
        return sum(colour.weight for colour in self.colours)

    @property
    def table_colours(self) -> tuple[Colour, ...]:
        """The colours that are not hidden: they can match, and be wished for."""
        return tuple(colour for colour in self.colours if not colour.hidden)

    @property
    def award_kinds(self) -> list[AwardKind]:
        """The awards that can be won under these rules."""
        needs = {
            AwardKind.HIDDEN: any(colour.hidden for colour in self.colours),
            AwardKind.LINE: self.has_table,
            AwardKind.FAMILY: self.has_table and len(self.table_colours) >= CELLS,
            AwardKind.CLEAR: self.has_table,
            AwardKind.FREE: any(deal.free_packs for deal in self.deals),
            AwardKind.MINIMUM: any(deal.minimum for deal in self.deals),
        }
        return [kind for kind in AwardKind if needs.get(kind, True)]

    @property
    def payouts(self) -> dict[AwardKind, int]:
        """Those of `award_kinds` that have a key under [rewards], with the packs that they pay."""
        rewards = asdict(self.rewards)
        return {kind: rewards[kind] for kind in self.award_kinds if kind in rewards}

    def chance(self, colour: Colour) -> float:
        return colour.weight / self.total_weight

    def deal_for(self, packs: int) -> Deal:
        """The largest deal that an order of `packs` reaches, else `NO_DEAL`."""
        reached = (deal for deal in self.deals if deal.packs <= packs)
        return max(reached, key=lambda deal: deal.packs, default=NO_DEAL)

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

    def parse_wishes(self, typed: str | None, packs: int) -> tuple[str, ...]:
        """The ids in "red,blue", for an order of `packs`. Raises BadInputError."""
        return self.checked_wishes((typed or "",), packs)

    def checked_wishes(self, typed: tuple[str, ...], packs: int) -> tuple[str, ...]:
        """As `parse_wishes`, for several texts. Each is an id, a name, or a list of them."""
        names = []
        for text in typed:
            is_one_name = any(fold(text) in colour.spellings for colour in self.colours)
            names += [text] if is_one_name else split_colours(text)
        wishes = self.wish_ids(names)
        self.check_wish_count(wishes, packs)
        return wishes

    def wish_ids(self, names: Sequence[str]) -> tuple[str, ...]:
        """Raises BadInputError for a colour that is unknown, hidden or named twice."""
        colours = [self.colour(name) for name in names]
        for colour in colours:
            if colour.hidden:
                raise BadInputError(
                    tr("{colour} is a hidden turtle and cannot be wished for.", colour=colour.label)
                )
            if colours.count(colour) > 1:
                raise BadInputError(tr("{colour} is wished for twice.", colour=colour.label))
        return tuple(colour.id for colour in colours)

    def check_wish_count(self, wishes: Sequence[str], packs: int) -> None:
        """Raises BadInputError if the deal for `packs` allows fewer wishes."""
        if len(wishes) > (allowed := self.deal_for(packs).wishes):
            raise BadInputError(
                tr_count(
                    "A {packs}-pack order can wish for {n} colour, not {given}.",
                    "A {packs}-pack order can wish for {n} colours, not {given}.",
                    allowed,
                    packs=packs,
                    given=len(wishes),
                )
            )


def split_colours(typed: str) -> list[str]:
    """The names in a list typed with English or Chinese commas."""
    return [name for part in _COMMA.split(typed) if (name := part.strip())]


CLASSIC = Rules()
