"""Keeps Qt's audio and speech libraries off standard error: having no device is no fault."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QLoggingCategory

_FOR_GOOD = "qt.multimedia*=false\nqt.speech*=false"


@contextmanager
def quiet_audio_logging() -> Iterator[None]:
    """Some of their complaints have no category, so those are dropped only inside this block."""
    QLoggingCategory.setFilterRules(f"{_FOR_GOOD}\ndefault=false")
    try:
        yield
    finally:
        QLoggingCategory.setFilterRules(_FOR_GOOD)
