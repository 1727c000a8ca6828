"""The Settings page: a list of sections, each built when it is first shown."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from turtlebox.common.text import tr
from turtlebox.console.rules.section import RulesSection
from turtlebox.console.settings.advanced import AdvancedSection
from turtlebox.console.settings.backups import BackupSection
from turtlebox.console.settings.chat import ChatSection
from turtlebox.console.settings.form import Form
from turtlebox.console.settings.general import GeneralSection
from turtlebox.console.settings.keys import KeysSection
from turtlebox.console.settings.orders import OrdersSection
from turtlebox.console.settings.sound import SoundSection
from turtlebox.console.settings.stage import StageSection
from turtlebox.console.widgets.basic import MARGIN, SPACE, column, label, pane, row, stack
from turtlebox.console.widgets.icons import icon
from turtlebox.console.widgets.page import Page, scrolling
from turtlebox.console.window.host import Host

_MAX_WIDTH = 1340  # Past this, a row's control is too far from its name.
_LIST_WIDTH = 190
_NARROW, _ICONS_ONLY = 1100, 42  # In a narrow page the list gives its room to the section.


def _sections() -> dict[str, tuple[str, str, Callable[[Host], Form]]]:
    """Each section's title, icon and class, by its key."""
    return {
        "rules": (tr("Rules and prices"), "gift", RulesSection),
        "stage": (tr("Stage"), "picture", StageSection),
        "sound": (tr("Sound"), "sound", SoundSection),
        "obs": (tr("OBS and overlay"), "screen", _obs_section),
        "chat": (tr("Chat"), "chat", ChatSection),
        "keys": (tr("Hotkeys"), "keyboard", KeysSection),
        "orders": (tr("Orders and labels"), "print", OrdersSection),
        "camera": (tr("Camera"), "camera", _camera_section),
        "backups": (tr("Backups"), "save", BackupSection),
        "general": (tr("General"), "sliders", GeneralSection),
        "advanced": (tr("Advanced"), "receipt", AdvancedSection),
    }


def _obs_section(host: Host) -> Form:
    from turtlebox.console.settings.obs import ObsSection  # Its client takes long to import.

    return ObsSection(host)


def _camera_section(host: Host) -> Form:
    from turtlebox.camera.console.section import CameraSection

    return CameraSection(host)


class SettingsPage(Page):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._keys = list(_sections())
        self._built: dict[str, tuple[Form, QWidget]] = {}  # A section, and its frame.
        self.list = QListWidget()
        self.list.setProperty("role", "sections")
        self.list.setAccessibleName(tr("Sections"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setIconSize(QSize(18, 18))
        for title, icon_name, _ in _sections().values():
            item = QListWidgetItem(icon(icon_name), f"  {title}", self.list)
            item.setSizeHint(QSize(0, 38))
            item.setToolTip(title)
        self._frames = stack()
        content = pane(row(self.list, self._frames, gap=MARGIN))
        content.setMaximumWidth(_MAX_WIDTH)
        self.fill(row(None, (content, 1), None, gap=0))
        self.list.itemSelectionChanged.connect(self._turn)

    @property
    def section(self) -> Form:
        self.reveal(self.place())
        return self._built[self.place()][0]

    def place(self) -> str:
        return self._keys[max(0, self.list.currentRow())]

    def reveal(self, target: str) -> None:
        self.list.setCurrentRow(self._keys.index(target if target in self._keys else self.place()))

    def showEvent(self, event: QShowEvent) -> None:
        # Later, since `reveal` may be about to name another section than the first.
        QTimer.singleShot(0, self, lambda: self.reveal(self.place()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.list.setFixedWidth(_LIST_WIDTH if self.width() >= _NARROW else _ICONS_ONLY)

    def _turn(self) -> None:
        key = self.place()
        if key not in self._built:
            title, _, build = _sections()[key]
            section = build(self._host)
            self._built[key] = section, _framed(title, section)
            self._frames.addWidget(self._built[key][1])
        self._frames.setCurrentWidget(self._built[key][1])


def _framed(title: str, section: Form) -> QWidget:
    content = pane(column(section, None, gap=0, margins=(0, 0, 4, SPACE)))
    middle = row(scrolling(content), *filter(None, [section.beside]))
    below = filter(None, [section.below])
    return pane(column(label(title, "title"), (middle, 1), *below, gap=SPACE))
