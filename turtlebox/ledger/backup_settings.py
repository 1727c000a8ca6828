"""The few settings that backups need, read without Qt: they are also made with the app closed."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from turtlebox.common.disk import DataFolder
from turtlebox.game.rules import CLASSIC, Rules

_Path = Annotated[str, Meta(pattern=r"^[^\x00]*$")] | None


class _Sales(Struct, frozen=True):
    rules: Rules = CLASSIC


class _Stage(Struct, frozen=True):
    skin: _Path = None
    background: _Path = None


class _Backups(Struct, frozen=True):
    second_folder: _Path = None


class StoredSettings(Struct, frozen=True):
    sales: _Sales = field(default=_Sales(), name="house")
    stage: _Stage = field(default=_Stage(), name="look")
    backups: _Backups = _Backups()


def read_settings(folder: DataFolder) -> StoredSettings:
    """The defaults if the file is missing or damaged, which must not stop a backup."""
    try:
        return msgspec.json.decode(folder.settings.read_bytes(), type=StoredSettings)
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError):
        return StoredSettings()
