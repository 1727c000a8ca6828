from itertools import product
from math import dist

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import qGray

from tests.stage.scenes import CLEAR, FAMILY, LOOSE, RULES, SHOP, Film, demo, picture
from tests.stage.spy import Spy
from turtlebox.common.language import set_language
from turtlebox.control import presentation
from turtlebox.control.presentation import Moment
from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.order import Mode
from turtlebox.game.rules import Deal
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.match.award_banners import calls
from turtlebox.stage.match.frame import basket_slots
from turtlebox.stage.match.layout import layout_of, seating_of
from turtlebox.stage.match.renderer import next_change
from turtlebox.stage.settings import StageSettings

pytestmark = pytest.mark.usefixtures("qapp")

FILM = demo()
AT = layout_of(StageSettings())
CELLS = seating_of(AT, RULES).cells
LEFT = AT.counters.adjusted(0, 0, 0, -300)


@pytest.fixture(scope="module")
def spy(qapp):
    return Spy()


def table(spy, cells=CELLS):
    return [next(iter(spy.near("turtle", cell)), None) for cell in cells]


def called(spy):
    """The texts on the table, below its title."""
    return spy.within("text", AT.table.adjusted(0, 60, 0, 20))


def large(spy, colour):
    return [mark for mark in spy.all("turtle") if mark.what == colour and mark.size > 110]


def test_a_bag_tears_without_giving_its_turtle_away(spy):
    spy.seek(FILM, Moment.TEAR, 0.5, 1)
    assert spy.near("bag", CELLS[1])
    assert not large(spy, "orange")
    assert spy.seek(FILM, Moment.TEAR, 0.95, 1).near("torn", CELLS[1])


@pytest.mark.parametrize("layout", ["portrait", "landscape"])
def test_a_turtle_pops_out_and_lands_on_the_lowest_empty_cell(layout):
    spy = Spy(layout=layout)
    cells = seating_of(layout_of(spy.settings), RULES).cells
    assert "cyan" in spy.seek(FILM, Moment.LAND, 0.3, 4).near("turtle", cells[4], 90)
    assert table(spy, cells) == FAMILY[:4] + [None] * 5
    assert table(spy.seek(FILM, Moment.TEAR, 0.9, 5), cells) == FAMILY[:5] + [None] * 4


def test_fanned_packs_lie_on_the_cells_that_they_will_fill(spy):
    film = Film.of(FAMILY[:3], packs=7, fanned=True)
    spy.seek(film, Moment.LAND, 0.9, 2)
    assert [cell for cell in range(9) if spy.near("bag", CELLS[cell])] == [3, 4, 5, 6]
    assert not spy.see(film.scene(99), 99).within("bag", AT.table)


def test_a_real_turtle_comes_without_a_bag():
    spy, film = Spy(camera="off"), Film.of(["red"], mode=Mode.MANUAL, seal=None)
    spy.seek(film, Moment.LAND, 0.1)
    assert spy.near("turtle", CELLS[0], 90) == ["red"]
    assert not spy.within("bag", AT.table) + spy.within("torn", AT.table)


def test_turtles_that_already_match_wear_a_heart(spy):
    film = Film.of(["red", "blue", "red", "pink", "pink", "pink", "cyan"])
    spy.see(film.scene(99), 99)
    beside = [(x - 80, y - 60) for x, y in CELLS]
    assert [cell for cell in range(9) if spy.near("heart", beside[cell], 20)] == [0, 2, 3, 4, 5]


def test_without_a_table_each_colour_has_a_seat_and_a_pair_leaves_it(spy):
    film, seats = Film.of(["pink", "red", "pink"], rules=LOOSE), seating_of(AT, LOOSE).seats
    waiting = table(spy.seek(film, Moment.TEAR, 0.1, 2), seats)
    assert waiting == [
        colour.id if colour.id in ("red", "pink") else None for colour in LOOSE.table_colours
    ]
    assert len(large(spy.seek(film, AwardKind.PAIR, 0.4), "pink")) == 2
    assert set(table(spy.see(film.scene(99), 99), seats)) == {"red", None}
    assert spy.within("number", AT.basket) == ["2"]


def test_only_turtles_of_the_lucky_colour_wear_a_star(spy):
    film = Film.of(["red", "blue", "green", "red"], lucky="red")
    spy.see(film.scene(99), 99)
    starred = [cell for cell in range(9) if spy.near("star", CELLS[cell], 115)]
    assert starred == [0, 3]


def test_a_pair_meets_in_the_air_and_flies_to_its_place_in_the_basket(spy):
    first, second = large(spy.seek(FILM, AwardKind.PAIR, 0.4, 1), "green")
    assert first.y == pytest.approx(second.y)
    assert second.x - first.x < first.size
    home = basket_slots(AT, 11)[3][:2]
    assert spy.seek(FILM, AwardKind.PAIR, 0.91, 1).near("turtle", home, 20).count("green") == 3


def test_a_line_sends_a_bag_to_the_pile_for_each_pack(spy):
    resting = len(spy.seek(FILM, AwardKind.LINE, 0.1).all("bag"))
    assert len(spy.seek(FILM, AwardKind.LINE, 0.6).all("bag")) == resting + 5
    assert spy.within("number", LEFT) == ["0"]
    assert spy.seek(FILM, AwardKind.LINE, 0.99).within("number", LEFT) == ["5"]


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
    assert early < AT.table.center().x() < late
    assert table(spy) == [None] * 9


def test_a_hidden_turtle_is_shown_off_and_only_then_counted(spy):
    assert large(spy.seek(FILM, AwardKind.HIDDEN, 0.4), "gold")[0].size > 300
    counted = len(spy.within("number", AT.basket))
    spy.seek(FILM, AwardKind.HIDDEN, 1.01)
    assert len(spy.within("number", AT.basket)) == counted + 1
    assert "gold" not in table(spy)


def test_undo_carries_the_turtle_back_to_the_pile(spy):
    pile = LEFT.center().toTuple()
    (mark,) = large(spy.seek(FILM, Moment.UNDO, 0.6), "white")
    assert dist((mark.x, mark.y), pile) < dist(CELLS[0], pile) / 2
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
    assert called(spy.seek(FILM, moment, 0.7)) == english
    set_language("zh")
    assert called(spy.seek(FILM, moment, 0.7)) == chinese


def test_deals_and_prizes_are_called(spy):
    film = Film.of(["green", "pink", "cyan"], packs=2, rules=SHOP)
    assert called(spy.seek(film, AwardKind.FREE, 0.7)) == ["+1 pack", "Free packs"]
    assert called(spy.seek(film, Moment.PRIZE, 0.7)) == ["贴纸", "A prize!"]
    assert spy.all("gift")
    assert called(spy.seek(film, AwardKind.MINIMUM, 0.7)) == ["+3 packs", "Guarantee"]


def test_an_award_past_the_cap_says_so(spy):
    film = Film.of(["red"], lucky="red", rules=replace(RULES, deals=(Deal(1, max_bonus=0),)))
    assert called(spy.seek(film, AwardKind.LUCKY, 0.7)) == ["Lucky · Cap reached"]


def test_an_award_without_a_presentation_gets_a_banner_and_its_turtles_leave(spy, monkeypatch):
    monkeypatch.delitem(presentation._PRESENTATIONS, AwardKind.LINE)
    film = Film.of(CLEAR)
    assert called(spy.seek(film, AwardKind.LINE, 0.5)) == ["+5 packs", "Three in a row"]
    assert table(spy)[:3] == ["blue"] * 3
    assert table(spy.seek(film, AwardKind.LINE, 0.99)) == [None] * 3 + CLEAR[3:]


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


@pytest.mark.parametrize(("speed", "options"), [(2, {}), (8, {}), (4, {"fanned": True})])
def test_no_ninth_of_the_stage_flashes_more_than_three_times_a_second(speed, options):
    film, canvas = demo(speed=speed, **options), Canvas(StageSettings(theme="night"), 0.1)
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
    spy, seats = Spy(reduced_motion=True, idle_motion=True), CELLS
    seen = set()
    for cue in {cue.transition.moment: cue for cue in FILM.cues[1:]}.values():
        now = (cue.start + 2 * cue.end) / 3
        for mark in spy.see(FILM.scene(now), now).marks:
            if mark.kind == "turtle" and mark.size > 180 and mark.what != "gold":
                assert min(dist((mark.x, mark.y), seat) for seat in seats) < 5
                seen.add(0 < mark.opacity < 1)
    assert seen == {True, False}


def test_with_reduced_motion_nothing_travels_or_grows():
    spy = Spy(reduced_motion=True)
    shop = Film.of(["green", "pink", "cyan"], packs=2, lucky="red", rules=SHOP, fanned=True)
    for film in (shop, demo(fanned=True)):
        for cue in {cue.presentation: cue for cue in film.cues}.values():
            places = {}
            for now in (cue.start + share * (cue.end - cue.start) for share in (0.3, 0.6, 0.95)):
                for mark in spy.see(film.scene(now), now).marks:
                    if mark.size > 130 and mark.kind in (
                        "seal",
                        "fortune",
                        "gift",
                        "bag",
                        "turtle",
                    ):
                        places.setdefault(mark.kind, set()).add(
                            (round(mark.x), round(mark.y), round(mark.size))
                        )
            assert len(places.pop("turtle", ())) <= 10
            assert {bag[:2] for bag in places.pop("bag", ())} <= {
                (round(x), round(y)) for x, y in CELLS
            }
            assert all(len(found) == 1 for found in places.values())


@pytest.mark.parametrize("options", [{"fanned": True}, {"mode": Mode.MANUAL}])
def test_the_stage_is_still_for_as_long_as_it_says(options):
    canvas, film = Canvas(StageSettings(), 0.1), demo(**options)
    for cue in {cue.presentation: cue for cue in film.cues if cue.end > cue.start}.values():
        scene = film.scene(cue.start)
        times = (cue.start + step / 20 for step in range(200))
        rest = next(now for now in times if next_change(canvas.settings, scene, now) > now)
        until = next_change(canvas.settings, scene, rest)
        assert picture(canvas, scene, rest) == picture(canvas, scene, max(rest, until - 0.001))
