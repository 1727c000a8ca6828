"""The menu bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from turtlebox.common.errors import NotNowError
from turtlebox.common.language import LANGUAGE_NAMES, Language, current_language, set_language
from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.window.dialog_launcher import DialogLauncher
from turtlebox.console.window.settings import ConsoleSettings
from turtlebox.control.auto_play import Pace
from turtlebox.control.settings import Preferences
from turtlebox.stage.audio.sounds import AudioSettings

if TYPE_CHECKING:
    from turtlebox.console.window.main_window import Console


T = TypeVar("T")


class Menus(QObject):
    def __init__(self, console: "Console") -> None:
        super().__init__(console)
        self.open = DialogLauncher(console)
        self._console = console
        self._controller = console.services.controller
        self._menus: list[QMenu] = []
        self._ticks: list[tuple[QAction, Callable[[], bool]]] = []

    def build(self) -> None:
        """Make the menus anew, in the current language."""
        bar = self._console.menuBar()
        bar.clear()
        for old in self._menus:
            old.deleteLater()
        self._menus, self._ticks = [], []
        for title, fill in (
            (tr("&File"), self._file),
            (tr("&Play"), self._play),
            (tr("&Order"), self._order),
            (tr("&Stage"), self._stage),
            (tr("&Rules"), self._house),
            (tr("&View"), self._view),
            (tr("&Help"), self._help),
        ):
            menu = QMenu(title, bar)
            menu.aboutToShow.connect(self._tick)
            bar.addMenu(menu)
            fill(menu)
            self._menus.append(menu)

    def _file(self, menu: QMenu) -> None:
        self._add(menu, tr("Import orders") + "…", self.open.import_orders, "Ctrl+I")
        self._add(menu, tr("Import from the clipboard") + "…", self._paste_orders, "Ctrl+Shift+V")
        self._add(menu, tr("Export the listed orders") + "…", self._console.ledger.export)
        self._add(menu, tr("Packing list") + "…", self.open.packing, "Ctrl+P")
        menu.addSeparator()
        self._add(menu, tr("Backup and restore") + "…", self.open.backups)
        self._add(menu, tr("Check the ledger") + "…", self.open.check)
        menu.addSeparator()
        self._add(menu, tr("Quit"), self._console.close, "Ctrl+Q")

    def _play(self, menu: QMenu) -> None:
        controller, games = self._controller, self._console.games
        self._switch(
            menu,
            tr("Real bags"),
            lambda: controller.settings.get(Preferences).real_bags,
            self._real_bags,
            "Ctrl+R",
        )
        self._switch(
            menu,
            tr("Run the whole queue"),
            lambda: controller.auto.pace is Pace.QUEUE,
            lambda on: controller.auto.run_queue() if on else controller.auto.pause(),
        )
        self._choice(
            menu.addMenu(tr("Pause between buyers")),
            {float(pause): tr("{n} seconds", n=pause) for pause in (2, 5, 10, 20, 30, 60)},
            lambda: controller.settings.get(Preferences).pause_between_buyers,
            lambda pause: controller.settings.update(Preferences, pause_between_buyers=pause),
        )
        menu.addSeparator()
        self._switch(
            menu, tr("Play Stack in the break"), lambda: games.stack_is_on, self._stack, "Ctrl+G"
        )
        menu.addSeparator()
        self._add(menu, tr("Stream summary") + "…", self.open.summary)
        self._add(menu, tr("End the stream") + "…", self._ask_to_end_stream)

    def _order(self, menu: QMenu) -> None:
        edit = self._add(menu, tr("Edit the order on stage") + "…", self._edit_staged, "Ctrl+E")

        def refill() -> None:
            for action in menu.actions():
                if action is not edit:
                    menu.removeAction(action)
                    action.deleteLater()
            if number := self._console.chosen_order():
                menu.addSeparator()
                self._run(partial(self._console.orders.fill, menu, number))
            else:
                menu.addAction(tr("Select an order for more")).setEnabled(False)

        menu.aboutToShow.connect(refill)

    def _stage(self, menu: QMenu) -> None:
        window = self._console.services.stage_window
        name = tr("Stage window for streaming")
        self._switch(menu, name, lambda: window.is_open, self._turn_stage, "Ctrl+T")
        self._add(menu, tr("Stage settings") + "…", self.open.stage)
        menu.addSeparator()
        self._add(menu, tr("Sound") + "…", self.open.sound)
        self._setting(menu, tr("Mute"), AudioSettings, "muted", "Ctrl+Shift+M")
        menu.addSeparator()
        self._add(menu, tr("Overlay and remote control") + "…", self.open.remote)

    def _house(self, menu: QMenu) -> None:
        self._add(menu, tr("House rules") + "…", self.open.rules)
        self._add(menu, tr("Odds") + "…", self.open.odds)
        self._add(menu, tr("Prices and costs") + "…", self.open.prices)
        self._add(menu, tr("Rule card") + "…", self.open.rule_card)
        menu.addSeparator()
        self._add(menu, tr("Verify a receipt") + "…", self.open.verify)

    def _view(self, menu: QMenu) -> None:
        console, settings = self._console, self._controller.settings
        self._setting(menu, tr("Hide all money"), Preferences, "hide_money", "Ctrl+Shift+H")
        self._switch(
            menu,
            tr("Compact console"),
            lambda: settings.get(ConsoleSettings).compact,
            console.set_compact,
            "Ctrl+K",
        )
        self._setting(menu, tr("Keep the console on top"), ConsoleSettings, "on_top")
        self._add(menu, tr("Reset the layout"), console.reset_layout)
        menu.addSeparator()
        schemes = {
            "system": tr("Light or dark as the system"),
            "light": tr("Light"),
            "dark": tr("Dark"),
        }
        self._choice(
            menu,
            schemes,
            lambda: settings.get(ConsoleSettings).scheme,
            lambda to: settings.update(ConsoleSettings, scheme=to),
        )
        menu.addSeparator()
        self._choice(menu, LANGUAGE_NAMES, current_language, self._set_language)

    def _help(self, menu: QMenu) -> None:
        self._add(menu, tr("How to play") + "…", partial(self.open.help, 0), "F1")
        self._add(menu, tr("Keys") + "…", partial(self.open.help, 1))
        self._add(menu, tr("Open the data folder"), self.open.data_folder)
        self._add(menu, tr("About Turtlebox") + "…", partial(self.open.help, 2))

    # What items do

    def _paste_orders(self) -> None:
        self.open.import_orders().load_text(QApplication.clipboard().text())

    def _turn_stage(self, on: bool) -> None:
        if on:
            self._console.services.stage_window.set_open(True)
        else:
            self._console.ask_to_close_stage()

    def _real_bags(self, on: bool) -> None:
        self._controller.settings.update(Preferences, real_bags=on)
        self._console.notice.show_message(
            tr("Orders that have not begun are played with real bags.")
            if on
            else tr("Orders that have not begun are simulated.")
        )

    def _stack(self, on: bool) -> None:
        self._console.games.put_stack_on(on)
        self._console.return_to_keys()

    def _edit_staged(self) -> None:
        if self._controller.playback.committed_order is None:
            raise NotNowError(tr("Nobody is on stage."))
        self._console.orders.edit(self._controller.playback.committed_order.number)

    def _ask_to_end_stream(self) -> None:
        question = tr("End this stream? Waiting orders carry over to the next one.")
        ask(self._console, question, tr("End the stream"), partial(self._run, self._end_stream))

    def _end_stream(self) -> None:
        stream = self._controller.ledger.stream
        self._controller.orders.end_stream()
        self.open.summary(stream)

    def _set_language(self, language: Language) -> None:
        set_language(language)
        self._controller.settings.update(Preferences, language=language)
        self._controller.playback.changed.emit()

    # Kinds of item

    def _add(self, menu: QMenu, text: str, act: Callable[[], object], key: str = "") -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(key))
        action.setAutoRepeat(False)
        action.triggered.connect(partial(self._run, act))
        return action

    def _switch(
        self,
        menu: QMenu,
        text: str,
        is_on: Callable[[], bool],
        turn: Callable[[bool], object],
        key: str = "",
    ) -> None:
        action = self._add(menu, text, lambda: turn(not is_on()), key)
        action.setCheckable(True)
        self._ticks.append((action, is_on))

    def _setting(
        self, menu: QMenu, text: str, kind: type[Section], field: str, key: str = ""
    ) -> None:
        settings = self._controller.settings
        self._switch(
            menu,
            text,
            lambda: getattr(settings.get(kind), field),
            lambda on: settings.update(kind, **{field: on}),
            key,
        )

    def _choice(
        self,
        menu: QMenu,
        names: dict[T, str],
        current: Callable[[], T],
        choose: Callable[[T], object],
    ) -> None:
        def add(value: T) -> None:
            self._switch(menu, names[value], lambda: current() == value, lambda _: choose(value))

        for value in names:
            add(value)

    def _tick(self) -> None:
        for action, is_on in self._ticks:
            action.setChecked(is_on())

    def _run(self, act: Callable[[], object]) -> None:
        with self._console.notice.reporting():
            act()
