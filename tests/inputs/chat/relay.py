"""A stand-in for a chat source: a real WebSocket server on loopback, and each source's frames."""

import asyncio
import json
import socket
import time
from contextlib import suppress

from aiohttp import web

from turtlebox.inputs.event_loop import EventLoop

ROOMS = {
    "blivechat": "AB12CD34EF56",
    "douyinlive": "7001",
    "douyin-barrage-grab": "7001",
    "twitch": "Pond",
}


def frame(source, viewer, name, text, id):
    """One chat message as `source` sends it."""
    match source:
        case "blivechat":
            data = ["", 1790000000, name, 0, text, 0, 0, 1, 0, 1, 0, str(id), "", 0, [], []]
            return json.dumps({"cmd": 2, "data": [*data, str(viewer), ""]})
        case "douyinlive":
            user = {"id": str(viewer), "nickname": name}
            chat = {"common": {"msgId": id}, "user": user, "content": text}
            return json.dumps({"method": "WebcastChatMessage"} | chat)
        case "douyin-barrage-grab":
            user = {"Id": viewer, "Nickname": name, "IsAdmin": False, "IsAnchor": False}
            data = {"MsgId": id, "Content": text, "WebRoomId": ROOMS[source], "User": user}
            return json.dumps({"Type": 1, "Data": json.dumps(data)})
        case "twitch":
            name = name.replace("\\", "\\\\").replace(" ", "\\s").replace(";", "\\:")
            tags = f"display-name={name};id={id};mod=0;room-id=1000;user-id={viewer}"
            return f"@{tags} :v{viewer}!v@v.tmi.twitch.tv PRIVMSG #pond :{text}\r\n"


class Relay:
    """`received` has the client's frames, and `connections` the time and path of each."""

    def __init__(self, port=0, *, on_connect=(), tls=None):
        self.received, self.connections, self.on_connect = [], [], on_connect
        self.refusal, self._tls = None, tls
        self._socket = socket.create_server(("127.0.0.1", port))
        self.port = self._socket.getsockname()[1]
        self.url = f"{'wss' if tls else 'ws'}://127.0.0.1:{self.port}"
        self._outbox = asyncio.Queue()
        self._loop = EventLoop(self._serve(), "relay")

    def send(self, *frames):
        """Text or bytes, for the client that is connected or the next. None drops the link."""
        self._loop.call_soon(lambda: [self._outbox.put_nowait(each) for each in frames])

    def close(self):
        self._loop.close()
        self._socket.close()

    async def _serve(self):
        runner = web.ServerRunner(web.Server(self._handle), shutdown_timeout=0.01)
        await runner.setup()
        try:
            await web.SockSite(runner, self._socket, ssl_context=self._tls).start()
            await asyncio.Future()
        finally:
            await runner.cleanup()

    async def _handle(self, request):
        if request.path == "/not-a-relay":
            return web.Response(text="Hello")
        if self.refusal:
            self.connections.append((time.monotonic(), request.path))
            return web.Response(status=self.refusal)
        client = web.WebSocketResponse(compress=False)
        await client.prepare(request)
        self.connections.append((time.monotonic(), request.path))
        writing = asyncio.create_task(self._write(client, request.transport))
        try:
            async for message in client:
                self.received.append(message.data)
        finally:
            writing.cancel()
        return client

    async def _write(self, client, transport):
        first = list(self.on_connect)
        with suppress(ConnectionError):
            while (each := first.pop(0) if first else await self._outbox.get()) is not None:
                await (client.send_bytes if isinstance(each, bytes) else client.send_str)(each)
            transport.close()
