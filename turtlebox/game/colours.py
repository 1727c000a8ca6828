"""The colours that turtles come in."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from turtlebox.common.text import fold, tr_later


class _BuiltIn(NamedTuple):
    chinese: str
    hex: str
    label: Callable[[], str]


BUILT_IN = {
    "red": _BuiltIn("红", "#e8383d", tr_later("Red")),
    "orange": _BuiltIn("橙", "#ff8a1f", tr_later("Orange")),
    "yellow": _BuiltIn("黄", "#ffd629", tr_later("Yellow")),
    "green": _BuiltIn("绿", "#3fb950", tr_later("Green")),
    "cyan": _BuiltIn("青", "#2fd3d0", tr_later("Cyan")),
    "blue": _BuiltIn("蓝", "#2f74ec", tr_later("Blue")),
    "purple": _BuiltIn("紫", "#9450e0", tr_later("Purple")),
    "pink": _BuiltIn("粉", "#ff94c2", tr_later("Pink")),
    "brown": _BuiltIn("棕", "#8f5a33", tr_later("Brown")),
    "white": _BuiltIn("白", "#f6f3ec", tr_later("White")),
}


class Colour(Struct, frozen=True):
    """One kind of turtle. A hidden one pays `bonus` and never goes on the table."""

    id: str
    name: str
    hex: str
    weight: int = 1
    hidden: bool = False
    bonus: int = 1

    @classmethod
    def built_in(cls, id: str, *, weight: int = 1) -> "Colour":
        return cls(id=id, name=id, hex=BUILT_IN[id].hex, weight=weight)

    @property
    def label(self) -> str:
        """The display name: the user's own, else the built-in one in the current language."""
        return built_in_label(self.id) if self.name == self.id else self.name

    @property
    def spellings(self) -> frozenset[str]:
        """Every accepted spelling, case-folded, with and without 色."""
        return _spellings(self.id, self.name)


@lru_cache(maxsize=256)
def _spellings(id: str, name: str) -> frozenset[str]:
    names = {id, name, BUILT_IN[id].chinese} if id in BUILT_IN else {id, name}
    stems = {fold(each).removesuffix("色") or "色" for each in names}
    return frozenset(stems | {f"{stem}色" for stem in stems})


def built_in_label(id: str) -> str:
    """A built-in colour's name in the current language; any other id as it is."""
    return BUILT_IN[id].label() if id in BUILT_IN else id


TEN_COLOURS = tuple(Colour.built_in(id) for id in BUILT_IN)
