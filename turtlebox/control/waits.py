"""An order's place in the queue and its wait, in words."""

from typing import NamedTuple

from turtlebox.common.text import tr

_LONG_WAIT = 6  # Hours. An estimate past a stream's length means nothing.


class Place(NamedTuple):
    place: int  # From 1.
    seconds: float


def wait_text(seconds: float) -> str:
    """Rounded more coarsely the longer it is, since it is an estimate."""
    minutes = round(seconds / 60)
    if minutes < 1:
        return tr("under 1 min")
    if minutes < 120:
        return tr("about {n} min", n=minutes if minutes < 20 else 5 * round(minutes / 5))
    hours = round(minutes / 60)
    return tr("about {n} h", n=hours) if hours <= _LONG_WAIT else tr("over {n} h", n=_LONG_WAIT)


def place_text(place: Place) -> str:
    return tr("No. {place} in the queue, {wait}", place=place.place, wait=wait_text(place.seconds))
