"""Mixes sound files onto an output device. Importing this fails without an audio library.

It does not use QSoundEffect, which in Qt 6.12 can destroy a finished sound on the audio thread.
That leaves the event loop spinning for good.
"""

import sys
import time
import wave
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QIODevice, QObject, Qt, QTimer, Signal
from PySide6.QtMultimedia import QAudioDevice, QAudioFormat, QAudioSink, QMediaDevices

from turtlebox.stage.audio.voice import quiet_audio_logging

_RATE = 48_000
_SAMPLE_BYTES = 2
# A longer buffer survives slower frames, but delays a sound that starts over another.
_BUFFER_SECONDS = 0.1
_FEED_MS = 10
_STUCK_SECONDS = 3.0
_SERVER_TIMEOUT_SECONDS = 0.5


class Speaker(QObject):
    """Uses the chosen device while it is plugged in, and otherwise the system's default."""

    outputs_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.device: QAudioDevice | None = None  # The one that is open.
        self._chosen: str | None = None
        self._in_use = ""
        self._sink: QAudioSink | None = None
        self._stream: QIODevice | None = None
        self._mix = np.zeros(0, np.float32)  # What the device has not been given yet.
        self._fed_at = 0.0
        self._feeder = QTimer(self, interval=_FEED_MS, timerType=Qt.TimerType.PreciseTimer)
        self._feeder.timeout.connect(self._feed)
        with quiet_audio_logging():
            self._devices = QMediaDevices(self)
            self._devices.audioOutputsChanged.connect(self._reopen)

    def outputs(self) -> dict[str, str]:
        """Each device's name, by its id."""
        with quiet_audio_logging():
            return {_id(device): device.description() for device in QMediaDevices.audioOutputs()}

    def use(self, output: str | None) -> None:
        """Open the device with this id, or with None the default."""
        self._chosen = output
        with quiet_audio_logging():
            found = (each for each in QMediaDevices.audioOutputs() if _id(each) == output)
            device = next(found, QMediaDevices.defaultAudioOutput())
        if _id(device) != self._in_use and not self._server_gone():
            self.close()
            self._in_use = _id(device)
            if not device.isNull():
                self._open(device)

    def play(self, file: Path, gain: float) -> None:
        if self._stream is None:
            return
        sound = _samples(file)
        self._mix = np.pad(self._mix, (0, max(0, len(sound) - len(self._mix))))
        self._mix[: len(sound)] += sound * gain
        if not self._feeder.isActive():
            self._fed_at = time.monotonic()
            self._feeder.start()
        self._feed()

    def stop(self) -> None:
        self._feeder.stop()
        self._mix = np.zeros(0, np.float32)

    def close(self) -> None:
        """Release the device."""
        self.stop()
        if self._sink:
            with quiet_audio_logging():
                self._sink.reset()
        self._stream, self._sink, self._in_use = None, None, ""
        self.device = None

    def _open(self, device: QAudioDevice) -> None:
        audio_format = QAudioFormat()
        audio_format.setSampleRate(_RATE)
        audio_format.setChannelCount(1)
        audio_format.setSampleFormat(QAudioFormat.SampleFormat.Int16)
        with quiet_audio_logging():
            self._sink = QAudioSink(device, audio_format)
            self._sink.setBufferSize(round(_BUFFER_SECONDS * _RATE) * _SAMPLE_BYTES)
            self._stream = self._sink.start()
        self.device = device

    def _feed(self) -> None:
        assert self._sink is not None
        assert self._stream is not None
        # A sink that has failed has no room, so its stream, which may be gone, is not touched.
        if free := self._sink.bytesFree() // _SAMPLE_BYTES:
            part = self._mix[:free].clip(-32768, 32767).astype(np.int16)
            self._mix = self._mix[max(0, self._stream.write(part.tobytes())) // _SAMPLE_BYTES :]
            self._fed_at = time.monotonic()
        if not len(self._mix):
            self.stop()
        elif time.monotonic() - self._fed_at > _STUCK_SECONDS:
            self.stop()
            if sys.platform != "linux":  # There the server moves a stream itself, or is gone.
                self._reopen()

    def _server_gone(self) -> bool:
        """Whether PulseAudio has died. Qt does not say, and aborts if a stream is then opened."""
        if sys.platform != "linux" or self._sink is None or self._stream is None:
            return False
        if self._sink.bytesFree() >= _SAMPLE_BYTES:
            self._stream.write(bytes(_SAMPLE_BYTES))
        free, deadline = self._sink.bytesFree(), time.monotonic() + _SERVER_TIMEOUT_SECONDS
        while self._sink.bytesFree() <= free < self._sink.bufferSize():
            if time.monotonic() > deadline:
                return True
            time.sleep(0.005)
        return False

    def _reopen(self) -> None:
        self.close()  # A device that is back under the same id needs a new stream too.
        self.use(self._chosen)
        self.outputs_changed.emit()


@cache
def _samples(file: Path) -> NDArray[np.int16]:
    with wave.open(str(file)) as sound:
        return np.frombuffer(sound.readframes(sound.getnframes()), "<i2")


def _id(device: QAudioDevice) -> str:
    return bytes(device.id().data()).decode(errors="replace")
