"""The controls for the stage's theme, and for her own background and skin."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPainterPath, QPixmap
from PySide6.QtWidgets import QButtonGroup, QFileDialog, QPlainTextEdit, QToolButton, QWidget

from turtlebox.common.disk import PICTURE_ENDINGS
from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, Setting
from turtlebox.console.widgets.basic import GAP, button, column, describe, icon_button, row
from turtlebox.console.widgets.choosers import file_to_open
from turtlebox.console.widgets.pictures import reload_pictures
from turtlebox.control.settings import SalesSettings
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.skins import skin_problems
from turtlebox.stage.graphics.themes import theme_of, themes
from turtlebox.stage.settings import StageSettings

_THUMBNAIL = QSize(128, 72)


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
        self.setLayout(row(*self._themes.values(), None, gap=4))
        self.setContentsMargins(0, 0, 0, GAP)
        form.on_refresh(self._refresh)

    def _refresh(self) -> None:
        self._themes[theme_of(self._settings.get(StageSettings)).id].setChecked(True)


class OwnPictures(QWidget):
    def __init__(self, form: Form) -> None:
        super().__init__()
        self._form, self.settings = form, form.settings
        self._checked: tuple[str | None, str | None, tuple[Colour, ...]] | None = None
        skin = tr("A skin is a folder with a picture for each colour, such as red.png or blue.jpg.")
        # Not a label, which long paths and many problems would stretch past the screen.
        self._problems = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._problems.setObjectName("problems")
        self._problems.setProperty("role", "warning")
        self._problems.setAccessibleName(tr("Problems with the pictures"))
        self._problems.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 16)
        scenery = tr("In place of the theme's scenery.")
        self.setLayout(
            column(
                self._path_row("background", tr("Background"), scenery, self._pick_background),
                self._path_row("skin", tr("Skin"), skin, self._pick_skin),
                self._problems,
                gap=0,
            )
        )
        form.on_refresh(self._show_problems)

    def _path_row(self, field: str, name: str, hint: str, pick: Callable[[], None]) -> Setting:
        choose = button(tr("Choose…"), pick)
        choose.setObjectName(f"choose_{field}")
        choose.setAccessibleName(tr("{setting}: choose", setting=name))
        clear = icon_button("close", partial(self._form.change, StageSettings, **{field: None}))
        clear.setObjectName(f"clear_{field}")
        describe(clear, tr("{setting}: do without", setting=name))
        setting = Setting(name, clear, choose)

        def show() -> None:
            path = getattr(self.settings.get(StageSettings), field)
            short = self.fontMetrics().elidedText(path or "", Qt.TextElideMode.ElideLeft, 280)
            setting.say(short or hint)
            clear.setVisible(path is not None)

        self._form.on_refresh(show)
        return setting

    def _show_problems(self) -> None:
        stage = self.settings.get(StageSettings)
        colours = self.settings.get(SalesSettings).rules.colours
        if self._checked != (stage.skin, stage.background, colours):  # It reads every picture.
            self._checked = stage.skin, stage.background, colours
            problems = skin_problems(stage, colours)
            self._problems.setPlainText("\n".join(problems))
            self._problems.setVisible(bool(problems))

    def _pick_background(self) -> None:
        endings = " ".join(f"*{ending}" for ending in PICTURE_ENDINGS)
        before = self.settings.get(StageSettings).background
        kinds = f"{tr('Pictures')} ({endings})"
        if path := file_to_open(self, tr("Background"), kinds, Path(before) if before else None):
            self._use_picture("background", str(path))

    def _pick_skin(self) -> None:
        before = self.settings.get(StageSettings).skin or ""
        if folder := QFileDialog.getExistingDirectory(self, tr("Skin"), before):
            self._use_picture("skin", str(Path(folder)))

    def _use_picture(self, field: str, path: str) -> None:
        """Choosing the same path again reads it anew, for when its pictures have been fixed."""
        self._checked = None
        if path == getattr(self.settings.get(StageSettings), field):
            reload_pictures(self.settings.get(StageSettings).skin)
        self._form.change(StageSettings, **{field: path})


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
