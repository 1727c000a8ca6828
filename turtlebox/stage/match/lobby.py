"""The stage with nobody playing: a title, and a page that turns every few seconds."""

from dataclasses import replace
from functools import lru_cache
from math import floor, inf

from PySide6.QtCore import QRectF

from turtlebox.common.text import tr
from turtlebox.control.scene import Scene
from turtlebox.game.awards import AwardKind
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.banners import ribbon
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, WHITE
from turtlebox.stage.graphics.easing import hump, part
from turtlebox.stage.graphics.particles import star
from turtlebox.stage.match import boards, texts
from turtlebox.stage.match.background import heading, paint_seats
from turtlebox.stage.match.boards import Board
from turtlebox.stage.match.demonstration import ACTS, act_times, paint_act
from turtlebox.stage.match.layout import TABLE_HEIGHT, TABLE_WIDTH, MatchLayout
from turtlebox.stage.match.strip import TURN_SECONDS, paint_strip, text_room
from turtlebox.stage.settings import StageSettings

PAGE_SECONDS = 2 * TURN_SECONDS

_TITLE = 150
_PARADE = 130
_HOP_SECONDS = 0.9

# A list, the rules whose chances to show, or the streamer's own text.
Page = Board | Rules | str


def paint_lobby(canvas: Canvas, scene: Scene, layout: MatchLayout, now: float) -> None:
    settings, rules, rect = canvas.settings, scene.rules, _page_rect(layout)

    def paint_title() -> None:
        height = layout.buyer.height() if layout.camera else _TITLE
        title_ribbon(
            canvas,
            QRectF(layout.buyer.left() + 30, layout.buyer.top(), layout.buyer.width() - 60, height),
        )

    canvas.background(("lobby", layout), paint_title, scenery=bool(layout.camera))
    more = [texts.voided(scene), settings.join_text]
    if layout.camera:
        more += [
            *texts.rewards(rules, text_room(layout)),
            *boards.tiers_board(settings, scene).lines(),
            *texts.term_pages(settings, rules, text_room(layout)),
            *boards.luckiest_board(settings, scene).lines(),
        ]
    elif rect.top() - layout.buyer.top() > _TITLE + _PARADE:
        _parade(canvas, layout.buyer.center().x(), rect.top() - 30 - _PARADE / 2, rules, now)
    paint_strip(canvas, scene, layout, now, more)
    tabbed = rect.adjusted(0, -10, 0, 0)
    if kind := _act(rules, layout, now):
        stage = _act_layout(layout)
        canvas.layer(
            ("act", kind, rules), tabbed, lambda: _paint_act_board(canvas, rect, stage, rules, kind)
        )
        paint_act(canvas, stage, rules, kind, now % PAGE_SECONDS)
    else:
        page = _page(settings, scene, rect, now)
        canvas.layer(("page", page), tabbed, lambda: _paint_page(canvas, rect, page))


def next_lobby_motion(rules: Rules, layout: MatchLayout, now: float) -> float:
    """When turtles next hop or act on this page. They rest in between, which saves frames."""
    age, motions = now % PAGE_SECONDS, [] if layout.camera else [(0.0, _HOP_SECONDS)]
    if kind := _act(rules, layout, now):
        motions.append(act_times(rules, kind))
    return min((now + max(0, start - age) for start, end in motions if age < end), default=inf)


def _page_rect(layout: MatchLayout) -> QRectF:
    if layout.camera:
        return layout.board
    rect = QRectF(layout.board)
    parade = _PARADE * (rect.height() > 720)
    rect.setTop(layout.buyer.top() + _TITLE + parade + 34)
    return rect


def _act(rules: Rules, layout: MatchLayout, now: float) -> AwardKind | None:
    """Acts and other pages alternate. Beside a camera there is room for the acts alone."""
    turn, other_page = divmod(floor(now / PAGE_SECONDS), 1 if layout.camera else 2)
    return None if other_page else _acts(rules)[turn % len(_acts(rules))]


@lru_cache(maxsize=8)
def _acts(rules: Rules) -> list[AwardKind]:
    return [kind for kind in rules.payouts if kind in ACTS]


def _page(settings: StageSettings, scene: Scene, rect: QRectF, now: float) -> Page:
    lists = (
        boards.tiers_board(settings, scene),
        boards.terms_board(settings, scene.rules, rect.width()),
        boards.luckiest_board(settings, scene),
    )
    pages: list[Page] = [page for board in lists for page in board.pages(rect.height())]
    pages.append(scene.rules)
    if joining := "\n".join(filter(None, (settings.join_text, texts.free_games(scene)))):
        pages.append(joining)
    return pages[floor(now / PAGE_SECONDS) // 2 % len(pages)]


def _paint_page(canvas: Canvas, rect: QRectF, page: Page) -> None:
    match page:
        case Board():
            boards.paint_board(canvas, rect, page)
        case Rules():
            boards.paint_chances(canvas, rect, page)
        case str():
            canvas.panel(rect)
            heading(canvas, rect, tr("How to join"))
            canvas.paragraph(page, rect.adjusted(60, 60, -60, -40), 76)


@lru_cache(maxsize=8)
def _act_layout(layout: MatchLayout) -> MatchLayout:
    """A smaller table inside the page. Turtles and bags fly to the list of rewards beside it."""
    if layout.camera:
        return layout
    rect = _page_rect(layout)
    height = min(rect.height() - 178, (rect.width() - 440) * TABLE_HEIGHT // TABLE_WIDTH)
    table = QRectF(rect.left() + 24, rect.top() + 56, height * TABLE_WIDTH // TABLE_HEIGHT, height)
    rewards = QRectF(table.right() + 14, table.top(), rect.right() - table.right() - 38, height)
    return replace(layout, table=table, counters=rewards, basket=rewards)


def _paint_act_board(
    canvas: Canvas, rect: QRectF, layout: MatchLayout, rules: Rules, kind: AwardKind
) -> None:
    theme, description = canvas.theme, texts.own_goods(canvas.settings, kind.description)
    if layout.camera:
        side = layout.counters.united(layout.basket)
        x, width = side.center().x(), side.width() - 28
        canvas.panel(side)
        canvas.text(tr("How to play"), x, side.top() + 40, 36, theme.soft_ink, width=width + 12)
        canvas.paragraph(
            kind.label, QRectF(side.left() + 12, side.top() + 58, side.width() - 24, 110), 54
        )
        canvas.text(
            texts.extra_packs(rules.payouts[kind]),
            x,
            side.top() + 186,
            48,
            theme.accent,
            width=width,
        )
        if side.height() > 460:
            canvas.paragraph(description, side.adjusted(12, 216, -12, -12), 38)
    else:
        canvas.panel(rect)
        heading(canvas, rect, tr("How to play"))
        _paint_rewards(canvas, layout.basket, rules, kind)
        top = layout.table.bottom()
        canvas.paragraph(
            description,
            QRectF(rect.left() + 30, top, rect.width() - 60, rect.bottom() - top - 12),
            42,
        )
    paint_seats(canvas, layout, rules)


def _paint_rewards(canvas: Canvas, rect: QRectF, rules: Rules, current: AwardKind) -> None:
    theme, step = canvas.theme, min(110, rect.height() / len(rules.payouts))
    top = rect.center().y() - step * len(rules.payouts) / 2
    for index, (kind, packs) in enumerate(rules.payouts.items()):
        row = QRectF(rect.left(), top + step * index, rect.width(), step - 10)
        ink, outline = (WHITE, theme.outline) if kind is current else (theme.ink, None)
        (canvas.plate if kind is current else canvas.well)(row)
        y = row.center().y()
        canvas.text(
            kind.label,
            row.left() + 24,
            y,
            46,
            ink,
            outline=outline,
            align="left",
            width=row.width() - 124,
        )
        canvas.number(f"+{packs}", row.right() - 56, y, 52, GOLD, outline=theme.outline, width=84)


def _parade(canvas: Canvas, x: float, y: float, rules: Rules, now: float) -> None:
    """Turtles in a row, through which a hop travels as each page turns."""
    colours = rules.table_colours[:: 1 if len(rules.table_colours) < 9 else 2][:5]
    for index, colour in enumerate(colours):
        hop = (
            hump(part(now % PAGE_SECONDS - index * 0.1, 0, _HOP_SECONDS - 0.45))
            * canvas.settings.animates_idle
        )
        canvas.turtle(
            colour,
            x + (index - (len(colours) - 1) / 2) * 184,
            y - 30 * hop,
            _PARADE + 6,
            happy=hop > 0,
        )


def title_ribbon(canvas: Canvas, rect: QRectF) -> None:
    ribbon(canvas, rect, canvas.theme.plate)
    x, y, size = rect.center().x(), rect.top() + rect.height() * 0.42, int(rect.height() * 0.56)
    title = texts.title(canvas.settings)
    canvas.text(
        title, x, y, size, "#fff8d0", outline=canvas.theme.outline, width=rect.width() - 250
    )
    for side in (-1, 1):
        canvas.put(
            star(canvas, size), x + side * (rect.width() / 2 - 84), rect.top() + 30, turn=side * 16
        )
