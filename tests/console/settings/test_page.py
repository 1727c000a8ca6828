import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QKeySequenceEdit,
    QLineEdit,
    QScrollArea,
    QSlider,
    QWidget,
)

from tests.console.settings.sections import change_language, open_section, part, pick
from turtlebox.common.language import current_language, set_language
from turtlebox.console.settings.form import Form, Setting
from turtlebox.console.window.layout import ConsoleSettings
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.files.rule_file import preset

FIELDS = QAbstractSpinBox | QComboBox | QLineEdit | QSlider


def every_section(console):
    page = console.show_page("settings")
    for place in range(page.list.count()):
        page.list.setCurrentRow(place)
        QApplication.processEvents()
        yield page.place(), page.section


def test_a_section_is_built_when_it_is_first_shown(console):
    page = console.show_page("settings", "sound")
    assert page.findChildren(Form) == [page.section]


def test_looking_through_every_section_changes_no_setting(console, folder):
    before = folder.settings.read_bytes()
    for key, _ in every_section(console):
        open_section(console, key)
    assert folder.settings.read_bytes() == before


def test_about_thirty_settings_are_in_sight(console):
    in_sight = [
        row.name.text()
        for key, section in every_section(console)
        for row in section.findChildren(Setting)
        if key != "advanced" and row.isVisible()
        if any(isinstance(each, FIELDS | QCheckBox) for each in row.children())
    ]
    assert 20 <= len(in_sight) <= 32, in_sight


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_section_fits_a_small_window_and_names_its_controls(console, qtbot, language):
    set_language(language)
    qtbot.wait(10)
    console.resize(1040, 600)
    for key, _ in every_section(console):
        section = open_section(console, key)
        area = section.parentWidget().parentWidget().parentWidget()
        assert isinstance(area, QScrollArea)
        assert area.horizontalScrollBar().maximum() == 0, key
        for control in section.findChildren(QWidget):
            inner = isinstance(control.parent(), QAbstractSpinBox | QKeySequenceEdit | QLineEdit)
            if isinstance(control, FIELDS) and not inner:
                assert control.accessibleName(), key
            elif isinstance(control, QAbstractButton) and control.isVisible() and not inner:
                assert control.text() or control.accessibleName(), key


def test_scrolling_past_a_control_changes_nothing(console, folder):
    before = folder.settings.read_bytes()
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    for key in ("rules", "stage", "sound", "general"):
        section = open_section(console, key)
        for control in section.findChildren(QWidget):
            if isinstance(control, FIELDS):
                wheel = QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, -120), *none, False)
                QApplication.sendEvent(control, wheel)
    assert folder.settings.read_bytes() == before
    assert not open_section(console, "rules").below.isVisible()


def test_the_scheme_and_the_pause_change_at_once(console):
    section, settings = open_section(console, "general"), console.services.controller.settings
    pick(part(section, "scheme"), "Dark")
    part(section, "pause_between_buyers").setValue(12)
    assert settings.get(ConsoleSettings).scheme == "dark"
    assert settings.get(Preferences).pause_between_buyers == 12


def test_a_new_language_rebuilds_every_section_and_keeps_her_place(console, qtbot):
    for key, _ in every_section(console):
        open_section(console, key)
    change_language(console, qtbot, "简体中文")
    controller = console.services.controller
    assert current_language() == "zh"
    assert controller.settings.get(Preferences).language == "zh"
    assert console.show_page("settings").list.currentItem().text().strip() == "通用"
    # No section of the old language may still listen.
    controller.settings.update(SalesSettings, rules=preset("no-table"))
    console.services.stage_window.set_open(True)
    qtbot.waitUntil(lambda: not controller.playback.forecast.busy, timeout=30_000)
