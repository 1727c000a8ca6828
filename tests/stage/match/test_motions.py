from itertools import pairwise, product
from math import dist

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import qGray

from tests.stage.scenes import CLEAR, FAMILY, RULES, Film, demo, picture
from tests.stage.spy import Spy
from turtlebox.common.language import set_language
from turtlebox.control.scene import Moment
from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.match.award_banners import calls
from turtlebox.stage.match.layout import PLACES, basket_slots
from turtlebox.stage.match.renderer import scene_moves
from turtlebox.stage.settings import StageSettings

pytestmark = pytest.mark.usefixtures("qapp")

FILM = demo()
AT = PLACES["portrait"]


@pytest.fixture(scope="module")
def spy(qapp):
    return Spy()


def table(spy, layout=AT):
    return [next(iter(spy.near("turtle", layout.cell(cell))), None) for cell in range(9)]


def large(spy, colour):
    return [mark for mark in spy.all("turtle") if mark.what == colour and mark.size > 110]


def test_a_bag_tears_without_giving_its_turtle_away(spy):
    spy.seek(FILM, Moment.TEAR, 0.5, 1)
    assert spy.near("bag", AT.opening)
    assert not large(spy, "orange")
    assert spy.seek(FILM, Moment.TEAR, 0.9, 1).near("torn", AT.opening)


@pytest.mark.parametrize("layout", PLACES)
def test_a_turtle_pops_out_and_lands_on_the_lowest_empty_cell(layout):
    spy, layout = Spy(layout=layout), PLACES[layout]
    assert "cyan" in spy.seek(FILM, Moment.LAND, 0.3, 4).near("turtle", layout.opening, 90)
    assert table(spy, layout) == FAMILY[:4] + [None] * 5
    assert table(spy.seek(FILM, Moment.TEAR, 0.9, 5), layout) == FAMILY[:5] + [None] * 4


def test_only_turtles_of_the_lucky_colour_wear_a_star(spy):
    film = Film.of(["red", "blue", "green", "red"], lucky="red")
    spy.see(film.scene(99), 99)
    starred = [cell for cell in range(9) if spy.near("star", AT.cell(cell), 115)]
    assert starred == [0, 3]


def test_a_pair_meets_in_the_air_and_flies_to_its_place_in_the_basket(spy):
    first, second = large(spy.seek(FILM, AwardKind.PAIR, 0.4, 1), "green")
    assert first.y == pytest.approx(second.y)
    assert second.x - first.x < first.size
    home = basket_slots("portrait", 11)[3][:2]
    assert spy.seek(FILM, AwardKind.PAIR, 0.91, 1).near("turtle", home, 20).count("green") == 3


def test_a_line_sends_a_bag_to_the_pile_for_each_pack(spy):
    resting = len(spy.seek(FILM, AwardKind.LINE, 0.1).all("bag"))
    assert len(spy.seek(FILM, AwardKind.LINE, 0.6).all("bag")) == resting + 5
    assert spy.within("number", AT.left) == ["0"]
    assert spy.seek(FILM, AwardKind.LINE, 0.99).within("number", AT.left) == ["5"]


def test_the_turtle_where_lines_cross_stays_for_the_second(spy):
    draws = ["red", "red", "red", "red", "blue", "green", "red", "pink", "cyan"]
    film = Film.of(draws, rules=replace(RULES, crossing_lines="all"))
    assert table(spy.seek(film, AwardKind.LINE, 0.99))[:4] == ["red", None, None, "red"]


def test_a_family_dances_in_a_ring_under_a_rainbow(spy):
    spy.seek(FILM, AwardKind.FAMILY, 0.5)
    ring = [large(spy, colour)[0] for colour in FAMILY]
    middle = (sum(mark.x for mark in ring) / 9, sum(mark.y for mark in ring) / 9)
    assert all(180 < dist((mark.x, mark.y), middle) < 360 for mark in ring)
    assert spy.all("rainbow")


def test_a_wave_sweeps_the_cleared_table(spy):
    early, late = (spy.seek(FILM, AwardKind.CLEAR, at).all("wave")[0].x for at in (0.2, 0.6))
    assert early < AT.middle[0] < late
    assert table(spy) == [None] * 9


def test_a_hidden_turtle_is_shown_off_and_only_then_counted(spy):
    assert large(spy.seek(FILM, AwardKind.HIDDEN, 0.4), "gold")[0].size > 300
    counted = len(spy.within("number", AT.basket))
    spy.seek(FILM, AwardKind.HIDDEN, 1.01)
    assert len(spy.within("number", AT.basket)) == counted + 1
    assert "gold" not in table(spy)


def test_undo_carries_the_turtle_back_to_the_pile(spy):
    (mark,) = large(spy.seek(FILM, Moment.UNDO, 0.6), "white")
    assert dist((mark.x, mark.y), AT.pile) < dist(AT.cell(0), AT.pile) / 2
    assert "Turtle taken back" in spy.texts


@pytest.mark.parametrize(
    ("moment", "english", "chinese"),
    [
        (AwardKind.LUCKY, ["Lucky · +1 pack"], ["许愿 · 加一包"]),
        (AwardKind.PAIR, ["Pair · +1 pack"], ["对碰 · 加一包"]),
        (Moment.TOP_UP, ["More packs · +2 packs"], ["加单 · 加 2 包"]),
        (AwardKind.LINE, ["+5 packs", "Three in a row"], ["加 5 包", "三连"]),
        (AwardKind.FAMILY, ["+5 packs", "Full family"], ["加 5 包", "全家福"]),
        (AwardKind.CLEAR, ["+5 packs", "Table cleared"], ["加 5 包", "清台"]),
        (AwardKind.HIDDEN, ["+2 packs", "Hidden turtle"], ["加 2 包", "隐藏款"]),
    ],
)
def test_each_award_is_called_with_its_packs(spy, moment, english, chinese):
    assert spy.seek(FILM, moment, 0.7).within("text", AT.table)[1:] == english
    set_language("zh")
    assert spy.seek(FILM, moment, 0.7).within("text", AT.table)[1:] == chinese


def test_the_packs_called_are_those_of_the_orders_own_rules(spy):
    film = Film.of(CLEAR, rules=replace(RULES, rewards=Rewards(line=3)))
    assert "+3 packs" in spy.seek(film, AwardKind.LINE, 0.7).within("text", AT.table)


def test_at_8x_every_banner_stays_a_second_and_pairs_are_counted_on_one():
    film = demo(speed=8)
    for cue in (cue for cue in film.cues if cue.transition.packs):
        for now in (cue.start + 0.2, cue.start + 1.05):
            assert cue.transition.moment in {
                c.cue.transition.moment for c in calls(film.scene(now).cues, now)
            }
    now = film.when(AwardKind.PAIR, 0.5, 2)
    pairs = [
        c for c in calls(film.scene(now).cues, now) if c.cue.transition.moment is AwardKind.PAIR
    ]
    assert [call.times for call in pairs] == [3]


@pytest.mark.parametrize("speed", [2, 8])
def test_no_ninth_of_the_stage_flashes_more_than_three_times_a_second(speed):
    film, canvas = demo(speed=speed), Canvas(StageSettings(theme="night"), 0.1)
    times = [frame / 30 for frame in range(int(30 * min(7, film.seconds)))]
    smooth = Qt.TransformationMode.SmoothTransformation
    ninths = [picture(canvas, film.scene(now), now).scaled(3, 3, mode=smooth) for now in times]
    for x, y in product(range(3), repeat=2):
        # A flash is a rise and a fall by a tenth of full brightness.
        swings, rising, extreme = [], True, 0
        for now, ninth in zip(times, ninths, strict=True):
            light = qGray(ninth.pixel(x, y))
            extreme = max(extreme, light) if rising else min(extreme, light)
            if abs(light - extreme) > 25:
                swings.append(now)
                rising, extreme = not rising, light
        assert all(seventh - first > 1 for first, seventh in zip(swings, swings[6:], strict=False))


def test_with_reduced_motion_turtles_only_fade():
    spy, seats = Spy(reduced_motion=True, idle_motion=True), [AT.cell(n) for n in range(9)]
    seen = set()
    for cue in {cue.transition.moment: cue for cue in FILM.cues}.values():
        now = (cue.start + 2 * cue.end) / 3
        for mark in spy.see(FILM.scene(now), now).marks:
            if mark.kind == "turtle" and mark.size > 190 and mark.what != "gold":
                assert min(dist((mark.x, mark.y), seat) for seat in seats) < 5
                seen.add(0 < mark.opacity < 1)
    assert seen == {True, False}


def test_the_stage_is_still_by_the_time_it_says_so():
    canvas = Canvas(StageSettings(idle_motion=False), 0.1)
    for cue in {cue.transition.moment: cue for cue in FILM.cues}.values():
        scene = FILM.scene(cue.start)
        moving = [
            (now, scene_moves(scene, now)) for now in (cue.start + n / 20 for n in range(200))
        ]
        (rest,) = [now for (_, was), (now, moves) in pairwise(moving) if was and not moves]
        assert picture(canvas, scene, rest) == picture(canvas, replace(scene, cues=()), rest + 9)
