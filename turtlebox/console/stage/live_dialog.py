"""A dialog whose controls are settings: a change applies at once, and shows in every control."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from turtlebox.common.settings import Section, Settings
from turtlebox.console.widgets.dialog import Dialog


class LiveDialog(Dialog):
    """Subclasses build their controls, then call `refresh`.

    Connect only signals that the user causes, such as `clicked`, so that `refresh` changes nothing.
    """

    def __init__(self, title: str, settings: Settings, parent: QWidget | None) -> None:
        super().__init__(title, parent)
        self.settings = settings
        self._checkbox_updates: list[Callable[[], None]] = []
        settings.changed.connect(self.refresh)

    def refresh(self) -> None:
        """Make the controls show the settings."""
        for update in self._checkbox_updates:
            update()

    def change(self, kind: type[Section], **changes: object) -> None:
        """If the change cannot be saved, says why and puts the control back."""
        with self.reporting():
            self.settings.update(kind, **changes)
        self.refresh()

    def checkbox(self, text: str, kind: type[Section], field: str) -> QCheckBox:
        box = QCheckBox(text)
        box.setObjectName(field)
        box.clicked.connect(lambda: self.change(kind, **{field: box.isChecked()}))
        self._checkbox_updates.append(
            lambda: box.setChecked(getattr(self.settings.get(kind), field))
        )
        return box


class Choice(QComboBox):
    """A list of named values. Qt's own item data would turn tuples into lists."""

    def __init__(self, name: str, chosen: Callable[[object], None]) -> None:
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
