"""A parcel's label, in pure black for a thermal printer."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii
from PySide6.QtCore import QMarginsF, QRect, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QImage, QPagedPaintDevice, QPageSize, QPainter

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.formatting import joined, turtles_text
from turtlebox.common.progress import Progress
from turtlebox.common.text import fold, tr
from turtlebox.console.shipping.printing import painting, pdf_file
from turtlebox.console.widgets.pictures import save_png
from turtlebox.files.packing import PackingList
from turtlebox.ledger.parcels import Parcel, ParcelStatus, parcel_numbered
from turtlebox.ledger.store import Ledger

DPI = 203
_MM_PER_INCH = 25.4
_SIZE = re.compile(r"(\d{1,4})\s*[x×*]\s*(\d{1,4})\s*(?:mm)?")
_EMOJI = re.compile("[\U0001f000-\U0001faff\u200d\ufe0f]")
_QUIET = 10  # The blank that Code 128 needs on each side, in bars.
_SMALLEST_MM = 2.4  # At 203 dpi, smaller Chinese characters run together.
_MAX_REFS = 4
_BLACK = Qt.GlobalColor.black


class LabelSize(NamedTuple):
    """In mm."""

    width: int
    height: int

    @classmethod
    def parse(cls, text: str) -> "LabelSize":
        found = _SIZE.fullmatch(fold(text))
        if not (found and 30 <= int(found[1]) <= 210 and 20 <= int(found[2]) <= 297):
            raise BadInputError(
                tr("A label's size is in mm, such as 40x30: from 30x20 to 210x297.")
            )
        return cls(int(found[1]), int(found[2]))

    @property
    def page(self) -> QPageSize:
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        return QPageSize(QSizeF(*self), QPageSize.Unit.Millimeter, "", exact)

    def dots(self, dpi: int) -> QRect:
        return QRect(0, 0, *(round(side * dpi / _MM_PER_INCH) for side in self))


class _Text(NamedTuple):
    text: str
    bold: bool


class Label(NamedTuple):
    """`lines` always appear. Each of `extras` does if there is room."""

    number: int
    buyer: str
    lines: list[str]
    extras: list[str]

    @classmethod
    def of(cls, parcel: Parcel, packing: PackingList) -> "Label":
        refs = parcel.refs or [order.ref for order in parcel.orders if order.ref]
        ends = [ref[-6:] for ref in refs[:_MAX_REFS]]
        ends += [f"+{len(refs) - _MAX_REFS}"] * (len(refs) > _MAX_REFS)
        goods = parcel.goods
        prizes = (f"{name}×{count}" for name, count in goods.prizes.items())
        held = parcel.status.label if parcel.status is ParcelStatus.HELD else ""
        haul = joined(turtles_text(goods.turtles.total()), " ".join(prizes), held)
        colours = (_count(each.label, n) for each, n in packing.turtles(goods))
        lines = [tr("Ref …{ends}", ends=" ".join(ends)) if ends else "", haul]
        extras = [" ".join(colours), parcel.note, parcel.buyer_note]
        buyer = _without_emoji(parcel.buyer)
        return cls(parcel.number, buyer, [*filter(None, lines)], [*filter(None, extras)])


def _count(colour: str, count: int) -> str:
    """红6 is short enough for ten colours to fit the smallest label."""
    return f"{colour[:-1]}{count}" if colour[1:].endswith("色") else f"{colour}×{count}"


def _without_emoji(name: str) -> str:
    """Their colours print as blots. A name of nothing else is spelled out."""
    return _EMOJI.sub("", name).strip() or anyascii(name)


def save_label(path: Path, label: Label, size: LabelSize) -> None:
    """As PDF or PNG, by the name. Raises BadInputError or StorageError."""
    if path.suffix.lower() == ".png":
        save_png(path, label_image(label, size.dots(DPI), DPI))
    elif path.suffix.lower() == ".pdf":
        with pdf_file(path, size.page, margin=0, dpi=DPI) as pdf, painting(pdf) as painter:
            _paint(painter, label, QRect(0, 0, pdf.width(), pdf.height()), DPI)
    else:
        raise BadInputError(tr("End the name {name} in .pdf or .png.", name=path.name))


def print_labels(
    name: str, size_text: str, numbers: Sequence[int], ledger: Ledger, progress: Progress
) -> None:
    size = LabelSize.parse(size_text)
    packing = PackingList.of(ledger, [parcel_numbered(ledger, number) for number in numbers])
    printer = open_printer(name, size)
    dpi = printer.logicalDpiX()
    # The driver may have chosen another page than was asked for.
    area = size.dots(dpi) & QRect(0, 0, printer.width(), printer.height())
    with painting(printer) as painter:
        for done, parcel in enumerate(packing.parcels):
            progress(done / len(numbers))
            if done:
                printer.newPage()
            painter.drawImage(0, 0, label_image(Label.of(parcel, packing), area, dpi))


def open_printer(name: str, size: LabelSize) -> QPagedPaintDevice:
    """On the driver's own form of that size, if it has one. Raises NotNowError."""
    from PySide6.QtPrintSupport import QPrinter, QPrinterInfo

    found = QPrinterInfo.printerInfo(name)
    if found.isNull():
        raise NotNowError(tr("The printer {name} is not installed.", name=name))
    printer = QPrinter(found, QPrinter.PrinterMode.HighResolution)
    printer.setDocName("Turtlebox")
    wanted = size.page.sizePoints()
    misses = ((form, form.sizePoints() - wanted) for form in found.supportedPageSizes())
    forms = (form for form, miss in misses if max(abs(miss.width()), abs(miss.height())) <= 3)
    printer.setPageSize(next(forms, size.page))
    printer.setFullPage(True)
    printer.setPageMargins(QMarginsF())
    return printer


def label_image(label: Label, area: QRect, dpi: int) -> QImage:
    """One bit for each dot, so that no driver makes a grey pattern of it."""
    image = QImage(area.size(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        _paint(painter, label, area, dpi)
    image = image.convertToFormat(QImage.Format.Format_Mono, Qt.ImageConversionFlag.ThresholdDither)
    image.setDotsPerMeterX(round(dpi * 1000 / _MM_PER_INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def _paint(painter: QPainter, label: Label, page: QRect, dpi: int) -> None:
    smallest = round(_SMALLEST_MM * dpi / _MM_PER_INCH)
    unit = min(page.width() / 40, page.height() / 30)  # A millimetre on the smallest usual label.
    gap, margin = round(0.6 * unit), round(1.5 * unit)
    area = page.adjusted(margin, margin, -margin, -margin)
    stroke = max(gap // 2, 2)
    is_tall = page.height() > page.width()
    painter.setPen(_BLACK)

    def sizes(units: float) -> range:
        return range(max(round(units * unit), smallest), smallest - 1, -1)

    head = QRect(area.left(), area.top(), area.width(), round((16 if is_tall else 7.5) * unit))
    room = QRect(head.topLeft(), head.size())
    room.setWidth(head.width() if is_tall else head.width() * 3 // 5)
    number = _figure(painter, room, str(label.number))
    name = head.adjusted(number + 5 * gap, 0, 0, 0)
    if is_tall:
        name = QRect(head.left(), head.bottom() + 2 * gap, head.width(), round(8 * unit))
    else:  # So that a name which starts with a digit is not read as part of the number.
        painter.fillRect(name.left() - 2 * gap - stroke, head.top(), stroke, head.height(), _BLACK)
    _write(painter, name, [_Text(label.buyer, bold=True)], sizes(5.5))
    rule = QRect(area.left(), name.bottom() + gap, area.width(), stroke)
    painter.fillRect(rule, _BLACK)

    bars = QRect(page.left(), 0, page.width(), round((10 if is_tall else 5.5) * unit))
    bars.moveBottom(area.bottom())
    _barcode(painter, bars, f"P{label.number}", widest=round(0.5 * unit))
    body = QRect(rule.bottomLeft(), bars.topRight()).adjusted(0, gap, -margin, -gap)
    texts = [_Text(line, bold=True) for line in label.lines]
    _write(painter, body, texts + [_Text(line, bold=False) for line in label.extras], sizes(3.2))


def _font(size: int, *, bold: bool) -> QFont:
    font = QFont()
    font.setPixelSize(size)
    font.setBold(bold)
    return font


def _figure(painter: QPainter, box: QRect, digits: str) -> int:
    """As large as fits. Returns its width."""
    for size in range(box.height() * 4 // 3, 1, -1):
        painter.setFont(_font(size, bold=True))
        ink = painter.fontMetrics().tightBoundingRect(digits)
        if ink.width() <= box.width() and ink.height() <= box.height():
            break
    painter.drawText(box.left() - ink.left(), box.center().y() - ink.center().y(), digits)
    return ink.width()


def _write(painter: QPainter, box: QRect, texts: list[_Text], sizes: range) -> None:
    """In the largest size that fits. If none does, what is not bold goes first, from the end."""
    for size in sizes:
        lines = [
            _Text(line, bold)
            for text, bold in texts
            for line in _wrapped(text, _font(size, bold=bold), box.width())
        ]
        step = round(size * 1.15)
        if len(lines) <= (room := max(box.height() // step, 1)):
            break
    else:
        if not texts[-1].bold:
            return _write(painter, box, texts[:-1], sizes)
        lines[room - 1 :] = [_Text(lines[room - 1].text[:-1] + "…", bold=True)]
    top = box.top() + min((box.height() - len(lines) * step) // 2, step // 3)
    for at, (line, bold) in enumerate(lines):
        painter.setFont(_font(size, bold=bold))
        place = QRect(box.left(), top + at * step, box.width(), step)
        painter.drawText(place, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, line)
    return None


def _wrapped(text: str, font: QFont, width: int) -> list[str]:
    """Broken only at spaces where possible: Qt would part a Chinese colour from its count."""
    measure, lines = QFontMetrics(font).horizontalAdvance, [""]
    for word in re.findall(r"\S+\s*", text):
        for piece in [word] if measure(word.rstrip()) <= width else word:
            if lines[-1] and measure((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return lines


def _barcode(painter: QPainter, box: QRect, text: str, widest: int) -> None:
    """Code 128, with a whole number of dots for each bar."""
    from barcode import Code128

    (pattern,) = Code128(text).build()
    bar = min(box.width() // (len(pattern) + 2 * _QUIET), widest)
    left = box.left() + (box.width() - bar * len(pattern)) // 2
    for run in re.finditer("1+", pattern):
        x, width = left + bar * run.start(), bar * len(run[0])
        painter.fillRect(x, box.top(), width, box.height(), _BLACK)
