"""Switching the stage between turtle match and Stack. Each keeps its state meanwhile."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from turtlebox.common.text import tr
from turtlebox.console.live.page import LivePage
from turtlebox.console.widgets.basic import card, label
from turtlebox.console.widgets.controls import button, has_focus
from turtlebox.console.window.host import Host
from turtlebox.control.presentation import Moment
from turtlebox.control.scene import Cue

if TYPE_CHECKING:
    from turtlebox.stack.control.session import StackSession


class Games(QObject):
    """Stack's panel takes the place of the play panel. It is loaded when first wanted."""

    def __init__(self, host: Host) -> None:
        super().__init__(host.window)
        self.stack_is_on = False
        self.session: StackSession | None = None
        self._host = host
        self._card: QWidget | None = None
        # A pack opened by a hotkey or a bot must be seen.
        host.controller.playback.cued.connect(self._return_to_turtles)

    @property
    def panel(self) -> QWidget:
        """The panel of the game that is on stage."""
        return self._card if self._card and self.stack_is_on else self._live.play

    def move_to(self, live: LivePage) -> None:
        """Go on in a Live page that has just been built."""
        self._live, self._card = live, None
        if self.stack_is_on:
            self._show()

    def switch(self, on: bool) -> None:
        self.show_stack(on)
        self._host.show_page("live")

    def show_stack(self, on: bool) -> None:
        if on == self.stack_is_on:
            return
        if on:
            self._host.controller.stand_by()
        # Hiding the panel would pass the focus to a button that Space presses.
        if has_focus(self.panel):
            self._live.buy.setFocus()
        self.stack_is_on = on
        self._show()

    def _show(self) -> None:
        on, session = self.stack_is_on, self.session or self._load_stack()
        self._card = self._card or self._add_card(session)
        self._live.play.setHidden(on)
        self._card.setVisible(on)
        session.set_active(on)
        for view in (self._live.preview, self._host.services.stage_window.view):
            view.set_renderer(self._renderer if on else None)

    def _return_to_turtles(self, cue: Cue) -> None:
        if cue.transition.moment is not Moment.TOP_UP:
            self.show_stack(False)

    def _load_stack(self) -> "StackSession":
        from turtlebox.stack.control.session import StackSession
        from turtlebox.stack.stage.renderer import StackRenderer

        host = self._host
        session = StackSession(host.controller.folder, host.settings, host.controller.clock)
        self.session = session
        session.setParent(self)
        session.sounded.connect(self._host.services.sounds.play)
        session.said.connect(self._host.notice.show_refusal)
        self._host.services.chat.voted.connect(session.vote)
        self._renderer = StackRenderer(session)
        return session

    def _add_card(self, session: "StackSession") -> QWidget:
        from turtlebox.stack.console.panel import StackPanel

        panel, leave = StackPanel(session), partial(self.switch, False)
        back = button(tr("Back to turtle match"), leave, "", "unbox", object_name="leaveStack")
        made = card(label(tr("Stack"), "title"), panel, None, back)
        made.setFocusProxy(panel)
        self._live.game_slot.addWidget(made)
        return made
