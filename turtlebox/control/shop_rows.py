"""What a shop's rows do to the ledger: new orders, links to typed ones, refunds and shipments.

Each function runs inside a transaction, and raises a TurtleboxError.
"""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.money import split_money
from turtlebox.common.text import tr
from turtlebox.control.purchases import PurchaseRequest, clean_edit, clean_ref
from turtlebox.files.orders.duplicates import identity_in
from turtlebox.files.orders.lines import CANCELLED, Line, Reason, Verdict
from turtlebox.files.orders.matching import run_from
from turtlebox.files.orders.shipments import Shipment, new_shipments
from turtlebox.game.entries import Edit
from turtlebox.game.order import Status
from turtlebox.game.prices import PriceList
from turtlebox.ledger import buyers, payments, refs, shipping, todo
from turtlebox.ledger.parcels import ParcelChange, ParcelStatus, parcel_numbered
from turtlebox.ledger.payments import EXTRA, Part, Payment, Undo
from turtlebox.ledger.stock import StockItem
from turtlebox.ledger.store import Ledger, encode
from turtlebox.ledger.todo import Kind


def requests_of(lines: Iterable[Line]) -> list[PurchaseRequest]:
    """One for each table of each line."""
    return [
        PurchaseRequest(
            buyer=line.buyer,
            packs=(line.packs or 0) // line.tables,
            wishes=line.wishes,
            ref=line.ref,
            amount=line.amount and amount,
            note=line.note,
            ask_wish=line.ask_wish,
            source=line.source,
            account="" if line.other_buyer else line.account,
            other_buyer=line.other_buyer,
            same_buyer=table > 0,
        )
        for line in lines
        for table, amount in enumerate(split_money(line.amount or 0, line.tables))
    ]


def follow_list(ledger: Ledger, line: Line, prices: PriceList) -> None:
    """Make an order that of its edited line, or note that it stays as it is."""
    for order in map(ledger.order, line.orders):
        edit = Edit(source=line.source if order.source.startswith("row:") else UNSET)
        if line.reason is Reason.CHANGED and line.packs:
            edit = replace(edit, buyer=line.buyer, packs=line.packs, wishes=line.wishes)
            if line.amount is not None or line.packs != order.state.bought:
                amount = prices.price(line.packs) if line.amount is None else line.amount
                edit = replace(edit, amount=amount)
        if edit != Edit(at=edit.at):
            ledger.append([order.number], clean_edit(edit, order))


def ask_about(ledger: Ledger, line: Line, kind: Kind = Kind.ROW) -> None:
    todo.ask(ledger, kind, identity_in(line.source), facts=line)


def link(ledger: Ledger, line: Line, number: int, currency: str, part: int | None = None) -> None:
    """The row paid for this order, and for the buyer's next ones if the packs add up to its own.

    The order takes the row's ref, account and amount. `currency` is the row's.
    """
    order = ledger.row(number)
    if order.free_game:
        raise NotNowError(tr("A free game takes no money. Enter a new order."))
    if not line.source.startswith(("shop:", "list:")):
        raise BadInputError(tr("This row has no order ref to link. Import the shop's own file."))
    if known := refs.entered_from(ledger, identity_in(line.source)):
        raise NotNowError(tr("This purchase is already order #{number}.", number=known[0].number))
    run = _run(ledger, number, line.packs, part) or (Part(order, EXTRA, 0, 0, order.created),)
    added = 0
    if line.amount is not None and currency == order.currency and order.status is not Status.VOID:
        added = max(line.amount - sum(each.amount for each in run), order.refunded - order.amount)
    for each in run:
        _pay(ledger, line, each, added)
        added = 0
    todo.forget(ledger, Kind.ROW, [identity_in(line.source)])
    paid = replace(line, orders=tuple(dict.fromkeys(each.order.number for each in run)))
    if line.state is Reason.SHIPPED:
        ship(ledger, new_shipments(ledger, [paid]))
    elif line.state in CANCELLED:
        hold_refunded(ledger, paid)


def unlink(ledger: Ledger, number: int, source: str | None = None) -> None:
    """Take a row off an order, by default the latest, and put the row back in To do."""
    made = [each for each in payments.payments_of(ledger, number) if source in (None, each.source)]
    if made and not made[-1].source:
        payments.remove_payment(ledger, made[-1])
        return
    paid = payments.payments_by(ledger, made[-1].source) if made else _own_row(ledger, number)
    line = msgspec.json.decode(paid[0].row, type=Line)
    for each in reversed(paid):
        payments.remove_payment(ledger, each)
        order, was = ledger.row(each.number), each.was
        edit = Edit(amount=max(order.amount - was.added, order.refunded) if was.added else UNSET)
        if each.part == 0:
            edit = replace(edit, ref=was.ref, source=was.source)
        ledger.append([each.number], edit)
        if line.account:
            buyers.take_account(ledger, each.number, line.account, was.buyer_id)
    todo.forget(ledger, Kind.ROW, [identity_in(line.source)])
    ask_about(ledger, replace(line, verdict=Verdict.REVIEW, reason=Reason.TYPED))


def paid_elsewhere(ledger: Ledger, number: int, part: int) -> None:
    """No shop row will pay for this, so it keeps none waiting."""
    payments.add_payment(ledger, Payment(ledger.row(number).number, part))


def hold_refunded(ledger: Ledger, line: Line) -> None:
    """Keep the line's orders from play and from packing until she answers."""
    for number in line.orders:
        todo.ask_about_refund(ledger, line.refund_key(number), number, line)


def ship(ledger: Ledger, shipments: Iterable[Shipment]) -> None:
    for shipment in shipments:
        parcel = shipment.parcel(ledger)
        is_other = bool(shipment.tracking) and parcel.tracking not in ("", shipment.tracking)
        if parcel.status is ParcelStatus.SHIPPED:
            if is_other:
                continue
        elif (is_other or shipment.apart) and not shipment.is_all_of(parcel):
            shipping.split_off(ledger, list(shipment.rows))
            parcel = shipment.parcel(ledger)
        if shipment.sends(parcel):
            shipping.ship_parcel(ledger, parcel.number)
        if shipment.tracking:
            shipping.set_tracking(
                ledger,
                parcel.number,
                shipment.tracking,
                shipment.courier,
                reported=shipment.is_all_of(parcel),
            )


def add_goods(ledger: Ledger, line: Line, parcel: int) -> None:
    item = StockItem(line.goods, prize=True)
    currency = parcel_numbered(ledger, parcel).all_orders[-1].currency
    reason, paid = tr("Bought in the shop"), line.amount or 0
    change = ParcelChange(item, line.quantity, reason, ref=line.ref, paid=paid, currency=currency)
    shipping.change_parcel(ledger, parcel, [change])
    todo.answer(ledger, Kind.GOODS, identity_in(line.source))


def take_goods_out(ledger: Ledger, line: Line) -> None:
    item, reason = StockItem(line.goods, prize=True), tr("Refunded in the shop")
    for parcel, count in shipping.unshipped_goods(ledger, line.ref, line.goods).items():
        shipping.change_parcel(ledger, parcel, [ParcelChange(item, -count, reason, ref=line.ref)])


def _run(ledger: Ledger, number: int, packs: int | None, part: int | None) -> Sequence[Part]:
    """What a row of so many packs pays for: from `part` on, or from the part that fits best."""
    parts = payments.unpaid_from(ledger, number)
    runs = [
        run_from(parts[at:], packs)
        for at, each in enumerate(parts)
        if each.order.number == number and part in (None, each.part)
    ]
    return min(runs, key=lambda run: sum(each.packs for each in run) != packs, default=())


def _pay(ledger: Ledger, line: Line, part: Part, added: int) -> None:
    order, ref = ledger.row(part.order.number), clean_ref(line.ref)
    edit = Edit(amount=order.amount + added if added else UNSET)
    if part.part == 0:
        edit = replace(edit, ref=ref, source=line.source)
    if part.part == 0 or added:
        ledger.append([order.number], edit)
    was = Undo(order.ref, order.source, added, order.buyer_id)
    payments.add_payment(
        ledger, Payment(order.number, part.part, line.source, ref, encode(line), was)
    )
    buyers.give_account(ledger, order.number, line.account)


def _own_row(ledger: Ledger, number: int) -> list[Payment]:
    """As payments, the row that an imported order was made of, with any other of its orders."""
    order = ledger.row(number)
    if not order.source.startswith("shop:"):
        raise NotNowError(tr("Order #{number} is not linked to a shop order.", number=number))
    numbers = [each.number for each in refs.entered_from(ledger, identity_in(order.source))]
    bought = [ledger.order(each).purchase for each in numbers]
    line = Line(
        0,
        ref=order.ref,
        buyer=bought[0].buyer,
        packs=sum(each.packs for each in bought),
        wishes=bought[0].wishes,
        amount=sum(each.amount for each in bought),
        source=order.source,
        tables=len(bought),
    )
    return [Payment(each, 0, order.source, order.ref, encode(line)) for each in numbers]
