"""Pictures to send to buyers: an order's result, and the rules in force."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil

from msgspec.structs import replace
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr, tr_count
from turtlebox.control.scene import OrderView, Scene
from turtlebox.game.order import Status
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import WHITE
from turtlebox.stage.graphics.seal import DIGITS
from turtlebox.stage.match import boards, result, texts
from turtlebox.stage.match.entrance import paint_phrase, phrase_label, wax_seal
from turtlebox.stage.match.lobby import title_ribbon
from turtlebox.stage.settings import StageSettings

WIDTH = 1080

_LEFT, _INNER = 36, 1008
_GAP = 22
_QR_QUIET_ZONE = 4


@contextmanager
def _sheet(image: QImage, settings: StageSettings) -> Iterator[Canvas]:
    """A canvas on `image`, with as much of the portrait scenery as covers it, from the top."""
    canvas = Canvas(replace(settings, layout="portrait", key_colour=None), 1)
    with QPainter(image) as painter, canvas.on(painter):
        larger = max(1, image.height() / canvas.height)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, larger > 1)
        painter.translate(WIDTH * (1 - larger) / 2, 0)
        painter.scale(larger, larger)
        canvas.background()
        painter.resetTransform()
        yield canvas


def result_card(order: OrderView, settings: StageSettings, link: str = "") -> QImage:
    """An order's haul and date, with all that is needed to check it. `link` goes in a QR code."""
    lines = [
        part
        for line in result.result_lines(settings, order)
        for part in texts.wrap(line, 36, _INNER - 64)
    ]
    if order.taken_back:
        restored = tr_count(
            "Restored from a backup after {n} pack had been opened",
            "Restored from a backup after {n} packs had been opened",
            order.taken_back,
        )
        lines += texts.wrap(restored, 36, _INNER - 64)
    code = _qr_code(link) if link else None
    haul = QRectF(_LEFT, 210, _INNER, 660 + result.LINE_HEIGHT * len(lines))
    proof = QRectF(_LEFT, haul.bottom() + _GAP, _INNER, 330 if order.seal else 110)
    check = QRectF(_LEFT, proof.bottom() + _GAP, _INNER, code.height() + 40 if code else 110)
    image = QImage(
        WIDTH, round((check if link else proof).bottom()) + 40, QImage.Format.Format_RGB32
    )
    with _sheet(image, settings) as canvas:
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
            _paint_check(canvas, check, code)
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


def _paint_check(canvas: Canvas, rect: QRectF, code: QImage | None) -> None:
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
        advice = tr(
            "Scan to check your draws. Compare the seal and the number with what you saw on stream."
        )
        canvas.paragraph(advice, words, 44)


def rule_card(scene: Scene, settings: StageSettings) -> QImage:
    """Rewards, deals, prizes, typical hauls, chances and the notice. It grows to fit them."""
    rules, gap = scene.rules, 60
    lists = (
        boards.rewards_board(rules),
        boards.terms_board(settings, rules, _INNER),
        boards.tiers_board(settings, scene),
    )
    placed, top = [], 260.0
    for board in (board for board in lists if board.rows):
        placed.append((board, QRectF(_LEFT, top, _INNER, board.height)))
        top += board.height + gap
    chances = QRectF(_LEFT, top, _INNER, 90 + 220 * ceil(len(rules.colours) / 6))
    lines = texts.wrap(scene.notice, 36, _INNER - 60)
    notice = QRectF(_LEFT, chances.bottom() + _GAP, _INNER, 40 + 50 * len(lines))
    image = QImage(
        WIDTH, round((notice if lines else chances).bottom()) + 40, QImage.Format.Format_RGB32
    )
    with _sheet(image, replace(settings, colour_names=True)) as canvas:
        title_ribbon(canvas, QRectF(70, 44, 940, 160))
        for board, rect in placed:
            boards.paint_board(canvas, rect, board)
        boards.paint_chances(canvas, chances, rules)
        if lines:
            canvas.panel(notice)
        for index, line in enumerate(lines):
            canvas.text(line, WIDTH / 2, notice.top() + 45 + 50 * index, 36, width=_INNER - 40)
    return image
