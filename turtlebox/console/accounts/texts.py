"""The sentences of a summary."""

from collections import Counter
from collections.abc import Iterator

from turtlebox.common.formatting import joined, orders_text
from turtlebox.common.money import format_money
from turtlebox.common.text import tr, tr_count
from turtlebox.console.ledger.texts import amounts
from turtlebox.ledger.rows import Stream
from turtlebox.ledger.summary import Summary
from turtlebox.ledger.totals import Totals


def parcels_text(summary: Summary) -> str:
    if summary.stream and summary.stream.postage_by_order:
        return orders_text(summary.parcels)
    return tr_count("{n:,} parcel", "{n:,} parcels", summary.parcels)


def summary_notes(summary: Summary, currency: str | None) -> list[str]:
    """The lines under the figures. Without a `currency`, no money is shown."""
    lines = [_carried(summary, currency), _extras(summary)]
    if currency:
        lines += _cost_notes(summary, currency)
    return [line for line in lines if line]


def _carried(summary: Summary, currency: str | None) -> str:
    """How the takings follow from what was sold."""
    brought_in, carried_over = summary.brought_in, summary.carried_over
    if not (brought_in.orders or carried_over.orders):
        return ""

    def part(totals: Totals) -> str:
        orders = orders_text(totals.orders)
        return f"{amounts(totals.takings, currency)} ({orders})" if currency else orders

    sold = Counter(summary.totals.takings)
    sold.update(carried_over.takings)
    sold.subtract(brought_in.takings)
    orders = summary.totals.orders + carried_over.orders - brought_in.orders
    text = tr("Sold in this stream: {sold}", sold=part(Totals(orders, takings=+sold)))
    if brought_in.orders:
        text += "  +  " + tr("brought in from earlier: {orders}", orders=part(brought_in))
    if carried_over.orders:
        text += "  −  " + tr("carried over to the next: {orders}", orders=part(carried_over))
    return f"{text}  =  {part(summary.totals)}"


def _extras(summary: Summary) -> str:
    packs, continued, games = summary.free_packs, summary.continuations, summary.free_games
    gifts = summary.packs_on_the_house
    texts = (
        packs and tr_count("{n:,} free pack given", "{n:,} free packs given", packs),
        gifts and tr_count("{n:,} pack on the house", "{n:,} packs on the house", gifts),
        continued and tr_count("{n:,} continuation", "{n:,} continuations", continued),
        games and tr_count("{n:,} free game, not counted", "{n:,} free games, not counted", games),
    )
    return joined(*(text for text in texts if text))


def stream_times(stream: Stream) -> str:
    if not stream.started:
        return tr("Not started. The first purchase starts it.")
    if not stream.ended:
        return joined(f"{stream.started:%H:%M}", tr("still running"))
    same_day = stream.ended.date() == stream.started.date()
    return f"{stream.started:%H:%M} – {stream.ended:{'%H:%M' if same_day else '%m-%d %H:%M'}}"


def _cost_notes(summary: Summary, currency: str) -> Iterator[str]:
    if summary.cost is None:
        yield tr("Cost and margin are left out, since several currencies were taken.")
    elif not summary.has_costs:
        yield tr("Cost and margin need the cost of a turtle, your postage and the platform's fee.")
    else:
        names = (tr("Goods"), tr("Prizes"), tr("Postage"), tr("Fees"))
        parts = zip(names, summary.cost_parts, strict=True)
        if spent := [f"{name} {format_money(cost, currency)}" for name, cost in parts if cost]:
            yield tr("Cost: {parts}", parts="  +  ".join(spent))
        if summary.at_present_costs:
            yield tr("A stream that ended with no costs entered is counted at your present costs.")
        if summary.unplayed:
            yield tr_count(
                "{n:,} order is not finished: its turtles to come are not in the cost yet.",
                "{n:,} orders are not finished: their turtles to come are not in the cost yet.",
                summary.unplayed,
            )
