"""The controls of the HTTP server: its switch, its addresses and who is connected."""

import re

from turtlebox.common.text import tr
from turtlebox.console.settings.addresses import ControlAddress, OverlayAddress
from turtlebox.console.settings.form import Form, Setting, group, switch
from turtlebox.console.widgets.basic import button
from turtlebox.console.widgets.forms import WholeNumber
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.inputs.http.settings import HOST, Client, Role


class ServerControls:
    """The cards for `form` to lay out: the `usual` one, and the `advanced`."""

    def __init__(self, form: Form) -> None:
        self._form, self._remote = form, form.host.services.remote
        self._port_shown = 0
        self.switch = switch(self._switch)
        self.retry = button(tr("Try again"), self._remote.apply_settings)
        serve = tr("Serve the overlay and take commands from this computer")
        self.state = Setting(serve, self.retry, self.switch)
        self.port = WholeNumber("", 1, 1, 65_535)
        self.port.editingFinished.connect(self._change_port)
        self.overlay, self.control = OverlayAddress(form), ControlAddress(form)
        self.test = button(tr("Send a test event"), self._remote.send_test)
        empty = tr("No overlay or bot is following the events.")
        self.clients: ListTable[Client] = ListTable(tr("Connected clients"), empty)
        self.clients.setFixedHeight(130)
        about = tr("A web page with the buyer, the table and the queue, to lay over your camera.")
        self.usual = group(
            tr("Overlay, for a browser source"), self.state, self.overlay, about=about
        )
        self.advanced = (
            group(
                tr("Control, for Stream Deck and bots"),
                self.control,
                Setting(tr("Port"), self.port),
                Setting(tr("Connected clients"), self.test),
                self.clients,
            ),
        )
        form.on_refresh(self._refresh)
        self._remote.changed.connect(form.refresh)

    def _switch(self, on: bool) -> None:
        with self._form.reporting():
            self._remote.switch(on)
        self._refresh()

    def _change_port(self) -> None:
        if self.port.value() != self._remote.chosen_port:
            with self._form.reporting():
                self._remote.switch(self._remote.enabled, self.port.value())
            self.port.setValue(self._remote.chosen_port)

    def _refresh(self) -> None:
        remote, listening = self._remote, self._remote.port is not None
        self.switch.setChecked(remote.enabled)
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
