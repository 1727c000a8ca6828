"""Calls the awards aloud, with the system's own voice."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale, QLoggingCategory, QObject, Qt

from turtlebox.common.language import Language, current_language
from turtlebox.common.text import tr
from turtlebox.control.presentation import presentation_of
from turtlebox.game.awards import AwardKind

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QAudioDevice
    from PySide6.QtTextToSpeech import QTextToSpeech

# Qt's mock only pretends to speak. Every call to Linux's speech-dispatcher waits for its daemon,
# which without a sound device may never answer, and that would freeze the app.
UNUSED_ENGINES = ("mock", "speechd")
_ENGINES_THAT_TAKE_A_DEVICE = ("winrt", "flite")
_LOCALES: dict[Language, str] = {"en": "en_US", "zh": "zh_CN"}
_STALE_SECONDS = 1.0
_RATE = 0.2
_MAX_VOLUME = 0.4  # A voice at full volume would clip over the effects.

_log = logging.getLogger(__name__)
_ALWAYS = "qt.multimedia*=false\nqt.speech*=false"


def call_for(kind: AwardKind, packs: int) -> str:
    """对碰，加一包. One and two are spelt out, or a Chinese voice would say 二包 for 两包."""
    match packs:
        case 0:
            return kind.label
        case 1:
            return tr("{award}, one more pack", award=kind.label)
        case 2:
            return tr("{award}, two more packs", award=kind.label)
    return tr("{award}, {n} more packs", award=kind.label, n=packs)


class Voice(QObject):
    """Never lags the stage: a rare award cuts in, and a common one waits a moment or is dropped."""

    def __init__(
        self,
        clock: Callable[[], float],
        device: Callable[[], "QAudioDevice | None"],
        parent: QObject | None = None,
    ) -> None:
        super().__init__(parent)
        self._clock = clock
        self._device = device
        self._made_for: tuple[Language, QAudioDevice | None] | None = None
        self._speech: QTextToSpeech | None = None
        self._waiting: tuple[str, float] | None = None

    @property
    def follows_device(self) -> bool:
        """If not, it speaks through the system's default device, whichever one is chosen."""
        speech = self.find()
        return not speech or speech.engine() in _ENGINES_THAT_TAKE_A_DEVICE

    def find(self) -> "QTextToSpeech | None":
        """The system's voice for the current language. The first search can take a while."""
        language, device = wanted = current_language(), self._device()
        if self._made_for != wanted:
            self.stop()
            self._made_for = wanted
            with quiet_audio_logging():
                self._speech = _speech_for(QLocale(_LOCALES[language]), device)
            if self._speech:
                self._speech.stateChanged.connect(
                    self._speak_waiting, Qt.ConnectionType.QueuedConnection
                )
        return self._speech

    def call(self, kind: AwardKind, packs: int, volume: float) -> None:
        """`volume` goes from 0 to 1."""
        if speech := self.find():
            if presentation_of(kind).interrupts:
                self.stop()
            self._waiting = call_for(kind, packs), self._clock()
            speech.setVolume(volume * _MAX_VOLUME)
            self._speak_waiting()

    def stop(self) -> None:
        self._waiting = None
        if self._speech and self._speech.state() is self._speech.State.Speaking:
            self._speech.stop(self._speech.BoundaryHint.Immediate)

    def _speak_waiting(self) -> None:
        speech = self._speech
        if speech and self._waiting and speech.state() is not speech.State.Speaking:
            (words, since), self._waiting = self._waiting, None
            if self._clock() - since < _STALE_SECONDS:
                with quiet_audio_logging():
                    speech.say(words)


def _speech_for(wanted: QLocale, device: "QAudioDevice | None") -> "QTextToSpeech | None":
    try:
        from PySide6.QtTextToSpeech import QTextToSpeech
    except ImportError as error:
        _log.info("No speech: %s", error)
        return None
    # Windows has two engines, and a voice may be installed for either. WinRT comes first.
    for engine in sorted(set(QTextToSpeech.availableEngines()) - set(UNUSED_ENGINES), reverse=True):
        speech = QTextToSpeech(engine, {"audioDevice": device} if device else {})
        spoken = [
            each for each in speech.availableLocales() if each.language() == wanted.language()
        ]
        if spoken and speech.state() is not QTextToSpeech.State.Error:
            if speech.locale().name() != wanted.name():  # Else keep the user's own choice of voice.
                speech.setLocale(max(spoken, key=lambda each: each.name() == wanted.name()))
            speech.setRate(_RATE)
            return speech
    return None


@contextmanager
def quiet_audio_logging() -> Iterator[None]:
    """Having no device is no error. Qt's warnings without a category are dropped only in here."""
    QLoggingCategory.setFilterRules(f"{_ALWAYS}\ndefault=false")
    try:
        yield
    finally:
        QLoggingCategory.setFilterRules(_ALWAYS)
