"""The banners that call each award by name, with the packs that it pays."""

from dataclasses import dataclass

from turtlebox.common.text import tr
from turtlebox.control.presentation import Banner, Moment
from turtlebox.control.scene import Cue
from turtlebox.game.awards import AwardKind
from turtlebox.stage.graphics.banners import FADE_SECONDS, banner
from turtlebox.stage.graphics.colours import GOLD
from turtlebox.stage.graphics.easing import ease_out, lerp, part
from turtlebox.stage.match import texts as words
from turtlebox.stage.match.frame import Frame

MIN_SECONDS = 1.1  # However fast the game is played.


@dataclass
class Call:
    """One banner. An award that repeats while it is up prolongs it, so that nothing flickers."""

    cue: Cue
    banner: Banner
    start: float
    end: float
    times: int = 1


def calls(cues: tuple[Cue, ...], now: float) -> list[Call]:
    """The banners that are up, oldest first."""
    found: list[Call] = []
    latest: dict[tuple[Moment | AwardKind, int], Call] = {}
    for cue in cues:
        transition = cue.transition
        if (style := cue.presentation.banner) is None:
            continue
        start = cue.start + style.at * (cue.end - cue.start)
        if start > now:
            break
        end = max(cue.end + FADE_SECONDS, start + MIN_SECONDS)
        call = latest.get((transition.moment, transition.packs))
        if call and start < call.end:
            one_judging = call.cue.transition.after.opened == transition.after.opened
            counts = one_judging or len(transition.cells) < 2
            call.cue, call.end, call.times = cue, end, call.times + 1 if counts else 1
        else:
            found.append(Call(cue, style, start, end))
            latest[transition.moment, transition.packs] = found[-1]
    return [call for call in found if now < call.end]


def _wording(cue: Cue) -> tuple[str, str]:
    transition = cue.transition
    if transition.moment is Moment.UNDO:
        return tr("Turtle taken back"), ""
    name = transition.moment.label if isinstance(transition.moment, AwardKind) else tr("More packs")
    return name, words.extra_packs(transition.packs)


def _height(frame: Frame, call: Call) -> float:
    """Where a banner hides least of its own transition."""
    if not call.banner.large:
        return frame.layout.table.bottom() - 12
    low = call.cue.presentation.motion in ("dance", "showcase") or call.cue.transition.cells == (
        3,
        4,
        5,
    )
    return frame.layout.middle[1] + (215 if low else 20)


def paint_calls(frame: Frame) -> None:
    """Each new banner pushes those before it up."""
    canvas, x, placed = frame.canvas, frame.layout.middle[0], []
    ceiling, pushed = float("inf"), 1.0
    for call in reversed(calls(frame.scene.cues, frame.now)):
        half, y = (128 if call.banner.large else 48), _height(frame, call)
        y = lerp(y, min(y, ceiling - half), pushed)
        ceiling = y - half
        pushed = 1 if frame.reduced_motion else ease_out(part(frame.now - call.start, 0, 0.15))
        placed.append((call, y))
    for call, y in reversed(placed):
        age, seconds = frame.now - call.start, call.end - call.start
        small, cloth = not call.banner.large, call.banner.colour
        banner(canvas, *_wording(call.cue), x, y, age, seconds, cloth, small=small)
        if call.times > 1 and age < seconds - FADE_SECONDS / 2:
            at = (x + 330, y - 8) if small else (x + 290, y + 84)
            canvas.number(f"×{call.times}", *at, 84, GOLD, outline=canvas.theme.outline)
