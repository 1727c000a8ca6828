"""One instant of an order on stage, with all that its painters ask about it."""

from collections.abc import Callable, Iterator
from functools import cached_property

from turtlebox.control.scene import Cue, Moment, OrderView, Scene
from turtlebox.game.colours import Colour
from turtlebox.game.events import GameState
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.easing import part
from turtlebox.stage.match.layout import PLACES, Slot, basket_slots

_ROLL_SECONDS = 0.22


class Frame:
    def __init__(self, canvas: Canvas, scene: Scene, order: OrderView, now: float) -> None:
        self.canvas = canvas
        self.scene = scene
        self.order = order
        self.now = now
        self.layout = PLACES[canvas.settings.layout]
        self.reduced_motion = canvas.settings.reduced_motion
        self.colours = {colour.id: colour for colour in order.rules.colours}
        self.cue = self._running()

    def _running(self) -> Cue | None:
        """The cue whose transition is on. A torn bag waits, if its turtle is late."""
        cue = self.scene.cues[-1] if self.scene.cues else None
        if cue and self.now < cue.end + (0.5 if cue.transition.moment is Moment.TEAR else 0):
            return cue
        return None

    def cues(self, *moments: Moment) -> Iterator[Cue]:
        return (cue for cue in self.scene.cues if cue.transition.moment in moments)

    def since(self, cue: Cue, progress: float) -> float:
        """Seconds since `cue` got to `progress`; negative before."""
        return self.now - cue.start - progress * (cue.end - cue.start)

    def colour_of(self, cue: Cue, index: int = 0) -> Colour:
        return self.colours[cue.transition.colours[index]]

    @cached_property
    def slots(self) -> dict[str, Slot]:
        """Each colour's place in the basket."""
        return dict(
            zip(
                self.colours,
                basket_slots(self.canvas.settings.layout, len(self.colours)),
                strict=True,
            )
        )

    def rolling(self, count: Callable[[GameState], int]) -> tuple[int, int, float]:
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
