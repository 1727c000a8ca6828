"""Short messages for the stage's strip, which take turns."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from turtlebox.control.scene import Message

_SECONDS = 3.5
_MAX_MESSAGES = 4
_MAX_RUN = 3  # Messages without a gap.


class Strip(QObject):
    changed = Signal()
    thanked = Signal()  # A thank-you for a new order was added.

    def __init__(self, clock: Callable[[], float]) -> None:
        super().__init__()
        self._clock = clock
        self._messages: list[Message] = []
        self._run = 0

    @property
    def messages(self) -> tuple[Message, ...]:
        """The one that is showing, and those that wait."""
        now = self._clock()
        return tuple(message for message in self._messages if message.end > now)

    @property
    def full(self) -> bool:
        return len(self.messages) >= _MAX_MESSAGES

    def say(self, text: str, *, urgent: bool = False) -> None:
        """An urgent message replaces the one showing. Any other is dropped if the strip is full."""
        if urgent or not self.full:
            self._add(text, urgent)
            self.changed.emit()

    def thank(self, text: str) -> None:
        """As `say`, but leaves it to the sale to announce the change."""
        self._add(text, urgent=False)
        self.thanked.emit()

    def clear(self) -> None:
        self._messages = []

    def _add(self, text: str, urgent: bool) -> None:
        messages = self.messages
        start, texts = self._clock(), [message.text for message in messages]
        if urgent:
            texts[:1] = [text]
        else:
            start, self._run = (messages[0].start, self._run + 1) if messages else (start, 0)
            texts += ["", text] if self._run and self._run % _MAX_RUN == 0 else [text]
        self._messages = [
            Message(each, start + index * _SECONDS, start + (index + 1) * _SECONDS)
            for index, each in enumerate(texts)
        ]
