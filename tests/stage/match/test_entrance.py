import pytest
from msgspec.structs import replace

from tests.stage.scenes import SEAL, Film
from tests.stage.spy import Spy
from turtlebox.control.presentation import Moment
from turtlebox.stage.match import texts
from turtlebox.stage.match.layout import layout_of

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(scope="module", params=["portrait", "landscape"])
def spy(qapp, request):
    return Spy(layout=request.param)


def test_an_order_opens_on_buyer_wish_wax_seal_and_lucky_number(spy):
    film, card = Film.of(["blue"], lucky="red"), layout_of(spy.settings).card
    (wish,) = (mark for mark in spy.seek(film, Moment.ENTER, 0.3).all("turtle") if mark.size > 110)
    assert (wish.what, wish.size > 400) == ("red", True)
    shown = spy.seek(film, Moment.ENTER, 0.99).within("text", card)
    assert {"Welcome, 小玥", "Wish Red", "Lucky number"} <= set(shown)
    assert SEAL[:24] in [text.replace(" ", "") for text in shown]
    assert spy.within("seal", card)
    assert [mark.size > 70 for mark in spy.all("number") if mark.what == "520131"] == [True]


def test_the_seal_stays_in_sight_once_the_card_has_gone(spy):
    film, layout = Film.of(["blue"]), layout_of(spy.settings)
    assert not spy.seek(film, Moment.LAND, 0.5).within("seal", layout.card)
    assert spy.within("seal", layout.buyer)
    assert f"Seal {texts.seal_digits(SEAL)}" in spy.through(replace(film.scene(99), cues=()), 40)


def test_a_phrase_is_not_called_a_number_and_hides_no_character(spy):
    spy.seek(Film.of(["blue"], phrase="好\u200b运"), Moment.ENTER, 0.99)
    assert {"Phrase", "好<U+200B>运"} <= set(spy.texts)
