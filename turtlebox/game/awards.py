"""Every award, defined once. Rule files, the editor, receipts and help all read this list."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from msgspec import defstruct

from turtlebox.common.text import tr
from turtlebox.game.grid import CELLS, Cells, Grid

if TYPE_CHECKING:
    from turtlebox.game.rules import Rules

# Takes each match off the grid and yields its cells. Also gets the awards of this judging so far.
Finder = Callable[[Grid, "Rules", Sequence["AwardKind"]], Iterator[Cells]]


def _families(grid: Grid, _rules: "Rules", _won: Sequence["AwardKind"]) -> Iterator[Cells]:
    if family := grid.find_family():
        grid.clear_all()
        yield family


def _lines(grid: Grid, rules: "Rules", _won: Sequence["AwardKind"]) -> Iterator[Cells]:
    while lines := grid.find_lines():
        if rules.crossing_lines == "first":
            lines = lines[:1]
        for index, line in enumerate(lines):
            # A turtle where lines cross leaves with the last of them.
            grid.clear_cells(set(line).difference(*lines[index + 1 :]))
            yield line


def _pairs(grid: Grid, _rules: "Rules", _won: Sequence["AwardKind"]) -> Iterator[Cells]:
    while pair := grid.find_pair():
        grid.clear_cells(pair)
        yield pair


def _clears(grid: Grid, rules: "Rules", won: Sequence["AwardKind"]) -> Iterator[Cells]:
    if won and grid.is_empty() and (AwardKind.FAMILY not in won or rules.family_pays_clear):
        yield ()


class Definition(NamedTuple):
    key: str
    label: Callable[[], str]
    description: Callable[[], str]
    reward: int | None = None  # The default of its key under [rewards]. None: it has no such key.
    possible: Callable[["Rules"], bool] = lambda _: True
    find: Finder | None = None  # None: `Game` pays it outside a judging.
    step: int = 0  # A judging looks for the lowest step first.


class AwardKind(StrEnum):
    """The value is the award's key in rule files, receipts and events."""

    definition: Definition

    LUCKY = Definition(
        "lucky",
        lambda: tr("Lucky"),
        lambda: tr("A turtle of a wished colour. Paid at once."),
        reward=1,
    )
    HIDDEN = Definition(
        "hidden",
        lambda: tr("Hidden turtle"),
        lambda: tr("A hidden turtle. Paid at once, and it never matches."),
        possible=lambda rules: any(colour.hidden for colour in rules.colours),
    )
    PAIR = Definition(
        "pair",
        lambda: tr("Pair"),
        lambda: tr("Any two waiting turtles of one colour."),
        reward=1,
        find=_pairs,
        step=30,
    )
    LINE = Definition(
        "line",
        lambda: tr("Three in a row"),
        lambda: tr("Three of a colour in a row, column or diagonal."),
        reward=5,
        possible=lambda rules: rules.has_table,
        find=_lines,
        step=20,
    )
    FAMILY = Definition(
        "family",
        lambda: tr("Full family"),
        lambda: tr("Nine cells with nine different colours."),
        reward=5,
        possible=lambda rules: rules.has_table and len(rules.table_colours) >= CELLS,
        find=_families,
        step=10,
    )
    CLEAR = Definition(
        "clear",
        lambda: tr("Table cleared"),
        lambda: tr("The matches have left the table empty."),
        reward=5,
        possible=lambda rules: rules.has_table,
        find=_clears,
        step=40,
    )
    FREE = Definition(
        "free",
        lambda: tr("Free packs"),
        lambda: tr("Packs that come with a deal, before the first is opened."),
        possible=lambda rules: any(deal.free_packs for deal in rules.deals),
    )
    MINIMUM = Definition(
        "minimum",
        lambda: tr("Guarantee"),
        lambda: tr("The packs ran out below a deal's minimum, so the shortfall is given."),
        possible=lambda rules: any(deal.minimum for deal in rules.deals),
    )

    def __new__(cls, key: str, *fields: Any) -> Self:  # Enum unpacks each Definition into here.
        kind = str.__new__(cls, key)
        kind._value_, kind.definition = key, Definition(key, *fields)
        return kind

    @property
    def label(self) -> str:
        return self.definition.label()

    @property
    def description(self) -> str:
        """When it is won, in one sentence."""
        return self.definition.description()


_REWARD_FIELDS = [
    (kind.value, int, kind.definition.reward)
    for kind in AwardKind
    if kind.definition.reward is not None
]


class Rewards(defstruct("RewardFields", _REWARD_FIELDS, frozen=True)):  # type: ignore[misc]
    """The packs that awards pay, with a field for each award that has a default reward."""

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> int: ...
