"""How an order ends: the card with its haul and fortune stamp, or the void stamp."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from turtlebox.common.text import tr, tr_count
from turtlebox.control.presentation import Moment
from turtlebox.control.scene import OrderView, Scene
from turtlebox.game.awards import AwardKind
from turtlebox.game.order import Status
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, IVORY, tint
from turtlebox.stage.graphics.easing import overshoot, part
from turtlebox.stage.graphics.particles import glow
from turtlebox.stage.graphics.shapes import around, inset, rounded, star_shape
from turtlebox.stage.match import texts
from turtlebox.stage.match.entrance import name_ribbon, stamp_down
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.layout import slots
from turtlebox.stage.match.readouts import paint_count
from turtlebox.stage.settings import StageSettings

STAMP = 230
LINE_HEIGHT = 50

_VOID_RED = "#d81e28"
_HEAD = 322  # The height of name, count and sums.


def fortune(order: OrderView) -> tuple[str, str]:
    """A stamp's word and ink. The lowest is a kind wish, and no comment on the haul."""
    luck, state = order.luck or 0, order.state
    fortunes = (
        # These go by the share that is printed beside them.
        (luck >= 0.95, tr("Legendary"), "#8a2be0"),
        (luck >= 0.8, tr("Great luck"), "#d81e28"),
        # Neither of these is a poor haul, however it ranks.
        (state.capped, tr("Capped"), "#d81e28"),
        (AwardKind.FAMILY in state.awards, AwardKind.FAMILY.label, "#e8650c"),
        (luck > 0, tr("Good luck"), "#e8650c"),
        (order.percentile is None, tr("Thanks"), "#e0508f"),
        ((order.percentile or 0) > 0.2, tr("Steady"), "#1c8fd0"),
    )
    found = ((word, ink) for holds, word, ink in fortunes if holds)
    return next(found, (tr("Best wishes"), "#21a05a"))


def fortune_stamp(canvas: Canvas, order: OrderView) -> QPixmap:
    word, ink = fortune(order)
    lines = word.split()

    def draw(painter: QPainter) -> None:
        painter.rotate(-12)
        painter.setBrush(QColor(ink))
        painter.drawPolygon(star_shape(24, STAMP / 2, STAMP / 2 - 11))
        painter.setBrush(QColor(tint(ink, 0.08)))
        painter.setPen(QPen(QColor(GOLD), 5))
        painter.drawEllipse(QPointF(), STAMP / 2 - 19, STAMP / 2 - 19)
        painter.scale(1 / canvas.scale, 1 / canvas.scale)  # Text is placed in physical pixels.
        size = 80 if len(lines) == 1 else 50
        for index, line in enumerate(lines):
            y = (index - (len(lines) - 1) / 2) * size
            canvas.text(line, 0, y, size, IVORY, width=STAMP - (38 if len(word) > 8 else 60))

    return canvas.sprite(("fortune", word), STAMP, STAMP, draw)


def result_lines(
    settings: StageSettings, order: OrderView, scene: Scene | None = None
) -> list[str]:
    """All that is said under the haul. With a scene, also what concerns the stream."""
    lines = [texts.prizes(order), texts.luck(order)]
    if scene:
        lines += [texts.record(settings, scene, order), texts.right_guessers(scene)]
    return [line for line in lines if line]


def paint_result(frame: Frame) -> None:
    if frame.order.state.finished:
        _paint_haul(frame)
    if frame.order.status is Status.VOID:
        void_stamp(frame.canvas, *frame.seating.middle, min(1, frame.layout.table.width() / 540))


def _paint_haul(frame: Frame) -> None:
    canvas, order, state, layout = frame.canvas, frame.order, frame.order.state, frame.layout
    finished = min((cue.progress(frame.now) for cue in frame.cues(Moment.FINISH)), default=1)
    shown = part(finished, 0.34, 0.54)
    drop = 0 if frame.reduced_motion or layout.camera else 100 * (1 - overshoot(shown))
    rect = (layout.card if layout.camera else layout.board).adjusted(0, -2, 0, 2)
    lines = result_lines(canvas.settings, order, frame.scene)
    if layout.camera:
        paint = partial(_small_card, canvas, rect, order)
        spot = rect.center().x(), rect.bottom() - STAMP / 2 - 8
    else:
        paint, spot = partial(haul_card, canvas, rect, order, lines), stamp_spot(rect)
    counts = *state.turtles.items(), *state.awards.items(), state.bought, state.bonus, state.capped
    terms = order.rules, order.status, order.free_game, order.on_the_house, order.earlier_turtles
    key = "haul", order.buyer, terms, counts, *lines
    canvas.layer(key, rect, paint, drop=drop, opacity=part(shown, 0, 0.5))
    stamp_down(canvas, fortune_stamp(canvas, order), *spot, finished)


def stamp_spot(card: QRectF) -> tuple[float, float]:
    return card.right() - STAMP / 2 - 22, card.top() + 200


def _verb(order: OrderView) -> str:
    return tr("opened") if order.free_game or order.status is Status.VOID else tr("takes home")


def _goods(settings: StageSettings, count: int) -> str:
    return settings.own_goods(tr_count("turtle!", "turtles!", count))


def _small_card(canvas: Canvas, rect: QRectF, order: OrderView) -> None:
    """Beside a camera. The basket has the colours, and the strip the rest."""
    x, width, count = rect.center().x(), rect.width() - 24, texts.in_all(order)
    canvas.panel(rect)
    canvas.text(_verb(order), x, rect.top() + 40, 36, width=width)
    canvas.number(str(count), x, rect.top() + 110, 100, width=width)
    canvas.text(_goods(canvas.settings, count), x, rect.top() + 180, 36, width=width)


def haul_card(canvas: Canvas, rect: QRectF, order: OrderView, lines: list[str]) -> None:
    """The buyer, their turtles by colour, their awards and `lines`, with room for the stamp."""
    theme, settings, state, top = canvas.theme, canvas.settings, order.state, rect.top()
    canvas.panel(rect)
    name_ribbon(canvas, rect, tr("{name}'s haul", name=order.buyer))
    x, side = rect.center().x() - STAMP / 2, (rect.width() - STAMP) / 2 - 170
    canvas.put(glow(canvas, 230, GOLD), x, top + 186)
    count = texts.in_all(order)
    canvas.number(str(count), x, top + 186, 150, width=250)
    canvas.text(_verb(order), x - 135, top + 196, 48, align="right", width=side)
    canvas.text(_goods(settings, count), x + 135, top + 196, 48, align="left", width=side)
    sums = tr("Free game: nothing is shipped") if order.free_game else texts.sums(order)
    if order.earlier_turtles:
        sums = f"{tr('{n} earlier', n=order.earlier_turtles)} + {sums}"
    canvas.text(sums, x, top + 292, 36, theme.soft_ink, width=rect.width() - STAMP - 60)

    width, awards = rect.width() - 64, texts.awards(settings, order.rules, state)
    rows = [(line, theme.ink) for line in texts.wrap(awards, 36, width)]
    rows += [(line, theme.accent) for line in lines]
    rows = rows[: int((rect.height() - _HEAD - 20) // LINE_HEIGHT)]
    foot = rect.bottom() - 20 - LINE_HEIGHT * len(rows)
    for index, (line, ink) in enumerate(rows):
        y = foot + LINE_HEIGHT * (index + 0.5)
        canvas.text(line, rect.center().x(), y, 38, ink, width=width)
    well = QRectF(rect.left() + 26, top + _HEAD, rect.width() - 52, foot - top - _HEAD - 8)
    if state.turtles and well.height() > 100:
        canvas.well(well)
        paint_turtles(canvas, inset(well, 10), order, caption=42)


def paint_turtles(canvas: Canvas, rect: QRectF, order: OrderView, caption: float) -> None:
    """Each colour that the order has, with `caption` below it for its count."""
    turtles = order.state.turtles
    kept = [colour for colour in order.rules.colours if colour.id in turtles]
    for colour, slot in zip(kept, slots(rect, len(kept), caption=caption), strict=True):
        paint_count(canvas, colour, turtles[colour.id], slot)


def void_stamp(canvas: Canvas, x: float, y: float, scale: float = 1) -> None:
    rect = around(x, y, 500, 200)

    def paint() -> None:
        with canvas.shapes() as painter:
            rounded(painter, rect, 30, "#fff6f0")
            for by, width in ((12, 12), (30, 4)):
                painter.setPen(QPen(QColor(_VOID_RED), width))
                painter.drawRoundedRect(inset(rect, by), 30 - by / 2, 30 - by / 2)
        canvas.text(Status.VOID.label, x, y, 110, _VOID_RED, width=400)

    canvas.layer("void", rect, paint, turn=-10, scale=scale)
