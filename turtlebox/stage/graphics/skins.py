"""The streamer's own pictures: a skin for the turtles, and a background."""

from collections.abc import Iterable
from pathlib import Path

from PySide6 import QtGui
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from turtlebox.common.disk import PICTURE_ENDINGS, cannot_read
from turtlebox.common.errors import BadInputError
from turtlebox.common.text import fold, tr
from turtlebox.game.colours import Colour
from turtlebox.stage.graphics.sprites import QUALITY
from turtlebox.stage.settings import StageSettings

_SKIN_SIZE = QSize(384, 384)


def read_picture(path: Path, cover: QSize) -> QImage:
    """A picture, upright, and no larger than it takes to `cover` a size. Raises BadInputError."""
    try:
        path.open("rb").close()
    except OSError as error:
        raise BadInputError(cannot_read(path, error)) from error
    reader = QtGui.QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    if reader.transformation() & QtGui.QImageIOHandler.Transformation.TransformationRotate90:
        cover = cover.transposed()
    enough = reader.size().scaled(cover, Qt.AspectRatioMode.KeepAspectRatioByExpanding)
    if 0 < enough.width() < reader.size().width():
        reader.setScaledSize(enough)
    picture = reader.read()
    if picture.isNull():
        raise BadInputError(tr("{path} is damaged, too large or not a picture.", path=path))
    picture.setDevicePixelRatio(1)  # Qt reads a ratio into names that end in @2x.
    return picture


def draw_covering(painter: QPainter, picture: QImage, rect: QRectF) -> None:
    """Fill `rect` with the middle of `picture`, unstretched."""
    part = QRectF(picture.rect())
    middle = part.center()
    part.setSize(rect.size().scaled(part.size(), Qt.AspectRatioMode.KeepAspectRatio))
    part.moveCenter(middle)
    painter.drawImage(rect, picture, part)


class Skin:
    """A folder with a picture per colour, named as the colour may be typed. Each is read once."""

    def __init__(self, folder: str | None) -> None:
        self.problems: list[str] = []
        self._pictures: dict[Colour, QImage | None] = {}
        self._files: list[Path] = []
        if folder:
            try:
                self._files = sorted(
                    (p for p in Path(folder).iterdir() if p.suffix.lower() in PICTURE_ENDINGS),
                    key=lambda path: (PICTURE_ENDINGS.index(path.suffix.lower()), path.name),
                )
            except OSError as error:
                self.problems.append(cannot_read(Path(folder), error))

    def picture(self, colour: Colour) -> QImage | None:
        """None if the skin lacks it, and the drawn turtle is used."""
        if colour not in self._pictures:
            self._pictures[colour] = self._read(colour)
        return self._pictures[colour]

    def _read(self, colour: Colour) -> QImage | None:
        names = colour.spellings
        for path in self._files:
            if fold(path.stem) in names:
                try:
                    return _as_skin_picture(read_picture(path, _SKIN_SIZE), colour)
                except BadInputError as error:
                    self.problems.append(str(error))
        return None


def _as_skin_picture(picture: QImage, colour: Colour) -> QImage:
    """A cut-out stays whole. A photograph becomes a round badge with a rim in its colour."""
    image = QImage(_SKIN_SIZE, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    square = QRectF(image.rect())
    with QPainter(image) as painter:
        painter.setRenderHints(QUALITY)
        if picture.pixelColor(0, 0).alpha() < 255:
            whole = QRectF(picture.rect())
            whole.setSize(whole.size().scaled(square.size(), Qt.AspectRatioMode.KeepAspectRatio))
            whole.moveCenter(square.center())
            painter.drawImage(whole, picture)
        else:
            badge = square.adjusted(24, 24, -24, -24)
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawEllipse(badge)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            draw_covering(painter, picture, badge)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(QColor(colour.hex), 20))
            painter.drawEllipse(badge)
    return image


def skin_problems(settings: StageSettings, colours: Iterable[Colour]) -> list[str]:
    """What is wrong with the skin and the background, for the operator. All of it falls back."""
    skin = Skin(settings.skin)
    missing = [colour for colour in colours if skin.picture(colour) is None]
    problems = skin.problems
    if settings.skin and missing and not problems:
        names = ", ".join(f"{colour.id}.png" for colour in missing)
        problems.append(tr("The skin has no {names}, so drawn turtles stand in.", names=names))
    if settings.background:
        try:
            read_picture(Path(settings.background), _SKIN_SIZE)
        except BadInputError as error:
            problems.append(str(error))
    return problems
