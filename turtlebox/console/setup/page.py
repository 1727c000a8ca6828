"""The base class of the guide's steps."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from turtlebox.console.window.actions import Host


class Page(QWidget):
    failed = Signal(str)  # An empty message clears the last one.

    def __init__(self, host: Host, title: str) -> None:
        super().__init__()
        self.host = host
        self.settings = host.controller.settings
        self.title = title

    def save(self) -> None:
        """Store the step. Raise TurtleboxError to stay on it."""
        raise NotImplementedError
