"""The play buttons, and who is on stage."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QComboBox

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import (
    Card,
    ElidedLabel,
    LabelRole,
    describe,
    icon_button,
    label,
    row,
    set_role,
)
from turtlebox.console.widgets.key_button import KeyButton, key_name
from turtlebox.console.widgets.notice import Notice
from turtlebox.console.widgets.swatches import ColourPad
from turtlebox.control.auto_play import Pace
from turtlebox.control.controller import Controller
from turtlebox.control.scene import OrderView
from turtlebox.control.settings import Preferences
from turtlebox.control.timeline import SPEEDS
from turtlebox.game.order import Status
from turtlebox.inputs.commands import COMMANDS

_SECOND_PRESS_MS = 3000
_ICONS = {
    "unbox": "unbox",
    "next": "next",
    "fill": "fill",
    "auto": "play",
    "pause": "pause",
    "skip": "skip",
    "undo": "undo",
}


class PlayPanel(Card):
    """Buttons follow what has been shown, so their state gives no result away."""

    menu_wanted = Signal(int, QPoint)

    def __init__(self, controller: Controller, notice: Notice) -> None:
        super().__init__()
        self._controller = controller
        self._notice = notice
        self._keys_live = False
        self._last_inputs: tuple[object, ...] = ()
        self._skip_armed = QTimer(self, singleShot=True, interval=_SECOND_PRESS_MS)
        self._skip_armed.timeout.connect(self.retranslate)
        self._armed_for: int | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        self._who, self._state = ElidedLabel("heading"), ElidedLabel()
        self.keys_state = label()
        self._more = icon_button("more", self._want_menu)
        self.buttons = {name: self._button(name, icon) for name, icon in _ICONS.items()}
        self.unbox, self.next, self.fill_up, self.auto, self.pause, self.skip, self.undo = (
            self.buttons.values()
        )
        self.auto.setCheckable(True)
        self.unbox.set_role("primary")
        self.pad = ColourPad()
        self.pad.pressed.connect(self._turtle)
        self.speed = QComboBox()
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.activated.connect(self._set_speed)
        for main in (self.unbox, self.undo, self.next):
            main.setIconSize(QSize(20, 20))
            main.setProperty("main", True)

        heading = row(self._who, self.keys_state, self._more, gap=4)
        state = row(self._state, self.speed)
        main_row = row(self.unbox, self.undo, self.next, gap=6)
        for layout, stretches in ((heading, [1]), (state, [1]), (main_row, [3, 3, 2])):
            for index, stretch in enumerate(stretches):
                layout.setStretch(index, stretch)
        self._small = (self.fill_up, self.auto, self.pause, self.skip)
        self.fill(heading, state, self.pad, main_row, row(*self._small, gap=6))
        controller.playback.changed.connect(self._playback_changed)
        self.retranslate()

    def retranslate(self) -> None:
        armed = self._skip_armed.isActive()
        for name, each in self.buttons.items():
            command = COMMANDS[name]
            text = tr("Again") if armed and each is self.skip else command.label()
            each.set_texts(text, key_name(command.letter), command.tip())
        self.skip.set_role("danger" if armed else "chip")
        describe(self.speed, tr("Speed"), tr("Speed (- and +)"))
        describe(self._more, tr("Edit, top up or void this order"))
        self.setAccessibleName(tr("Play keys"))
        self.pad.retranslate()
        self.show_keys_live(self._keys_live)
        self._refresh()

    def show_keys_live(self, live: bool) -> None:
        self._keys_live = live
        self.keys_state.setText(tr("● Keys live") if live else tr("○ Esc for keys"))
        set_role(self.keys_state, "good" if live else "warning")
        for each in self.findChildren(KeyButton):
            each.show_key_live(live)

    def change_speed(self, steps: int) -> None:
        self._set_speed(min(max(self.speed.currentIndex() + steps, 0), len(SPEEDS) - 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.childAt(event.position().toPoint()) is self.keys_state:
            self.setFocus()

    def _button(self, name: str, icon_name: str) -> KeyButton:
        made = KeyButton(f"{name}Button", icon_name)
        run = self._skip if name == "skip" else partial(COMMANDS[name].run, self._controller)
        made.clicked.connect(partial(self._run, run))
        return made

    def _run(self, command: Callable[[], None]) -> None:
        with self._notice.reporting():
            command()
        self._refresh()

    def _turtle(self, colour: str) -> None:
        self._run(partial(self._controller.play.turtle, colour))

    def _skip(self) -> None:
        order = self._controller.playback.committed_order
        number = order.number if order else None
        if self._skip_armed.isActive() and number == self._armed_for:
            self._skip_armed.stop()
            self._notice.dismiss()
            COMMANDS["skip"].run(self._controller)
        else:
            self._armed_for = number
            self._skip_armed.start()
            self._notice.show_refusal(tr("Press Skip again to open every pack that is left."))
        self.retranslate()

    def _set_speed(self, index: int) -> None:
        with self._notice.reporting():
            self._controller.settings.update(Preferences, speed=SPEEDS[index])
        self._refresh()

    def _want_menu(self) -> None:
        if order := self._controller.playback.committed_order:
            self.menu_wanted.emit(
                order.number, self._more.mapToGlobal(self._more.rect().bottomLeft())
            )

    def _playback_changed(self) -> None:
        """Most changes, such as a rush of purchases, leave this panel as it is."""
        controller = self._controller
        preferences = controller.settings.get(Preferences)
        inputs = (
            controller.playback.committed_order,
            controller.playback.shown_order,
            controller.playback.next_up,
            controller.auto.pace,
            controller.playback.replaying,
            preferences,
        )
        if inputs != self._last_inputs:
            self._last_inputs = inputs
            self._refresh()

    def _refresh(self) -> None:
        controller, preferences = self._controller, self._controller.settings.get(Preferences)
        shown, waiting = controller.playback.shown_order, controller.playback.next_up is not None
        over = shown is not None and shown.status in (Status.FINISHED, Status.VOID)
        playable = not over if shown else waiting
        real_bags = controller.play.real_bags

        for widget in (self.unbox, *self._small):
            widget.setVisible(not real_bags)
        self.pad.setVisible(real_bags)
        self.undo.setVisible(real_bags)
        if real_bags:
            self.pad.set_rules(shown.rules if shown else controller.play.upcoming_rules())
        self.pad.setEnabled(playable and real_bags)
        for widget in (self.unbox, self.fill_up, self.auto):
            widget.setEnabled(playable and not real_bags)
        self.skip.setEnabled(playable and not real_bags and shown is not None)
        self.undo.setEnabled(
            bool(real_bags and shown and shown.mode and shown.status is not Status.VOID)
        )
        # Next also serves to cut short the showing of a result that is already committed.
        self.next.setEnabled(over or waiting or shown is not None)
        self.pause.setEnabled(
            controller.auto.pace is not Pace.BY_HAND or controller.playback.replaying
        )
        self.auto.setChecked(controller.auto.pace is not Pace.BY_HAND)
        self._more.setEnabled(shown is not None)
        self.next.set_role("primary" if over else "chip")
        nearest = min(SPEEDS, key=lambda speed: abs(speed - preferences.speed))
        self.speed.setCurrentIndex(SPEEDS.index(nearest))

        order = controller.playback.committed_order
        self._who.setText(f"#{order.number}  {order.buyer}" if order else tr("Nobody on stage"))
        state, role = self._describe(shown, waiting)
        self._state.setText(state)
        set_role(self._state, role)

    def _describe(self, shown: OrderView | None, waiting: bool) -> tuple[str, LabelRole]:
        order = self._controller.playback.committed_order
        if self._controller.playback.replaying:
            return tr("A replay is on stage. P stops it."), "warning"
        if self._controller.auto.pace is Pace.QUEUE and not (
            shown and shown.status is Status.PLAYING
        ):
            return tr("Running the whole queue. P stops it."), "good"
        if shown is None or order is None:
            return (
                tr("Ready for the first in the queue") if waiting else tr("Enter a purchase above")
            ), "muted"
        if order.ask_wish:
            return tr("Ask for the wish: {note}", note=order.purchase.note), "warning"
        if shown.status is Status.VOID:
            return tr("This order is void"), "muted"
        state = shown.state
        if state.finished:
            return tr(
                "Finished: {opened} turtles, +{bonus} won",
                opened=state.opened,
                bonus=state.bonus,
            ), "good"
        return tr(
            "{left} left · {opened} opened · +{bonus} won",
            left=state.packs_left,
            opened=state.opened,
            bonus=state.bonus,
        ), ""
