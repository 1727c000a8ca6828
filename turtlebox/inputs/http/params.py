"""Reads a call's values, from its query or its JSON."""

import codecs
import re
from collections.abc import Collection
from urllib.parse import parse_qsl

import msgspec

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import drop_controls, fold, tr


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
