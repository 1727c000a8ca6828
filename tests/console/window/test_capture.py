import pytest
from PySide6.QtWidgets import QMenu

from turtlebox.console.widgets.dialog import ask
from turtlebox.console.window.capture import WDA_EXCLUDEFROMCAPTURE, CaptureGuard, CaptureSettings


class Windows(dict):
    """Stands in for SetWindowDisplayAffinity."""

    def hides(self, widget):
        return self.get(widget.winId()) == WDA_EXCLUDEFROMCAPTURE


@pytest.fixture
def guard(qapp, console):
    services, guards = console.services, []

    def guard():
        windows, settings = Windows(), services.controller.settings
        guards.append(CaptureGuard(qapp, settings, services.stage_window, windows.__setitem__))
        return windows

    yield guard
    for each in guards:
        qapp.removeEventFilter(each)


def test_all_but_the_stage_is_hidden_from_when_the_stage_first_opens(console, guard):
    windows, stage = guard(), console.services.stage_window
    assert not windows.hides(console)
    stage.set_open(True)
    assert windows.hides(console)
    assert not windows.hides(stage)
    stage.set_open(False)
    assert windows.hides(console)
    assert windows.hides(ask(console, "Takings", "Yes", print))
    menu = QMenu(console)
    menu.addAction("Refund")
    menu.popup(console.pos())
    assert windows.hides(menu)
    menu.close()
    assert guard().hides(console)  # As at the next start.


def test_it_is_set_again_after_minimising(console, guard):
    windows = guard()
    console.services.stage_window.set_open(True)
    windows.clear()
    console.showMinimized()
    assert windows.hides(console)


def test_the_switch_shows_the_console_again(console, guard):
    windows = guard()
    console.services.stage_window.set_open(True)
    console.services.controller.settings.update(CaptureSettings, show_console=True)
    assert not windows.hides(console)
