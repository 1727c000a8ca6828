"""Which effect plays when. test_speaker.py listens to what comes out."""

import subprocess
import sys
from itertools import pairwise

import pytest
from msgspec.structs import replace

from tests.support import ROOT, bags, buy, settle, wait
from turtlebox.common.language import set_language
from turtlebox.control.presentation import LAST_PACK, ONE_AWAY
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.rules import Rules
from turtlebox.stage.audio import voice
from turtlebox.stage.audio.sounds import AudioSettings, Sounds
from turtlebox.stage.audio.voice import call_for, quiet_audio_logging


@pytest.fixture
def sounds(controller, monkeypatch):
    """On a system whose audio library is missing, so that a test run makes no noise."""
    monkeypatch.setitem(sys.modules, "turtlebox.stage.audio.speaker", None)
    sounds = Sounds(controller)
    yield sounds
    sounds.close()


@pytest.fixture
def heard(sounds):
    heard = []
    sounds.played.connect(heard.append)
    return heard


def open_real_bags(controller, *colours):
    for colour in colours:
        bags(controller, colour)
        wait(controller, 5)


def test_a_pack_tears_pops_and_lands_on_the_note_of_its_cell(controller, heard, qtbot):
    buy(controller)
    controller.play.next()
    for cell in (1, 2):
        wait(controller, 2)
        controller.play.unbox()
        wait(controller, 0.45)
        assert heard[-1] == f"pop-{cell}"
        qtbot.waitUntil(lambda cell=cell: heard[-1] == f"land-{cell}")
    assert heard[:3] == ["thanks-1", "enter-1", "seal-1"]
    assert heard[3:] == ["tear-1", "pop-1", "land-1", "tear-2", "pop-2", "land-2"]


def test_awards_top_ups_undos_and_the_finish_are_heard(controller, heard):
    number = buy(controller, packs=2, lucky="red").number
    open_real_bags(controller, "red")
    controller.sales.top_up(number, 1)
    wait(controller, 1)
    controller.play.undo()
    wait(controller, 1)
    open_real_bags(controller, "blue", "green", "pink")
    names = [name for name in heard if name.split("-")[0] not in ("tear", "pop", "land")]
    assert names == ["thanks-1", "lucky-1", "top_up-1", "undo-1", "finish-1"]


def test_the_seal_is_heard_when_it_is_stamped(controller, heard, qtbot):
    controller.settings.update(Preferences, speed=2)
    buy(controller)
    controller.play.next()
    assert heard[-1] == "enter-1"
    qtbot.waitUntil(lambda: heard[-1] == "seal-1")


def test_a_rush_of_orders_or_messages_is_heard_once(controller, heard):
    for _ in range(3):
        buy(controller)
        controller.playback.scenes.strip.say("Ann wishes for red", urgent=True)
        wait(controller, 0.5)
    assert heard == ["thanks-1", "message-1"]


@pytest.mark.parametrize("record", [False, True])
def test_the_streams_record_gets_a_fanfare_after_the_finish(controller, heard, qtbot, record):
    buy(controller, packs=1)
    controller.play.next()
    controller.play.skip()
    cue, order = controller.playback.scene.cues[-1], controller.playback.shown_order
    controller.clock.now = cue.end
    controller.playback.cued.emit(cue, replace(order, record=record))
    assert (heard[-1] == "record-1") == record


def test_the_pairs_of_one_judging_climb(controller, heard):
    buy(controller, packs=6)
    open_real_bags(controller, "red", "red", "blue", "blue", "green", "green")
    assert [name for name in heard if name.startswith("pair")][:2] == ["pair-1", "pair-2"]


def test_a_cue_that_skip_cuts_short_is_not_heard_later(controller, heard, qtbot):
    buy(controller)
    controller.settings.update(Preferences, speed=4)
    controller.play.unbox()
    wait(controller, 0.15)
    controller.play.skip()
    qtbot.wait(120)
    assert heard == ["thanks-1", "finish-1"]


def test_top_speed_does_not_rattle(controller, sounds):
    buy(controller, packs=30)
    controller.settings.update(Preferences, speed=8)
    times = {}
    sounds.played.connect(
        lambda name: times.setdefault(name.split("-")[0], []).append(controller.clock())
    )
    cues = []
    controller.playback.cued.connect(lambda cue: cues.append(cue))
    controller.auto.run_order()
    wait(controller, 3)
    assert controller.writer.order.state.opened > 12
    slow = [cue for cue in cues if cue.presentation in (ONE_AWAY.tear, LAST_PACK.tear)]
    assert "pop" not in times
    assert len(times.get("tear", [])) <= len(slow)
    assert len(times["land"]) > 2
    assert all(b - a > 0.17 for each in times.values() for a, b in pairwise(each))


def test_cues_that_a_stall_has_passed_are_not_played_all_at_once(controller, heard):
    buy(controller, lucky="red")
    bags(controller, "red")
    controller.clock.now += 60
    controller.tick()
    assert heard == ["thanks-1", "pop-1"]


@pytest.mark.parametrize("change", [{"muted": True}, {"volume": 0}])
def test_silence_is_obeyed(controller, sounds, heard, change):
    controller.settings.update(AudioSettings, **change)
    sounds.play("take")
    controller.settings.save(AudioSettings())
    sounds.play("win")
    sounds.close()
    sounds.play("lose")
    assert heard == ["win-1"]


def test_audio_is_not_loaded_at_start_nor_ever_while_muted():
    code = """
import sys
from PySide6.QtCore import QCoreApplication, QTimer
from turtlebox.common.disk import DataFolder
from turtlebox.control.controller import open_controller
from turtlebox.stage.audio.sounds import AudioSettings, Sounds
app = QCoreApplication()
with open_controller(DataFolder.choose()) as controller:
    sounds = Sounds(controller)
    controller.settings.update(AudioSettings, muted=True, spoken_calls=True)
    sounds.play("win")
    print([name for name in sys.modules if "Multimedia" in name or "Speech" in name])
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n", "")


@pytest.mark.parametrize(
    ("packs", "english", "chinese"),
    [
        (0, "Pair", "对碰"),
        (1, "Pair, one more pack", "对碰，加一包"),
        (2, "Pair, two more packs", "对碰，加两包"),
        (5, "Pair, 5 more packs", "对碰，加5包"),
    ],
)
def test_calls_are_worded_as_streamers_say_them(qapp, packs, english, chinese):
    assert call_for(AwardKind.PAIR, packs) == english
    set_language("zh")
    assert call_for(AwardKind.PAIR, packs) == chinese


@pytest.fixture
def pretend_voice(monkeypatch):
    """Qt's own test engine, which knows English but no Chinese, as the system's only one."""
    with quiet_audio_logging():
        speech = pytest.importorskip("PySide6.QtTextToSpeech", exc_type=ImportError)
    real = set(speech.QTextToSpeech.availableEngines()) - {"mock"}
    monkeypatch.setattr(voice, "UNUSED_ENGINES", real)


@pytest.fixture
def said(pretend_voice, controller, sounds):
    controller.settings.update(AudioSettings, spoken_calls=True)
    said = []
    sounds.voice.find().sayingWord.connect(lambda word: said.append(word))
    return said


def test_an_award_is_called_with_what_the_rules_in_force_pay(controller, said, qtbot):
    controller.settings.update(SalesSettings, rules=Rules(rewards=Rewards(lucky=2)))
    buy(controller, lucky="red")
    bags(controller, "red")
    settle(controller)
    qtbot.waitUntil(lambda: said == ["Lucky", "two", "more", "packs"])


def test_a_rare_award_cuts_in_and_a_stale_one_is_dropped(controller, sounds, said, qtbot):
    sounds.call(AwardKind.PAIR, 1)
    sounds.call(AwardKind.FAMILY, 0)
    sounds.call(AwardKind.LUCKY, 0)
    controller.clock.now += 2
    qtbot.waitUntil(lambda: "family" in said)
    qtbot.wait(250)
    assert [word for word in said if word != "Pair"] == ["Full", "family"]


def test_a_common_award_waits_its_turn(sounds, said, qtbot):
    sounds.call(AwardKind.PAIR, 0)
    sounds.call(AwardKind.LUCKY, 0)
    qtbot.waitUntil(lambda: said == ["Pair", "Lucky"])


def test_a_voice_of_another_language_stays_silent(sounds, said):
    set_language("zh")
    sounds.call(AwardKind.PAIR, 1)
    assert sounds.voice.find() is None
    assert said == []


def test_the_voice_is_made_for_the_device_in_use(pretend_voice, clock, monkeypatch):
    from PySide6 import QtTextToSpeech

    asked, devices = [], ["Speakers"]

    class Speech(QtTextToSpeech.QTextToSpeech):
        def __init__(self, engine, parameters):
            super().__init__(engine)
            asked.append(parameters["audioDevice"])

    monkeypatch.setattr(QtTextToSpeech, "QTextToSpeech", Speech)
    speaking = voice.Voice(clock, lambda: devices[-1])
    for device in ("Speakers", "Cable", "Cable"):
        devices.append(device)
        speaking.find()
    assert asked == ["Speakers", "Cable"]
    assert not speaking.follows_device
