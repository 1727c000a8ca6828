import math

import pytest

from turtlebox.control.presentation import Moment, presentation_of
from turtlebox.game.awards import AwardKind
from turtlebox.game.colours import TEN_COLOURS
from turtlebox.stage.key_colours import CLEAN_KEYS
from turtlebox.stage.match.strip import MESSAGE_PAINT


def chroma(colour):
    """Cb and Cr, in which a chroma key measures distance."""
    red, green, blue = bytes.fromhex(colour[1:])
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    return (blue - luma) / 1.8556, (red - luma) / 1.5748


@pytest.mark.parametrize("key", CLEAN_KEYS)
def test_a_key_that_spares_the_turtles_spares_banners_and_messages(key):
    def distance(colour):
        return math.dist(chroma(key), chroma(colour))

    nearest_turtle = min(distance(colour.hex) for colour in TEN_COLOURS)
    banners = filter(None, (presentation_of(each).banner for each in (*AwardKind, *Moment)))
    paints = [MESSAGE_PAINT, *(banner.colour for banner in banners)]
    assert [paint for paint in paints if distance(paint) < nearest_turtle] == []
