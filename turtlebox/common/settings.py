"""The settings file: versioned JSON in sections, each declared by the feature that uses it."""

import json
import logging
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast

import msgspec
from PySide6.QtCore import QObject, Signal

from turtlebox.common.disk import cannot_read, write_bytes
from turtlebox.common.errors import StorageError
from turtlebox.common.text import tr

FORMAT = 1

_log = logging.getLogger(__name__)


class Section(msgspec.Struct, frozen=True):
    """Subclasses name their `key` in the file, and give every field a default."""

    key: ClassVar[str]


S = TypeVar("S", bound=Section)


class Settings(QObject):
    """Reading changes nothing on disk. What this version does not know is kept when saving."""

    changed = Signal(object)  # The new section.
    error_reported = Signal(str)  # A message for the operator; `errors` has all so far.

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.errors: list[str] = []
        self._sections: dict[type[Section], Section] = {}
        self._damaged = False
        self._refusal = ""
        self._data = self._read()

    def get(self, kind: type[S]) -> S:
        """A section. A stored value that is not allowed gives way to its default, alone."""
        if kind not in self._sections:
            self._sections[kind] = self._convert(kind)
        return cast(S, self._sections[kind])

    def update(self, kind: type[S], **changes: object) -> S:
        """Change some fields of a section, as `save` does."""
        section = msgspec.structs.replace(self.get(kind), **changes)
        self.save(section)
        return section

    def save(self, section: Section) -> None:
        """Store a section, then announce it. Raises StorageError, and then nothing has changed."""
        if section == self.get(type(section)):
            return
        if self._refusal:
            raise StorageError(self._refusal)
        stored = {**self._stored(section.key), **msgspec.to_builtins(section)}
        data = {**self._data, "format": FORMAT, section.key: stored}
        self._keep_damaged_file()
        write_bytes(self.path, json.dumps(data, ensure_ascii=False, indent=1).encode())
        self._data = data
        self._sections[type(section)] = section
        self.changed.emit(section)

    def _stored(self, key: str) -> dict[str, Any]:
        stored = self._data.get(key)
        return stored if isinstance(stored, dict) else {}

    def _convert(self, kind: type[S]) -> S:
        good = {}
        for name, value in self._stored(kind.key).items():
            try:
                msgspec.convert({name: value}, kind)
                good[name] = value
            except msgspec.ValidationError as error:
                self._damaged = True
                self._report(
                    tr(
                        "The setting {name} is not valid ({cause}), so its default is used.",
                        name=f"{kind.key}.{name}",
                        cause=error,
                    )
                )
        return msgspec.convert(good, kind)

    def _read(self) -> dict[str, Any]:
        try:
            data = json.loads(self.path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            self._refusal = cannot_read(self.path, error)
            self._report(self._refusal)
            return {}
        except (ValueError, RecursionError):
            data = None
        if not isinstance(data, dict) or not isinstance(data.get("format", FORMAT), int):
            self._damaged = True
            self._report(tr("{path} is damaged, so default settings are used.", path=self.path))
            return {}
        if data.get("format", FORMAT) > FORMAT:
            self._refusal = tr(
                "{path} is from a newer Turtlebox. Update to change settings.", path=self.path
            )
            self._report(self._refusal)
        return data

    def _keep_damaged_file(self) -> None:
        if self._damaged:
            now = datetime.now().astimezone()
            kept = self.path.with_name(f"settings-damaged-{now:%Y%m%d-%H%M%S}.json")
            with suppress(FileNotFoundError):
                write_bytes(kept, self.path.read_bytes())
            self._damaged = False

    def _report(self, trouble: str) -> None:
        _log.info("%s", trouble)
        self.errors.append(trouble)
        self.error_reported.emit(trouble)
