"""The console's one menu. It has what needs a key, or has no place on a page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit

from turtlebox.common.errors import NotNowError
from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.console.live.page import LivePage
from turtlebox.console.playing.prompt import LUCKY_NUMBER_KEY
from turtlebox.console.setup.banner import open_guide
from turtlebox.console.widgets.basic import plain_tip
from turtlebox.console.widgets.controls import Command, Menu
from turtlebox.console.window.games import Games
from turtlebox.console.window.host import Host
from turtlebox.console.window.layout import ConsoleSettings, WindowLayout
from turtlebox.control.play import AutoMode
from turtlebox.control.settings import Preferences
from turtlebox.stage.audio.sounds import AudioSettings


class ConsoleMenu(Menu):
    """An item that cannot run is disabled while the menu is open. Its key then says why."""

    def __init__(self, host: Host, live: LivePage, games: Games, layout: WindowLayout) -> None:
        super().__init__(live, kept=True)
        self.setToolTipsVisible(True)
        self._host = host
        self._live = live
        self._switches: dict[QAction, Callable[[], bool]] = {}
        self._reasons: dict[QAction, Callable[[], str]] = {}
        self._add_orders()
        self.addSeparator()
        self._add_play(games)
        self.addSeparator()
        self._add_view(layout)
        self.addSeparator()
        self._add_help()
        host.window.addActions(self.actions())  # Their keys then work while the menu is closed.
        self.aboutToShow.connect(lambda: self._refresh(is_open=True))
        self.aboutToHide.connect(lambda: self._refresh(is_open=False))

    def _add_orders(self) -> None:
        host = self._host

        def paste() -> None:
            host.open_import().load_text(QApplication.clipboard().text())

        self._add(tr("Import orders") + "…", host.open_import, "Ctrl+I")
        self._add(tr("Import from the clipboard") + "…", paste, "Ctrl+Shift+V")
        self._add(tr("Find a buyer"), partial(self._go_to, self._live.ledger.search), "Ctrl+F")
        lucky_number = partial(self._go_to, self._live.play.prompt.lucky_number)
        self._add(tr("Enter the lucky number"), lucky_number, LUCKY_NUMBER_KEY, self._no_number)
        self._add(tr("Edit the order on stage") + "…", self._edit, "Ctrl+E", self._nobody)
        self._add(tr("Hide the name on stage"), self._hide_name, "Ctrl+Shift+X", self._nobody)

    def _add_play(self, games: Games) -> None:
        host, switch = self._host, self._add_switch
        stage, auto = host.services.stage_window, host.controller.auto
        switch(tr("Stage window"), lambda: stage.is_open, host.open_stage, "Ctrl+T")
        switch(tr("Real bags"), lambda: host.real_bags, host.use_real_bags, "Ctrl+R")
        switch(tr("Run the whole queue"), lambda: auto.mode is AutoMode.QUEUE, host.run_whole_queue)
        switch(tr("Play Stack in the break"), lambda: games.stack_is_on, games.switch, "Ctrl+G")
        self._add_setting(tr("Mute"), AudioSettings, "muted", "Ctrl+Shift+M")
        self._add(tr("End the stream") + "…", host.end_stream)

    def _add_view(self, layout: WindowLayout) -> None:
        self._add_setting(tr("Hide all money"), Preferences, "hide_money", "Ctrl+Shift+H")
        self._add_switch(
            tr("Compact console"), lambda: layout.compact, layout.set_compact, "Ctrl+K"
        )
        self._add_setting(tr("Keep the console on top"), ConsoleSettings, "on_top")
        self._add(tr("Reset the layout"), layout.reset)

    def _add_help(self) -> None:
        host = self._host
        self._add_switch(tr("Rehearse"), lambda: host.rehearsing, host.set_rehearsing)
        self._add(tr("Set-up guide") + "…", partial(open_guide, host))
        self._add(tr("Help") + "…", self._show_help)
        self._add(tr("Quit"), host.window.close, "Ctrl+Q")

    def _add(
        self, text: str, run: Command, key: str = "", why_not: Callable[[], str] = str
    ) -> QAction:
        def run_if_possible() -> None:
            if reason := why_not():
                raise NotNowError(reason)
            run()

        action = self.add(text, run_if_possible)
        action.setShortcut(QKeySequence(key))
        action.setAutoRepeat(False)
        self._reasons[action] = why_not
        return action

    def _add_switch(
        self, text: str, is_on: Callable[[], bool], turn: Callable[[bool], object], key: str = ""
    ) -> None:
        action = self._add(text, lambda: turn(not is_on()), key)
        action.setCheckable(True)
        self._switches[action] = is_on

    def _add_setting(self, text: str, section: type[Section], field: str, key: str = "") -> None:
        def turn(on: bool) -> None:
            self._host.settings.update(section, **{field: on})

        self._add_switch(text, lambda: getattr(self._host.settings.get(section), field), turn, key)

    def _refresh(self, is_open: bool) -> None:
        for action, is_on in self._switches.items():
            action.setChecked(is_on())
        for action, why_not in self._reasons.items():
            reason = why_not() if is_open else ""
            action.setEnabled(not reason)
            action.setToolTip(plain_tip(reason))

    def _nobody(self) -> str:
        return "" if self._host.ledger.on_stage_row else tr("Nobody is on stage.")

    def _no_number(self) -> str:
        if self._live.play.prompt.lucky_number.isVisibleTo(self._live):
            return ""
        return tr("A lucky number is for a simulated order on stage, before its first pack.")

    def _go_to(self, field: QLineEdit) -> None:
        self._host.show_page("live")
        field.setFocus()
        field.selectAll()

    def _edit(self) -> None:
        if row := self._host.ledger.on_stage_row:
            self._host.edit_wanted.emit(row.number)

    def _hide_name(self) -> None:
        if order := self._host.controller.playback.scene.order:  # A replay's, if one is on stage.
            self._host.services.chat.hide_name(self._host.ledger.row(order.number).buyer)

    def _show_help(self) -> None:
        from turtlebox.console.window.help import HelpDialog

        self._host.open(HelpDialog, self._host.controller)
