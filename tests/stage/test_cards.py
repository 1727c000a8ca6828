from datetime import UTC, datetime
from io import BytesIO
from random import Random

import pytest
import zxingcpp
from msgspec.structs import replace
from PIL import Image

from tests.stage.scenes import SEAL, SHOP, demo, lobby
from tests.stage.spy import Spy
from tests.support import buy, settle
from turtlebox.common.errors import NotNowError
from turtlebox.control.checker import CheckerSettings
from turtlebox.files.order_code import code_of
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
    assert all(
        part in words for part in ("小玥", "#42", "Fullfamily×1", "Morethan97%", SEAL, "WishRed")
    )
    assert spy.all("number")[0].what == str(ORDER.state.opened)


def test_a_result_card_has_its_date_wax_seal_lucky_number_and_any_restore(spy):
    cards.result_card(
        replace(ORDER, played=datetime(2026, 3, 8, 21, 5, tzinfo=UTC), lost_in_restore=3),
        StageSettings(),
    )
    assert "2026-03-08 21:05" in " ".join(spy.texts)
    assert "Restored from a backup after 3 packs had been opened" in " ".join(spy.texts)
    assert spy.all("seal")
    assert "520131" in [mark.what for mark in spy.all("number")]


def scanned(card):
    """As a chat app passes it on: shrunk to 1,280 pixels, and saved as JPEG twice."""
    image = Image.frombytes("RGB", card.size().toTuple(), bytes(card.constBits()), "raw", "BGRX")
    image.thumbnail((1280, 1280))
    for quality in (75, 60):
        image.save(saved := BytesIO(), "JPEG", quality=quality)
        image = Image.open(saved)
    return [found.text for found in zxingcpp.read_barcodes(image)]


@pytest.mark.parametrize(("length", "theme"), [(160, "night"), (1000, "pond")])
def test_the_qr_code_survives_a_chat_app(length, theme):
    link = "https://example.com/check#" + Random(length).randbytes(length // 2).hex()
    order = replace(ORDER, lost_in_restore=3)
    assert scanned(cards.result_card(order, StageSettings(theme=theme), link)) == [link]


def test_a_link_too_long_for_a_qr_code_points_to_the_receipt(spy):
    cards.result_card(ORDER, StageSettings(), "x" * 4096)
    assert "To check the draws, ask for this order's receipt" in spy.texts


def test_an_orders_card_holds_its_link_once_its_finish_has_been_shown(controller):
    controller.settings.save(CheckerSettings(address="https://example.com/check"))
    number = buy(controller, packs=1, phrase="123456").number
    controller.play.unbox()
    with pytest.raises(NotNowError):
        cards.card_of(controller.shown_ledger, controller.settings, number)
    controller.play.skip()
    settle(controller)
    card = cards.card_of(controller.shown_ledger, controller.settings, number)
    assert scanned(card) == [
        f"https://example.com/check#{code_of(controller.ledger.order(number))}"
    ]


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
        "at most 40 packs won",
        "大龟",
        "贴纸",
    )
    assert all(term in words for term in terms)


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
