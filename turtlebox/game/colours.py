"""The colours that turtles come in."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from turtlebox.common.text import fold, tr


class _BuiltIn(NamedTuple):
    chinese: str
    hex: str


BUILT_IN = {
    "red": _BuiltIn("红", "#e8383d"),
    "orange": _BuiltIn("橙", "#ff8a1f"),
    "yellow": _BuiltIn("黄", "#ffd629"),
    "green": _BuiltIn("绿", "#3fb950"),
    "cyan": _BuiltIn("青", "#2fd3d0"),
    "blue": _BuiltIn("蓝", "#2f74ec"),
    "purple": _BuiltIn("紫", "#9450e0"),
    "pink": _BuiltIn("粉", "#ff94c2"),
    "brown": _BuiltIn("棕", "#8f5a33"),
    "white": _BuiltIn("白", "#f6f3ec"),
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
        """The name for people: the user's own, else the built-in one in the current language."""
        return built_in_label(self.id) if self.name == self.id else self.name

    @property
    def spellings(self) -> frozenset[str]:
        """All that this colour may be typed as, folded, with and without 色."""
        names = {self.id, self.name}
        if self.id in BUILT_IN:
            names.add(BUILT_IN[self.id].chinese)
        stems = {fold(name).removesuffix("色") or "色" for name in names}
        return frozenset(stems | {f"{stem}色" for stem in stems})


def built_in_label(id: str) -> str:
    """A built-in colour's name in the current language; any other id as it is."""
    return _LABELS[id]() if id in _LABELS else id


_LABELS: dict[str, Callable[[], str]] = {
    "red": lambda: tr("Red"),
    "orange": lambda: tr("Orange"),
    "yellow": lambda: tr("Yellow"),
    "green": lambda: tr("Green"),
    "cyan": lambda: tr("Cyan"),
    "blue": lambda: tr("Blue"),
    "purple": lambda: tr("Purple"),
    "pink": lambda: tr("Pink"),
    "brown": lambda: tr("Brown"),
    "white": lambda: tr("White"),
}


TEN_COLOURS = tuple(Colour.built_in(id) for id in BUILT_IN)
