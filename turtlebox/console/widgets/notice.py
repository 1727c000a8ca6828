"""The console's one place for messages. It never takes the focus or covers a button."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from turtlebox.common.errors import StorageError, TurtleboxError
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import LabelRole, icon_button, label, row, set_role

_PASSING_MS = 6000


class Notice(QWidget):
    """Trouble stays until it is dismissed; news and refusals pass by themselves."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self._label = label(wrap=True)
        self._dismiss = icon_button("close", self._clear_trouble)
        self._troubles: list[str] = []
        self._timer = QTimer(self, singleShot=True, interval=_PASSING_MS)
        self._timer.timeout.connect(self.dismiss)
        layout = row(self._label, self._dismiss)
        layout.setStretch(0, 1)
        layout.setContentsMargins(6, 0, 0, 0)
        self.setLayout(layout)
        self.setMinimumHeight(self._dismiss.sizeHint().height())
        self.dismiss()

    def text(self) -> str:
        return self._label.text()

    def show_message(self, news: str) -> None:
        self._pass(news, "good")

    def show_refusal(self, reason: str) -> None:
        self._pass(reason, "warning")

    def show_error(self, message: str) -> None:
        self._troubles = [each for each in self._troubles[-9:] if each != message] + [message]
        self.dismiss()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Shows a refusal of the enclosed command."""
        try:
            yield
        except StorageError as error:
            self.show_error(str(error))
        except TurtleboxError as error:
            self.show_refusal(str(error))

    def _pass(self, text: str, role: LabelRole) -> None:
        self._display(text, role)
        self._timer.start()

    def _clear_trouble(self) -> None:
        del self._troubles[-1:]
        self.dismiss()

    def dismiss(self) -> None:
        """Drop the passing message."""
        self._timer.stop()
        self._display(self._troubles[-1] if self._troubles else "", "error")

    def _display(self, text: str, role: LabelRole) -> None:
        self._label.setText(text)
        set_role(self._label, role)
        self._dismiss.setAccessibleName(tr("Dismiss"))
        self._dismiss.setVisible(role == "error" and bool(text))
