"""The listening socket and aiohttp. Import this only to start it: aiohttp loads slowly."""

import asyncio
import logging
import re
import socket
from collections.abc import Sequence
from functools import partial
from urllib.parse import quote

from aiohttp import web
from aiohttp.http_exceptions import LineTooLong

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.control.controller import Controller
from turtlebox.inputs.chat.service import ChatService
from turtlebox.inputs.event_loop import EventLoop
from turtlebox.inputs.http.event_clients import OnClients
from turtlebox.inputs.http.feed import Message
from turtlebox.inputs.http.guard import MAX_BODY, Guard, too_large
from turtlebox.inputs.http.routes import Routes, refusal
from turtlebox.inputs.http.settings import HOST, Role, Tokens

_CLOSING_SECONDS = 0.3
_ADDRESS = re.compile(rb"\AGET /\S*(?= HTTP/1\.[01]\r\n)")
_ASCII = bytes(range(128))

# aiohttp quotes a malformed request in its log, token and all.
_SILENT = logging.Logger("silent", logging.CRITICAL + 1)


class _Connection(web.RequestHandler):
    def data_received(self, data: bytes) -> None:
        # curl and simple bots send a Chinese name unescaped, which aiohttp would refuse.
        super().data_received(_ADDRESS.sub(lambda found: quote(found[0], _ASCII).encode(), data))

    def handle_error(
        self,
        request: web.BaseRequest,
        status: int = 500,
        exc: BaseException | None = None,
        message: str | None = None,
    ) -> web.StreamResponse:
        """What cannot be parsed is refused in JSON too, and is not quoted back."""
        super().handle_error(request, status, exc, message)
        malformed = BadInputError(tr("This is not valid HTTP. Is the address percent-encoded?"))
        response = refusal(too_large() if isinstance(exc, LineTooLong) else malformed)
        response.force_close()
        return response


class Server:
    """Listens from when it is made until `close`. Raises OSError if the port cannot be had.

    Call its methods on the GUI thread. `tell` is called on the server's.
    """

    def __init__(
        self, controller: Controller, chat: ChatService, port: int, tokens: Tokens, tell: OnClients
    ) -> None:
        self._socket = socket.create_server((HOST, port))
        self.port: int = self._socket.getsockname()[1]
        self._guard = Guard(self.port, tokens)
        self._routes = Routes(controller, chat, self._guard, tell)
        self.feed, self._event_clients = self._routes.feed, self._routes.event_clients
        self._loop = EventLoop(self._serve(), "http")
        self.feed.published.connect(self._publish)

    def use_tokens(self, tokens: Tokens) -> None:
        """Clients that came in with a replaced token are cut off."""
        was, self._guard.tokens = self._guard.tokens, tokens
        replaced = [role for role in Role if tokens.of(role) != was.of(role)]
        self._loop.call_soon(partial(self._event_clients.disconnect, replaced))

    def close(self) -> None:
        """Calls that were carried out still get their answer; those that wait are refused."""
        self._routes.dispatcher.close()
        self.feed.close()
        self.feed.published.disconnect(self._publish)
        self._loop.close()

    def _publish(self, messages: Sequence[Message], state: Message) -> None:
        self._loop.call_soon(partial(self._event_clients.publish, messages, state))

    async def _serve(self) -> None:
        loop = asyncio.get_running_loop()
        manager = web.Server(self._routes.handle, handler_cancellation=True)
        connection = partial(
            _Connection,
            manager,
            loop=loop,
            logger=_SILENT,
            access_log=_SILENT,
            max_line_size=MAX_BODY,
            auto_decompress=False,
        )
        listener = await loop.create_server(connection, sock=self._socket, start_serving=False)
        try:
            await listener.start_serving()
            await loop.create_future()  # Until cancelled.
        finally:
            listener.close()
            self._event_clients.disconnect(list(Role))
            await asyncio.sleep(0)  # Connections that were just accepted register themselves.
            manager.pre_shutdown()
            await manager.shutdown(_CLOSING_SECONDS)
