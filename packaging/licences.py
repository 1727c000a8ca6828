"""Gathers the licence texts that must travel with a build."""

import shutil
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution
from pathlib import Path

_TEXTS = Path(__file__).with_name("licence-texts")
_QT = ("pyside6", "shiboken6")
_NOTICE = """Turtlebox includes the software below. Each one's licence is in the folder of its name.

Qt and Qt for Python (PySide6, Shiboken6) are used, unchanged, under the GNU Lesser General Public
License 3: see LGPL-3.0.txt and GPL-3.0.txt. They are separate library files, which you may replace
with your own builds. Their source is at https://code.qt.io, and the notices of the software inside
Qt are at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

The notices of the libraries inside Python are at https://docs.python.org/3/license.html.

pynput is also under the LGPL 3. Its source is at https://github.com/moses-palmer/pynput.

"""


def gather(metadata_folders: Iterable[Path], target: Path) -> Path:
    """Takes each package's .dist-info folder. Exits if a package's licence cannot be found."""
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(_TEXTS, target)
    python = (Path(sys.base_prefix), Path(sysconfig.get_path("stdlib")))
    _copy([each for folder in python for each in folder.glob("LICENSE*.txt")], target / "Python")
    lines = [f"Python {sys.version.split()[0]}"]
    for folder in sorted(metadata_folders, key=lambda each: each.name.lower()):
        package = Distribution.at(folder)
        lines.append(f"{package.name} {package.version}")
        if not package.name.lower().startswith(_QT):
            _copy(_licence_files(folder), target / package.name, inside=folder)
    (target / "README.txt").write_text(_NOTICE + "\n".join(lines) + "\n", encoding="utf-8")
    return target


def _licence_files(folder: Path) -> list[Path]:
    words = ("licen", "copying", "notice")
    files = [path for path in folder.rglob("*") if path.is_file()]
    return [
        path for path in files if any(w in str(path.relative_to(folder)).lower() for w in words)
    ]


def _copy(files: list[Path], target: Path, inside: Path | None = None) -> None:
    for file in files:
        copy = target / (file.relative_to(inside) if inside else file.name)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    if not target.is_dir():
        raise SystemExit(f"{target.name} has no licence text. Put it in {_TEXTS / target.name}.")
