"""The card that says how a game ended."""

from math import inf, sin

from PySide6.QtCore import QRectF

from turtlebox.common.text import tr, tr_count
from turtlebox.stack.control.session import CARD_SECONDS, StackSession
from turtlebox.stack.rules.levels import LEVELS, format_time
from turtlebox.stack.stage.buttons import AMBER, BLUE, GREEN, SLATE, Button, paint_button
from turtlebox.stack.stage.layout import StackLayout, cells
from turtlebox.stack.stage.tiles import COLOURS
from turtlebox.stage.graphics.banners import banner, ribbon
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, ink_on, tint
from turtlebox.stage.graphics.easing import ease_out, part
from turtlebox.stage.graphics.particles import confetti, glow
from turtlebox.stage.graphics.shapes import around, centre, downward, inset, rounded

_RISE_SECONDS = 0.25


def card_age(session: StackSession, now: float) -> float:
    """Negative while there is no card."""
    if session.showing_way or not session.game.position.over:
        return -inf
    return now - session.motion.moved_at - CARD_SECONDS


def card_buttons(session: StackSession, layout: StackLayout) -> list[Button]:
    card, setup = _card(layout), session.game.deal.setup
    lower = QRectF(card.left() + 44, card.bottom() - 132, card.width() - 88, 92)
    if session.game.position.won:
        following = setup.following()
        caption = tr("New deal") if following == setup else following.title
        return [Button(lower.adjusted(90, 0, -90, 0), caption, "skip", GREEN, session.next)]
    left, right = cells(lower, 2, 2, 20)
    return [
        Button(lower.translated(0, -114), tr("Retry"), "replay", GREEN, session.retry),
        Button(left, tr("Show the way"), "play", AMBER, session.show_way),
        Button(right, tr("New deal"), "dice", BLUE, session.next),
    ]


def paint_ending(canvas: Canvas, session: StackSession, layout: StackLayout, now: float) -> None:
    age = card_age(session, now)
    if age < 0:
        return
    game, card = session.game, _card(layout)
    won, setup, x = game.position.won, game.deal.setup, card.center().x()
    risen = ease_out(part(age, 0, _RISE_SECONDS))

    def paint() -> None:
        canvas.panel(card)
        (_paint_win if won else _paint_loss)(canvas, session, card)
        for button in card_buttons(session, layout):
            paint_button(canvas, button)

    key = "ending", setup, game.position.left, session.seconds, game.used.total(), session.new_best
    drop = 0 if canvas.settings.reduced_motion else 70 * (1 - risen)
    canvas.layer(key, card.adjusted(-50, -50, 50, 0), paint, drop=drop, opacity=risen)
    if not won:
        return
    for side, colour in zip((-1, 1, 0), ("pink", "blue", "green"), strict=True):
        hop = abs(sin(age * 4.5 + side)) if not canvas.settings.reduced_motion else 0
        y, size = card.top() + 236 + drop - 24 * hop, 150 if side else 200
        canvas.turtle(COLOURS[colour], x + side * 190, y, size, happy=True, opacity=risen)
    title = tr("Last level won!") if setup.level == LEVELS[-1] else tr("You win!")
    banner(canvas, title, "", x, card.top() + 44, age, inf, AMBER)
    confetti(canvas, layout.regions.mat.adjusted(0, 0, 0, -200), age, count=80)


def _card(layout: StackLayout) -> QRectF:
    return around(*centre(layout.regions.mat), 700, 600)


def _paint_win(canvas: Canvas, session: StackSession, card: QRectF) -> None:
    x, top, theme = card.center().x(), card.top(), canvas.theme
    canvas.put(glow(canvas, 420, GOLD, rays=14), x, top + 220)
    time, helps = format_time(session.seconds), session.game.used.total()
    headline = tr("New best: {time}", time=time) if session.new_best else tr("In {time}", time=time)
    canvas.text(headline, x, top + 368, 56, theme.accent, width=600)
    detail = tr_count("With {n} help", "With {n} helps", helps) if helps else tr("Without helps")
    canvas.text(detail, x, top + 428, 36, theme.soft_ink, width=600)


def _paint_loss(canvas: Canvas, session: StackSession, card: QRectF) -> None:
    x, top, theme = card.center().x(), card.top(), canvas.theme
    ribbon(canvas, QRectF(card.left() - 46, top - 46, card.width() + 92, 146), SLATE)
    canvas.text(tr("Tray full"), x, top + 18, 76, ink_on(SLATE), width=540)
    share = 1 - session.game.position.left / session.game.deal.setup.tiles
    cleared = tr("{percent}% cleared", percent=int(share * 100))
    canvas.text(cleared, x, top + 152, 56, theme.accent, width=600)
    track = QRectF(card.left() + 60, top + 220, card.width() - 120, 44)
    canvas.well(track)
    done = inset(track, 6)
    done.setWidth(max(done.height(), done.width() * share))
    with canvas.shapes() as painter:
        rounded(painter, done, 16, downward(done.top(), done.bottom(), tint(GREEN, 0.4), GREEN))
    canvas.turtle(COLOURS["green"], done.right() - 10, done.center().y() - 6, 88)
    canvas.text(tr("Every deal can be won."), x, top + 310, 36, theme.soft_ink, width=600)
