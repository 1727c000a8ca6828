"""Themes: a folder of `resources/themes` each, with paints, scenery and a table."""

from collections.abc import Iterable
from functools import cache

import msgspec
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from turtlebox.common.disk import resource
from turtlebox.common.language import current_language
from turtlebox.stage.graphics.colours import WHITE, Outlined
from turtlebox.stage.settings import DESIGN_SIZES, Orientation, StageSettings

# Both layouts stand side by side in one drawing, so that they can share its props.
_SCENERY_LEFT: dict[Orientation, int] = {"portrait": 0, "landscape": 2000}


class Theme(msgspec.Struct, frozen=True):
    """The keys of a `theme.toml`. Paints are `#rrggbb`."""

    id: str
    names: dict[str, str]
    backdrop: str  # Beside the stage, in a window of another shape.
    panel: str
    edge: str  # A panel's rim.
    well: str  # A hollow in a panel.
    ink: str  # Text on a panel.
    soft_ink: str
    accent: str  # Text on a panel that should stand out.
    plate: str  # Name plates and headings, under white text.
    outline: str  # Around text that stands on scenery.
    seat_ink: str  # The numbers on the table's empty seats.

    @property
    def label(self) -> str:
        return self.names[current_language()]

    def outlined(self, fill: str = WHITE) -> Outlined:
        return Outlined(fill, self.outline)

    def draw_scenery(self, painter: QPainter, layout: Orientation) -> None:
        width, height = DESIGN_SIZES[layout]
        drawing = self._drawing("scenery.svg")
        drawing.setViewBox(QRectF(_SCENERY_LEFT[layout], 0, width, height))
        drawing.render(painter, QRectF(0, 0, width, height))

    def draw_table(
        self, painter: QPainter, rect: QRectF, seats: Iterable[tuple[float, float]], scale: float
    ) -> None:
        """The table, with a seat at each point, `scale` times as large as the theme draws it."""
        drawing = self._drawing("table.svg")
        drawing.render(painter, rect)
        for x, y in seats:
            painter.save()
            painter.translate(x, y)
            painter.scale(scale, scale)
            drawing.render(painter, "seat", drawing.boundsOnElement("seat"))
            painter.restore()

    def _drawing(self, name: str) -> QSvgRenderer:
        return QSvgRenderer(resource("themes", self.id, name).read_bytes())


@cache
def themes() -> dict[str, Theme]:
    """Every theme by its id, the default first."""
    import tomllib  # The first window needs no theme.

    found = [
        msgspec.convert(tomllib.loads(path.read_text("utf-8")) | {"id": path.parent.name}, Theme)
        for path in sorted(resource("themes").glob("*/theme.toml"))
    ]
    return {theme.id: theme for theme in sorted(found, key=lambda t: t.id != StageSettings().theme)}


def theme_of(settings: StageSettings) -> Theme:
    """The chosen theme, or the default if this version has none of that name."""
    return themes().get(settings.theme) or themes()[StageSettings().theme]
