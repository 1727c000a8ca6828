import pytest

from tests.inputs.chat.viewers import say
from tests.inputs.http.client import until
from tests.support import bags, buy, settle
from turtlebox.control.settings import SalesSettings
from turtlebox.game.rules import Rules
from turtlebox.inputs.chat import guesses


def audience(chat, controller):
    chat.tick()
    return controller.playback.scene.audience


@pytest.mark.parametrize(
    ("colours", "right"),
    [
        ("red red red blue green pink", ("大",)),
        ("red red blue green pink", ()),
        ("blue green", ("小", "变")),
    ],
)
def test_guesses_close_at_the_first_pack_and_are_judged_once_the_finish_is_shown(
    chat, controller, monkeypatch, colours, right
):
    monkeypatch.setattr(controller.playback.scenes, "median_of", lambda number: 5)
    controller.settings.update(SalesSettings, rules=Rules(table="none"))
    buy(controller, packs=2, lucky="red")
    for name, text in [("大", "多"), ("小", "少"), ("小", "少"), ("变", "多"), ("变", "under")]:
        say(chat, text, name)
    upcoming = audience(chat, controller).upcoming
    assert (upcoming.over, upcoming.under, upcoming.median) == (1, 2, 5)
    for colour in colours.split():
        bags(controller, colour)
        say(chat, "多", "迟")
    shown = audience(chat, controller)
    assert (shown.upcoming.over, shown.upcoming.under) == (1, 0)
    assert (shown.current.over, shown.current.under, shown.current.right) == (1, 2, ())
    assert shown.current.words == ("over", "under")
    settle(controller)
    assert controller.playback.shown_order.state.finished
    current = audience(chat, controller).current
    assert (current.right, current.right_count) == (right, len(right))
    controller.play.next()
    assert audience(chat, controller).current is None


def test_the_tally_has_the_next_orders_median_and_a_limit(chat, controller, monkeypatch):
    monkeypatch.setattr(guesses, "MAX_GUESSES", 3)
    buy(controller, packs=10, lucky="red")
    for name in "abcde":
        say(chat, "over", name)
    assert 15 < until(lambda: audience(chat, controller).upcoming.median) < 22
    assert audience(chat, controller).upcoming.over == 3
