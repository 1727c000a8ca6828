"""The chroma key settings, in OBS's numbers, at which a key colour cuts no holes in turtles."""

from typing import NamedTuple

GREEN, MAGENTA = "#00ff00", "#ff00ff"


class KeyFilter(NamedTuple):
    similarity: int
    smoothness: int = 80
    spill: int = 100


# OBS's default similarity of 400 takes turtles with any key. Blue takes them at any similarity.
CLEAN_KEYS = {GREEN: KeyFilter(200), MAGENTA: KeyFilter(250)}


def key_filter(colour: str) -> KeyFilter:
    """A colour that is not known to be clean gets a narrow filter."""
    return CLEAN_KEYS.get(colour.lower(), KeyFilter(100))
