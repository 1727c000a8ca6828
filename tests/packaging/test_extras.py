"""CI installs the `dev` extra, but the README's test command installs only `test`."""

import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement

from tests.support import ROOT


def test_the_tests_load_with_the_test_extra_alone():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    others = {Requirement(each).name for each in extras["dev"] + extras["hotkeys"]}
    others.remove("turtlebox")
    absent = {
        module: None  # In sys.modules, this makes an import fail.
        for module, sources in packages_distributions().items()
        if others & set(map(str.lower, sources))
    }
    program = f"import sys, pytest; sys.modules.update({absent}); sys.exit(pytest.main())"
    command = [sys.executable, "-c", program, "--collect-only", "-qq", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout[-2000:]
