"""Checks a request's origin, token, rate and size, and reads its values."""

import asyncio
import codecs
import re
import time
from collections import deque
from collections.abc import Collection
from http import HTTPStatus
from urllib.parse import parse_qsl

import msgspec
from aiohttp import web

from turtlebox.common.errors import BadInputError, TurtleboxError
from turtlebox.common.text import drop_controls, fold, tr
from turtlebox.inputs.http.settings import HOST, Role, Tokens

MAX_BODY = 16 * 1024
# In any one second. Chat has a limit of its own, so that a flood cannot block the play buttons.
MAX_ACTIONS = 200
MAX_CHAT_MESSAGES = 1000
BODY_SECONDS = 5.0


class RefusedError(TurtleboxError):
    """A refusal that has a status of its own."""

    def __init__(self, status: HTTPStatus, message: str, headers: dict[str, str] | None = None):
        super().__init__(message)
        self.status = status
        self.headers = headers or {}


def too_large() -> RefusedError:
    message = tr("A request can have at most {size} KiB.", size=MAX_BODY // 1024)
    return RefusedError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)


def too_many(message: str) -> RefusedError:
    return RefusedError(HTTPStatus.TOO_MANY_REQUESTS, message, {"Retry-After": "1"})


class Guard:
    """Its checks raise RefusedError or BadInputError."""

    def __init__(self, port: int, tokens: Tokens) -> None:
        self.tokens = tokens
        names = (HOST, "localhost")
        with_port = {f"{name}:{port}" for name in names}
        self._hosts = with_port | set(names)
        self._origins = {f"http://{host}" for host in (self._hosts if port == 80 else with_port)}
        self._clock = time.perf_counter
        self._actions: deque[float] = deque(maxlen=MAX_ACTIONS)
        self._chat_messages: deque[float] = deque(maxlen=MAX_CHAT_MESSAGES)

    def check_source(self, request: web.BaseRequest) -> None:
        """Keeps out web pages, also those whose own name was made to resolve to this computer."""
        if request.headers.get("Host", "").lower() not in self._hosts:
            raise RefusedError(HTTPStatus.FORBIDDEN, tr("The Host must be 127.0.0.1 or localhost."))
        if any(origin not in self._origins for origin in request.headers.getall("Origin", ())):
            raise RefusedError(HTTPStatus.FORBIDDEN, tr("Calls from another Origin are refused."))

    def check_token(self, request: web.BaseRequest) -> Role:
        scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
        offered = bearer.strip() if scheme.lower() == "bearer" else request.query.get("token", "")
        if not offered:
            raise _unauthorised(tr("Send the token as ?token= or as Authorization: Bearer."))
        if role := self.tokens.role_of(offered):
            return role
        raise _unauthorised(tr("The token is wrong. Copy the address from Turtlebox again."))

    def check_action(self, request: web.BaseRequest, *, chat: bool = False) -> None:
        if self.check_token(request) is not Role.CONTROL:
            raise _unauthorised(tr("The overlay's token can only read. Use the control token."))
        # A browser fetches an address while it is still being typed, and again on Enter.
        if "prefetch" in request.headers.get("Sec-Purpose", request.headers.get("Purpose", "")):
            raise BadInputError(tr("An action cannot be prefetched."))
        now, times = self._clock(), self._chat_messages if chat else self._actions
        if len(times) == times.maxlen and now - times[0] < 1:
            raise too_many(tr("At most {most} actions a second are taken.", most=times.maxlen))
        times.append(now)


def _unauthorised(message: str) -> RefusedError:
    return RefusedError(HTTPStatus.UNAUTHORIZED, message, {"WWW-Authenticate": "Bearer"})


class Params:
    """Every method raises BadInputError, naming the field. An empty value counts as absent."""

    def __init__(self, query: str, body: bytes = b"") -> None:
        self._values: dict[str, object] = {}
        for name, value in [*_query(query), *_json(body).items()]:
            if self._values.setdefault(name, value) != value:
                raise BadInputError(tr("“{name}” is given twice.", name=_quoted(name)))

    def allow_only(self, names: Collection[str]) -> None:
        """A misspelt name would silently lose its value. `_` is for defeating caches."""
        for name in self._values:
            if name not in (*names, "token", "_"):
                raise BadInputError(
                    tr(
                        "There is no field “{name}”. The fields are: {names}.",
                        name=_quoted(name),
                        names=", ".join(names),
                    )
                )

    def require(self, *names: str) -> None:
        for name in names:
            if self._values.get(name) in (None, ""):
                raise BadInputError(tr("“{name}” is missing.", name=name))

    def text(self, name: str, *, or_number: bool = False) -> str:
        value = self._values.get(name)
        if isinstance(value, str) or (or_number and type(value) is int):
            return str(value)
        if value is None:
            return ""
        raise BadInputError(tr("“{name}” must be text.", name=name))

    def integer(self, name: str) -> int | None:
        value = self._values.get(name)
        if value is None or value == "":
            return None
        if type(value) is int:
            return value
        if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,30}", fold(value)):
            return int(fold(value))
        raise BadInputError(tr("“{name}” must be a whole number.", name=name))

    def choice(self, name: str, choices: Collection[str]) -> str:
        return check_choice(name, value, choices) if (value := self.text(name)) else ""


def check_choice(name: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise BadInputError(
            tr(
                "“{name}” cannot be “{value}”. It takes: {choices}.",
                name=name,
                value=_quoted(value),
                choices=", ".join(choices),
            )
        )
    return value


def _query(query: str) -> list[tuple[str, str]]:
    try:
        query.encode()  # Bytes that were sent unescaped, and are not UTF-8, fail here.
        return parse_qsl(query, keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise BadInputError(tr("The query must be encoded as UTF-8.")) from None


def _json(body: bytes) -> dict[str, object]:
    body = body.removeprefix(codecs.BOM_UTF8).strip()
    try:
        return msgspec.json.decode(body or b"{}", type=dict[str, object])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadInputError(
            tr("The body must be one JSON object in UTF-8 ({cause}).", cause=error)
        ) from None


def _quoted(text: str) -> str:
    return drop_controls(text[:40])


async def read_params(request: web.BaseRequest) -> Params:
    if (request.content_length or 0) > MAX_BODY:
        raise too_large()
    # .NET clients hold their body back until they receive this.
    if request.transport and request.headers.get("Expect", "").lower() == "100-continue":
        request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    body = b""
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while len(body) <= MAX_BODY and (more := await request.content.readany()):
                body += more
    except (TimeoutError, web.RequestPayloadError, ConnectionError):
        raise BadInputError(tr("The body did not arrive whole.")) from None
    if len(body) > MAX_BODY:
        raise too_large()
    return Params(request.rel_url.raw_query_string, body)
