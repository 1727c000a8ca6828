"""The settings file as plain JSON, and its secrets. This needs no Qt, so backups can use it."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from turtlebox.common.disk import write_bytes

Stored = dict[str, Any]

# By section. For the chat's, see `secrets_in`.
_SECRETS = {"remote": ("control_token", "overlay_token"), "obs": ("password",)}
_CHAT_LINK = ("source", "last_source", "url", "room")


def parse_settings(text: bytes) -> Stored:
    """Raises ValueError."""
    try:
        data = json.loads(text)
    except RecursionError:
        data = None
    if not isinstance(data, dict) or not isinstance(data.get("format", 0), int):
        raise ValueError("not an object with a numeric format")
    return data


def encode_settings(data: Stored) -> bytes:
    return json.dumps(data, ensure_ascii=False, indent=1).encode(errors="backslashreplace")


def write_settings(path: Path, data: Stored) -> None:
    """Raises StorageError."""
    write_bytes(path, encode_settings(data), private=True)


def first_readable(*paths: Path) -> Stored | None:
    for path in paths:
        with suppress(OSError, ValueError):
            return parse_settings(path.read_bytes())
    return None


def section_of(data: Stored, key: str) -> Stored:
    section = data.get(key)
    return section if isinstance(section, dict) else {}


def faults_in(section: Stored, kind: type[msgspec.Struct]) -> dict[str, str]:
    """Why each value that `kind` does not allow is refused, by its name."""
    faults = {}
    for name, value in section.items():
        try:
            msgspec.convert({name: value}, kind)
        except msgspec.ValidationError as error:
            faults[name] = str(error)
    return faults


def without(section: Stored, names: Stored | tuple[str, ...]) -> Stored:
    return {name: value for name, value in section.items() if name not in names}


def secrets_in(data: Stored) -> dict[str, tuple[str, ...]]:
    """The names of the secrets that are set, by section."""
    chat = section_of(data, "chat")
    source = chat.get("source", "off")
    if source == "off":
        source = chat.get("last_source", "blivechat")
    # blivechat's room is the 身份码. A relay's address can carry a password or a cookie.
    of_chat = ["room"] if source not in ("douyinlive", "douyin-barrage-grab", "twitch") else []
    if any(sign in str(chat.get("url")) for sign in "@?"):
        of_chat.append("url")
    found = {
        key: tuple(name for name in names if section_of(data, key).get(name))
        for key, names in {**_SECRETS, "chat": tuple(of_chat)}.items()
    }
    return {key: names for key, names in found.items() if names}


def without_secrets(data: Stored) -> Stored:
    return data | {key: without(data[key], names) for key, names in secrets_in(data).items()}


def with_secrets_of(present: Stored, data: Stored) -> Stored:
    """`data`, with the secrets of `present` in place of its own."""
    data = without_secrets(data)
    for key, secrets in secrets_in(present).items():
        names = _CHAT_LINK if key == "chat" else secrets  # A 身份码 is no room for another source.
        kept = {name: present[key][name] for name in names if name in present[key]}
        data[key] = without(section_of(data, key), names) | kept
    return data
