import pytest
from msgspec.structs import replace
from PySide6.QtCore import QRectF

from tests.stage.scenes import SHOP, Film, demo, lobby, picture
from tests.stage.spy import Spy
from turtlebox.common.language import set_language
from turtlebox.control.presentation import Moment
from turtlebox.control.scene import Audience, Tally
from turtlebox.game.awards import AwardKind
from turtlebox.game.order import Mode
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.match.layout import camera_frame, layout_of
from turtlebox.stage.match.lobby import PAGE_SECONDS
from turtlebox.stage.settings import StageSettings

pytestmark = pytest.mark.usefixtures("qapp")

LAYOUTS = [
    ("en", {}),
    ("zh", {}),
    ("en", {"margin_top": 20, "margin_bottom": 35}),
    ("en", {"layout": "landscape"}),
]
TALLY = Tally(120, 70, 19, words=("over", "under"))


def scenes():
    """The lobby's pages, and an order's entrance, outs, strip and result."""
    film = demo()
    shop = Film.of(
        ["green", "pink", "cyan"], packs=2, lucky="red,blue", rules=SHOP, earlier_turtles=21
    )
    yield from ((lobby(SHOP), page * PAGE_SECONDS + 1) for page in (1, 3, 4, 5, 7))
    for now in (film.when(Moment.TEAR, 0.5, 8), film.when(Moment.TEAR, 0.5, -1), 999):
        yield replace(film.scene(now), cues=()), now
    yield replace(shop.scene(1), cues=()), 1
    yield replace(shop.scene(99), audience=Audience(TALLY)), 97


@pytest.mark.parametrize("camera", ["off", "on"])
@pytest.mark.parametrize(("language", "settings"), LAYOUTS)
def test_all_text_is_whole_and_inside_the_clear_area_at_36_pixels_or_more(
    language, settings, camera
):
    set_language(language)
    spy = Spy(backgrounds=True, camera=camera, show_prices=True, **settings)
    for scene, now in scenes():
        spy.see(scene, now)
        for mark in spy.all("text") + spy.all("number"):
            box = QRectF(mark.x - mark.size / 2, mark.y - 18, mark.size, 36)
            assert spy.settings.clear_area.contains(box), mark
            assert mark.points >= 36, mark
            assert mark.fits, mark
            assert camera == "off" or not camera_frame(spy.settings).intersects(box), mark


def test_the_camera_frame_has_55_percent_of_the_clear_area_with_any_margins():
    margins = [
        {"margin_top": top, "margin_bottom": bottom} for top in range(21) for bottom in range(36)
    ]
    for settings in (StageSettings(**each) for each in [*margins, {"layout": "landscape"}]):
        frame, clear = camera_frame(settings), settings.clear_area
        assert clear.contains(frame)
        assert frame.width() * frame.height() >= 0.55 * clear.width() * clear.height()
        assert layout_of(settings, True).table.width() > 200


def test_real_bags_choose_the_camera_layout_unless_the_streamer_says_otherwise():
    chosen = [
        layout_of(StageSettings(camera=camera), real).camera is not None
        for camera in ("auto", "on", "off")
        for real in (False, True)
    ]
    assert chosen == [False, True, True, True, False, False]


@pytest.mark.parametrize("layout", ["portrait", "landscape"])
def test_only_the_frames_inside_takes_the_key_colour_and_nothing_is_drawn_on_it(layout):
    canvas = Canvas(StageSettings(layout=layout, key_colour="#00ff00"), 0.25)
    film, frame = demo(mode=Mode.MANUAL, seal=None), camera_frame(canvas.settings)
    inside = QRectF(frame.topLeft() / 4, frame.size() / 4).toAlignedRect().adjusted(2, 2, -2, -2)
    for cue in {cue.presentation: cue for cue in film.cues}.values():
        now = (cue.start + cue.end) / 2
        image = picture(canvas, film.scene(now), now)
        key = image.copy(inside)
        key.fill("#00ff00")
        assert image.copy(inside) == key
        assert image.pixelColor(image.width() - 1, 0).name() != "#00ff00"


def test_beside_a_camera_banners_stay_outside_the_frame():
    spy, film = Spy(), demo(mode=Mode.MANUAL, seal=None)
    strip = layout_of(spy.settings, True).strip
    assert "Full family · +5 packs" in spy.seek(film, AwardKind.FAMILY, 0.5).within("text", strip)
