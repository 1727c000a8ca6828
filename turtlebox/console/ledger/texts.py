"""Orders, totals and history lines in words."""

from collections.abc import Callable, Iterator, Mapping

from msgspec import UNSET

from turtlebox.common.formatting import joined, orders_text, packs_text, turtles_text
from turtlebox.common.money import format_money
from turtlebox.common.text import tr
from turtlebox.game.entries import Carry, Edit, Hold, Purchase, Refund, Ship, TopUp
from turtlebox.game.events import Award, Event, Opened, Undone
from turtlebox.game.order import Mode, Status
from turtlebox.game.rules import Rules
from turtlebox.ledger.history import HistoryLine
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.totals import Totals

# Writes an amount, or "" while money is hidden.
Money = Callable[[int], str]


def amounts(by_currency: Mapping[str, int], usual: str) -> str:
    """Currencies side by side, never added. With none, nothing in the `usual` one."""
    return " + ".join(
        format_money(amount, code) for code, amount in sorted((by_currency or {usual: 0}).items())
    )


def all_orders_text(totals: Totals) -> str:
    orders = orders_text(totals.orders)
    return (
        tr("{orders} ({void:,} void)", orders=orders, void=totals.void) if totals.void else orders
    )


def status_word(row: OrderRow) -> str:
    if row.held:
        return tr("On hold")
    return tr("Shipped") if row.shipped and row.status is Status.FINISHED else row.status.label


def status_text(row: OrderRow) -> str:
    """The status with every mark spelt out."""
    return joined(
        status_word(row),
        tr("Shipped") if row.shipped and row.status is Status.VOID else "",
        tr("Real bags") if row.mode is Mode.MANUAL else "",
        tr("Refunded") if row.refunded else "",
        tr("Turtles not sent") if row.opened and not row.ships else "",
    )


def line_text(line: HistoryLine, rules: Rules, money: Money) -> str:
    match entry := line.entry:
        case Purchase():
            bought = tr("Bought by {buyer}", buyer=entry.buyer)
            wish = _wish(entry.lucky, rules)
            phrase = entry.phrase and tr("Phrase: {phrase}", phrase=entry.phrase)
            note = entry.note and tr("Note: {note}", note=entry.note)
            return joined(bought, packs_text(entry.packs), wish, money(entry.amount), phrase, note)
        case Edit():
            return joined(tr("Corrected"), *_changes(entry, rules, money))
        case TopUp():
            return joined(tr("Topped up +{packs}", packs=entry.packs), money(entry.amount))
        case Refund():
            return joined(
                tr("Voided") if entry.void else tr("Refunded"),
                money(entry.amount),
                entry.reason,
                tr("Turtles still sent") if entry.ships else tr("Turtles not sent"),
            )
        case Hold():
            return tr("Put on hold") if entry.held else tr("Back in the queue")
        case Ship():
            return tr("Shipped") if entry.shipped else tr("Marked as not shipped")
        case Carry():
            return tr("Carried over to stream {number}", number=entry.stream)
    assert line.event
    return _event_text(line.event, rules)


def _event_text(event: Event, rules: Rules) -> str:
    match event:
        case Opened():
            cell = "" if event.cell is None else tr("cell {cell}", cell=event.cell + 1)
            return joined(rules.colour(event.colour).label, cell)
        case Award():
            colours = set(event.colours)
            return joined(
                f"{event.kind.label} +{event.packs}",
                rules.colour(colours.pop()).label if len(colours) == 1 else "",
                "-".join(str(cell + 1) for cell in event.cells),
            )
        case Undone():
            return tr("Took back: {colour}", colour=rules.colour(event.colour).label)
    return joined(Status.FINISHED.label, turtles_text(event.state.opened))


def _wish(lucky: str | None, rules: Rules) -> str:
    return tr("Wish: {colour}", colour=rules.colour(lucky).label) if lucky else tr("No wish")


def _changes(edit: Edit, rules: Rules, money: Money) -> Iterator[str]:
    if edit.buyer is not UNSET:
        yield tr("Buyer: {buyer}", buyer=edit.buyer)
    if edit.ref is not UNSET:
        yield tr("Ref: {ref}", ref=edit.ref or "–")
    if edit.packs is not UNSET:
        yield packs_text(edit.packs)
    if edit.lucky is not UNSET:
        yield _wish(edit.lucky, rules)
    if edit.phrase is not UNSET:
        yield tr("Phrase: {phrase}", phrase=edit.phrase or "–")
    if edit.amount is not UNSET:
        yield money(edit.amount) or tr("Amount")
    if edit.source is not UNSET:
        yield tr("Linked to an imported row")
