import pytest
from msgspec.structs import replace

from tests.stage.scenes import LOOSE, RULES, SHOP, lobby, picture
from tests.stage.spy import Spy
from turtlebox.game.colours import TEN_COLOURS
from turtlebox.game.rules import Deal, Rules
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.match import texts
from turtlebox.stage.match.lobby import PAGE_SECONDS, _script
from turtlebox.stage.match.renderer import next_change
from turtlebox.stage.settings import StageSettings

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(scope="module", params=["portrait", "landscape"])
def spy(qapp, request):
    return Spy(layout=request.param)


def everything(spy, scene):
    return spy.through(scene, round(12 * PAGE_SECONDS))


def test_the_lobby_discloses_rewards_chances_hauls_and_voided_orders(spy):
    shown = everything(spy, replace(lobby(), voided=2))
    assert {"9.9%", "0.99%", "Typical haul (simulated)", "18 turtles", "14–30"} <= set(shown)
    assert {"桃子汽水", "Beats 93%", "Orders voided in this stream: 2", lobby().notice} <= set(
        shown
    )
    assert {kind.description for kind in RULES.payouts} <= set(shown)
    assert not any("¥" in text for text in shown)


def test_prices_and_how_to_join_are_settings():
    shown = everything(Spy(show_prices=True, join_text="Tap the cart"), lobby())
    assert {"¥19.90", "How to join", "Tap the cart"} <= set(shown)


@pytest.mark.parametrize("camera", ["on", "off"])
def test_every_deal_and_prize_is_listed_however_many(camera):
    deals = tuple(Deal(packs, free_packs=packs) for packs in range(2, 9))
    rules = replace(SHOP, deals=deals)
    shown = " ".join(Spy(camera=camera).through(lobby(rules), 100, 3 if camera == "on" else 6))
    assert all(line in shown for line in texts.terms(StageSettings(), rules))


@pytest.mark.parametrize("rules", [RULES, LOOSE, Rules(colours=TEN_COLOURS[:2])])
def test_each_act_wins_its_award(rules):
    for kind in rules.payouts:
        assert kind in [cue.transition.moment for cue in _script(rules, kind)[1]]


def test_a_family_is_not_offered_where_there_are_too_few_colours():
    assert "Full family" not in everything(Spy(), lobby(Rules(colours=TEN_COLOURS[:8])))


def test_turtles_act_but_rest_most_of_the_time():
    canvas, scene = Canvas(StageSettings(), 0.1), lobby()
    times = [step / 2 + 0.05 for step in range(120)]
    changes = {now: next_change(canvas.settings, scene, now) for now in times}
    assert 0.2 < sum(until == now for now, until in changes.items()) / len(times) < 0.5
    assert picture(canvas, scene, 2) != picture(canvas, scene, 2.5)
    for now, until in changes.items():
        assert until == now or picture(canvas, scene, now) == picture(canvas, scene, until - 0.001)


@pytest.mark.parametrize("show_prices", [False, True])
def test_beside_a_camera_each_figure_of_a_haul_comes_with_its_packs(show_prices):
    shown = Spy(camera="on", show_prices=show_prices).through(lobby(), 120)
    for figure in ("18 turtles", "14–30"):
        lines = [line for line in shown if figure in line]
        assert lines
        assert all(line.startswith("Typical haul (simulated) · 10 packs · ") for line in lines)
