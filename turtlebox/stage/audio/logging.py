"""Keeps Qt's audio and speech libraries off standard error: having no device is not an error."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QLoggingCategory

_ALWAYS = "qt.multimedia*=false\nqt.speech*=false"


@contextmanager
def quiet_audio_logging() -> Iterator[None]:
    """Some of their warnings have no category, so those are dropped only inside this block."""
    QLoggingCategory.setFilterRules(f"{_ALWAYS}\ndefault=false")
    try:
        yield
    finally:
        QLoggingCategory.setFilterRules(_ALWAYS)
