"""Short messages for the stage's strip, which take turns."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from turtlebox.control.scene import Message, OrderView

_SECONDS, _ANSWER_SECONDS = 3.5, 7
_MAX_MESSAGES = 4
_MAX_RUN = 3  # Messages without a gap.

# A function is called again when the queue moves, so that a place in it stays true.
Words = str | Callable[[], str]


class Strip(QObject):
    changed = Signal()
    thanked = Signal()  # A thank-you for a new order was added.

    def __init__(self, clock: Callable[[], float]) -> None:
        super().__init__()
        self._clock = clock
        self._lines: list[tuple[Message, Words]] = []
        self._run = 0

    @property
    def messages(self) -> tuple[Message, ...]:
        """The one that is showing, and those that wait."""
        return tuple(message for message, _ in self._current())

    @property
    def full(self) -> bool:
        return len(self.messages) >= _MAX_MESSAGES

    def say(self, words: Words, *, urgent: bool = False) -> None:
        """An urgent message replaces the one showing. Any other is dropped if the strip is full."""
        if urgent or not self.full:
            self._add(words, urgent)
            self.changed.emit()

    def answer(self, words: Words, order: OrderView) -> None:
        """The operator's answer about an order. It is urgent, and stays longer."""
        self._add(words, urgent=True, about=order)
        self.changed.emit()

    def thank(self, words: Words) -> None:
        """As `say`, but leaves it to the sale to announce the change."""
        self._add(words, urgent=False)
        self.thanked.emit()

    def reword(self) -> None:
        lines = self._current()
        self._lines = [(replace(each, text=text_of(words)), words) for each, words in lines]

    def clear(self) -> None:
        self._lines = []

    def _current(self) -> list[tuple[Message, Words]]:
        now = self._clock()
        return [line for line in self._lines if line[0].end > now]

    def _add(self, words: Words, urgent: bool, about: OrderView | None = None) -> None:
        lines, start = self._current(), self._clock()
        new = Message(text_of(words), 0, 0, about), words
        if urgent:
            lines[:1] = [new]
        else:
            start, self._run = (lines[0][0].start, self._run + 1) if lines else (start, 0)
            gap = self._run and self._run % _MAX_RUN == 0
            lines += [(Message("", 0, 0), ""), new] if gap else [new]
        self._lines = []
        for message, each in lines:
            end = start + (_ANSWER_SECONDS if message.about else _SECONDS)
            self._lines.append((replace(message, start=start, end=end), each))
            start = end


def text_of(words: Words) -> str:
    return words if isinstance(words, str) else words()
