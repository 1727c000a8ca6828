"""Opens the guide, and plays its first order."""

from turtlebox.common.text import tr
from turtlebox.console.window.actions import Host
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import SalesSettings

_SAMPLE_PACKS = 10


def open_guide(host: Host) -> None:
    from turtlebox.console.setup.guide import GuideDialog

    host.open(GuideDialog, host)


def play_sample(host: Host) -> None:
    """Enter an order and let it play. It is drawn like any other."""
    controller = host.controller
    wish = controller.settings.get(SalesSettings).rules.table_colours[0]
    with host.notice.reporting():
        request = PurchaseRequest(buyer=tr("Sample"), packs=_SAMPLE_PACKS, wishes=(wish.id,))
        controller.sales.buy(request)
        controller.auto.run_order()
