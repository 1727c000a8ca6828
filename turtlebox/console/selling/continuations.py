"""Selling more packs at the same table, and the question about the spending cap."""

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import Command
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.window.host import Host
from turtlebox.control.controller import Controller
from turtlebox.ledger.rows import OrderRow


def confirm_spending_cap(
    host: Host, buyer: str, amount: int, sell: Command, buyer_id: int | None = None
) -> None:
    """Calls `sell`, after asking if `amount` more takes the buyer past the spending cap."""
    if warning := host.controller.sales.cap_warning(buyer, amount, buyer_id):
        ask(host.window, warning, tr("Sell anyway"), sell)
    else:
        sell()


def go_on(host: Host, number: int) -> None:
    sales, order = host.controller.sales, host.ledger.row(number)

    def sell() -> None:
        _announce(host, sales.continue_order(number))

    confirm_spending_cap(host, order.buyer, sales.go_on_offer(number).amount, sell, order.buyer_id)


def on_the_house(host: Host, number: int) -> None:
    _announce(host, host.controller.sales.gift_one_pack(number))


def goes_on_text(number: int, earlier: int | None) -> str:
    return tr("Order #{number} goes on from #{earlier}.", number=number, earlier=earlier)


def bring_on(controller: Controller, continuation: OrderRow) -> None:
    """Put a continuation on stage at once, if the stage shows the end of the order before it."""
    shown = controller.playback.shown_order
    if shown and shown.number == continuation.continues and shown.state.finished:
        controller.play.resume(continuation.number)


def _announce(host: Host, continuation: OrderRow) -> None:
    bring_on(host.controller, continuation)
    host.notice.show_message(goes_on_text(continuation.number, continuation.continues))
