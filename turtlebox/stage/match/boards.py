"""The lists that the lobby shows in turns, and that the rule card shows all at once."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRectF

from turtlebox.common.formatting import chance_text, joined, packs_text
from turtlebox.common.money import format_money
from turtlebox.common.text import tr
from turtlebox.control.scene import Scene
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.banners import headed_panel
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import shade
from turtlebox.stage.graphics.particles import star
from turtlebox.stage.graphics.text import text_width
from turtlebox.stage.match import texts
from turtlebox.stage.match.layout import slots
from turtlebox.stage.settings import StageSettings

_HEAD, _FOOT = 60, 22
_NOTE = 54
_LINE = 48
_BORDER, _PADDING = 26, 28
_SIDE = _BORDER + _PADDING
_LEADING = 1.25
_MEDALS = ("#ffc832", "#b9c4d6", "#e0925a")


class Board(NamedTuple):
    """Rows of one to four columns, with an optional note under them."""

    title: str
    rows: tuple[tuple[str, ...], ...]
    note: str = ""
    row_height: int = 68  # At least.
    ranked: bool = False

    @property
    def height(self) -> float:
        return _HEAD + self.row_height * len(self.rows) + _NOTE * bool(self.note) + _FOOT

    def pages(self, height: float) -> Iterator["Board"]:
        """Boards that each fit `height`. There are none without rows."""
        each = max(1, int((height - self._replace(rows=()).height) // self.row_height))
        for start in range(0, len(self.rows), each):
            yield self._replace(rows=self.rows[start : start + each])

    def lines(self, width: float) -> Iterator[str]:
        """For the strip, where each line is seen alone. A wide row repeats its start on each."""
        for first, *rest in self.rows:
            if text_width(whole := joined(self.title, first, *rest), 36) <= width:
                yield whole
            else:
                yield from (joined(self.title, first, figure) for figure in rest)


def tiers_board(settings: StageSettings, scene: Scene) -> Board:
    prices = scene.prices if settings.show_prices else None
    rows = tuple(
        (
            packs_text(haul.packs),
            *([format_money(prices.price(haul.packs), prices.currency)] if prices else []),
            settings.turtles(haul.median),
            f"{haul.low}–{haul.high}",
        )
        for haul in scene.typical
    )
    title = settings.own_goods(tr("Typical haul (simulated)"))
    return Board(title, rows, tr("With a wish. 9 in 10 orders fall in the range."))


def terms_board(settings: StageSettings, rules: Rules, width: float) -> Board:
    """Its rows are high enough for the longest sentence, on a board of that `width`."""
    terms = texts.terms(settings, rules)
    lines = max([2, *(len(texts.wrap(term, 36, width - 2 * _SIDE)) for term in terms)])
    rows = tuple((term,) for term in terms)
    return Board(tr("Deals and prizes"), rows, row_height=(_LINE + 8) * lines)


def luckiest_board(settings: StageSettings, scene: Scene) -> Board:
    rows = tuple(
        (haul.buyer, texts.haul(settings, haul), tr("Beats {n}%", n=texts.whole_percent(haul.luck)))
        for haul in scene.luckiest
    )
    note = tr("Among simulated orders of like size and wish")
    return Board(tr("Luckiest hauls"), rows, note, ranked=True)


def paint_board(canvas: Canvas, rect: QRectF, board: Board) -> None:
    """The rows grow to fill `rect`, up to a point."""
    theme, foot = canvas.theme, _FOOT + _NOTE * bool(board.note)
    inner = rect.adjusted(_BORDER, _HEAD, -_BORDER, -foot)
    headed_panel(canvas, rect, board.title)
    if board.note:
        x, y = rect.center().x(), inner.bottom() + _NOTE / 2
        canvas.text(board.note, x, y, 36, theme.soft_ink, width=inner.width())
    sentences = len(board.rows[0]) == 1
    step = min(max(320 if sentences else 136, board.row_height), inner.height() / len(board.rows))
    top, size = inner.center().y() - step * len(board.rows) / 2, max(40, min(58, int(step * 0.48)))
    if sentences:
        width = inner.width() - 2 * _PADDING
        size = next((each for each in (72, 56, 42) if _fits(board, each, width, step * 0.9)), 36)
    for rank, row in enumerate(board.rows):
        well = QRectF(inner.left(), top + step * 0.05, inner.width(), step * 0.9)
        canvas.well(well)
        if board.ranked:
            _medal(canvas, rank, well.left() + 44, well.center().y())
        _paint_row(canvas, well.adjusted(_PADDING + 70 * board.ranked, 0, -_PADDING, 0), row, size)
        top += step


def _medal(canvas: Canvas, rank: int, x: float, y: float) -> None:
    paint = _MEDALS[rank] if rank < len(_MEDALS) else canvas.theme.edge
    canvas.put(star(canvas, 84, paint), x, y - 2)
    canvas.number(str(rank + 1), x, y, 36, shade(paint, 0.7))


def _paint_row(canvas: Canvas, rect: QRectF, row: tuple[str, ...], size: int) -> None:
    """One column is a sentence, which is wrapped. Of several, the main figure stands out."""
    theme, y, width = canvas.theme, rect.center().y() + 1, rect.width() / len(row)
    if len(row) == 1:
        lines = texts.wrap(row[0], size, width)
        for index, line in enumerate(lines):
            down = max(_LINE, size * _LEADING) * (index - (len(lines) - 1) / 2)
            canvas.text(line, rect.center().x(), y + down, size, width=width)
        return
    canvas.text(row[0], rect.left(), y, size, align="left", width=width)
    for column, text in enumerate(row[1:], 1):
        ink = theme.accent if column == max(1, len(row) - 2) else theme.soft_ink
        if column == len(row) - 1:
            canvas.text(text, rect.right(), y, size, ink, align="right", width=width - 10)
        else:
            canvas.text(text, rect.left() + width * (column + 0.5), y, size, ink, width=width - 10)


def _fits(board: Board, size: int, width: float, height: float) -> bool:
    lines = max(len(texts.wrap(sentence, size, width)) for (sentence,) in board.rows)
    return lines * size * _LEADING <= height


def paint_chances(canvas: Canvas, rect: QRectF, rules: Rules) -> None:
    """Every colour with its chance. A hidden one also has the packs that it pays."""
    headed_panel(canvas, rect, tr("Chance in each pack"))
    inner = rect.adjusted(20, _HEAD, -20, -_FOOT)
    room = inner.width() * inner.height() / len(rules.colours)
    named = canvas.settings.colour_names and room > 34_000
    found = slots(inner, len(rules.colours), largest=170, caption=92 if named else 50)
    for colour, (x, y, size, width) in zip(rules.colours, found, strict=True):
        canvas.turtle(colour, x, y, size)
        if colour.hidden:
            canvas.number(f"+{colour.bonus}", x + size * 0.4, y - size * 0.3, 44)
        y += size / 2 + 22
        if named:
            canvas.text(colour.label, x, y, 36, canvas.theme.soft_ink, width=width)
        canvas.text(chance_text(rules.chance(colour)), x, y + 42 * named, 42, width=width)
