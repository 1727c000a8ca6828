from itertools import combinations

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QRectF

from tests.stage.scenes import CLEAR, RULES, SEAL, Film, demo, lobby
from tests.stage.spy import Spy
from turtlebox.control.scene import Moment
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.game.order import Status
from turtlebox.game.rules import CLASSIC, Rules
from turtlebox.stage.match import texts as words
from turtlebox.stage.match.layout import PLACES, basket_slots

pytestmark = pytest.mark.usefixtures("qapp")

FILM = demo()
AT = PLACES["portrait"]
NAMES = ["W" * 64, "龟" * 64, "🐢👨‍👩‍👧" * 10, "مرحبا بالعالم " * 4, "<b>Ann</b> & co", "WWWWWWWW"]


@pytest.fixture(scope="module", params=PLACES)
def spy(qapp, request):
    return Spy(layout=request.param)


def test_counts_and_basket_follow_the_order(spy):
    layout = PLACES[spy.settings.layout]
    spy.see(Film.of([*CLEAR, "red"], lucky="pink").scene(99), 99)
    assert spy.within("text", layout.buyer) == ["小玥", "#42  10 packs", "Wish", "Pink"]
    counts = [spy.within("number", rect) for rect in (layout.left, layout.opened, layout.won)]
    assert counts == [["15"], ["10"], ["+15"]]
    # Yellow, green, blue and pink; the red one is still on the table.
    assert spy.within("number", layout.basket) == ["2", "2", "3", "2"]
    assert {"糖糖🍬", "6 in the queue", "Each colour 9.9%, hidden 0.99%"} <= set(spy.texts)


@pytest.mark.parametrize("name", NAMES)
def test_any_name_stays_on_its_plate_and_clear_of_other_text(spy, name):
    plate = PLACES[spy.settings.layout].buyer
    spy.see(Film.of(["red"], lucky="blue", buyer=name).scene(99), 99)
    marks = [mark for mark in spy.all("text") if plate.contains(mark.x, mark.y)]
    boxes = [QRectF(mark.x - mark.size / 2, mark.y - 12, mark.size, 24) for mark in marks]
    assert marks[0].what == name
    assert all(plate.contains(box) for box in boxes)
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))


def test_no_wish_stands_under_the_name_in_landscape():
    spy = Spy(layout="landscape").see(Film.of(["red"]).scene(99), 99)
    across = {mark.what: mark.x for mark in spy.all("text")}
    assert across["No wish"] == across["小玥"]


@pytest.mark.parametrize("layout", PLACES)
def test_2_to_24_colours_fit_the_basket(layout):
    for count in range(2, 25):
        slots = basket_slots(layout, count)
        boxes = [QRectF(x - size / 2, y - size / 2, size, size * 1.2) for x, y, size, _ in slots]
        assert all(PLACES[layout].basket.contains(box) and box.width() > 44 for box in boxes)
        assert not any(a.adjusted(1, 1, -1, -1).intersects(b) for a, b in combinations(boxes, 2))


def test_portrait_leaves_the_platforms_header_and_chat_to_scenery():
    spy = Spy()
    assert AT.table.width() >= 0.7 * spy.width
    for scene in (lobby(), FILM.scene(20), FILM.scene(999)):
        marks = spy.see(replace(scene, cues=())).marks
        assert all(0.1 * 1920 + 20 < mark.y < 0.82 * 1920 - 20 for mark in marks)


def test_the_whole_seal_is_large_before_the_first_pack_and_stays_in_sight(spy):
    layout = PLACES[spy.settings.layout]
    assert SEAL in "".join(spy.seek(FILM, Moment.ENTER, 0.99).within("text", layout.table)).replace(
        " ", ""
    )
    spy.seek(FILM, Moment.LAND, 0.5)
    assert "Seal" not in spy.within("text", layout.table)
    assert SEAL in "".join(spy.within("text", layout.proof)).replace(" ", "")


def test_real_bags_replays_and_void_orders_are_marked(spy):
    marks = {"Real bags, opened on camera", "Replay", "Void"}
    assert not marks & set(spy.see(FILM.scene(5), 5).texts)
    spy.see(replace(FILM.scene(5, seal=None, status=Status.VOID), replay=True), 5)
    assert marks <= set(spy.texts)
    assert "Seal" not in spy.texts


def test_the_finish_card_has_the_haul_and_any_luck(spy):
    table, scene = PLACES[spy.settings.layout].table, FILM.scene(999, luck=0.879)
    state = scene.order.state
    total, *by_colour = map(int, spy.see(scene, 999).within("number", table))
    assert total == sum(by_colour) == state.opened
    assert "More than 87% of 12-pack orders (simulated)" in spy.texts
    assert not any("More than" in text for text in spy.see(FILM.scene(999, luck=None), 999).texts)


def test_the_idle_stage_discloses_rewards_chances_and_typical_hauls(spy):
    texts = spy.see(lobby()).texts
    assert texts.count("9.9%") == 10
    assert {"0.99%", "Typical haul (simulated)", "18 turtles", "14–30", "桃子汽水"} <= set(texts)
    assert texts[texts.index("Three in a row") + 1] == "+5 packs"
    assert lobby().notice in texts


def test_a_family_is_not_offered_where_there_are_too_few_colours(spy):
    assert "Full family" not in spy.see(lobby(Rules(colours=TEN_COLOURS[:8]))).texts


def test_own_title_and_colour_names_are_settings():
    scene = Film.of(["blue"]).scene(99)
    assert Spy().see(scene, 99).within("text", AT.table) == ["Turtle Match"]
    named = Spy(title="周五 {场}", colour_names=True).see(scene, 99)
    assert named.within("text", AT.table) == ["周五 {场}", "Blue"]


def test_odds_in_words():
    lopsided = Rules(colours=(Colour("a", "a", "#000000", 10_000), Colour("b", "b", "#ffffff")))
    assert words.odds(CLASSIC) == "Each colour 10%"
    assert words.odds(RULES) == "Each colour 9.9%, hidden 0.99%"
    assert words.odds(lopsided) == "Each colour 0.01%–99.99%"
