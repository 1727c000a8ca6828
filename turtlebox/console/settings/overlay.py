"""The controls of the HTTP server. The console may be on air, so no token is ever drawn."""

import re

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from turtlebox.common.language import LANGUAGE_NAMES
from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, Setting, group
from turtlebox.console.widgets.basic import GAP, Tiles, allow, attempt, button, column, row
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.widgets.forms import Choice, WholeNumber
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.game.colours import Colour
from turtlebox.inputs.commands import COMMANDS
from turtlebox.inputs.http.settings import HOST, TOKEN_VARIABLE, Client, Role


class Address(QWidget):
    """One token's address, with its buttons. Subclasses say which address, and lay it out."""

    def __init__(self, form: Form, role: Role) -> None:
        super().__init__()
        self._host, self._remote = form.host, form.host.services.remote
        self._role = role
        self.field = QLineEdit(readOnly=True)
        self.field.setAccessibleName(tr("Address"))
        self.copy = button(tr("Copy address"), lambda: self._copy(self.address()), icon_name="copy")
        self.renew = button(tr("New token…"), self._ask_to_renew)
        self.setContentsMargins(0, 0, 0, GAP)
        form.on_refresh(self.refresh)

    def address(self) -> str:
        raise NotImplementedError

    def refresh(self) -> None:
        self.field.setText(self.address().rpartition("token=")[0] + "token=••••••••")
        self.field.setCursorPosition(0)

    def _copy(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._host.notice.show_message(tr("Copied"))

    def _ask_to_renew(self) -> None:
        warning = tr("Every address with the old token stops working, and must be copied again.")
        ask(self, warning, tr("Replace the token"), lambda: self._remote.renew(self._role))


class OverlayAddress(Address):
    def __init__(self, form: Form) -> None:
        super().__init__(form, Role.OVERLAY)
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
            box.toggled.connect(self.refresh)
        languages = {"": tr("The app's language")} | LANGUAGE_NAMES
        self.language = Choice(tr("The overlay's language"), languages)
        self.language.currentIndexChanged.connect(self.refresh)
        self.setLayout(
            column(row(grid, None, self.language), row(self.field, self.copy, self.renew))
        )

    def address(self) -> str:
        chosen = [part for part, box in self.parts.items() if box.isChecked()]
        options = {
            "parts": ",".join(chosen) if len(chosen) < len(self.parts) else "",
            "lang": self.language.value,
        }
        given = {name: value for name, value in options.items() if value}
        return self._remote.address("/overlay", Role.OVERLAY, **given)

    def refresh(self) -> None:
        super().refresh()
        self.copy.setEnabled(any(box.isChecked() for box in self.parts.values()))


class ControlAddress(Address):
    def __init__(self, form: Form) -> None:
        super().__init__(form, Role.CONTROL)
        remote = self._remote
        self.route = Choice(tr("What the address does"))
        self.route.currentIndexChanged.connect(self.refresh)
        self.copy_token = button(tr("Copy token"), lambda: self._copy(remote.tokens.control))
        if remote.token_from_environment:
            allow(self.renew, tr("{name} sets this token.", name=TOKEN_VARIABLE))
        self.setLayout(
            column(row(self.route, None, self.copy_token), row(self.field, self.copy, self.renew))
        )

    def refresh(self) -> None:
        self._routes = _routes(self._remote.colours)
        self.route.set_items({name: name for name in self._routes})
        super().refresh()

    def address(self) -> str:
        route, options = self._routes[self.route.currentText()]
        return self._remote.address(f"/api/{route}", Role.CONTROL, **options)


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


class ServerControls:
    """The two cards for `form` to lay out: `usual` and `advanced`."""

    def __init__(self, form: Form) -> None:
        self._remote = form.host.services.remote
        self._port_shown = 0
        self.switch = form.toggle(lambda: self._remote.enabled, self._remote.switch)
        self.retry = button(tr("Try again"), self._remote.apply_settings)
        serve = tr("Serve the overlay and take commands from this computer")
        self.state = Setting(serve, self.retry, self.switch)
        self.port = WholeNumber("", 1, 1, 65_535)
        self.port.editingFinished.connect(attempt(form, self._change_port))
        self.overlay, self.control = OverlayAddress(form), ControlAddress(form)
        self.test = button(tr("Send a test event"), self._remote.send_test)
        empty = tr("No overlay or bot is following the events.")
        self.clients: ListTable[Client] = ListTable(tr("Connected clients"), empty)
        self.clients.setFixedHeight(130)
        about = tr("A web page with the buyer, the table and the queue, to lay over your camera.")
        self.usual = group(
            tr("Overlay, for a browser source"), self.state, self.overlay, about=about
        )
        self.advanced = group(
            tr("Control, for Stream Deck and bots"),
            self.control,
            Setting(tr("Port"), self.port),
            Setting(tr("Connected clients"), self.test),
            self.clients,
        )
        form.on_refresh(self._refresh)
        self._remote.changed.connect(form.refresh)

    def _change_port(self) -> None:
        if self.port.value() != self._remote.chosen_port:
            self._port_shown = 0
            self._remote.switch(self._remote.enabled, self.port.value())

    def _refresh(self) -> None:
        remote, listening = self._remote, self._remote.port is not None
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
        self.control.setEnabled(listening)
        self.test.setEnabled(bool(remote.clients))
        self.clients.fill(
            [
                Heading(tr("Program"), 20, _program, grows=True),
                Heading(tr("Token"), 22, _token),
                Heading(tr("Connected at"), 14, lambda client: f"{client.since:%H:%M:%S}"),
            ],
            remote.clients,
        )


def _program(client: Client) -> str:
    # A browser source's User-Agent lists several browsers.
    known = re.search(r"OBS/\S+", client.program) or re.search(r"Chrome/\d+", client.program)
    return known[0] if known else client.program or tr("Unnamed program")


def _token(client: Client) -> str:
    return tr("Control") if client.role is Role.CONTROL else tr("Overlay (read only)")
