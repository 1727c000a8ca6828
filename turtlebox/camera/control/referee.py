"""Keeps the tray and the table in step: what to enter, and what to tell her.

A thing on the tray is *counted* once it stands for an entry, and *doubted* if it may do so.
Only a new thing that is neither, in the cell that is due, is ever entered.
"""

from typing import Literal, NamedTuple

from turtlebox.camera.control.memory import CameraMemory
from turtlebox.camera.reader.reader import Thing, Tray
from turtlebox.common.errors import NotNowError, TurtleboxError
from turtlebox.common.text import tr
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.game.colours import Colour
from turtlebox.game.entries import Carry, Correct, Draw, Entry, Hold, Undo
from turtlebox.game.grid import CELLS, EMPTY_TABLE, Table
from turtlebox.game.order import Order

_MIDDLE = 4  # Where each turtle is shown in the game without a table.
_SAME_BAG_SECONDS = 1.5  # Nobody opens a bag faster than this.
_HABIT_SECONDS = 10  # For so long, a key may be pressed out of habit, or to correct it.


class Advice(NamedTuple):
    """What Live shows. `due` is the cell for the next turtle, and a "warning" needs her."""

    text: str
    role: Literal["", "muted", "warning"] = ""
    colours: tuple[Colour, ...] = ()
    table: Table = EMPTY_TABLE
    due: int | None = None
    take_off: tuple[int, ...] = ()
    suggestion: str | None = None


class Referee:
    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._settings = controller.settings
        self._things: list[Thing] = []
        self._counted: dict[Thing, str | None] = {}  # With the colour that it was entered as.
        self._doubted: set[Thing] = set()
        self._unchecked = set(range(CELLS))  # Cells not seen since the start, or since a stop.
        self._leaving: set[str | None] = set()  # The colours that she is taking off.
        self._suspect: str | None = None  # A colour that was undone, or keyed and never shown.
        self._owed: tuple[int, str] | None = None  # The cell and colour of a key that came first.
        self._entered: Thing | None = None
        self._entered_at: float | None = None  # Set while the last entry is the camera's.
        self._before_key: CameraMemory | None = None
        self._load_order()

    @property
    def untaught(self) -> list[str]:
        """The names of the colours that could be taken for a taught one."""
        rules = self._order.rules if self._order else self._controller.play.upcoming_rules()
        taught = self._memory.palette.colours
        return [colour.label for colour in rules.colours if colour.id not in taught]

    @property
    def enters(self) -> bool:
        return self._memory.automatic and not self.untaught

    def stop(self) -> None:
        """The tray cannot be seen. Whatever is new on it afterwards may have been keyed."""
        self._things, self._unchecked, self._entered_at = [], set(range(CELLS)), None

    def see(self, tray: Tray) -> Advice:
        """Enters the turtle that is due, if that is safe."""
        self._take_in(tray)
        order, due = self._order, self._due
        if not order:
            return Advice(self._why_no_order, "muted")
        table = order.state.table
        spare = [thing for thing in self._things if not table[thing.cell]]
        take_off = tuple(thing.cell for thing in spare if thing in self._counted)
        self._leaving |= {self._counted[thing] for thing in spare if thing in self._counted}
        advice = Advice("", "", order.rules.colours, table, due, take_off)
        if take_off:
            cells = ", ".join(str(cell + 1) for cell in take_off)
            return advice._replace(text=tr("Take off {cells}", cells=cells), due=None)
        if due is None:
            return advice._replace(text=tr("This order is finished."), role="muted")
        if fault := self._disagreement(order, tray, spare, advice):
            return fault
        if thing := tray.things[due]:
            return self._offer(order, tray, thing, advice)
        self._leaving.clear()
        if crowded := [cell + 1 for cell in sorted(tray.crowded) if table[cell]]:
            text = tr("Two in cell {cell}? Move the new one to {due}", cell=crowded[0], due=due + 1)
            return advice._replace(text=text, role="warning")
        return advice._replace(text=tr("Next turtle: cell {cell}", cell=due + 1))

    def take_key(self, colour: str) -> bool:
        """Whether her key was for the bag that the camera has entered, and so is dealt with."""
        entered, at, order = self._entered, self._entered_at, self._order
        if not (entered and order) or at is None or self._new_things():
            return False
        since = self._controller.clock() - at
        if since > _HABIT_SECONDS:
            return False
        same = order.rules.colour(colour).id == entered.colour
        if since <= _SAME_BAG_SECONDS and not same:
            self._controller.play.correct(order.state.opened, colour)
            return True
        self._entered_at = None
        raise NotNowError(
            tr("The camera has entered that one. For a new bag, press again.")
            if same
            else tr(
                "The camera has entered {colour}. If wrong, Undo. For a new bag, press again.",
                colour=order.rules.colour(order.draws[-1]).label,
            )
        )

    def follow(self, change: Change) -> None:
        """Catch up with what keys, or anything else, did to the order."""
        if not (change.ledger or change.settings or change.left_stage):
            return
        before, due = self._order, self._due
        self._load_order()
        order = self._order
        for number in change.committed:
            if not (order and order.number == number):
                self._follow_other(self._controller.ledger.order(number))
        if not (before and order and before.number == order.number):
            self._owed = self._suspect = self._entered = self._entered_at = None
            return
        for step in range(len(before.entries), len(order.entries)):
            match order.entries[step]:
                case Draw(camera=False, colour=colour) if due is not None:
                    self._keyed(order, due, colour)
                case Undo():
                    self._undone(before.draws[-1], _by_camera(order.entries[:step])[-1])
                case Correct(pack=pack):
                    self._corrected(order, _by_camera(order.entries[:step])[pack - 1])

    @property
    def _memory(self) -> CameraMemory:
        return self._settings.get(CameraMemory)

    def _load_order(self) -> None:
        self._order: Order | None = None
        self._due: int | None = None
        try:
            order = self._controller.play.order_to_play()
        except TurtleboxError as error:
            self._why_no_order = str(error)
            return
        if not self._controller.play.real_bags:
            self._why_no_order = tr("The camera waits for an order with Real bags on.")
            return
        self._order = order
        if not order.over:
            self._due = order.state.table.index(None) if order.rules.has_table else _MIDDLE

    def _follow_other(self, order: Order) -> None:
        """She may correct an order that has left the stage, which can queue it again."""
        entries: list[Entry] = [e for e in order.entries if not isinstance(e, Hold | Carry)]
        match entries:
            case [*earlier, Correct(pack=pack)] if _by_camera(earlier)[pack - 1]:
                self._remember(streak=0, automatic=False)

    def _new_things(self) -> list[Thing]:
        return [thing for thing in self._things if thing not in self._counted]

    def _take_in(self, tray: Tray) -> None:
        known, self._things = self._things, [thing for thing in tray.things if thing]
        self._counted = {t: colour for t, colour in self._counted.items() if t in self._things}
        self._doubted &= set(self._things)
        table = self._order.state.table if self._order else EMPTY_TABLE
        # She may have taken one off and put down the next, of the same colour, in one move.
        for thing in self._things:
            if thing.cell == self._due and thing.cell in tray.shifted:
                self._counted.pop(thing, None)
                self._doubted.add(thing)
        for thing in (thing for thing in self._new_things() if thing not in known):
            if self._owed and self._owed[0] == thing.cell:
                (_, colour), self._owed = self._owed, None
                # Where the next turtle goes too, it could be either.
                if thing.cell != self._due or (thing.colour == colour and not self.enters):
                    self._compare(thing, colour)
                    self._suspect = None
            may_be_old = thing.colour and thing.colour in (*self._leaving, self._suspect)
            if may_be_old or thing.cell in self._unchecked or self._due is None:
                self._doubted.add(thing)
        for thing in self._new_things():
            if table[thing.cell] and thing.colour in (None, table[thing.cell]) and not thing.odd:
                self._counted[thing] = table[thing.cell]
        self._unchecked &= tray.unseen

    def _disagreement(
        self, order: Order, tray: Tray, spare: list[Thing], advice: Advice
    ) -> Advice | None:
        wrong = [
            (cell, order.rules.colour(colour).label)
            for cell, (colour, thing) in enumerate(zip(advice.table, tray.things, strict=True))
            if colour and not (thing and colour in (self._counted.get(thing), thing.colour))
        ]
        due = wrong[0][0] if wrong else self._due or 0
        strays = [thing.cell for thing in spare if thing.cell != self._due]
        if blocked := sorted(tray.blocked & {due, *self._unchecked}):
            text = tr("Cell {cell} cannot be seen. Clear its rim.", cell=blocked[0] + 1)
        elif self._unchecked:
            return advice._replace(text=tr("Checking the mat…"), role="muted", due=None)
        elif strays and not tray.things[due]:
            text = tr("Wrong cell: move it from {cell} to {due}", cell=strays[0] + 1, due=due + 1)
        elif wrong:
            text = tr("Cell {cell} should have {colour}", cell=due + 1, colour=wrong[0][1])
            if not (tray.things[due] or spare):  # She may simply have pressed its key first.
                return advice._replace(text=text, due=due)
        elif strays:
            text = tr("More than one is new. Press the colour in cell {cell}.", cell=due + 1)
        else:
            return None
        return advice._replace(text=text, role="warning", due=due)

    def _offer(self, order: Order, tray: Tray, thing: Thing, advice: Advice) -> Advice:
        colour = next((each for each in order.rules.colours if each.id == thing.colour), None)
        if thing in self._doubted:
            text = tr("If this one is not entered yet, press its colour. Otherwise take it off.")
            return advice._replace(text=text, role="warning")
        if not colour:
            return advice._replace(text=tr("Not sure. Press its colour."), role="warning")
        advice = advice._replace(suggestion=colour.id)
        # Its like may have rolled here from a cell that her hand still hides.
        hidden = {advice.table[cell] for cell in tray.unseen}
        if not self.enters or colour.id in hidden or thing.cell in tray.unseen:
            return advice._replace(text=tr("{colour}? Press its key.", colour=colour.label))
        try:
            self._controller.play.require_wish()
            self._controller.play.turtle(colour.id, camera=True)
        except TurtleboxError as error:
            self._doubted.add(thing)
            self._controller.error_reported.emit(str(error))
        else:
            self._counted[thing] = colour.id
            self._entered, self._entered_at = thing, self._controller.clock()
            self._owed = self._suspect = self._before_key = None
        self._load_order()
        return self.see(tray)

    def _keyed(self, order: Order, cell: int, colour: str) -> None:
        self._owed = self._suspect = self._entered = self._entered_at = self._before_key = None
        new = self._new_things()
        if thing := next((thing for thing in new if thing.cell == cell), None):
            self._compare(thing, colour)
        else:  # It is still in her hand, or it lies in the wrong cell.
            self._counted |= dict.fromkeys(new, colour)
            self._owed = cell, colour
            self._suspect = None if order.state.table[cell] else colour
        self._take_her_word(order)

    def _compare(self, thing: Thing, colour: str) -> None:
        """Score a reading against her key, or learn from the key."""
        self._counted[thing], self._entered = colour, thing
        self._before_key = memory = self._memory
        changes: dict[str, object] = {}
        if thing.colour != colour and not thing.odd:
            changes["palette"] = memory.palette.learn(colour, thing.sample)
        if thing.colour == colour:
            changes |= {"streak": memory.streak + 1, "agreed": memory.agreed + 1}
        elif thing.colour:
            changes |= {"streak": 0, "automatic": False}
        self._remember(**changes, compared=memory.compared + bool(thing.colour))

    def _undone(self, colour: str, by_camera: bool) -> None:
        if self._entered:
            self._counted.pop(self._entered, None)
            self._doubted.add(self._entered)
        if was := self._before_key:  # Her own slip is neither learned nor scored.
            self._remember(
                palette=was.palette, streak=was.streak, agreed=was.agreed, compared=was.compared
            )
        if by_camera:
            self._remember(streak=0, automatic=False)
        self._owed = self._entered = self._entered_at = self._before_key = None
        self._suspect = colour

    def _corrected(self, order: Order, by_camera: bool) -> None:
        self._entered_at = None
        self._take_her_word(order)
        if by_camera:
            self._remember(streak=0, automatic=False)

    def _take_her_word(self, order: Order) -> None:
        """Her keys always work: what lies in a cell of the table is what she says it is."""
        table = order.state.table
        self._counted |= {thing: table[thing.cell] for thing in self._things if table[thing.cell]}

    def _remember(self, **changes: object) -> None:
        try:
            self._settings.update(CameraMemory, **changes)
        except TurtleboxError as error:
            self._controller.error_reported.emit(str(error))


def _by_camera(entries: list[Entry]) -> list[bool]:
    """For each bag that still counts, whether its colour is the camera's."""
    bags: list[bool] = []
    for entry in entries:
        match entry:
            case Draw():
                bags.append(entry.camera)
            case Undo():
                bags.pop()
            case Correct():
                bags[entry.pack - 1] = False
                del bags[len(bags) - entry.dropped :]
    return bags
