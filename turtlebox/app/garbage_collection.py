"""Runs Python's cycle collector on the GUI thread only.

Left alone it runs on whichever thread allocates, and freeing a Qt object there crashes Qt.
"""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_EVERY_MS = 500
_TRIM_EVERY_MS = 15_000


@contextmanager
def gc_paused() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def gc_on_this_thread() -> Iterator[None]:
    from PySide6.QtCore import QTimer  # This module is loaded before Qt is known to work.

    timer, trimming = QTimer(interval=_EVERY_MS), QTimer(interval=_TRIM_EVERY_MS)
    timer.timeout.connect(collect_due_generations)
    trimming.timeout.connect(_trim_heap)
    with gc_paused():
        timer.start()
        trimming.start()
        try:
            yield
        finally:
            timer.stop()
            trimming.stop()


def collect_due_generations() -> None:
    """Collects the generations that are past their thresholds, as Python itself would."""
    young, middle, old = (
        count > threshold
        for count, threshold in zip(gc.get_count(), gc.get_threshold(), strict=True)
    )
    if young:
        gc.collect(2 if old else 1 if middle else 0)


def _trim_heap() -> None:
    """Unless it is asked, glibc keeps the holes that large pictures leave: 20 MiB and more."""
    if sys.platform == "linux":
        from ctypes import pythonapi

        if trim := getattr(pythonapi, "malloc_trim", None):
            trim(0)
