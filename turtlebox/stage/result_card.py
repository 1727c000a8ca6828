"""An order's result card: its haul, how that came about, and what ties it to the stream."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from math import ceil

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from turtlebox.common.errors import NotNowError
from turtlebox.common.formatting import joined
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr, tr_count
from turtlebox.control.checker import CheckerSettings, card_link
from turtlebox.control.scene import OrderView
from turtlebox.game.events import Event
from turtlebox.game.order import Order, Status
from turtlebox.stage.card_steps import Steps
from turtlebox.stage.cards import GAP, INNER, LEFT, WIDTH, card_canvas, paint_scenery
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import WHITE
from turtlebox.stage.graphics.seal import DIGITS
from turtlebox.stage.match import result, texts
from turtlebox.stage.match.entrance import paint_phrase, phrase_label, wax_seal
from turtlebox.stage.settings import StageSettings

_QR_QUIET_ZONE = 4
_TEXT_WIDTH = INNER - 64


def check_has_card(order: OrderView) -> None:
    if order.status not in (Status.FINISHED, Status.VOID):
        raise NotNowError(tr("Order #{number} is not over yet.", number=order.number))


class ResultCard:
    """Is painted a part at a time, so that the stage can go on in between.

    Raises NotNowError unless the order is finished or voided, as far as `view` shows.
    """

    def __init__(
        self,
        order: Order,
        events: Sequence[Event],
        view: OrderView,
        settings: Settings,
        canvas: Canvas | None = None,
    ) -> None:
        check_has_card(view)
        self._canvas = canvas = canvas or card_canvas(settings.get(StageSettings))
        lines = _lines(canvas.settings, view)
        awards = texts.wrap(texts.awards(canvas.settings, view.rules, view.state), 36, _TEXT_WIDTH)
        haul = QRectF(LEFT, 210, INNER, 680 + result.LINE_HEIGHT * (len(awards) + len(lines)))
        steps = Steps(canvas, order, view, events, haul.bottom() + 3 * GAP)
        proof = QRectF(LEFT, steps.rect.bottom() + GAP, INNER, 330 if view.seal else 110)
        self._parts: deque[Callable[[], None]] = deque(
            (
                partial(_paint_heading, canvas, view),
                partial(_paint_haul, canvas, haul, view, lines),
                *steps.parts(),
                partial(_paint_proof, canvas, proof, view),
            )
        )
        bottom = proof.bottom()
        if link := card_link(settings, order):
            code = _qr_code(link, bottom)
            check = QRectF(LEFT, bottom + GAP, INNER, _check_height(code))
            has_page = bool(settings.get(CheckerSettings).address)
            self._parts.append(partial(_paint_check, canvas, check, code, has_page))
            bottom = check.bottom()
        self.image = QImage(WIDTH, round(bottom) + 40, QImage.Format.Format_RGB32)
        self._blank = True

    @property
    def done(self) -> bool:
        return not self._parts

    def paint_next(self) -> None:
        if self._blank:
            paint_scenery(self.image, self._canvas)
            self._blank = False
            return
        with QPainter(self.image) as painter, self._canvas.on(painter):
            self._parts.popleft()()

    def paint_all(self) -> QImage:
        while not self.done:
            self.paint_next()
        return self.image


def _lines(settings: StageSettings, order: OrderView) -> list[str]:
    lines = result.result_lines(settings, order)
    if order.status is Status.VOID:
        lines = [tr("This order was voided.")]
    if order.lost_in_restore:
        restored = tr_count(
            "Restored from a backup after {n} pack had been opened",
            "Restored from a backup after {n} packs had been opened",
            order.lost_in_restore,
        )
        lines.append(restored)
    return [part for line in lines for part in texts.wrap(line, 36, _TEXT_WIDTH)]


def _paint_heading(canvas: Canvas, order: OrderView) -> None:
    x, outline = WIDTH / 2, canvas.theme.outline
    canvas.text(texts.title(canvas.settings), x, 66, 72, "#fff8d0", outline=outline, width=INNER)
    date = f"{order.played:%Y-%m-%d %H:%M}" if order.played else ""
    facts = joined(f"#{order.number}", texts.wishes(order), date)
    canvas.text(facts, x, 146, 42, WHITE, outline=outline, width=INNER, min_size=24)


def _paint_haul(canvas: Canvas, rect: QRectF, order: OrderView, lines: list[str]) -> None:
    result.haul_card(canvas, rect, order, lines)
    x, y = result.stamp_spot(rect)
    if order.status is Status.VOID:
        result.void_stamp(canvas, x, y, 0.5)
    else:
        canvas.put(result.fortune_stamp(canvas, order), x, y)


def _paint_proof(canvas: Canvas, rect: QRectF, order: OrderView) -> None:
    """The wax seal and the lucky number as the stage showed them, above the whole seal."""
    theme, x, top = canvas.theme, rect.center().x(), rect.top()
    canvas.panel(rect)
    if order.seal is None:
        canvas.text(tr("Real bags, opened on camera"), x, rect.center().y(), 48, width=INNER - 60)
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
    canvas.text(texts.seal_digits(order.seal), x, top + 236, 50, width=INNER - 80, mono=True)
    canvas.text(rest, x, top + 282, 30, theme.soft_ink, width=INNER - 80, mono=True)


def _qr_code(link: str, above: float) -> QImage | None:
    """None if the link is too long for one. `above` is the height of the rest of the card."""
    import segno

    try:
        code = segno.make_qr(link, error="l")
    except segno.DataOverflowError:
        return None
    rows = list(code.matrix_iter(border=_QR_QUIET_ZONE))
    side, greys = len(rows), bytes(0 if dark else 255 for row in rows for dark in row)
    # Chat apps shrink a picture to 1,280 pixels, and a module needs about three of those.
    module = min(max(440 // side, ceil((above + INNER) / 400)), (INNER - 40) // side)
    image = QImage(greys, side, side, side, QImage.Format.Format_Grayscale8)
    return image.scaledToWidth(side * module)


def _check_height(code: QImage | None) -> int:
    return 150 + (code.height() + 20 if code else 0)


def _paint_check(canvas: Canvas, rect: QRectF, code: QImage | None, has_page: bool) -> None:
    canvas.panel(rect)
    if code is None:
        advice = tr("To check the draws, ask for this order's receipt")
    elif has_page:
        advice = tr("Scan to check your draws.")
    else:
        advice = tr("This code is a record. It opens no page.")
    advice += "\n" + tr("Compare the seal and number with the stream's.")
    canvas.paragraph(advice, QRectF(rect.left() + 20, rect.top() + 16, INNER - 40, 118), 38)
    if code:
        with canvas.shapes() as painter:
            painter.drawImage((WIDTH - code.width()) // 2, round(rect.top() + 140), code)
