"""Switching the stage between turtle match and Stack. Each keeps its state meanwhile."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import Card, button, has_focus
from turtlebox.console.window.actions import Action, Host, switch
from turtlebox.control.presentation import Moment
from turtlebox.control.scene import Cue
from turtlebox.stage.view import StageView

if TYPE_CHECKING:
    from turtlebox.stack.control import StackSession


class _StackCard(Card):
    def __init__(self, panel: QWidget, leave: Callable[[], None]) -> None:
        super().__init__()
        self._back = button(clicked=leave, icon_name="unbox")
        self._back.setObjectName("leaveStack")
        self.fill(panel, self._back)
        self.setFocusProxy(panel)
        self.retranslate()

    def retranslate(self) -> None:
        self._back.setText(tr("Back to turtle match"))


class Games(QObject):
    """Stack's panel takes the place of `play`, in `slot`. It is loaded when first wanted."""

    switched = Signal()

    def __init__(self, host: Host, preview: StageView, play: QWidget, slot: QBoxLayout) -> None:
        super().__init__(play)
        self.stack_is_on = False
        self.session: StackSession | None = None
        self._host = host
        self._views = (preview, host.services.stage_window.view)
        self._play = play
        self._slot = slot
        # A pack opened by a hotkey or a bot must be seen.
        host.controller.playback.cued.connect(self._return_to_turtles)

    @property
    def panel(self) -> QWidget:
        """The panel of the game that is on stage."""
        return self._card if self.stack_is_on else self._play

    def menu_action(self) -> Action:
        return switch(
            tr("Play Stack in the break"), lambda: self.stack_is_on, self._switch, "Ctrl+G"
        )

    def show_stack(self, on: bool) -> None:
        if on == self.stack_is_on:
            return
        session = self.session or self._load_stack()
        if on:
            self._host.controller.stand_by()
        # Hiding the panel would pass the focus to a widget where typed letters open packs.
        if has_focus(self.panel):
            self._host.window.setFocus()
        self.panel.hide()
        self.stack_is_on = on
        self.panel.show()
        session.set_active(on)
        for view in self._views:
            view.set_renderer(self._renderer if on else None)
        self.switched.emit()

    def _return_to_turtles(self, cue: Cue) -> None:
        if cue.transition.moment is not Moment.TOP_UP:
            self.show_stack(False)

    def _switch(self, on: bool) -> None:
        self.show_stack(on)
        self._host.focus_released.emit()

    def _load_stack(self) -> "StackSession":
        from turtlebox.stack.console.panel import StackPanel
        from turtlebox.stack.control import StackSession
        from turtlebox.stack.stage.renderer import StackRenderer

        controller = self._host.controller
        self.session = session = StackSession(
            controller.folder, controller.settings, controller.clock
        )
        session.setParent(self)
        session.sounded.connect(self._host.services.sounds.play)
        session.said.connect(self._host.notice.show_refusal)
        self._host.services.chat.voted.connect(session.vote)
        self._renderer = StackRenderer(session)
        self._card = _StackCard(StackPanel(session), lambda: self._switch(False))
        self._slot.addWidget(self._card)
        return session
