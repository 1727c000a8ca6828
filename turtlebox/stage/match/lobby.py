"""The stage with nobody playing: a title, and a page that turns every few seconds.

On every other page turtles act out a rule. Each act is a real game, set up to win.
"""

import dataclasses
from functools import lru_cache, partial
from math import floor, inf

from msgspec.structs import replace
from PySide6.QtCore import QRectF

from turtlebox.common.text import tr
from turtlebox.control.presentation import presentation_of
from turtlebox.control.scene import Cue, OrderView, Scene
from turtlebox.control.timeline import transitions_of
from turtlebox.game.awards import AwardKind
from turtlebox.game.events import Finished
from turtlebox.game.order import Status
from turtlebox.game.play import Game
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.banners import headed_panel, ribbon
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import IVORY
from turtlebox.stage.graphics.easing import hump, part
from turtlebox.stage.graphics.particles import star_pair
from turtlebox.stage.match import boards, texts
from turtlebox.stage.match.boards import Board
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.layout import TABLE_HEIGHT, TABLE_WIDTH, MatchLayout
from turtlebox.stage.match.motions import paint_motion
from turtlebox.stage.match.opening import paint_won_bags
from turtlebox.stage.match.strip import TURN_SECONDS, paint_strip, text_room
from turtlebox.stage.match.table import paint_seats, paint_table
from turtlebox.stage.settings import StageSettings

PAGE_SECONDS = 2 * TURN_SECONDS

_TITLE = 150
_PARADE = 130
_HOP_SECONDS = 0.9

# A list, the rules whose chances to show, or the streamer's own text.
Page = Board | Rules | str

# The table before a last pack, which holds an `a`. Letters stand for colours.
ACTS = {
    AwardKind.LUCKY: "b",
    AwardKind.PAIR: "ab",
    AwardKind.LINE: "aa.b",
    AwardKind.FAMILY: "bcdefghi",
    AwardKind.CLEAR: "a",
}
_ACT_STARTS = 1.2  # Seconds, in which to read the caption.
_SLOWER = 1.25


def paint_lobby(canvas: Canvas, scene: Scene, layout: MatchLayout, now: float) -> None:
    settings, rules, rect = canvas.settings, scene.rules, _page_rect(layout)

    def paint_title() -> None:
        height = layout.buyer.height() if layout.camera else _TITLE
        left, top, width = layout.buyer.left(), layout.buyer.top(), layout.buyer.width()
        title_ribbon(canvas, QRectF(left + 30, top, width - 60, height))

    canvas.background(("lobby", layout), paint_title, scenery=bool(layout.camera))
    more = [texts.voided(scene), settings.join_text]
    if layout.camera:
        width = text_room(layout)
        more += texts.rewards(rules, width)
        more += boards.tiers_board(settings, scene).lines(width)
        more += texts.term_pages(settings, rules, width)
        more += boards.luckiest_board(settings, scene).lines(width)
    elif rect.top() - layout.buyer.top() > _TITLE + _PARADE:
        _parade(canvas, layout.buyer.center().x(), rect.top() - 30 - _PARADE / 2, rules, now)
    paint_strip(canvas, scene, layout, now, more)
    tabbed = rect.adjusted(0, -10, 0, 0)
    if kind := _act(rules, layout, now):
        stage = _act_layout(layout)
        paint_board = partial(_paint_act_board, canvas, rect, stage, rules, kind)
        canvas.layer(("act", kind, rules), tabbed, paint_board)
        _paint_act(canvas, stage, rules, kind, now % PAGE_SECONDS)
    else:
        page = _page(settings, scene, rect, now)
        canvas.layer(("page", page), tabbed, lambda: _paint_page(canvas, rect, page))


def next_lobby_motion(rules: Rules, layout: MatchLayout, now: float) -> float:
    """When turtles next hop or act on this page. They rest in between, which saves frames."""
    age, motions = now % PAGE_SECONDS, [] if layout.camera else [(0.0, _HOP_SECONDS)]
    if kind := _act(rules, layout, now):
        motions.append((_ACT_STARTS, _script(rules, kind)[1][-1].end + 0.3))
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
    acts = [kind for kind in rules.payouts if kind in ACTS]
    return None if other_page else acts[turn % len(acts)]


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
            headed_panel(canvas, rect, tr("How to join"))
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
    return dataclasses.replace(layout, table=table, counters=rewards, basket=rewards)


def _paint_act_board(
    canvas: Canvas, rect: QRectF, layout: MatchLayout, rules: Rules, kind: AwardKind
) -> None:
    theme, description = canvas.theme, canvas.settings.own_goods(kind.description)
    if layout.camera:
        side = layout.counters.united(layout.basket)
        x, top, width = side.center().x(), side.top(), side.width() - 28
        canvas.panel(side)
        canvas.text(tr("How to play"), x, top + 40, 36, theme.soft_ink, width=width + 12)
        canvas.paragraph(kind.label, QRectF(side.left() + 12, top + 58, width + 4, 110), 54)
        reward = texts.extra_packs(rules.payouts[kind])
        canvas.text(reward, x, top + 186, 48, theme.accent, width=width)
        if side.height() > 460:
            canvas.paragraph(description, side.adjusted(12, 216, -12, -12), 38)
    else:
        headed_panel(canvas, rect, tr("How to play"))
        _paint_rewards(canvas, layout.basket, rules, kind)
        below = rect.adjusted(30, 0, -30, -12)
        below.setTop(layout.table.bottom())
        canvas.paragraph(description, below, 42)
    paint_seats(canvas, layout, rules)


def _paint_rewards(canvas: Canvas, rect: QRectF, rules: Rules, current: AwardKind) -> None:
    theme, step = canvas.theme, min(110, rect.height() / len(rules.payouts))
    top = rect.center().y() - step * len(rules.payouts) / 2
    for index, (kind, packs) in enumerate(rules.payouts.items()):
        row = QRectF(rect.left(), top + step * index, rect.width(), step - 10)
        ink = theme.outlined() if kind is current else theme.ink
        (canvas.plate if kind is current else canvas.well)(row)
        y = row.center().y()
        canvas.text(kind.label, row.left() + 24, y, 46, ink, align="left", width=row.width() - 124)
        canvas.number(f"+{packs}", row.right() - 56, y, 52, width=84)


def _parade(canvas: Canvas, x: float, y: float, rules: Rules, now: float) -> None:
    """Turtles in a row, through which a hop travels as each page turns."""
    colours = rules.table_colours[:: 1 if len(rules.table_colours) < 9 else 2][:5]
    for index, colour in enumerate(colours):
        hopped = part(now % PAGE_SECONDS - index * 0.1, 0, _HOP_SECONDS - 0.45)
        hop = hump(hopped) if canvas.settings.animates_idle else 0
        across = (index - (len(colours) - 1) / 2) * 184
        canvas.turtle(colour, x + across, y - 30 * hop, _PARADE + 6, happy=hop > 0)


def title_ribbon(canvas: Canvas, rect: QRectF) -> None:
    ribbon(canvas, rect, canvas.theme.plate)
    x, y, size = rect.center().x(), rect.top() + rect.height() * 0.42, int(rect.height() * 0.56)
    title, ink = texts.title(canvas.settings), canvas.theme.outlined(IVORY)
    canvas.text(title, x, y, size, ink, width=rect.width() - 250)
    star_pair(canvas, x, rect.top() + 30, rect.width() / 2 - 84, size)


@lru_cache(maxsize=16)
def _script(rules: Rules, kind: AwardKind) -> tuple[OrderView, tuple[Cue, ...]]:
    rules = replace(rules, deals=(), prizes=())
    colours = dict(zip("abcdefghi", (colour.id for colour in rules.table_colours), strict=False))
    wishes = (colours["a"],) if kind is AwardKind.LUCKY else ()
    game = Game.start(rules, wishes, 1, [colours.get(letter) for letter in ACTS[kind]])
    order = OrderView(0, "", wishes, rules, game.state, Status.PLAYING)
    events = [event for event in game.open(colours["a"]) if not isinstance(event, Finished)]
    cues, start = [], _ACT_STARTS
    for transition in transitions_of(events, order.state):
        presentation = presentation_of(transition.moment)
        cues.append(Cue(transition, presentation, start, start + presentation.seconds * _SLOWER))
        start = cues[-1].end
    return order, tuple(cues)


def winning_order(rules: Rules, kind: AwardKind) -> OrderView:
    """An act's order once its turtle has landed."""
    order, cues = _script(rules, kind)
    return replace(order, state=cues[1].transition.after)


def _paint_act(
    canvas: Canvas, layout: MatchLayout, rules: Rules, kind: AwardKind, age: float
) -> None:
    """It ends on the table that wins, and without idle motion shows nothing else."""
    order, cues = _script(rules, kind)
    if canvas.settings.animates_idle and age < cues[-1].end + 0.25:
        begun = tuple(cue for cue in cues if cue.start <= age)
        order = replace(order, state=begun[-1].transition.after) if begun else order
    else:
        begun, order = (), winning_order(rules, kind)
    frame = Frame(canvas, Scene(order.rules, order, begun), order, layout, age)
    paint_table(frame)
    paint_won_bags(frame)
    paint_motion(frame)
