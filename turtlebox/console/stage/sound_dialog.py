"""Volume, output device and spoken calls."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from turtlebox.common.text import tr
from turtlebox.console.stage.live_dialog import Choice, LiveDialog
from turtlebox.console.widgets.basic import button, label, row, set_role
from turtlebox.console.widgets.forms import form
from turtlebox.control.settings import SalesSettings
from turtlebox.game.awards import AwardKind
from turtlebox.stage.audio.sounds import AudioSettings, Sounds
from turtlebox.stage.audio.voice import call_for


class SoundDialog(LiveDialog):
    def __init__(self, sounds: Sounds, parent: QWidget | None = None) -> None:
        super().__init__(tr("Sound"), sounds.settings, parent)
        self._sounds = sounds
        self._percent = label(role="muted")
        self._percent.setMinimumWidth(self.fontMetrics().horizontalAdvance("100% "))
        self._volume = QSlider(Qt.Orientation.Horizontal)
        self._volume.setObjectName("volume")
        self._volume.setAccessibleName(tr("Volume"))
        self._volume.setRange(0, 100)
        self._volume.setSingleStep(5)
        self._volume.setTracking(False)  # One save for a drag, not one for each step of it.
        self._volume.sliderMoved.connect(self._show_percent)
        self._volume.valueChanged.connect(self._set_volume)
        self._output = Choice("output", self._set_output)
        self._output_note = label(wrap=True)
        self._voice_note = label(wrap=True)
        self._sample = button(tr("Play a sample"), self._play_sample, icon_name="play")
        self._sample.setObjectName("sample")

        volume = row(self._volume, self._percent, self.checkbox(tr("Mute"), AudioSettings, "muted"))
        calls = self.checkbox(tr("Call the awards aloud"), AudioSettings, "spoken_calls")
        self.body.addLayout(
            form(
                (tr("Volume"), volume),
                (tr("Play through"), self._output),
                ("", self._output_note),
                (tr("Voice"), calls),
                ("", self._voice_note),
                ("", row(self._sample, None)),
            )
        )
        self.body.addStretch()
        self.setMinimumWidth(500)
        sounds.outputs_changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        super().refresh()
        audio = self.settings.get(AudioSettings)
        with QSignalBlocker(self._volume):
            self._volume.setValue(audio.volume)
        self._show_percent(audio.volume)
        self._sample.setEnabled(audio.audible)
        self._show_outputs(audio)
        self._show_voice(audio)

    def _show_percent(self, volume: int) -> None:
        self._percent.setText(f"{volume}%")

    def _show_outputs(self, audio: AudioSettings) -> None:
        outputs = self._sounds.outputs()
        names: dict[str | None, str] = {None: tr("The system's default")}
        names.update(outputs.items())
        unplugged = audio.output not in names
        if unplugged:
            names[audio.output] = tr("{device} (not connected)", device=audio.output_name)
        self._output.set_items(names.items(), audio.output)
        if not outputs:
            note = tr("No sound device was found, so the show is silent.")
        elif unplugged:
            note = tr("The system's default is used until this device is back.")
        else:
            note = tr("Choose the device that your streaming software captures.")
        self._output_note.setText(note)
        set_role(self._output_note, "warning" if unplugged or not outputs else "muted")

    def _show_voice(self, audio: AudioSettings) -> None:
        no_voice = audio.spoken_calls and not self._sounds.voice.find()
        if no_voice:
            note = tr(
                "This system has no voice for this language. "
                "Add one in its speech settings, then restart Turtlebox."
            )
        else:
            note = tr(
                "“{call}”, in the system's voice and through its default device.",
                call=call_for(AwardKind.PAIR, self._pair_reward()),
            )
        self._voice_note.setText(note)
        set_role(self._voice_note, "warning" if no_voice else "muted")

    def _pair_reward(self) -> int:
        return self.settings.get(SalesSettings).rules.rewards.pair

    def _set_volume(self, volume: int) -> None:
        self.change(AudioSettings, volume=volume)
        self._sounds.play("pair", 0)

    def _set_output(self, output: object) -> None:
        if output != self.settings.get(AudioSettings).output:
            self.change(AudioSettings, output=output, output_name=self._output.currentText())

    def _play_sample(self) -> None:
        self._sounds.play("pair")
        self._sounds.call(AwardKind.PAIR, self._pair_reward())
