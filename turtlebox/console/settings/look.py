"""The controls for the stage's theme, and for her own background, skin and photographs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QPainter,
    QPainterPath,
    QPixmap,
    QShowEvent,
)
from PySide6.QtWidgets import QButtonGroup, QSizePolicy, QToolButton, QWidget

from turtlebox.common.disk import cannot_write
from turtlebox.common.errors import BadInputError, TurtleboxError
from turtlebox.common.settings import Settings
from turtlebox.common.text import fold, tr
from turtlebox.console.settings.form import Form, Setting
from turtlebox.console.widgets.basic import (
    GAP,
    Tiles,
    button,
    column,
    describe,
    icon_button,
    label,
    plain_caption,
    reporting,
    row,
)
from turtlebox.console.widgets.choosers import files_in, folder_to_use, picture_to_open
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


class ThemeRow(QWidget):
    def __init__(self, form: Form) -> None:
        super().__init__()
        self._settings = form.settings
        self._themes: dict[str, QToolButton] = {}
        group = QButtonGroup(self)
        for theme in themes().values():
            choice = self._themes[theme.id] = QToolButton()
            choice.setObjectName(theme.id)
            choice.setProperty("role", "swatch")
            choice.setText(theme.label)
            choice.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            choice.setIcon(QIcon(_thumbnail(theme.id, self.devicePixelRatioF())))
            choice.setIconSize(_THUMBNAIL)
            choice.setCheckable(True)
            choice.clicked.connect(partial(form.change, StageSettings, theme=theme.id))
            group.addButton(choice)
        self.setLayout(row(*self._themes.values(), None, gap=4, margins=(0, 0, 0, GAP)))
        form.on_refresh(self._refresh)

    def _refresh(self) -> None:
        self._themes[theme_of(self._settings.get(StageSettings)).id].setChecked(True)


class OwnPictures(QWidget):
    def __init__(self, form: Form) -> None:
        super().__init__()
        self._form, self.settings = form, form.settings
        self._checked: tuple[str | None, str | None, tuple[Colour, ...]] | None = None
        skin = tr("A skin is a folder with a picture for each colour, such as red.png or blue.jpg.")
        self._problems = Findings(tr("Problems with the pictures"))
        self._problems.setObjectName("problems")
        self._problems.setProperty("role", "warning")
        self._problems.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 16)
        scenery = tr("In place of the theme's scenery.")
        background = self._path_row("background", tr("Background"), scenery, picture_to_open)
        skins = self._path_row("skin", tr("Skin"), skin, folder_to_use)
        self.setLayout(column(background, skins, self._problems, gap=0))
        form.on_refresh(self._show_problems)

    def _path_row(
        self, field: str, name: str, hint: str, pick: Callable[[QWidget, str, str], Path | None]
    ) -> Setting:
        def chosen() -> str:
            return getattr(self.settings.get(StageSettings), field) or ""

        def choose() -> None:
            if path := pick(self, name, chosen()):
                self._checked = None
                if str(path) == chosen():  # Its pictures may have been mended since.
                    reload_pictures(self.settings.get(StageSettings).skin)
                self.settings.update(StageSettings, **{field: str(path)})

        def show() -> None:
            short = self.fontMetrics().elidedText(chosen(), Qt.TextElideMode.ElideLeft, 280)
            setting.say(short or hint)
            clear.setVisible(bool(short))

        chooser = button(tr("Choose…"), choose, object_name=f"choose_{field}")
        chooser.setAccessibleName(tr("{setting}: choose", setting=name))
        forget = partial(self.settings.update, StageSettings, **{field: None})
        clear = icon_button("close", forget, tr("{setting}: do without", setting=name))
        clear.setObjectName(f"clear_{field}")
        setting = Setting(name, clear, chooser)
        self._form.on_refresh(show)
        return setting

    def _show_problems(self) -> None:
        stage = self.settings.get(StageSettings)
        colours = self.settings.get(SalesSettings).rules.colours
        if self._checked != (stage.skin, stage.background, colours):  # It reads every picture.
            self._checked = stage.skin, stage.background, colours
            self._problems.show_lines(skin_problems(stage, colours))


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
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        # Beside the settings, which a rehearsal shares with the real ledger.
        self._folder = settings.path.parent / "skin"
        self._slots: dict[Colour, _Slot] = {}
        self._grid = Tiles()
        how = tr("Drop a photograph on each colour, or click it. Or go on with the drawn turtles.")
        self.setLayout(column(label(how, "muted", wrap=True), self._grid))

    def showEvent(self, event: QShowEvent) -> None:
        colours = self.settings.get(SalesSettings).rules.colours
        if colours == tuple(self._slots):
            return
        per_row, pixels = (max(5, (len(colours) + 1) // 2), 44) if len(colours) <= 14 else (8, 28)
        self._slots = {colour: _Slot(colour, pixels) for colour in colours}
        for colour, slot in self._slots.items():
            slot.clicked.connect(partial(self._choose, colour))
            slot.dropped.connect(partial(self._take, colour))
        self._grid.fill(self._slots.values(), per_row)

    def _choose(self, colour: Colour) -> None:
        if path := picture_to_open(self, colour.label):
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
            for other in self._slots:
                if kept := Skin(skin).picture(other):
                    save_png(self._folder / f"{other.id}.png", kept)
        save_png(self._folder / f"{colour.id}.png", picture)
        self.settings.update(StageSettings, skin=str(self._folder))
