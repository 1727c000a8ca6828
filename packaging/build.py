"""Builds the double-click app for this system, tries it, and packs it into dist/.

python packaging/build.py
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
PROGRAM = {
    "windows": "Turtlebox/turtlebox-cli.exe",
    "macos": "Turtlebox.app/Contents/MacOS/Turtlebox",
}.get(SYSTEM, "Turtlebox/turtlebox-cli")


def make_icon(path: Path) -> Path:
    """An .ico or an .icns, by the name, with every size that its system asks for."""
    from PIL import Image
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    drawn = QImage(1024, 1024, QImage.Format.Format_RGBA8888)
    drawn.fill(0)
    with QPainter(drawn) as painter:
        QSvgRenderer(str(ROOT / "resources" / "art" / "icon.svg")).render(painter)
    Image.frombytes("RGBA", (1024, 1024), bytes(drawn.constBits())).save(path)
    return path


def freeze(work: Path) -> Path:
    """Returns the folder that holds the app."""
    work.mkdir(parents=True, exist_ok=True)
    icon = make_icon(work / ("icon.icns" if SYSTEM == "macos" else "icon.ico"))
    spec = ROOT / "packaging" / "turtlebox.spec"
    places = ["--workpath", work / "parts", "--distpath", work / "app"]
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places]
    subprocess.run([*command, spec], env=os.environ | {"TURTLEBOX_ICON": str(icon)}, check=True)
    return work / "app"


def pack(built: Path, stem: Path) -> Path:
    stem.parent.mkdir(parents=True, exist_ok=True)
    if SYSTEM == "macos":  # Python's zip would lose the bundle's links, and so its signature.
        archive = f"{stem}.zip"
        app = built / "Turtlebox.app"
        subprocess.run(["ditto", "-c", "-k", "--keepParent", app, archive], check=True)
        return Path(archive)
    kind = "zip" if SYSTEM == "windows" else "gztar"
    return Path(shutil.make_archive(str(stem), kind, built, "Turtlebox"))


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the double-click app for this system.")
    parser.add_argument("--dist", type=Path, default=ROOT / "dist", help="where the archive goes")
    parser.add_argument("--work", type=Path, default=ROOT / "build", help="a folder for the rest")
    args = parser.parse_args()
    if not all(map(find_spec, ("PyInstaller", "PIL", "PySide6", "pynput", "zxingcpp"))):
        raise SystemExit('First: pip install -c packaging/constraints.txt ".[dev]"')
    from trial import try_out

    built = freeze(args.work.resolve())
    version = try_out([built / PROGRAM])
    name = f"Turtlebox-{version}-{SYSTEM}-{platform.machine().lower()}"
    print(pack(built, args.dist.resolve() / name))


if __name__ == "__main__":
    main()
