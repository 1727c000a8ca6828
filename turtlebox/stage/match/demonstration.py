"""The rules acted out by turtles, for the lobby. Each act is a real game, set up to win."""

from functools import lru_cache

from msgspec.structs import replace

from turtlebox.control.presentation import presentation_of
from turtlebox.control.scene import Cue, OrderView, Scene
from turtlebox.control.timeline import transitions_of
from turtlebox.game.awards import AwardKind
from turtlebox.game.events import Finished
from turtlebox.game.order import Status
from turtlebox.game.play import Game
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.layout import MatchLayout
from turtlebox.stage.match.motions import paint_motion
from turtlebox.stage.match.opening import paint_won_bags
from turtlebox.stage.match.table import paint_table

# The table before a last pack, which holds an `a`. Letters stand for colours.
ACTS = {
    AwardKind.LUCKY: "b",
    AwardKind.PAIR: "ab",
    AwardKind.LINE: "aa.b",
    AwardKind.FAMILY: "bcdefghi",
    AwardKind.CLEAR: "a",
}
_STARTS = 1.2  # Seconds, in which to read the caption.
_SLOWER = 1.25


@lru_cache(maxsize=16)
def _script(rules: Rules, kind: AwardKind) -> tuple[OrderView, tuple[Cue, ...]]:
    rules = replace(rules, deals=(), prizes=())
    colours = dict(zip("abcdefghi", (colour.id for colour in rules.table_colours), strict=False))
    wishes = (colours["a"],) if kind is AwardKind.LUCKY else ()
    game = Game.start(rules, wishes, 1, [colours.get(letter) for letter in ACTS[kind]])
    order = OrderView(0, "", wishes, rules, game.state, Status.PLAYING)
    events = [event for event in game.open(colours["a"]) if not isinstance(event, Finished)]
    cues, start = [], _STARTS
    for transition in transitions_of(events, order.state):
        presentation = presentation_of(transition.moment)
        cues.append(Cue(transition, presentation, start, start + presentation.seconds * _SLOWER))
        start = cues[-1].end
    return order, tuple(cues)


def winning_order(rules: Rules, kind: AwardKind) -> OrderView:
    """An act's order once its turtle has landed."""
    order, cues = _script(rules, kind)
    return replace(order, state=cues[1].transition.after)


def act_times(rules: Rules, kind: AwardKind) -> tuple[float, float]:
    """The ages at which an act starts and stops moving."""
    return _STARTS, _script(rules, kind)[1][-1].end + 0.3


def paint_act(
    canvas: Canvas, layout: MatchLayout, rules: Rules, kind: AwardKind, age: float
) -> None:
    """It ends on the table that wins, and without idle motion shows nothing else."""
    order, cues = _script(rules, kind)
    if canvas.settings.animates_idle and age < cues[-1].end + 0.25:
        begun = tuple(cue for cue in cues if cue.start <= age)
        order = replace(order, state=begun[-1].transition.after) if begun else order
    else:
        begun, order = (), winning_order(rules, kind)
    frame = Frame(canvas, Scene(order.rules, order, begun), order, layout, age)
    paint_table(frame)
    paint_won_bags(frame)
    paint_motion(frame)
