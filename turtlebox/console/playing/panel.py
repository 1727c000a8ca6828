"""The play panel: the scoreboard, what to say now, and the buttons."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QSizePolicy

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.text import tr
from turtlebox.console.playing.colour_pad import COLOUR_DIGITS, ColourPad
from turtlebox.console.playing.prompt import Prompt, order_to_ask
from turtlebox.console.playing.scoreboard import Scoreboard
from turtlebox.console.widgets.basic import GAP, Card, column, pane, row, stack
from turtlebox.console.widgets.controls import Delay
from turtlebox.console.widgets.fitted import KeyButton
from turtlebox.console.widgets.page import EmptyState
from turtlebox.console.window.host import Host
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.play import AutoMode
from turtlebox.game.order import Status
from turtlebox.inputs.commands import COMMANDS
from turtlebox.stage.settings import StageSettings

_SECOND_PRESS_MS = 3000
_ICONS = {"auto": "play"}  # The others have an icon of their own name.
# The heights of the scoreboard, the prompt, the colours and the buttons: in pixels for the
# compact console, and as shares of the panel otherwise.
_SHORT_HEIGHTS = (52, 30, 96, 36)
_SIMULATED_SHARES = (46, 13, 0, 35)
_REAL_BAG_SHARES = (41, 10, 32, 17)


class PlayPanel(Card):
    """Buttons follow what has been shown, so their state gives no result away."""

    refreshed = Signal()

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._controller = controller = host.controller
        self._host, self._notice = host, host.notice
        self._short = False
        self._last_inputs: tuple[object, ...] = ()
        self._skip_armed = Delay(self, _SECOND_PRESS_MS, self._label_skip)
        self._armed_for: int | None = None

        self.board, self.prompt, self.pad = Scoreboard(host), Prompt(host), ColourPad()
        hint = tr("Type a buyer's name and press Enter.")
        self.empty = EmptyState(tr("Nobody is on stage"), hint)
        self._top = stack(self.board, self.empty)
        self._top.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.pad.pressed.connect(lambda id: self._run(partial(controller.play.turtle, id)))
        self.buttons = {name: self._button(name) for name in COMMANDS}
        self.unbox, self.next = self.buttons["unbox"], self.buttons["next"]
        self.correct = KeyButton(tr("Correct"), "", tr("Correct an earlier bag"), "edit")
        self.correct.setObjectName("correctButton")
        self.correct.clicked.connect(self._want_correction)
        self.buttons["auto"].setCheckable(True)
        self._for_simulated = [self.buttons[name] for name in ("fill", "auto", "pause", "skip")]
        self._for_real_bags = [self.buttons["undo"], self.correct]

        others = row(*self._for_simulated, *self._for_real_bags, gap=4)
        self._rows = column(self.unbox, others, self.next)
        self._parts = (self._top, self.prompt, self.pad, pane(self._rows))
        self._layout = self.fill(*self._parts)
        controller.changed.connect(self._follow)
        self._refresh()

    def set_short(self, short: bool) -> None:
        """For the compact console, where all the buttons share one row."""
        self._short = short
        direction = QBoxLayout.Direction
        self._rows.setDirection(direction.LeftToRight if short else direction.TopToBottom)
        self._rows.setSpacing(4 if short else GAP)
        self.board.set_short(short)
        self.empty.turtle.setHidden(short)
        self.set_tight(short)
        for part, height in zip(self._parts, _SHORT_HEIGHTS, strict=True):
            if part is not self.pad:
                part.setMinimumHeight(height)
        self._refresh()

    def press(self, name: str) -> None:
        """Run one of `COMMANDS`, or say why it cannot run now. Skip takes two presses."""
        if reason := _why_not(self._controller)[name]:
            self._notice.show_refusal(reason)
        elif name != "skip" or self._skip_confirmed():
            self._run(partial(COMMANDS[name].run, self._controller))

    def press_colours(self, indexes: Sequence[int]) -> None:
        """Count real bags by their colours' places on the pad, up to the first that is refused."""

        def count() -> None:
            if reason := _why_not(self._controller)["turtle"]:
                raise NotNowError(reason)
            colours = self.pad.colours
            for index in indexes:
                if index >= len(colours):
                    raise BadInputError(tr("These rules have only {n} colours.", n=len(colours)))
                self._controller.play.turtle(colours[index].id)

        self._run(count)

    def press_digits(self, digits: str) -> None:
        self.press_colours([COLOUR_DIGITS.index(digit) for digit in digits])

    def _button(self, name: str) -> KeyButton:
        command, stage = COMMANDS[name], self._controller.settings.get(StageSettings)
        tip = stage.own_goods(command.tip())
        made = KeyButton(command.label(), command.key, tip, _ICONS.get(name, name))
        made.setObjectName(f"{name}Button")
        made.clicked.connect(partial(self.press, name))
        return made

    def _run(self, command: Callable[[], None]) -> None:
        if self.prompt.store_lucky_number():
            with self._notice.reporting():
                command()
        self._refresh()

    def _skip_confirmed(self) -> bool:
        order = self._controller.playback.shown_order
        number = order.number if order else None
        confirmed = self._skip_armed.isActive() and number == self._armed_for
        if confirmed:
            self._skip_armed.stop()
            self._notice.dismiss()
        else:
            self._armed_for = number
            self._skip_armed.start()
            self._notice.show_refusal(tr("Press Skip again to open every pack that is left."))
        self._label_skip()
        return confirmed

    def _label_skip(self) -> None:
        skip, armed = self.buttons["skip"], self._skip_armed.isActive()
        skip.setText(tr("Again") if armed else COMMANDS["skip"].label())
        skip.set_role("danger" if armed else "")

    def _want_correction(self) -> None:
        if order := self._controller.playback.shown_order:
            self._host.correction_wanted.emit(order.number)

    def _follow(self, change: Change) -> None:
        """Most changes, such as a rush of purchases, leave this panel as it is."""
        controller, playback = self._controller, self._controller.playback
        inputs = (playback.shown_order, playback.next_up, playback.replaying, controller.auto.mode)
        number = controller.shown_ledger.on_stage or playback.next_up or 0
        # A pack that is committed, but still in its bag, alters nothing here.
        touched = change.touches(number) and (change.rows or change.many or playback.scene.settled)
        if inputs != self._last_inputs or change.settings or touched:
            self._last_inputs = inputs
            self._refresh(only_packs=not (change.beyond_packs or change.queue or change.settings))

    def _refresh(self, *, only_packs: bool = False) -> None:
        controller, shown = self._controller, self._controller.playback.shown_order
        real_bags, reasons = controller.play.real_bags, _why_not(controller)
        if not only_packs:
            self._arrange(real_bags)
        if real_bags:
            self.pad.set_rules(shown.rules if shown else controller.play.upcoming_rules())
            self.pad.allow(reasons["turtle"])
        for name, each in self.buttons.items():
            each.allow(reasons[name])
        self.correct.allow(reasons["undo"])
        # The accent is on the button that she would press next.
        between_orders = shown is None or shown.status in (Status.FINISHED, Status.VOID)
        self.unbox.set_role("" if between_orders else "primary")
        self.next.set_role("primary" if between_orders else "")
        self.buttons["auto"].setChecked(controller.auto.mode is not AutoMode.BY_HAND)
        next_up = controller.playback.next_up
        if order := shown or (next_up and controller.playback.view_of(next_up)):
            self.board.show_order(order, only_packs=only_packs)
        self._top.setCurrentWidget(self.board if order else self.empty)
        self.prompt.refresh()
        self.refreshed.emit()

    def _arrange(self, real_bags: bool) -> None:
        for widget in (self.unbox, *self._for_simulated):
            widget.setHidden(real_bags)
        for each in (self.pad, *self._for_real_bags):
            each.setVisible(real_bags)
        shares = _REAL_BAG_SHARES if real_bags else _SIMULATED_SHARES
        for index, share in enumerate(_SHORT_HEIGHTS if self._short else shares):
            self._layout.setStretch(index, share)
        for index, share in enumerate((4, 12, 5) if self._short else (8, 4, 5)):
            self._rows.setStretch(index, share)


def _why_not(controller: Controller) -> dict[str, str]:
    """Why each command, and "turtle" for the colours, cannot run now. Empty if it can."""
    playback, real_bags = controller.playback, controller.play.real_bags
    shown = playback.shown_order
    nobody = "" if shown else tr("Nobody is on stage.")
    no_pack = cannot_leave = no_bag = ""
    if shown is None:
        no_pack = cannot_leave = "" if playback.next_up else _why_nobody_is_next(controller)
    elif shown.status in (Status.FINISHED, Status.VOID):
        no_pack = tr("This order is over. Press Next buyer.")
    elif shown.state.packs_left:
        cannot_leave = tr("This order still has packs. If the buyer is away, pass over it.")
    if order_to_ask(controller):
        no_pack = tr("The wish is unclear. Click it, or ⊘ for none, before the first pack.")
    if not real_bags:
        no_bag = tr("Only a real bag can be taken back.")
    elif not (shown and shown.state.opened) or shown.status is Status.VOID:
        no_bag = tr("There is no bag to take back.")
    no_draw = tr("This order is played with real bags: press a colour.") if real_bags else no_pack
    running = controller.auto.mode is not AutoMode.BY_HAND or playback.replaying
    return {
        "unbox": no_draw,
        "fill": no_draw,
        "auto": no_draw,
        "skip": no_draw or nobody,
        "pause": "" if running else tr("Auto is not running."),
        "next": cannot_leave,
        "undo": no_bag,
        "turtle": no_pack,
    }


def _why_nobody_is_next(controller: Controller) -> str:
    if controller.queue.count():
        return tr("Every waiting order has been passed over.")
    return tr("Nobody is waiting. Enter a purchase first.")
