"""The parts of a section of Settings, whose controls apply each change at once."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QFrame, QLineEdit, QWidget

from turtlebox.common.settings import Section
from turtlebox.common.text import drop_controls, tr
from turtlebox.console.widgets.basic import (
    MARGIN,
    SPACE,
    Item,
    LabelRole,
    Note,
    card,
    column,
    label,
    pane,
    plain_tip,
    row,
)
from turtlebox.console.widgets.choosers import folder_to_use, usual_folder
from turtlebox.console.widgets.controls import Delay, attempt, button, reporting
from turtlebox.console.widgets.forms import Choice, WholeNumber
from turtlebox.console.widgets.icons import icon
from turtlebox.console.window.host import Host

W = TypeVar("W", bound=QWidget)

_FIELD_WIDTH = 260
_NUMBER_WIDTH = 130
_PATH_WIDTH = 300
_TYPING_PAUSE_MS = 600


class Setting(QFrame):
    """A row with a name and a hint on the left, and controls on the right."""

    def __init__(self, name: str, *controls: QWidget, hint: str = "") -> None:
        super().__init__()
        self.setProperty("role", "setting")
        self.name, self.hint = label(name, wrap=True), Note(hint)
        for control in controls:
            if not isinstance(control, QAbstractButton):
                is_number = isinstance(control, WholeNumber)
                control.setFixedWidth(_NUMBER_WIDTH if is_number else _FIELD_WIDTH)
            if not (control.accessibleName() or control.inherits("QPushButton")):
                control.setAccessibleName(name)
        words = column(self.name, self.hint, gap=1)
        self.setLayout(row((words, 1), row(*controls), gap=MARGIN, margins=(0, 8, 0, 8)))

    def say(self, hint: str, role: LabelRole = "muted") -> None:
        self.hint.say(hint, role)


class PathSetting(Setting):
    """A file or a folder, which she chooses with `pick`, or does without."""

    def __init__(
        self,
        name: str,
        use: Callable[[str | None], object],
        pick: Callable[[QWidget, str, str], Path | None] = folder_to_use,
    ) -> None:
        self.choose = button(tr("Choose…"), self._choose)
        self.clear = button(tr("Stop using it"), lambda: use(None))
        super().__init__(name, self.clear, self.choose)
        self.choose.setAccessibleName(tr("{setting}: choose", setting=name))
        self.clear.setAccessibleName(tr("{setting}: do without", setting=name))
        self._use, self._pick, self._start = use, pick, ""

    def show_path(self, path: str | None, if_none: str, role: LabelRole = "muted") -> None:
        self._start = path or usual_folder("Download")
        self.clear.setVisible(bool(path))
        self.hint.setToolTip(plain_tip(path or ""))
        short = self.fontMetrics().elidedText(path or "", Qt.TextElideMode.ElideLeft, _PATH_WIDTH)
        self.say(short or if_none, "muted" if path else role)

    def _choose(self) -> None:
        if path := self._pick(self, self.name.text(), self._start):
            self._use(str(path))


def group(title: str, *rows: Item, about: str = "") -> QWidget:
    """A card of settings."""
    heading = column(label(title, "heading"), Note(about), gap=1, margins=(0, 0, 0, 8))
    made = card(heading, *rows, gap=0)
    made.setAccessibleName(title)
    if isinstance(rows[-1], Setting) and (layout := made.layout()):
        layout.setContentsMargins(14, 12, 14, 4)  # The row has a margin of its own.
    return made


def switch(turned: Callable[[bool], object] = bool) -> QCheckBox:
    """An on-off switch for a `Setting`. Only a click or a key calls `turned`."""
    made = QCheckBox()
    made.setProperty("role", "switch")
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(attempt(made, lambda: turned(made.isChecked())))
    return made


class Advanced(QWidget):
    """Keeps what few need out of sight until its button is pressed."""

    def __init__(self, *cards: QWidget) -> None:
        super().__init__()
        self.toggle = button(tr("Advanced"), role="flat", icon_name="right", checkable=True)
        self.toggle.toggled.connect(self._unfold)
        self._cards = pane(column(*cards, gap=SPACE))
        self.setLayout(column(row(self.toggle, None), self._cards))
        self._cards.hide()

    def _unfold(self, open: bool) -> None:
        self.toggle.setIcon(icon("down" if open else "right"))
        self._cards.setVisible(open)


class Form(QWidget):
    """A section. Make its controls with the methods here, and end with `fill`.

    Connect only signals that the operator causes, such as `clicked`, so that `refresh` changes
    nothing. The page keeps `beside` and `below` in sight while the section scrolls.
    """

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self.settings = host.settings
        self.beside: QWidget | None = None
        self.below: QWidget | None = None
        self._updates: list[Callable[[], None]] = []
        self.settings.changed.connect(self.refresh)

    def fill(self, *cards: Item) -> None:
        self.body = column(*cards, gap=SPACE)
        self.setLayout(self.body)
        self.refresh()

    def on_refresh(self, update: Callable[[], None]) -> None:
        self._updates.append(update)

    def refresh(self) -> None:
        """Make the controls show the settings."""
        for update in self._updates:
            update()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """After each command the controls show the settings, so a refusal puts one back."""
        with reporting(self.parent() or self.host.window):
            yield
        self.refresh()

    def change(self, kind: type[Section], **changes: object) -> None:
        with self.reporting():
            self.settings.update(kind, **changes)

    def switch(self, kind: type[Section], field: str) -> QCheckBox:
        box = switch(lambda on: self.settings.update(kind, **{field: on}))
        return self._bind(box, kind, field, box.setChecked)

    def choice(
        self, kind: type[Section], field: str, names: Mapping[Any, str] | None = None
    ) -> Choice:
        """Without `names`, the caller keeps its items up to date."""
        box = Choice(items=names, chosen=lambda value: self.change(kind, **{field: value}))
        return self._bind(box, kind, field, box.set_value)

    def number(self, kind: type[Section], field: str, suffix: str = "") -> WholeNumber:
        limits = _declared(kind, field)
        box = WholeNumber("", limits.ge, limits.ge, limits.le)
        box.setSuffix(suffix)
        box.setKeyboardTracking(False)
        box.valueChanged.connect(lambda value: self.change(kind, **{field: value}))
        return self._bind(box, kind, field, lambda value: box.setValue(round(value)))

    def text(self, kind: type[Section], field: str, placeholder: str) -> QLineEdit:
        def typed() -> str:
            return drop_controls(edit.text()).strip()[: edit.maxLength()]

        def save() -> None:
            pause.stop()
            self.change(kind, **{field: typed()})

        def show(stored: str) -> None:
            if stored != typed() and not pause.isActive():
                edit.setText(stored)

        edit = QLineEdit(placeholderText=placeholder, maxLength=_declared(kind, field).max_length)
        # Not at every key: each change repaints the whole stage, which may be on air.
        pause = Delay(edit, _TYPING_PAUSE_MS, save)
        edit.textEdited.connect(lambda: pause.start())
        edit.editingFinished.connect(save)
        return self._bind(edit, kind, field, show)

    def _bind(self, control: W, kind: type[Section], field: str, show: Callable[[Any], None]) -> W:
        def update() -> None:
            with QSignalBlocker(control):
                show(getattr(self.settings.get(kind), field))

        control.setObjectName(field)
        self.on_refresh(update)
        return control


def _declared(kind: type[Section], field: str) -> Any:
    """The limits that a setting is annotated with."""
    return get_type_hints(kind, include_extras=True)[field].__metadata__[0]
