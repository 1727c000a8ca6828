"""Cards and marks that lie on the table: the seal, the haul, replay and void."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPen

from turtlebox.common.text import tr, tr_count
from turtlebox.control.scene import Moment, OrderView
from turtlebox.game.awards import AwardKind
from turtlebox.game.order import Status
from turtlebox.stage.graphics.banners import ribbon
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, WHITE
from turtlebox.stage.graphics.easing import overshoot, part
from turtlebox.stage.graphics.particles import glow, star
from turtlebox.stage.graphics.surfaces import inset, rounded
from turtlebox.stage.match import texts as words
from turtlebox.stage.match.background import board
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.layout import slots
from turtlebox.stage.match.readouts import paint_count

_VOID_RED = "#d81e28"


def paint_seal(frame: Frame) -> None:
    """The seal in large type, until the first pack opens."""
    canvas, order, (x, y) = frame.canvas, frame.order, frame.layout.middle
    seal = order.seal
    if seal is None or order.state.opened or order.status is Status.VOID:
        return
    rect = QRectF(x - 350, y - 220, 700, 450)

    def paint() -> None:
        board(canvas, rect, tr("Seal"))
        canvas.well(QRectF(x - 320, y - 168, 640, 276))
        for index, line in enumerate(words.seal_lines(seal, 4)):
            canvas.text(line, x, y - 124 + 63 * index, 56, width=600, mono=True)
        advice = tr("Note it before the first pack, to check the draws afterwards")
        canvas.paragraph(advice, QRectF(x - 310, y + 116, 620, 96), 30, canvas.theme.soft_ink)

    shown = 1.0
    for cue in frame.cues(Moment.ENTER, Moment.TEAR):
        progress = cue.progress(frame.now)
        shown *= progress if cue.transition.moment is Moment.ENTER else 1 - part(progress, 0, 0.5)
    canvas.layer(("seal", seal), rect, paint, opacity=shown)


def paint_haul(frame: Frame) -> None:
    canvas, order, state = frame.canvas, frame.order, frame.order.state
    if not state.finished:
        return
    rect = frame.layout.table.adjusted(-2, -40, 2, -4)
    shown = min(
        (part(frame.since(cue, 0.5), 0, 0.35) for cue in frame.cues(Moment.FINISH)), default=1
    )
    counts = (tuple(state.turtles.items()), tuple(state.awards.items()))
    canvas.layer(
        ("haul", order.buyer, order.rules, state.bought, state.bonus, counts, order.luck),
        rect,
        lambda: haul_card(canvas, rect, order),
        drop=0 if frame.reduced_motion else 120 * (1 - overshoot(shown)),
        opacity=part(shown, 0, 0.5),
    )


def haul_card(canvas: Canvas, rect: QRectF, order: OrderView) -> None:
    """The buyer, their turtles by colour, their awards and their luck."""
    theme, state, x, top = canvas.theme, order.state, rect.center().x(), rect.top()
    canvas.panel(rect.adjusted(0, 40, 0, 0))
    canvas.put(glow(canvas, 250, GOLD), x, top + 184)
    ribbon(canvas, QRectF(rect.left() + 40, top + 24, rect.width() - 80, 104), theme.plate)
    canvas.text(
        order.buyer, x, top + 66, 54, WHITE, outline=theme.outline, width=rect.width() - 240
    )
    canvas.number(str(state.opened), x, top + 185, 118, GOLD, outline=theme.outline, width=290)
    side = (rect.width() - 300) / 2
    takes = tr_count("turtle!", "turtles!", state.opened)
    canvas.text(tr("takes home"), x - 165, top + 190, 40, align="right", width=side - 50)
    canvas.text(takes, x + 165, top + 190, 40, align="left", width=side - 50)
    sums = tr("{bought} bought + {won} won", bought=state.bought, won=state.bonus)
    canvas.text(sums, x, top + 274, 28, theme.soft_ink, width=rect.width() - 80)

    luck = words.luck(order)
    foot = rect.bottom() - (82 if luck else 16)
    hollow = QRectF(rect.left() + 26, top + 300, rect.width() - 52, foot - top - 376)
    canvas.well(hollow)
    kept = [colour for colour in order.rules.colours if state.turtles.get(colour.id)]
    for colour, slot in zip(kept, slots(inset(hollow, 8), len(kept)) if kept else (), strict=True):
        paint_count(canvas, colour, state.turtles[colour.id], slot)
    won = (f"{kind.label} ×{state.awards[kind]}" for kind in AwardKind if state.awards.get(kind))
    line = QRectF(hollow.left(), foot - 74, hollow.width(), 72)
    canvas.paragraph("   ".join(each.replace(" ", "\xa0") for each in won), line, 30)
    if luck:
        canvas.plate(QRectF(hollow.left() + 20, foot, hollow.width() - 40, 54), "#ff4f8b")
        canvas.text(luck, x, foot + 26, 31, WHITE, outline="#7a1140", width=hollow.width() - 150)
        for across in (hollow.left() + 30, hollow.right() - 30):
            canvas.put(star(canvas, 64), across, foot + 26)


def paint_marks(frame: Frame) -> None:
    canvas, table = frame.canvas, frame.layout.table
    if frame.order.status is Status.VOID:
        void_stamp(canvas, *frame.layout.middle)
    if frame.scene.replay:
        rect = QRectF(table.left() - 24, table.top() - 16, 230, 66)

        def paint() -> None:
            canvas.plate(rect, "#3558e0")
            x, y = rect.center().x(), rect.center().y() - 1
            canvas.text(tr("Replay"), x, y, 42, WHITE, outline="#141f66", width=180)

        canvas.layer("replay", rect, paint)


def void_stamp(canvas: Canvas, x: float, y: float) -> None:
    rect = QRectF(x - 250, y - 100, 500, 200)

    def paint() -> None:
        with canvas.shapes() as painter:
            rounded(painter, rect, 30, "#fff6f0")
            for by, width in ((12, 12), (30, 4)):
                painter.setPen(QPen(QColor(_VOID_RED), width))
                painter.drawRoundedRect(inset(rect, by), 30 - by / 2, 30 - by / 2)
        canvas.text(Status.VOID.label, x, y, 110, _VOID_RED, width=400)

    canvas.layer("void", rect, paint, turn=-10)
