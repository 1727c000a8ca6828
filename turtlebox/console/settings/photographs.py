"""Photographs of the goods, which become the skin."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from turtlebox.common.disk import PICTURE_ENDINGS, cannot_write
from turtlebox.common.errors import TurtleboxError
from turtlebox.common.settings import Settings
from turtlebox.common.text import fold, tr
from turtlebox.console.widgets.basic import column, describe, label, plain_caption
from turtlebox.console.widgets.choosers import file_to_open, files_in
from turtlebox.console.widgets.icons import turtle_icon
from turtlebox.console.widgets.pictures import reload_pictures, save_png
from turtlebox.control.settings import SalesSettings
from turtlebox.game.colours import Colour
from turtlebox.stage.graphics.skins import Skin, read_picture
from turtlebox.stage.settings import StageSettings

_STORED_SIZE = QSize(512, 512)


class _Slot(QToolButton):
    dropped = Signal(list)

    def __init__(self, colour: Colour, pixels: int) -> None:
        super().__init__()
        self.setObjectName(f"photo:{colour.id}")
        self.setText(plain_caption(colour.label))
        describe(self, colour.label)
        self.setIcon(turtle_icon(colour))
        self.setIconSize(QSize(pixels, pixels))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(files_in(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.dropped.emit(files_in(event.mimeData()))


class Photographs(QWidget):
    failed = Signal(str)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        # Beside the settings, which a rehearsal shares with the real ledger.
        self._folder = settings.path.parent / "skin"
        self._slots: dict[Colour, _Slot] = {}
        self._grid = QGridLayout()
        how = tr("Drop a photograph on each colour, or click it. Or go on with the drawn turtles.")
        self.setLayout(column(label(how, "muted", wrap=True), self._grid))

    def showEvent(self, event: QShowEvent) -> None:
        colours = self.settings.get(SalesSettings).rules.colours
        if colours == tuple(self._slots):
            return
        for old in self._slots.values():
            old.hide()
            old.deleteLater()
        per_row, pixels = (max(5, (len(colours) + 1) // 2), 44) if len(colours) <= 14 else (8, 28)
        self._slots = {colour: _Slot(colour, pixels) for colour in colours}
        for at, (colour, slot) in enumerate(self._slots.items()):
            slot.clicked.connect(partial(self._choose, colour))
            slot.dropped.connect(partial(self._take, colour))
            self._grid.addWidget(slot, *divmod(at, per_row))

    def _choose(self, colour: Colour) -> None:
        kinds = f"{tr('Pictures')} ({' '.join(f'*{ending}' for ending in PICTURE_ENDINGS)})"
        if path := file_to_open(self, colour.label, kinds):
            self._take(colour, [path])

    def _take(self, target: Colour, paths: list[Path]) -> None:
        """Several files go to the colours that they are named after."""
        problems = []
        for path in paths:
            named = (colour for colour in self._slots if fold(path.stem) in colour.spellings)
            colour = target if len(paths) == 1 else next(named, None)
            try:
                if colour:
                    self._store(colour, path)
                else:
                    problems.append(
                        tr("{name} is not named after a colour. Drop it alone.", name=path.name)
                    )
            except TurtleboxError as error:
                problems.append(str(error))
        if problems:
            self.failed.emit("\n".join(problems[:2]))
        reload_pictures(self.settings.get(StageSettings).skin)

    def _store(self, colour: Colour, path: Path) -> None:
        picture = read_picture(path, _STORED_SIZE)
        try:
            self._folder.mkdir(exist_ok=True)
        except OSError as error:
            raise cannot_write(self._folder, error) from error
        # A skin in another folder is the streamer's own: copy from it, and never write to it.
        skin = self.settings.get(StageSettings).skin
        if skin and Path(skin) != self._folder:
            for other in self._slots:
                if kept := Skin(skin).picture(other):
                    save_png(self._folder / f"{other.id}.png", kept)
        save_png(self._folder / f"{colour.id}.png", picture)
        self.settings.update(StageSettings, skin=str(self._folder))
