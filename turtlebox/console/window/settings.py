"""The console's saved layout and colour scheme."""

from typing import ClassVar

from turtlebox.common.settings import Section
from turtlebox.console.widgets.style import Scheme


class ConsoleSettings(Section, frozen=True):
    """The geometries are Qt's own, in base64: one for the full form, one for the compact."""

    key: ClassVar[str] = "console"

    scheme: Scheme = "system"
    compact: bool = False
    on_top: bool = False
    geometry: str = ""
    compact_geometry: str = ""
