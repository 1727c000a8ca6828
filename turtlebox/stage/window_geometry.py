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
    """`area` leaves out the task bar. `ratio` is physical pixels to one of Qt's."""

    area: QRect
    ratio: float

    def room(self, frameless: bool) -> QRect:
        return self.area.adjusted(0, 0 if frameless else _TITLE_BAR, 0, 0)

    def logical(self, size: Pixels) -> QSize:
        return QSize(*size) / self.ratio

    def presets(self, layout: Orientation, frameless: bool) -> list[Pixels]:
        """The usual video sizes that fit, largest first; the smallest if none does."""
        sizes = [turned((side, side * 16 // 9), layout) for side in _SHORT_SIDES]
        room = self.room(frameless).size()
        return [size for size in sizes if _fits(self.logical(size), room)] or sizes[-1:]


def monitors() -> list[Monitor]:
    """Those plugged in now, the main one first."""
    screens = QGuiApplication.screens()
    return [Monitor(screen.availableGeometry(), screen.devicePixelRatio()) for screen in screens]


def turned(size: Pixels, layout: Orientation) -> Pixels:
    short, long = sorted(size)
    return (short, long) if layout == "portrait" else (long, short)


def monitor_for(placing: WindowSettings, among: Sequence[Monitor]) -> Monitor:
    """The one that showed most of the window, or the main one if that is gone."""

    def shown(monitor: Monitor) -> int:
        if placing.corner is None:
            return 0
        was = QRect(*placing.corner, *_pair(monitor.logical(placing.size or (360, 360))))
        part = was.intersected(monitor.area)
        return part.width() * part.height()

    return max(among, key=shown)


def size_for(placing: WindowSettings, layout: Orientation, monitor: Monitor) -> Pixels:
    """The chosen size if it fits, else the largest preset up to full HD."""
    room = monitor.room(placing.frameless).size()
    if placing.size and _fits(monitor.logical(placing.size), room):
        return placing.size
    return next(size for size in monitor.presets(layout, placing.frameless) if min(size) <= 1080)


def geometry_for(placing: WindowSettings, layout: Orientation, among: Sequence[Monitor]) -> QRect:
    """The window without its frame. At first it stands at the right, beside the console."""
    monitor = monitor_for(placing, among)
    room = monitor.room(placing.frameless)
    size = monitor.logical(size_for(placing, layout, monitor))
    size = (
        size
        if _fits(size, room.size())
        else size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
    )
    x, y = placing.corner or (room.right(), room.top())
    x = max(room.left(), min(x, room.left() + room.width() - size.width()))
    y = max(room.top(), min(y, room.top() + room.height() - size.height()))
    return QRect(x, y, *_pair(size))


def _fits(size: QSize, room: QSize) -> bool:
    return size.boundedTo(room) == size


def _pair(size: QSize) -> Pixels:
    return size.width(), size.height()
