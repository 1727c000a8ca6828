"""How to reach OBS, and which of its cameras to use."""

from typing import Annotated, ClassVar

from msgspec import Meta

from turtlebox.common.settings import Section


class ObsSettings(Section, frozen=True):
    """`camera` is the name of a source in OBS. None takes the first camera, and "" takes none."""

    key: ClassVar[str] = "obs"

    port: Annotated[int, Meta(ge=1, le=65_535)] = 4455
    password: str = ""
    camera: str | None = None
