import pytest
from msgspec.structs import replace

from tests.stage.scenes import SEAL, demo, lobby
from tests.stage.spy import Spy
from turtlebox.game.events import GameState
from turtlebox.game.order import Status
from turtlebox.stage import cards
from turtlebox.stage.settings import StageSettings

pytestmark = pytest.mark.usefixtures("qapp")

ORDER = demo().scene(999).order


@pytest.fixture
def spy(monkeypatch):
    spy = Spy()
    spy.background = lambda: None
    monkeypatch.setattr(cards, "Canvas", lambda settings, scale: spy)
    return spy


def test_a_result_card_has_buyer_haul_awards_luck_and_the_whole_seal(spy):
    cards.result_card(ORDER, StageSettings())
    words = "".join("".join(spy.texts).split())
    assert all(part in words for part in ("小玥", "#42", "Fullfamily×1", "Morethan97%", SEAL))
    assert spy.all("number")[0].what == str(ORDER.state.opened)


def test_an_order_voided_before_its_first_pack_has_a_card_that_says_so(spy):
    cards.result_card(
        replace(ORDER, state=GameState(5), status=Status.VOID, luck=None), StageSettings()
    )
    assert "Void" in spy.texts


def test_a_rule_card_grows_to_hold_every_tier(spy):
    scene = replace(lobby(), typical=lobby().typical * 5)
    image = cards.rule_card(scene, StageSettings())
    assert spy.texts.count("18 turtles") == 5
    assert scene.notice in spy.texts
    assert max(mark.y for mark in spy.marks) < image.height() - 40


def test_cards_have_scenery_whatever_the_stage_has():
    settings = StageSettings(layout="landscape", key_colour="#00ff00")
    for image in (cards.result_card(ORDER, settings), cards.rule_card(lobby(), settings)):
        assert image.width() == cards.WIDTH
        assert len({image.pixel(4, y) for y in range(0, image.height(), 20)}) > 20
