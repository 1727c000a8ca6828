from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPixmap

from tests.stage.scenes import demo, lobby, picture
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.draw_list import FrameBuffer
from turtlebox.stage.match.renderer import paint_scene
from turtlebox.stage.settings import StageSettings


def difference(a, b):
    """The largest difference in any channel of any pixel."""
    first, second = (np.frombuffer(each.constBits(), np.uint8).astype(int) for each in (a, b))
    return np.abs(first - second).max()


@pytest.mark.parametrize(("layout", "scale"), [("portrait", 0.2), ("landscape", 0.137)])
def test_partial_repaints_of_an_order_and_the_lobby_equal_full_ones(qapp, layout, scale):
    film, canvas = demo(speed=2), Canvas(StageSettings(layout=layout), scale)
    buffer = FrameBuffer(*canvas.pixels)
    frames = [(film.scene(now), now) for now in np.arange(0, film.seconds + 3, 0.23).tolist()]
    for scene, now in [*frames, *((lobby(), n * 0.7) for n in range(30))]:
        buffer.update(canvas.record(partial(paint_scene, canvas, scene, now)))
        assert difference(buffer.pixmap.toImage(), picture(canvas, scene, now)) == 0, now


@pytest.mark.parametrize("share", [0.4375, 0.625])
def test_shrunk_draws_look_like_the_whole_frame_shrunk(qapp, share):
    film, large = demo(speed=2), Canvas(StageSettings(), 0.8)
    small = Canvas(StageSettings(), 0.8 * share)
    buffer = FrameBuffer(*small.pixels)
    for now in np.arange(0, film.seconds, 1.3).tolist():
        draws = large.record(partial(paint_scene, large, film.scene(now), now))
        buffer.update([draw.shrunk(share, share, small.layers) for draw in draws])
        # So coarse that half a pixel's offset does not show, though a lost sprite would.
        coarse = (
            each.scaledToWidth(27, Qt.TransformationMode.SmoothTransformation)
            for each in (buffer.pixmap.toImage(), picture(large, film.scene(now), now))
        )
        assert difference(*coarse) < 20, now


def square(colour):
    pixmap = QPixmap(21, 21)
    pixmap.fill(QColor(colour))
    return pixmap


PUTS = st.tuples(
    st.integers(0, 2),
    st.sampled_from([-30, 200, 300.5, 1070]),
    st.sampled_from([{}, {"opacity": 0.5}, {"turn": 30}, {"scale": 1.7, "squash": 0.2}]),
    st.booleans(),
)


@settings(max_examples=60)
@given(st.lists(PUTS, min_size=1, max_size=4), st.data())
def test_sprites_that_come_go_repeat_or_change_places_leave_no_trace(qapp, puts, data):
    canvas = Canvas(StageSettings(key_colour="#00ff00"), 0.1)
    sprites, buffer = [square(c) for c in ("red", "#800000ff", "white")], FrameBuffer(108, 192)

    def paint():
        canvas.background()
        for sprite, x, pose, clipped in frame:
            with canvas.clipped(QRectF(0, 0, 250 if clipped else 1080, 1920)):
                canvas.put(sprites[sprite], x, 300, **pose)

    for _ in range(4):
        frame, full = data.draw(st.lists(st.sampled_from(puts), max_size=5)), FrameBuffer(108, 192)
        buffer.update(canvas.record(paint))
        full.update(canvas.record(paint))
        assert difference(buffer.pixmap.toImage(), full.pixmap.toImage()) == 0


def test_a_frame_that_outgrows_the_caches_is_not_baked_or_painted_again(qapp):
    canvas, scene = Canvas(StageSettings(), 0.1), lobby()
    canvas.sprites.budget = canvas.layers.budget = 0
    buffer = FrameBuffer(*canvas.pixels)
    assert buffer.update(canvas.record(lambda: paint_scene(canvas, scene, 1)))
    assert not buffer.update(canvas.record(lambda: paint_scene(canvas, scene, 1)))


def test_only_where_a_sprite_was_and_is_gets_repainted(qapp):
    canvas = Canvas(StageSettings(key_colour="#00ff00"), 0.1)
    sprite, buffer = square("red"), FrameBuffer(*canvas.pixels)

    def repainted(x):
        draws = canvas.record(lambda: (canvas.background(), canvas.put(sprite, x, 505)))
        return buffer.update(draws).boundingRect()

    assert repainted(205) == QRect(0, 0, 108, 192)
    assert repainted(205).isEmpty()
    assert repainted(255) == QRect(10, 40, 26, 21)
