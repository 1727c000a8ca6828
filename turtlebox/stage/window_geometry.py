"""Where the stage's window goes. Capture can freeze what is off the screen, so it always fits."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, NamedTuple

from msgspec import Meta
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QGuiApplication

from turtlebox.common.settings import Section
from turtlebox.stage.settings import Orientation

_Side = Annotated[int, Meta(ge=1, le=32_767)]
_Coordinate = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Pixels = tuple[int, int]

_SHORT_SIDES = (1440, 1080, 900, 720, 576, 540, 450, 360, 270)
_TITLE_BAR = 32  # Its real height is not known until the window is shown.


class WindowSettings(Section, frozen=True):
    """`size` is in physical pixels, which is what gets captured, and `corner` in Qt's own.

    `full_screen` is a monitor's name. While that monitor is unplugged, the stage is a window.
    """

    key: ClassVar[str] = "stage_window"

    open: bool = False
    frameless: bool = False
    full_screen: str | None = None
    size: tuple[_Side, _Side] | None = None
    corner: tuple[_Coordinate, _Coordinate] | None = None


class Monitor(NamedTuple):
    """`area` is where a window may go. `ratio` is physical pixels to one of Qt's."""

    area: QRect
    ratio: float

    def usable(self, frameless: bool) -> QRect:
        return self.area.adjusted(0, 0 if frameless else _TITLE_BAR, 0, 0)

    def logical(self, size: Pixels) -> QSize:
        return QSize(*size) / self.ratio

    def presets(self, layout: Orientation, frameless: bool) -> list[Pixels]:
        """The usual video sizes that fit, largest first; the smallest if none does."""
        sizes = [oriented((side, side * 16 // 9), layout) for side in _SHORT_SIDES]
        usable = self.usable(frameless).size()
        return [size for size in sizes if _fits(self.logical(size), usable)] or sizes[-1:]


def monitors(*, over_task_bar: bool = False) -> list[Monitor]:
    """Those plugged in now, the main one first."""
    return [
        Monitor(s.geometry() if over_task_bar else s.availableGeometry(), s.devicePixelRatio())
        for s in QGuiApplication.screens()
    ]


def oriented(size: Pixels, layout: Orientation) -> Pixels:
    short, long = sorted(size)
    return (short, long) if layout == "portrait" else (long, short)


def monitor_for(settings: WindowSettings, screens: Sequence[Monitor]) -> Monitor:
    """The one that showed most of the window, or the main one if that is gone."""

    def overlap(monitor: Monitor) -> int:
        if settings.corner is None:
            return 0
        was = QRect(*settings.corner, *_as_tuple(monitor.logical(settings.size or (360, 360))))
        part = was.intersected(monitor.area)
        return part.width() * part.height()

    return max(screens, key=overlap)


def size_for(settings: WindowSettings, layout: Orientation, monitor: Monitor) -> Pixels:
    """The chosen size if it fits, else the largest preset up to full HD."""
    usable = monitor.usable(settings.frameless).size()
    if settings.size and _fits(monitor.logical(settings.size), usable):
        return settings.size
    return next(size for size in monitor.presets(layout, settings.frameless) if min(size) <= 1080)


def sharpest(layout: Orientation, *, sideways: bool = False) -> Pixels:
    """The largest 9:16 window, up to full HD, that the main monitor holds. Its sides are even."""
    monitor = monitors(over_task_bar=sideways)[0]
    room = monitor.usable(frameless=sideways).size() * monitor.ratio
    width, height = oriented((18, 32), "landscape" if sideways else layout)
    times = min(room.width() // width, room.height() // height, 1080 // 18)
    return width * times, height * times


def geometry_for(
    settings: WindowSettings, layout: Orientation, screens: Sequence[Monitor]
) -> QRect:
    """The window without its frame. At first it stands at the right, beside the console."""
    monitor = monitor_for(settings, screens)
    usable = monitor.usable(settings.frameless)
    size = monitor.logical(size_for(settings, layout, monitor))
    size = (
        size
        if _fits(size, usable.size())
        else size.scaled(usable.size(), Qt.AspectRatioMode.KeepAspectRatio)
    )
    x, y = settings.corner or (usable.right(), usable.top())
    x = max(usable.left(), min(x, usable.left() + usable.width() - size.width()))
    y = max(usable.top(), min(y, usable.top() + usable.height() - size.height()))
    return QRect(x, y, *_as_tuple(size))


def _fits(size: QSize, usable: QSize) -> bool:
    return size.boundedTo(usable) == size


def _as_tuple(size: QSize) -> Pixels:
    return size.width(), size.height()
