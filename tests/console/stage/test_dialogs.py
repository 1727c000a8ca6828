"""The dialogs for the stage's look, its sound and the result card."""

import os
import subprocess
import sys

import numpy as np
import pytest
import zxingcpp
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFontDatabase, QGuiApplication, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QColorDialog,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QSlider,
    QSpinBox,
    QWidget,
)

from tests.inputs.obs.stand_in import PASSWORD, StandIn, serving
from tests.support import ROOT, bags, buy, need, settle
from turtlebox.common.errors import NotNowError
from turtlebox.common.language import set_language
from turtlebox.common.settings import Settings
from turtlebox.console.stage.card_dialog import CardDialog
from turtlebox.console.stage.fonts import missing_chinese_font
from turtlebox.console.stage.obs_dialog import ObsDialog
from turtlebox.console.stage.save_cards_dialog import SaveCardsDialog
from turtlebox.console.stage.sound_dialog import SoundDialog
from turtlebox.console.stage.stage_dialog import StageDialog
from turtlebox.control import forecast
from turtlebox.control.checker import CheckerSettings
from turtlebox.control.settings import Preferences
from turtlebox.files.order_code import code_of
from turtlebox.inputs.obs.settings import ObsSettings
from turtlebox.stage.audio.sounds import AudioSettings, Sounds
from turtlebox.stage.cards import result_card
from turtlebox.stage.match.layout import camera_frame
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.window import StageWindow
from turtlebox.stage.window_geometry import WindowSettings


@pytest.fixture
def window(controller):
    window = StageWindow(controller)
    yield window
    window.close()


@pytest.fixture
def sounds(controller, monkeypatch):
    """On a system with neither an audio nor a speech library."""
    monkeypatch.setitem(sys.modules, "turtlebox.stage.audio.speaker", None)
    monkeypatch.setitem(sys.modules, "PySide6.QtTextToSpeech", None)
    sounds = Sounds(controller)
    yield sounds
    sounds.close()


@pytest.fixture
def opened(qtbot):
    def opened(dialog):
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        qtbot.addWidget(dialog)
        dialog.show()
        return dialog

    return opened


@pytest.fixture
def dialog(controller, window, opened):
    return opened(StageDialog(controller, window))


def part(dialog, name):
    return dialog.findChild(QWidget, name)


def choose(dialog, name, text):
    box = part(dialog, name)
    index = box.findText(text, Qt.MatchFlag.MatchStartsWith)
    assert index >= 0
    box.setCurrentIndex(index)
    box.activated.emit(index)


def words(dialog):
    return " ".join(each.text() for each in dialog.findChildren(QLabel) if each.isVisible())


def save_picture(path, colour):
    picture = QImage(40, 40, QImage.Format.Format_RGB32)
    picture.fill(QColor(colour))
    assert picture.save(str(path))


def test_opening_the_dialogs_changes_no_setting(controller, dialog, sounds, opened):
    opened(SoundDialog(sounds))
    assert not controller.folder.settings.exists()


def test_the_look_changes_at_once(controller, dialog, qtbot):
    for name in ("night", "colour_names", "reduced_motion", "idle_motion", "mask_names"):
        part(dialog, name).click()
    qtbot.keyClicks(part(dialog, "title"), " <b>Turtle night ")
    choose(dialog, "key_colour", "Green")
    choose(dialog, "layout", "Landscape")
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


def test_words_margins_camera_and_frame_rate_change_at_once(controller, dialog, qtbot):
    for name, text in (("goods_name", "rubber ducks"), ("measure_word", "x"), ("join_text", "a b")):
        qtbot.keyClicks(part(dialog, name), text)
    for name in ("show_prices", "sideways", "shade_margins"):
        part(dialog, name).click()
    qtbot.keyClick(part(dialog, "margin_top"), Qt.Key.Key_Up)
    part(dialog, "margin_bottom").setValue(99)
    choose(dialog, "camera", "Always")
    choose(dialog, "frame_rate", "60")
    dialog.tabs.setCurrentIndex(1)
    assert "90° clockwise" in words(dialog)
    assert part(dialog, "size").currentText() == "800 × 450"
    dialog.close()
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


def test_each_key_colour_has_its_numbers_and_a_stored_blue_a_warning(controller, dialog):
    dialog.tabs.setCurrentIndex(1)
    assert part(dialog, "key_colour").findText("Blue", Qt.MatchFlag.MatchContains) == -1
    for key, similarity in (("Green", 200), ("Magenta", 250)):
        choose(dialog, "key_colour", key)
        assert f"similarity {similarity}, smoothness 80 and spill reduction 100" in words(dialog)
    controller.settings.update(StageSettings, key_colour="#0000ff")
    assert part(dialog, "key_colour").currentText() == "#0000ff"
    assert "can cut holes" in words(dialog)


def test_set_up_obs_opens_the_stage_and_remembers_only_what_worked(
    controller, window, opened, qtbot
):
    obs = StandIn()
    with serving(obs.handle) as port:
        controller.settings.update(ObsSettings, port=port)
        controller.settings.update(Preferences, real_bags=True)
        dialog = opened(ObsDialog(controller, window))
        part(dialog, "password").setText("wrong")
        part(dialog, "setUpObs").click()
        qtbot.waitUntil(lambda: "password is wrong" in words(dialog))
        assert controller.settings.get(ObsSettings).password == ""
        part(dialog, "password").setText(f"{PASSWORD}\n")
        part(dialog, "setUpObs").click()
        qtbot.waitUntil(lambda: "Done" in words(dialog))
        assert window.is_open
        assert (
            obs.item("摄像头")["Transform"]["boundsWidth"] == camera_frame(StageSettings()).width()
        )
        choose(dialog, "camera", "Phone")
        qtbot.waitUntil(lambda: "Done" in words(dialog))
    assert obs.order()[1:] == ["Phone"]
    assert controller.settings.get(ObsSettings) == ObsSettings(port, PASSWORD, "Phone")


def test_any_key_colour_can_be_picked(controller, dialog):
    choose(dialog, "key_colour", "Another")
    picker = dialog.findChild(QColorDialog)
    picker.setCurrentColor(QColor("#123456"))
    picker.accept()
    assert controller.settings.get(StageSettings).key_colour == "#123456"
    assert part(dialog, "key_colour").currentText() == "#123456"


def test_the_window_and_its_controls_follow_each_other(controller, dialog, window):
    part(dialog, "open").click()
    choose(dialog, "size", "270 × 480")
    assert window.isVisible()
    assert window.size() == QSize(270, 480)
    choose(dialog, "full_screen", "Monitor 1")
    assert window.isFullScreen()
    assert not part(dialog, "size").isEnabled()
    controller.settings.update(WindowSettings, full_screen="Projector")
    assert part(dialog, "full_screen").currentText() == "Projector (not connected)"
    window.set_open(False)
    assert not part(dialog, "open").isChecked()


def test_a_broken_skin_picture_is_named(controller, dialog, tmp_path, monkeypatch):
    skin = tmp_path / ("皮肤 &lt;1" if os.name == "nt" else "皮肤 <1>")
    skin.mkdir()
    (skin / "red.png").write_text("not a picture")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(skin))
    part(dialog, "choose_skin").click()
    assert f"{skin / 'red.png'} is damaged" in part(dialog, "problems").toPlainText()
    part(dialog, "clear_skin").click()
    assert controller.settings.get(StageSettings).skin is None
    assert not part(dialog, "problems").isVisible()


def test_choosing_a_background_again_shows_its_new_picture(dialog, window, tmp_path, monkeypatch):
    path = tmp_path / "背景.png"
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    window.resize(108, 192)
    for colour in ("#aa0000", "#0000aa"):
        save_picture(path, colour)
        part(dialog, "choose_background").click()
        assert window.grab().toImage().pixelColor(54, 190).name() == colour


def test_a_change_that_cannot_be_saved_is_explained_and_taken_back(controller, dialog):
    controller.folder.settings.mkdir()
    part(dialog, "night").click()
    assert "Cannot write" in dialog.problem.text()
    assert part(dialog, "pond").isChecked()


def test_volume_and_mute(controller, sounds, opened, qtbot):
    dialog = opened(SoundDialog(sounds))
    with qtbot.waitSignal(sounds.played):
        qtbot.keyClick(part(dialog, "volume"), Qt.Key.Key_Left)
    part(dialog, "muted").click()
    assert controller.settings.get(AudioSettings) == AudioSettings(volume=75, muted=True)
    assert not part(dialog, "sample").isEnabled()


def test_a_missing_device_or_voice_is_explained(controller, sounds, opened):
    controller.settings.update(AudioSettings, output="usb-1", output_name="Headset")
    dialog = opened(SoundDialog(sounds))
    assert part(dialog, "output").currentText() == "Headset (not connected)"
    assert "No sound device" in words(dialog)
    part(dialog, "spoken_calls").click()
    assert "no voice for this language" in words(dialog)
    choose(dialog, "output", "The system's default")
    assert controller.settings.get(AudioSettings).output is None


def finish_lucky_order(controller):
    """Two packs that come to five turtles, far above the median."""
    number = buy(controller, buyer="小/玥", packs=2, lucky="red").number
    for colour in ("red", "red", "blue", "green", "pink"):
        bags(controller, colour)
    settle(controller)
    return number


def test_the_card_gains_its_luck_and_is_copied_and_saved(
    controller, opened, qtbot, tmp_path, monkeypatch
):
    forecast._cache.clear()  # Another test may have asked for the same odds.
    number = finish_lucky_order(controller)
    dialog = opened(CardDialog(controller, number))
    before = dialog.card
    qtbot.waitUntil(lambda: controller.playback.view_of(number).luck is not None, timeout=30_000)
    below_title = before.rect().adjusted(0, 300, 0, 0)  # Qt draws huge letters in two ways.
    wanted = result_card(controller.playback.view_of(number), StageSettings()).copy(below_title)
    assert dialog.card.copy(below_title) == wanted != before.copy(below_title)

    part(dialog, "copy").click()
    assert QGuiApplication.clipboard().image() == dialog.card
    QGuiApplication.clipboard().clear()

    suggested = []

    def pick(_parent, _title, name, kinds):
        suggested.append(name)
        return str(path), kinds

    monkeypatch.setattr(QFileDialog, "getSaveFileName", pick)
    path = tmp_path / "战绩"
    part(dialog, "save").click()
    assert suggested[0].endswith("1 小_玥.png")
    assert QImage(f"{path}.png").convertToFormat(dialog.card.format()) == dialog.card
    path = tmp_path / "gone" / "card.png"
    part(dialog, "save").click()
    assert "Cannot write" in dialog.problem.text()
    assert "Saved" not in words(dialog)


def play_sealed(controller, *buyers):
    for buyer in buyers:
        buy(controller, buyer=buyer, packs=2, lucky="red")
        controller.play.next()
        controller.play.skip()
    settle(controller)


def scanned(image):
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = np.array(grey.constBits()).reshape(grey.height(), -1)
    return zxingcpp.read_barcode(pixels).text


def test_the_card_links_to_the_checking_page_once_it_has_an_address(controller, opened):
    play_sealed(controller, "Ann")
    dialog, code = opened(CardDialog(controller, 1)), code_of(controller.ledger.order(1))
    assert scanned(dialog.card) == code
    assert "opens no page" in words(dialog)
    controller.settings.update(CheckerSettings, address="https://example.com/check")
    assert scanned(dialog.card) == f"https://example.com/check#{code}"
    assert "opens no page" not in words(dialog)


def save_cards(dialog, folder, qtbot, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    part(dialog, "save").click()
    assert dialog.saver.busy, "the click must not wait for the cards"
    qtbot.waitUntil(lambda: not dialog.saver.busy, timeout=60_000)


def test_the_cards_of_a_stream_or_of_one_buyer_are_saved_in_one_go(
    controller, opened, qtbot, tmp_path, monkeypatch
):
    play_sealed(controller, "小/玥", "Ann", "小/玥")
    buy(controller, buyer="Still waiting")
    controller.orders.end_stream()
    controller.settings.update(Preferences, mask_names=True)
    (folder := tmp_path / "cards").mkdir()
    dialog = opened(SaveCardsDialog(controller, controller.ledger.row(1)))
    save_cards(dialog, folder, qtbot, monkeypatch)
    assert sorted(file.name for file in folder.iterdir()) == ["1 小_玥.png", "3 小_玥.png"]
    assert "Saved 2 of 2" in words(dialog)
    assert controller.playback.view_of(3).percentile is not None, "the fortune was waited for"
    assert scanned(QImage(str(folder / "3 小_玥.png"))) == code_of(controller.ledger.order(3))

    dialog = opened(SaveCardsDialog(controller))
    assert "3 finished orders" in words(dialog)
    save_cards(dialog, tmp_path / "gone", qtbot, monkeypatch)
    assert "Cannot write" in dialog.problem.text()
    assert "Saved 0 of 3" in words(dialog)
    choose(dialog, "stream", "Stream 2")
    assert not part(dialog, "save").isEnabled()


def test_only_a_finished_order_has_a_card(controller, opened):
    dialog = opened(CardDialog(controller, finish_lucky_order(controller)))
    controller.play.undo()
    settle(controller)
    assert not dialog.isVisible()
    with pytest.raises(NotNowError, match="finished"):
        CardDialog(controller, 1)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_they_fit_a_small_screen_and_name_every_control(
    controller, window, sounds, opened, language
):
    set_language(language)
    controller.settings.update(StageSettings, skin="/" + "long" * 60)
    number = finish_lucky_order(controller)
    for dialog in (
        StageDialog(controller, window),
        SoundDialog(sounds),
        ObsDialog(controller, window),
        CardDialog(controller, number),
        SaveCardsDialog(controller),
    ):
        assert opened(dialog).size().boundedTo(QSize(1280, 680)) == dialog.size()
        for control in dialog.findChildren(QWidget):
            if isinstance(control, QAbstractButton):
                assert control.text() or control.accessibleName()
            elif isinstance(control, QComboBox | QLineEdit | QSlider):
                in_spin_box = isinstance(control.parent(), QSpinBox)
                assert (control.parent() if in_spin_box else control).accessibleName()


def test_nothing_is_said_when_chinese_can_be_shown(qapp):
    chinese = QFontDatabase.WritingSystem.SimplifiedChinese
    need(QFontDatabase.families(chinese), "a Chinese font")
    assert missing_chinese_font() == ""


@pytest.mark.skipif(sys.platform != "linux", reason="hides fonts through fontconfig")
def test_without_a_chinese_font_it_says_which_to_install(tmp_path):
    only_latin = "<fontconfig><dir>/usr/share/fonts/truetype/dejavu</dir><cachedir>{}</cachedir>"
    (tmp_path / "fonts.conf").write_text(only_latin.format(tmp_path) + "</fontconfig>")
    code = """
from PySide6.QtGui import QGuiApplication
from turtlebox.console.stage.fonts import missing_chinese_font
app = QGuiApplication()
print(missing_chinese_font())
"""
    env = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    said = subprocess.check_output([sys.executable, "-c", code], env=env, cwd=ROOT, text=True)
    assert "fonts-noto-cjk" in said
    assert said.isascii()
