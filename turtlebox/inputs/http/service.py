"""Starts and stops the HTTP server, as the settings and `--listen` say."""

import errno
import os
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from turtlebox.common.errors import StorageError
from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.control.settings import SalesSettings
from turtlebox.game.colours import Colour
from turtlebox.inputs.chat.service import ChatService
from turtlebox.inputs.http.settings import (
    HOST,
    TOKEN_VARIABLE,
    Client,
    HttpSettings,
    Role,
    Tokens,
    new_token,
)

if TYPE_CHECKING:
    from turtlebox.inputs.http.server import Server


class HttpService(QObject):
    """`port` overrides the settings until they are changed; 0 takes any free port.

    It starts once Qt's event loop runs, so that the window can show an error.
    """

    changed = Signal()  # `port`, `problem`, `tokens` or `clients`.
    _clients_changed = Signal(object)

    def __init__(self, controller: Controller, port: int | None, chat: ChatService) -> None:
        super().__init__()
        self.problem = ""
        self.clients: tuple[Client, ...] = ()
        self._controller = controller
        self._chat = chat
        self._listen_port = port
        self._settings = controller.settings.get(HttpSettings)
        self._unsaved_tokens = Tokens(new_token(), new_token())
        self._server: Server | None = None
        self._closed = False
        self._clients_changed.connect(self._set_clients, Qt.ConnectionType.QueuedConnection)
        controller.settings.changed.connect(self._settings_changed)
        QTimer.singleShot(0, self, self.apply_settings)

    @property
    def enabled(self) -> bool:
        return self._listen_port is not None or self._settings.enabled

    @property
    def port(self) -> int | None:
        """None unless it is listening."""
        return self._server.port if self._server else None

    @property
    def chosen_port(self) -> int:
        """The port that it listens on, or would."""
        return self.port or self._listen_port or self._settings.port

    @property
    def tokens(self) -> Tokens:
        return Tokens(
            _environment_token() or self._settings.control_token or self._unsaved_tokens.control,
            self._settings.overlay_token or self._unsaved_tokens.overlay,
        )

    @property
    def token_from_environment(self) -> bool:
        return bool(_environment_token())

    @property
    def colours(self) -> tuple[Colour, ...]:
        """Those that `/api/turtle` takes for new orders."""
        return self._controller.settings.get(SalesSettings).rules.colours

    def address(self, path: str, role: Role, **options: str) -> str:
        query = urlencode({**options, "token": self.tokens.of(role)}, safe=",")
        return f"http://{HOST}:{self.chosen_port}{path}?{query}"

    def switch(self, enabled: bool, port: int | None = None) -> None:
        """Save the operator's choice, which ends `--listen`. Raises StorageError."""
        self._controller.settings.update(
            HttpSettings, enabled=enabled, port=port or self._settings.port
        )
        self._listen_port = None
        self.apply_settings()

    def renew(self, role: Role) -> None:
        """Replace a token. Raises StorageError."""
        self._controller.settings.update(HttpSettings, **{f"{role}_token": new_token()})

    def send_test(self) -> None:
        if self._server:
            self._server.feed.test()

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _settings_changed(self, section: object) -> None:
        if not isinstance(section, HttpSettings):
            return
        was, self._settings = self._settings, section
        if self._server:
            self._server.use_tokens(self.tokens)
        if (was.enabled, was.port) != (section.enabled, section.port):
            self._listen_port = None
            self.apply_settings()
        self.changed.emit()

    def apply_settings(self) -> None:
        """Start, stop or move the server. After a problem, this tries again."""
        if self._closed:
            return
        port = self._settings.port if self._listen_port is None else self._listen_port
        if not self.enabled or port not in (0, self.port):
            self._stop()
        was, self.problem = self.problem, ""
        if self.enabled and not self._server:
            self._start(port)
        if self.problem and self.problem != was:
            self._controller.error_reported.emit(self.problem)
        self.changed.emit()

    def _start(self, port: int) -> None:
        from turtlebox.inputs.http.server import Server

        try:
            self._server = Server(
                self._controller, self._chat, port, self.tokens, self._clients_changed.emit
            )
        except (OSError, OverflowError) as error:
            self.problem = _cannot_listen(port, error)
            return
        try:
            self._controller.settings.update(
                HttpSettings,
                control_token=self._settings.control_token or self._unsaved_tokens.control,
                overlay_token=self._settings.overlay_token or self._unsaved_tokens.overlay,
            )
        except StorageError as error:
            self.problem = tr("The tokens last only until Turtlebox closes. {cause}", cause=error)

    def _stop(self) -> None:
        if self._server:
            self._server.close()
        self._server, self.clients = None, ()

    def _set_clients(self, clients: tuple[Client, ...]) -> None:
        self.clients = clients
        self.changed.emit()


def _environment_token() -> str:
    return os.environ.get(TOKEN_VARIABLE, "").strip()


def _cannot_listen(port: int, error: Exception) -> str:
    match getattr(error, "errno", None):
        case errno.EADDRINUSE:
            cause = tr("another program is using it")
        case errno.EACCES:
            cause = tr("the system has reserved it")
        case _:
            cause = str(error)
    return tr(
        "The overlay and remote control cannot use port {port}: {cause}. Choose another port.",
        port=port,
        cause=cause,
    )
