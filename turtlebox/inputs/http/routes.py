"""Answers requests, on the server's thread. It reaches the controller by the dispatcher."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from http import HTTPStatus
from typing import TypeVar

import msgspec
from aiohttp import web

from turtlebox.common.errors import BadInputError, NotNowError, TurtleboxError
from turtlebox.common.text import drop_controls, tr
from turtlebox.control.controller import Controller
from turtlebox.game.entries import now
from turtlebox.inputs.chat.reader import ChatMessage
from turtlebox.inputs.chat.service import ChatService
from turtlebox.inputs.commands import COMMANDS
from turtlebox.inputs.event_loop import MainThreadDispatcher, report_bug
from turtlebox.inputs.http import overlay, purchases
from turtlebox.inputs.http.event_clients import EventClients, OnClients
from turtlebox.inputs.http.feed import Feed
from turtlebox.inputs.http.guard import Guard, Params, RefusedError, read_params
from turtlebox.inputs.http.settings import Client

T = TypeVar("T")

# A command that the app could not take in this time is dropped, not played late.
TIMEOUT_SECONDS = 5.0

_POLL_SECONDS = 0.02
_JSON = "application/json"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    # OBS adds its "Custom CSS" to the page as an inline style.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'",
}
_ACTIONS = tuple(f"/api/{name}" for name in (*COMMANDS, "buy", "turtle", "chat"))
_READS = ("/api/state", "/api/events", "/overlay", "/overlay/turtle")


def refusal(error: TurtleboxError) -> web.Response:
    headers = {}
    match error:
        case RefusedError():
            status, headers = error.status, error.headers
        case BadInputError():
            status = HTTPStatus.BAD_REQUEST
        case NotNowError():
            status = HTTPStatus.CONFLICT
        case _:
            status = HTTPStatus.SERVICE_UNAVAILABLE
    # A path in the message may hold bytes that are not text.
    response = _response(msgspec.json.encode({"error": drop_controls(str(error))}))
    response.set_status(status)
    response.headers.update(headers)
    return response


def _response(body: bytes, kind: str = _JSON) -> web.Response:
    charset = None if kind == "image/png" else "utf-8"
    return web.Response(body=body, content_type=kind, charset=charset, headers=_HEADERS)


def _read_message(fields: Params) -> ChatMessage:
    fields.allow_only(("viewer", "name", "text", "id"))
    fields.require("viewer", "name", "text")
    values = (fields.text(name, or_number=True) for name in ("viewer", "name", "text", "id"))
    return ChatMessage.of("api", *values)


class Routes:
    """Make it on the GUI thread. `clients_changed` is called on the server's."""

    def __init__(
        self, controller: Controller, chat: ChatService, guard: Guard, clients_changed: OnClients
    ) -> None:
        self.feed = Feed(controller)
        self.dispatcher = MainThreadDispatcher()
        self.event_clients = EventClients(clients_changed)
        self._controller = controller
        self._chat = chat
        self._guard = guard
        self._sell = partial(purchases.sell, controller)
        self._files = {f"/overlay/{name}": file for name, file in overlay.files().items()}

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            return await self._route(request)
        except TurtleboxError as error:
            return refusal(error)
        except Exception as bug:
            self.dispatcher.send(partial(report_bug, bug))
            message = tr("Something unexpected went wrong. The log has the details.")
            return refusal(RefusedError(HTTPStatus.INTERNAL_SERVER_ERROR, message))

    async def _route(self, request: web.BaseRequest) -> web.StreamResponse:
        self._guard.check_source(request)
        path = request.path.removesuffix("/")
        if path not in (*_ACTIONS, *_READS, *self._files):
            raise RefusedError(HTTPStatus.NOT_FOUND, tr("There is no such route."))
        if request.method not in ("GET", "POST"):
            message = tr("Use GET or POST.")
            raise RefusedError(HTTPStatus.METHOD_NOT_ALLOWED, message, {"Allow": "GET, POST"})
        if path in self._files:
            return _response(*self._files[path])
        if path in _ACTIONS:
            self._guard.check_action(request, chat=path == "/api/chat")
            return await self._act(path, await read_params(request))
        self._guard.check_token(request)
        return await self._read(path, await read_params(request), request)

    async def _act(self, path: str, fields: Params) -> web.Response:
        if path == "/api/buy":
            request = purchases.read_request(fields)
            order, repeat = await self._result_of(self.dispatcher.send_batched(self._sell, request))
            response = _response(msgspec.json.encode(order))
            response.headers["Idempotent-Replayed"] = "true" if repeat else "false"
            return response
        if path == "/api/chat":
            verb = await self._run_on_gui(partial(self._chat.receive, _read_message(fields)))
            return _response(msgspec.json.encode({"command": verb}))
        if path == "/api/turtle":
            fields.require("colour")
            command = partial(self._controller.play.turtle, fields.text("colour"))
        else:
            command = partial(COMMANDS[path.removeprefix("/api/")].run, self._controller)

        def run() -> bytes:
            command()
            return state_once_done()

        def state_once_done() -> bytes:
            skipping = path == "/api/skip" and self._controller.play.skipping
            return b"" if skipping else self.feed.read()

        state = await self._run_on_gui(run)
        while not state:  # A long order is skipped in several steps.
            await asyncio.sleep(_POLL_SECONDS)
            state = await self._run_on_gui(state_once_done)
        return _response(state)

    async def _read(
        self, path: str, fields: Params, request: web.BaseRequest
    ) -> web.StreamResponse:
        if path == "/overlay":
            return _response(*overlay.page(fields))
        self.feed.followed |= path == "/api/events"
        # A state may be published but not yet delivered to this thread. The answer to this call
        # arrives after it, so a new event client never starts with an older one.
        if self.feed.stale or path == "/api/events":
            await self._run_on_gui(self.feed.flush)
        if path == "/api/state":
            return _response(self.feed.state)
        if path == "/api/events":
            return await self._stream_events(fields, request)
        picture = await asyncio.to_thread(overlay.turtle, self.feed.art, fields.text("colour"))
        response = _response(*picture)
        response.headers["Cache-Control"] = "private, max-age=86400"
        return response

    async def _stream_events(self, fields: Params, request: web.BaseRequest) -> web.StreamResponse:
        skipped = fields.choice("skipped", ("true", "false")) != "false"
        program = drop_controls(request.headers.get("User-Agent", "")[:300])
        # Checked again: the token may have been replaced while this request waited.
        client = Client(self._guard.check_token(request), program, now())
        response = web.StreamResponse(headers=_HEADERS)
        response.content_type, response.charset = "text/event-stream", "utf-8"
        await self.event_clients.serve(request, response, client, skipped)
        return response

    async def _run_on_gui(self, call: Callable[[], T]) -> T:
        """Run `call` on the GUI thread, unless the client hangs up before its turn."""
        return await self._result_of(self.dispatcher.send(call))

    async def _result_of(self, queued: Future[T]) -> T:
        answer = asyncio.wrap_future(queued)
        try:
            await asyncio.wait([answer], timeout=TIMEOUT_SECONDS)
            # Once begun it cannot be cancelled, and the client must get its result.
            if queued.cancel():
                message = tr("Turtlebox is busy or closing. Nothing was done.")
                raise RefusedError(HTTPStatus.SERVICE_UNAVAILABLE, message)
            return await answer
        finally:
            queued.cancel()
            answer.cancel()
