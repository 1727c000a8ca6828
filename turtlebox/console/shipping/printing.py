"""Printers and PDF files, and the packing list on paper of any size."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)

from turtlebox.common.disk import write_bytes
from turtlebox.common.errors import StorageError
from turtlebox.common.formatting import counts_text, joined, turtles_text
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr, tr_count
from turtlebox.files.packing import PackingList
from turtlebox.game.entries import now
from turtlebox.ledger.parcels import Goods, Parcel

A4 = QPageSize(QPageSize.PageSizeId.A4)


@contextmanager
def pdf_file(path: Path, page: QPageSize, *, margin: int, dpi: int) -> Iterator[QPdfWriter]:
    """Raises StorageError, and then `path` is as it was. `margin` is in mm."""
    buffer = QBuffer()  # Qt reports no failed write, so the PDF is made in memory.
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("Turtlebox")
    writer.setResolution(dpi)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF() + margin, QPageLayout.Unit.Millimeter)
    yield writer
    write_bytes(path, bytes(buffer.data().data()))


@contextmanager
def painting(device: QPagedPaintDevice) -> Iterator[QPainter]:
    """May run off the GUI thread. Raises StorageError if a printer does not take the job."""
    painter = QPainter()
    failure = StorageError(tr("The printer did not start. Check that it is connected."))
    if not painter.begin(device):
        raise failure
    try:
        yield painter
    finally:
        ended = painter.end()
    if not ended:
        raise failure


def save_list(path: Path, packing: PackingList, progress: Progress) -> None:
    with pdf_file(path, A4, margin=12, dpi=600) as pdf:
        print_list(pdf, packing, progress)


def print_list(device: QPagedPaintDevice, packing: PackingList, progress: Progress) -> None:
    """Text is sized in points, so that it is as large on a label as on A4.

    A parcel starts a new page rather than break, unless it is longer than a page.
    """
    line = device.logicalDpiY() / 7
    page, top, pages = QSizeF(device.width(), device.height() - line), 0.0, 1
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette = QPalette(Qt.GlobalColor.white)  # Black text, also in the dark scheme.
    parts = [("", _head(packing))]
    for parcel in packing.parcels:
        parts.append((tr("Parcel {number}", number=parcel.number), _parcel(parcel, packing)))
    with painting(device) as painter:
        painter.setFont(QFont(QFont().family(), 7))
        footer, right = QRectF(0, page.height(), page.width(), line), Qt.AlignmentFlag.AlignRight
        painter.drawText(footer, right, tr("Page {page}", page=pages))
        for done, (name, html) in enumerate(parts):
            progress(done / len(parts))
            document = QTextDocument(defaultFont=QFont(QFont().family(), 9), documentMargin=0)
            layout = document.documentLayout()
            layout.setPaintDevice(device)
            document.setHtml(html)
            document.setPageSize(page)
            bottom = layout.blockBoundingRect(document.lastBlock()).bottom()
            for at in range(document.pageCount()):
                if at or (top and top + bottom > page.height()):
                    device.newPage()
                    top, pages = 0, pages + 1
                    continued = joined(name, tr("continued")) if at else ""
                    painter.drawText(
                        footer, right, joined(continued, tr("Page {page}", page=pages))
                    )
                painter.save()
                painter.translate(0, top - at * page.height())
                painter.setClipRect(QRectF(0, at * page.height(), page.width(), page.height()))
                layout.draw(painter, context)
                painter.restore()
            top += bottom - at * page.height() + line / 2


def _head(packing: PackingList) -> str:
    count = tr_count("{n:,} parcel", "{n:,} parcels", len(packing.parcels))
    return (
        f"<div><b style='font-size:14pt'>{tr('Packing list')}</b>"
        f" &nbsp; {joined(count, f'{now():%Y-%m-%d %H:%M}')}</div>"
        f"<div><b>{tr('To pick from stock')}</b></div>{_goods(packing.to_pick, packing)}"
    )


def _parcel(parcel: Parcel, packing: PackingList) -> str:
    title = joined(f"☐ {parcel.number}", parcel.buyer, turtles_text(parcel.goods.turtles.total()))
    lines = [
        *(parcel.order_text(order) for order in parcel.orders),
        *(packing.change_text(change) for change in parcel.changes),
        parcel.merged_text,
        *parcel.message_texts,
        joined(parcel.courier, parcel.tracking),
        joined(parcel.note, parcel.buyer_note),
        *(f"! {flag}" for flag in parcel.flags),
    ]
    return (
        f"<div style='font-size:11pt; font-weight:700; background:#eeeeee'>{escape(title)}</div>"
        + _goods(parcel.goods, packing)
        + "".join(f"<div>{escape(line)}</div>" for line in lines if line)
    )


def _goods(goods: Goods, packing: PackingList) -> str:
    counts = [
        f"<span style='color:{colour.hex}'>●</span>{_unbroken(colour.label)}&nbsp;<b>{n}</b>"
        for colour, n in packing.turtles(goods)
    ]
    html = f"<div style='font-size:10pt'>{'&nbsp;&nbsp; '.join(counts)}</div>" if counts else ""
    return html + (f"<div><b>{escape(counts_text(goods.prizes))}</b></div>" if goods.prizes else "")


def _unbroken(name: str) -> str:
    """Qt breaks a line between any two Chinese characters, unless a word joiner parts them."""
    return "".join(escape(char) if char.isascii() else f"&#8288;{char}" for char in name)
