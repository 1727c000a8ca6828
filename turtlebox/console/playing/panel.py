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
from turtlebox.console.widgets.key_button import KeyButton
from turtlebox.console.widgets.notice import Notice
from turtlebox.console.widgets.swatches import ColourPad
from turtlebox.control.auto_play import Pace
from turtlebox.control.controller import Controller
from turtlebox.control.scene import OrderView
from turtlebox.control.settings import Preferences
from turtlebox.control.timeline import SPEEDS
from turtlebox.game.order import Status

_SECOND_PRESS_MS = 3000


class PlayPanel(Card):
    """Buttons follow what has been shown, so their state gives no result away."""

    menu_wanted = Signal(int, QPoint)

    def __init__(self, controller: Controller, notice: Notice) -> None:
        super().__init__()
        self._controller = controller
        self._notice = notice
        self._keys_live = False
        self._followed: tuple[object, ...] = ()
        self._skip_armed = QTimer(self, singleShot=True, interval=_SECOND_PRESS_MS)
        self._skip_armed.timeout.connect(self.retranslate)
        self._armed_for: int | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        self._who, self._state = ElidedLabel("heading"), ElidedLabel()
        self.keys_state = label()
        self._more = icon_button("more", self._want_menu)
        self.unbox = self._button("unbox", controller.play.unbox, "unbox")
        self.next = self._button("next", controller.play.next, "next")
        self.fill_up = self._button("fill", controller.play.fill, "fill")
        self.auto = self._button("auto", controller.auto.run_order, "play")
        self.pause = self._button("pause", self._pause, "pause")
        self.skip = self._button("skip", self._skip, "skip")
        self.undo = self._button("undo", controller.play.undo, "undo")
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
        controller.playback.changed.connect(self._follow_show)
        self.retranslate()

    def retranslate(self) -> None:
        armed = self._skip_armed.isActive()
        for each, name, key, tip in (
            (self.unbox, tr("Unbox"), tr("Space"), tr("Open one pack")),
            (self.next, tr("Next buyer"), "N", tr("Bring on the next buyer")),
            (self.fill_up, tr("Fill"), "F", tr("Open packs until the next judging")),
            (self.auto, tr("Auto"), "A", tr("Open packs until the order is finished")),
            (self.pause, tr("Pause"), "P", tr("Stop Auto or a replay")),
            (
                self.skip,
                tr("Again") if armed else tr("Skip"),
                "S",
                tr("Press twice for the result"),
            ),
            (self.undo, tr("Undo"), tr("Backspace"), tr("Take back the last turtle")),
        ):
            each.set_texts(name, key, tip)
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

    def _button(self, name: str, command: Callable[[], None], icon_name: str) -> KeyButton:
        made = KeyButton(f"{name}Button", icon_name)
        made.clicked.connect(partial(self._run, command))
        return made

    def _run(self, command: Callable[[], None]) -> None:
        with self._notice.reporting():
            command()
        self._refresh()

    def _turtle(self, colour: str) -> None:
        self._run(partial(self._controller.play.turtle, colour))

    def _pause(self) -> None:
        self._controller.auto.pause()
        self._controller.playback.stop_replay()

    def _skip(self) -> None:
        number = (
            self._controller.playback.committed_order.number
            if self._controller.playback.committed_order
            else None
        )
        if self._skip_armed.isActive() and number == self._armed_for:
            self._skip_armed.stop()
            self._notice.dismiss()
            self._controller.play.skip()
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

    def _follow_show(self) -> None:
        """Most changes, such as a rush of purchases, leave this panel as it is."""
        controller = self._controller
        preferences = controller.settings.get(Preferences)
        followed = (
            controller.playback.committed_order,
            controller.playback.shown_order,
            controller.playback.next_up,
            controller.auto.pace,
            controller.playback.replaying,
            preferences,
        )
        if followed != self._followed:
            self._followed = followed
            self._refresh()

    def _refresh(self) -> None:
        controller, preferences = self._controller, self._controller.settings.get(Preferences)
        live, waiting = controller.playback.shown_order, controller.playback.next_up is not None
        over = live is not None and live.status in (Status.FINISHED, Status.VOID)
        playable = not over if live else waiting
        real_bags = controller.play.real_bags

        for widget in (self.unbox, *self._small):
            widget.setVisible(not real_bags)
        self.pad.setVisible(real_bags)
        self.undo.setVisible(real_bags)
        if real_bags:
            self.pad.set_rules(live.rules if live else controller.play.upcoming_rules())
        self.pad.setEnabled(playable and real_bags)
        for widget in (self.unbox, self.fill_up, self.auto):
            widget.setEnabled(playable and not real_bags)
        self.skip.setEnabled(playable and not real_bags and live is not None)
        self.undo.setEnabled(
            bool(real_bags and live and live.mode and live.status is not Status.VOID)
        )
        # Next also serves to cut short the showing of a result that is already committed.
        self.next.setEnabled(over or waiting or live is not None)
        self.pause.setEnabled(
            controller.auto.pace is not Pace.BY_HAND or controller.playback.replaying
        )
        self.auto.setChecked(controller.auto.pace is not Pace.BY_HAND)
        self._more.setEnabled(live is not None)
        self.next.set_role("primary" if over else "chip")
        nearest = min(SPEEDS, key=lambda speed: abs(speed - preferences.speed))
        self.speed.setCurrentIndex(SPEEDS.index(nearest))

        self._who.setText(
            f"#{live.number}  {controller.playback.committed_order.buyer}"
            if live and controller.playback.committed_order
            else tr("Nobody on stage")
        )
        state, role = self._describe(live, waiting)
        self._state.setText(state)
        set_role(self._state, role)

    def _describe(self, live: OrderView | None, waiting: bool) -> tuple[str, LabelRole]:
        order = self._controller.playback.committed_order
        if self._controller.playback.replaying:
            return tr("A replay is on stage. P stops it."), "warning"
        if self._controller.auto.pace is Pace.QUEUE and not (
            live and live.status is Status.PLAYING
        ):
            return tr("Running the whole queue. P stops it."), "good"
        if live is None or order is None:
            return (
                tr("Ready for the first in the queue") if waiting else tr("Enter a purchase above")
            ), "muted"
        if order.ask_wish:
            return tr("Ask for the wish: {note}", note=order.purchase.note), "warning"
        if live.status is Status.VOID:
            return tr("This order is void"), "muted"
        state = live.state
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
