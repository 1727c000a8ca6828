"""The controls for the stage's theme, and for her own background, skin and photographs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPainterPath, QPixmap, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from turtlebox.common.disk import cannot_write
from turtlebox.common.errors import BadInputError, TurtleboxError
from turtlebox.common.settings import Settings
from turtlebox.common.text import fold, tr
from turtlebox.console.settings.form import Form, PathSetting
from turtlebox.console.widgets.basic import GAP, Tiles, column, label, row
from turtlebox.console.widgets.choosers import TakesDrops, files_in, picture_to_open
from turtlebox.console.widgets.controls import describe, plain_caption, reporting
from turtlebox.console.widgets.forms import Findings
from turtlebox.console.widgets.icons import turtle_icon
from turtlebox.console.widgets.pictures import reload_pictures, save_png
from turtlebox.control.settings import SalesSettings
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.skins import Skin, read_picture, skin_problems
from turtlebox.stage.graphics.themes import theme_of, themes
from turtlebox.stage.settings import StageSettings

_THUMBNAIL = QSize(128, 72)
_STORED_SIZE = QSize(512, 512)


class _PictureButton(QToolButton):
    def __init__(self, object_name: str, text: str, picture: QIcon, size: QSize) -> None:
        super().__init__(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.setObjectName(object_name)
        self.setText(plain_caption(text))
        self.setIcon(picture)
        self.setIconSize(size)


class ThemeRow(QWidget):
    def __init__(self, form: Form) -> None:
        super().__init__()
        choices = {}
        for theme in themes().values():
            picture = QIcon(_thumbnail(theme.id, self.devicePixelRatioF()))
            choice = choices[theme.id] = _PictureButton(theme.id, theme.label, picture, _THUMBNAIL)
            choice.setProperty("role", "swatch")
            choice.setCheckable(True)
            choice.setAutoExclusive(True)
            choice.clicked.connect(partial(form.change, StageSettings, theme=theme.id))
        self.setLayout(row(*choices.values(), None, gap=4, margins=(0, 0, 0, GAP)))
        stored = partial(form.settings.get, StageSettings)
        form.on_refresh(lambda: choices[theme_of(stored()).id].setChecked(True))


class OwnPictures(QWidget):
    def __init__(self, form: Form) -> None:
        super().__init__()
        self._settings = form.settings
        self._checked: tuple[str | None, str | None, tuple[Colour, ...]] | None = None
        use_background = partial(self._use, "background")
        self.background = PathSetting(tr("Background"), use_background, picture_to_open)
        self.skin = PathSetting(tr("Skin"), partial(self._use, "skin"))
        self.problems = Findings(tr("Problems with the pictures"))
        self.problems.setProperty("role", "warning")
        self.problems.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 16)
        self.setLayout(column(self.background, self.skin, self.problems, gap=0))
        form.on_refresh(self._refresh)

    def _use(self, field: str, path: str | None) -> None:
        """Choosing the same path again reads it anew, for when its pictures have been mended."""
        self._checked, stage = None, self._settings.get(StageSettings)
        if path == getattr(stage, field):
            reload_pictures(stage.skin)
        self._settings.update(StageSettings, **{field: path})

    def _refresh(self) -> None:
        stage = self._settings.get(StageSettings)
        colours = self._settings.get(SalesSettings).rules.colours
        skin = tr("A skin is a folder with a picture for each colour, such as red.png or blue.jpg.")
        self.background.show_path(stage.background, tr("In place of the theme's scenery."))
        self.skin.show_path(stage.skin, skin)
        if self._checked != (stage.skin, stage.background, colours):  # It reads every picture.
            self._checked = stage.skin, stage.background, colours
            self.problems.show_lines(skin_problems(stage, colours))


def _thumbnail(theme: str, ratio: float) -> QPixmap:
    stage = StageSettings(layout="landscape", theme=theme)
    canvas = Canvas(stage, _THUMBNAIL.width() * ratio / stage.size[0])
    pixmap = QPixmap(*canvas.pixels)
    pixmap.fill(Qt.GlobalColor.transparent)
    corners = QPainterPath()
    corners.addRoundedRect(QRectF(pixmap.rect()), 5 * ratio, 5 * ratio)
    with QPainter(pixmap) as painter, canvas.on(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipPath(corners)
        canvas.background()
        for place, colour in zip((-1, 0, 1), TEN_COLOURS[0:6:2], strict=True):
            canvas.turtle(colour, canvas.width / 2 + 480 * place, canvas.height / 2, 500)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap


class _Slot(TakesDrops, _PictureButton):
    def __init__(self, colour: Colour, side: int, use: Callable[[list[Path]], None]) -> None:
        super().__init__(f"photo:{colour.id}", colour.label, turtle_icon(colour), QSize(side, side))
        self._use = use
        describe(self, colour.label)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAcceptDrops(True)
        self.clicked.connect(self._choose)

    def take(self, data: QMimeData) -> None:
        self._use(files_in(data))

    def _choose(self) -> None:
        if path := picture_to_open(self, self.accessibleName()):
            self._use([path])


class Photographs(QWidget):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        # Beside the settings, which a rehearsal shares with the real ledger.
        self._folder = settings.path.parent / "skin"
        self._colours: tuple[Colour, ...] = ()
        self._grid = Tiles()
        how = tr("Drop a photograph on each colour, or click it. Or go on with the drawn turtles.")
        self.setLayout(column(label(how, "muted", wrap=True), self._grid))

    def showEvent(self, event: QShowEvent) -> None:
        colours = self.settings.get(SalesSettings).rules.colours
        if colours != self._colours:
            self._colours, count = colours, len(colours)
            across, side = (max(5, (count + 1) // 2), 44) if count <= 14 else (8, 28)
            self._grid.fill((_Slot(c, side, partial(self._take, c)) for c in colours), across)

    def _take(self, target: Colour, paths: list[Path]) -> None:
        """Several files go to the colours that they are named after."""
        problems = []
        for path in paths:
            named = (colour for colour in self._colours if fold(path.stem) in colour.spellings)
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
        reload_pictures(self.settings.get(StageSettings).skin)
        if problems:
            with reporting(self):
                raise BadInputError("\n".join(problems[:2]))

    def _store(self, colour: Colour, path: Path) -> None:
        picture = read_picture(path, _STORED_SIZE)
        try:
            self._folder.mkdir(exist_ok=True)
        except OSError as error:
            raise cannot_write(self._folder, error) from error
        # A skin in another folder is the streamer's own: copy from it, and never write to it.
        skin = self.settings.get(StageSettings).skin
        if skin and Path(skin) != self._folder:
            for other in self._colours:
                if kept := Skin(skin).picture(other):
                    save_png(self._folder / f"{other.id}.png", kept)
        save_png(self._folder / f"{colour.id}.png", picture)
        self.settings.update(StageSettings, skin=str(self._folder))
