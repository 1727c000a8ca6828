"""Works the sections of Settings as the operator does."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QWidget

from turtlebox.console.settings.form import Advanced


def open_section(console, key):
    """The section, on screen and with its Advanced part unfolded."""
    page = console.show_page("settings", key)
    for advanced in page.section.findChildren(Advanced):
        advanced.toggle.setChecked(True)
    QApplication.processEvents()
    return page.section


def change_language(console, qtbot, name):
    """Returns once the console has been built again."""
    before = console.live
    pick(open_section(console, "general").language, name)
    qtbot.waitUntil(lambda: console.live is not before)


def part(section, name):
    return section.findChild(QWidget, name)


def pick(box, text):
    index = box.findText(text, Qt.MatchFlag.MatchStartsWith)
    assert index >= 0
    box.setCurrentIndex(index)
    box.activated.emit(index)


def words(section):
    return " ".join(each.text() for each in section.findChildren(QLabel) if each.isVisible())


def choose_file(monkeypatch, path):
    """Answers the system's file dialogs."""
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
