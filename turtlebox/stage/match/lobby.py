"""The stage with nobody playing: rewards, chances, hauls and idling turtles."""

from collections.abc import Sequence
from math import ceil, sin
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from turtlebox.common.formatting import packs_text
from turtlebox.common.text import tr, tr_count
from turtlebox.control.scene import Haul, Scene, TypicalHaul
from turtlebox.game.awards import AwardKind
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.banners import ribbon
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, WHITE, shade
from turtlebox.stage.graphics.easing import hump, part
from turtlebox.stage.graphics.particles import glint, motes, star
from turtlebox.stage.graphics.surfaces import rounded
from turtlebox.stage.match import texts as words
from turtlebox.stage.match.background import board
from turtlebox.stage.match.layout import slots
from turtlebox.stage.settings import Orientation

_MEDALS = ("#ffc832", "#b9c4d6", "#e0925a")
_MAX_TIERS = 8
# Each award in miniature: a table whose letters stand for colours.
_EXAMPLES = {
    AwardKind.PAIR: "a.......a",
    AwardKind.LINE: "...bbb...",
    AwardKind.FAMILY: "abcdefghi",
    AwardKind.CLEAR: ".........",
}


class _Lobby(NamedTuple):
    title: QRectF
    parade: QRectF
    rewards: QRectF
    chances: QRectF
    typical: QRectF
    best: QRectF
    notice: QRectF


_LOBBIES: dict[Orientation, _Lobby] = {
    "portrait": _Lobby(
        title=QRectF(70, 200, 940, 160),
        parade=QRectF(60, 350, 960, 170),
        rewards=QRectF(36, 556, 1008, 300),
        chances=QRectF(36, 902, 1008, 210),
        typical=QRectF(36, 1158, 496, 316),
        best=QRectF(548, 1158, 496, 316),
        notice=QRectF(36, 1490, 1008, 78),
    ),
    "landscape": _Lobby(
        title=QRectF(500, 110, 920, 160),
        parade=QRectF(480, 262, 960, 170),
        rewards=QRectF(480, 470, 960, 300),
        chances=QRectF(36, 200, 420, 666),
        typical=QRectF(1464, 200, 420, 316),
        best=QRectF(1464, 562, 420, 304),
        notice=QRectF(480, 788, 960, 78),
    ),
}


def paint_lobby(canvas: Canvas, scene: Scene, now: float) -> None:
    lobby = _LOBBIES[canvas.settings.layout]

    def paint_background() -> None:
        title_ribbon(canvas, lobby.title)
        rewards_board(canvas, lobby.rewards, scene.rules)
        chances_board(canvas, lobby.chances, scene.rules)
        notice_board(canvas, lobby.notice, scene.notice)

    canvas.background(("lobby", scene.rules, scene.notice), paint_background)
    motes(canvas, now)
    typical = scene.typical[:_MAX_TIERS]
    canvas.layer(
        ("typical", typical), lobby.typical, lambda: typical_board(canvas, lobby.typical, typical)
    )
    canvas.layer(
        ("best", scene.best), lobby.best, lambda: _best_board(canvas, lobby.best, scene.best)
    )
    _parade(canvas, lobby.parade, scene.rules, now)


def _parade(canvas: Canvas, rect: QRectF, rules: Rules, now: float) -> None:
    """Turtles in a row, through which a hop travels now and then."""
    colours = rules.table_colours
    colours = colours[:: 1 if len(colours) < 9 else 2][:5]
    for index, colour in enumerate(colours):
        x, y = (
            rect.center().x() + (index - (len(colours) - 1) / 2) * rect.width() / 5,
            rect.center().y(),
        )
        hop = 0.0
        if canvas.settings.animates_idle:
            hop = hump(part((now - index * 0.16) % 3.6, 0, 0.5))
            y += 4 * sin(now * 2.2 + index) - 34 * hop
        canvas.turtle(colour, x, y, rect.height(), happy=hop > 0)


def title_ribbon(canvas: Canvas, rect: QRectF) -> None:
    ribbon(canvas, rect, canvas.theme.plate)
    x, y, title = rect.center().x(), rect.top() + rect.height() * 0.42, words.title(canvas.settings)
    canvas.text(title, x, y, 88, "#fff8d0", outline=canvas.theme.outline, width=rect.width() - 250)
    for side in (-1, 1):
        canvas.put(
            star(canvas, 76), x + side * (rect.width() / 2 - 84), rect.top() + 18, turn=side * 16
        )


def rewards_board(canvas: Canvas, rect: QRectF, rules: Rules) -> None:
    board(canvas, rect, tr("Match to win packs"))
    rewards = rules.payouts.items()
    width = (rect.width() - 36) // len(rewards)
    for index, (kind, packs) in enumerate(rewards):
        x, top = rect.center().x() + (index - (len(rewards) - 1) / 2) * width, rect.top() + 42
        canvas.well(QRectF(x - width / 2 + 5, top, width - 10, rect.height() - 62))
        _example(canvas, kind, rules, x, top + 76)
        canvas.text(kind.label, x, top + 164, 30, width=width - 26)
        canvas.text(
            words.extra_packs(packs), x, top + 206, 36, canvas.theme.accent, width=width - 26
        )


def _example(canvas: Canvas, kind: AwardKind, rules: Rules, x: float, y: float) -> None:
    colours = rules.table_colours
    if kind is AwardKind.LUCKY:
        canvas.turtle(colours[0], x, y + 4, 124)
        canvas.put(star(canvas, 64), x + 48, y - 38)
        return
    for cell, letter in enumerate(_EXAMPLES.get(kind, "")):
        across, down = x + 46 * (cell % 3 - 1), y + 43 * (cell // 3 - 1)
        with canvas.shapes() as painter:
            rounded(painter, QRectF(across - 21, down - 19.5, 42, 39), 11, canvas.theme.panel)
        if letter != ".":
            shift = {AwardKind.PAIR: 5, AwardKind.LINE: 2}.get(kind, 0)
            canvas.turtle(
                colours[(ord(letter) - ord("a") + shift) % len(colours)], across, down, 48
            )
    if kind is AwardKind.CLEAR:
        for size, across, down in ((84, -8, 4), (40, 40, -36), (28, 42, 36)):
            canvas.put(glint(canvas, size, "#38c6f4"), x + across, y + down)


def chances_board(canvas: Canvas, rect: QRectF, rules: Rules) -> None:
    board(canvas, rect, tr("Chance in each pack"))
    places = slots(rect.adjusted(18, 36, -18, -20), len(rules.colours), largest=124)
    for colour, (x, y, size, width) in zip(rules.colours, places, strict=True):
        named = canvas.settings.colour_names and size > 80
        canvas.turtle(
            colour, x, y - size * (0.13 if named else 0.04), size * (0.76 if named else 0.92)
        )
        if named:
            canvas.text(
                colour.label, x, y + size * 0.34, size // 5, canvas.theme.soft_ink, width=width
            )
        chance = words.percent(rules.chance(colour))
        canvas.text(chance, x, y + size * 0.58, max(18, size * 2 // 7), width=width - 6)
        if colour.hidden:
            bonus, outline = f"+{colour.bonus}", canvas.theme.outline
            canvas.number(bonus, x + size * 0.3, y - size * 0.36, size // 3, GOLD, outline=outline)


def typical_board(canvas: Canvas, rect: QRectF, typical: Sequence[TypicalHaul]) -> None:
    board(canvas, rect, tr("Typical haul (simulated)"))
    soft, x = canvas.theme.soft_ink, rect.center().x()
    if not typical:
        canvas.text(tr("Working it out…"), x, rect.center().y(), 30, soft)
        return
    basis = tr("With a wish. 9 in 10 orders fall in the range.")
    canvas.text(basis, x, rect.bottom() - 30, 21, soft, width=rect.width() - 50)
    third = (rect.width() - 70) // 3
    for haul, (y, size) in zip(
        typical, _rows(canvas, rect.adjusted(0, 0, 0, -34), len(typical)), strict=True
    ):
        canvas.text(packs_text(haul.packs), rect.left() + 36, y, size, align="left", width=third)
        median = tr_count("{n} turtle", "{n} turtles", haul.median)
        canvas.text(median, x + 8, y, size, canvas.theme.accent, width=third + 14)
        span = f"{haul.low}–{haul.high}"
        canvas.text(span, rect.right() - 36, y, size * 0.85, soft, align="right", width=third - 20)


def _best_board(canvas: Canvas, rect: QRectF, best: Sequence[Haul]) -> None:
    board(canvas, rect, tr("Best hauls"))
    if not best:
        x, y = rect.center().x(), rect.center().y()
        canvas.bag(x, y - 16, 150, turn=-8)
        canvas.text(tr("It could be you!"), x, y + 96, 32, canvas.theme.soft_ink, width=360)
    for rank, (haul, (y, size)) in enumerate(
        zip(best, _rows(canvas, rect, len(best)), strict=True)
    ):
        x, medal = rect.left() + 46, _MEDALS[rank] if rank < len(_MEDALS) else canvas.theme.edge
        with canvas.shapes() as painter:
            painter.setBrush(QColor(medal))
            painter.drawEllipse(QRectF(x - 18, y - 18, 36, 36))
        canvas.number(str(rank + 1), x, y, 26, WHITE, outline=shade(medal, 0.6))
        canvas.text(haul.buyer, x + 30, y, size, align="left", width=rect.width() - 270)
        result = tr("{turtles} from {packs}", packs=haul.packs, turtles=haul.turtles)
        canvas.text(
            result, rect.right() - 36, y, size, canvas.theme.accent, align="right", width=160
        )


def _rows(canvas: Canvas, rect: QRectF, count: int) -> list[tuple[float, int]]:
    """Paints the hollows of a list, and gives each row's height on the stage and size of text."""
    step = min(62, (rect.height() - 58) / max(1, count))
    tops = [rect.top() + 42 + step * index for index in range(count)]
    for top in tops:
        canvas.well(QRectF(rect.left() + 20, top, rect.width() - 40, step - 5))
    return [(top + step / 2 - 2, min(31, ceil(step * 0.6))) for top in tops]


def notice_board(canvas: Canvas, rect: QRectF, notice: str) -> None:
    if notice.strip():
        canvas.panel(rect)
        canvas.paragraph(notice, rect.adjusted(30, 8, -30, -8), 30)
