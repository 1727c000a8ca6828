import pytest
from PySide6.QtWidgets import QFileDialog, QWidget

from turtlebox.control.task import Task


@pytest.fixture
def opened(controller):
    parent = QWidget()

    def opened(kind):
        dialog = kind(controller, parent)
        dialog.show()
        return dialog

    yield opened
    for dialog in parent.children():
        dialog.close()
    parent.deleteLater()
    Task.stop_all()


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=15_000)


@pytest.fixture
def choose(monkeypatch):
    """Answers the system's file dialogs."""

    def choose(path):
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *args: (str(path), ""))

    return choose
