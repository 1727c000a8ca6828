"""Installs the project's requirements for Windows into a folder, from Linux.

pip can fetch wheels for another platform, but evaluates their markers for its own. So each
round installs without dependencies, and reads the next round's from what it installed.
"""

import shutil
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

WINDOWS = {
    "os_name": "nt",
    "sys_platform": "win32",
    "platform_system": "Windows",
    "platform_machine": "AMD64",
    "python_version": "3.12",
    "python_full_version": "3.12.0",
    "extra": "",
}


def install(requirements: list[Requirement], target: str) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    platform = ["--platform=win_amd64", "--python-version=3.12", "--only-binary=:all:"]
    names = [f"{each.name}{each.specifier}" for each in requirements]
    options = ["--no-deps", "--no-compile", "--target", target]
    subprocess.run([*pip, *platform, *options, *names], check=True)


def main(target: str) -> None:
    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    tools = [each for each in extras["dev"] if Requirement(each).name == "pyinstaller"]
    wanted = [*project["dependencies"], *extras["hotkeys"], *extras["test"], *tools]
    shutil.rmtree(target, ignore_errors=True)
    installed: set[str] = set()
    while missing := [
        each
        for each in map(Requirement, wanted)
        if canonicalize_name(each.name) not in installed
        and (not each.marker or each.marker.evaluate(WINDOWS))
    ]:
        # A folder for each round, since pip will not add to a package that an earlier one began.
        with tempfile.TemporaryDirectory() as folder:
            install(missing, folder)
            wanted = [need for each in distributions(path=[folder]) for need in each.requires or ()]
            shutil.copytree(folder, target, dirs_exist_ok=True)
        installed.update(canonicalize_name(each.name) for each in missing)


if __name__ == "__main__":
    main(sys.argv[1])
