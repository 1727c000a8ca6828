"""Previewing and saving the cards that the stage paints."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QImageWriter

from turtlebox.common.disk import write_bytes


def fitted(image: QImage, size: QSize, ratio: float) -> QImage:
    """As large as fits in `size`, and sharp on a screen with this pixel ratio."""
    scaled = image.scaled(
        size * ratio, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    )
    scaled.setDevicePixelRatio(ratio)
    return scaled


def save_png(path: Path, image: QImage) -> None:
    """Raises StorageError, and then `path` is as it was."""
    png = QBuffer()
    QImageWriter(png, b"png").write(image)
    write_bytes(path, bytes(png.data().data()))
