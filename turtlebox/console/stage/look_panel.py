"""The stage dialog's controls for the theme, the background and the skin."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPainterPath, QPixmap
from PySide6.QtWidgets import (
    QButtonGroup,
    QFileDialog,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QToolButton,
    QWidget,
)

from turtlebox.common.disk import PICTURE_ENDINGS
from turtlebox.common.text import tr
from turtlebox.console.stage.live_dialog import LiveDialog
from turtlebox.console.widgets.basic import button, column, label, plain_tip, row
from turtlebox.console.widgets.choosers import file_to_open
from turtlebox.console.widgets.forms import form
from turtlebox.console.widgets.pictures import reload_pictures
from turtlebox.console.widgets.style import tones
from turtlebox.control.settings import SalesSettings
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.skins import skin_problems
from turtlebox.stage.graphics.themes import theme_of, themes
from turtlebox.stage.settings import StageSettings

_THUMBNAIL = QSize(128, 72)


class LookPanel(QWidget):
    def __init__(self, dialog: LiveDialog) -> None:
        super().__init__()
        self._dialog, self.settings = dialog, dialog.settings
        self._checked: tuple[str | None, str | None, tuple[Colour, ...]] | None = None
        heading = label(tr("Look"), "heading")
        self.setLayout(column(heading, self._theme_row(), self._pictures_form(), None))
        dialog.on_refresh(self._refresh)

    def _theme_row(self) -> QLayout:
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
            choice.clicked.connect(partial(self._dialog.change, StageSettings, theme=theme.id))
            group.addButton(choice)
        return row(*self._themes.values(), None, gap=4)

    def _pictures_form(self) -> QLayout:
        dialog = self._dialog
        self._background = _PathRow(
            "background", tr("Background"), tr("The theme's scenery"), self._pick_background, dialog
        )
        self._skin = _PathRow("skin", tr("Skin"), tr("Drawn turtles"), self._pick_skin, dialog)
        # Not a label, which long paths and many problems would stretch past the screen.
        self._problems = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._problems.setObjectName("problems")
        self._problems.setAccessibleName(tr("Problems with the pictures"))
        self._problems.setStyleSheet(f"QPlainTextEdit {{ color: {tones().warning}; }}")
        self._problems.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 16)
        self._advice = label(
            tr("A skin is a folder with a picture for each colour, such as red.png or blue.jpg."),
            "muted",
            wrap=True,
        )
        return form(
            (tr("Background"), self._background),
            (tr("Skin"), self._skin),
            ("", column(self._advice, self._problems)),
        )

    def _refresh(self) -> None:
        stage = self.settings.get(StageSettings)
        self._themes[theme_of(stage).id].setChecked(True)
        self._background.show_path(stage.background)
        self._skin.show_path(stage.skin)
        self._show_picture_problems(stage)

    def _show_picture_problems(self, stage: StageSettings) -> None:
        colours = self.settings.get(SalesSettings).rules.colours
        if self._checked != (stage.skin, stage.background, colours):  # It reads every picture.
            self._checked = stage.skin, stage.background, colours
            problems = skin_problems(stage, colours)
            self._problems.setPlainText("\n".join(problems))
            self._advice.setVisible(not problems)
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
        self._dialog.change(StageSettings, **{field: path})


class _PathRow(QWidget):
    """A path of `StageSettings`, with buttons to choose and to clear it."""

    def __init__(
        self, field: str, name: str, placeholder: str, pick: Callable[[], None], dialog: LiveDialog
    ) -> None:
        super().__init__()
        self._path = QLineEdit()
        self._path.setReadOnly(True)
        self._path.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._path.setPlaceholderText(placeholder)
        self._path.setAccessibleName(name)
        choose = button(tr("Choose…"), pick)
        choose.setObjectName(f"choose_{field}")
        choose.setAccessibleName(tr("{setting}: choose", setting=name))
        self._clear = button(
            "", lambda: dialog.change(StageSettings, **{field: None}), "flat", "close"
        )
        self._clear.setObjectName(f"clear_{field}")
        self._clear.setAccessibleName(tr("{setting}: do without", setting=name))
        self._clear.setToolTip(self._clear.accessibleName())
        self.setLayout(row(self._path, choose, self._clear, gap=4))

    def show_path(self, path: str | None) -> None:
        self._path.setText(Path(path).name or path if path else "")
        self._path.setCursorPosition(0)
        self._path.setToolTip(plain_tip(path or ""))
        self._clear.setEnabled(path is not None)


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
