"""The bar that greets a newcomer, with the guide and a first game, or marks a rehearsal."""

from typing import ClassVar

from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import MARGIN, Card, ElidedLabel, row
from turtlebox.console.widgets.controls import button, reporting
from turtlebox.console.window.host import Host
from turtlebox.control.purchases import PurchaseRequest

_SAMPLE_PACKS = 10


def open_guide(host: Host) -> None:
    from turtlebox.console.setup.guide import GuideDialog

    host.open(GuideDialog, host)


def play_sample(host: Host) -> None:
    """Enter an order and let it play. It is drawn like any other."""
    controller = host.controller
    wish = host.terms.rules.table_colours[0]
    with host.notice.reporting():
        request = PurchaseRequest(buyer=tr("Sample"), packs=_SAMPLE_PACKS, wishes=(wish.id,))
        controller.sales.buy(request)
        controller.auto.run_order()


class GuideSettings(Section, frozen=True):
    key: ClassVar[str] = "guide"

    dismissed: bool = False


class Banner(Card):
    def __init__(self, host: Host) -> None:
        super().__init__("warning" if host.rehearsing else "offer")
        self._host = host
        self.sample = button(tr("Watch a game"), host.sample_wanted.emit, icon_name="play")
        self.skip = button(tr("Not now"), self._dismiss, "flat")
        if host.rehearsing:
            text, end = tr("Rehearsal: orders are thrown away"), tr("End the rehearsal")
            self.action = button(end, lambda: host.set_rehearsing(False), "primary")
        else:
            text = tr("New here? Four steps put you on air.")
            self.action = button(tr("Set up"), self._set_up, "primary")
        parts = (ElidedLabel("heading", text), 1), self.sample, self.action, self.skip
        self.setLayout(row(*parts, margins=(MARGIN, 4, MARGIN, 4)))
        self.skip.setHidden(host.rehearsing)
        is_known = host.ledger.last_number or host.settings.get(GuideSettings).dismissed
        if is_known and not host.rehearsing:
            self.hide()
        else:
            host.controller.changed.connect(self._offer_sample)
            self._offer_sample()

    def _offer_sample(self) -> None:
        """Its game plays by itself, in a rehearsal that must interrupt no real order."""
        host = self._host
        self.sample.setHidden(host.rehearsing or host.real_bags or bool(host.ledger.last_number))

    def _set_up(self) -> None:
        self._dismiss()
        open_guide(self._host)

    def _dismiss(self) -> None:
        self._host.focus_released.emit()
        self.hide()
        with reporting(self):
            self._host.settings.update(GuideSettings, dismissed=True)
