"""Builds the wheel, installs it outside the checkout, and runs the app from it.

    python packaging/check_wheel.py

The new environment borrows this one's dependencies, which saves downloading Qt again.
"""

import os
import subprocess
import sys
import sysconfig
import tempfile
import venv
import zipfile
from pathlib import Path

from trial import expect, try_out

ROOT = Path(__file__).resolve().parent.parent

# Run by the new environment. It prints the folder that its resources came from.
_LOOK_AND_LISTEN = """
import wave
from PySide6.QtWidgets import QApplication
from turtlebox.common.disk import resource
from turtlebox.control.presentation import SOUNDS
from turtlebox.stage.audio.sounds import takes
from turtlebox.stage.graphics.turtles import turtle_pixmap
from turtlebox.game.colours import TEN_COLOURS

app = QApplication([])
for name in SOUNDS:
    with wave.open(str(takes()[name][0])) as sound:
        assert sound.getnframes()
assert turtle_pixmap(TEN_COLOURS[0], 64).toImage().pixelColor(32, 32).alpha() == 255
print(resource().resolve())
"""


def missing_from(wheel: Path) -> list[str]:
    """The files of the package and of resources/ that the wheel lacks, or has otherwise."""
    wanted = dict.fromkeys((ROOT / "turtlebox").rglob("*.py"), "turtlebox")
    wanted |= dict.fromkeys((ROOT / "resources").rglob("*"), "turtlebox/_resources")
    missing = []
    with zipfile.ZipFile(wheel) as archive:
        for file, home in wanted.items():
            packed = zipfile.Path(archive, "/".join([home, *file.relative_to(ROOT).parts[1:]]))
            if file.is_file() and not (
                packed.exists() and packed.read_bytes() == file.read_bytes()
            ):
                missing.append(file.relative_to(ROOT).as_posix())
    return missing


def install(wheel: Path, home: Path) -> Path:
    """Returns the new environment's folder of programs."""
    venv.create(home)
    paths = sysconfig.get_paths("venv", vars={"base": str(home), "platbase": str(home)})
    python = Path(paths["scripts"], "python.exe" if sys.platform == "win32" else "python")
    pip = [sys.executable, "-m", "pip", "--python", python, "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", "--no-index", wheel], check=True)
    # A folder added this way comes after the wheel, and its own .pth files, such as an editable
    # install of the checkout, are not followed.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("platlib"), "locale")
    return python.parent


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        build = [sys.executable, "-m", "build", "--wheel", "--outdir", scratch, ROOT]
        subprocess.run(build, cwd=scratch, stdout=subprocess.DEVNULL, check=True)
        (wheel,) = scratch.glob("*.whl")
        missing = missing_from(wheel)
        expect(not missing, f"the wheel has every file {' '.join(missing)}".strip())
        programs = install(wheel, scratch / "env")
        source = subprocess.check_output(
            [programs / "python", "-I", "-X", "utf8", "-c", _LOOK_AND_LISTEN],
            env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
            encoding="utf-8",
        )
        expect(Path(source.strip()).is_relative_to(scratch), "art and sounds come from the wheel")
        try_out([programs / "turtlebox"])


if __name__ == "__main__":
    main()
