"""A connection to OBS on this computer. Each failure becomes advice for the operator."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any, ClassVar

import psutil
import simpleobsws
from msgspec import Meta
from websockets.exceptions import WebSocketException

from turtlebox.common.errors import TurtleboxError
from turtlebox.common.settings import Section
from turtlebox.common.text import tr

TIMEOUT_SECONDS = 10.0
_HOST = "127.0.0.1"
_PROCESS_NAMES = {"obs", "obs64.exe", "obs32.exe"}
_WRONG_PASSWORD = 4009  # A WebSocket close code.


class ObsSettings(Section, frozen=True):
    """`camera` is the name of a source in OBS. None takes the first camera, and "" takes none."""

    key: ClassVar[str] = "obs"

    port: Annotated[int, Meta(ge=1, le=65_535)] = 4455
    password: str = ""
    camera: str | None = None


class ObsError(TurtleboxError):
    """OBS cannot be reached, or has refused a step. Earlier steps stand."""


class Obs:
    def __init__(self, client: simpleobsws.WebSocketClient) -> None:
        self._client = client

    async def call(self, request: str, **fields: object) -> dict[str, Any]:
        """Send a request of the obs-websocket protocol, and return its response's fields."""
        try:
            answer = await self._client.call(simpleobsws.Request(request, fields), TIMEOUT_SECONDS)
        except (simpleobsws.MessageTimeout, simpleobsws.NotIdentifiedError, WebSocketException):
            raise ObsError(tr("OBS has stopped answering. Restart it, then try again.")) from None
        if not answer.ok():
            reason = answer.requestStatus.comment or answer.requestStatus.code
            raise ObsError(tr("OBS refused {request}: {reason}", request=request, reason=reason))
        return answer.responseData or {}


@asynccontextmanager
async def connect(settings: ObsSettings) -> AsyncIterator[Obs]:
    """Raises ObsError."""
    # websockets would use the system's proxy, and simpleobsws has no way to say otherwise.
    if _HOST not in (bypass := os.environ.get("no_proxy", "")):
        os.environ["no_proxy"] = f"{_HOST},{bypass}"
    no_events = simpleobsws.IdentificationParameters(eventSubscriptions=0)
    url = f"ws://{_HOST}:{settings.port}"
    client = simpleobsws.WebSocketClient(url, settings.password, no_events)
    try:
        await _log_in(client, settings.port)
        yield Obs(client)
    finally:
        await client.disconnect()


async def _log_in(client: simpleobsws.WebSocketClient, port: int) -> None:
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await client.connect()
            while client.ws_open and not client.identified:  # Its own wait misses a refusal.
                await asyncio.sleep(0.02)
    except ConnectionRefusedError:
        raise ObsError(_why_refused(port)) from None
    except (OSError, WebSocketException):
        pass
    if client.ws and client.ws.close_code == _WRONG_PASSWORD:
        raise ObsError(
            tr(
                "The password is wrong. In OBS, open Tools > WebSocket Server Settings > "
                "Show Connect Info, and copy the server password here."
            )
        )
    if not client.identified:
        raise ObsError(
            tr(
                "The program on port {port} does not answer as OBS 28 or newer does. "
                "Check the port under Tools > WebSocket Server Settings in OBS.",
                port=port,
            )
        )


def _why_refused(port: int) -> str:
    if not obs_is_running():
        return tr("OBS is not running. Start it, then try again.")
    return tr(
        "OBS is running, but its server is off. In OBS, open Tools > WebSocket Server Settings, "
        "tick Enable WebSocket server, and check that its port is {port}. "
        "If that menu item is missing, OBS is in Safe Mode: restart it normally.",
        port=port,
    )


def obs_is_running() -> bool:
    names = (process.info["name"] or "" for process in psutil.process_iter(["name"]))
    return any(name.lower() in _PROCESS_NAMES for name in names)
