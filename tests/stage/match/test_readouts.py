from itertools import combinations

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QRectF

from tests.stage.scenes import CLEAR, SHOP, Film, demo
from tests.stage.spy import Spy
from turtlebox.game.order import Status
from turtlebox.stage.match.frame import basket_slots
from turtlebox.stage.match.layout import layout_of
from turtlebox.stage.settings import StageSettings

pytestmark = pytest.mark.usefixtures("qapp")

FILM = demo()
NAMES = ["W" * 64, "龟" * 64, "🐢👨‍👩‍👧" * 10, "مرحبا بالعالم " * 4, "<b>Ann</b> & co", "WWWWWWWW"]


@pytest.fixture(scope="module", params=["portrait", "landscape"])
def spy(qapp, request):
    return Spy(layout=request.param)


def test_counts_and_basket_follow_the_order(spy):
    layout = layout_of(spy.settings)
    spy.see(Film.of([*CLEAR, "red"], lucky="pink").scene(99), 99)
    assert spy.within("text", layout.buyer) == ["Wish", "Pink", "小玥", "#42 · 10 packs"]
    assert spy.within("number", layout.counters) == ["15", "10", "+15"]
    # Yellow, green, blue and pink; the red one is still on the table.
    assert spy.within("number", layout.basket) == ["2", "2", "3", "2"]


def test_a_continuation_shows_its_wishes_and_running_total_and_counts_only_its_own_turtles(spy):
    layout = layout_of(spy.settings)
    film = Film.of(["green"], lucky="red,blue", rules=SHOP, start=["pink"], earlier_turtles=21)
    spy.see(film.scene(99), 99)
    assert sorted(spy.within("turtle", layout.buyer)) == ["blue", "red"]
    assert "#42 · 10 packs · 22 in all" in spy.texts
    assert spy.within("turtle", layout.table) == ["pink", "green"]
    assert not spy.within("number", layout.basket)


@pytest.mark.parametrize("name", NAMES)
def test_any_name_stays_on_its_plate_and_clear_of_other_text(spy, name):
    plate = layout_of(spy.settings).buyer
    spy.see(Film.of(["red"], lucky="blue", buyer=name).scene(99), 99)
    marks = [mark for mark in spy.all("text") if plate.contains(mark.x, mark.y)]
    boxes = [QRectF(mark.x - mark.size / 2, mark.y - 18, mark.size, 36) for mark in marks]
    assert name in [mark.what for mark in marks]
    assert all(plate.contains(box) for box in boxes)
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))


def test_2_to_24_colours_fit_the_basket(spy):
    layout = layout_of(spy.settings)
    for count in range(2, 25):
        slots = basket_slots(layout, count)
        boxes = [QRectF(x - size / 2, y - size / 2, size, size + 30) for x, y, size, _ in slots]
        assert all(layout.basket.contains(box) and box.width() > 40 for box in boxes)
        assert not any(a.adjusted(1, 1, -1, -1).intersects(b) for a, b in combinations(boxes, 2))


def test_real_bags_replays_and_void_orders_are_marked(spy):
    marks = {"Real bags, opened on camera", "Replay", "Void"}
    scene = replace(FILM.scene(5), cues=())
    assert not marks & set(spy.through(scene, 40))
    marked = replace(scene, order=replace(scene.order, seal=None, status=Status.VOID), replay=True)
    shown = spy.through(marked, 40)
    assert marks <= set(shown)
    assert not any("Seal" in text for text in shown)


def test_own_title_and_colour_names_are_settings():
    scene, table = Film.of(["blue"]).scene(99), layout_of(StageSettings()).table
    assert Spy().see(scene, 99).within("text", table) == ["Turtle Match"]
    named = Spy(title="周五 {场}", colour_names=True).see(scene, 99)
    assert named.within("text", table) == ["周五 {场}", "Blue"]
