"""How things are going: the console's one place for messages, and progress bars."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtWidgets import QProgressBar, QWidget

from turtlebox.common.errors import StorageError, TurtleboxError
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import LabelRole, label, row
from turtlebox.console.widgets.controls import Delay, icon_button
from turtlebox.control.task_runner import TaskRunner

_TIMEOUT_MS = 6000


class Notice(QWidget):
    """An error stays until it is dismissed; the rest time out. It never takes the focus."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self._label = label(wrap=True)
        self._dismiss = icon_button("close", self._clear_error)
        self._errors: list[str] = []
        self._timer = Delay(self, _TIMEOUT_MS, self.dismiss)
        self.setLayout(row((self._label, 1), self._dismiss, margins=(6, 0, 0, 0)))
        self.setMinimumHeight(self._dismiss.sizeHint().height())
        self.dismiss()

    def text(self) -> str:
        return self._label.text()

    def show_message(self, message: str) -> None:
        self._show_briefly(message, "good")

    def show_refusal(self, reason: str) -> None:
        self._show_briefly(reason, "warning")

    def show_error(self, message: str) -> None:
        self._errors = [each for each in self._errors[-9:] if each != message] + [message]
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

    def _show_briefly(self, text: str, role: LabelRole) -> None:
        self._display(text, role)
        self._timer.start()

    def clear(self) -> None:
        self._errors.clear()
        self.dismiss()

    def _clear_error(self) -> None:
        del self._errors[-1:]
        self.dismiss()

    def dismiss(self) -> None:
        """Remove the message or refusal, which uncovers the latest error."""
        self._timer.stop()
        self._display(self._errors[-1] if self._errors else "", "error")

    def _display(self, text: str, role: LabelRole) -> None:
        self._label.say(text, role)
        self._dismiss.setAccessibleName(tr("Dismiss"))  # The notice outlasts a change of language.
        self._dismiss.setVisible(role == "error" and bool(text))


class ProgressBar(QProgressBar):
    """Shows while `work` is busy. Put it in a layout before that."""

    def __init__(self, work: TaskRunner, *, short: bool = False) -> None:
        super().__init__(maximum=1000, textVisible=False)
        self._work = work
        self.setAccessibleName(tr("Progress"))
        if short:
            self.setFixedSize(180, 10)
        self.hide()
        work.changed.connect(self._follow)
        work.progressed.connect(self._advance)

    def _follow(self) -> None:
        self.setVisible(self._work.busy)

    def _advance(self, share: float) -> None:
        self.setValue(round(share * self.maximum()))
