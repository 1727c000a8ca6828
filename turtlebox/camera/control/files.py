"""The camera's files: the mat to print, and a recording to try the reader on."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter

from turtlebox.camera.reader import mat
from turtlebox.camera.reader.mat import Frame
from turtlebox.camera.reader.reader import Reader, Thing, Trouble, check_goods
from turtlebox.common.disk import PICTURE_ENDINGS, cannot_read, write_bytes
from turtlebox.common.errors import BadInputError
from turtlebox.common.text import fold, tr
from turtlebox.game.colours import Colour
from turtlebox.stage.graphics.skins import read_picture

# The mat on an A4 page, in pixels at 150 to the inch. A cell is 46 mm wide.
_DPI = 150
_PAGE = QSize(1240, 1754)
_SQUARE = 68
_LEFT, _TOP = 76, 333
MAT_CORNERS = [[_LEFT + int(x) * _SQUARE, _TOP + int(y) * _SQUARE] for x, y in mat.CORNERS]
MAT_CELLS = [
    [_LEFT + x * _SQUARE, _TOP + y * _SQUARE, *[mat.CELL_SQUARES * _SQUARE] * 2]
    for x, y in mat.CELL_ORIGINS
]
_FULL_SIZE = QSize(1 << 15, 1 << 15)


def write_mat(path: Path) -> None:
    """Write the mat as .pdf or .png. Raises BadInputError or StorageError."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if path.suffix.lower() == ".pdf":
        pdf = QPdfWriter(buffer)
        pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        pdf.setPageMargins(QMarginsF())
        pdf.setResolution(_DPI)
        _paint_mat(pdf)
    elif path.suffix.lower() == ".png":
        image = QImage(_PAGE, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        image.setDotsPerMeterX(round(_DPI / 0.0254))
        image.setDotsPerMeterY(round(_DPI / 0.0254))
        _paint_mat(image)
        image.save(buffer, "PNG")  # type: ignore[call-overload]
    else:
        raise BadInputError(tr("The mat's file name must end in .pdf or .png."))
    write_bytes(path, bytes(buffer.data().data()))


def _paint_mat(page: QPaintDevice) -> None:
    with QPainter(page) as painter:
        painter.translate(_LEFT, _TOP)
        painter.scale(_SQUARE, _SQUARE)
        painter.fillRect(QRectF(0, 0, mat.SQUARES, mat.SQUARES), QColor(*[mat.GREY] * 3))
        for y, x in np.argwhere(mat.SHADES != mat.GREY).tolist():
            painter.fillRect(QRectF(x, y, 1, 1), QColor(*[int(mat.SHADES[y, x])] * 3))
        # One to four dots give the order of the corners, in any language.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(*[mat.DARK] * 3))
        for corner, (x, y) in enumerate(mat.CORNERS.tolist()):
            for dot in range(corner + 1):
                inward = (0.3 + 0.7 * dot) * (-1 if x else 1)
                painter.drawEllipse(QPointF(x + inward, y + (0.8 if y else -0.8)), 0.25, 0.25)


def frame_of(image: QImage) -> Frame:
    rgb = image.convertToFormat(QImage.Format.Format_RGB888)
    rows = np.frombuffer(rgb.constBits(), np.uint8).reshape(rgb.height(), -1)
    return rows[:, : rgb.width() * 3].reshape(rgb.height(), -1, 3).copy()


def taught_reader(folder: Path, corners: Sequence[float], colours: Sequence[Colour]) -> Reader:
    """A reader taught from `empty.png` and a picture for each colour. Raises BadInputError.

    `corners` are in pixels. A name that is none of `colours` is a colour of her own.
    """
    pictures = _pictures(folder)
    empty = next((path for path in pictures if fold(path.stem) == "empty"), None)
    if not empty or len(pictures) < 2:
        raise BadInputError(
            tr("{path} needs empty.png, and a picture for each colour.", path=folder)
        )
    frame = _frame(empty)
    reader = Reader.of_empty_mat(frame, np.reshape(corners, (4, 2)) / frame.shape[1::-1])
    ids = {spelling: colour.id for colour in colours for spelling in colour.spellings}
    for path in pictures:
        if fold(path.stem) == "empty":
            continue
        colour, frame = ids.get(fold(path.stem), path.stem), _frame(path)
        try:
            if not (things := reader.things_in(frame)):
                raise BadInputError(tr("Nothing can be seen in the cells."))
            check_goods(things)
        except BadInputError as error:
            raise BadInputError(f"{path}: {error}") from error
        samples = (*reader.palette.samples(colour), *(thing.sample for thing in things))
        reader.palette = reader.palette.teach(colour, samples)
        if other := reader.palette.too_like(colour):
            raise BadInputError(too_alike(colour, other))
    return reader


def too_alike(one: str, other: str) -> str:
    return tr(
        "{one} and {other} look too alike. Try a softer light or a lower exposure.",
        one=one,
        other=other,
    )


def readings(reader: Reader, folder: Path) -> Iterator[tuple[int, Thing | Trouble]]:
    """Each thing that is put down in a folder of frames, and each stop, after its frame."""
    if not (pictures := _pictures(folder)):
        raise BadInputError(tr("There are no pictures in {path}.", path=folder))
    before: list[Thing | Trouble | None] = []
    for number, path in enumerate(pictures):
        tray = reader.read(_frame(path))
        now = [*tray.things, tray.trouble]
        yield from ((number, each) for each in now if each and each not in before)
        before = now


def _frame(path: Path) -> Frame:
    return frame_of(read_picture(path, _FULL_SIZE))


def _pictures(folder: Path) -> list[Path]:
    """In the order of their names, with 9 before 10."""
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() in PICTURE_ENDINGS]
    except OSError as error:
        raise BadInputError(cannot_read(folder, error)) from error
    visible = (path for path in paths if not path.name.startswith("."))
    return sorted(visible, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), path.name))
