import os

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QColorDialog, QFileDialog, QMessageBox

from tests.console.settings.sections import open_section, part, pick, words
from turtlebox.common.settings import Settings
from turtlebox.control.settings import Preferences
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.window_geometry import WindowSettings


@pytest.fixture
def controller(console):
    return console.services.controller


@pytest.fixture
def window(console):
    return console.services.stage_window


@pytest.fixture
def section(console, controller):
    controller.settings.save(StageSettings())
    return open_section(console, "stage")


def save_picture(path, colour):
    picture = QImage(40, 40, QImage.Format.Format_RGB32)
    picture.fill(QColor(colour))
    assert picture.save(str(path))


def test_the_look_changes_at_once(controller, section, qtbot):
    for name in ("night", "colour_names", "reduced_motion", "idle_motion", "mask_names"):
        part(section, name).click()
    qtbot.keyClicks(part(section, "title"), " <b>Turtle night ")
    pick(section.keys, "Green")
    pick(part(section, "layout"), "Landscape")
    qtbot.waitUntil(lambda: controller.settings.get(StageSettings).title != "")
    assert controller.settings.get(StageSettings) == StageSettings(
        layout="landscape",
        theme="night",
        key_colour="#00ff00",
        title="<b>Turtle night",
        colour_names=True,
        reduced_motion=True,
        idle_motion=False,
    )
    assert controller.settings.get(Preferences).mask_names


def test_words_margins_camera_and_frame_rate_change_at_once(controller, section, qtbot):
    for name, text in (("goods_name", "rubber ducks"), ("measure_word", "x"), ("join_text", "a b")):
        qtbot.keyClicks(part(section, name), text)
    for name in ("show_prices", "sideways", "shade_margins"):
        part(section, name).click()
    qtbot.keyClick(part(section, "margin_top"), Qt.Key.Key_Up)
    part(section, "margin_bottom").setValue(99)
    pick(part(section, "camera"), "Always")
    pick(part(section, "frame_rate"), "60")
    assert "90° clockwise" in words(section)
    assert part(section, "size").currentText() == "800 × 450"
    for name in ("goods_name", "measure_word", "join_text"):
        qtbot.keyClick(part(section, name), Qt.Key.Key_Return)
    assert Settings(controller.folder.settings).get(StageSettings) == StageSettings(
        goods_name="rubber ducks",
        measure_word="x",
        join_text="a b",
        show_prices=True,
        sideways=True,
        shade_margins=False,
        margin_top=13,
        margin_bottom=35,
        camera="on",
        frame_rate=60,
    )


def test_each_key_colour_has_its_numbers_and_a_stored_blue_a_warning(controller, section):
    assert section.keys.findText("Blue", Qt.MatchFlag.MatchContains) == -1
    for key, similarity in (("Green", 200), ("Magenta", 250)):
        pick(section.keys, key)
        assert f"similarity {similarity}, smoothness 80 and spill reduction 100" in words(section)
    controller.settings.update(StageSettings, key_colour="#0000ff")
    assert section.keys.currentText() == "#0000ff"
    assert "can cut holes" in words(section)


def test_any_key_colour_can_be_picked(controller, section):
    pick(section.keys, "Another")
    picker = section.findChild(QColorDialog)
    picker.setCurrentColor(QColor("#123456"))
    picker.accept()
    assert controller.settings.get(StageSettings).key_colour == "#123456"
    assert section.keys.currentText() == "#123456"


def test_the_window_and_its_controls_follow_each_other(controller, section, window):
    section.open.click()
    pick(part(section, "size"), "270 × 480")
    assert window.isVisible()
    assert window.size() == QSize(270, 480)
    pick(part(section, "full_screen"), "Monitor 1")
    assert window.isFullScreen()
    assert not part(section, "size").isEnabled()
    controller.settings.update(WindowSettings, full_screen="Projector")
    assert part(section, "full_screen").currentText() == "Projector (not connected)"
    window.set_open(False)
    assert not section.open.isChecked()


def test_a_broken_skin_picture_is_named(controller, section, tmp_path, monkeypatch):
    skin = tmp_path / ("皮肤 &lt;1" if os.name == "nt" else "皮肤 <1>")
    skin.mkdir()
    (skin / "red.png").write_text("not a picture")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(skin))
    section.own_pictures.skin.choose.click()
    assert f"{skin / 'red.png'} is damaged" in section.own_pictures.problems.toPlainText()
    section.own_pictures.skin.clear.click()
    assert controller.settings.get(StageSettings).skin is None
    assert not section.own_pictures.problems.isVisible()


def test_choosing_a_background_again_shows_its_new_picture(section, window, tmp_path, monkeypatch):
    path = tmp_path / "背景.png"
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    window.resize(108, 192)
    for colour in ("#aa0000", "#0000aa"):
        save_picture(path, colour)
        section.own_pictures.background.choose.click()
        assert window.grab().toImage().pixelColor(54, 190).name() == colour


def test_a_change_that_cannot_be_saved_is_explained_and_taken_back(controller, section):
    controller.folder.settings.unlink()
    controller.folder.settings.mkdir()
    part(section, "night").click()
    assert "Cannot write" in section.host.notice.text()
    assert part(section, "pond").isChecked()


def test_closing_the_stage_window_asks_first(console, section, window):
    section.open.click()
    section.open.click()
    assert window.is_open
    assert section.open.isChecked()
    assert console.findChild(QMessageBox).isVisible()
