"""The settings in a backup, without their secrets and with the pictures that they name."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from turtlebox.common import settings_file
from turtlebox.common.disk import PICTURE_ENDINGS, DataFolder, safe_file_name, write_bytes
from turtlebox.common.settings_file import Stored, first_readable, section_of, write_settings
from turtlebox.common.text import fold, tr
from turtlebox.game.colours import TEN_COLOURS
from turtlebox.game.rules import CLASSIC, Rules
from turtlebox.ledger.store import Ledger

# Each is a key of the settings and a folder in the archive.
_SKIN, _BACKGROUND = "skin", "background"
_Path = Annotated[str, Meta(pattern=r"^[^\x00]*$")] | None
_SECTIONS = {"rules": "house", _SKIN: "look", _BACKGROUND: "look", "second_folder": "backups"}
# Secrets cannot be taken out of a damaged file. This takes its place, and nothing sells by it.
_UNREADABLE = {"house": "unreadable"}


class StoredSettings(Struct, frozen=True):
    rules: Rules = CLASSIC
    skin: _Path = None
    background: _Path = None
    second_folder: _Path = None


def present_settings(folder: DataFolder) -> Stored | None:
    """The last good ones if the file is damaged, and None for a folder that has none."""
    data = first_readable(folder.settings, folder.last_good)
    return dict(_UNREADABLE) if data is None and folder.settings.exists() else data


def read_settings(folder: DataFolder) -> StoredSettings:
    """A value that cannot be read gives way to its last good one, and spoils no other."""
    values: Stored = {}
    for path in (folder.last_good, folder.settings):
        if (data := first_readable(path)) is not None:
            found = {name: section_of(data, key).get(name) for name, key in _SECTIONS.items()}
            values |= settings_file.without(found, settings_file.faults_in(found, StoredSettings))
    return msgspec.convert(values, StoredSettings)


def secret_names(data: Stored) -> list[str]:
    return [
        f"{key}.{name}" for key, names in settings_file.secrets_in(data).items() for name in names
    ]


def adapt_settings(unpacked: DataFolder, folder: DataFolder, left_out: list[str]) -> list[str]:
    """Makes the unpacked settings fit the folder. Returns the secrets that it cannot give them."""
    data, present = present_settings(unpacked) or {}, present_settings(folder) or {}
    if moved := _install_pictures(unpacked, folder):
        data["look"] |= moved
    # The camera may have misread since, or be another one, so it earns her trust anew.
    if camera := section_of(data, "camera_memory"):
        camera.update(automatic=False, streak=0)
    if merged := settings_file.with_secrets_of(present, data):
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


def is_picture(name: str) -> bool:
    """Whether a name in an archive is a picture's, and safe to write on any system."""
    kind, _, file = name.partition("/")
    return kind in (_SKIN, _BACKGROUND) and file == _member_name(Path(file))


def pictures_in_use(folder: DataFolder, ledger: Ledger) -> dict[str, bytes]:
    """By their names in the archive. One that cannot be read is left out, as it is on stage.

    Of a skin's folder, only the pictures that are named after a colour are taken.
    """
    settings, pictures = read_settings(folder), {}
    paths = [(_BACKGROUND, Path(settings.background))] if settings.background else []
    if settings.skin:
        rule_sets = (settings.rules, *ledger.rule_sets())
        colours = {*TEN_COLOURS, *(colour for rules in rule_sets for colour in rules.colours)}
        names = {name for colour in colours for name in colour.spellings}
        with suppress(OSError):
            for path in sorted(Path(settings.skin).iterdir()):
                if fold(path.stem) in names and path.suffix.lower() in PICTURE_ENDINGS:
                    paths.append((_SKIN, path))
    for kind, path in paths:
        with suppress(OSError):
            pictures[f"{kind}/{_member_name(path)}"] = path.read_bytes()
    return pictures


def _install_pictures(unpacked: DataFolder, folder: DataFolder) -> dict[str, str]:
    """Move a backup's pictures into `folder`, and return the paths for its settings.

    Where the same pictures are still at their old path, the settings keep that path.
    """
    stage, moved = read_settings(unpacked), {}
    for kind, old_path in ((_SKIN, stage.skin), (_BACKGROUND, stage.background)):
        pictures = {path.name: path.read_bytes() for path in unpacked.path.glob(f"{kind}/*")}
        shutil.rmtree(unpacked.path / kind, ignore_errors=True)
        if not (pictures and old_path):
            continue
        old = Path(old_path)
        if all(_holds(old / name if kind == _SKIN else old, pictures[name]) for name in pictures):
            continue
        # Named by its contents, so that it never replaces pictures that other settings use.
        digest = hashlib.sha256()
        for name, data in sorted(pictures.items()):
            digest.update(name.encode() + data)
        place = folder.path / "pictures" / f"{kind}-{digest.hexdigest()[:12]}"
        place.parent.mkdir(0o700, exist_ok=True)
        place.mkdir(exist_ok=True)
        for name, data in pictures.items():
            write_bytes(place / name, data)
        moved[kind] = str(place if kind == _SKIN else place / min(pictures))
    return moved


def _member_name(path: Path) -> str:
    ending = path.suffix if path.suffix.lower() in PICTURE_ENDINGS else ""
    return safe_file_name(path.name.removesuffix(ending)) + ending


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.read_bytes() == data
    except OSError:
        return False
