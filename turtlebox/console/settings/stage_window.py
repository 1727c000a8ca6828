"""The settings of the window that is captured, and of the camera's place in it."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, Setting, switch
from turtlebox.console.widgets.choosers import choose_colour
from turtlebox.console.widgets.forms import Choice
from turtlebox.console.window.commands import open_stage
from turtlebox.stage.key_colours import CLEAN_KEYS, GREEN, MAGENTA, key_filter
from turtlebox.stage.settings import FRAME_RATES, StageSettings
from turtlebox.stage.window import TITLE
from turtlebox.stage.window_geometry import Pixels, WindowSettings, sharpest

_OTHER_COLOUR = "other"


def size_text(size: Pixels) -> str:
    return "{} × {}".format(*size)


def sideways_hint(stage: StageSettings) -> str:
    """What turning the window gains on this screen, or "" if nothing."""
    upright, sideways = sharpest("portrait"), sharpest("portrait", sideways=True)
    if stage.layout == "landscape" or min(sideways) <= min(upright):
        return ""
    return tr(
        "Sharper on this screen: {sideways} in place of {upright}. Rotate the captured picture "
        "90° clockwise in your streaming app.",
        sideways=size_text((min(sideways), max(sideways))),
        upright=size_text(upright),
    )


def use_sharpest(settings: Settings, *, sideways: bool) -> None:
    """Raises StorageError."""
    stage = settings.update(StageSettings, sideways=sideways)
    settings.update(WindowSettings, size=sharpest(stage.layout, sideways=stage.turned))


class WindowControls:
    """The rows for `form` to lay out: the `usual` ones, and the `advanced`."""

    def __init__(self, form: Form) -> None:
        self._form, self._window = form, form.host.services.stage_window
        self.about = tr(
            "Capture the window “{title}”. In OBS, choose “Window title must match”, "
            "so that the console is never shown instead.",
            title=TITLE,
        )
        self._open = form.toggle(lambda: self._window.is_open, partial(open_stage, form.host))
        self._open.setObjectName("open")
        self._size = form.choice(WindowSettings, "size")
        self._monitor = form.choice(WindowSettings, "full_screen")
        self._frameless = form.switch(WindowSettings, "frameless")
        self._turned = switch(lambda on: use_sharpest(form.settings, sideways=on))
        self._turned.setObjectName("sideways")
        self._sideways = Setting(tr("Turn it sideways"), self._turned)
        self._keys = Choice()
        self._keys.setObjectName("key_colour")
        self._keys.chosen.connect(self._set_key)
        self._key = Setting(tr("Key colour"), self._keys)
        layouts = {"portrait": tr("Portrait, 9:16"), "landscape": tr("Landscape, 16:9")}
        rates = {rate: tr("{n} frames a second", n=rate) for rate in FRAME_RATES}
        cameras = {"auto": tr("With real bags"), "on": tr("Always"), "off": tr("Never")}
        self.usual = (
            Setting(tr("Show the stage in its own window"), self._open),
            Setting(tr("Stage layout"), form.choice(StageSettings, "layout", layouts)),
            self._sideways,
        )
        self.advanced = (
            Setting(tr("Size in pixels"), self._size),
            Setting(tr("Full screen"), self._monitor),
            Setting(tr("No frame: drag it by its picture"), self._frameless),
            Setting(tr("Frame rate"), form.choice(StageSettings, "frame_rate", rates)),
            Setting(tr("Camera layout"), form.choice(StageSettings, "camera", cameras)),
            self._key,
        )
        form.on_refresh(self._show_window)
        form.on_refresh(self._show_key)
        self._window.open_changed.connect(form.refresh)

    def _show_window(self) -> None:
        stage = self._form.settings.get(StageSettings)
        full_screen = self._form.settings.get(WindowSettings).full_screen
        size, presets = self._window.sizes()
        sizes = sorted(
            {size, sharpest(stage.layout, sideways=stage.turned), *presets}, reverse=True
        )
        self._size.set_items({each: size_text(each) for each in sizes}, size)
        screens: dict[str | None, str] = {None: tr("No, in a window")}
        for number, screen in enumerate(QGuiApplication.screens(), 1):
            screens[screen.name()] = tr("Monitor {n}: {name}", n=number, name=screen.name())
        windowed = full_screen is None or full_screen not in screens
        screens.setdefault(full_screen, tr("{device} (not connected)", device=full_screen))
        self._monitor.set_items(screens, full_screen)
        self._size.setEnabled(windowed)
        self._frameless.setEnabled(windowed and not stage.turned)
        self._turned.setChecked(stage.sideways)
        self._sideways.setEnabled(stage.layout == "portrait")
        self._sideways.say(sideways_hint(stage) or tr("Rotate the captured picture 90° clockwise."))

    def _show_key(self) -> None:
        key = self._form.settings.get(StageSettings).key_colour
        keys = {None: tr("None: show scenery"), GREEN: tr("Green screen")}
        keys[MAGENTA] = tr("Magenta screen")
        keys.setdefault(key, str(key))
        self._keys.set_items(keys | {_OTHER_COLOUR: tr("Another colour…")}, key)
        if key is None:
            self._key.say(
                tr("In the camera layout, lay your camera on top of its frame. It needs no key.")
            )
        elif key.lower() not in CLEAN_KEYS:
            self._key.say(
                tr("This colour can cut holes in turtles. Green and magenta do not."), "warning"
            )
        else:
            numbers = tr(
                "In the Chroma Key filter, set similarity {similarity}, smoothness {smoothness} "
                "and spill reduction {spill}. The default cuts holes in turtles.",
                **key_filter(key)._asdict(),
            )
            self._key.say(numbers)

    def _set_key(self, key: object) -> None:
        if key != _OTHER_COLOUR:
            self._form.change(StageSettings, key_colour=key)
            return
        start = self._form.settings.get(StageSettings).key_colour or GREEN
        choose_colour(self._form, start, lambda colour: self._set_key(colour.name()))
        self._show_key()
