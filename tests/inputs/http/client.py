"""A blocking HTTP client that keeps Qt's event loop turning, as the server needs."""

import http.client
import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import NamedTuple
from urllib.parse import urlencode

from PySide6.QtCore import QCoreApplication

from turtlebox.inputs.chat.service import ChatService
from turtlebox.inputs.http.service import HttpService

HOST = "127.0.0.1"
PATIENCE = 20


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while True:
        QCoreApplication.processEvents()
        if result := condition():
            return result
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.002)


def meanwhile(call, *args):
    """Runs `call` on another thread while this one serves."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(call, *args)
        until(future.done)
        return future.result()


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @classmethod
    def read(cls, connection, method="GET"):
        with http.client.HTTPResponse(connection, method=method) as response:
            response.begin()
            return cls(response.status, response.headers, response.read())

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def error(self):
        assert list(self.json) == ["error"]
        return self.json["error"]


class Follower:
    """Reads server-sent events into `events`, as (name, keys)."""

    def __init__(self, connection):
        self.events = []
        self.comments = 0
        self._connection = connection
        self._thread = threading.Thread(target=self._read)
        self._thread.start()
        until(lambda: self.events)

    @property
    def ended(self):
        return not self._thread.is_alive()

    def named(self, name):
        return [keys for each, keys in self.events[:] if each == name]

    def close(self):
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)
        self._thread.join()

    def _read(self):
        response = http.client.HTTPResponse(self._connection)
        with response, suppress(OSError, http.client.HTTPException):
            response.begin()
            rest = b""
            while data := response.read1():
                *frames, rest = (rest + data).split(b"\n\n")
                for frame in frames:
                    if frame.startswith(b":"):
                        self.comments += 1
                    else:
                        name, keys = frame.split(b"\n")
                        self.events.append((name[7:].decode(), json.loads(keys[6:])))


class Api:
    def __init__(self, remote, cleanup):
        self.remote = remote
        self._cleanup = cleanup

    def connect(self):
        connection = socket.create_connection((HOST, self.remote.port), PATIENCE)
        return self._cleanup.enter_context(connection)

    def send(self, path, query=None, *, body=None, token=None, headers=None, method=None):
        """Sends a request, and returns its connection without waiting. `token=""` sends none."""
        token = self.remote.tokens.control if token is None else token
        if not isinstance(query, str):
            query = urlencode(query or {})
        if not isinstance(body, bytes | None):
            body = json.dumps(body).encode()
        method = method or ("GET" if body is None else "POST")
        headers = {"Host": f"{HOST}:{self.remote.port}"} | (headers or {})
        if body is not None and "Transfer-Encoding" not in headers:
            headers.setdefault("Content-Length", len(body))
        lines = [f"{method} {path}?{query}&{urlencode({'token': token})} HTTP/1.1"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        connection = self.connect()
        connection.sendall("\r\n".join([*lines, "", ""]).encode() + (body or b""))
        return connection

    def call(self, path, query=None, **more):
        with self.send(path, query, **more) as connection:
            return meanwhile(Answer.read, connection, more.get("method"))

    def buy(self, **fields):
        return self.call("/api/buy", body={"buyer": "小玥", "packs": 10} | fields)

    def state(self):
        return self.call("/api/state").json

    def follow(self, query=None, **more):
        follower = Follower(self.send("/api/events", query, **more))
        self._cleanup.callback(follower.close)
        return follower


@contextmanager
def serving(controller, port=0):
    with ExitStack() as cleanup:
        chat = cleanup.enter_context(closing(ChatService(controller)))
        remote = HttpService(controller, port, chat)
        cleanup.callback(remote.close)
        until(lambda: remote.port)
        yield Api(remote, cleanup)
