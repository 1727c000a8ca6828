"""The typed orders of the last days, each with the shop order that paid for it, or without."""

from typing import NamedTuple

import msgspec
from PySide6.QtWidgets import QWidget

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import GAP, RIGHT, allow, button, column, label, row
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.console.widgets.style import tones
from turtlebox.console.window.host import Host
from turtlebox.control.answers import Answers
from turtlebox.files.orders.lines import Line
from turtlebox.game.order import Status
from turtlebox.ledger import payments
from turtlebox.ledger.payments import Part
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger


class Sold(NamedTuple):
    """With the `part` that is unpaid, or the `line` that paid. With neither, no shop was paid."""

    order: OrderRow
    part: Part | None = None
    line: Line | None = None


def read_sold(ledger: Ledger) -> list[Sold]:
    """The unpaid first."""
    stream = payments.first_recent_stream(ledger)
    unpaid = payments.unpaid_since(ledger, stream)
    sold = [Sold(part.order, part) for part in unpaid if part.order.status is not Status.VOID]
    for payment in payments.latest_payments(ledger, stream):
        line = msgspec.json.decode(payment.row, type=Line) if payment.row else None
        sold.append(Sold(ledger.row(payment.number), line=line))
    return sold


class PaymentsTab(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self.table = ListTable[Sold](tr("Typed orders"), tr("No order was typed lately."))
        self.table.pad()
        self.elsewhere = button(tr("Paid outside the shop"), self._paid_elsewhere)
        self.unlink = button(tr("Unlink"), self._unlink)
        hint = tr("An order gets its address from the shop order that paid for it.")
        top = row(label(hint, "muted"), None, self.elsewhere, self.unlink)
        self.setLayout(column(top, (self.table, 1), margins=(0, GAP, 0, 0)))
        self.table.selectionModel().currentRowChanged.connect(self._enable)

    def fill(self, sold: list[Sold]) -> None:
        def amount(each: Sold) -> str:
            return self._host.money((each.part or each.order).amount, each.order.currency)

        def ink(each: Sold) -> str | None:
            return tones().warning if each.part else None

        headings: list[Heading[Sold]] = [
            Heading(tr("No."), 5, lambda each: each.order.number, RIGHT),
            Heading(tr("Buyer"), 20, lambda each: each.order.buyer),
            Heading(tr("Packs"), 5, lambda each: (each.part or each.order).packs, RIGHT),
            Heading(tr("Amount"), 9, amount, RIGHT),
            Heading(tr("Bought at"), 12, lambda each: f"{each.order.created:%m-%d %H:%M}"),
            Heading(tr("Parcel"), 5, lambda each: each.order.parcel, RIGHT),
            Heading(tr("Paid by"), 30, _paid_by, ink=ink, grows=True),
        ]
        self.table.fill(headings, sold)
        self._enable()

    def _enable(self) -> None:
        sold = self.table.current
        allow(self.elsewhere, "" if sold and sold.part else tr("Select an order that is unpaid."))
        allow(self.unlink, "" if sold and not sold.part else tr("Select an order that is linked."))

    def _paid_elsewhere(self) -> None:
        if (sold := self.table.current) and sold.part:
            Answers(self._host.controller).paid_elsewhere(sold.order.number, sold.part.part)

    def _unlink(self) -> None:
        if sold := self.table.current:
            source = sold.line.source if sold.line else ""
            Answers(self._host.controller).unlink(sold.order.number, source)


def _paid_by(sold: Sold) -> str:
    if sold.part:
        return joined(tr("No shop row yet"), tr("Top-up") if sold.part.part else "")
    return joined(sold.line.ref, sold.line.buyer) if sold.line else tr("Paid outside the shop")
