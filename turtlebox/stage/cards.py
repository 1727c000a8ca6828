"""Pictures to send to buyers: an order's result, and the rules in force."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil

from msgspec.structs import replace
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from turtlebox.common.errors import NotNowError
from turtlebox.common.formatting import joined
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr, tr_count
from turtlebox.control.checker import card_link
from turtlebox.control.forecast import wait_for_odds_like
from turtlebox.control.order_view import order_view
from turtlebox.control.scene import OrderView, Scene
from turtlebox.game.awards import AwardKind
from turtlebox.game.order import Status
from turtlebox.game.rules import Rules
from turtlebox.ledger.store import Ledger
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import WHITE
from turtlebox.stage.graphics.particles import glint, heart, star
from turtlebox.stage.graphics.seal import DIGITS
from turtlebox.stage.graphics.surfaces import rounded
from turtlebox.stage.match import boards, result, texts
from turtlebox.stage.match.background import heading
from turtlebox.stage.match.demonstration import ACTS, winning_order
from turtlebox.stage.match.entrance import paint_phrase, phrase_label, wax_seal
from turtlebox.stage.match.lobby import title_ribbon
from turtlebox.stage.settings import StageSettings

WIDTH = 1080

_LEFT, _INNER = 36, 1008
_GAP = 22
_QR_QUIET_ZONE = 4
_REWARD_ROW = 150


def card_canvas(settings: StageSettings) -> Canvas:
    """Pass one to each of many cards, so that the scenery is painted only once."""
    return Canvas(replace(settings, layout="portrait", key_colour=None), 1)


@contextmanager
def _sheet(image: QImage, canvas: Canvas) -> Iterator[None]:
    """Paint on `image`, over as much of the portrait scenery as covers it, from the top."""
    with QPainter(image) as painter, canvas.on(painter):
        larger = max(1.0, image.height() / canvas.height)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, larger > 1)
        painter.translate(WIDTH * (1 - larger) / 2, 0)
        painter.scale(larger, larger)
        canvas.background()
        painter.resetTransform()
        yield


def card_of(ledger: Ledger, settings: Settings, number: int) -> QImage:
    """An order's result card, after simulating its odds if need be. Raises NotNowError."""
    order = ledger.order(number)
    if not (order.over and ledger.row(number).status is order.status):  # As far as shown.
        raise NotNowError(tr("Order #{number} is not over yet.", number=number))
    view = order_view(ledger, settings, order, order.state, wait_for_odds_like(order))
    return result_card(view, settings.get(StageSettings), card_link(settings, order))


def result_card(
    order: OrderView, settings: StageSettings, link: str = "", canvas: Canvas | None = None
) -> QImage:
    """An order's haul and date, with all that is needed to check it. `link` goes in a QR code."""
    lines = [
        part
        for line in result.result_lines(settings, order)
        for part in texts.wrap(line, 36, _INNER - 64)
    ]
    if order.lost_in_restore:
        restored = tr_count(
            "Restored from a backup after {n} pack had been opened",
            "Restored from a backup after {n} packs had been opened",
            order.lost_in_restore,
        )
        lines += texts.wrap(restored, 36, _INNER - 64)
    code = _qr_code(link) if link else None
    haul = QRectF(_LEFT, 210, _INNER, 760 + result.LINE_HEIGHT * len(lines))
    proof = QRectF(_LEFT, haul.bottom() + _GAP, _INNER, 330 if order.seal else 110)
    check = QRectF(_LEFT, proof.bottom() + _GAP, _INNER, code.height() + 40 if code else 110)
    image = QImage(
        WIDTH, round((check if link else proof).bottom()) + 40, QImage.Format.Format_RGB32
    )
    canvas = canvas or card_canvas(settings)
    with _sheet(image, canvas):
        x, outline = WIDTH / 2, canvas.theme.outline
        canvas.text(texts.title(settings), x, 66, 72, "#fff8d0", outline=outline, width=_INNER)
        date = f"{order.played:%Y-%m-%d %H:%M}" if order.played else ""
        facts = joined(f"#{order.number}", texts.wishes(order), date)
        canvas.text(facts, x, 146, 42, WHITE, outline=outline, width=_INNER, min_size=24)
        result.haul_card(canvas, haul, order, lines)
        if order.status is Status.VOID:
            result.void_stamp(canvas, x, haul.center().y())
        elif order.state.finished:
            canvas.put(result.fortune_stamp(canvas, order.percentile), *result.stamp_spot(haul))
        _paint_proof(canvas, proof, order)
        if link:
            _paint_check(canvas, check, code, has_address="#" in link)
    return image


def _paint_proof(canvas: Canvas, rect: QRectF, order: OrderView) -> None:
    """The wax seal and the lucky number as the stage showed them, above the whole seal."""
    theme, x, top = canvas.theme, rect.center().x(), rect.top()
    canvas.panel(rect)
    if order.seal is None:
        canvas.text(tr("Real bags, opened on camera"), x, rect.center().y(), 48, width=_INNER - 60)
        return
    canvas.put(wax_seal(canvas, order.seal, 170), rect.left() + 124, top + 106)
    canvas.text(tr("Seal"), rect.left() + 224, top + 106, 44, align="left")
    number = QRectF(rect.left() + 380, top + 72, rect.width() - 420, 116)
    if order.phrase:
        canvas.text(phrase_label(order.phrase), number.center().x(), top + 46, 36, theme.soft_ink)
        paint_phrase(canvas, order.phrase, number)
    else:
        canvas.text(tr("No lucky number"), number.center().x(), top + 106, 40, theme.soft_ink)
    canvas.well(QRectF(rect.left() + 26, top + 198, rect.width() - 52, 110))
    rest = " ".join(order.seal[start : start + 4] for start in range(DIGITS, len(order.seal), 4))
    canvas.text(texts.seal_digits(order.seal), x, top + 236, 50, width=_INNER - 80, mono=True)
    canvas.text(rest, x, top + 282, 30, theme.soft_ink, width=_INNER - 80, mono=True)


def _qr_code(link: str) -> QImage | None:
    """None if the link is too long for one. Modules stay large enough to survive chat apps."""
    import segno

    try:
        code = segno.make_qr(link, error="l")
    except segno.DataOverflowError:
        return None
    rows = list(code.matrix_iter(border=_QR_QUIET_ZONE))
    side, greys = len(rows), bytes(0 if dark else 255 for row in rows for dark in row)
    module = min(max(6, 440 // side), (_INNER - 40) // side)
    return QImage(greys, side, side, side, QImage.Format.Format_Grayscale8).scaledToWidth(
        side * module
    )


def _paint_check(canvas: Canvas, rect: QRectF, code: QImage | None, *, has_address: bool) -> None:
    canvas.panel(rect)
    if code is None:
        canvas.paragraph(
            tr("To check the draws, ask for this order's receipt"),
            rect.adjusted(30, 10, -30, -10),
            38,
        )
        return
    words = rect.adjusted(code.width() + 50, 20, -30, -20)
    left = rect.left() + 20 if words.width() > 240 else rect.center().x() - code.width() // 2
    with canvas.shapes() as painter:
        painter.drawImage(round(left), round(rect.top() + 20), code)
    if words.width() > 240:
        scan = (
            tr("Scan to check your draws.")
            if has_address
            else tr("Scan this code, and paste it into the checking page.")
        )
        advice = scan + "\n" + tr("Compare the seal and the number with what you saw on stream.")
        canvas.paragraph(advice, words, 40)


def rule_card(scene: Scene, settings: StageSettings) -> QImage:
    """Rewards, deals, prizes, typical hauls, chances and the notice. It grows to fit them."""
    rules, gap = scene.rules, 60
    lists = (
        boards.terms_board(settings, rules, _INNER),
        boards.tiers_board(settings, scene),
    )
    rewards = QRectF(_LEFT, 260, _INNER, 76 + _REWARD_ROW * len(rules.payouts))
    placed, top = [], rewards.bottom() + gap
    for board in (board for board in lists if board.rows):
        placed.append((board, QRectF(_LEFT, top, _INNER, board.height)))
        top += board.height + gap
    chances = QRectF(_LEFT, top, _INNER, 90 + 220 * ceil(len(rules.colours) / 6))
    lines = texts.wrap(scene.notice, 36, _INNER - 60)
    notice = QRectF(_LEFT, chances.bottom() + _GAP, _INNER, 40 + 50 * len(lines))
    image = QImage(
        WIDTH, round((notice if lines else chances).bottom()) + 40, QImage.Format.Format_RGB32
    )
    canvas = card_canvas(replace(settings, colour_names=True))
    with _sheet(image, canvas):
        title_ribbon(canvas, QRectF(70, 44, 940, 160))
        _paint_rewards(canvas, rewards, rules)
        for board, rect in placed:
            boards.paint_board(canvas, rect, board)
        boards.paint_chances(canvas, chances, rules)
        if lines:
            canvas.panel(notice)
        for index, line in enumerate(lines):
            canvas.text(line, WIDTH / 2, notice.top() + 45 + 50 * index, 36, width=_INNER - 40)
    return image


def _paint_rewards(canvas: Canvas, rect: QRectF, rules: Rules) -> None:
    theme = canvas.theme
    canvas.panel(rect)
    heading(canvas, rect, tr("Match to win packs"))
    for index, (kind, packs) in enumerate(rules.payouts.items()):
        row = QRectF(
            rect.left() + 26, rect.top() + 58 + _REWARD_ROW * index, _INNER - 52, _REWARD_ROW - 10
        )
        canvas.well(row)
        left, y = row.left() + 170, row.center().y()
        _paint_example(canvas, kind, rules, row.left() + 82, y + 1)
        canvas.text(kind.label, left, y - 28, 46, align="left", width=460)
        canvas.text(
            texts.extra_packs(packs), row.right() - 28, y - 28, 46, theme.accent, align="right"
        )
        description, width = (
            texts.own_goods(canvas.settings, kind.description),
            row.right() - left - 20,
        )
        canvas.text(
            description, left, y + 32, 34, theme.soft_ink, align="left", width=width, min_size=22
        )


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
                rounded(painter, QRectF(across - 20, down - 19.5, 40, 39), 11, canvas.theme.panel)
            if held:
                canvas.turtle(rules.colour(held), across, down, 46)
