"""Pictures to send to buyers: the sheet that they share, and the card of the rules in force."""

from math import ceil

from msgspec.structs import replace
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from turtlebox.common.text import tr
from turtlebox.control.scene import Scene
from turtlebox.files.receipt import switch_lines
from turtlebox.game.awards import AwardKind
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.banners import headed_panel
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.particles import glint, heart, star
from turtlebox.stage.graphics.shapes import around, rounded
from turtlebox.stage.match import boards, texts
from turtlebox.stage.match.lobby import ACTS, title_ribbon, winning_order
from turtlebox.stage.settings import StageSettings

WIDTH = 1080

LEFT, INNER = 36, 1008
GAP = 22
_REWARD_ROW = 150


def card_canvas(settings: StageSettings) -> Canvas:
    """Pass one to each of many cards, so that the scenery is painted only once."""
    return Canvas(replace(settings, layout="portrait", key_colour=None), 1)


def paint_scenery(image: QImage, canvas: Canvas) -> None:
    """Cover `image` with as much of the portrait scenery as that takes, from the top."""
    with QPainter(image) as painter, canvas.on(painter):
        larger = max(1.0, image.height() / canvas.height)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, larger > 1)
        painter.translate(WIDTH * (1 - larger) / 2, 0)
        painter.scale(larger, larger)
        canvas.background()


def rule_card(scene: Scene, settings: StageSettings) -> QImage:
    """Rewards, deals, prizes, typical hauls, chances and the notice. It grows to fit them."""
    rules, gap = scene.rules, 60
    lists = boards.terms_board(settings, rules, INNER), boards.tiers_board(settings, scene)
    rewards = QRectF(LEFT, 260, INNER, 76 + _REWARD_ROW * len(rules.payouts))
    placed, top = [], rewards.bottom() + gap
    for board in (board for board in lists if board.rows):
        placed.append((board, QRectF(LEFT, top, INNER, board.height)))
        top += board.height + gap
    chances = QRectF(LEFT, top, INNER, 90 + 220 * ceil(len(rules.colours) / 6))
    notes = (*switch_lines(rules), scene.notice)
    lines = [line for note in notes for line in texts.wrap(note, 36, INNER - 60)]
    notice = QRectF(LEFT, chances.bottom() + GAP, INNER, 40 + 50 * len(lines))
    height = round((notice if lines else chances).bottom()) + 40
    image = QImage(WIDTH, height, QImage.Format.Format_RGB32)
    canvas = card_canvas(replace(settings, colour_names=True))
    paint_scenery(image, canvas)
    with QPainter(image) as painter, canvas.on(painter):
        title_ribbon(canvas, QRectF(70, 44, 940, 160))
        _paint_rewards(canvas, rewards, rules)
        for board, rect in placed:
            boards.paint_board(canvas, rect, board)
        boards.paint_chances(canvas, chances, rules)
        if lines:
            canvas.panel(notice)
        for index, line in enumerate(lines):
            canvas.text(line, WIDTH / 2, notice.top() + 45 + 50 * index, 36, width=INNER - 40)
    return image


def _paint_rewards(canvas: Canvas, rect: QRectF, rules: Rules) -> None:
    theme = canvas.theme
    headed_panel(canvas, rect, tr("Match to win packs"))
    for index, (kind, packs) in enumerate(rules.payouts.items()):
        top = rect.top() + 58 + _REWARD_ROW * index
        row = QRectF(rect.left() + 26, top, INNER - 52, _REWARD_ROW - 10)
        canvas.well(row)
        left, right, y = row.left() + 170, row.right(), row.center().y()
        _paint_example(canvas, kind, rules, row.left() + 82, y + 1)
        canvas.text(kind.label, left, y - 28, 46, align="left", width=460)
        canvas.text(texts.extra_packs(packs), right - 28, y - 28, 46, theme.accent, align="right")
        rule, width = canvas.settings.own_goods(kind.description), right - left - 20
        canvas.text(rule, left, y + 32, 34, theme.soft_ink, align="left", width=width, min_size=22)


def _paint_example(canvas: Canvas, kind: AwardKind, rules: Rules, x: float, y: float) -> None:
    """A small table that wins the award."""
    if kind is AwardKind.LUCKY or not rules.has_table:
        canvas.turtle(rules.table_colours[0], x, y, 120)
        canvas.put((star if kind is AwardKind.LUCKY else heart)(canvas, 56), x + 46, y - 36)
    elif kind is AwardKind.CLEAR or kind not in ACTS:
        for size, right, lower in ((96, -8, 4), (44, 40, -36), (30, 42, 36)):
            canvas.put(glint(canvas, size, "#38c6f4"), x + right, y + lower)
    else:
        for cell, held in enumerate(winning_order(rules, kind).state.table):
            across, down = x + 44 * (cell % 3 - 1), y + 43 * (cell // 3 - 1)
            with canvas.shapes() as painter:
                rounded(painter, around(across, down, 40, 39), 11, canvas.theme.panel)
            if held:
                canvas.turtle(rules.colour(held), across, down, 46)
