"""The section for the stage and the window that is captured, beside a preview of both."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.console.settings.form import Advanced, Form, Setting, group, switch
from turtlebox.console.settings.look import OwnPictures, Photographs, ThemeRow
from turtlebox.console.widgets.basic import SPACE, card, column, pane
from turtlebox.console.widgets.choosers import choose_colour
from turtlebox.console.widgets.forms import Choice
from turtlebox.console.window.host import Host
from turtlebox.control.settings import Preferences
from turtlebox.stage.key_colours import CLEAN_KEYS, GREEN, MAGENTA, key_filter
from turtlebox.stage.settings import FRAME_RATES, StageSettings
from turtlebox.stage.view import StageView
from turtlebox.stage.window import TITLE
from turtlebox.stage.window_geometry import Pixels, WindowSettings, sharpest

_PREVIEW_WIDTH = 216
_OTHER_COLOUR = "other"


class StageSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.preview = StageView(host.controller)
        self.preview.setObjectName("wholeStage")
        self.preview.set_low_frame_rate(True)
        self.beside = pane(column(card(self.preview, title=tr("Preview")), None))
        self.beside.setFixedWidth(_PREVIEW_WIDTH + 30)
        self._margins = self._margins_group()
        self._window = host.services.stage_window
        self.own_pictures = OwnPictures(self)
        name = self.text(StageSettings, "goods_name", tr("turtles (in the plural)"))
        goods = column(
            Photographs(self.settings), Setting(tr("What they are called"), name), gap=SPACE
        )
        self.on_refresh(self._show_window)
        self.on_refresh(self._show_key)
        self._window.open_changed.connect(self.refresh)
        self.fill(
            self._viewers_group(),
            group(tr("Your goods"), goods),
            self._window_group(),
            self._margins,
            Advanced(self._details_group(), self._capture_group()),
        )

    def _viewers_group(self) -> QWidget:
        example = tr("Such as: order from link 1 in the shop")
        joining = self.text(StageSettings, "join_text", example)
        return group(
            tr("What viewers see"),
            ThemeRow(self),
            Setting(tr("Title"), self.text(StageSettings, "title", tr("Turtle Match"))),
            Setting(tr("How to join"), joining),
            Setting(tr("Show prices in the lobby"), self.switch(StageSettings, "show_prices")),
            Setting(tr("Mask buyers' names (T*y)"), self.switch(Preferences, "mask_names")),
        )

    def _margins_group(self) -> QWidget:
        top = self.number(StageSettings, "margin_top", "%")
        bottom = self.number(StageSettings, "margin_bottom", "%")
        return group(
            tr("What the platform covers"),
            Setting(tr("Header, at the top"), top),
            Setting(tr("Chat, at the bottom"), bottom),
            about=tr("The game keeps clear of both. Compare with your stream on a phone."),
        )

    def _details_group(self) -> QWidget:
        measure = self.text(StageSettings, "measure_word", "只")
        switches = {
            "colour_names": tr("Show colour names under the turtles"),
            "reduced_motion": tr("Reduced motion: fades instead of flights"),
            "idle_motion": tr("Keep moving while nothing happens"),
            "shade_margins": tr("Shade what the platform covers in the preview"),
        }
        return group(
            tr("Look"),
            self.own_pictures,
            Setting(tr("Measure word, in Chinese"), measure),
            *(Setting(name, self.switch(StageSettings, key)) for key, name in switches.items()),
        )

    def _window_group(self) -> QWidget:
        self.open = switch(self.host.open_stage)
        self._turned = switch(lambda on: use_sharpest(self.settings, sideways=on))
        self._turned.setObjectName("sideways")
        self._sideways = Setting(tr("Turn it sideways"), self._turned)
        layouts = {"portrait": tr("Portrait, 9:16"), "landscape": tr("Landscape, 16:9")}
        return group(
            tr("Stage window"),
            Setting(tr("Show the stage in its own window"), self.open),
            Setting(tr("Stage layout"), self.choice(StageSettings, "layout", layouts)),
            self._sideways,
            about=tr(
                "Capture the window “{title}”. In OBS, choose “Window title must match”, "
                "so that the console is never shown instead.",
                title=TITLE,
            ),
        )

    def _capture_group(self) -> QWidget:
        self._size = self.choice(WindowSettings, "size")
        self._monitor = self.choice(WindowSettings, "full_screen")
        self._frameless = self.switch(WindowSettings, "frameless")
        self.keys = Choice(chosen=self._set_key)
        self._key = Setting(tr("Key colour"), self.keys)
        rates = {rate: tr("{n} frames a second", n=rate) for rate in FRAME_RATES}
        cameras = {"auto": tr("With real bags"), "on": tr("Always"), "off": tr("Never")}
        return group(
            tr("Window and camera"),
            Setting(tr("Size in pixels"), self._size),
            Setting(tr("Full screen"), self._monitor),
            Setting(tr("No frame: drag it by its picture"), self._frameless),
            Setting(tr("Frame rate"), self.choice(StageSettings, "frame_rate", rates)),
            Setting(tr("Camera layout"), self.choice(StageSettings, "camera", cameras)),
            self._key,
        )

    def _show_window(self) -> None:
        stage = self.settings.get(StageSettings)
        full_screen = self.settings.get(WindowSettings).full_screen
        self.preview.setMaximumHeight(_PREVIEW_WIDTH * stage.size[1] // stage.size[0])
        self.open.setChecked(self._window.is_open)
        size, presets = self._window.sizes()
        sizes = {size, sharpest(stage.layout, sideways=stage.turned), *presets}
        self._size.set_items({each: size_text(each) for each in sorted(sizes, reverse=True)}, size)
        screens: dict[str | None, str] = {None: tr("No, in a window")}
        for number, screen in enumerate(QGuiApplication.screens(), 1):
            screens[screen.name()] = tr("Monitor {n}: {name}", n=number, name=screen.name())
        windowed = full_screen is None or full_screen not in screens
        screens.setdefault(full_screen, tr("{device} (not connected)", device=full_screen))
        self._monitor.set_items(screens, full_screen)
        self._size.setEnabled(windowed)
        self._frameless.setEnabled(windowed and not stage.turned)
        self._turned.setChecked(stage.sideways)
        for part in (self._sideways, self._margins):
            part.setEnabled(stage.layout == "portrait")
        self._sideways.say(sideways_hint(stage) or tr("Rotate the captured picture 90° clockwise."))

    def _show_key(self) -> None:
        key = self.settings.get(StageSettings).key_colour
        keys = {None: tr("None: show scenery"), GREEN: tr("Green screen")}
        keys[MAGENTA] = tr("Magenta screen")
        keys.setdefault(key, str(key))
        self.keys.set_items(keys | {_OTHER_COLOUR: tr("Another colour…")}, key)
        if key is None:
            note = tr("In the camera layout, lay your camera on top of its frame. It needs no key.")
        elif key.lower() not in CLEAN_KEYS:
            note = tr("This colour can cut holes in turtles. Green and magenta do not.")
        else:
            note = tr(
                "In the Chroma Key filter, set similarity {similarity}, smoothness {smoothness} "
                "and spill reduction {spill}. The default cuts holes in turtles.",
                **key_filter(key)._asdict(),
            )
        self._key.say(note, "warning" if key and key.lower() not in CLEAN_KEYS else "muted")

    def _set_key(self, key: object) -> None:
        if key == _OTHER_COLOUR:
            start = self.settings.get(StageSettings).key_colour or GREEN
            choose_colour(self, start, lambda colour: self._set_key(colour.name()))
            self._show_key()
        else:
            self.change(StageSettings, key_colour=key)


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
