"""The server's settings and its two tokens."""

import hmac
import secrets
from datetime import datetime
from enum import StrEnum
from typing import Annotated, ClassVar, NamedTuple

from msgspec import Meta

from turtlebox.common.settings import Section

HOST = "127.0.0.1"
TOKEN_VARIABLE = "TURTLEBOX_TOKEN"

_Token = Annotated[str, Meta(pattern="^[A-Za-z0-9_-]*$")]


class HttpSettings(Section, frozen=True):
    """A token is empty until the server first starts."""

    key: ClassVar[str] = "remote"

    enabled: bool = False
    port: Annotated[int, Meta(ge=1, le=65535)] = 18642
    control_token: _Token = ""
    overlay_token: _Token = ""


class Role(StrEnum):
    CONTROL = "control"
    OVERLAY = "overlay"  # May only read.


class Client(NamedTuple):
    """A client of `/api/events`. `program` is its User-Agent."""

    role: Role
    program: str
    since: datetime


class Tokens(NamedTuple):
    control: str
    overlay: str

    def of(self, role: Role) -> str:
        return self.control if role is Role.CONTROL else self.overlay

    def role_of(self, offered: str) -> Role | None:
        """Compares with both tokens, in constant time."""
        matches = [role for role in Role if _same(offered, self.of(role))]
        # Were the two ever equal, the overlay's would still not act.
        return matches[-1] if offered and matches else None

    def __repr__(self) -> str:
        return "Tokens(...)"


def new_token() -> str:
    return secrets.token_hex(16)


def _same(one: str, other: str) -> bool:
    return hmac.compare_digest(*(text.encode(errors="surrogatepass") for text in (one, other)))
