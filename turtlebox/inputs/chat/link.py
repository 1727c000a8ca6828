"""The WebSocket to a source. Import this only to connect: aiohttp loads slowly."""

import asyncio
import ssl
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

import aiohttp
import truststore

from turtlebox.inputs.chat.reader import ChatMessage
from turtlebox.inputs.chat.sources import Source, State
from turtlebox.inputs.event_loop import EventLoop, MainThreadDispatcher, report_bug

MAX_FRAME = 1 << 20
FIRST_PAUSE_SECONDS = 0.5
MAX_PAUSE_SECONDS = 30.0
KEEP_ALIVE_SECONDS = 20.0

# aiohttp cannot skip a frame. It closes the link at this size, and smaller ones are skipped here.
_MAX_READ = 16 * MAX_FRAME
_CONNECT_SECONDS = 10.0
_CLOSE_SECONDS = 0.1
_STABLE_SECONDS = 10.0  # A link that lasted this long starts again from the first pause.
_MAX_UNHANDLED = 500
# Trying again cannot mend these, and with Douyin it provokes captchas.
_FINAL = (State.WRONG_CODE, State.ROOM_NOT_FOUND, State.ROOM_CHECK_FAILED, State.NEEDS_KEY)
_CLOSING = (State.DROPPED, State.TOO_MANY_CONNECTIONS, *_FINAL)
# Why a message is of no use. Once another has been used, that is not worth saying.
_UNUSED = (State.OTHER_ROOM, State.NO_VIEWER_IDS, State.WRONG_PROGRAM)


class Link:
    """Stays connected until `close`. Both callbacks run on the GUI thread."""

    def __init__(
        self,
        source: Source,
        on_message: Callable[[ChatMessage], None],
        on_state: Callable[[State], None],
    ) -> None:
        self._source = source
        self._on_message = on_message
        self._on_state = on_state
        self._state = State.CONNECTING
        self._dispatcher = MainThreadDispatcher()
        self._sent: deque[Future[None]] = deque(maxlen=_MAX_UNHANDLED)
        self._loop = EventLoop(self._stay_connected(), "chat")

    def close(self) -> None:
        self._dispatcher.close()
        self._loop.close()

    async def _stay_connected(self) -> None:
        pause = FIRST_PAUSE_SECONDS
        while True:
            started = time.monotonic()
            try:
                ending = await self._connect()
            except Exception as bug:  # Chat must come back in an unattended show.
                self._dispatcher.send(partial(report_bug, bug))
                ending = State.DROPPED
            await self._set_state(ending)
            if ending in _FINAL:
                return
            if ending is State.DROPPED and time.monotonic() - started > _STABLE_SECONDS:
                pause = FIRST_PAUSE_SECONDS
            await asyncio.sleep(pause)
            pause = min(2 * pause, MAX_PAUSE_SECONDS)

    async def _connect(self) -> State:
        """One connection, from start to end. Returns why it ended."""
        # The system's certificates, since a frozen build on macOS has none of its own.
        connector = aiohttp.TCPConnector(ssl=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        async with aiohttp.ClientSession(connector=connector) as session:
            try:
                async with asyncio.timeout(_CONNECT_SECONDS):
                    socket = await session.ws_connect(
                        self._source.url, heartbeat=KEEP_ALIVE_SECONDS, max_msg_size=_MAX_READ
                    )
            except aiohttp.ClientResponseError as refusal:
                return self._source.refusals.get(refusal.status, State.WRONG_PROGRAM)
            except (aiohttp.ClientError, OSError, UnicodeError):
                return State.UNREACHABLE
            keeping_alive = asyncio.create_task(self._keep_alive(socket))
            try:
                return await self._read(socket)
            except (aiohttp.ClientError, OSError):
                return State.DROPPED
            finally:
                keeping_alive.cancel()
                with suppress(TimeoutError):
                    await asyncio.wait_for(socket.close(), _CLOSE_SECONDS)

    async def _read(self, socket: aiohttp.ClientWebSocketResponse) -> State:
        for text in self._source.greeting():
            await socket.send_str(text)
        await self._set_state(self._source.state_on_opening)
        any_used = False
        async for frame in socket:
            if frame.type is not aiohttp.WSMsgType.TEXT or len(frame.data.encode()) > MAX_FRAME:
                continue
            for received in self._source.read(frame.data):
                if isinstance(received, str):
                    await socket.send_str(received)
                elif isinstance(received, ChatMessage):
                    any_used = True
                    await self._set_state(State.CONNECTED)
                    await self._send(partial(self._on_message, received))
                elif received in _CLOSING:
                    return received
                elif not (any_used and received in _UNUSED):
                    await self._set_state(received)
        return State.DROPPED

    async def _keep_alive(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        with suppress(aiohttp.ClientError, OSError):  # `_read` sees the link end too.
            while self._source.keep_alive:
                await asyncio.sleep(KEEP_ALIVE_SECONDS)
                await socket.send_str(self._source.keep_alive)

    async def _set_state(self, state: State) -> None:
        if state is not self._state:
            self._state = state
            await self._send(partial(self._on_state, state))

    async def _send(self, call: Callable[[], None]) -> None:
        """Waits while the GUI thread is far behind, so that a flood cannot fill the memory."""
        if len(self._sent) == _MAX_UNHANDLED and not self._sent[0].done():
            await asyncio.wrap_future(self._sent[_MAX_UNHANDLED // 2])
        self._sent.append(self._dispatcher.send(partial(_reporting_bugs, call)))


def _reporting_bugs(call: Callable[[], None]) -> None:
    """Nobody reads the call's result, so its exception would be lost."""
    try:
        call()
    except Exception as bug:
        report_bug(bug)
