"""The section for volume, output device and spoken calls."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, Setting, group
from turtlebox.console.widgets.controls import allow, button
from turtlebox.console.widgets.forms import Choice, Steady
from turtlebox.console.window.host import Host
from turtlebox.game.awards import AwardKind
from turtlebox.stage.audio.sounds import AudioSettings
from turtlebox.stage.audio.voice import call_for


class VolumeSlider(Steady, QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, 100)
        self.setSingleStep(5)
        self.setTracking(False)  # One save for a drag, not one for each step of it.


class SoundSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._sounds = host.services.sounds
        self.slider = VolumeSlider()
        self.slider.sliderMoved.connect(self._show_percent)
        self.slider.valueChanged.connect(self._set_volume)
        self.outputs = Choice(chosen=self._set_output)
        self.sample = button(tr("Play a sample"), self._play, "", "play")
        self._volume = Setting(tr("Volume"), self.sample, self.slider)
        self._output = Setting(tr("Play through"), self.outputs)
        calls = self.switch(AudioSettings, "spoken_calls")
        self._voice = Setting(tr("Call the awards aloud"), calls)
        mute = Setting(tr("Mute"), self.switch(AudioSettings, "muted"), hint="Ctrl+Shift+M")
        self._sounds.outputs_changed.connect(self.refresh)
        self.fill(group(tr("What viewers hear"), self._volume, mute, self._output, self._voice))

    def refresh(self) -> None:
        super().refresh()
        audio = self.settings.get(AudioSettings)
        with QSignalBlocker(self.slider):
            self.slider.setValue(audio.volume)
        self._show_percent(audio.volume)
        allow(self.sample, "" if audio.audible else tr("The sound is off."))
        self._show_outputs(audio)
        self._show_voice(audio)

    def _show_percent(self, volume: int) -> None:
        self._volume.say(f"{volume}%")

    def _show_outputs(self, audio: AudioSettings) -> None:
        outputs = self._sounds.outputs()
        names: dict[str | None, str] = {None: tr("The system's default")}
        names.update(outputs.items())
        unplugged = audio.output not in names
        if unplugged:
            names[audio.output] = tr("{device} (not connected)", device=audio.output_name)
        self.outputs.set_items(names, audio.output)
        if not outputs:
            self._output.say(tr("No sound device was found, so the show is silent."), "warning")
        elif unplugged:
            note = tr("The system's default is used until this device is back.")
            self._output.say(note, "warning")
        else:
            self._output.say(tr("Choose the device that your streaming software captures."))

    def _show_voice(self, audio: AudioSettings) -> None:
        if audio.spoken_calls and not self._sounds.voice.find():
            note = tr(
                "This system has no voice for this language. "
                "Add one in its speech settings, then restart Turtlebox."
            )
            self._voice.say(note, "warning")
        elif audio.spoken_calls and audio.output and not self._sounds.voice.follows_device:
            note = tr("This voice can speak only through the system's default device.")
            self._voice.say(note, "warning")
        else:
            call = call_for(AwardKind.PAIR, self.host.terms.rules.rewards.pair)
            self._voice.say(tr("“{call}”, in the system's voice.", call=call))

    def _set_volume(self, volume: int) -> None:
        self.change(AudioSettings, volume=volume)
        self._sounds.play("pair", 0)

    def _set_output(self, output: object) -> None:
        if output != self.settings.get(AudioSettings).output:
            self.change(AudioSettings, output=output, output_name=self.outputs.currentText())

    def _play(self) -> None:
        self._sounds.play("pair")
        self._sounds.call(AwardKind.PAIR, self.host.terms.rules.rewards.pair)
