"""Settings > Camera: the mat, the source, the corners and the colours, beside a live picture."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QPushButton

from turtlebox.camera.console.picture import LivePicture
from turtlebox.camera.control.files import frame_of, write_mat
from turtlebox.camera.control.memory import CameraMemory
from turtlebox.camera.control.sources import ScreenSource
from turtlebox.camera.reader.reader import Reader, Thing, check_goods
from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, group
from turtlebox.console.widgets import basic
from turtlebox.console.widgets.basic import Tiles, label, row
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.controls import allow, button, plain_caption
from turtlebox.console.widgets.forms import Choice
from turtlebox.console.widgets.icons import turtle_icon
from turtlebox.console.window.host import Host
from turtlebox.control.settings import CameraSettings
from turtlebox.control.task_runner import TaskRunner
from turtlebox.game.colours import Colour

_PER_ROW = 4


class CameraSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._session = host.services.camera.session()
        self._runner = TaskRunner(self)
        self._runner.failed.connect(self._refuse)
        self._refusal = ""  # Of her last step.
        self._names: list[str] = []
        self.colours: dict[Colour, QPushButton] = {}

        self.source = Choice(
            items={
                "off": tr("No camera"),
                "obs": tr("A source in OBS"),
                "screen": tr("A region of the screen, for 直播伴侣"),
                "device": tr("A camera of its own"),
            }
        )
        self.name = Choice()
        self.whole_screen = button(tr("Choose the region again"), self._show_whole_screen)
        self.source.setAccessibleName(tr("2. Choose the picture"))
        self.name.setAccessibleName(tr("Camera"))
        self.source.chosen.connect(lambda source: self._choose(CameraSettings(source)))
        self.name.chosen.connect(lambda name: self._choose(CameraSettings(self.source.value, name)))
        self.picture, self.status = LivePicture(self._session), label(wrap=True)
        self.picture.clicked.connect(self._take_click)
        self.beside = basic.card(self.status, self.picture)
        self._grid = Tiles(gap=4)
        self.fill(
            group(
                tr("1. Print the mat"),
                row(button(tr("Save the mat…"), self._save_mat, icon_name="print"), None),
                about=tr("On matt A4 paper. A cell should be about twice as wide as a turtle."),
            ),
            group(
                tr("2. Choose the picture"),
                basic.column(self.source, self.name, self.whole_screen, gap=4),
            ),
            group(
                tr("3. Click the corners, then teach the colours"),
                self._grid,
                about=tr("Click the corners again whenever the camera or the lamp has moved."),
            ),
            label(
                tr("It has been tried only on stand-ins, never on a real turtle."),
                "muted",
                wrap=True,
            ),
        )
        self._session.ticked.connect(self._show_progress)

    def showEvent(self, event: QShowEvent) -> None:
        self._session.setting_up = True
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._session.setting_up = False
        self._refusal = ""
        self.picture.clicks.clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.beside:
            self.beside.setMinimumWidth(self.window().width() * 2 // 5)

    def refresh(self) -> None:
        settings = self.settings.get(CameraSettings)
        self.source.set_value(settings.source)
        self.name.setVisible(settings.source != "off")
        self.whole_screen.setVisible(settings.source == "screen" and bool(settings.region))
        colours = self.host.controller.play.upcoming_rules().colours
        if colours != tuple(self.colours):
            self.colours = {each: button(clicked=partial(self._teach, each)) for each in colours}
            self._grid.fill(self.colours.values(), _PER_ROW)
        for colour, chip in self.colours.items():
            taught = colour.id in self._session.memory.palette.colours
            chip.setIcon(turtle_icon(colour))
            chip.setText(plain_caption(colour.label) + (" ✓" if taught else ""))
            basic.set_role(chip, "on" if taught else "")
        self._show_progress()

    @property
    def _wants_region(self) -> bool:
        settings = self.settings.get(CameraSettings)
        return settings.source == "screen" and not settings.region

    def _show_progress(self) -> None:
        if not self.isVisible():
            return
        session, chosen = self._session, self.settings.get(CameraSettings).name
        names = session.source.names if session.source else []
        if (names := list(dict.fromkeys([*names, chosen] if chosen else names))) != self._names:
            self._names = names
            self.name.set_items({name: name for name in names}, chosen or next(iter(names), ""))
        ready = session.reader and not (session.image.isNull() or self._wants_region)
        for chip in self.colours.values():
            allow(chip, "" if ready else tr("Click the mat's corners first."))
        self.status.say(*self._next_step())
        self.picture.update()

    def _next_step(self) -> tuple[str, basic.LabelRole]:
        session = self._session
        if not session.source:
            return tr("Choose where the picture comes from. It is never stored or sent."), "heading"
        if session.image.isNull() or session.picture_problem:
            problem = session.source.problem or session.picture_problem
            return problem or tr("Waiting for the picture…"), "warning"
        if self._wants_region:
            return tr("Click two opposite corners of your camera's preview."), "heading"
        if self._refusal:
            return self._refusal, "warning"
        if self.picture.clicks or not session.reader:
            return tr("Empty the mat, and click its corners in the order of their dots."), "heading"
        if session.tray.trouble:
            return session.tray.trouble.advice, "warning"
        known = session.memory.palette.colours
        if colour := next((each for each in self.colours if each.id not in known), None):
            text = tr("Put {colour} in three cells, then click its button.", colour=colour.label)
            return text, "heading"
        return tr("Ready. Clear the mat, and go to Live."), "good"

    def _refuse(self, reason: str) -> None:
        self._refusal = reason
        self._show_progress()

    def _save_mat(self) -> None:
        if path := file_to_save(self, tr("Save the mat…"), "mat.pdf", "PDF (*.pdf);;PNG (*.png)"):
            write_mat(path)
            self.host.notice.show_message(tr("The mat is saved as {path}.", path=path))

    def _choose(self, picture: CameraSettings) -> None:
        """Another camera sees colours in its own way, so it earns her trust anew."""
        self._refusal = ""
        self.picture.clicks.clear()
        with self.reporting():
            if picture != self.settings.get(CameraSettings):
                self.settings.update(CameraMemory, streak=0, automatic=False)
            self.settings.save(picture)

    def _show_whole_screen(self) -> None:
        self._refusal = ""
        self.change(CameraSettings, region=None)

    def _take_click(self) -> None:
        self._refusal = ""
        clicks, source = self.picture.clicks[:], self._session.source
        if self._wants_region and isinstance(source, ScreenSource) and len(clicks) == 2:
            self.picture.clicks.clear()
            one, other = (
                QPointF(x * source.size.width(), y * source.size.height()) for x, y in clicks
            )
            region = QRectF(one, other).normalized().toRect()
            if not region.isEmpty():
                self.change(CameraSettings, region=region.getRect())
        elif len(clicks) == 4:
            self.picture.clicks.clear()
            image, corners = self._session.image, np.array(clicks)
            self._runner.run(lambda _: Reader.of_empty_mat(frame_of(image), corners), self._use_mat)

    def _use_mat(self, reader: Reader) -> None:
        self._session.use_mat(reader)
        self.refresh()

    def _teach(self, colour: Colour) -> None:
        if reader := self._session.reader:
            image = self._session.image
            self._runner.run(
                lambda _: reader.things_in(frame_of(image)), partial(self._learn, colour)
            )

    def _learn(self, colour: Colour, things: list[Thing]) -> None:
        if things:
            check_goods(things)
        needed = 1 if colour.hidden else 3  # She may have only one hidden turtle.
        if len(things) < needed:
            raise BadInputError(
                tr(
                    "It sees {count} of {needed}. Take your hands away; if the goods are very "
                    "small, print the mat smaller.",
                    count=len(things),
                    needed=needed,
                )
            )
        self._session.teach(colour, things)
        self._refusal = ""
