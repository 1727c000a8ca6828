import pytest
from msgspec.structs import replace

from tests.stage.scenes import SHOP, lobby
from tests.stage.spy import Spy
from turtlebox.game.rules import Rules
from turtlebox.stage import cards
from turtlebox.stage.settings import StageSettings

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture
def spy(monkeypatch):
    spy = Spy()
    spy.background = lambda: None
    monkeypatch.setattr(cards, "Canvas", lambda settings, scale: spy)
    return spy


def test_a_rule_card_shows_no_price_but_those_that_it_is_given(spy):
    cards.rule_card(replace(lobby(), prices=None), StageSettings(show_prices=True))
    assert "¥" not in "".join(spy.texts)
    cards.rule_card(lobby(), StageSettings(show_prices=True))
    assert "¥19.90" in spy.texts


def test_a_rule_card_has_every_deal_cap_and_prize(spy):
    cards.rule_card(lobby(SHOP), StageSettings())
    words = " ".join(spy.texts)
    terms = (
        "1 free pack",
        "2 wishes",
        "at least 6 turtles",
        "at most 40 packs",
        "大龟",
        "贴纸",
    )
    assert all(term in words for term in terms)


def test_a_rule_card_has_the_switches_that_the_checking_page_asks_about(spy):
    cards.rule_card(lobby(Rules(crossing_lines="all", family_pays_clear=True)), StageSettings())
    assert "Lines that cross are all paid" in spy.texts
    assert "A full family also pays a clear" in spy.texts


def test_a_rule_card_grows_to_hold_every_tier(spy):
    scene = replace(lobby(), typical=lobby().typical * 5)
    image = cards.rule_card(scene, StageSettings())
    assert spy.texts.count("18 turtles") == 5
    assert scene.notice in spy.texts
    assert max(mark.y for mark in spy.marks) < image.height() - 40


def test_cards_have_scenery_whatever_the_stage_has():
    settings = StageSettings(layout="landscape", key_colour="#00ff00")
    image = cards.rule_card(lobby(), settings)
    assert image.width() == cards.WIDTH
    assert len({image.pixel(4, y) for y in range(0, image.height(), 20)}) > 20
