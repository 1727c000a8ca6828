"""An order's result card: its haul, its packs one by one, and what ties it to the stream."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from turtlebox.common.errors import NotNowError
from turtlebox.common.formatting import joined
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr, tr_count
from turtlebox.control.checker import CheckerSettings, card_link
from turtlebox.control.scene import OrderView
from turtlebox.game.awards import AwardKind
from turtlebox.game.events import Award, Event, Opened, ToppedUp
from turtlebox.game.order import Order, Status
from turtlebox.stage.cards import GAP, INNER, LEFT, WIDTH, card_canvas, paint_scenery
from turtlebox.stage.graphics.banners import headed_panel
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, IVORY, tint
from turtlebox.stage.graphics.seal import DIGITS
from turtlebox.stage.graphics.shapes import inset, rounded
from turtlebox.stage.graphics.text import text_width
from turtlebox.stage.match import result, texts
from turtlebox.stage.match.entrance import paint_phrase, phrase_label, wax_seal
from turtlebox.stage.settings import StageSettings

_QR_QUIET_ZONE = 4
_TEXT_WIDTH = INNER - 64

_X = LEFT + 26
_ROOM = INNER - 52 - 112  # A line, without the running total on its right.
_HEAD, _FOOT = 116, 96
_TURTLE, _SMALL_TURTLE = 76, 52
_LINE, _SMALL_LINE = 112, 68
_MAX_LINES = 26  # With more, turtles are drawn smaller and awards are summed up.
_STRETCH, _MAX_STRETCHES = 30, 14  # The shortest one's turtles fill two lines.
_CHIP_INK = "#5e2c10"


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
            check = QRectF(LEFT, bottom + GAP, INNER, 150 + (code.height() + 20 if code else 0))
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
    x, theme = WIDTH / 2, canvas.theme
    canvas.text(texts.title(canvas.settings), x, 66, 72, theme.outlined(IVORY), width=INNER)
    date = f"{order.played:%Y-%m-%d %H:%M}" if order.played else ""
    facts = joined(f"#{order.number}", texts.wishes(order), date)
    canvas.text(facts, x, 146, 42, theme.outlined(), width=INNER, min_size=24)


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
    """The order pack by pack, so that a buyer can count it. It lies from `top` down."""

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
                text = self._canvas.settings.own_goods(event.text)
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
                    paid[self._canvas.settings.own_goods(event.kind.label)] += event.packs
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
        headed_panel(canvas, rect, tr("Pack by pack"))
        ink = canvas.theme.soft_ink
        canvas.text(tr("Packs so far"), rect.right() - 30, rect.top() + 84, 36, ink, align="right")
        total = f"{texts.sums(self._order)} = {canvas.settings.turtles(state.opened)}"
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
