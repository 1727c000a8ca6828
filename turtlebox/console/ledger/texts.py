"""Orders, totals and history lines in words."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from msgspec import UNSET

from turtlebox.common.formatting import counts_text, joined, orders_text, packs_text, turtles_text
from turtlebox.common.money import format_money
from turtlebox.common.text import tr
from turtlebox.game import entries
from turtlebox.game.awards import AwardKind
from turtlebox.game.draws import is_lucky_number
from turtlebox.game.events import Award, Event, Opened
from turtlebox.game.order import Mode, Status
from turtlebox.game.rules import Rules
from turtlebox.ledger.history import HistoryLine
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.summary import Totals

Money = Callable[[int], str]


def amounts(by_currency: Mapping[str, int], usual: str) -> str:
    """Currencies side by side, never added. With none, nothing in the `usual` one."""
    return " + ".join(
        format_money(amount, code) for code, amount in sorted((by_currency or {usual: 0}).items())
    )


def all_orders_text(totals: Totals) -> str:
    text = orders_text(totals.orders)
    return tr("{orders} ({void:,} void)", orders=text, void=totals.void) if totals.void else text


def status_word(row: OrderRow) -> str:
    if row.held:
        return tr("Passed over")
    return tr("Shipped") if row.shipped and row.status is Status.FINISHED else row.status.label


def status_text(row: OrderRow) -> str:
    """The status with every mark spelt out."""
    return joined(
        status_word(row),
        tr("Shipped") if row.shipped and row.status is Status.VOID else "",
        tr("Real bags") if row.mode is Mode.MANUAL else "",
        tr("Refunded") if row.refunded else "",
        tr("Turtles not shipped") if row.opened and not (row.ships or row.free_game) else "",
    )


def extras_text(row: OrderRow) -> str:
    """What sets an order apart from a plain purchase."""
    return joined(
        tr("Free game") if row.free_game else "",
        continues_text(row.continues),
        f"{AwardKind.FREE.label} +{row.free_packs}" if row.free_packs else "",
        _prizes(row.prizes),
    )


def continues_text(number: int | None) -> str:
    return tr("Continues #{number}", number=number) if number else ""


def line_text(line: HistoryLine, rules: Rules, money: Money) -> str:
    entry = line.entry
    match entry:
        case entries.Draw() if line.event:
            return joined(_event_text(line.event, entry, rules), _prizes(line.prizes))
        case entries.Draw():
            return joined(rules.colour(entry.colour).label, tr("no longer counted"))
        case entries.Undo():
            return tr("Took back: {colour}", colour=rules.colour(line.was).label)
        case entries.Correct():
            was, colour = rules.colour(line.was).label, rules.colour(entry.colour).label
            return tr(
                "Bag {n} corrected from {was} to {colour}", n=entry.pack, was=was, colour=colour
            )
    return _sale_text(entry, rules, money) or _status_change_text(entry, rules)


def _sale_text(entry: entries.Entry, rules: Rules, money: Money) -> str:
    match entry:
        case entries.Purchase():
            return joined(
                tr("Free game for {buyer}", buyer=entry.buyer)
                if entry.free_game
                else tr("Bought by {buyer}", buyer=entry.buyer),
                continues_text(entry.continues),
                packs_text(entry.packs),
                _wish(entry.wishes, rules),
                "" if entry.free_game else money(entry.amount),
                entry.phrase and tr("Phrase: {phrase}", phrase=entry.phrase),
                entry.note and tr("Note: {note}", note=entry.note),
            )
        case entries.Edit():
            changes = joined(*_corrections(entry, rules, money))
            return joined(changes and tr("Corrected"), changes, *_links(entry))
        case entries.TopUp():
            return joined(tr("Topped up +{packs}", packs=entry.packs), money(entry.amount))
        case entries.Refund():
            return joined(
                tr("Voided") if entry.void else tr("Refunded"),
                money(entry.amount),
                entry.reason,
                tr("Turtles still shipped") if entry.ships else tr("Turtles not shipped"),
            )
    return ""


def _status_change_text(entry: entries.Entry, rules: Rules) -> str:
    match entry:
        case entries.Start():
            turtles = _colours(filter(None, entry.turtles), rules) or "–"
            return tr("Starts with: {turtles}", turtles=turtles)
        case entries.Hold():
            return tr("Passed over") if entry.held else tr("Back in the queue")
        case entries.Ship():
            return tr("Shipped") if entry.shipped else tr("Marked as not shipped")
        case entries.Move():
            return tr("Goes in parcel {number}", number=entry.parcel)
        case entries.Carry():
            return tr("Carried over to stream {number}", number=entry.stream)
        case entries.LostInRestore():
            return tr("A restore took back {packs}", packs=packs_text(entry.packs))
        case entries.Reseal():
            return tr("A restore gave it a new seal, and cleared any lucky number")
    return ""


def _event_text(event: Event, draw: entries.Draw, rules: Rules) -> str:
    match event:
        case Opened():
            cell = "" if event.cell is None else tr("cell {cell}", cell=event.cell + 1)
            first = rules.colour(draw.colour)
            corrected = tr("first entered as {colour}", colour=first.label)
            colour = rules.colour(event.colour)
            camera = tr("by camera") if draw.camera else ""
            return joined(colour.label, cell, camera, "" if colour == first else corrected)
        case Award():
            colours = set(event.colours)
            return joined(
                event.text,
                rules.colour(colours.pop()).label if len(colours) == 1 else "",
                "-".join(str(cell + 1) for cell in event.cells),
            )
    return joined(Status.FINISHED.label, turtles_text(event.state.opened))


def _prizes(prizes: Mapping[str, int]) -> str:
    return tr("Prize: {prizes}", prizes=counts_text(prizes)) if prizes else ""


def _colours(ids: Iterable[str], rules: Rules) -> str:
    return ", ".join(rules.colour(id).label for id in ids)


def _wish(ids: Iterable[str], rules: Rules) -> str:
    wishes = _colours(ids, rules)
    return tr("Wish: {colour}", colour=wishes) if wishes else tr("No wish")


def _corrections(edit: entries.Edit, rules: Rules, money: Money) -> Iterator[str]:
    if edit.buyer is not UNSET:
        yield tr("Buyer: {buyer}", buyer=edit.buyer)
    if edit.ref is not UNSET:
        yield tr("Ref: {ref}", ref=edit.ref or "–")
    if edit.packs is not UNSET:
        yield packs_text(edit.packs)
    if edit.wishes is not UNSET:
        yield _wish(edit.wishes, rules)
    if edit.phrase is not UNSET:
        words = tr("Phrase: {phrase}", phrase=edit.phrase or "–")
        number = tr("Lucky number: {number}", number=edit.phrase)
        yield number if is_lucky_number(edit.phrase) else words
    if edit.amount is not UNSET:
        yield money(edit.amount)
    if edit.source is not UNSET:
        yield tr("Linked to an imported row")


def _links(edit: entries.Edit) -> Iterator[str]:
    """The changes to an order's parcel and viewer."""
    if edit.buyer_id is not UNSET:
        yield tr("Parcel split or merged")
    if edit.viewer is not UNSET:
        yield tr("Linked to a viewer") if edit.viewer else tr("No longer linked to a viewer")
    if edit.tracking is not UNSET:
        yield tr("Tracking number: {number}", number=edit.tracking or "–")
    if edit.parcel_note is not UNSET:
        yield tr("Parcel note: {note}", note=edit.parcel_note or "–")
