# PyInstaller's recipe. Run it through build.py, which makes the icon and the archive.

import os
import re
import sys
import tomllib
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

ROOT = Path(SPECPATH).parent
sys.path[:0] = [str(ROOT), SPECPATH]

from licences import gather
from trim import trimmed

from turtlebox import __version__
from turtlebox.cli.main import COMMANDS

ICON = os.environ["TURTLEBOX_ICON"]

required = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
packages = [re.match(r"[\w-]+", each)[0] for each in [*required, "pynput"]]
metadata = {entry for name in packages for entry in copy_metadata(name, recursive=True)}
licences = gather((Path(folder) for folder, _ in metadata), Path(workpath, "licences"))

# pynput picks these by name when it runs.
backend = {"win32": "win32", "darwin": "darwin"}.get(sys.platform, "xorg")
hotkeys = [f"pynput.{device}._{backend}" for device in ("keyboard", "mouse")]

# The command line loads each command by its name.
commands = [f"turtlebox.cli.commands.{name}" for name in COMMANDS]

# Libraries import the first lot if they happen to be installed. Qt's hooks add the second.
unused = ["PIL", "pytest", "setuptools", "tkinter", "yaml"]
unused += [f"PySide6.Qt{name}" for name in ("Concurrent", "DBus", "MultimediaWidgets")]

found = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "turtlebox/_resources"),
        (str(licences), "licences"),
        *collect_data_files("anyascii"),
    ],
    hiddenimports=[*hotkeys, "anyascii._data", *commands],
    excludes=unused,
)
files = trimmed(found.binaries + found.datas, lambda path: [name for name, _ in get_imports(path)])
modules = PYZ(found.pure)


def program(name, console):
    return EXE(
        modules,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else ICON,
        upx=False,  # Packed programs alarm virus scanners, and Qt's plugins break.
    )


if sys.platform == "darwin":
    BUNDLE(
        COLLECT(program("Turtlebox", console=False), files, name="Turtlebox", upx=False),
        name="Turtlebox.app",
        icon=ICON,
        bundle_identifier="app.turtlebox.Turtlebox",
        version=__version__,
        info_plist={"NSHighResolutionCapable": True, "CFBundleLocalizations": ["en", "zh_CN"]},
    )
else:
    # On Windows a program either has a console or cannot print, so commands get their own.
    programs = program("Turtlebox", console=False), program("turtlebox-cli", console=True)
    COLLECT(*programs, files, name="Turtlebox", upx=False)
