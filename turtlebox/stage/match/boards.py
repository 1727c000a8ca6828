"""The lists that the lobby shows in turns, and that the rule card shows all at once."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRectF

from turtlebox.common.formatting import joined, packs_text
from turtlebox.common.money import format_money
from turtlebox.common.text import tr
from turtlebox.control.scene import Scene
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD
from turtlebox.stage.match import texts
from turtlebox.stage.match.background import heading
from turtlebox.stage.match.layout import slots
from turtlebox.stage.settings import StageSettings

_ROW = 68  # The least height of a row.
_HEAD, _FOOT = 60, 22
_NOTE = 54


class Board(NamedTuple):
    """Rows of one to four columns, with an optional note under them."""

    title: str
    rows: tuple[tuple[str, ...], ...]
    note: str = ""

    @property
    def height(self) -> float:
        return _HEAD + _ROW * len(self.rows) + _NOTE * bool(self.note) + _FOOT

    def pages(self, height: float) -> Iterator["Board"]:
        """Boards that each fit `height`. There are none without rows."""
        each = max(1, int((height - self._replace(rows=()).height) // _ROW))
        for start in range(0, len(self.rows), each):
            yield self._replace(rows=self.rows[start : start + each])

    def lines(self) -> Iterator[str]:
        """For the strip, where there is no room for a board."""
        for row in self.rows:
            yield joined(self.title, *row) if len(row) > 1 else row[0]


def rewards_board(rules: Rules) -> Board:
    rows = tuple((kind.label, texts.extra_packs(packs)) for kind, packs in rules.payouts.items())
    return Board(tr("Match to win packs"), rows)


def tiers_board(settings: StageSettings, scene: Scene) -> Board:
    prices = scene.prices
    rows = tuple(
        (
            packs_text(haul.packs),
            *[format_money(prices.price(haul.packs), prices.currency)] * settings.show_prices,
            texts.turtles(settings, haul.median),
            f"{haul.low}–{haul.high}",
        )
        for haul in scene.typical
    )
    title = texts.own_goods(settings, tr("Typical haul (simulated)"))
    return Board(title, rows, tr("With a wish. 9 in 10 orders fall in the range."))


def terms_board(settings: StageSettings, rules: Rules, width: float) -> Board:
    lines = texts.terms(settings, rules)
    return Board(
        tr("Deals and prizes"),
        tuple((part,) for line in lines for part in texts.wrap(line, 36, width - 110)),
    )


def luckiest_board(settings: StageSettings, scene: Scene) -> Board:
    rows = tuple(
        (haul.buyer, texts.haul(settings, haul), tr("Beats {n}%", n=texts.whole_percent(haul.luck)))
        for haul in scene.luckiest
    )
    return Board(tr("Luckiest hauls"), rows, tr("Compared with simulated orders of the same size"))


def paint_board(canvas: Canvas, rect: QRectF, board: Board) -> None:
    """The rows grow to fill `rect`, up to a point."""
    theme, inner = canvas.theme, rect.adjusted(26, _HEAD, -26, -_FOOT - _NOTE * bool(board.note))
    canvas.panel(rect)
    heading(canvas, rect, board.title)
    canvas.text(
        board.note,
        rect.center().x(),
        inner.bottom() + _NOTE / 2,
        36,
        theme.soft_ink,
        width=inner.width(),
    )
    step = min(136, inner.height() / len(board.rows))
    top, size = inner.center().y() - step * len(board.rows) / 2, max(40, min(58, int(step * 0.48)))
    for row in board.rows:
        well = QRectF(inner.left(), top + step * 0.05, inner.width(), step * 0.9)
        canvas.well(well)
        left, right, y = well.left() + 28, well.right() - 28, well.center().y() + 1
        width = (right - left) / len(row)
        canvas.text(row[0], left, y, size if row[1:] else min(size, 44), align="left", width=width)
        for column, text in enumerate(row[1:], 1):
            ink = theme.accent if column == max(1, len(row) - 2) else theme.soft_ink
            if column == len(row) - 1:
                canvas.text(text, right, y, size, ink, align="right", width=width - 10)
            else:
                canvas.text(text, left + width * (column + 0.5), y, size, ink, width=width - 10)
        top += step


def paint_chances(canvas: Canvas, rect: QRectF, rules: Rules) -> None:
    """Every colour with its chance. A hidden one also has the packs that it pays."""
    theme = canvas.theme
    canvas.panel(rect)
    heading(canvas, rect, tr("Chance in each pack"))
    inner = rect.adjusted(20, _HEAD, -20, -_FOOT)
    named = canvas.settings.colour_names and inner.width() * inner.height() > 34_000 * len(
        rules.colours
    )
    found = slots(inner, len(rules.colours), largest=170, caption=92 if named else 50)
    for colour, (x, y, size, width) in zip(rules.colours, found, strict=True):
        canvas.turtle(colour, x, y, size)
        if colour.hidden:
            canvas.number(
                f"+{colour.bonus}", x + size * 0.4, y - size * 0.3, 44, GOLD, outline=theme.outline
            )
        y += size / 2 + 22
        if named:
            canvas.text(colour.label, x, y, 36, theme.soft_ink, width=width)
        canvas.text(texts.percent(rules.chance(colour)), x, y + 42 * named, 42, width=width)
