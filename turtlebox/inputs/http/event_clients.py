"""The clients of `/api/events`. All of this runs on the server's thread."""

import asyncio
import socket
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from aiohttp import web

from turtlebox.common.text import tr
from turtlebox.inputs.http.feed import Message
from turtlebox.inputs.http.guard import too_many
from turtlebox.inputs.http.settings import Client, Role

MAX_CLIENTS = 64
MAX_BEHIND = 2000  # Messages. They are shared, so a slow client holds only references.
STALL_SECONDS = 5.0
HEARTBEAT_SECONDS = 15.0

_WRITE_BYTES = 64 * 1024
# Between the writes of a long backlog, so that the GUI thread gets the GIL.
_WRITE_PAUSE_SECONDS = 0.01

OnClients = Callable[[tuple[Client, ...]], None]


class _Subscriber:
    def __init__(self, client: Client, transport: asyncio.Transport, *, skipped: bool) -> None:
        self.client = client
        self.transport = transport
        self._wants_skipped = skipped
        self._backlog = asyncio.Queue[Message]()

    def add(self, messages: Sequence[Message]) -> None:
        if self._backlog.qsize() > MAX_BEHIND:
            self.transport.abort()
            return
        for message in messages:
            if self._wants_skipped or not message.skipped:
                self._backlog.put_nowait(message)

    async def take(self) -> bytes:
        """The next bytes to write. With nothing to send for a while, a keep-alive comment."""
        if not self._backlog.empty():
            await asyncio.sleep(_WRITE_PAUSE_SECONDS)
        try:
            async with asyncio.timeout(HEARTBEAT_SECONDS):
                data = (await self._backlog.get()).data
        except TimeoutError:
            return b": still here\n\n"
        while not self._backlog.empty() and len(data) < _WRITE_BYTES:
            data += self._backlog.get_nowait().data
        return data


class EventClients:
    """Each client is written to at its own pace, and dropped once it stops reading."""

    def __init__(self, changed: OnClients) -> None:
        self._changed = changed
        self._subscribers: list[_Subscriber] = []
        self._state: list[Message] = []

    def publish(self, messages: Sequence[Message], state: Message) -> None:
        """`state` is the state after `messages`, kept for clients that connect later."""
        self._state = [state]
        for subscriber in self._subscribers:
            subscriber.add(messages)

    def disconnect(self, roles: Collection[Role]) -> None:
        for subscriber in self._subscribers:
            if subscriber.client.role in roles:
                subscriber.transport.abort()

    async def serve(
        self, request: web.BaseRequest, response: web.StreamResponse, client: Client, skipped: bool
    ) -> None:
        """Stream until the client leaves or is dropped. Raises RefusedError if there is no room."""
        if len(self._subscribers) >= MAX_CLIENTS:
            raise too_many(tr("At most {most} clients can follow events.", most=MAX_CLIENTS))
        if (transport := request.transport) is None:
            return
        subscriber = _Subscriber(client, transport, skipped=skipped)
        subscriber.add(self._state)
        self._subscribers.append(subscriber)
        self._announce()
        try:
            with suppress(OSError):  # A stall's TimeoutError is one.
                # The system would otherwise keep megabytes for a client that reads nothing.
                connection = transport.get_extra_info("socket")
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _WRITE_BYTES)
                await response.prepare(request)
                while True:
                    if data := await subscriber.take():
                        async with asyncio.timeout(STALL_SECONDS):
                            await response.write(data)
        finally:
            transport.abort()
            self._subscribers.remove(subscriber)
            self._announce()

    def _announce(self) -> None:
        self._changed(tuple(subscriber.client for subscriber in self._subscribers))
