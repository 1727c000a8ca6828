"""Plays sound effects as the playback's cues begin. Without a device it is silent."""

import logging
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar

from msgspec import Meta
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from turtlebox.common.disk import resource
from turtlebox.common.settings import Section
from turtlebox.control.controller import Controller
from turtlebox.control.presentation import Moment
from turtlebox.control.scene import Cue, OrderView
from turtlebox.control.settings import Preferences
from turtlebox.game.awards import AwardKind
from turtlebox.stage.audio.voice import Voice, quiet_audio_logging

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QAudioDevice

    from turtlebox.stage.audio.speaker import Speaker

_log = logging.getLogger(__name__)


class AudioSettings(Section, frozen=True):
    """`output` is a device's id, or None for the system's default. Its name is kept for display."""

    key: ClassVar[str] = "audio"

    volume: Annotated[int, Meta(ge=0, le=100)] = 80
    muted: bool = False
    output: str | None = None
    output_name: str = ""
    spoken_calls: bool = False

    @property
    def audible(self) -> bool:
        return self.volume > 0 and not self.muted


# The least seconds between two plays of an effect, so that fast play does not become noise.
_MIN_GAP = {
    "take": 0.05,
    "triple": 0.1,
    "help": 0.1,
    "undo": 0.1,
    "pair": 0.18,
    "land": 0.2,
    "pop": 0.2,
    "thanks": 2.0,
    "message": 2.0,
}
_DEFAULT_MIN_GAP = 0.3
_LATE_SECONDS = 0.3
_PRELOAD_MS = 1000  # The first window has been painted by then.


@cache
def takes() -> dict[str, list[Path]]:
    """The files of each effect, by its name."""
    found: dict[str, list[Path]] = {}
    for file in sorted(resource("sounds").glob("*.wav")):
        found.setdefault(file.stem.rpartition("-")[0], []).append(file)
    return found


class Sounds(QObject):
    """Cheap to make: audio is loaded a moment later, and only if sound is on."""

    played = Signal(str)  # An effect's file name, once it is due, whether or not it can be heard.
    outputs_changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.settings = controller.settings
        self.voice = Voice(controller.clock, self._device, self)
        self._controller = controller
        self._last: dict[str, tuple[float, int]] = {}  # When each effect played, and which take.
        self._opened: Speaker | None = None
        self._closed = False
        self._waiting: list[tuple[float, str, Cue]] = []  # Effects due later in their cue.
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._play_next)
        controller.playback.cued.connect(self._play_cue)
        controller.playback.scenes.strip.thanked.connect(self._thank)
        controller.playback.scenes.strip.changed.connect(self._acknowledge)
        controller.settings.changed.connect(self._settings_changed)
        QTimer.singleShot(_PRELOAD_MS, self, self._preload)

    def play(self, name: str, take: int | None = None) -> None:
        """Play an effect of `resources/sounds`. Unless one is asked for, its takes come in turn."""
        audio, now = self.settings.get(AudioSettings), self._controller.clock()
        files = takes()[name]
        when, previous = self._last.get(name, (float("-inf"), -1))
        if self._closed or not audio.audible or now - when < _MIN_GAP.get(name, _DEFAULT_MIN_GAP):
            return
        take = (previous + 1 if take is None else take) % len(files)
        self._last[name] = now, take
        if self._speaker:
            self._speaker.play(files[take], (audio.volume / 100) ** 2)  # Perceived loudness.
        self.played.emit(files[take].stem)

    def call(self, kind: AwardKind, packs: int) -> None:
        """Say an award aloud, if spoken calls are on."""
        audio = self.settings.get(AudioSettings)
        if audio.audible and audio.spoken_calls and not self._closed:
            self.voice.call(kind, packs, audio.volume / 100)

    def outputs(self) -> dict[str, str]:
        """The name of each device that is plugged in, by its id."""
        return self._speaker.outputs() if self._speaker else {}

    def close(self) -> None:
        """Stop all sound and release the device."""
        self._closed = True
        self.voice.stop()
        if self._opened:
            self._opened.outputs_changed.disconnect()
            self._opened.close()
            self._opened.deleteLater()
        self._speaker = self._opened = None

    @cached_property
    def _speaker(self) -> "Speaker | None":
        try:
            with quiet_audio_logging():
                from turtlebox.stage.audio.speaker import Speaker
        except ImportError as error:
            _log.info("No sound: %s", error)
            return None
        self._opened = Speaker(self)
        self._opened.outputs_changed.connect(self.outputs_changed)
        self._opened.use(self.settings.get(AudioSettings).output)
        return self._opened

    def _device(self) -> "QAudioDevice | None":
        return self._speaker.device if self._speaker else None

    def _preload(self) -> None:
        """Do the slow loading now, and not in the middle of an award."""
        audio = self.settings.get(AudioSettings)
        if audio.audible and self._speaker:
            self._speaker.use(audio.output)
        elif self._opened:
            self._opened.stop()
        if audio.audible and audio.spoken_calls and not self._closed:
            self.voice.find()
        else:
            self.voice.stop()

    def _settings_changed(self, section: Section) -> None:
        if isinstance(section, AudioSettings):
            self._preload()
        elif isinstance(section, Preferences):  # The language changes after this signal.
            QTimer.singleShot(0, self, self._preload)

    def _thank(self) -> None:
        self.play("thanks")

    def _acknowledge(self) -> None:
        self.play("message")

    def _play_cue(self, cue: Cue, order: OrderView) -> None:
        while self._waiting:  # Their cue is over, so the timer is late.
            self._play_next()
        now, seconds, moment = self._controller.clock(), cue.end - cue.start, cue.transition.moment
        if now - cue.end > _LATE_SECONDS:  # After a stall, many cues begin at once.
            return
        sounds = (sound for sound in cue.presentation.sounds if seconds >= sound.needs)
        self._waiting = [(cue.start + sound.at * seconds, sound.effect, cue) for sound in sounds]
        if moment is Moment.FINISH and order.record:
            self._waiting.append((cue.end, "record", cue))
        self._schedule()
        if isinstance(moment, AwardKind):
            self.call(moment, cue.transition.packs)

    def _schedule(self) -> None:
        self._timer.stop()
        if self._waiting and not self._closed:
            if (wait := round((self._waiting[0][0] - self._controller.clock()) * 1000)) > 0:
                self._timer.start(wait)
            else:
                self._play_next()

    def _play_next(self) -> None:
        _, effect, cue = self._waiting.pop(0)
        late = self._closed or self._controller.clock() - cue.end > _LATE_SECONDS
        if not late and cue in self._controller.playback.scene.cues:  # Skip may have cut it.
            self.play(effect, self._take_for(effect, cue))
        self._schedule()

    def _take_for(self, effect: str, cue: Cue) -> int | None:
        """Landings climb the scale with their cell, and so do the pairs of one judging."""
        if effect == "land" and cue.transition.cells:
            return cue.transition.cells[0]
        if effect == "pair":
            opened = cue.transition.after.opened
            return sum(
                each.transition.moment is AwardKind.PAIR and each.transition.after.opened == opened
                for each in self._controller.playback.scene.cues
                if each.start < cue.start
            )
        return None
