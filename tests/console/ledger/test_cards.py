"""The dialogs for result cards."""

import os
import subprocess
import sys

import numpy as np
import pytest
import zxingcpp
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QLabel, QWidget

from tests.support import ROOT, bags, buy, need, settle
from turtlebox.common.errors import NotNowError
from turtlebox.console.ledger.cards import CardDialog
from turtlebox.console.widgets.style import missing_chinese_font
from turtlebox.control.checker import CheckerSettings
from turtlebox.files.order_code import code_of


@pytest.fixture
def opened(qtbot):
    def opened(dialog):
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        qtbot.addWidget(dialog)
        dialog.show()
        return dialog

    return opened


def part(dialog, name):
    return dialog.findChild(QWidget, name)


def words(dialog):
    return " ".join(each.text() for each in dialog.findChildren(QLabel) if each.isVisible())


def finish_lucky_order(controller):
    """Two packs that come to five turtles, far above the median."""
    number = buy(controller, buyer="小/玥", packs=2, lucky="red").number
    for colour in ("red", "red", "blue", "green", "pink"):
        bags(controller, colour)
    settle(controller)
    return number


def made(qtbot, dialog):
    qtbot.waitUntil(dialog.copy.isEnabled, timeout=30_000)
    return dialog.card


def test_the_card_waits_for_its_luck_and_is_copied_and_saved(
    controller, opened, qtbot, tmp_path, monkeypatch
):
    number = finish_lucky_order(controller)
    dialog = opened(CardDialog(controller, number))
    assert dialog.card.isNull(), "opening must not wait for the card"
    assert made(qtbot, dialog).width() == 1080
    assert controller.playback.view_of(number).luck is not None

    dialog.copy.click()
    assert QGuiApplication.clipboard().image() == dialog.card
    QGuiApplication.clipboard().clear()

    suggested = []

    def pick(_parent, _title, name, kinds):
        suggested.append(name)
        return str(path), kinds

    monkeypatch.setattr(QFileDialog, "getSaveFileName", pick)
    path = tmp_path / "战绩"
    dialog.save.click()
    assert suggested[0].endswith("1 小_玥.png")
    assert QImage(f"{path}.png").convertToFormat(dialog.card.format()) == dialog.card
    path = tmp_path / "gone" / "card.png"
    dialog.save.click()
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


def test_the_card_links_to_the_checking_page_once_it_has_an_address(controller, opened, qtbot):
    play_sealed(controller, "Ann")
    dialog, code = opened(CardDialog(controller, 1)), code_of(controller.ledger.order(1))
    assert scanned(made(qtbot, dialog)).endswith(f"\n{code}")
    assert "opens no page" in words(dialog)
    controller.settings.update(CheckerSettings, address="https://example.com/check")
    assert scanned(made(qtbot, dialog)) == f"https://example.com/check#{code}"
    assert "opens no page" not in words(dialog)


def test_a_voided_order_has_a_card(controller, opened, qtbot):
    buy(controller)
    controller.orders.void_unpaid(1, reason="mistake")
    assert scanned(made(qtbot, opened(CardDialog(controller, 1))))


def test_an_order_in_play_has_no_card(controller, opened):
    dialog = opened(CardDialog(controller, finish_lucky_order(controller)))
    controller.play.undo()
    settle(controller)
    assert not dialog.isVisible()
    with pytest.raises(NotNowError, match="not over"):
        CardDialog(controller, 1)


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
from turtlebox.console.widgets.style import missing_chinese_font
app = QGuiApplication()
print(missing_chinese_font())
"""
    env = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    said = subprocess.check_output([sys.executable, "-c", code], env=env, cwd=ROOT, text=True)
    assert "fonts-noto-cjk" in said
    assert said.isascii()
