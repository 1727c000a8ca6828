from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtGui import QImage
from PySide6.QtSvg import QSvgRenderer

from turtlebox.common.disk import resource
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.stage.graphics.turtles import bag_svg, turtle_pixmap, turtle_svg

pytestmark = pytest.mark.usefixtures("qapp")


def grey(colour):
    image = turtle_pixmap(colour, 64).toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(image.constBits(), dtype=int)


def pixels_apart(colours):
    """How many of the 64x64 pixels differ plainly, for the two that are most alike."""
    return min((abs(a - b) > 40).sum() for a, b in combinations(map(grey, colours), 2))


def test_the_ten_differ_in_greyscale_and_would_in_one_paint():
    assert pixels_apart(TEN_COLOURS) > 200
    assert pixels_apart(replace(colour, hex="#606060") for colour in TEN_COLOURS) > 120


def test_custom_colours_get_patterns_of_their_own():
    ids = [
        "gold",
        "silver",
        "black",
        "jade",
        "coral",
        "navy",
        "mint",
        "lime",
        "ruby",
        "amber",
        "ivory",
        "sky",
        "金",
        "银",
    ]
    assert pixels_apart([Colour(id, id, "#606060") for id in ids]) > 40


def test_a_hidden_turtle_looks_special():
    assert pixels_apart([TEN_COLOURS[0], replace(TEN_COLOURS[0], hidden=True)]) > 100


def test_pictures_are_self_contained_svg_without_users_text():
    odd = turtle_svg(Colour('"><script>', "<b>", '#123456"/>'))
    assert "script" not in odd
    for svg in (odd, bag_svg(), resource("art", "icon.svg").read_text("utf-8")):
        assert ElementTree.fromstring(svg).tag == "{http://www.w3.org/2000/svg}svg"
        assert "href" not in svg
        assert QSvgRenderer(svg.encode()).isValid()
