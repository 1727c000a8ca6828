import re
from datetime import UTC, datetime
from io import BytesIO

import pytest
import zxingcpp
from msgspec.structs import replace
from PIL import Image

from tests.files import receipts
from tests.stage.spy import Spy
from turtlebox.common.errors import NotNowError
from turtlebox.common.language import set_language
from turtlebox.control.checker import CheckerSettings
from turtlebox.control.scene_builder import order_view
from turtlebox.files.order_code import code_of
from turtlebox.game.colours import Colour
from turtlebox.game.entries import Draw
from turtlebox.game.rules import Prize, Rules
from turtlebox.stage.result_card import ResultCard
from turtlebox.stage.settings import StageSettings


@pytest.fixture
def card(controller):
    def card(order, canvas=None, **changes):
        view = order_view(controller.shown_ledger, controller.settings, order, order.state, None)
        view = replace(view, **changes)
        return ResultCard(
            order, list(order.events()), view, controller.settings, canvas
        ).paint_all()

    return card


@pytest.fixture
def spy(qapp):
    spy = Spy()
    spy.background = lambda: None
    return spy


def played(packs, **terms):
    order = receipts.new_order(packs=packs, phrase="520131", **terms)
    order.finish()
    return order


def steps(spy, kind):
    """The marks of the pack-by-pack part."""
    top = next(mark.y for mark in spy.marks if mark.what == "Packs so far")
    bottom = next(mark.y for mark in spy.marks if " = " in mark.what)
    return [mark for mark in spy.all(kind) if top < mark.y < bottom]


def scanned(card):
    """As a chat app passes it on: shrunk to 1,280 pixels, and saved as JPEG twice."""
    image = Image.frombytes("RGB", card.size().toTuple(), bytes(card.constBits()), "raw", "BGRX")
    image.thumbnail((1280, 1280))
    for quality in (75, 60):
        image.save(saved := BytesIO(), "JPEG", quality=quality)
        image = Image.open(saved)
    return [found.text for found in zxingcpp.read_barcodes(image)]


def test_it_has_buyer_haul_luck_date_seal_number_and_any_restore(card, spy):
    order = played(10)
    card(order, spy, luck=0.97, played=datetime(2026, 3, 8, 21, 5, tzinfo=UTC), lost_in_restore=3)
    words = "".join("".join(spy.texts).split())
    for part in (
        "小玥",
        "#42",
        "Morethan97%",
        order.seal,
        "WishRed",
        "2026-03-0821:05",
        "after3packs",
    ):
        assert part in words
    assert spy.all("number")[0].what == str(order.state.opened)
    assert spy.all("number")[-1].what == "520131"
    assert spy.all("seal")


def test_real_bags_are_told_pack_by_pack(card, spy):
    order = receipts.new_order(packs=2)
    colours = ["red", "blue", "blue", "pink"]
    order.extend(Draw(colour=colour, manual=True) for colour in colours)
    card(order, spy)
    told = [mark.what for mark in steps(spy, "text") if mark.x < 930]
    assert told == ["2 bought", "1", "Lucky +1", "2", "3", "Pair +1", "4"]
    assert [mark.what for mark in steps(spy, "turtle") if mark.size > 70] == colours
    assert "2 bought + 2 bonus = 4 turtles" in spy.texts


@pytest.mark.parametrize(
    "make",
    [receipts.topped_up, receipts.capped, *(lambda n=n: played(n) for n in (40, 100, 2000))],
)
def test_the_steps_add_up_and_can_be_read_however_long_the_order(card, spy, make):
    order = make()
    image = card(order, spy)
    texts = steps(spy, "text")
    added = [int(n) for mark in texts for n in re.findall(r"\+(\d+)", mark.what)]
    assert order.first_packs + sum(added) == order.state.opened
    assert [mark.what for mark in texts if mark.x > 930][-1] == str(order.state.opened)
    assert all(mark.fits for mark in texts)
    assert image.height() < 5600


def test_a_capped_order_says_so(card, spy):
    card(receipts.capped(), spy)
    assert "Pair +0 (capped)" in spy.texts
    assert "Capped −2" in " ".join(spy.texts)


@pytest.mark.parametrize("make", [receipts.voided, receipts.voided_unopened])
def test_a_voided_order_has_a_card_that_promises_nothing(card, spy, make):
    order = make()
    card(order, spy)
    assert "This order was voided." in spy.texts
    assert "takes home" not in spy.texts
    assert f"+ {order.state.packs_left} unopened" in " ".join(spy.texts)


def test_an_order_that_is_not_over_has_none(card):
    with pytest.raises(NotNowError, match="not over"):
        card(receipts.playing())


@pytest.mark.parametrize(("packs", "language"), [(1, "en"), (10, "zh"), (20, "zh"), (40, "en")])
def test_the_qr_code_survives_a_chat_app(card, controller, packs, language):
    set_language(language)
    order = played(packs)
    [text] = scanned(card(order))
    assert text.endswith(f"\n{code_of(order)}")
    controller.settings.update(CheckerSettings, address="https://example.com/check")
    controller.settings.update(StageSettings, theme="night")
    assert scanned(card(order)) == [f"https://example.com/check#{code_of(order)}"]


def test_it_offers_a_check_only_with_an_address(card, controller, spy):
    card(played(1), spy)
    assert "check" not in " ".join(spy.texts)
    controller.settings.update(CheckerSettings, address="https://example.com/check")
    card(played(1), spy)
    assert "Scan to check your draws." in " ".join(spy.texts)


def test_a_code_too_long_for_a_qr_code_points_to_the_receipt(card, spy):
    colours = tuple(Colour(f"c{n}", f"{n:02}" + "色" * 20, "#ffffff") for n in range(24))
    prizes = tuple(Prize(f"{n:02}" + "奖" * 12, turtles=999) for n in range(20))
    card(played(1, rules=Rules(colours=colours, prizes=prizes), wishes=()), spy)
    assert "ask for this order's receipt" in " ".join(spy.texts)
