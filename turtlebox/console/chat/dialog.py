"""The chat dialog. Every change in it takes effect at once."""

from PySide6.QtWidgets import QTabWidget, QWidget

from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.console.chat.connection_page import ConnectionPage
from turtlebox.console.chat.settings_pages import BlockedPage, FreeGamesPage, WordsPage
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.inputs.chat.service import ChatService


class ChatDialog(Dialog):
    def __init__(
        self, chat: ChatService, settings: Settings, parent: QWidget | None = None
    ) -> None:
        super().__init__(tr("Chat"), parent)
        self.connection = ConnectionPage(chat, self)
        self.free_games = FreeGamesPage(chat, settings, self)
        self.words = WordsPage(settings, self)
        self.blocked = BlockedPage(chat, settings, self)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(self.windowTitle())
        for page, title in (
            (self.connection, tr("Connection")),
            (self.free_games, tr("Free games")),
            (self.words, tr("What viewers can say")),
            (self.blocked, tr("Hidden and blocked")),
        ):
            page.setContentsMargins(0, 12, 0, 0)
            self.tabs.addTab(page, title)
        self.tabs.currentChanged.connect(lambda: self.report(""))
        self.body.addWidget(self.tabs)
        self.resize(680, 600)
        self.connection.platform.setFocus()
