"""The skin and the background in a backup. The settings hold only their paths."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from turtlebox.common.disk import PICTURE_ENDINGS, DataFolder, safe_file_name, write_bytes
from turtlebox.common.settings_file import write_settings
from turtlebox.common.text import fold
from turtlebox.game.colours import TEN_COLOURS
from turtlebox.ledger.backup_settings import read_settings
from turtlebox.ledger.store import Ledger

# Each is a key of the settings and a folder in the archive.
_SKIN, _BACKGROUND = "skin", "background"


def is_picture_member(name: str) -> bool:
    """Whether a name in an archive is a picture's, and safe to write on any system."""
    kind, _, file = name.partition("/")
    return kind in (_SKIN, _BACKGROUND) and file == _member_name(Path(file))


def pictures_in_use(folder: DataFolder, ledger: Ledger) -> dict[str, bytes]:
    """By their names in the archive. One that cannot be read is left out, as it is on stage."""
    pictures = {}
    for kind, path in _paths(folder, ledger):
        with suppress(OSError):
            pictures[f"{kind}/{_member_name(path)}"] = path.read_bytes()
    return pictures


def install_pictures(unpacked: DataFolder, folder: DataFolder) -> None:
    """Move a backup's pictures into `folder`, and point the unpacked settings at them.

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
    if moved:
        settings = json.loads(unpacked.settings.read_bytes())
        settings["look"] |= moved
        write_settings(unpacked.settings, settings)


def _paths(folder: DataFolder, ledger: Ledger) -> Iterator[tuple[str, Path]]:
    """Of a skin's folder, only the pictures that are named after a colour."""
    settings = read_settings(folder)
    if settings.background:
        yield _BACKGROUND, Path(settings.background)
    if settings.skin:
        rule_sets = (settings.rules, *ledger.rule_sets())
        colours = {*TEN_COLOURS, *(colour for rules in rule_sets for colour in rules.colours)}
        names = {name for colour in colours for name in colour.spellings}
        with suppress(OSError):
            for path in sorted(Path(settings.skin).iterdir()):
                if fold(path.stem) in names and path.suffix.lower() in PICTURE_ENDINGS:
                    yield _SKIN, path


def _member_name(path: Path) -> str:
    ending = path.suffix if path.suffix.lower() in PICTURE_ENDINGS else ""
    return safe_file_name(path.name.removesuffix(ending)) + ending


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.read_bytes() == data
    except OSError:
        return False
