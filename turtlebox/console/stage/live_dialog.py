"""A dialog whose controls are settings: a change applies at once, and shows in every control."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from turtlebox.common.settings import Section, Settings
from turtlebox.common.text import drop_controls
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import WholeNumber

W = TypeVar("W", bound=QWidget)

_TYPING_PAUSE_MS = 600


class LiveDialog(Dialog):
    """Subclasses build their controls, then call `refresh`.

    Connect only signals that the user causes, such as `clicked`, so that `refresh` changes nothing.
    """

    def __init__(self, title: str, settings: Settings, parent: QWidget | None) -> None:
        super().__init__(title, parent)
        self.settings = settings
        self._updates: list[Callable[[], None]] = []
        settings.changed.connect(self.refresh)

    def on_refresh(self, update: Callable[[], None]) -> None:
        self._updates.append(update)

    def refresh(self) -> None:
        """Make the controls show the settings."""
        for update in self._updates:
            update()

    def change(self, kind: type[Section], **changes: object) -> None:
        """If the change cannot be saved, says why and puts the control back."""
        with self.reporting():
            self.settings.update(kind, **changes)
        self.refresh()

    def checkbox(self, text: str, kind: type[Section], field: str) -> QCheckBox:
        box = QCheckBox(text)
        box.clicked.connect(lambda: self.change(kind, **{field: box.isChecked()}))
        return self._bind(box, kind, field, box.setChecked)

    def choice(self, kind: type[Section], field: str, names: Mapping[Any, str]) -> "Choice":
        box = Choice(field, lambda value: self.change(kind, **{field: value}))
        return self._bind(box, kind, field, partial(box.set_items, names.items()))

    def percent_field(self, kind: type[Section], field: str, maximum: int) -> QSpinBox:
        box = WholeNumber("", 0, 0, maximum)
        box.setSuffix("%")
        box.setKeyboardTracking(False)
        box.valueChanged.connect(lambda value: self.change(kind, **{field: value}))
        return self._bind(box, kind, field, box.setValue)

    def text_field(
        self, kind: type[Section], field: str, length: int, placeholder: str
    ) -> QLineEdit:
        """`refresh` leaves it alone, since the stored text lacks a space that was just typed."""
        edit = QLineEdit(getattr(self.settings.get(kind), field), placeholderText=placeholder)
        edit.setObjectName(field)
        edit.setMaxLength(length)
        edit.setMinimumWidth(250)

        def save() -> None:
            self.change(kind, **{field: drop_controls(edit.text()).strip()[:length]})

        # Not at every key: each change repaints the whole stage, which may be on air.
        pause = QTimer(edit, singleShot=True, interval=_TYPING_PAUSE_MS)
        pause.timeout.connect(save)
        edit.textEdited.connect(lambda: pause.start())
        self.finished.connect(lambda: save() if pause.isActive() else None)
        return edit

    def _bind(self, control: W, kind: type[Section], field: str, show: Callable[[Any], None]) -> W:
        def update() -> None:
            with QSignalBlocker(control):
                show(getattr(self.settings.get(kind), field))

        control.setObjectName(field)
        self.on_refresh(update)
        return control


class Choice(QComboBox):
    """A list of named values. Qt's own item data would turn tuples into lists."""

    def __init__(self, name: str, chosen: Callable[[Any], object]) -> None:
        super().__init__()
        self._values: list[object] = []
        self.setObjectName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(20)
        self.activated.connect(lambda index: chosen(self._values[index]))

    def set_items(self, names: Iterable[tuple[object, str]], current: object) -> None:
        offered = dict(names)
        texts = [self.itemText(index) for index in range(self.count())]
        if texts != list(offered.values()):
            self.clear()
            self.addItems(list(offered.values()))
        self._values = list(offered)
        self.setCurrentIndex(self._values.index(current))
