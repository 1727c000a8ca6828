"""The banners that call each award by name, with the packs that it pays."""

from dataclasses import dataclass
from functools import partial

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.control.presentation import Banner, Moment
from turtlebox.control.scene import Cue, Transition
from turtlebox.game.awards import AwardKind
from turtlebox.stage.graphics.banners import FADE_SECONDS, POP_SECONDS, banner
from turtlebox.stage.graphics.colours import ink_on
from turtlebox.stage.graphics.easing import ease_out, lerp, part
from turtlebox.stage.graphics.particles import star_pair
from turtlebox.stage.graphics.shapes import centre
from turtlebox.stage.match import texts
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
    latest: dict[tuple[Moment | AwardKind, int, str], Call] = {}
    for cue in cues:
        transition = cue.transition
        if (style := cue.presentation.banner) is None:
            continue
        start = cue.start + style.at * (cue.end - cue.start)
        if start > now:
            break
        end = max(cue.end + FADE_SECONDS, start + MIN_SECONDS)
        call = latest.get(key := (transition.moment, transition.packs, transition.prize))
        if call and start < call.end:
            one_judging = call.cue.transition.after.opened == transition.after.opened
            counts = one_judging or len(transition.colours) < 2
            call.cue, call.end, call.times = cue, end, call.times + 1 if counts else 1
        else:
            found.append(Call(cue, style, start, end))
            latest[key] = found[-1]
    return [call for call in found if now < call.end]


def _wording(frame: Frame, transition: Transition) -> tuple[str, str]:
    """A banner's title and detail."""
    settings, moment = frame.canvas.settings, transition.moment
    if moment is Moment.PRIZE:
        return tr("A prize!"), transition.prize
    if moment is Moment.UNDO:
        return settings.own_goods(tr("Turtle taken back")), ""
    title = moment.label if isinstance(moment, AwardKind) else tr("More packs")
    paid = texts.extra_packs(transition.packs) if transition.packs else ""
    capped = isinstance(moment, AwardKind) and transition.after.capped
    return settings.own_goods(title), joined(paid, tr("Cap reached") if capped else "")


def _height(frame: Frame, call: Call) -> float:
    """Where a banner hides least of its own motion."""
    table, cue = frame.layout.table, call.cue
    if not call.banner.large:
        return table.bottom() - 26
    middle_row = cue.transition.cells == (3, 4, 5)
    if middle_row or cue.presentation.motion in ("dance", "showcase", "gift"):
        return table.bottom() - 120
    return table.center().y() + 40


def paint_calls(frame: Frame) -> None:
    """Each new banner pushes those before it up. Beside a camera, the latest covers the strip."""
    layout, up = frame.layout, calls(frame.scene.cues, frame.now)
    if layout.camera:
        for call in up[-1:]:
            _paint_on_strip(frame, call)
        return
    placed, ceiling, pushed = [], float("inf"), 1.0
    for call in reversed(up):
        half, y = (128 if call.banner.large else 48), _height(frame, call)
        y = max(lerp(y, min(y, ceiling - half), pushed), layout.table.top() + half)
        ceiling = y - half
        pushed = 1 if frame.reduced_motion else ease_out(part(frame.now - call.start, 0, 0.15))
        placed.append((call, y))
    for call, y in reversed(placed):
        width = max(760, layout.table.width() + 30)
        x = max(layout.table.center().x(), width / 2 + 8)
        # Between its entrance and its fading, a banner stands still.
        steady = call.start + POP_SECONDS <= frame.now < call.end - FADE_SECONDS
        key = call, x, y, steady or frame.now
        frame.canvas.still(call.banner, key, partial(_paint_call, frame, call, x, y, width))


def _paint_on_strip(frame: Frame, call: Call) -> None:
    canvas, rect, cloth = frame.canvas, frame.layout.strip.adjusted(0, -4, 0, 2), call.banner.colour
    line = joined(*_wording(frame, call.cue.transition), f"×{call.times}" if call.times > 1 else "")

    def paint() -> None:
        canvas.plate(rect, cloth)
        width = canvas.text(line, *centre(rect), 58, ink_on(cloth), width=rect.width() - 240)
        star_pair(canvas, *centre(rect), width / 2 + 56, 66)

    canvas.layer(("call", line, cloth), rect, paint)


def _paint_call(frame: Frame, call: Call, x: float, y: float, width: float) -> None:
    small = not call.banner.large
    canvas, age, seconds = frame.canvas, frame.now - call.start, call.end - call.start
    title, detail = _wording(frame, call.cue.transition)
    banner(canvas, title, detail, x, y, age, seconds, call.banner.colour, small=small, width=width)
    if call.times > 1 and age < seconds - FADE_SECONDS / 2:
        at = (x + 350, y - 8) if small else (x + 290, y + 84)
        canvas.number(f"×{call.times}", *at, 84)
