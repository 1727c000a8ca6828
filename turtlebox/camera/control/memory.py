"""What the camera has learned, and how far it has earned her trust."""

from typing import Annotated, ClassVar

from msgspec import Meta

from turtlebox.camera.reader.palette import Palette
from turtlebox.common.settings import Section

STREAK_TO_TRUST = 50

Point = tuple[float, float]
Count = Annotated[int, Meta(ge=0)]


class CameraMemory(Section, frozen=True):
    """`corners` and `squares` are the reader's. `streak` counts agreements with her keys."""

    key: ClassVar[str] = "camera_memory"

    corners: tuple[Point, Point, Point, Point] | None = None
    squares: Annotated[bytes, Meta(min_length=768, max_length=768)] | None = None
    palette: Palette = Palette()
    streak: Count = 0
    agreed: Count = 0
    compared: Count = 0
    automatic: bool = False
