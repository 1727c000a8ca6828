"""The console's saved size, its compact form and its colour scheme."""

from collections.abc import Callable

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QSplitter, QStackedWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.style import apply_style
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup, setting_switch, switch
from turtlebox.console.window.settings import ConsoleSettings

COLUMN_WIDTHS = (340, 384, 524)

_FULL_SIZE = (1280, 680)
_COMPACT_SIZE = (400, 680)
_TITLE_BAR = 32


class WindowLayout(QObject):
    """`fit` gets the height that the window is about to have, before it is resized."""

    applied = Signal()

    def __init__(self, host: Host, columns: QSplitter, fit: Callable[[int], None]) -> None:
        super().__init__(host.window)
        self._host = host
        self._window = host.window
        self._settings = host.controller.settings
        self._columns = columns
        self._fit = fit
        self._current = self._settings.get(ConsoleSettings)
        self._save_timer = QTimer(self, singleShot=True, interval=1500)
        self._save_timer.timeout.connect(self.save)
        columns.splitterMoved.connect(self.save_soon)
        self._settings.changed.connect(self._follow_settings)
        QApplication.styleHints().colorSchemeChanged.connect(self.restyle)

    @property
    def compact(self) -> bool:
        return self._current.compact

    def menu_group(self) -> MenuGroup:
        actions = [
            switch(tr("Compact console"), lambda: self.compact, self.set_compact, "Ctrl+K"),
            setting_switch(
                tr("Keep the console on top"), self._settings, ConsoleSettings, "on_top"
            ),
            Action(tr("Reset the layout"), self._reset),
        ]
        return MenuGroup(Menu.VIEW, actions)

    def set_compact(self, compact: bool) -> None:
        self.save()
        self._settings.update(ConsoleSettings, compact=compact)

    def restyle(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        apply_style(app, self._current.scheme)

    def apply(self) -> None:
        window, current = self._window, self._current
        window.setWindowState(Qt.WindowState.WindowNoState)
        for side in (0, 2):
            if part := self._columns.widget(side):
                part.setVisible(not current.compact)
        self.applied.emit()
        self._fit(0)
        # Qt must recompute the minimum size before the window can shrink.
        self._columns.refresh()
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        for each in (self._columns.parentWidget(), window.findChild(QStackedWidget), window):
            layout = each.layout() if each else None
            assert layout
            layout.invalidate()
            layout.activate()
        saved = current.compact_geometry if current.compact else current.geometry
        if not window.restoreGeometry(QByteArray.fromBase64(saved.encode())):
            width, height = _COMPACT_SIZE if current.compact else _FULL_SIZE
            available = window.screen().availableGeometry()
            window.resize(
                min(width, available.width()), min(height, available.height() - _TITLE_BAR)
            )
        self._fit(window.height())
        if not current.compact:
            self._columns.setSizes(list(current.columns) or self._default_columns())
        self._apply_on_top()

    def save_soon(self) -> None:
        self._save_timer.start()

    def save(self) -> None:
        self._save_timer.stop()
        geometry = bytes(self._window.saveGeometry().toBase64().data()).decode()
        with self._host.notice.reporting():
            if self.compact:
                self._settings.update(ConsoleSettings, compact_geometry=geometry)
            else:
                columns = tuple(self._columns.sizes())
                self._settings.update(ConsoleSettings, geometry=geometry, columns=columns)

    def _default_columns(self) -> list[int]:
        """In a narrow window the preview gives way first."""
        preview, controls, ledger = COLUMN_WIDTHS
        rest = self._window.width() - controls
        preview = max(min(preview, rest - ledger), 1)
        return [preview, controls, rest - preview]

    def _reset(self) -> None:
        current = self._current
        self._settings.save(ConsoleSettings(scheme=current.scheme, letter_keys=current.letter_keys))
        self.apply()

    def _follow_settings(self) -> None:
        was, self._current = self._current, self._settings.get(ConsoleSettings)
        if was.scheme != self._current.scheme:
            self.restyle()
        if was.compact != self.compact:
            self.apply()
        elif was.on_top != self._current.on_top:
            self._apply_on_top()

    def _apply_on_top(self) -> None:
        window, flag = self._window, Qt.WindowType.WindowStaysOnTopHint
        if bool(window.windowFlags() & flag) != self._current.on_top:
            visible = window.isVisible()
            window.setWindowFlag(flag, self._current.on_top)
            window.setVisible(visible)  # A new flag hides the window.
