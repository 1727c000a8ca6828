import pytest
from msgspec.structs import replace

from tests.stage.scenes import SHOP, Film, demo, picture
from tests.stage.spy import Spy
from turtlebox.control.audience import Tally
from turtlebox.control.scene import Audience
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.match.layout import layout_of
from turtlebox.stage.match.result import fortune
from turtlebox.stage.settings import StageSettings

pytestmark = pytest.mark.usefixtures("qapp")

FILM = demo()


@pytest.fixture(scope="module", params=["portrait", "landscape"])
def spy(qapp, request):
    return Spy(layout=request.param)


def test_the_card_has_the_haul_any_luck_and_the_streams_record(spy):
    board, scene = layout_of(spy.settings).board, FILM.scene(999, luck=0.879)
    numbers = [int(mark.what) for mark in spy.see(scene, 999).all("number")]
    total, *by_colour = numbers[-1 - len(scene.order.state.turtles) :]
    assert total == sum(by_colour) == scene.order.state.opened
    lines = {"More than 87% of 12-pack orders (simulated)", "Stream record: 34 from 10, Leo"}
    assert lines <= set(spy.within("text", board))
    assert not any("More than" in text for text in spy.see(FILM.scene(999, luck=None), 999).texts)
    assert (
        "The luckiest haul of this stream so far!"
        in spy.see(FILM.scene(999, record=True), 999).texts
    )


def test_the_card_names_prizes_and_those_who_guessed_right(spy):
    film = Film.of(["green", "pink", "cyan", "white", "brown", "yellow"], packs=2, rules=SHOP)
    scene = replace(film.scene(99), audience=Audience(current=Tally(3, 9, 8, ("Al", "Bo"), 9)))
    assert {"Prizes: 贴纸 ×1", "9 guessed right: Al · Bo"} <= set(spy.see(scene, 99).texts)


def test_a_free_game_promises_no_parcel(spy):
    shown = spy.see(FILM.scene(999, free_game=True), 999).texts
    assert {"opened", "Free game: nothing is shipped", "#42 · 12 packs · Free game"} <= set(shown)
    assert "takes home" not in shown


def test_the_stamp_goes_by_percentile():
    words = [fortune(percentile)[0] for percentile in (0.01, 0.3, 0.5, 0.6, 0.9, 0.99, None)]
    assert words == [
        "Best wishes",
        "Steady",
        "Steady",
        "Good luck",
        "Great luck",
        "Legendary",
        "Thanks",
    ]


def test_confetti_falls_only_above_the_median():
    canvas, now = Canvas(StageSettings(), 0.1), FILM.seconds + 0.8
    for luck, confetti in ((0.6, True), (None, False)):
        scene = FILM.scene(now, luck=luck)
        still = replace(scene, cues=())
        falling = replace(scene, cues=scene.cues[-1:])
        assert (picture(canvas, falling, now) != picture(canvas, still, now)) == confetti
