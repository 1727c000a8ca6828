import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.game.strategies import any_rules
from tests.stage.scenes import CLEAR, SHOP, Film, demo, picture
from tests.stage.spy import Spy
from turtlebox.control.scene import Audience, LuckyHaul, Tally
from turtlebox.game.awards import AwardKind
from turtlebox.game.play import Game
from turtlebox.game.rules import Deal, Rules
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.match import texts
from turtlebox.stage.match.layout import layout_of
from turtlebox.stage.match.result import fortune
from turtlebox.stage.settings import StageSettings

pytestmark = pytest.mark.usefixtures("qapp")

FILM = demo()
CAPPED = Film.of(
    [*CLEAR, "red", "red", "blue", "green", "pink", "cyan"],
    packs=9,
    rules=Rules(deals=(Deal(9, maximum=15),)),
)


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


def test_a_record_without_a_wish_says_so(spy):
    scene = replace(FILM.scene(999), luckiest=(LuckyHaul(12, "Leo", 10, 27, 0.99, wished=False),))
    assert "Stream record: 27 from 10 · No wish, Leo" in spy.see(scene, 999).texts


def test_the_card_names_prizes_and_those_who_guessed_right(spy):
    film = Film.of(["green", "pink", "cyan", "white", "brown", "yellow"], packs=2, rules=SHOP)
    scene = replace(film.scene(99), audience=Audience(current=Tally(3, 9, 8, ("Al", "Bo"), 9)))
    assert {"Prizes: 贴纸 ×1", "9 guessed right: Al · Bo"} <= set(spy.see(scene, 99).texts)


def test_a_free_game_promises_no_parcel(spy):
    shown = spy.see(FILM.scene(999, free_game=True), 999).texts
    assert {"opened", "Free game: nothing is shipped", "#42 · 12 packs · Free game"} <= set(shown)
    assert "takes home" not in shown


@pytest.mark.parametrize(
    ("percentile", "luck", "word"),
    [
        (0.01, None, "Best wishes"),
        (0.3, None, "Steady"),
        (0.55, None, "Steady"),
        (0.6, 0.55, "Good luck"),
        (0.9, 0.88, "Great luck"),
        (0.96, 0.94, "Great luck"),
        (0.96, 0.95, "Legendary"),
        (None, None, "Thanks"),
    ],
)
def test_the_stamp_agrees_with_the_share_beside_it(percentile, luck, word):
    order = Film.of(["red"], packs=1).scene(99, percentile=percentile, luck=luck).order
    assert fortune(order)[0] == word


@pytest.mark.parametrize("percentile", [0.01, 0.3, None])
def test_a_full_family_or_a_capped_haul_gets_no_consolation(percentile):
    unlucky = {"percentile": percentile, "luck": None}
    assert fortune(FILM.scene(999, **unlucky).order)[0] == "Full family"
    assert fortune(CAPPED.scene(999, **unlucky).order)[0] == "Capped"


def test_a_capped_order_says_so_as_it_happens(spy):
    shown = " · ".join(spy.seek(CAPPED, AwardKind.PAIR, 0.8).texts)
    assert "+1 pack · Cap reached" in shown
    assert "#42 · 9 packs · Cap reached" in shown
    assert "Capped −8" in " ".join(spy.see(CAPPED.scene(99), 99).texts)


@given(any_rules(), st.integers(1, 12), st.randoms(use_true_random=False))
def test_the_awards_add_up_to_the_bonus(rules, packs, chance):
    game = Game.start(rules, (rules.table_colours[0].id,), packs)
    while not game.state.finished and game.state.opened < 40:
        game.open(chance.choice(rules.colours).id)
    terms = re.findall(r"[+−]\d+", texts.awards(StageSettings(), rules, game.state))
    assert sum(int(term.replace("−", "-")) for term in terms) == game.state.bonus


def test_a_continuation_shows_all_that_its_buyer_takes_home(spy):
    scene = Film.of(["red"], packs=1).scene(99, earlier_turtles=6, on_the_house=True)
    assert "6 earlier + 1 on the house + 0 bonus" in spy.see(scene, 99).texts
    assert "7" in spy.within("number", layout_of(spy.settings).board)


def test_confetti_falls_only_above_the_median():
    canvas, now = Canvas(StageSettings(), 0.1), FILM.seconds + 0.8
    for luck, confetti in ((0.6, True), (None, False)):
        scene = FILM.scene(now, luck=luck)
        still = replace(scene, cues=())
        falling = replace(scene, cues=scene.cues[-1:])
        assert (picture(canvas, falling, now) != picture(canvas, still, now)) == confetti


@pytest.mark.parametrize("change", [{"free_game": True}, {"on_the_house": True}])
def test_a_like_haul_that_was_not_paid_for_gets_its_own_card(change):
    film, settings = Film.of(["blue"], packs=1), StageSettings()
    used, scene = Canvas(settings, 0.2), film.scene(99, **change)
    picture(used, film.scene(99), 99)
    assert picture(used, scene, 99) == picture(Canvas(settings, 0.2), scene, 99)
