"""The part of a result card that tells the order pack by pack, so that a buyer can count it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRectF

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.control.scene import OrderView
from turtlebox.files.receipt import award_text
from turtlebox.game.awards import AwardKind
from turtlebox.game.events import Award, Event, Opened, ToppedUp
from turtlebox.game.order import Order
from turtlebox.stage.cards import INNER, LEFT, WIDTH
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, tint
from turtlebox.stage.graphics.surfaces import inset, rounded
from turtlebox.stage.graphics.text import text_width
from turtlebox.stage.match import texts
from turtlebox.stage.match.background import heading

_X = LEFT + 26
_ROOM = INNER - 52 - 112  # A line, without the running total on its right.
_HEAD, _FOOT = 116, 96
_TURTLE, _SMALL_TURTLE = 76, 52
_LINE, _SMALL_LINE = 112, 68
_MAX_LINES = 26  # With more, turtles are drawn smaller and awards are summed up.
_STRETCH, _MAX_STRETCHES = 30, 14  # The shortest one's turtles fill two lines.
_CHIP_INK = "#5e2c10"


class Item(NamedTuple):
    """A turtle over its pack's number, or a chip with `text`, perhaps after a small turtle."""

    text: str = ""
    colour: str | None = None
    pack: int = 0
    total: int | None = None  # The packs bought and won, if it changes them.

    @property
    def width(self) -> float:
        if not self.text:
            return _TURTLE + 6 if self.pack else _SMALL_TURTLE + 3
        return min(_ROOM, text_width(self.text, 36) + 38 + _SMALL_TURTLE * bool(self.colour))


Line = list[Item]


class Steps:
    """Lays itself out from `top` down."""

    def __init__(
        self, canvas: Canvas, order: Order, view: OrderView, events: Sequence[Event], top: float
    ) -> None:
        self._canvas, self._order = canvas, view
        opening = [Item(texts.bought(view, order.first_packs), total=order.first_packs)]
        if any(order.start):
            opening.append(Item(tr("Left from before, not counted:")))
            opening += [Item(colour=colour) for colour in order.start if colour]
        brief = order.state.opened > _MAX_LINES * _ROOM / _TURTLE
        self._lines = [] if brief else _flow([*opening, *filter(None, map(self._item, events))])
        if brief or len(self._lines) > _MAX_LINES:
            rows = (opening, *self._stretches(events))
            self._lines = [line for items in rows for line in _flow(items)]
        self.rect = QRectF(LEFT, top, INNER, _HEAD + sum(map(_height, self._lines)) + _FOOT)

    def parts(self) -> Iterator[Callable[[], None]]:
        """Each paints a little of it."""
        yield self._paint_frame
        top = self.rect.top() + _HEAD
        for line in self._lines:
            yield partial(self._paint_line, line, top)
            top += _height(line)

    def _item(self, event: Event) -> Item | None:
        total = event.state.bought + event.state.bonus
        match event:
            case Opened():
                return Item(colour=event.colour, pack=event.state.opened)
            case Award():
                matched = event.kind in (AwardKind.PAIR, AwardKind.LINE)
                text = texts.own_goods(self._canvas.settings, award_text(event))
                return Item(text, event.colours[0] if matched else None, total=total)
            case ToppedUp():
                return Item(tr("Topped up +{packs}", packs=event.packs), total=total)
        return None

    def _stretches(self, events: Sequence[Event]) -> Iterator[list[Item]]:
        """A long order in equal stretches: the turtles if they fit, and the awards by kind."""
        opened = max(1, self._order.state.opened)
        size = _STRETCH * ceil(opened / _STRETCH / _MAX_STRETCHES)
        stretches: list[list[Event]] = [[] for _ in range(ceil(opened / size))]
        for event in events:
            stretches[max(0, event.state.opened - 1) // size].append(event)
        for index, stretch in enumerate(stretches):
            state, paid = stretch[-1].state, Counter[str]()
            turtles = [Item(colour=each.colour) for each in stretch if isinstance(each, Opened)]
            for event in stretch:
                if isinstance(event, Award):
                    paid[texts.own_goods(self._canvas.settings, event.kind.label)] += event.packs
                elif isinstance(event, ToppedUp):
                    paid[tr("More packs")] += event.packs
            packs = tr("Packs {first}–{last}", first=index * size + 1, last=state.opened)
            sums = joined(packs, *(f"{label} +{count}" for label, count in paid.items()))
            if size == _STRETCH:
                yield turtles
            *first, last = texts.wrap(sums, 36, _ROOM - 38)
            yield [*map(Item, first), Item(last, total=state.bought + state.bonus)]

    def _paint_frame(self) -> None:
        canvas, rect, state = self._canvas, self.rect, self._order.state
        canvas.panel(rect)
        heading(canvas, rect, tr("Pack by pack"))
        ink = canvas.theme.soft_ink
        canvas.text(tr("Packs so far"), rect.right() - 30, rect.top() + 84, 36, ink, align="right")
        total = f"{texts.sums(self._order)} = {texts.turtles(canvas.settings, state.opened)}"
        if state.packs_left:
            total += " + " + tr("{n} unopened", n=state.packs_left)
        y = rect.bottom() - _FOOT / 2 - 6
        canvas.text(total, WIDTH / 2, y, 48, canvas.theme.accent, width=INNER - 52, min_size=30)

    def _paint_line(self, line: Line, top: float) -> None:
        canvas, x, height = self._canvas, float(_X + 4), _height(line)
        with canvas.shapes() as painter:
            rounded(painter, QRectF(_X, top, INNER - 52, height - 6), 18, canvas.theme.well)
        y = top + height / 2 - 3
        for item in line:
            self._paint_item(item, x, y)
            x += item.width
        if totals := [item.total for item in line if item.total is not None]:
            right = self.rect.right() - 38
            canvas.text(str(totals[-1]), right, y, 44, align="right", width=100, min_size=28)

    def _paint_item(self, item: Item, x: float, y: float) -> None:
        canvas, colour = self._canvas, item.colour and self._order.rules.colour(item.colour)
        if item.text:
            with canvas.shapes() as painter:
                chip = QRectF(x + 3, y - 27, item.width - 8, 54)
                rounded(painter, chip, 27, _CHIP_INK)
                rounded(painter, inset(chip, 2), 25, tint(GOLD, 0.45))
            right = x + item.width - 20
            canvas.text(item.text, right, y, 36, _CHIP_INK, align="right", width=_ROOM - 36)
        if colour and item.pack:
            canvas.turtle(colour, x + _TURTLE / 2, y - 15, _TURTLE)
            canvas.text(str(item.pack), x + _TURTLE / 2, y + 35, 32, canvas.theme.soft_ink)
        elif colour:
            canvas.turtle(colour, x + _SMALL_TURTLE / 2 + 12 * bool(item.text), y, _SMALL_TURTLE)


def _flow(items: Sequence[Item]) -> list[Line]:
    lines: list[Line] = []
    for item in items:
        if not lines or sum(each.width for each in lines[-1]) + item.width > _ROOM:
            lines.append([])
        lines[-1].append(item)
    return lines


def _height(line: Line) -> int:
    return _LINE if any(item.pack for item in line) else _SMALL_LINE
