"""Plays sound files on an output device. Importing this fails without an audio library."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtMultimedia import QAudioDevice, QMediaDevices, QSoundEffect

from turtlebox.stage.hush import hushed

# Restarting an effect in mid-ring would click, so a second copy rings over the first.
_COPIES = 2


class Speaker(QObject):
    """Uses the chosen device while it is plugged in, and otherwise the system's default."""

    outputs_changed = Signal()

    def __init__(self, files: Iterable[Path], parent: QObject) -> None:
        super().__init__(parent)
        self._files = tuple(files)
        self._chosen: str | None = None
        self._in_use = ""
        self._effects: dict[Path, list[QSoundEffect]] = {}
        with hushed():
            self._devices = QMediaDevices(self)
            self._devices.audioOutputsChanged.connect(self._replug)

    def outputs(self) -> dict[str, str]:
        """Each device's name, by its id."""
        with hushed():
            return {_id(device): device.description() for device in QMediaDevices.audioOutputs()}

    def use(self, output: str | None) -> None:
        """Load the files for the device with this id, or with None for the default."""
        self._chosen = output
        with hushed():
            found = (each for each in QMediaDevices.audioOutputs() if _id(each) == output)
            device = next(found, QMediaDevices.defaultAudioOutput())
            if _id(device) != self._in_use:
                self.close()
                self._in_use = _id(device)
                if not device.isNull():
                    self._effects = {file: self._load(file, device) for file in self._files}

    def play(self, file: Path, gain: float) -> None:
        for effect in self._effects.get(file, ()):
            if effect.status() is not QSoundEffect.Status.Error and not effect.isPlaying():
                effect.setVolume(gain)
                with hushed():
                    effect.play()
                return

    def stop(self) -> None:
        for copies in self._effects.values():
            for effect in copies:
                effect.stop()

    def close(self) -> None:
        """Let go of the device."""
        self.stop()
        self._effects, self._in_use = {}, ""

    def _load(self, file: Path, device: QAudioDevice) -> list[QSoundEffect]:
        copies = [QSoundEffect(device) for _ in range(_COPIES)]
        for effect in copies:
            effect.setSource(QUrl.fromLocalFile(file))
        return copies

    def _replug(self) -> None:
        self.close()  # A device that is back under the same id needs new streams too.
        self.use(self._chosen)
        self.outputs_changed.emit()


def _id(device: QAudioDevice) -> str:
    return bytes(device.id().data()).decode(errors="replace")
