"""The reader on drawn films. `tests/benchmarks/camera.py` has the long run."""

from itertools import chain

import numpy as np
import pytest
from PIL import Image

from tests.camera.scenes import CELL, COLOURS, GLOVES, SHEET, SKINS, Studio, put_down
from turtlebox.camera.reader.reader import Reader, Trouble, check_goods
from turtlebox.common.errors import BadInputError

FEW = ("red", "orange", "yellow", "white")


@pytest.fixture
def studio():
    return Studio(1, (320, 240), goods=0.55)


@pytest.fixture
def reader(studio):
    return studio.taught_reader(FEW)


def read(reader, *films):
    return [(thing.cell, thing.colour) for thing in put_down(reader, chain(*films))]


def last_tray(reader, frames):
    return [reader.read(frame) for frame in frames][-1]


@pytest.mark.parametrize("seed", range(2))
def test_each_colour_is_read_once_within_three_frames_of_the_hand(seed):
    studio = Studio(seed, (320, 240))
    reader = studio.taught_reader()
    for number, colour in enumerate(COLOURS):
        if number == 9:
            assert read(reader, studio.reach(0, None), studio.wait(2)) == []
        cell = number % 9
        assert read(reader, studio.reach(cell, colour), studio.wait(3)) == [(cell, colour)]


@pytest.mark.parametrize("skin", [SKINS[0], SKINS[-1], *GLOVES])
def test_a_resting_hand_is_not_read_and_does_not_empty_a_cell(studio, reader, skin):
    studio.skin = skin
    studio.lay(4, "white")
    assert read(reader, studio.wait(3)) == [(4, "white")]
    for cell in (4, 2):
        studio.hand = studio.middle(cell)
        assert read(reader, studio.wait(7)) == []
    studio.hand = None
    assert read(reader, studio.wait(5)) == []


def test_a_glove_as_grey_as_the_cells_is_not_read_in_a_shadow():
    studio = Studio(1065, (400, 300))
    reader = studio.taught_reader(FEW)
    studio.skin = (120, 120, 120)
    studio.shadow = [(0, 0), (300, 0), (170, SHEET), (0, SHEET)], 0.79
    for cell in (6, 2):
        assert read(reader, studio.reach(cell, "red", rest=7), studio.wait(3)) == [(cell, "red")]


@pytest.mark.parametrize("depth", [0.55, 0.8])
def test_a_shadow_that_comes_and_goes_is_not_read(studio, reader, depth):
    studio.lay(4, "white")
    assert read(reader, studio.wait(3)) == [(4, "white")]
    for top, bottom in ((240, 240), (400, 90)):
        studio.shadow = [(0, 0), (top, 0), (bottom, SHEET), (0, SHEET)], depth
        assert read(reader, studio.wait(6)) == []
    studio.shadow = None
    assert read(reader, studio.wait(5)) == []


def test_a_turtle_that_touches_the_rim_is_read(studio, reader):
    studio.lay(4, "red", (0.36, 0.3))
    assert read(reader, studio.wait(3)) == [(4, "red")]


@pytest.mark.parametrize("second", ["red", "yellow"])
@pytest.mark.parametrize("apart", [0.17, 0.27])
def test_a_second_turtle_in_a_cell_is_noticed(studio, reader, second, apart):
    studio.lay(4, "red", (-apart, -apart))
    assert not last_tray(reader, studio.wait(3)).crowded
    studio.lay(3, second, (1.25 + apart, apart))  # A cell and a rim to the right.
    assert last_tray(reader, studio.wait(17)).crowded == {4}
    studio.lay(3, None)
    assert not last_tray(reader, studio.wait(5)).crowded


@pytest.mark.parametrize("second", ["red", "yellow"])
def test_turtles_that_touch_across_a_rim_are_both_read(studio, reader, second):
    studio.lay(4, "red", (0.25, 0))
    assert read(reader, studio.wait(3)) == [(4, "red")]
    studio.lay(3, Image.new("RGBA", (44, 10), COLOURS[second]), (1.875, 0))  # A leg on the rim.
    studio.lay(5, second, (-0.25, 0))
    assert read(reader, studio.wait(4)) == [(5, second)]


def test_a_turtle_that_lies_against_its_neighbour_on_the_rim_is_not_taken_for_nothing(
    studio, reader
):
    studio.lay(4, "red", (0.3, 0))
    read(reader, studio.wait(3))
    studio.lay(5, "yellow", (-0.46, 0))
    assert 5 in last_tray(reader, studio.wait(40)).blocked


def test_a_nudged_turtle_is_the_same_and_a_swapped_one_is_new(studio, reader):
    studio.lay(4, "red", (-0.2, 0))
    read(reader, studio.wait(3))
    assert read(reader, studio.reach(4, "red"), studio.wait(5)) == []
    assert read(reader, studio.reach(4, "yellow"), studio.wait(5)) == [(4, "yellow")]


def test_a_turtle_that_is_found_in_another_place_is_shifted_once(studio, reader):
    studio.lay(4, "red", (-0.15, 0))
    assert not any(reader.read(frame).shifted for frame in studio.wait(4))
    studio.lay(4, "red", (0.15, 0))
    assert [reader.read(frame).shifted for frame in studio.wait(4)] == [set(), set(), {4}, set()]


@pytest.mark.parametrize("stranger", ["blue", (15, 15, 15), (70, 70, 70)])
def test_a_colour_that_was_not_taught_is_reported_without_a_name(studio, reader, stranger):
    studio.lay(2, stranger)
    assert read(reader, studio.wait(6)) == [(2, None)]


def test_a_wrapper_in_a_taught_colour_is_reported_without_a_name(studio, reader):
    studio.lay(4, Image.new("RGBA", (CELL + 20, CELL), COLOURS["red"]), (0, 0))
    assert read(reader, studio.wait(18)) == [(4, None)]


def test_a_hand_in_a_grey_sleeve_is_not_read_however_long_it_rests(studio, reader):
    arm = Image.new("RGBA", (CELL, 3 * CELL), (100, 100, 100))
    arm.paste(SKINS[1], (0, 0, CELL, CELL + 10))
    studio.lay(4, arm, (0, 1))
    assert read(reader, studio.wait(18)) == []


def test_orange_stays_orange_when_the_camera_clips(studio, reader):
    studio.drift = 0
    studio.gain *= 1.45
    studio.lay(0, "orange")
    assert read(reader, studio.wait(5)) == [(0, "orange")]


@pytest.mark.parametrize("bump", [(2, 1, 0), (7, -5, 0.03), (-22, 8, -0.12)])
def test_a_small_bump_is_followed(studio, reader, bump):
    studio.lay(0, "red")
    read(reader, studio.wait(3))
    studio.bump(*bump)
    assert read(reader, studio.reach(8, "yellow"), studio.wait(3)) == [(8, "yellow")]


def test_a_mat_that_is_pushed_away_is_lost_until_it_is_back(studio, reader):
    studio.lay(0, "red")
    read(reader, studio.wait(3))
    studio.bump(60, 0)
    assert read(reader, studio.wait(30)) == []
    assert reader.read(studio.frame()).trouble is Trouble.MAT_LOST
    studio.bump(-57, 0)
    assert read(reader, studio.wait(8)) == []
    assert reader.read(studio.frame()).trouble is None


@pytest.mark.parametrize("lamp", [(0.38, 0.38, 0.38), (1.25, 1, 0.65)])
def test_under_another_lamp_nothing_is_named(studio, reader, lamp):
    studio.gain *= lamp
    studio.lay(0, "red")
    tray = last_tray(reader, studio.wait(10))
    assert tray.trouble is Trouble.LAMP_CHANGED
    assert tray.things[0].colour is None


def test_what_is_kept_reads_on_another_night(studio, reader):
    studio.bump(9, -4)
    studio.gain *= 0.85
    again = Reader.remembered(reader.pose.corners, reader.squares, reader.palette)
    assert read(again, studio.wait(4), studio.reach(3, "white"), studio.wait(3)) == [(3, "white")]


@pytest.mark.parametrize(("gain", "advice"), [(0.2, "too dark"), (2.3, "too bright")])
def test_set_up_refuses_a_poor_exposure(studio, gain, advice):
    studio.gain *= gain
    with pytest.raises(BadInputError, match=advice):
        Reader.of_empty_mat(studio.frame(), studio.clicks)


def test_set_up_refuses_wrong_corners_and_a_mat_that_is_not_empty(studio):
    with pytest.raises(BadInputError, match="in order"):
        Reader.of_empty_mat(studio.frame(), studio.clicks[[0, 2, 1, 3]])
    with pytest.raises(BadInputError, match="not at those corners"):
        Reader.of_empty_mat(np.full_like(studio.frame(), 120), studio.clicks)
    studio.lay(3, "red")
    with pytest.raises(BadInputError, match="must be empty"):
        Reader.of_empty_mat(studio.frame(), studio.clicks)


@pytest.mark.parametrize(("width", "advice"), [(0.12, "too small"), (1.3, "too large")])
def test_teaching_refuses_goods_that_do_not_suit_the_cells(studio, reader, width, advice):
    studio.goods = width
    studio.lay(4, "red", (0, 0))
    with pytest.raises(BadInputError, match=advice):
        check_goods(reader.things_in(studio.frame()))


def test_an_answer_is_learned_unless_it_is_another_colour_or_a_scrap(studio, reader):
    for cell, what in enumerate([(200, 50, 110), "yellow", "blue"]):
        studio.lay(cell, what)
    things = put_down(reader, studio.wait(5))
    crimson, yellow, scrap = sorted(things, key=lambda thing: thing.cell)
    palette = reader.palette
    assert crimson.colour is None
    assert palette.learn("red", crimson.sample).name(crimson.sample) == "red"
    assert palette.learn("orange", yellow.sample) == palette
    assert palette.learn("red", scrap.sample) == palette
