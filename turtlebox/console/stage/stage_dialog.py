"""The settings of the stage and its window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QIcon, QPainter, QPainterPath, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QButtonGroup,
    QCheckBox,
    QFileDialog,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QToolButton,
    QWidget,
)

from turtlebox.common.disk import PICTURE_ENDINGS
from turtlebox.common.text import MAX_TEXT, drop_controls, tr
from turtlebox.console.stage.live_dialog import Choice, LiveDialog
from turtlebox.console.widgets.basic import button, column, label, plain_tip, row
from turtlebox.console.widgets.choosers import choose_colour, file_to_open
from turtlebox.console.widgets.forms import form
from turtlebox.console.widgets.style import tones
from turtlebox.control.controller import Controller
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.skins import skin_problems
from turtlebox.stage.graphics.themes import theme_of, themes
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.view import StageView
from turtlebox.stage.window import TITLE, StageWindow
from turtlebox.stage.window_geometry import WindowSettings, monitor_for, monitors, size_for

_THUMBNAIL = QSize(128, 72)
_OTHER_COLOUR = "other"


class StageDialog(LiveDialog):
    def __init__(
        self, controller: Controller, stage_window: StageWindow, parent: QWidget | None = None
    ) -> None:
        super().__init__(tr("Stage settings"), controller.settings, parent)
        self._window = stage_window
        self._checked: tuple[str | None, str | None, tuple[Colour, ...]] | None = None
        left = column(label(tr("Look"), "heading"), self._theme_row(), self._look_form(), None)
        right = column(
            label(tr("Window for capture"), "heading"),
            self._window_form(),
            label(tr("On stage"), "heading"),
            self.checkbox(tr("Show colour names under the turtles"), StageSettings, "colour_names"),
            self.checkbox(tr("Mask buyers' names (T*y)"), Preferences, "mask_names"),
            self.checkbox(
                tr("Reduced motion: fades instead of flights"), StageSettings, "reduced_motion"
            ),
            self.checkbox(tr("Keep moving while nothing happens"), StageSettings, "idle_motion"),
            None,
        )
        right.insertSpacing(2, 8)
        self.body.addLayout(row(left, right, gap=28))
        stage_window.open_changed.connect(self.refresh)
        self.refresh()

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
            choice.clicked.connect(partial(self.change, StageSettings, theme=theme.id))
            group.addButton(choice)
        return row(*self._themes.values(), None, gap=4)

    def _look_form(self) -> QLayout:
        self._title = QLineEdit(self.settings.get(StageSettings).title)
        self._title.setObjectName("title")
        self._title.setMaxLength(MAX_TEXT)
        self._title.setPlaceholderText(tr("The game's name"))
        self._title.textEdited.connect(
            lambda text: self.change(StageSettings, title=drop_controls(text).strip()[:MAX_TEXT])
        )
        self._key = Choice("key_colour", self._set_key)
        self._background = _PathRow(
            "background", tr("Background"), tr("The theme's scenery"), self._pick_background, self
        )
        self._skin = _PathRow("skin", tr("Skin"), tr("Drawn turtles"), self._pick_skin, self)
        # Not a label, which long paths and many faults would stretch past the screen.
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
            (tr("Title"), self._title),
            (tr("Key colour"), self._key),
            (tr("Background"), self._background),
            (tr("Skin"), self._skin),
            ("", column(self._advice, self._problems)),
        )

    def _window_form(self) -> QLayout:
        self._open = QCheckBox(tr("Show the stage in its own window"))
        self._open.setObjectName("open")
        self._open.clicked.connect(lambda: self._window.set_open(self._open.isChecked()))
        self._layout = Choice("layout", lambda layout: self.change(StageSettings, layout=layout))
        self._size = Choice("size", lambda size: self.change(WindowSettings, size=size))
        self._monitor = Choice(
            "full_screen", lambda name: self.change(WindowSettings, full_screen=name)
        )
        self._frameless = self.checkbox(
            tr("No frame: drag it by its picture"), WindowSettings, "frameless"
        )
        advice = tr(
            "Capture the window “{title}”. In OBS, choose “Window title must match”, "
            "so that the console is never shown instead.",
            title=TITLE,
        )
        fields = form(
            (tr("Stage layout"), self._layout),
            (tr("Size in pixels"), self._size),
            (tr("Full screen"), self._monitor),
        )
        return column(self._open, fields, self._frameless, label(advice, "muted", wrap=True))

    def refresh(self) -> None:
        super().refresh()
        stage = self.settings.get(StageSettings)
        self._themes[theme_of(stage).id].setChecked(True)
        keys = {
            None: tr("None: show scenery"),
            "#00ff00": tr("Green screen"),
            "#0000ff": tr("Blue screen"),
            "#ff00ff": tr("Magenta screen"),
        }
        if stage.key_colour not in keys:
            keys[stage.key_colour] = str(stage.key_colour)
        self._key.set_items(
            (keys | {_OTHER_COLOUR: tr("Another colour…")}).items(), stage.key_colour
        )
        self._background.show_path(stage.background)
        self._background.setEnabled(stage.key_colour is None)
        self._skin.show_path(stage.skin)
        self._show_picture_problems(stage)
        self._show_window(stage, self.settings.get(WindowSettings))

    def _show_window(self, stage: StageSettings, window: WindowSettings) -> None:
        self._open.setChecked(self._window.is_open)
        layouts = {"portrait": tr("Portrait, 9:16"), "landscape": tr("Landscape, 16:9")}
        self._layout.set_items(layouts.items(), stage.layout)
        monitor = monitor_for(window, monitors())
        size = size_for(window, stage.layout, monitor)
        sizes = sorted({size, *monitor.presets(stage.layout, window.frameless)}, reverse=True)
        self._size.set_items(((each, "{} × {}".format(*each)) for each in sizes), size)
        screens: dict[str | None, str] = {None: tr("No, in a window")}
        for number, screen in enumerate(QGuiApplication.screens(), 1):
            screens[screen.name()] = tr("Monitor {n}: {name}", n=number, name=screen.name())
        windowed = window.full_screen is None or window.full_screen not in screens
        if window.full_screen not in screens:
            screens[window.full_screen] = tr("{device} (not connected)", device=window.full_screen)
        self._monitor.set_items(screens.items(), window.full_screen)
        self._size.setEnabled(windowed)
        self._frameless.setEnabled(windowed)

    def _show_picture_problems(self, stage: StageSettings) -> None:
        colours = self.settings.get(SalesSettings).rules.colours
        if self._checked != (stage.skin, stage.background, colours):  # It reads every picture.
            self._checked = stage.skin, stage.background, colours
            problems = skin_problems(stage, colours)
            self._problems.setPlainText("\n".join(problems))
            self._advice.setVisible(not problems)
            self._problems.setVisible(bool(problems))

    def _set_key(self, key: object) -> None:
        if key != _OTHER_COLOUR:
            self.change(StageSettings, key_colour=key)
            return
        start = self.settings.get(StageSettings).key_colour or "#00ff00"
        choose_colour(self, start, lambda colour: self._set_key(colour.name()))
        self.refresh()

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
            for widget in QApplication.allWidgets():
                if isinstance(widget, StageView):
                    widget.reload()
        self.change(StageSettings, **{field: path})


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
