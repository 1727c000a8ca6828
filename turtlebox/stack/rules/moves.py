"""All that a player can do. A game is its deal and a list of these, and is saved as such."""

from msgspec import Struct


class _Move(Struct, frozen=True, tag_field="move"):
    pass


class Take(_Move, frozen=True, tag="take"):
    tile: int


class Undo(_Move, frozen=True, tag="undo"):
    pass


class Shelve(_Move, frozen=True, tag="shelf"):
    pass


class Shuffle(_Move, frozen=True, tag="shuffle"):
    """Every tile's colour afterwards, and a way to win from there."""

    colours: tuple[str, ...]
    way: tuple[int, ...]


class Hint(_Move, frozen=True, tag="hint"):
    """A way to win was found, and its first tile shown."""

    way: tuple[int, ...]


Move = Take | Undo | Shelve | Shuffle | Hint
