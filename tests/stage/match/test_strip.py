import pytest
from msgspec.structs import replace

from tests.stage.scenes import SHOP, Film, demo, lobby
from tests.stage.spy import Spy
from turtlebox.control.scene import Audience, Message, Tally
from turtlebox.stage.match.layout import layout_of

pytestmark = pytest.mark.usefixtures("qapp")

PLAYING = replace(Film.of(["blue"], rules=SHOP).scene(99), cues=())
ODDS = "Each colour 9.9%, hidden 0.99%"
TALLY = Tally(12, 7, 19, words=("over", "under"))
BUSY = replace(
    PLAYING, audience=Audience(TALLY, TALLY, "join"), messages=(Message("Hello", 0, 999),)
)


@pytest.fixture(scope="module", params=["portrait", "landscape"])
def spy(qapp, request):
    return Spy(layout=request.param)


@pytest.mark.parametrize(
    "settings", [{}, {"layout": "landscape"}, {"margin_bottom": 35}, {"camera": "on"}]
)
def test_odds_and_notice_come_round_within_20_seconds_however_busy_chat_is(settings):
    spy = Spy(**settings)
    shown = [spy.see(BUSY, now).texts for now in range(1, 40, 3)]
    for line in (ODDS, BUSY.notice):
        assert all(any(line in texts for texts in shown[first : first + 6]) for first in range(8))


def test_a_message_is_on_the_strip_at_any_time_and_leaves_game_and_queue_alone(spy):
    layout = layout_of(spy.settings)
    for now in range(1, 19, 3):
        game = [mark for mark in spy.see(PLAYING, now).marks if mark.y < layout.strip.top()]
        assert "Hello" in spy.see(BUSY, now).within("text", layout.strip)
        assert "糖糖🍬" in spy.within("text", layout.queue)
        assert [mark for mark in spy.marks if mark.y < layout.strip.top()] == game


def test_terms_and_guesses_take_their_turns(spy):
    shown = " ".join(spy.through(replace(BUSY, messages=()), 200))
    for line in ("Pair +1", "at most 40 packs", "Full family wins 大龟", "Type join in chat"):
        assert line in shown
    assert "Guess the next: over 12 : 7 under · median 19" in shown


def test_a_gap_in_a_run_of_messages_shows_the_guesses_and_the_invitation(spy):
    strip, shown = layout_of(spy.settings).strip, set()
    for start in range(0, 70, 14):
        scene = replace(BUSY, messages=(Message("", start, start + 3.5),))
        shown.add(spy.see(scene, start + 1).within("text", strip)[0])
    assert {line.split()[0] for line in shown} == {"Guesses:", "Guess", "Type"}


def test_a_long_notice_is_shown_whole_in_parts(spy):
    notice = "".join(f"第{number}条：请理性消费。" for number in range(9))
    shown = spy.through(replace(PLAYING, notice=notice), 40)
    assert "".join(dict.fromkeys(text for text in shown if "费" in text or "条" in text)) == notice


@pytest.mark.parametrize("scene", [PLAYING, lobby(), demo().scene(999)])
def test_the_queue_is_in_sight_with_its_names_count_and_wait(spy, scene):
    shown = " ".join(spy.see(scene, 999).within("text", layout_of(spy.settings).queue))
    assert all(part in shown for part in ("糖糖🍬", "Mia", "6 in the queue", "about 7 min"))
    assert "in the queue" not in " ".join(spy.see(replace(scene, queue=(), waiting=0), 999).texts)


@pytest.mark.parametrize("camera", ["on", "off"])
def test_an_answer_is_large_and_has_the_colours_of_its_haul(camera):
    haul = Film.of(["red", "pink", "red", "blue"], packs=3).scene(99).order
    scene = replace(PLAYING, messages=(Message("Mia · 4 turtles", 0, 7, haul),))
    spy = Spy(camera=camera).see(scene, 1)
    layout = layout_of(spy.settings)
    assert spy.within("text", layout.strip) == ["Mia · 4 turtles"]
    assert [mark.what for mark in spy.all("turtle")[-3:]] == ["red", "blue", "pink"]
    assert [mark.what for mark in spy.all("number")[-3:]] == ["2", "1", "1"]
    assert not layout.camera or not spy.within("turtle", layout.camera)


def test_voided_orders_are_counted_only_once_there_is_one(spy):
    assert not [text for text in spy.through(lobby(), 60) if "voided" in text]
    assert "Orders voided in this stream: 1" in spy.through(replace(lobby(), voided=1), 60)
