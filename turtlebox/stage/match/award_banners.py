"""The banners that call each award by name, with the packs that it pays."""

from dataclasses import dataclass

from turtlebox.common.text import tr
from turtlebox.control.scene import Cue, Moment, Transition
from turtlebox.game.events import AwardKind
from turtlebox.stage.graphics.banners import FADE_SECONDS, banner
from turtlebox.stage.graphics.colours import GOLD
from turtlebox.stage.graphics.easing import ease_out, lerp, part
from turtlebox.stage.match import texts as words
from turtlebox.stage.match.frame import Frame

MIN_SECONDS = 1.1  # However fast the game is played.

_SMALL = {
    Moment.LUCKY: "#ff9a1f",
    Moment.PAIR: "#ff4f8b",
    Moment.TOP_UP: "#33b864",
    Moment.UNDO: "#7c8aa5",
}
_LARGE = {
    Moment.HIDDEN: "#7a52f0",
    Moment.LINE: "#f5402f",
    Moment.FAMILY: "#c445e8",
    Moment.CLEAR: "#1e9cf0",
}
_CALLED_AT = {Moment.LINE: 0.35, Moment.FAMILY: 0.12, Moment.CLEAR: 0.25, Moment.PAIR: 0.1}


@dataclass
class Call:
    """One banner. An award that repeats while it is up prolongs it, so that nothing flickers."""

    cue: Cue
    start: float
    end: float
    times: int = 1


def calls(cues: tuple[Cue, ...], now: float) -> list[Call]:
    """The banners that are up, oldest first."""
    found: list[Call] = []
    latest: dict[tuple[Moment, int], Call] = {}
    for cue in cues:
        transition = cue.transition
        if transition.moment not in _SMALL and transition.moment not in _LARGE:
            continue
        start = cue.start + _CALLED_AT.get(transition.moment, 0) * (cue.end - cue.start)
        if start > now:
            break
        end = max(cue.end + FADE_SECONDS, start + MIN_SECONDS)
        call = latest.get((transition.moment, transition.packs))
        if call and start < call.end:
            one_judging = call.cue.transition.after.opened == transition.after.opened
            counts = one_judging or transition.moment not in (Moment.PAIR, Moment.LINE)
            call.cue, call.end, call.times = cue, end, call.times + 1 if counts else 1
        else:
            found.append(Call(cue, start, end))
            latest[transition.moment, transition.packs] = found[-1]
    return [call for call in found if now < call.end]


def _wording(cue: Cue) -> tuple[str, str]:
    transition = cue.transition
    if transition.moment is Moment.UNDO:
        return tr("Turtle taken back"), ""
    name = (
        tr("More packs")
        if transition.moment is Moment.TOP_UP
        else AwardKind(transition.moment).label
    )
    return name, words.extra_packs(transition.packs)


def _height(frame: Frame, transition: Transition) -> float:
    """Where a banner hides least of its own beat."""
    if transition.moment in _SMALL:
        return frame.places.table.bottom() - 12
    low = transition.moment in (Moment.FAMILY, Moment.HIDDEN) or transition.cells == (3, 4, 5)
    return frame.places.middle[1] + (215 if low else 20)


def paint_calls(frame: Frame) -> None:
    """Each new banner pushes those before it up."""
    canvas, x, placed = frame.canvas, frame.places.middle[0], []
    ceiling, pushed = float("inf"), 1.0
    for call in reversed(calls(frame.scene.cues, frame.now)):
        transition = call.cue.transition
        half, y = (48 if transition.moment in _SMALL else 128), _height(frame, transition)
        y = lerp(y, min(y, ceiling - half), pushed)
        ceiling = y - half
        pushed = 1 if frame.calm else ease_out(part(frame.now - call.start, 0, 0.15))
        placed.append((call, y))
    for call, y in reversed(placed):
        moment, age, seconds = (
            call.cue.transition.moment,
            frame.now - call.start,
            call.end - call.start,
        )
        small, cloth = moment in _SMALL, (_SMALL | _LARGE)[moment]
        banner(canvas, *_wording(call.cue), x, y, age, seconds, cloth, small=small)
        if call.times > 1 and age < seconds - FADE_SECONDS / 2:
            at = (x + 330, y - 8) if small else (x + 290, y + 84)
            canvas.number(f"×{call.times}", *at, 84, GOLD, outline=canvas.theme.outline)
