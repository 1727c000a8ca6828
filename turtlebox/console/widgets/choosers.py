"""File and colour dialogs, and the files in a drop or a paste."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, QStandardPaths, Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QColorDialog, QFileDialog, QWidget

from turtlebox.common.text import tr


def file_to_save(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """`name` is the suggestion, `kinds` a filter such as "CSV (*.csv)". A suffix is added."""
    start = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    chosen, kind = QFileDialog.getSaveFileName(parent, title, str(Path(start, name)), kinds)
    if not chosen:
        return None
    suffix = (kind or kinds).partition("*")[2].partition(")")[0].partition(" ")[0]
    return Path(chosen if Path(chosen).suffix else chosen + suffix)


def file_to_open(parent: QWidget, title: str, kinds: str, start: Path | None = None) -> Path | None:
    downloads = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DownloadLocation)
    chosen, _ = QFileDialog.getOpenFileName(parent, title, str(start or downloads), kinds)
    return Path(chosen) if chosen else None


def or_any_file(kinds: str) -> str:
    return f"{kinds};;{tr('All files')} (*)"


def pasted() -> QMimeData:
    return QGuiApplication.clipboard().mimeData() or QMimeData()


def files_in(data: QMimeData) -> list[Path]:
    """The files among what was dropped or pasted."""
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def choose_colour(parent: QWidget, start: str, then: Callable[[QColor], object]) -> None:
    """Opens the colour dialog and returns at once."""
    chooser = QColorDialog(QColor(start), parent)
    chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    chooser.colorSelected.connect(then)
    chooser.open()
