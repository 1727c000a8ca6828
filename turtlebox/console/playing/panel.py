"""The play buttons, and who is on stage."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QBoxLayout, QComboBox

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.console.playing.prompt import Prompt
from turtlebox.console.widgets.basic import (
    Card,
    ElidedLabel,
    column,
    describe,
    icon_button,
    label,
    row,
    set_role,
)
from turtlebox.console.widgets.key_button import KeyButton, key_name
from turtlebox.console.widgets.swatches import ColourPad
from turtlebox.console.window.actions import Action, Host
from turtlebox.control.auto_play import AutoMode
from turtlebox.control.scene import OrderView
from turtlebox.control.settings import Preferences
from turtlebox.control.timeline import SPEEDS
from turtlebox.game.order import Status
from turtlebox.inputs.commands import COMMANDS
from turtlebox.stage.match import texts
from turtlebox.stage.settings import StageSettings

# Real bags need no other function key, and rules have at most 24 colours.
COLOUR_KEYS = tuple(f"{held}F{number}" for held in ("", "Shift+") for number in range(1, 13))
COLOUR_DIGITS = tuple("1234567890")

_SECOND_PRESS_MS = 3000
_ICONS = {
    "unbox": "unbox",
    "undo": "undo",
    "next": "next",
    "fill": "fill",
    "auto": "play",
    "pause": "pause",
    "skip": "skip",
}


class PlayPanel(Card):
    """Buttons follow what has been shown, so their state gives no result away."""

    menu_wanted = Signal(int, QPoint)
    correction_wanted = Signal(int)

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._controller = controller = host.controller
        self._notice = host.notice
        self._letters = self._short = False
        self._last_inputs: tuple[object, ...] = ()
        self._skip_armed = QTimer(self, singleShot=True, interval=_SECOND_PRESS_MS)
        self._skip_armed.timeout.connect(self._label_buttons)
        self._armed_for: int | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        self._who, self.counts = ElidedLabel("heading"), label()
        self._more = icon_button("more", self._want_menu)
        self.speed = QComboBox()
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.setProperty("role", "flat")
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.activated.connect(self._set_speed)
        self.prompt = Prompt(host)
        self.pad = ColourPad()
        self.pad.pressed.connect(self._turtle)
        self.buttons = {name: KeyButton(f"{name}Button", icon) for name, icon in _ICONS.items()}
        for name, each in self.buttons.items():
            each.clicked.connect(partial(self.press, name))
        self.unbox, self.undo, self.next, *self._small = self.buttons.values()
        self.fill_up, self.auto, self.pause, self.skip = self._small
        self.correct = KeyButton("correctButton", "edit")
        self.correct.clicked.connect(self._want_correction)
        self.auto.setCheckable(True)
        self.unbox.set_role("primary")

        heading = row(self._who, self.counts, self.speed, self._more, gap=4)
        heading.setStretch(0, 1)
        self._main_row = row(self.unbox, self.undo, self.correct, self.next, gap=4)
        self._rows = column(self._main_row, row(*self._small, gap=4), gap=4)
        self.fill(heading, self.prompt, self.pad, self._rows, gap=4)
        self._size_buttons()
        controller.playback.changed.connect(self._playback_changed)
        controller.settings.changed.connect(self.retranslate)
        self.retranslate()

    def retranslate(self) -> None:
        describe(self.speed, tr("Speed"), tr("Speed (Ctrl+- and Ctrl+=)"))
        describe(self._more, tr("Edit, top up, park or void this order"))
        self.setAccessibleName(tr("Play keys"))
        self.correct.set_texts(tr("Correct"), "", tr("Correct an earlier bag"))
        self.prompt.retranslate()
        self._label_buttons()
        self._refresh()

    def show_letters(self, letters: bool) -> None:
        """Label the buttons with the single letters, while those act."""
        if letters != self._letters:
            self._letters = letters
            self._label_buttons()

    def set_short(self, short: bool) -> None:
        """In a short window all the buttons share one row, which leaves more for the queue."""
        if short != self._short:
            self._short = short
            self._size_buttons()
            self._refresh()

    def press(self, name: str) -> None:
        """Run one of `COMMANDS`. Skip takes two presses."""
        if name != "skip" or self._skip_confirmed():
            self._run(partial(COMMANDS[name].run, self._controller))

    def press_colours(self, indexes: Sequence[int]) -> None:
        """Count real bags by their colours' places on the pad, up to the first that is refused."""

        def count() -> None:
            colours = self.pad.colours
            for index in indexes:
                if index >= len(colours):
                    raise BadInputError(tr("These rules have only {n} colours.", n=len(colours)))
                self._controller.play.turtle(colours[index].id)

        self._run(count)

    def menu_actions(self) -> list[Action]:
        return [
            Action(f"{command.label()}\t{command.key}", partial(self.press, name))
            for name, command in COMMANDS.items()
        ]

    def change_speed(self, steps: int) -> None:
        self._set_speed(min(max(self.speed.currentIndex() + steps, 0), len(SPEEDS) - 1))

    def _size_buttons(self) -> None:
        direction = QBoxLayout.Direction
        self._rows.setDirection(direction.LeftToRight if self._short else direction.TopToBottom)
        for index, stretch in enumerate((3, 4, 4, 4) if self._short else (5, 4, 4, 4)):
            self._main_row.setStretch(index, stretch)
        for each in (*self.buttons.values(), self.correct):
            each.set_small(self._short or each in self._small, show_icon=not self._short)
            each.setIconSize(QSize(16, 16) if each in self._small else QSize(20, 20))

    def _label_buttons(self) -> None:
        armed, stage = self._skip_armed.isActive(), self._controller.settings.get(StageSettings)
        for name, each in self.buttons.items():
            command = COMMANDS[name]
            text = tr("Again") if armed and each is self.skip else command.label()
            key = key_name(command.letter if self._letters else command.key)
            each.set_texts(text, key, texts.own_goods(stage, command.tip()))
        self.skip.set_role("danger" if armed else "chip")
        digits = COLOUR_DIGITS if self._letters else ()
        self.pad.show_keys(digits + COLOUR_KEYS[len(digits) :])

    def _run(self, command: Callable[[], None]) -> None:
        if self.prompt.store_lucky_number():
            with self._notice.reporting():
                command()
        self._refresh()

    def _turtle(self, colour: str) -> None:
        self._run(partial(self._controller.play.turtle, colour))

    def _skip_confirmed(self) -> bool:
        order = self._controller.playback.committed_order
        number = order.number if order else None
        confirmed = self._skip_armed.isActive() and number == self._armed_for
        if confirmed:
            self._skip_armed.stop()
            self._notice.dismiss()
        else:
            self._armed_for = number
            self._skip_armed.start()
            self._notice.show_refusal(tr("Press Skip again to open every pack that is left."))
        self._label_buttons()
        return confirmed

    def _set_speed(self, index: int) -> None:
        with self._notice.reporting():
            self._controller.settings.update(Preferences, speed=SPEEDS[index])
        self._refresh()

    def _want_menu(self) -> None:
        if order := self._controller.playback.committed_order:
            corner = self._more.mapToGlobal(self._more.rect().bottomLeft())
            self.menu_wanted.emit(order.number, corner)

    def _want_correction(self) -> None:
        if order := self._controller.playback.committed_order:
            self.correction_wanted.emit(order.number)

    def _playback_changed(self) -> None:
        """Most changes, such as a rush of purchases, leave this panel as it is."""
        controller, playback = self._controller, self._controller.playback
        inputs = (
            playback.committed_order,
            playback.shown_order,
            playback.next_up,
            playback.replaying,
            controller.auto.mode,
            controller.play.real_bags and controller.play.upcoming_rules(),
        )
        if inputs != self._last_inputs:
            self._last_inputs = inputs
            self._refresh()

    def _refresh(self) -> None:
        controller, playback = self._controller, self._controller.playback
        order, shown = playback.committed_order, playback.shown_order
        waiting, real_bags = playback.next_up is not None, controller.play.real_bags
        over = shown is not None and shown.status in (Status.FINISHED, Status.VOID)
        playable = not over if shown else waiting
        by_hand = controller.auto.mode is AutoMode.BY_HAND

        for each in (self.unbox, *self._small):
            each.setHidden(real_bags)
        for widget in (self.pad, self.undo, self.correct):
            widget.setHidden(not real_bags)
        self._rows.setStretch(0, 11 if self._short else 0)
        self._rows.setStretch(1, 15 if self._short and not real_bags else 0)
        if real_bags:
            self.pad.set_rules(shown.rules if shown else controller.play.upcoming_rules())
        self.pad.setEnabled(playable and real_bags)
        for each in (self.unbox, self.fill_up, self.auto):
            each.setEnabled(playable and not real_bags)
        self.skip.setEnabled(playable and not real_bags and shown is not None)
        for each in (self.undo, self.correct):
            each.setEnabled(bool(real_bags and order and order.begun and not order.void))
        # Next also serves to cut short the showing of a result that is already committed.
        self.next.setEnabled(waiting or shown is not None)
        self.next.set_role("primary" if over else "chip")
        self.pause.setEnabled(not by_hand or playback.replaying)
        self.auto.setChecked(not by_hand)
        self._more.setEnabled(shown is not None)
        speed = controller.settings.get(Preferences).speed
        self.speed.setCurrentIndex(SPEEDS.index(min(SPEEDS, key=lambda each: abs(each - speed))))

        self._who.setText(f"#{order.number}  {order.buyer}" if order else tr("Nobody on stage"))
        self.counts.setText(self._counts_text(shown) if shown else "")
        set_role(self.counts, "good" if over else "")
        self.prompt.refresh()

    def _counts_text(self, shown: OrderView) -> str:
        state = shown.state
        if state.finished:
            haul = texts.turtles(self._controller.settings.get(StageSettings), state.opened)
            return tr("{haul}, +{bonus} won", haul=haul, bonus=state.bonus)
        return tr(
            "{left} left · {opened} opened · +{bonus} won",
            left=state.packs_left,
            opened=state.opened,
            bonus=state.bonus,
        )
