"""The packing list on paper, or as a PDF. It reads as well in black and white."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPen,
    QTextOption,
)

from turtlebox.common.disk import replacing
from turtlebox.common.errors import StorageError
from turtlebox.common.formatting import counts_text, joined, orders_text, stream_name, turtles_text
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr, tr_count
from turtlebox.console.packing.parcels import order_marks
from turtlebox.files.packing import PackingList, Parcel
from turtlebox.game.entries import now
from turtlebox.ledger.parcels import Goods
from turtlebox.ledger.rows import OrderRow

# Lengths are in units of which the page is this wide, whatever its paper: about points on A4.
_WIDTH = 530.0
_LINE = 15.0
_LEFT = 160.0  # Where the colours start.
_COUNT = 34.0  # The room for a row's total, on the right.
_FOOTER = 20.0
_GREY, _RULE, _BAND = QColor("#555555"), QColor("#b5b5b5"), QColor("#ededed")
_BLACK = QColor("#000000")
_ELIDE = Qt.TextElideMode.ElideRight


def save_pdf(path: Path, packing: PackingList, progress: Progress) -> None:
    """Raises StorageError, and then `path` is as it was."""
    with replacing(path) as draft:
        # Qt reports no failed write, so the PDF is made in memory.
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setTitle(tr("Packing list"))
        writer.setCreator("Turtlebox")
        set_page(writer)
        print_list(writer, packing, progress)
        draft.write_bytes(buffer.data().data())


def set_page(device: QPagedPaintDevice) -> None:
    device.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    device.setPageMargins(QMarginsF(12, 12, 12, 10), QPageLayout.Unit.Millimeter)


def print_list(device: QPagedPaintDevice, packing: PackingList, progress: Progress) -> None:
    """May run off the GUI thread. Raises StorageError if the printer does not start."""
    painter = QPainter()
    if not painter.begin(device):
        raise StorageError(tr("The printer did not start. Check that it is connected."))
    try:
        pages = _Pages(painter, device, packing)
        pages.header()
        for place, parcel in enumerate(packing.parcels, 1):
            progress(place / len(packing.parcels))
            pages.parcel(place, parcel)
        pages.footer()
    finally:
        painter.end()


class _Pages:
    def __init__(self, painter: QPainter, device: QPagedPaintDevice, packing: PackingList) -> None:
        self._painter, self._device, self._packing = painter, device, packing
        scale = device.width() / _WIDTH
        painter.scale(scale, scale)
        self._bottom = device.height() / scale - _FOOTER
        self._y = 0.0
        self._page = 1
        self._plain, self._bold, self._title = _font(9), _font(10, bold=True), _font(18, bold=True)
        self._metrics = QFontMetricsF(self._plain, device)
        self._printed = f"{now():%Y-%m-%d %H:%M}"
        # Each colour keeps its place in every row, so that the eye can run down a column.
        self._labels = [self._metrics.elidedText(c.label, _ELIDE, 70) for c in packing.colours]
        widest = max(map(self._metrics.horizontalAdvance, self._labels), default=0)
        room = _WIDTH - _LEFT - _COUNT
        counts = (count for each in packing.to_pick.values() for count in each.turtles.values())
        most = max(counts, default=0)
        widest += self._metrics.horizontalAdvance(f" {max(most, 100)}") + 14
        self._across = max(1, min(5, int(room // widest)))
        self._step = room / self._across
        self._colours_height = _LINE * max(1, -(-len(packing.colours) // self._across))

    def header(self) -> None:
        packing = self._packing
        orders = sum(len(parcel.orders) for parcel in packing.parcels)
        parcels = tr_count("{n:,} parcel", "{n:,} parcels", len(packing.parcels))
        self._text(0, _WIDTH, tr("Packing list"), self._title, height=28)
        self._text(
            0,
            _WIDTH,
            joined(parcels, orders_text(orders)),
            self._plain,
            _GREY,
            right=True,
            height=28,
        )
        self._y += 34
        self._band(tr("To pick from stock"), "")
        for stream, goods in packing.to_pick.items():
            self._total(4, packing.stream_name(stream), self._plain, goods)
        self._y += 14

    def parcel(self, place: int, parcel: Parcel) -> None:
        """On one page, unless it is longer than a page."""
        several, goods = len(parcel.orders) > 1, parcel.goods
        tracking = parcel.tracking and tr("Tracking number: {number}", number=parcel.tracking)
        note = parcel.note and tr("Parcel note: {note}", note=parcel.note)
        notes = self._wrapped(joined(tracking, note), _WIDTH - 12)
        heading = _LINE * (1 + len(notes)) + 3
        whole = heading + sum(map(self._height, parcel.orders))
        whole += several * self._goods_height(goods)
        self._make_room(whole if whole < self._bottom else heading + self._height(parcel.orders[0]))
        self._band(f"{place}.  {parcel.buyer}", turtles_text(goods.turtles.total()))
        for line in notes:
            self._text(4, _WIDTH, line, self._plain)
            self._y += _LINE
        for order in parcel.orders:
            if self._make_room(self._height(order)):
                self._band(f"{place}.  {parcel.buyer}", tr("continued"))
            self._order(order)
        if several:
            self._total(20, tr("The whole parcel"), self._bold, goods)
        self._y += 4

    def footer(self) -> None:
        self._y = self._bottom + 5
        self._text(0, _WIDTH, f"Turtlebox · {self._printed}", self._plain, _GREY)
        self._text(0, _WIDTH, tr("Page {page}", page=self._page), self._plain, _GREY, right=True)

    def _order(self, order: OrderRow) -> None:
        painter, top = self._painter, self._y
        self._y += 3
        painter.setPen(QPen(_BLACK, 0.8))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(4, self._y + 2.5, 10, 10))
        if order.shipped:
            corners = ((6, 7.5), (8.3, 10.3), (12.3, 4.5))
            painter.drawPolyline([QPointF(x, self._y + y) for x, y in corners])
        for line, ink in self._about(order):
            self._text(20, _LEFT - 24, line, self._plain, ink)
            self._y += _LINE
        self._y = top + 3
        self._goods(Goods.of([order]), top + self._height(order))

    def _about(self, order: OrderRow) -> list[tuple[str, QColor]]:
        """The lines on an order's left. A ref is never cut short."""
        lines = [(line, _BLACK) for line in self._wrapped(order.ref, _LEFT - 26)]
        ink = _GREY if lines else _BLACK
        lines.append((joined(f"#{order.number}", stream_name(order.stream)), ink))
        if marks := order_marks(order):
            lines.append((joined(*marks), _BLACK))
        return lines

    def _total(self, x: float, name: str, font: QFont, goods: Goods) -> None:
        self._make_room(self._goods_height(goods))
        bottom = self._y + self._goods_height(goods)
        self._y += 3
        self._text(x, _LEFT - 4 - x, name, font)
        self._goods(goods, bottom)

    def _goods(self, goods: Goods, bottom: float) -> None:
        """The counts by colour, their total, the prizes and a rule beneath."""
        turtles = goods.turtles
        painter, top = self._painter, self._y
        self._text(0, _WIDTH - 4, str(turtles.total()), self._bold, right=True)
        for at, colour in enumerate(self._packing.colours):
            if count := turtles.get(colour.id):
                down, across = divmod(at, self._across)
                x, self._y = _LEFT + across * self._step, top + down * _LINE
                painter.setPen(QPen(_GREY, 0.4))
                painter.setBrush(QColor(colour.hex))
                painter.drawEllipse(QRectF(x, self._y + 4.2, 7, 7))
                self._text(x + 9.5, self._step + 20, f"{self._labels[at]} {count}", self._plain)
        self._y = top + self._colours_height
        for line in self._prize_lines(goods):
            self._text(_LEFT, _WIDTH - _LEFT, line, self._bold)
            self._y += _LINE
        self._y = bottom
        painter.setPen(QPen(_RULE, 0.4))
        painter.drawLine(QPointF(0, self._y), QPointF(_WIDTH, self._y))

    def _band(self, name: str, aside: str) -> None:
        self._painter.fillRect(QRectF(0, self._y, _WIDTH, _LINE + 3), _BAND)
        self._text(4, _WIDTH - 80, name, self._bold, height=_LINE + 3)
        self._text(0, _WIDTH - 4, aside, self._plain, right=True, height=_LINE + 3)
        self._y += _LINE + 3

    def _height(self, order: OrderRow) -> float:
        return max(self._goods_height(Goods.of([order])), _LINE * len(self._about(order)) + 6)

    def _goods_height(self, goods: Goods) -> float:
        return self._colours_height + _LINE * len(self._prize_lines(goods)) + 6

    def _prize_lines(self, goods: Goods) -> list[str]:
        text = tr("Prize: {prizes}", prizes=counts_text(goods.prizes)) if goods.prizes else ""
        return self._wrapped(text, (_WIDTH - _LEFT) * 0.8)  # Measured plain, but set in bold.

    def _wrapped(self, text: str, width: float) -> list[str]:
        lines = []
        while text:
            size = len(text)
            while size > 1 and self._metrics.horizontalAdvance(text[:size]) > width:
                size -= 1
            lines.append(text[:size])
            text = text[size:]
        return lines

    def _make_room(self, height: float) -> bool:
        """Whether that took a new page."""
        if self._y + height <= self._bottom:
            return False
        self.footer()
        self._device.newPage()
        self._page += 1
        self._y = 0
        return True

    def _text(
        self,
        x: float,
        width: float,
        text: str,
        font: QFont,
        ink: QColor = _BLACK,
        *,
        right: bool = False,
        height: float = _LINE,
    ) -> None:
        if len(text) > 24:
            metrics = QFontMetricsF(font, self._device)
            text = metrics.elidedText(text, _ELIDE, width)
        side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
        option = QTextOption(side | Qt.AlignmentFlag.AlignVCenter)
        option.setWrapMode(QTextOption.WrapMode.NoWrap)
        self._painter.setFont(font)
        self._painter.setPen(ink)
        self._painter.drawText(QRectF(x, self._y, width, height), text, option)


def _font(size: int, *, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(size)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
