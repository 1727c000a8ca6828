"""File and colour dialogs, and the files in a drop or a paste."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from PySide6 import QtCore, QtWidgets  # Importing these classes by name would slow start-up.
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QColor, QDesktopServices, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QWidget

from turtlebox.common.disk import PICTURE_ENDINGS
from turtlebox.common.text import tr


def usual_folder(kind: Literal["Documents", "Download", "Pictures"]) -> str:
    paths = QtCore.QStandardPaths
    return paths.writableLocation(paths.StandardLocation[f"{kind}Location"])


def file_to_save(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """`name` is the suggestion, `kinds` a filter such as "CSV (*.csv)". A suffix is added."""
    start = Path(usual_folder("Documents"), name)
    chosen, kind = QtWidgets.QFileDialog.getSaveFileName(parent, title, str(start), kinds)
    if not chosen:
        return None
    suffix = (kind or kinds).partition("*")[2].partition(")")[0].partition(" ")[0]
    path = Path(chosen if Path(chosen).suffix else chosen + suffix)
    if path != Path(chosen) and path.exists():  # The dialog has not asked about replacing this one.
        return file_to_save(parent, title, str(path), kinds)
    return path


def file_to_open(parent: QWidget, title: str, kinds: str, start: str | None = None) -> Path | None:
    """She may also choose a file of any other kind."""
    kinds += f";;{tr('All files')} (*)"
    start = start or usual_folder("Download")
    chosen, _ = QtWidgets.QFileDialog.getOpenFileName(parent, title, start, kinds)
    return Path(chosen) if chosen else None


def folder_to_use(parent: QWidget, title: str, start: str = "") -> Path | None:
    chosen = QtWidgets.QFileDialog.getExistingDirectory(parent, title, start)
    return Path(chosen) if chosen else None


def picture_to_open(parent: QWidget, title: str, start: str | None = None) -> Path | None:
    kinds = f"{tr('Pictures')} ({' '.join(f'*{ending}' for ending in PICTURE_ENDINGS)})"
    return file_to_open(parent, title, kinds, start)


def open_folder(path: Path) -> None:
    QDesktopServices.openUrl(QtCore.QUrl.fromLocalFile(path))


def pasted() -> QMimeData:
    return QGuiApplication.clipboard().mimeData() or QMimeData()


def files_in(data: QMimeData) -> list[Path]:
    """The files among what was dropped or pasted."""
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class TakesDrops:
    """For a widget that accepts drops. It is given dropped files or text in `take`."""

    def take(self, data: QMimeData) -> None:
        raise NotImplementedError

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # A move would cut the rows from their sheet.
        event.accept()
        self.take(event.mimeData())


def choose_colour(parent: QWidget, start: str, then: Callable[[QColor], object]) -> None:
    """Opens the colour dialog and returns at once."""
    chooser = QtWidgets.QColorDialog(QColor(start), parent)
    chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    chooser.colorSelected.connect(then)
    chooser.open()
