"""One instant of an order on stage, with all that its painters ask about it."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import inf
from typing import TypeVar

from turtlebox.control.presentation import Moment
from turtlebox.control.scene import Cue, OrderView, Scene
from turtlebox.game.colours import Colour
from turtlebox.game.events import GameState
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.easing import part
from turtlebox.stage.graphics.shapes import Point, inset
from turtlebox.stage.match.layout import TURTLE, MatchLayout, Slot, seating_of, slots

TORN_BAG_WAITS = 0.5  # Seconds, if its turtle is late.

_ROLL_SECONDS = 0.22

Count = TypeVar("Count")


@lru_cache(maxsize=16)
def basket_slots(layout: MatchLayout, colours: int) -> list[Slot]:
    return slots(inset(layout.basket, 18), colours, largest=110, caption=34)


class Frame:
    def __init__(
        self, canvas: Canvas, scene: Scene, order: OrderView, layout: MatchLayout, now: float
    ) -> None:
        self.canvas = canvas
        self.scene = scene
        self.order = order
        self.now = now
        self.layout = layout
        self.seating = seating_of(layout, order.rules)
        self.size = self.seating.size  # Of a turtle at rest.
        self.zoom = self.size / TURTLE  # Distances in motions are for a turtle of full size.
        self.reduced_motion = canvas.settings.reduced_motion
        self.colours = {colour.id: colour for colour in order.rules.colours}
        self.cue = self._running()
        self.moment = self.cue.transition.moment if self.cue else None

    def _running(self) -> Cue | None:
        cue = self.scene.cues[-1] if self.scene.cues else None
        if cue and self.now < cue.end + TORN_BAG_WAITS * (cue.transition.moment is Moment.TEAR):
            return cue
        return None

    def cues(self, *moments: Moment) -> Iterator[Cue]:
        return (cue for cue in self.scene.cues if cue.transition.moment in moments)

    def since(self, cue: Cue, progress: float) -> float:
        """Seconds since `cue` got to `progress`; negative before."""
        return self.now - cue.start - progress * (cue.end - cue.start)

    def colour_of(self, cue: Cue, index: int = 0) -> Colour:
        return self.colours[cue.transition.colours[index]]

    def points_of(self, cue: Cue) -> list[Point]:
        """Where the turtles that take part in `cue` sit."""
        return [self.seating.cells[cell] for cell in self.seating.cells_of(cue.transition)]

    @property
    def slots(self) -> list[Slot]:
        """The colours' places in the basket."""
        return basket_slots(self.layout, len(self.colours))

    def slot(self, colour: Colour) -> Slot:
        return self.slots[self.order.rules.colours.index(colour)]

    @property
    def counting(self) -> float:
        """The time, held still while no count rolls: the same value means the same counts."""
        passed = (cue.counted_at for cue in reversed(self.scene.cues) if cue.counted_at <= self.now)
        return min(self.now, next(passed, -inf) + _ROLL_SECONDS)

    def rolling(self, count: Callable[[GameState], Count]) -> tuple[Count, Count, float]:
        """A count as viewers should see it: what it was, what it is, and how far it has rolled."""
        shown = count(self.order.state)
        for cue in reversed(self.scene.cues):
            if self.now - cue.end > _ROLL_SECONDS:
                break
            if (was := count(cue.transition.before)) != shown:
                age = self.now - cue.counted_at
                if age >= 0:
                    return was, shown, 1 if self.reduced_motion else part(age, 0, _ROLL_SECONDS)
                shown = was
        return shown, shown, 1
