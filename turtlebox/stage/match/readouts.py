"""The words and numbers around the table: buyer, title, counters, pile and basket."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.control.presentation import Moment
from turtlebox.game.colours import Colour
from turtlebox.game.events import GameState
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, WHITE
from turtlebox.stage.graphics.easing import lerp, overshoot, part
from turtlebox.stage.graphics.particles import star
from turtlebox.stage.graphics.text import text_width
from turtlebox.stage.match import texts
from turtlebox.stage.match.background import PILE_BAG, counter_rects, heading
from turtlebox.stage.match.entrance import wax_seal
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.layout import Slot
from turtlebox.stage.match.opening import fanned_spots

CREAM = "#fff3c4"  # Lesser text on a plate.

# Each bag's offset and turn, in the order that the pile grows. It is painted back to front.
_PILE = (
    (0, 12, -3),
    (-26, 14, -14),
    (26, 14, 13),
    (-42, 8, -22),
    (42, 8, 22),
    (-16, -14, -8),
    (18, -14, 8),
)
_LATEST_SECONDS = 1.1


def paint_buyer(frame: Frame) -> None:
    canvas, order, rect = frame.canvas, frame.order, frame.layout.buyer
    line = joined(tr("Replay") * frame.scene.replay, texts.order_line(canvas.settings, order))

    def paint() -> None:
        say = partial(canvas.text, outline=canvas.theme.outline, align="left")
        canvas.plate(rect)
        x, y = rect.left() + 36, rect.center().y()
        if order.seal:
            canvas.put(wax_seal(canvas, order.seal, rect.height() - 14), x + 20, y)
            x += 80
        room = _wishes(frame, rect) - x - 20
        if text_width(order.buyer, 62) + 24 + text_width(line, 38) <= room:
            x += say(order.buyer, x, y - 2, 62, WHITE) + 24
            say(line, x, y + 5, 38, CREAM)
        else:
            say(order.buyer, x, y - 22, 46, WHITE, width=room)
            say(line, x, y + 23, 36, CREAM, width=room)

    canvas.layer(("buyer", order.buyer, line, order.rules, order.wishes, order.seal), rect, paint)


def _wishes(frame: Frame, rect: QRectF) -> float:
    """Paints them from the right of `rect`, and returns how far left they reach."""
    canvas, wishes = frame.canvas, [frame.colours[wish] for wish in frame.order.wishes]
    say = partial(canvas.text, outline=canvas.theme.outline, align="right", width=200)
    x, y, radius = rect.right() - 22, rect.center().y(), rect.height() / 2 - 3
    for wish in reversed(wishes):
        with canvas.shapes() as painter:
            for paint, less in ((canvas.theme.outline, 0), (GOLD, 3), ("#fffaea", 8)):
                painter.setBrush(QColor(paint))
                painter.drawEllipse(QPointF(x - radius, y), radius - less, radius - less)
        canvas.turtle(wish, x - radius, y, radius * 1.6)
        canvas.put(star(canvas, 42), x - radius * 0.25, y - radius * 0.62)
        x -= 2 * radius + 4
    x -= 10
    if len(wishes) == 1:
        return x - max(
            say(tr("Wish"), x, y - 21, 36, CREAM), say(wishes[0].label, x, y + 21, 36, WHITE)
        )
    return x - say(tr("Wish") if wishes else tr("No wish"), x, y, 38, CREAM)


def paint_title(frame: Frame) -> None:
    """The tab on the table's far rim."""
    canvas, table, replay = frame.canvas, frame.layout.table, frame.scene.replay
    title, paint = (tr("Replay"), "#3558e0") if replay else (texts.title(canvas.settings), None)
    rect = QRectF(table.left() + 80, table.top(), table.width() - 160, 12)
    canvas.layer(
        ("title", title),
        rect.adjusted(0, -10, 0, 10),
        lambda: heading(canvas, rect, title, 36, paint),
    )


def paint_counters(frame: Frame) -> None:
    canvas, small = frame.canvas, frame.layout.camera
    counters = (
        (frame.rolling(lambda state: state.to_open), "", GOLD, 100),
        (frame.rolling(lambda state: state.opened), "", "#62d4ff", 66),
        (frame.rolling(lambda state: state.bonus), "+", "#8ef06a", 66),
    )
    rects = counter_rects(frame.layout)
    for rect, ((was, count, roll), sign, paint, size) in zip(rects, counters, strict=True):
        x, y, width = rect.center().x(), rect.top() + 58 + size / 2, rect.width() - 30
        if small:  # To the right of its label.
            width = min(rect.width() * 0.36, 29 * len(f"{sign}{count}"))
            x, y, size = rect.right() - 16 - width / 2, rect.center().y(), 44
        canvas.number(
            f"{sign}{count}",
            x,
            y,
            size,
            paint,
            outline=canvas.theme.outline,
            width=width,
            was=f"{sign}{was}",
            roll=roll,
        )
    if frame.layout.shows_pile:
        tearing = frame.cue is not None and frame.cue.transition.moment is Moment.TEAR
        left = counters[0][0][1] - tearing - len(fanned_spots(frame))
        _pile(frame, min(len(_PILE), left))


def _pile(frame: Frame, bags: int) -> None:
    canvas, (x, y) = frame.canvas, frame.pile

    def paint() -> None:
        for across, down, turn in reversed(_PILE[:bags]):
            canvas.bag(x + across, y + down, PILE_BAG, turn=turn)

    if bags > 0:
        canvas.layer(("pile", bags), QRectF(x - 100, y - 70, 200, 140), paint)


def _in_basket(state: GameState) -> dict[str, int]:
    """Waiting turtles join the others at the finish. Those of an earlier order never count."""
    waiting = () if state.finished else state.table + state.loose
    left = ((colour, opened - waiting.count(colour)) for colour, opened in state.turtles.items())
    return {colour: count for colour, count in left if count > 0}


def paint_basket(frame: Frame) -> None:
    canvas, cue, colours = frame.canvas, frame.cue, frame.order.rules.colours
    _, kept, _ = frame.rolling(_in_basket)
    if cue and cue.transition.moment is Moment.LAND and frame.colour_of(cue).hidden:
        kept = _in_basket(cue.transition.before)
    elif cue and cue.presentation.motion == "showcase":  # It is counted once it has been shown off.
        kept[cue.transition.colours[0]] -= 1

    def paint() -> None:
        for colour, slot in zip(colours, frame.slots, strict=True):
            paint_count(canvas, colour, kept.get(colour.id, 0), slot)

    canvas.layer(("basket", frame.order.rules, *kept.items()), frame.layout.basket, paint)


def paint_latest(frame: Frame) -> bool:
    """Beside a camera, a new turtle is shown large in the basket's place. Returns whether it is."""
    cue = next(reversed([*frame.cues(Moment.LAND, Moment.UNDO)]), None)
    if not cue or cue.transition.moment is Moment.UNDO or frame.since(cue, 0) > _LATEST_SECONDS:
        return False
    canvas, rect, colour = (
        frame.canvas,
        frame.layout.basket.adjusted(0, 0, 0, 2),
        frame.colour_of(cue),
    )
    x, y, size = (
        rect.center().x(),
        rect.center().y() - 28,
        int(min(rect.width() - 24, rect.height() - 80)),
    )
    canvas.layer("latest", rect, lambda: canvas.panel(rect))
    popped = (
        1 if frame.reduced_motion else lerp(0.6, 1, overshoot(part(frame.since(cue, 0), 0, 0.2)))
    )
    canvas.turtle(colour, x, y, size, happy=True, scale=popped)
    canvas.text(colour.label, x, y + size / 2 + 30, 52, width=rect.width() - 24)
    return True


def paint_count(canvas: Canvas, colour: Colour, count: int, slot: Slot) -> None:
    """A turtle over its count, or a faint one for none."""
    x, y, size, width = slot
    canvas.turtle(colour, x, y, size, opacity=1 if count else 0.3)
    if count:
        figures = max(38, size // 3)
        canvas.number(
            str(count), x, y + size / 2 + figures * 0.42, figures, canvas.theme.ink, width=width
        )
