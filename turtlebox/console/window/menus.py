"""The menu bar, built from the groups of actions that the features declare."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from turtlebox.common.text import tr
from turtlebox.console.widgets.notice import Notice
from turtlebox.console.window.actions import Action, Menu, MenuGroup


class MenuBar(QMenuBar):
    order_menu_opening = Signal(QMenu)  # What a listener adds stays until the next opening.

    def __init__(self, notice: Notice) -> None:
        super().__init__()
        self._notice = notice
        self._menus: dict[Menu, QMenu] = {}
        self._checks: list[tuple[QAction, Callable[[], bool]]] = []

    def build(self, groups: Iterable[MenuGroup]) -> None:
        """Replace the menus. Groups appear in the order given."""
        self.clear()
        for old in self._menus.values():
            old.deleteLater()
        titles = {
            Menu.FILE: tr("&File"),
            Menu.PLAY: tr("&Play"),
            Menu.ORDER: tr("&Order"),
            Menu.STAGE: tr("&Stage"),
            Menu.RULES: tr("&Rules"),
            Menu.VIEW: tr("&View"),
            Menu.HELP: tr("&Help"),
        }
        self._menus = {key: QMenu(title, self) for key, title in titles.items()}
        self._checks = []
        for group in groups:
            menu = self._menus[group.menu]
            if group.submenu:
                menu = menu.addMenu(group.submenu)
            elif not menu.isEmpty():
                menu.addSeparator()
            for action in group.actions:
                self._add(menu, action)
        for menu in self._menus.values():
            menu.aboutToShow.connect(self._update_checks)
            self.addMenu(menu)
        orders = self._menus[Menu.ORDER]
        orders.aboutToShow.connect(partial(self._refill, orders, len(orders.actions())))

    def _add(self, menu: QMenu, action: Action) -> None:
        item = menu.addAction(action.text)
        item.setShortcut(QKeySequence(action.key))
        item.setAutoRepeat(False)
        item.triggered.connect(partial(self._run, action.run))
        if action.checked:
            item.setCheckable(True)
            self._checks.append((item, action.checked))

    def _refill(self, menu: QMenu, declared: int) -> None:
        for item in menu.actions()[declared:]:
            menu.removeAction(item)
            item.deleteLater()
        menu.addSeparator()
        self.order_menu_opening.emit(menu)

    def _update_checks(self) -> None:
        for item, checked in self._checks:
            item.setChecked(checked())

    def _run(self, run: Callable[[], object]) -> None:
        with self._notice.reporting():
            run()
