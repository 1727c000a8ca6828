"""Previewing and saving pictures, and rereading the streamer's own."""

from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QImageWriter, QPixmap
from PySide6.QtWidgets import QApplication

from turtlebox.common.disk import write_bytes
from turtlebox.console.widgets.icons import use_skin
from turtlebox.stage.view import StageView


def fitted(image: QImage, width: int, ratio: float) -> QPixmap:
    """At this width, and sharp on a screen with this pixel ratio."""
    scaled = image.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
    scaled.setDevicePixelRatio(ratio)
    return QPixmap.fromImage(scaled)


def reload_pictures(skin: str | None) -> None:
    """For when the files of the skin or the background have changed under the same path."""
    use_skin(skin)
    for widget in QApplication.allWidgets():
        if isinstance(widget, StageView):
            widget.reload()


def save_png(path: Path, image: QImage) -> None:
    """Raises StorageError, and then `path` is as it was."""
    png = QBuffer()
    QImageWriter(png, b"png").write(image)
    write_bytes(path, bytes(png.data().data()))
