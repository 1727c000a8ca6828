"""Runs Python's cycle collector on the GUI thread only.

Left alone it runs on whichever thread allocates, and freeing a Qt object there crashes Qt.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_EVERY_MS = 500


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

    timer = QTimer(interval=_EVERY_MS)
    timer.timeout.connect(collect_due_generations)
    with gc_paused():
        timer.start()
        try:
            yield
        finally:
            timer.stop()


def collect_due_generations() -> None:
    """Collects the generations that are past their thresholds, as Python itself would."""
    young, middle, old = (
        count > threshold
        for count, threshold in zip(gc.get_count(), gc.get_threshold(), strict=True)
    )
    if young:
        gc.collect(2 if old else 1 if middle else 0)
