import sys

import pytest
from PySide6.QtCore import Qt

from tests.console.settings.sections import open_section, part, pick, words
from turtlebox.stage.audio.sounds import AudioSettings


@pytest.fixture
def section(console, monkeypatch):
    """On a system with neither an audio nor a speech library."""
    monkeypatch.setitem(sys.modules, "turtlebox.stage.audio.speaker", None)
    monkeypatch.setitem(sys.modules, "PySide6.QtTextToSpeech", None)
    console.services.controller.settings.save(AudioSettings())
    return open_section(console, "sound")


def test_volume_and_mute(section, qtbot):
    with qtbot.waitSignal(section.host.services.sounds.played):
        qtbot.keyClick(section.slider, Qt.Key.Key_Left)
    part(section, "muted").click()
    assert section.settings.get(AudioSettings) == AudioSettings(volume=75, muted=True)
    assert not section.sample.isEnabled()


def test_a_missing_device_or_voice_is_explained(section):
    section.settings.update(AudioSettings, output="usb-1", output_name="Headset")
    assert section.outputs.currentText() == "Headset (not connected)"
    assert "No sound device" in words(section)
    part(section, "spoken_calls").click()
    assert "no voice for this language" in words(section)
    pick(section.outputs, "The system's default")
    assert section.settings.get(AudioSettings).output is None
