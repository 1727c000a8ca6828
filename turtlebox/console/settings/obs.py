"""The section that sets up OBS, and serves the overlay and the control routes."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit, QWidget

from turtlebox.common.language import LANGUAGE_NAMES
from turtlebox.common.text import tr
from turtlebox.console.settings.form import Advanced, Form, Setting, group, switch
from turtlebox.console.widgets.basic import GAP, Tiles, column, row
from turtlebox.console.widgets.controls import allow, attempt, button
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.widgets.forms import Choice, WholeNumber, line_edit, on_edit
from turtlebox.console.widgets.table import Heading, ListTable
from turtlebox.console.window.host import Host
from turtlebox.control.task_runner import TaskRunner
from turtlebox.game.colours import Colour
from turtlebox.inputs.commands import COMMANDS
from turtlebox.inputs.http.settings import HOST, TOKEN_VARIABLE, Client, Role
from turtlebox.inputs.obs.client import ObsSettings
from turtlebox.inputs.obs.scene import SCENE, Outcome, set_up, window_id
from turtlebox.stage.match.layout import camera_frame
from turtlebox.stage.settings import StageSettings


class Address(QWidget):
    """An address, under the `options` that shape it. The console may be on air: no token shows."""

    def __init__(
        self, form: Form, role: Role, address: Callable[[], str], options: QLayout
    ) -> None:
        super().__init__()
        self._host, self._role, self._address = form.host, role, address
        self.field = line_edit(tr("Address"))
        self.field.setReadOnly(True)
        copy = form.host.copy
        self.copy = button(tr("Copy address"), lambda: copy(address(), tr("Copied")), "", "copy")
        self.renew = button(tr("New token…"), self._ask_to_renew)
        line = row(self.field, self.copy, self.renew)
        self.setLayout(column(options, line, margins=(0, 0, 0, GAP)))
        form.on_refresh(self._refresh)

    def _refresh(self) -> None:
        self.field.setText(self._address().rpartition("token=")[0] + "token=••••••••")
        self.field.setCursorPosition(0)

    def _ask_to_renew(self) -> None:
        warning = tr("Every address with the old token stops working, and must be copied again.")
        renew = partial(self._host.services.remote.renew, self._role)
        ask(self, warning, tr("Replace the token"), renew)


def _routes(colours: tuple[Colour, ...]) -> dict[str, tuple[str, dict[str, str]]]:
    """Each route and its options, by what it does."""
    return {
        **{command.label(): (name, {}) for name, command in COMMANDS.items()},
        **{
            tr("Real bag: {colour}", colour=colour.label): ("turtle", {"colour": colour.id})
            for colour in colours
        },
        tr("Queue a buyer"): ("buy", {"buyer": "NAME", "packs": "10"}),
        tr("Read the state"): ("state", {}),
        tr("Follow the events"): ("events", {}),
    }


def _program(client: Client) -> str:
    # A browser source's User-Agent lists several browsers.
    known = re.search(r"OBS/\S+", client.program) or re.search(r"Chrome/\d+", client.program)
    return known[0] if known else client.program or tr("Unnamed program")


class ObsSection(Form):
    """It connects to OBS only when its button is pressed, or another camera is chosen."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        stored = self.settings.get(ObsSettings)
        self._work = TaskRunner(self)
        self.password = line_edit("", stored.password, entered=self._set_up)
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self.camera = Choice(placeholder=stored.camera or tr("Listed once OBS is set up"))
        self.camera.setEnabled(False)
        self.camera.chosen.connect(lambda camera: self._set_up(camera=camera))
        self.start = button(tr("Set up OBS"), self._set_up, "primary")
        makes = tr(
            "Makes or repairs it, with the stage and your camera. "
            "Your other scenes stay as they are, and no stream is started."
        )
        self._scene = Setting(tr("The scene “{scene}”", scene=SCENE), self.start, hint=makes)
        where = tr(
            "In OBS, open Tools > WebSocket Server Settings, tick Enable WebSocket server, "
            "and copy the password from Show Connect Info. OBS has no such item in Safe Mode."
        )
        password = Setting(tr("Server password"), self.password, hint=where)
        port = Setting(tr("Server port"), self.number(ObsSettings, "port"))
        self._remote = host.services.remote
        self._remote.changed.connect(self.refresh)
        self.on_refresh(self._show_server)
        self._work.changed.connect(lambda: self.start.setEnabled(not self._work.busy))
        self._work.failed.connect(lambda cause: self._scene.say(cause, "error"))
        self.fill(
            group("OBS", password, self._scene, Setting(tr("Camera"), self.camera)),
            self._overlay_group(),
            Advanced(group("OBS", port), self._control_group()),
        )

    def _set_up(self, **changes: object) -> None:
        if self._work.busy:
            return
        before, stage = self.settings.get(ObsSettings), self.settings.get(StageSettings)
        wanted = replace(before, password=self.password.text().strip(), **changes)
        frame = camera_frame(stage) if stage.shows_camera(self.host.real_bags) else None
        self.host.services.stage_window.set_open(True)
        window = window_id(self.host.services.stage_window)
        self._scene.say(tr("Connecting to OBS…"))
        self._work.run(
            lambda _: set_up(wanted, stage, window, frame, before.camera or ""),
            lambda outcome: self._show_outcome(wanted, outcome),
        )

    def _show_outcome(self, wanted: ObsSettings, outcome: Outcome) -> None:
        names = {name: name for name in outcome.cameras} | {"": tr("No camera")}
        self.camera.set_items(names, outcome.camera)
        self.camera.setEnabled(True)
        done = tr("Done. Choose the scene “{scene}” in OBS.", scene=SCENE)
        self._scene.say("\n".join([done, *outcome.advice]), "warning" if outcome.advice else "good")
        self.settings.save(replace(wanted, camera=outcome.camera or wanted.camera))

    # The server

    def _overlay_group(self) -> QWidget:
        self.serving = switch(self._remote.switch)
        self.retry = button(tr("Try again"), self._remote.apply_settings)
        serve = tr("Serve the overlay and take commands from this computer")
        self.state = Setting(serve, self.retry, self.serving)
        self.parts = {
            "order": QCheckBox(tr("Buyer and packs")),
            "table": QCheckBox(tr("Small table")),
            "outs": QCheckBox(tr("Outs")),
            "awards": QCheckBox(tr("Award banners")),
            "queue": QCheckBox(tr("Queue")),
            "best": QCheckBox(tr("Best hauls")),
            "notice": QCheckBox(tr("Notice")),
        }
        grid = Tiles()
        grid.fill(self.parts.values(), 4)
        for box in self.parts.values():
            box.setChecked(True)
        languages = {"": tr("The app's language")} | LANGUAGE_NAMES
        self.language = Choice(tr("The overlay's language"), languages)
        on_edit(self.refresh, self.language, *self.parts.values())
        options = row(grid, None, self.language)
        self.overlay = Address(self, Role.OVERLAY, self._overlay_address, options)
        about = tr("A web page with the buyer, the table and the queue, to lay over your camera.")
        return group(tr("Overlay, for a browser source"), self.state, self.overlay, about=about)

    def _control_group(self) -> QWidget:
        remote = self._remote
        self.route = Choice(tr("What the address does"))
        on_edit(self.refresh, self.route)
        self.copy_token = button(
            tr("Copy token"), lambda: self.host.copy(remote.tokens.control, tr("Copied"))
        )
        options = row(self.route, None, self.copy_token)
        self.control = Address(self, Role.CONTROL, self._control_address, options)
        if remote.token_from_environment:
            allow(self.control.renew, tr("{name} sets this token.", name=TOKEN_VARIABLE))
        self._port_shown = 0
        self.port = WholeNumber("", 1, 1, 65_535)
        self.port.editingFinished.connect(attempt(self, self._change_port))
        self.test = button(tr("Send a test event"), remote.send_test)
        empty = tr("No overlay or bot is following the events.")
        self.clients = ListTable[Client](tr("Connected clients"), empty)
        self.clients.setFixedHeight(130)
        port, test = Setting(tr("Port"), self.port), Setting(tr("Connected clients"), self.test)
        title = tr("Control, for Stream Deck and bots")
        return group(title, self.control, port, test, self.clients)

    def _overlay_address(self) -> str:
        chosen = [part for part, box in self.parts.items() if box.isChecked()]
        parts = ",".join(chosen) if len(chosen) < len(self.parts) else ""
        options = {"parts": parts, "lang": self.language.value}
        given = {name: value for name, value in options.items() if value}
        return self._remote.address("/overlay", Role.OVERLAY, **given)

    def _control_address(self) -> str:
        route, options = _routes(self._remote.colours)[self.route.value]
        return self._remote.address(f"/api/{route}", Role.CONTROL, **options)

    def _change_port(self) -> None:
        if self.port.value() != self._remote.chosen_port:
            self._port_shown = 0
            self._remote.switch(self._remote.enabled, self.port.value())

    def _show_server(self) -> None:
        remote, listening = self._remote, self._remote.port is not None
        self.serving.setChecked(remote.enabled)
        # A client that comes or goes must not undo what is being typed.
        if self._port_shown != remote.chosen_port:
            self._port_shown = remote.chosen_port
            self.port.setValue(remote.chosen_port)
        if remote.problem:
            self.state.say(remote.problem, "error")
        elif listening:
            self.state.say(tr("Listening on {host}:{port}.", host=HOST, port=remote.port), "good")
        else:
            self.state.say(tr("Off. Nothing is listening."))
        self.retry.setVisible(remote.enabled and not listening)
        self.overlay.setVisible(listening)
        self.overlay.copy.setEnabled(any(box.isChecked() for box in self.parts.values()))
        self.control.setEnabled(listening)
        self.route.set_items({name: name for name in _routes(remote.colours)})
        self.test.setEnabled(bool(remote.clients))
        tokens = {Role.CONTROL: tr("Control"), Role.OVERLAY: tr("Overlay (read only)")}
        headings: list[Heading[Client]] = [
            Heading(tr("Program"), 20, _program, grows=True),
            Heading(tr("Token"), 22, lambda client: tokens[client.role]),
            Heading(tr("Connected at"), 14, lambda client: f"{client.since:%H:%M:%S}"),
        ]
        self.clients.fill(headings, remote.clients)
