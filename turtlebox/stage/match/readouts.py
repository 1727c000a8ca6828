"""The words and numbers around the table: buyer, counts, pile, basket, queue, rewards, seal."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from turtlebox.common.formatting import packs_text
from turtlebox.common.text import tr
from turtlebox.control.scene import Moment, Scene
from turtlebox.game.colours import Colour
from turtlebox.game.events import GameState
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, WHITE
from turtlebox.stage.graphics.easing import ease_out, hump, part
from turtlebox.stage.graphics.particles import shimmer, star
from turtlebox.stage.match import texts as words
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.layout import Slot

PILE_BAG = 150
# Each bag's offset and turn, in the order that the pile grows. It is painted back to front.
_PILE = (
    *((0, 14, -3), (-56, 22, -14), (56, 22, 13), (-104, 34, -25), (104, 34, 24)),
    *((-34, -14, -9), (36, -14, 9), (-86, -2, -20), (86, -2, 19)),
)
_SHORT_NAME = 8  # A longer one gets a line to itself.


def paint_buyer(frame: Frame) -> None:
    canvas, order, rect = frame.canvas, frame.order, frame.layout.buyer
    outline, wide = canvas.theme.outline, canvas.portrait

    def paint() -> None:
        say = partial(canvas.text, outline=outline)
        if wide:
            x, y, line = rect.left() + 38, rect.center().y(), words.order_line(order)
            if len(order.buyer) <= _SHORT_NAME:
                x += say(order.buyer, x, y - 2, 64, WHITE, align="left", width=420) + 24
                say(line, x, y + 6, 34, "#fff3c4", align="left", width=290)
            else:
                say(order.buyer, x, y - 17, 50, WHITE, align="left", width=740)
                say(line, x, y + 30, 27, "#fff3c4", align="left", width=740)
            _wish(frame, rect.right() - 76, y, 100, rect.right() - 130)
        else:
            x, y = rect.center().x(), rect.top()
            say(order.buyer, x, y + 58, 60, WHITE, width=rect.width() - 56)
            say(words.order_line(order), x, y + 118, 30, "#fff3c4", width=rect.width() - 56)
            _wish(frame, x + 72, y + 202, 104, x)

    entered = min((cue.progress(frame.now) for cue in frame.cues(Moment.ENTER)), default=1)
    canvas.layer(
        ("buyer", order.buyer, words.order_line(order), order.rules, order.lucky),
        rect,
        paint,
        drop=0 if frame.reduced_motion else -50 * (1 - ease_out(entered)),
        opacity=part(entered, 0, 0.5),
    )


def _wish(frame: Frame, x: float, y: float, size: float, middle: float) -> None:
    """The turtle stands at `x`, beside its words. Words alone stand at `middle`."""
    canvas, lucky = frame.canvas, frame.order.lucky
    say = partial(canvas.text, outline=canvas.theme.outline, align="right", width=130)
    if lucky is None:
        say(tr("No wish"), middle, y, 32, WHITE, align="centre")
        return
    with canvas.shapes() as painter:
        for paint, radius in ((canvas.theme.outline, 55), (GOLD, 52), ("#fffaea", 47)):
            painter.setBrush(QColor(paint))
            painter.drawEllipse(QPointF(x, y), radius, radius)
    canvas.turtle(frame.colours[lucky], x, y, size * 0.86)
    canvas.put(star(canvas, 46), x + 42, y - 38)
    say(tr("Wish"), x - 68, y - 20, 28, "#fff3c4")
    say(frame.colours[lucky].label, x - 68, y + 18, 36, WHITE)


def paint_counters(frame: Frame) -> None:
    canvas, layout = frame.canvas, frame.layout
    number = partial(canvas.number, outline=canvas.theme.outline)
    was, left, roll = frame.rolling(lambda state: state.packs_left)
    x, y, width = layout.left.center().x(), layout.left.top() + 109, layout.left.width() - 44
    number(str(left), x, y, 104, GOLD, width=width, was=str(was), roll=roll)
    for rect, sign, paint, (was, count, roll) in (
        (layout.opened, "", "#62d4ff", frame.rolling(lambda state: state.opened)),
        (layout.won, "+", "#8ef06a", frame.rolling(lambda state: state.bonus)),
    ):
        x, y, width = rect.left() + rect.width() * 0.72, rect.center().y() - 1, rect.width() * 0.44
        number(f"{sign}{count}", x, y, 58, paint, width=width, was=f"{sign}{was}", roll=roll)
    tearing = frame.cue is not None and frame.cue.transition.moment is Moment.TEAR
    _pile(frame, min(len(_PILE), left - tearing))


def _pile(frame: Frame, bags: int) -> None:
    canvas, (x, y) = frame.canvas, frame.layout.pile

    def paint() -> None:
        for across, down, turn in reversed(_PILE[:bags]):
            canvas.bag(x + across, y + down, PILE_BAG, turn=turn)

    if bags > 0:
        canvas.layer(("pile", bags), QRectF(x - 170, y - 70, 340, 160), paint)


def in_basket(state: GameState, colour: str) -> int:
    """Turtles on the table join the others only when the order is finished."""
    opened = state.turtles.get(colour, 0)
    return opened if state.finished else opened - state.table.count(colour)


def paint_basket(frame: Frame) -> None:
    canvas, cue, on_show = frame.canvas, frame.cue, None
    if cue and cue.presentation.motion in ("land", "showcase") and not cue.transition.cells:
        on_show = cue.transition.colours[
            0
        ]  # A hidden turtle is counted once it has been shown off.
    for id, slot in frame.slots.items():
        was, count, roll = frame.rolling(partial(in_basket, colour=id))
        if id == on_show:
            was = count = frame.order.state.turtles[id] - 1
        hop = 14 * hump(roll) if count > was else 0
        paint_count(canvas, frame.colours[id], count, slot._replace(y=slot.y - hop))
        if count and frame.colours[id].hidden and canvas.settings.animates_idle:
            shimmer(canvas, slot.x, slot.y, slot.size, frame.now)


def paint_count(canvas: Canvas, colour: Colour, count: int, slot: Slot) -> None:
    """A turtle over its count, or a faint one for none."""
    x, y, size, width = slot
    canvas.turtle(colour, x, y - size * 0.04, int(size * 0.94), opacity=1 if count else 0.3)
    if count:
        figures = max(22, round(size * 0.37))
        canvas.number(str(count), x, y + size * 0.58, figures, canvas.theme.ink, width=width - 8)


def paint_terms(frame: Frame) -> None:
    canvas, layout, scene, order = frame.canvas, frame.layout, frame.scene, frame.order
    rewards, queue = (_reward_chips, _next_line) if canvas.portrait else (_reward_list, _next_list)
    canvas.layer(
        ("rewards", order.rules),
        layout.rewards,
        lambda: rewards(canvas, layout.rewards, order.rules),
    )
    canvas.layer(
        ("queue", scene.queue, _waiting(scene)),
        layout.queue,
        lambda: queue(canvas, layout.queue, scene),
    )
    canvas.layer(("proof", order.rules, order.seal), layout.proof, lambda: _proof(frame))


def _waiting(scene: Scene) -> str:
    """Capped, so that a rush of orders does not redraw the queue for every frame."""
    return str(scene.waiting) if scene.waiting < 100 else "99+"


def _reward_chips(canvas: Canvas, rect: QRectF, rules: Rules) -> None:
    rewards = rules.payouts.items()
    shares = [len(kind.label) + 7 for kind, _ in rewards]
    left, y = rect.left(), rect.center().y() + 1
    for (kind, packs), share in zip(rewards, shares, strict=True):
        width = rect.width() * share // sum(shares)
        canvas.well(QRectF(left + 3, rect.top(), width - 6, rect.height()))
        room = 22 * len(f"+{packs}")
        canvas.text(kind.label, left + (width - room) / 2, y, 28, width=width - room - 30)
        canvas.number(f"+{packs}", left + width - room / 2 - 16, y, 33, canvas.theme.accent)
        left += width


def _reward_list(canvas: Canvas, rect: QRectF, rules: Rules) -> None:
    rewards = rules.payouts.items()
    step = (rect.height() - 58) / len(rewards)
    for index, (kind, packs) in enumerate(rewards):
        y = rect.top() + 42 + step * (index + 0.5)
        canvas.well(QRectF(rect.left() + 20, y - 22, rect.width() - 40, 43))
        canvas.text(kind.label, rect.left() + 40, y, 29, align="left", width=230)
        pays, x = words.extra_packs(packs), rect.right() - 40
        canvas.text(pays, x, y, 29, canvas.theme.accent, align="right", width=140)


def _next_line(canvas: Canvas, rect: QRectF, scene: Scene) -> None:
    x, y, soft = rect.left() + 6, rect.top(), canvas.theme.soft_ink
    taken = canvas.text(tr("Next up"), x, y + 24, 25, canvas.theme.accent, align="left")
    if not scene.queue:
        canvas.text(tr("It could be you!"), x, y + 66, 36, soft, align="left", width=380)
        return
    waiting, first = tr("{n} in the queue", n=_waiting(scene)), scene.queue[0]
    canvas.text(waiting, x + taken + 16, y + 24, 25, soft, align="left", width=360 - taken)
    taken = canvas.text(first.buyer, x, y + 66, 38, align="left", width=250)
    canvas.text(packs_text(first.packs), x + taken + 14, y + 69, 27, soft, align="left", width=120)


def _next_list(canvas: Canvas, rect: QRectF, scene: Scene) -> None:
    middle, soft = rect.center().x(), canvas.theme.soft_ink
    if not scene.queue:
        canvas.text(tr("It could be you!"), middle, rect.center().y() + 10, 38, soft, width=400)
        return
    for index, waiting in enumerate(scene.queue[:3]):
        y = rect.top() + 66 + 50 * index
        canvas.text(waiting.buyer, rect.left() + 36, y, 34, align="left", width=250)
        canvas.text(
            packs_text(waiting.packs), rect.right() - 36, y, 28, soft, align="right", width=125
        )
    canvas.text(tr("{n} in the queue", n=_waiting(scene)), middle, rect.bottom() - 32, 25, soft)


def _proof(frame: Frame) -> None:
    canvas, rect, seal = frame.canvas, frame.layout.proof, frame.order.seal
    theme, odds = canvas.theme, words.odds(frame.order.rules)
    if canvas.portrait:
        canvas.text(
            odds, rect.right(), rect.top() + 22, 25, theme.soft_ink, align="right", width=440
        )
        label = (rect.left() + 38, rect.top() + 22)
        hollow = QRectF(rect.left(), rect.top() + 40, rect.width() + 2, 58)
    else:
        canvas.text(odds, rect.center().x(), rect.top() + 38, 28, width=rect.width() - 50)
        label = (rect.center().x(), rect.top() + 82)
        hollow = QRectF(rect.left() + 16, rect.top() + 104, rect.width() - 32, 70)
    canvas.well(hollow)
    x, y, width = hollow.center().x(), hollow.center().y() + 1, hollow.width() - 20
    if seal is None:
        canvas.text(tr("Real bags, opened on camera"), x, y, 30, width=width)
        return
    canvas.text(tr("Seal"), *label, 25, theme.accent)
    for line, down in zip(words.seal_lines(seal, 2), (-13, 13), strict=True):
        canvas.text(line, x, y + down, 24, width=width, mono=True)
