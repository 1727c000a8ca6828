"""The settings in a backup, and the few that backups need. They are read without Qt."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from turtlebox.common.disk import DataFolder
from turtlebox.common.settings_file import (
    Stored,
    faults_in,
    first_readable,
    last_good_path,
    secrets_in,
    section_of,
    with_secrets_of,
    without,
    write_settings,
)
from turtlebox.common.text import tr
from turtlebox.game.rules import CLASSIC, Rules

_Path = Annotated[str, Meta(pattern=r"^[^\x00]*$")] | None
_SECTIONS = {"rules": "house", "skin": "look", "background": "look", "second_folder": "backups"}
# Secrets cannot be taken out of a damaged file. This takes its place, and nothing sells by it.
_UNREADABLE = {"house": "unreadable"}


class StoredSettings(Struct, frozen=True):
    rules: Rules = CLASSIC
    skin: _Path = None
    background: _Path = None
    second_folder: _Path = None


def present_settings(folder: DataFolder) -> Stored | None:
    """The last good ones if the file is damaged, and None for a folder that has none."""
    data = first_readable(folder.settings, last_good_path(folder.settings))
    return dict(_UNREADABLE) if data is None and folder.settings.exists() else data


def read_settings(folder: DataFolder) -> StoredSettings:
    """A value that cannot be read gives way to its last good one, and spoils no other."""
    values: Stored = {}
    for path in (last_good_path(folder.settings), folder.settings):
        if (data := first_readable(path)) is not None:
            found = {name: section_of(data, key).get(name) for name, key in _SECTIONS.items()}
            values |= without(found, faults_in(found, StoredSettings))
    return msgspec.convert(values, StoredSettings)


def secret_names(data: Stored) -> list[str]:
    return [f"{key}.{name}" for key, names in secrets_in(data).items() for name in names]


def keep_present_secrets(
    unpacked: DataFolder, folder: DataFolder, left_out: list[str]
) -> list[str]:
    """Gives the unpacked settings the folder's secrets. Returns those that it does not have."""
    data, present = present_settings(unpacked) or {}, present_settings(folder) or {}
    if merged := with_secrets_of(present, data):
        write_settings(unpacked.settings, merged)
    return sorted({*left_out, *secret_names(data)} - set(secret_names(present)))


def secrets_text(names: list[str]) -> list[str]:
    """What she must do about each secret that a restore could not bring."""
    tokens = tr("Give OBS and your bots the new addresses from Settings.")
    advice = {
        "obs.password": tr("Enter OBS's password again in Settings."),
        "chat.room": tr("Enter your 身份码 again in Settings."),
        "chat.url": tr("Enter the chat relay's address again in Settings."),
        "remote.control_token": tokens,
        "remote.overlay_token": tokens,
    }
    return list(dict.fromkeys(advice[name] for name in names if name in advice))
