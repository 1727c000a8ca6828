"""The settings: versioned JSON in sections, each declared by the feature that uses it."""

import logging
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import ClassVar, TypeVar, cast

import msgspec
from PySide6.QtCore import QObject, Signal

from turtlebox.common import settings_file
from turtlebox.common.disk import LAST_GOOD, cannot_read, write_bytes
from turtlebox.common.errors import StorageError
from turtlebox.common.settings_file import Stored, faults_in, section_of, without, write_settings
from turtlebox.common.text import tr

FORMAT = 1

_log = logging.getLogger(__name__)


class Section(msgspec.Struct, frozen=True):
    """Subclasses name their `key` in the file, and give every field a default.

    `Settings.require` refuses the section while one of its `vital` fields cannot be read.
    """

    key: ClassVar[str]
    vital: ClassVar[tuple[str, ...]] = ()


S = TypeVar("S", bound=Section)


class Settings(QObject):
    """Reading changes nothing on disk. What this version does not know is kept when saving.

    What cannot be read stays in the file until she replaces it. Meanwhile its last good value
    stands in, or else its default.
    """

    changed = Signal(object)  # The new section.
    error_reported = Signal(str)  # A message for the operator; `errors` has all so far.

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.errors: list[str] = []
        self.too_new = False
        self.last_good = settings_file.first_readable(path.with_name(LAST_GOOD)) or {}
        self._sections: dict[type[Section], Section] = {}
        self._faults: dict[str, dict[str, str]] = {}  # A message for each bad value, by section.
        self._file_fault = ""
        self._data = self._read()

    def get(self, kind: type[S]) -> S:
        if kind not in self._sections:
            self._sections[kind] = self._convert(kind)
        return cast(S, self._sections[kind])

    def fault(self, kind: type[Section]) -> str:
        """Why the file or a vital value of this section cannot be read, or ""."""
        self.get(kind)
        faults = self._faults[kind.key]
        return self._file_fault or next((faults[name] for name in kind.vital if name in faults), "")

    def require(self, kind: type[S]) -> S:
        """A section to sell by. Raises StorageError if a stand-in would decide the terms."""
        if fault := self.fault(kind):
            advice = tr("Mend the file, or start Turtlebox again to take the last good settings.")
            refusal = tr("Nothing can be sold. {cause}", cause=fault)
            raise StorageError(refusal if self.too_new else f"{refusal} {advice}")
        return self.get(kind)

    def update(self, kind: type[S], **changes: object) -> S:
        """Change some fields of a section, as `save` does."""
        section = msgspec.structs.replace(self.get(kind), **changes)
        self.save(section)
        return section

    def save(self, section: Section) -> None:
        """Store a section, then announce it. Raises StorageError, and then nothing has changed."""
        before, key = self.get(type(section)), section.key
        if section == before:
            return
        if self._file_fault:
            raise StorageError(self._file_fault)
        old, new = msgspec.to_builtins(before), msgspec.to_builtins(section)
        # She has not chosen a stand-in by changing something beside it.
        faults = {name: why for name, why in self._faults[key].items() if new[name] == old[name]}
        if faults != self._faults[key]:
            self._keep_damaged_file()
        stored = dict.fromkeys(faults) | section_of(self._data, key)
        self._write(self._data | {key: stored | without(new, faults)})
        self._faults[key], self._sections[type(section)] = faults, section
        self.keep_as_last_good()
        self.changed.emit(section)

    def accept_stand_ins(self) -> None:
        """Store the values in use over those that cannot be read. Raises StorageError."""
        self._keep_damaged_file()
        self._write(self._good_values())
        self._file_fault, self.errors = "", []
        self._faults = {key: {} for key in self._faults}

    def keep_as_last_good(self) -> None:
        """Also writes the file again if it was deleted while open. Needs the folder's lock."""
        if self._file_fault or not self._data:
            return
        with suppress(StorageError):  # Only a copy is missed, and the next save tries again.
            if not self.path.exists():
                write_settings(self.path, self._data)
            good, copy = self._good_values(), self.path.with_name(LAST_GOOD)
            if good != self.last_good or not copy.exists():
                write_settings(copy, good)
                self.last_good = good

    def _good_values(self) -> Stored:
        """A section that nobody has read is unchecked, so it does not replace a good one."""
        checked = {key: self._good_section(key) for key in self._faults}
        unchecked = {key: self.last_good.get(key, value) for key, value in self._data.items()}
        return {key: checked.get(key, value) for key, value in unchecked.items()}

    def _good_section(self, key: str) -> Stored:
        faults, earlier = self._faults[key], section_of(self.last_good, key)
        stand_ins = {name: earlier[name] for name in faults if name in earlier}
        return without(section_of(self._data, key), faults) | stand_ins

    def _convert(self, kind: type[S]) -> S:
        key = kind.key
        causes = faults_in(section_of(self._data, key), kind)
        if not isinstance(self._data.get(key, {}), dict):
            causes = dict.fromkeys(kind.__struct_encode_fields__, "Expected `object`")
        self._faults[key] = {
            name: tr(
                "The setting {name} in {path} is not valid ({cause}).",
                name=f"{key}.{name}",
                path=self.path,
                cause=cause,
            )
            for name, cause in causes.items()
        }
        for name, fault in self._faults[key].items():
            self._report(fault, f"{key}.{name}")
        if earlier := section_of(self.last_good, key):
            self.last_good[key] = without(earlier, faults_in(earlier, kind))
        return msgspec.convert(self._good_section(key), kind)

    def _read(self) -> Stored:
        data = dict(self.last_good)
        try:
            data = settings_file.parse_settings(self.path.read_bytes())
        except OSError as error:
            missing = isinstance(error, FileNotFoundError | NotADirectoryError)
            if missing and "house" not in self.last_good:
                return {}
            self._file_fault = cannot_read(self.path, error)
        except ValueError as error:
            self._file_fault = tr("{path} is damaged ({cause}).", path=self.path, cause=error)
        if data.get("format", FORMAT) > FORMAT:
            self.too_new = True
            self._file_fault = tr(
                "{path} is from a newer Turtlebox. Update to change settings.", path=self.path
            )
        if self._file_fault:
            self._report(self._file_fault, self.path.name)
        return data

    def _write(self, data: Stored) -> None:
        data = data | {"format": FORMAT}
        write_settings(self.path, data)
        self._data = data

    def _keep_damaged_file(self) -> None:
        now = datetime.now().astimezone()
        kept = self.path.with_name(f"settings-damaged-{now:%Y%m%d-%H%M%S}.json")
        try:
            write_bytes(kept, self.path.read_bytes(), private=True)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise StorageError(cannot_read(self.path, error)) from error

    def _report(self, fault: str, name: str) -> None:
        _log.info("Cannot read %s", name)  # Not the fault's text, which may quote a secret.
        self.errors.append(fault)
        self.error_reported.emit(fault)
