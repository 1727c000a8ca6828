"""Selling more packs at the same table, and the question about the spending cap."""

from collections.abc import Callable

from turtlebox.common.text import tr
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.window.actions import Host
from turtlebox.control.controller import Controller
from turtlebox.ledger.rows import OrderRow


def confirm_spending_cap(
    host: Host, buyer: str, amount: int, then: Callable[[], object], buyer_id: int | None = None
) -> None:
    """Calls `then`, after asking if `amount` more takes the buyer past the spending cap."""
    sell = host.attempt(then)
    if warning := host.controller.sales.cap_warning(buyer, amount, buyer_id):
        ask(host.window, warning, tr("Sell anyway"), sell)
    else:
        sell()


def go_on(host: Host, number: int) -> None:
    controller = host.controller

    def sell() -> None:
        _announce(host, controller.sales.continue_order(number))

    with host.notice.reporting():
        order = controller.shown_ledger.row(number)
        price = controller.sales.go_on_offer(number).amount
        confirm_spending_cap(host, order.buyer, price, sell, order.buyer_id)


def on_the_house(host: Host, number: int) -> None:
    with host.notice.reporting():
        _announce(host, host.controller.sales.gift_one_pack(number))


def bring_on(controller: Controller, continuation: OrderRow) -> None:
    """Put a continuation on stage at once, if the stage shows the end of the order before it."""
    shown = controller.playback.shown_order
    if shown and shown.number == continuation.continues and shown.state.finished:
        controller.play.resume(continuation.number)


def _announce(host: Host, continuation: OrderRow) -> None:
    bring_on(host.controller, continuation)
    host.notice.show_message(
        tr(
            "Order #{number} goes on from #{earlier}.",
            number=continuation.number,
            earlier=continuation.continues,
        )
    )
