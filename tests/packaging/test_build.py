"""The quick parts of a build. packaging/check_wheel.py and build.py try the whole."""

import runpy
import subprocess
import sys
import zipfile

import pytest
from PIL import Image

from tests.support import ROOT


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    return lambda name: runpy.run_path(str(ROOT / "packaging" / f"{name}.py"))


@pytest.mark.parametrize(
    ("library", "plugin", "link"),
    [
        ("PySide6\\Qt6{}.dll", "PySide6\\plugins\\{}.dll", "QT6{}.DLL"),
        ("PySide6/Qt/lib/libQt6{}.so.6", "PySide6/Qt/plugins/{}.so", "libQt6{}.so.6"),
        ("PySide6/Qt/lib/Qt{0}.framework/Qt{0}", "PySide6/Qt/plugins/{}.dylib", "@rpath/Qt{}"),
    ],
)
def test_unused_plugins_go_with_the_libraries_that_only_they_need(script, library, plugin, link):
    kept = {
        plugin.format("imageformats/qsvg"): ["Svg"],
        library.format("Svg"): ["Gui"],
        library.format("Gui"): [],
    }
    unused = {
        plugin.format("platforminputcontexts/qtvirtualkeyboardplugin"): ["Quick", "Gui"],
        library.format("Quick"): ["Qml", "Svg"],
        library.format("Qml"): [],
        "ucrtbase.dll": [],
    }
    links = kept | unused
    chinese = "PySide6/translations/qtbase_zh_CN.qm"
    data = [chinese, "turtlebox/_resources/translations/zh.qm"]
    entries = [(path, path, "BINARY") for path in links]
    entries += [(path, path, "DATA") for path in [*data, "PySide6/translations/qtbase_de.qm"]]
    left = script("trim")["trimmed"](entries, lambda path: map(link.format, links[path]))
    assert [path for path, _, _ in left] == [*kept, *data]


@pytest.mark.parametrize(("name", "largest"), [("icon.ico", 256), ("icon.icns", 1024)])
def test_the_icon_is_drawn_for_each_system(script, tmp_path, name, largest):
    with Image.open(script("build")["make_icon"](tmp_path / name)) as icon:
        assert icon.size == (largest, largest)
        assert icon.getpixel((0, 0))[3] == 0
        assert icon.getpixel((largest // 2, largest // 2))[3] == 255


def test_a_file_that_the_wheel_lacks_or_has_otherwise_is_named(script, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.whl", "w") as wheel:
        wheel.write(ROOT / "resources/art/icon.svg", "turtlebox/_resources/art/icon.svg")
        wheel.writestr("turtlebox/_resources/art/bag.svg", "stale")
    missing = script("check_wheel")["missing_from"](tmp_path / "a.whl")
    assert {"resources/art/bag.svg", "resources/sounds/pair-1.wav"} <= set(missing)
    assert "resources/art/icon.svg" not in missing


@pytest.mark.parametrize(("packs", "code"), [("3", 0), ("0", 2)])
def test_the_frozen_app_needs_no_standard_streams(packs, code):
    windowless = (
        "import runpy, sys; sys.stdout = sys.stderr = None; runpy.run_path(sys.argv.pop(1))"
    )
    entry = [sys.executable, "-c", windowless, "packaging/entry.py"]
    assert subprocess.run([*entry, "play", "--json", "--packs", packs], cwd=ROOT).returncode == code


def test_licences_are_gathered_and_a_package_without_one_stops_the_build(script, tmp_path):
    def package(name, *files):
        (folder := tmp_path / f"{name}-1.0.dist-info").mkdir()
        (folder / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
        for file in files:
            (folder / file).write_text("terms")
        return folder

    gather = script("licences")["gather"]
    out = gather([package("PySide6_Essentials"), package("segno", "LICENSE")], tmp_path / "out")
    assert "LESSER GENERAL PUBLIC" in (out / "LGPL-3.0.txt").read_text()
    assert (out / "segno/LICENSE").read_text() == "terms"
    assert "PySide6_Essentials 1.0" in (out / "README.txt").read_text()
    with pytest.raises(SystemExit, match="bare has no licence text"):
        gather([package("bare")], tmp_path / "out")
