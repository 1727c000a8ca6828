"""The words that viewers can say in chat."""

from msgspec.structs import asdict
from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, Setting, group
from turtlebox.console.widgets.basic import button, column
from turtlebox.inputs.chat.reader import Verb, check_words
from turtlebox.inputs.chat.settings import ChatSettings, Words


def _verb_texts() -> dict[Verb, tuple[str, str]]:
    return {
        Verb.WISH: (tr("Wish"), tr("Then a colour, and perhaps a lucky number")),
        Verb.NUMBER: (tr("Lucky number"), tr("Then up to 8 digits")),
        Verb.CLAIM: (tr("Claim an order"), tr("Then the last digits of the shop's order number")),
        Verb.ME: (tr("Ask"), tr("The stage shows their place, or their last haul")),
        Verb.JOIN: (tr("Join"), tr("Queues a free game. A wish may follow.")),
        Verb.LEAVE: (tr("Leave the queue"), tr("Gives up a waiting free game")),
        Verb.OVER: (tr("Guess over"), tr("The next haul will be above its median")),
        Verb.UNDER: (tr("Guess under"), tr("The next haul will be below its median")),
        Verb.VOTE: (tr("Vote in Stack"), ""),
    }


def verb_label(verb: Verb) -> str:
    return _verb_texts()[verb][0]


class CommandWords(QWidget):
    def __init__(self, form: Form) -> None:
        super().__init__()
        self._settings, self._reporting = form.settings, form.reporting
        self.fields: dict[str, QLineEdit] = {}
        rows = []
        for name, words in asdict(self._settings.get(ChatSettings).words).items():
            title, meaning = _verb_texts()[Verb(name)]
            field = self.fields[name] = QLineEdit(words, maxLength=100, placeholderText=tr("Off"))
            field.editingFinished.connect(self._save)
            rows.append(Setting(title, field, hint=meaning))
        self.defaults = button(tr("Restore the default words"), self._restore)
        about = tr(
            "A command is the whole message. Put commas between a command's words, or clear them"
            " to switch it off. While Stack is on, a tile's number is a vote."
        )
        rows.append(Setting("", self.defaults))
        self.setLayout(column(group(tr("What viewers can say"), *rows, about=about)))

    def _save(self) -> None:
        words = Words(**{name: field.text() for name, field in self.fields.items()})
        with self._reporting():
            check_words(words)
            self._settings.update(ChatSettings, words=words)

    def _restore(self) -> None:
        for name, words in asdict(Words()).items():
            self.fields[name].setText(words)
        self._save()
