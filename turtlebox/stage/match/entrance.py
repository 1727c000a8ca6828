"""The card that an order opens on: buyer, wishes, wax seal and lucky number."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPixmap

from turtlebox.common.text import tr
from turtlebox.control.presentation import STAMPS_AT, Moment
from turtlebox.game.draws import is_lucky_number, spell_out
from turtlebox.game.order import Status
from turtlebox.stage.graphics.banners import ribbon
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD
from turtlebox.stage.graphics.easing import arc, hump, lerp, overshoot, part, smooth
from turtlebox.stage.graphics.particles import burst, glow
from turtlebox.stage.graphics.seal import seal_svg
from turtlebox.stage.graphics.shapes import around, centre
from turtlebox.stage.graphics.text import text_width
from turtlebox.stage.graphics.turtles import draw_svg
from turtlebox.stage.match import texts
from turtlebox.stage.match.frame import Frame

_CAPTION = 52
_MAX_FIGURES = 8  # A longer lucky number is wrapped as text.


def wax_seal(canvas: Canvas, seal: str, size: float) -> QPixmap:
    rect = around(0, 0, size, size)
    return canvas.sprite(
        ("seal", seal), size, size, lambda painter: draw_svg(painter, seal_svg(seal), rect)
    )


def stamp_down(
    canvas: Canvas, sprite: QPixmap, x: float, y: float, progress: float, opacity: float = 1
) -> None:
    """A stamp that comes down from above the card, to land at STAMPS_AT of its transition."""
    fallen = part(progress, STAMPS_AT - 0.12, STAMPS_AT)
    scale = 1 if canvas.settings.reduced_motion else lerp(2.2, 1, fallen**2)
    canvas.put(sprite, x, y, scale=scale, opacity=fallen * opacity)


def name_ribbon(canvas: Canvas, rect: QRectF, name: str) -> None:
    """Across the top of a card."""
    x, theme = rect.center().x(), canvas.theme
    ribbon(canvas, QRectF(rect.left() + 70, rect.top() - 18, rect.width() - 140, 124), theme.plate)
    canvas.text(name, x, rect.top() + 33, 70, theme.outlined(), width=rect.width() - 310)


def phrase_label(phrase: str) -> str:
    return tr("Lucky number") if is_lucky_number(phrase) else tr("Phrase")


def paint_phrase(canvas: Canvas, phrase: str, rect: QRectF) -> None:
    if phrase.isascii() and phrase.isdigit() and len(phrase) <= _MAX_FIGURES:
        canvas.number(phrase, *centre(rect), min(150, int(rect.height())), width=rect.width() - 10)
    else:
        canvas.paragraph(spell_out(phrase), rect, 72, canvas.theme.accent)


def paint_entrance(frame: Frame) -> None:
    """It stays until the first pack opens."""
    canvas, order, layout = frame.canvas, frame.order, frame.layout
    if order.state.deal or order.status is Status.VOID:
        return
    entered, shown = _progress(frame)
    rect = (layout.board if layout.camera and order.seal else layout.card).adjusted(0, -2, 0, 0)
    captions = [texts.wishes(order)]
    if order.seal:
        captions += [tr("Seal"), phrase_label(order.phrase)] if order.phrase else [tr("Seal")]
    cells = _cells(frame, rect, len(captions))
    if len(order.wishes) > 1 and text_width(captions[0], 38) > cells[0].width():
        captions[0] = tr("Wish")

    def paint_card() -> None:
        canvas.panel(rect)
        if not layout.camera:
            name_ribbon(canvas, rect, tr("Welcome, {name}", name=order.buyer))

    def paint_details() -> None:
        for cell, caption in zip(cells, captions, strict=True):
            if layout.camera:  # Its column is narrow, so a caption may take two lines.
                below = QRectF(cell.left(), cell.bottom(), cell.width(), 2 * _CAPTION + 2)
                canvas.paragraph(caption, below, 36)
            else:
                x, y = cell.center().x(), cell.bottom() + _CAPTION / 2
                canvas.text(caption, x, y, 44, width=cell.width())
        if order.seal and order.phrase:
            paint_phrase(canvas, order.phrase, cells[2].adjusted(10, 0, -10, 0))
        if not layout.camera:
            _paint_digits(canvas, rect, order.seal)

    canvas.layer(("entrance", order.buyer), rect, paint_card, opacity=shown)
    key, details = ("details", order.seal, order.phrase, *captions), part(entered, 0.5, 0.62)
    canvas.layer(key, rect, paint_details, opacity=min(shown, details))
    if order.seal:
        seal = wax_seal(canvas, order.seal, int(min(cells[1].width(), cells[1].height())))
        stamp_down(canvas, seal, *centre(cells[1]), entered, shown)
    _paint_wishes(frame, rect, cells[0], entered, shown)


def _progress(frame: Frame) -> tuple[float, float]:
    """How far the entrance has come, and the card's opacity."""
    cue = frame.cue
    if cue and frame.moment is Moment.ENTER:
        entered = cue.progress(frame.now)
        return entered, part(entered, 0, 0.08)
    if cue and frame.moment is Moment.TEAR:
        return 1, 1 - part(frame.since(cue, 0), 0, 0.12)
    return 1, 1


def _cells(frame: Frame, rect: QRectF, count: int) -> list[QRectF]:
    """The places for wishes, seal and number, each above its caption."""
    if frame.layout.camera:
        height = (rect.height() - 36) / count
        tops = (rect.top() + 18 + height * index for index in range(count))
        return [QRectF(rect.left() + 12, y, rect.width() - 24, height - 2 * _CAPTION) for y in tops]
    width, height = (rect.width() - 48) / count, rect.height() - 112 - _CAPTION - _foot(rect)
    lefts = (rect.left() + 24 + width * index for index in range(count))
    return [QRectF(left, rect.top() + 112, width, height) for left in lefts]


def _foot(rect: QRectF) -> float:
    return 172 if rect.height() > 560 else 116


def _paint_digits(canvas: Canvas, rect: QRectF, seal: str | None) -> None:
    well = QRectF(rect.left() + 30, rect.bottom() - _foot(rect) + 12, rect.width() - 60, 80)
    x, y, width = well.center().x(), well.center().y() + 1, well.width() - 30
    ink = canvas.theme.soft_ink
    if seal is None:
        canvas.text(tr("Real bags, opened on camera"), x, y + 20, 44, ink, width=width)
        return
    canvas.well(well)
    canvas.text(texts.seal_digits(seal), x, y, 52, width=width, mono=True)
    if rect.bottom() - well.bottom() > 60:
        advice = tr("Take a screenshot, to compare with your card")
        canvas.text(advice, x, y + 76, 36, ink, width=width)


def _paint_wishes(frame: Frame, card: QRectF, cell: QRectF, entered: float, shown: float) -> None:
    """They come in large in the middle of the card, and then make way for the seal."""
    canvas, wishes = frame.canvas, frame.order.wishes
    size = int(min(cell.height(), cell.width() / (0.4 + 0.6 * max(1, len(wishes)))))
    (x, y), scale = centre(cell), 1.0
    if not (frame.reduced_motion or frame.layout.camera):
        settled = smooth(part(entered, 0.42, 0.62))
        x, y = arc((card.center().x(), card.center().y() + 20), (x, y), settled)
        y -= 50 * hump(part(entered, 0.2, 0.42))
        large = max(size, int(min(card.height() * 0.72, card.width() / (len(wishes) + 0.5))))
        if settled < 1:
            size, scale = large, overshoot(part(entered, 0, 0.2)) * lerp(1, size / large, settled)
        burst(canvas, *centre(card), (entered - 0.1) * 1.5, reach=420, count=20)
    canvas.put(glow(canvas, int(size * 1.3), GOLD, rays=12), x, y, scale=scale, opacity=shown)
    if not wishes:
        canvas.bag(x, y, size, scale=scale, opacity=shown)
    for index, wish in enumerate(wishes):
        across = x + (index - (len(wishes) - 1) / 2) * size * 0.6 * scale
        canvas.turtle(frame.colours[wish], across, y, size, happy=True, scale=scale, opacity=shown)
