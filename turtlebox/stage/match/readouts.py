"""All that surrounds the table: buyer, title, counters, pile, basket and the camera's frame."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.control.presentation import Moment
from turtlebox.game.colours import Colour
from turtlebox.game.events import GameState
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.banners import heading
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, WHITE, faded, shade, tint
from turtlebox.stage.graphics.easing import lerp, overshoot, part
from turtlebox.stage.graphics.particles import star
from turtlebox.stage.graphics.shapes import downward, inset, polygon, round_pen, rounded
from turtlebox.stage.graphics.text import text_width
from turtlebox.stage.match import texts
from turtlebox.stage.match.entrance import wax_seal
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.layout import CAMERA_RIM, MatchLayout, Slot
from turtlebox.stage.match.opening import fanned_spots
from turtlebox.stage.match.table import paint_seats

_CREAM = "#fff3c4"  # Lesser text on a plate.
_PILE_BAG = 124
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


def paint_background(canvas: Canvas, layout: MatchLayout, rules: Rules) -> None:
    """What stands still during an order."""
    paint_seats(canvas, layout, rules)
    _paint_wicker(canvas, layout.basket)
    if layout.camera:
        canvas.panel(layout.counters)
    labels = (tr("Left") if layout.camera else tr("Packs left"), tr("Opened"), tr("Bonus"))
    for rect, label in zip(layout.counter_rects, labels, strict=True):
        if layout.camera:
            x, y, width = rect.left() + 16, rect.center().y(), rect.width() * 0.6
            canvas.text(label, x, y, 36, canvas.theme.soft_ink, align="left", width=width)
        else:
            canvas.panel(rect)
            x, y, width = rect.center().x(), rect.top() + 38, rect.width() - 20
            canvas.text(label, x, y, 36, canvas.theme.soft_ink, width=width)
    if layout.shows_pile:  # What is left to see when the pile has gone.
        x, y = layout.pile
        canvas.bag(x, y + 12, _PILE_BAG, turn=-3, opacity=0.16)


def paint_camera_frame(canvas: Canvas, rect: QRectF) -> None:
    """Painted last, so that nothing but the key colour is ever inside the frame."""
    theme, key = canvas.theme, canvas.settings.key_colour

    def paint() -> None:
        rim = inset(rect, -CAMERA_RIM)
        metal = downward(rim.top(), rim.bottom(), tint(theme.edge, 0.5), theme.edge)
        with canvas.shapes() as painter:
            rounded(painter, rim, 14, shade(theme.edge, 0.45))
            rounded(painter, inset(rim, 2), 12, metal)
            painter.setRenderHint(painter.RenderHint.Antialiasing, False)
            painter.fillRect(rect, QColor(key or shade(theme.backdrop, 0.45)))
        if not key:
            with canvas.shapes() as painter:  # A camera's icon.
                painter.translate(rect.center())
                painter.setPen(round_pen(faded(WHITE, 0.3), 10))
                painter.drawRoundedRect(QRectF(-110, -58, 150, 116), 22, 22)
                painter.drawPolygon(polygon(((58, -18), (110, -50), (110, 50), (58, 18))))

    canvas.layer("camera", rect, paint)


def _paint_wicker(canvas: Canvas, rect: QRectF) -> None:
    """The empty basket, with its cloth lining."""
    theme = canvas.theme
    with canvas.shapes() as painter:
        rounded(painter, rect.adjusted(0, 0, 0, 5), 30, "#6b3a16")
        rounded(painter, inset(rect, 3), 27, "#a8682c")
        strand = downward(-7, 7, "#ffe0a0", "#dc9c4c")
        across = [
            (rect.left() + 28 + n * (rect.width() - 56) / count, y, 22)
            for count in [round(rect.width() / 21)]
            for n in range(count + 1)
            for y in (rect.top() + 9, rect.bottom() - 8)
        ]
        down = [
            (x, rect.top() + 20 + n * (rect.height() - 40) / count, 112)
            for count in [round(rect.height() / 21)]
            for n in range(count + 1)
            for x in (rect.left() + 10, rect.right() - 10)
        ]
        for x, y, turn in across + down:
            painter.save()
            painter.translate(x, y)
            painter.rotate(turn)
            rounded(painter, QRectF(-14, -5, 28, 10), 5, strand)
            painter.restore()
        lining = inset(rect, 16)
        rounded(painter, inset(lining, -2), 20, faded("#4a240a", 0.7))
        cloth = downward(lining.top(), lining.bottom(), theme.well, theme.panel)
        rounded(painter, lining, 18, cloth)


def paint_buyer(frame: Frame) -> None:
    canvas, order, rect = frame.canvas, frame.order, frame.layout.buyer
    line = joined(tr("Replay") * frame.scene.replay, texts.order_line(canvas.settings, order))

    def paint() -> None:
        white, cream = canvas.theme.outlined(), canvas.theme.outlined(_CREAM)
        canvas.plate(rect)
        x, y = rect.left() + 36, rect.center().y()
        if order.seal:
            canvas.put(wax_seal(canvas, order.seal, rect.height() - 14), x + 20, y)
            x += 80
        room = _wishes(frame, rect) - x - 20
        if text_width(order.buyer, 62) + 24 + text_width(line, 38) <= room:
            x += canvas.text(order.buyer, x, y - 2, 62, white, align="left") + 24
            canvas.text(line, x, y + 5, 38, cream, align="left")
        else:
            canvas.text(order.buyer, x, y - 22, 46, white, align="left", width=room)
            canvas.text(line, x, y + 23, 36, cream, align="left", width=room)

    canvas.layer(("buyer", order.buyer, line, order.rules, order.wishes, order.seal), rect, paint)


def _wishes(frame: Frame, rect: QRectF) -> float:
    """Paints them from the right of `rect`, and returns how far left they reach."""
    canvas, wishes = frame.canvas, [frame.colours[wish] for wish in frame.order.wishes]
    white, cream = canvas.theme.outlined(), canvas.theme.outlined(_CREAM)
    say = partial(canvas.text, align="right", width=200)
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
        heading_width = say(tr("Wish"), x, y - 21, 36, cream)
        return x - max(heading_width, say(wishes[0].label, x, y + 21, 36, white))
    return x - say(tr("Wish") if wishes else tr("No wish"), x, y, 38, cream)


def paint_title(frame: Frame) -> None:
    """The tab on the table's far rim."""
    canvas, table, replay = frame.canvas, frame.layout.table, frame.scene.replay
    title, paint = (tr("Replay"), "#3558e0") if replay else (texts.title(canvas.settings), None)
    rect = QRectF(table.left() + 80, table.top(), table.width() - 160, 12)
    tab = rect.adjusted(0, -10, 0, 10)
    canvas.layer(("title", title), tab, lambda: heading(canvas, rect, title, 36, paint))


def paint_counters(frame: Frame) -> None:
    canvas, small = frame.canvas, frame.layout.camera
    counters = (
        (frame.rolling(lambda state: state.to_open), "", GOLD, 100),
        (frame.rolling(lambda state: state.opened), "", "#62d4ff", 66),
        (frame.rolling(lambda state: state.bonus), "+", "#8ef06a", 66),
    )
    rects = frame.layout.counter_rects
    for rect, ((was, count, roll), sign, paint, size) in zip(rects, counters, strict=True):
        x, y, width = rect.center().x(), rect.top() + 58 + size / 2, rect.width() - 30
        if small:  # To the right of its label.
            width = min(rect.width() * 0.36, 29 * len(f"{sign}{count}"))
            x, y, size = rect.right() - 16 - width / 2, rect.center().y(), 44
        ink = canvas.theme.outlined(paint)
        canvas.number(f"{sign}{count}", x, y, size, ink, width=width, was=f"{sign}{was}", roll=roll)
    if frame.layout.shows_pile:
        tearing = frame.moment is Moment.TEAR
        left = counters[0][0][1] - tearing - len(fanned_spots(frame))
        _pile(frame, min(len(_PILE), left))


def _pile(frame: Frame, bags: int) -> None:
    canvas, (x, y) = frame.canvas, frame.layout.pile

    def paint() -> None:
        for across, down, turn in reversed(_PILE[:bags]):
            canvas.bag(x + across, y + down, _PILE_BAG, turn=turn)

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
    if cue and frame.moment is Moment.LAND and frame.colour_of(cue).hidden:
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
    canvas, colour = frame.canvas, frame.colour_of(cue)
    rect = frame.layout.basket.adjusted(0, 0, 0, 2)
    x, y = rect.center().x(), rect.center().y() - 28
    size = int(min(rect.width() - 24, rect.height() - 80))
    canvas.layer("latest", rect, lambda: canvas.panel(rect))
    popped = 1 if frame.reduced_motion else overshoot(part(frame.since(cue, 0), 0, 0.2))
    canvas.turtle(colour, x, y, size, happy=True, scale=lerp(0.6, 1, popped))
    canvas.text(colour.label, x, y + size / 2 + 30, 52, width=rect.width() - 24)
    return True


def paint_count(canvas: Canvas, colour: Colour, count: int, slot: Slot) -> None:
    """A turtle over its count, or a faint one for none."""
    x, y, size, width = slot
    canvas.turtle(colour, x, y, size, opacity=1 if count else 0.3)
    if count:
        figures = max(38, size // 3)
        below = y + size / 2 + figures * 0.42
        canvas.number(str(count), x, below, figures, canvas.theme.ink, width=width)
