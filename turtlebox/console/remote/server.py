"""The page for the HTTP server: its switch, its addresses and who is connected."""

import re

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from turtlebox.common.text import tr
from turtlebox.console.remote.addresses import ControlAddress, OverlayAddress
from turtlebox.console.widgets.basic import button, column, label, row, set_role
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.inputs.http.service import HttpService
from turtlebox.inputs.http.settings import HOST, Client, Role


class ServerPage(QWidget):
    def __init__(self, remote: HttpService, dialog: Dialog) -> None:
        super().__init__()
        self._remote = remote
        self._reporting = dialog.reporting
        self._port_shown = 0
        self.switch = QCheckBox(tr("Serve the overlay and take commands from this computer"))
        self.switch.clicked.connect(self._switch)
        self.port = QSpinBox(minimum=1, maximum=65535)
        self.port.setAccessibleName(tr("Port"))
        self.port.editingFinished.connect(self._change_port)
        self.status = label(wrap=True)
        self.retry = button(tr("Try again"), remote.apply_settings)
        self.overlay = OverlayAddress(remote, dialog)
        self.control = ControlAddress(remote, dialog)
        self.test = button(tr("Send a test event"), remote.send_test)
        empty = tr("No overlay or bot is following the events.")
        self.clients: ListTable[Client] = ListTable(tr("Connected clients"), empty)
        status = row(self.status, self.retry)
        status.setStretch(0, 1)
        layout = column(
            column(row(self.switch, None, label(tr("Port")), self.port), status, gap=4),
            self.overlay,
            self.control,
            column(row(label(tr("Connected clients"), "heading"), None, self.test), self.clients),
            gap=16,
        )
        layout.setContentsMargins(0, 12, 0, 0)
        layout.setStretch(3, 1)
        self.setLayout(layout)
        remote.changed.connect(self._refresh)
        self._refresh()

    def _switch(self) -> None:
        with self._reporting():
            self._remote.switch(self.switch.isChecked())
        self._refresh()

    def _change_port(self) -> None:
        if self.port.value() != self._remote.chosen_port:
            with self._reporting():
                self._remote.switch(self._remote.enabled, self.port.value())
            self.port.setValue(self._remote.chosen_port)

    def _refresh(self) -> None:
        remote, listening = self._remote, self._remote.port is not None
        self.switch.setChecked(remote.enabled)
        # A client that comes or goes must not undo what is being typed.
        if self._port_shown != remote.chosen_port:
            self._port_shown = remote.chosen_port
            self.port.setValue(remote.chosen_port)
        if listening:
            working = tr("Listening on {host}:{port}.", host=HOST, port=remote.port)
        else:
            working = tr("Off. Nothing is listening.")
        self.status.setText(remote.problem or working)
        set_role(self.status, "error" if remote.problem else "good" if listening else "muted")
        self.retry.setVisible(remote.enabled and not listening)
        self.overlay.setEnabled(listening)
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
