"""The stage's own window, and where it goes."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from tests.support import buy
from turtlebox.common.language import set_language
from turtlebox.common.settings import Settings
from turtlebox.control.play import AutoMode
from turtlebox.stage.renderer import Renderer
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.window import StageWindow
from turtlebox.stage.window_geometry import Monitor, WindowSettings, geometry_for

LAPTOP = Monitor(QRect(0, 0, 1280, 672), 1.5)  # 1080p at 150%, less the task bar.
UPRIGHT = Monitor(QRect(1920, -400, 1080, 1920), 1)


@pytest.fixture
def window(controller):
    window = StageWindow(controller)
    window.set_open(True)
    yield window
    window.close()


def stored(controller):
    return Settings(controller.folder.settings).get(WindowSettings)


def test_presets_are_physical_pixels_that_fit():
    assert LAPTOP.presets("portrait", frameless=False)[0] == (540, 960)
    assert LAPTOP.presets("landscape", frameless=False)[0] == (1600, 900)
    assert UPRIGHT.presets("portrait", frameless=False)[0] == (900, 1600)
    assert UPRIGHT.presets("portrait", frameless=True)[0] == (1080, 1920)
    assert geometry_for(WindowSettings(), "portrait", [LAPTOP]) == QRect(920, 32, 360, 640)


def test_it_returns_to_its_monitor_or_else_to_the_main_one():
    settings = WindowSettings(frameless=True, size=(1080, 1920), corner=(1920, -400))
    assert geometry_for(settings, "portrait", [LAPTOP, UPRIGHT]) == UPRIGHT.area
    assert geometry_for(settings, "portrait", [LAPTOP]) == QRect(920, 0, 360, 640)


@given(
    size=st.none() | st.tuples(st.integers(1, 32_767), st.integers(1, 32_767)),
    corner=st.none() | st.tuples(st.integers(-9000, 9000), st.integers(-9000, 9000)),
    layout=st.sampled_from(["portrait", "landscape"]),
    main=st.sampled_from([LAPTOP, Monitor(QRect(0, 25, 320, 240), 1)]),
)
def test_it_is_always_wholly_on_one_monitor(size, corner, layout, main):
    place = geometry_for(WindowSettings(size=size, corner=corner), layout, [main, UPRIGHT])
    assert any(monitor.usable(frameless=False).contains(place) for monitor in (main, UPRIGHT))


def test_capture_software_sees_an_ordinary_window_with_one_title(window, qapp):
    set_language("zh")
    qapp.processEvents()
    assert window.windowTitle() == "Turtlebox Stage"
    assert window.parent() is None
    assert window.windowType() is Qt.WindowType.Window
    assert window.findChild(QWidget, "stage") is None
    assert window.view.size() == window.size()


def test_closing_from_code_keeps_it_remembered_as_open(controller, window, qtbot):
    with qtbot.assertNotEmitted(window.close_wanted):
        assert window.close()
    again = StageWindow(controller)
    assert not again.isVisible()
    again.restore()
    assert again.isVisible()
    with qtbot.waitSignal(again.open_changed):
        again.set_open(False)
    assert not again.isVisible()
    assert not stored(controller).open


def test_a_move_just_before_quitting_is_remembered(controller, window, qapp):
    window.setGeometry(QRect(40, 50, 200, 300))
    qapp.processEvents()
    window.close()
    again = StageWindow(controller)
    again.restore()
    assert again.geometry() == QRect(40, 50, 200, 300)
    again.close()


def test_it_follows_its_settings_at_once(controller, window):
    controller.settings.update(WindowSettings, size=(270, 480), frameless=True)
    assert window.isVisible()
    assert window.size() == QSize(270, 480)
    assert window.windowFlags() & Qt.WindowType.FramelessWindowHint
    controller.settings.update(StageSettings, layout="landscape")
    assert window.size() == QSize(480, 270)
    assert stored(controller).size == (480, 270)


def test_sideways_is_a_frameless_landscape_window_as_large_as_fits(controller, window):
    controller.settings.update(WindowSettings, size=(270, 480))
    controller.settings.update(StageSettings, sideways=True)
    assert window.windowFlags() & Qt.WindowType.FramelessWindowHint
    assert window.size() == QSize(*window.sizes()[1][0]) == QSize(800, 450)
    controller.settings.update(StageSettings, sideways=False)
    assert not window.windowFlags() & Qt.WindowType.FramelessWindowHint
    assert window.height() > window.width()


@pytest.mark.parametrize(("screen", "size"), [((1366, 768), (1280, 720)), ((1920, 1080),) * 2])
def test_sideways_gives_a_laptop_a_sharp_picture(screen, size):
    laptop = Monitor(QRect(0, 0, *screen), 1)
    place = geometry_for(WindowSettings(frameless=True), "landscape", [laptop])
    assert place.size().toTuple() == size


def test_minimising_pauses_auto_and_tells_the_operator(controller, window, qtbot):
    buy(controller)
    controller.auto.run_queue()
    with qtbot.waitSignal(controller.error_reported) as told:
        window.showMinimized()
    assert "minimised" in told.args[0]
    assert controller.auto.mode is AutoMode.BY_HAND


def test_closing_or_reshaping_the_window_leaves_auto_running(controller, window, qtbot):
    buy(controller)
    controller.auto.run_queue()
    with qtbot.assertNotEmitted(controller.error_reported, wait=600):
        controller.settings.update(WindowSettings, frameless=True)
        window.set_open(False)
    assert controller.auto.mode is AutoMode.QUEUE


def test_escape_leaves_full_screen_and_other_keys_are_passed_on(controller, window, qtbot):
    keys, before = [], window.geometry()
    window.key_pressed.connect(lambda event: keys.append(event.key()))
    controller.settings.update(WindowSettings, full_screen=QGuiApplication.primaryScreen().name())
    assert window.isFullScreen()
    qtbot.keyClick(window, Qt.Key.Key_Space)
    qtbot.keyClick(window, Qt.Key.Key_Escape)
    assert keys == [Qt.Key.Key_Space]
    assert not window.isFullScreen()
    assert window.geometry() == before
    assert stored(controller).full_screen is None


def test_full_screen_on_a_missing_monitor_does_not_cover_the_console(controller, window):
    controller.settings.update(WindowSettings, full_screen="The projector")
    assert window.isVisible()
    assert not window.isFullScreen()


class Tiles(Renderer):
    def paint(self, canvas, now):
        canvas.background()


@pytest.mark.parametrize(
    ("frameless", "playing_stack", "button", "moves"),
    [
        (True, False, Qt.MouseButton.LeftButton, True),
        (True, True, Qt.MouseButton.LeftButton, False),
        (True, True, Qt.MouseButton.RightButton, True),
        (False, False, Qt.MouseButton.LeftButton, False),
    ],
)
def test_dragging(controller, window, qtbot, frameless, playing_stack, button, moves):
    controller.settings.update(
        WindowSettings, frameless=frameless, size=(270, 480), corner=(100, 100)
    )
    window.view.set_renderer(Tiles() if playing_stack else None)
    qtbot.mousePress(window.view, button, pos=QPoint(50, 50))
    qtbot.mouseMove(window.view, QPoint(80, 70))
    qtbot.mouseRelease(window.view, button, pos=QPoint(50, 50))
    assert window.geometry().topLeft() == (QPoint(130, 120) if moves else QPoint(100, 100))


def test_it_opens_and_closes_even_if_settings_cannot_be_saved(controller):
    controller.folder.settings.write_text(json.dumps({"format": 99}))
    controller.settings = Settings(controller.folder.settings)
    window = StageWindow(controller)
    window.set_open(True)
    assert window.isVisible()
    window.set_open(False)
    assert not window.isVisible()
