"""The dialog that holds the pages. Every change in it takes effect at once."""

from PySide6.QtWidgets import QTabWidget, QWidget

from turtlebox.common.text import tr
from turtlebox.console.remote.keys import KeysPage
from turtlebox.console.remote.server import ServerPage
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.inputs.hotkeys.service import Hotkeys
from turtlebox.inputs.http.service import HttpService


class RemoteDialog(Dialog):
    def __init__(
        self, remote: HttpService, hotkeys: Hotkeys, parent: QWidget | None = None
    ) -> None:
        super().__init__(tr("Overlay and remote control"), parent)
        self.server = ServerPage(remote, self)
        self.keys = KeysPage(hotkeys, self)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(self.windowTitle())
        self.tabs.addTab(self.server, tr("Overlay and HTTP"))
        self.tabs.addTab(self.keys, tr("Global hotkeys"))
        self.tabs.currentChanged.connect(lambda: self.report(""))
        self.body.addWidget(self.tabs)
        self.resize(720, 620)
