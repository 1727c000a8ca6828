"""How slow work says how far it is."""

from collections.abc import Callable

# Takes the share that is done, from 0 to 1. It may raise to stop the work.
Progress = Callable[[float], None]


def no_progress(_share: float) -> None:
    """For work that nobody watches."""


def between(progress: Progress, start: float, end: float) -> Progress:
    """For a step that takes the whole from `start` to `end`."""
    return lambda share: progress(start + (end - start) * share)
