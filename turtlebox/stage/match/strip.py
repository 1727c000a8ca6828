"""The strip, where odds, notice, terms and messages take turns, and the queue."""

from collections.abc import Iterable
from math import floor, inf

from PySide6.QtCore import QRectF

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.control.scene import Message, Scene
from turtlebox.game.order import Status
from turtlebox.stage.graphics.banners import headed_panel
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import ink_on
from turtlebox.stage.graphics.shapes import inset
from turtlebox.stage.graphics.text import text_width
from turtlebox.stage.match import texts
from turtlebox.stage.match.layout import MatchLayout
from turtlebox.stage.match.result import paint_turtles, result_lines
from turtlebox.stage.settings import StageSettings

TURN_SECONDS = 3.0
TURNS = 6  # In each round, which starts with the odds and the notice.

_MAX_NOTICE_TURNS = 3
MESSAGE_PAINT = "#e8456c"
_MARGIN = 28


def text_room(layout: MatchLayout) -> float:
    return layout.strip.width() - 2 * _MARGIN


def next_turn(scene: Scene, now: float) -> float:
    """When the strip next changes."""
    ends = (message.end for message in scene.messages if message.end > now)
    return min((floor(now / TURN_SECONDS) + 1) * TURN_SECONDS, next(ends, inf))


def paint_strip(
    canvas: Canvas, scene: Scene, layout: MatchLayout, now: float, more: Iterable[str] = ()
) -> None:
    """A message takes the strip, but shares it with the odds or the notice when they are due."""
    line, required = _turn(canvas.settings, scene, layout, now, more)
    message = _message(canvas.settings, scene, layout, now)
    if layout.queue and scene.queue:
        _paint_queue(canvas, layout.queue, scene)
    answering = (current := _current(scene, now)) and current.about
    lines = [message, line] if message and required and not answering else [message or line]
    rect = layout.strip.adjusted(0, -10, 0, 4) if lines[1:] else layout.strip
    canvas.layer(
        ("strip", bool(message), len(lines)),
        rect,
        lambda: canvas.plate(rect, MESSAGE_PAINT) if message else canvas.panel(rect),
    )
    ink = ink_on(MESSAGE_PAINT) if message else None
    size = 36 if lines[1:] else 54 if answering else 42
    for index, text in enumerate(lines):
        x, y = rect.center().x(), rect.center().y() + 41 * (index - (len(lines) - 1) / 2)
        canvas.text(text, x, y, size, ink, width=text_room(layout))


def _current(scene: Scene, now: float) -> Message | None:
    return next((each for each in scene.messages if each.start <= now < each.end), None)


def paint_answer(canvas: Canvas, scene: Scene, layout: MatchLayout, now: float) -> None:
    """The colours of a haul that the strip tells of. A camera may lie on top of its frame."""
    order = message.about if (message := _current(scene, now)) else None
    if order is None or order.status is not Status.FINISHED:
        return
    rect, turtles = layout.board if layout.camera else layout.basket, order.state.turtles

    def paint() -> None:
        well = inset(rect, 12)
        canvas.plate(rect, MESSAGE_PAINT)
        if rect.height() > rect.width() / 2:
            x, y = rect.center().x(), rect.top() + 46
            canvas.text(order.buyer, x, y, 48, ink_on(MESSAGE_PAINT), width=well.width())
            well.setTop(rect.top() + 84)
        canvas.well(well)
        paint_turtles(canvas, inset(well, 6), order, caption=40)

    canvas.layer(("answer", order.buyer, order.rules, *turtles.items()), rect, paint)


def _message(settings: StageSettings, scene: Scene, layout: MatchLayout, now: float) -> str:
    if message := _current(scene, now):
        # A gap in a busy chat's messages is for the guesses and the invitation.
        lines = [message.text] if message.text else list(texts.audience(scene))
        return lines[floor(message.start / TURN_SECONDS / TURNS) % len(lines)] if lines else ""
    # Beside a camera, the result's card has no room for its lines.
    order = scene.order
    finished = layout.camera and order and order.state.finished
    lines = result_lines(settings, order, scene) if order and finished else []
    return lines[floor(now / TURN_SECONDS) % len(lines)] if lines else ""


def _turn(
    settings: StageSettings, scene: Scene, layout: MatchLayout, now: float, more: Iterable[str]
) -> tuple[str, bool]:
    """The line whose turn it is, and whether it must be shown."""
    width = text_room(layout)

    def pages(lines: Iterable[str]) -> list[str]:
        return [page for line in lines for page in texts.wrap(line, 36, width)]

    order = scene.order
    rules = order.rules if order else scene.rules
    rounds, turn = divmod(floor(now / TURN_SECONDS), TURNS)
    if turn == 0:
        return texts.odds(rules), True
    notice = pages([scene.notice])
    notice_turns = min(len(notice), _MAX_NOTICE_TURNS)
    if turn <= notice_turns:
        return notice[(rounds * notice_turns + turn - 1) % len(notice)], True
    # What changes from minute to minute comes in every round, as far as there is room.
    timely = [*texts.audience(scene)]
    if scene.queue and not layout.queue:
        timely.insert(0, joined(texts.queue(scene), tr("Next: {name}", name=scene.queue[0].buyer)))
    timely = timely[: TURNS - notice_turns - 2]
    turn -= 1 + notice_turns
    if turn < len(timely):
        return timely[turn], False
    others = [*more]
    if order:
        seal = order.seal and f"{tr('Seal')} {texts.seal_digits(order.seal)}"
        others += texts.rewards(rules, width)
        others += [seal or tr("Real bags, opened on camera"), texts.prizes(order)]
        others += texts.term_pages(settings, rules, width)
    rest, free_turns = pages(others), TURNS - 1 - notice_turns - len(timely)
    rest = rest or [texts.odds(rules)]
    return rest[(rounds * free_turns + turn - len(timely)) % len(rest)], False


def _paint_queue(canvas: Canvas, rect: QRectF, scene: Scene) -> None:
    summary = texts.queue(scene)
    paint = _queue_list if rect.height() > rect.width() else _queue_row
    key = "queue", scene.queue, summary
    canvas.layer(key, rect.adjusted(0, -10, 0, 10), lambda: paint(canvas, rect, scene, summary))


def _queue_row(canvas: Canvas, rect: QRectF, scene: Scene, summary: str) -> None:
    """As many of the next names as fit, beside the count and the wait."""
    theme, y, label = canvas.theme, rect.center().y(), tr("Next")
    canvas.panel(rect)
    tab = QRectF(rect.left(), rect.top(), text_width(label, 36) + 48, rect.height())
    canvas.plate(tab)
    canvas.text(label, tab.center().x(), y, 36, theme.outlined())
    right = rect.right() - _MARGIN
    right -= canvas.text(summary, right, y, 36, theme.accent, align="right") + 20
    x = tab.right() + 16
    for index, waiting in enumerate(scene.queue):
        size, ink = (36, theme.soft_ink) if index else (42, theme.ink)
        if index and x + text_width(waiting.buyer, size) > right:
            break
        x += canvas.text(waiting.buyer, x, y, size, ink, align="left", width=right - x) + 24


def _queue_list(canvas: Canvas, rect: QRectF, scene: Scene, summary: str) -> None:
    theme, lines = canvas.theme, summary.split(" · ")
    height = 84 + 72 * len(scene.queue) + 48 * len(lines)
    rect = QRectF(rect.left(), rect.top(), rect.width(), height)
    headed_panel(canvas, rect, tr("Next up"), 40)
    y = rect.top() + 56
    for waiting in scene.queue:
        canvas.well(QRectF(rect.left() + 18, y, rect.width() - 36, 64))
        left, right = rect.left() + 32, rect.right() - 68
        canvas.bag(right + 22, y + 33, 48)
        right -= canvas.text(str(waiting.packs), right, y + 33, 36, theme.soft_ink, align="right")
        canvas.text(waiting.buyer, left, y + 33, 40, align="left", width=right - left - 12)
        y += 72
    for line in lines:
        canvas.text(line, rect.center().x(), y + 28, 38, theme.accent, width=rect.width() - 40)
        y += 48
