"""The banners that call each award by name, with the packs that it pays."""

from dataclasses import dataclass

from turtlebox.game.events import AwardKind
from turtlebox.show.scene import Cue, Moment
from turtlebox.stage.banners import FADE_SECONDS, banner
from turtlebox.stage.easing import ease_out, part
from turtlebox.stage.match import words
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.paints import GOLD
from turtlebox.text import tr

LEAST_SECONDS = 1.1  # However fast the game is played.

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
_CALLED_AT = {Moment.LINE: 0.3, Moment.FAMILY: 0.12, Moment.CLEAR: 0.25, Moment.PAIR: 0.1}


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
        beat = cue.beat
        if beat.moment not in _SMALL and beat.moment not in _LARGE:
            continue
        start = cue.start + _CALLED_AT.get(beat.moment, 0) * (cue.end - cue.start)
        if start > now:
            break
        end = max(cue.end + FADE_SECONDS, start + LEAST_SECONDS)
        call = latest.get((beat.moment, beat.packs))
        if call and start < call.end:
            one_judging = call.cue.beat.after.opened == beat.after.opened
            counts = one_judging or beat.moment not in (Moment.PAIR, Moment.LINE)
            call.cue, call.end, call.times = cue, end, call.times + 1 if counts else 1
        else:
            found.append(Call(cue, start, end))
            latest[beat.moment, beat.packs] = found[-1]
    return [call for call in found if now < call.end]


def _wording(cue: Cue) -> tuple[str, str]:
    beat = cue.beat
    if beat.moment is Moment.UNDO:
        return tr("Turtle taken back"), ""
    name = tr("More packs") if beat.moment is Moment.TOP_UP else AwardKind(beat.moment).label
    return name, words.extra_packs(beat.packs)


def paint_calls(frame: Frame) -> None:
    """Small banners stack up from the table's near rim, and large ones from its middle."""
    up, table = calls(frame.scene.cues, frame.now), frame.places.table
    for cloths, y, step in (
        (_LARGE, table.center().y() + 40, 250),
        (_SMALL, table.bottom() - 26, 96),
    ):
        small = cloths is _SMALL
        stack = [call for call in up if call.cue.beat.moment in cloths]
        for call in reversed(stack):
            moment, age = call.cue.beat.moment, frame.now - call.start
            x, down = table.center().x(), y + (150 if moment is Moment.HIDDEN else 0)
            seconds = call.end - call.start
            banner(
                frame.canvas,
                *_wording(call.cue),
                x,
                down,
                age,
                seconds,
                cloths[moment],
                small=small,
            )
            if call.times > 1 and age < seconds - FADE_SECONDS / 2:
                across, outline = 320 if small else 300, frame.canvas.theme.outline
                down += -8 if small else 84
                frame.canvas.number(f"×{call.times}", x + across, down, 84, GOLD, outline=outline)
            y -= step * (1 if frame.calm else ease_out(part(age, 0, 0.15)))
