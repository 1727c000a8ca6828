"""The stage dialog's page for the window that is captured, the camera and the margins."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from turtlebox.common.text import tr
from turtlebox.console.stage.live_dialog import Choice, LiveDialog
from turtlebox.console.widgets.basic import button, column, label, row, set_role
from turtlebox.console.widgets.choosers import choose_colour
from turtlebox.console.widgets.forms import form
from turtlebox.control.controller import Controller
from turtlebox.stage.key_colours import CLEAN_KEYS, GREEN, MAGENTA, key_filter
from turtlebox.stage.settings import FRAME_RATES, MAX_MARGIN_BOTTOM, MAX_MARGIN_TOP, StageSettings
from turtlebox.stage.window import TITLE, StageWindow
from turtlebox.stage.window_geometry import WindowSettings

_OTHER_COLOUR = "other"


class CapturePage(QWidget):
    def __init__(self, dialog: LiveDialog, controller: Controller, window: StageWindow) -> None:
        super().__init__()
        self._dialog, self._controller, self._window = dialog, controller, window
        columns = row(self._window_column(), self._picture_column(), gap=28)
        for index in range(columns.count()):
            columns.setStretch(index, 1)
        self.setLayout(columns)
        dialog.on_refresh(self._refresh)

    def _window_column(self) -> QLayout:
        dialog = self._dialog
        self._open = QCheckBox(tr("Show the stage in its own window"))
        self._open.setObjectName("open")
        self._open.clicked.connect(lambda: self._window.set_open(self._open.isChecked()))
        layouts = {"portrait": tr("Portrait, 9:16"), "landscape": tr("Landscape, 16:9")}
        rates = {rate: tr("{n} frames a second", n=rate) for rate in FRAME_RATES}
        self._size = Choice("size", lambda size: dialog.change(WindowSettings, size=size))
        self._monitor = Choice(
            "full_screen", lambda n: dialog.change(WindowSettings, full_screen=n)
        )
        self._sideways = dialog.checkbox(
            tr("Sideways: sharper on a small screen"), StageSettings, "sideways"
        )
        self._frameless = dialog.checkbox(
            tr("No frame: drag it by its picture"), WindowSettings, "frameless"
        )
        self._advice = label(role="muted", wrap=True)
        obs = button(tr("Set up OBS") + "…", self._open_obs, "primary", "screen")
        obs.setObjectName("obs")
        fields = form(
            (tr("Stage layout"), dialog.choice(StageSettings, "layout", layouts)),
            (tr("Size in pixels"), self._size),
            (tr("Full screen"), self._monitor),
            (tr("Frame rate"), dialog.choice(StageSettings, "frame_rate", rates)),
        )
        return column(
            label(tr("Window for capture"), "heading"),
            *(self._open, fields, self._sideways, self._frameless, self._advice),
            None,
            row(obs, None),
        )

    def _picture_column(self) -> QLayout:
        dialog = self._dialog
        cameras = {"auto": tr("With real bags"), "on": tr("Always"), "off": tr("Never")}
        self._key = Choice("key_colour", self._set_key)
        self._key_note = label(wrap=True)
        percent = partial(dialog.percent_field, StageSettings)
        self._margins = QWidget()
        self._margins.setLayout(
            column(
                label(tr("What the platform covers"), "heading"),
                form(
                    (tr("Header, at the top"), percent("margin_top", MAX_MARGIN_TOP)),
                    (tr("Chat, at the bottom"), percent("margin_bottom", MAX_MARGIN_BOTTOM)),
                ),
                dialog.checkbox(tr("Shade both in the preview"), StageSettings, "shade_margins"),
            )
        )
        fields = form(
            (tr("Camera layout"), dialog.choice(StageSettings, "camera", cameras)),
            (tr("Key colour"), self._key),
        )
        return column(label(tr("Camera"), "heading"), fields, self._key_note, None, self._margins)

    def _refresh(self) -> None:
        stage = self._dialog.settings.get(StageSettings)
        self._margins.setEnabled(stage.layout == "portrait")
        self._sideways.setEnabled(stage.layout == "portrait")
        self._show_window(stage, self._dialog.settings.get(WindowSettings).full_screen)
        self._show_key(stage.key_colour)

    def _show_window(self, stage: StageSettings, full_screen: str | None) -> None:
        self._open.setChecked(self._window.is_open)
        size, presets = self._window.sizes()
        sizes = sorted({size, *presets}, reverse=True)
        self._size.set_items(((each, "{} × {}".format(*each)) for each in sizes), size)
        screens: dict[str | None, str] = {None: tr("No, in a window")}
        for number, screen in enumerate(QGuiApplication.screens(), 1):
            screens[screen.name()] = tr("Monitor {n}: {name}", n=number, name=screen.name())
        windowed = full_screen is None or full_screen not in screens
        screens.setdefault(full_screen, tr("{device} (not connected)", device=full_screen))
        self._monitor.set_items(screens.items(), full_screen)
        self._size.setEnabled(windowed)
        self._frameless.setEnabled(windowed and not stage.turned)
        advice = tr(
            "Capture the window “{title}”. In OBS, choose “Window title must match”, "
            "so that the console is never shown instead.",
            title=TITLE,
        )
        if stage.turned:
            advice += "\n" + tr("Rotate the captured picture 90° clockwise.")
        self._advice.setText(advice)

    def _show_key(self, key: str | None) -> None:
        keys = {None: tr("None: show scenery"), GREEN: tr("Green screen")}
        keys[MAGENTA] = tr("Magenta screen")
        keys.setdefault(key, str(key))
        self._key.set_items((keys | {_OTHER_COLOUR: tr("Another colour…")}).items(), key)
        risky = key is not None and key.lower() not in CLEAN_KEYS
        if key is None:
            note = tr("In the camera layout, lay your camera on top of its frame. It needs no key.")
        elif risky:
            note = tr("This colour can cut holes in turtles. Green and magenta do not.")
        else:
            note = tr(
                "In the Chroma Key filter, set similarity {similarity}, smoothness {smoothness} "
                "and spill reduction {spill}. The default cuts holes in turtles.",
                **key_filter(key)._asdict(),
            )
        self._key_note.setText(note)
        set_role(self._key_note, "warning" if risky else "muted")

    def _set_key(self, key: object) -> None:
        if key != _OTHER_COLOUR:
            self._dialog.change(StageSettings, key_colour=key)
            return
        start = self._dialog.settings.get(StageSettings).key_colour or GREEN
        choose_colour(self, start, lambda colour: self._set_key(colour.name()))
        self._refresh()

    def _open_obs(self) -> None:
        from turtlebox.console.stage.obs_dialog import ObsDialog

        ObsDialog(self._controller, self._window, self).open()
