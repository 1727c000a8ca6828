"""The Buy form."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.money import format_money
from turtlebox.common.text import tr, tr_count
from turtlebox.console.widgets.basic import (
    Card,
    ElidedLabel,
    button,
    describe,
    label,
    row,
    set_role,
)
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.widgets.fields import BuyerName, PackCount
from turtlebox.console.widgets.forms import MoneyEdit
from turtlebox.console.widgets.icons import icon
from turtlebox.console.widgets.notice import Notice
from turtlebox.console.widgets.swatches import WishPicker
from turtlebox.control.controller import Controller
from turtlebox.control.purchases import PurchaseRequest, clean_buyer
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.ledger.buyers import buyers_like

_MAX_QUICK_BUTTONS = 6


def confirm_spending_cap(
    controller: Controller, parent: QWidget, buyer: str, amount: int, then: Callable[[], object]
) -> None:
    """Calls `then`, after asking if `amount` more takes the buyer past the spending cap."""
    if warning := controller.sales.cap_warning(buyer, amount):
        ask(parent, warning, tr("Sell anyway"), then)
    else:
        then()


class BuyForm(Card):
    def __init__(self, controller: Controller, notice: Notice) -> None:
        super().__init__()
        self._controller = controller
        self._notice = notice
        sales_settings = controller.settings.get(SalesSettings)

        self.buyer = BuyerName(self._buyers_like)
        self.buyer.setObjectName("buyerName")
        self.packs = PackCount(10)
        self.packs.setObjectName("packCount")
        self.packs.setFixedWidth(76)
        self._packs_unit = label(role="muted")
        self._quick_row = row(gap=4)
        self._quick: dict[int, QPushButton] = {}
        self.wish = WishPicker(sales_settings.rules)
        self._wish_caption = ElidedLabel("muted")
        self.phrase, self.ref = QLineEdit(), QLineEdit()
        self.price = MoneyEdit(sales_settings.prices.currency)
        self._extras = QWidget()
        self._extras.setLayout(row(self.phrase, self.ref, self.price, gap=4))
        self.more = button(clicked=self._toggle_extras, role="flat", icon_name="right")
        self.buy_button = button(clicked=self.buy)
        self.buy_button.setObjectName("buyButton")
        self.buy_button.setMinimumWidth(132)
        for each in (self.more, self.buy_button):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        packs_row = row(self._quick_row, self.packs, self._packs_unit, gap=4)
        packs_row.setStretch(0, 1)
        last_row = row(self._wish_caption, self.more, self.buy_button)
        last_row.setStretch(0, 1)
        self.fill(self.buyer, packs_row, self.wish, last_row, self._extras)
        self._extras.hide()
        self.setFocusProxy(self.buyer)

        self.buyer.textEdited.connect(self._hint_at_escape)
        self.wish.chosen.connect(self._chosen)
        for changed in (self.buyer.textChanged, self.packs.valueChanged, self.price.textChanged):
            changed.connect(self._refresh)
        controller.settings.changed.connect(self._follow_settings)
        self._follow_settings()

    def retranslate(self) -> None:
        for field, name, tip in (
            (self.buyer, tr("Buyer's name"), tr("Type the buyer's name, and press Enter to buy")),
            (self.phrase, tr("Phrase"), tr("Words from the buyer that are mixed into the draws")),
            (self.ref, tr("Order ref"), tr("The shop's order number, or its last digits")),
            (self.price, tr("Price"), tr("The amount paid, if it is not the price list's")),
        ):
            field.setPlaceholderText(name)
            describe(field, name, tip)
        describe(self.packs, tr("Packs"))
        self._packs_unit.setText(tr("packs"))
        self.more.setText(tr("More"))
        describe(self.more, tr("Phrase, order ref and price"))
        describe(self.buy_button, tr("Buy"), tr("Add this order to the queue (Enter)"))
        for packs, quick in self._quick.items():
            describe(quick, tr_count("{n} pack", "{n} packs", packs))
        self.wish.retranslate()
        self._refresh()

    def buy(self) -> None:
        with self._notice.reporting():
            self.buyer.setFocus()
            self.packs.interpretText()
            request = PurchaseRequest(
                buyer=clean_buyer(self.buyer.text()),
                packs=self.packs.value(),
                lucky=self.wish.wish(),
                phrase=self.phrase.text().strip(),
                ref=self.ref.text(),
                amount=self._amount(),
            )
            store = partial(self._store, request)
            confirm_spending_cap(self._controller, self, request.buyer, self._amount(), store)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.buy()

    def _store(self, request: PurchaseRequest) -> None:
        with self._notice.reporting():
            order = self._controller.sales.buy(request)
            for field in (self.buyer, self.phrase, self.ref, self.price):
                field.clear()
            self.wish.set_wish(None)
            self._refresh()
            self._notice.show_message(
                tr(
                    "Order #{number} for {buyer} is in the queue.",
                    number=order.number,
                    buyer=order.buyer,
                )
            )

    def _amount(self) -> int:
        typed = self.price.amount()
        prices = self._controller.settings.get(SalesSettings).prices
        return prices.price(self.packs.value()) if typed is None else typed

    def _buyers_like(self, typed: str, count: int) -> list[str]:
        with self._notice.reporting():
            return buyers_like(self._controller.ledger, typed, count)
        return []

    def _hint_at_escape(self, typed: str) -> None:
        if typed.isspace() or (typed.isdecimal() and self._controller.play.real_bags):
            self._notice.show_refusal(tr("You are typing a name. Press Esc for the play keys."))

    def _toggle_extras(self) -> None:
        """Empties the fields, so that nothing hidden goes into an order."""
        for field in (self.phrase, self.ref, self.price):
            field.clear()
        self._extras.setVisible(self._extras.isHidden())
        self.more.setIcon(icon("right" if self._extras.isHidden() else "down"))
        (self.buyer if self._extras.isHidden() else self.phrase).setFocus()

    def _pick_packs(self, packs: int) -> None:
        self.packs.setValue(packs)
        self._chosen()

    def _chosen(self) -> None:
        # Whoever clicks in the form types a name next, which must not reach the play keys.
        if not self.isAncestorOf(self.window().focusWidget() or self.window()):
            self.buyer.setFocus()
        self._refresh()

    def _follow_settings(self) -> None:
        sales_settings = self._controller.settings.get(SalesSettings)
        self.wish.set_rules(sales_settings.rules)
        self.price.currency = sales_settings.prices.currency
        self.price.conceal(self._controller.settings.get(Preferences).hide_money)
        tiers = sorted({tier.packs for tier in sales_settings.prices.tiers})[:_MAX_QUICK_BUTTONS]
        if tiers != list(self._quick):
            for old in self._quick.values():
                old.hide()
                old.deleteLater()
            self._quick = {
                packs: button(str(packs), partial(self._pick_packs, packs), "chip")
                for packs in tiers
            }
            for quick in self._quick.values():
                quick.setCheckable(True)
                quick.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                self._quick_row.addWidget(quick)
        self.retranslate()

    def _refresh(self) -> None:
        for packs, quick in self._quick.items():
            quick.setChecked(packs == self.packs.value())
        self._wish_caption.setText(self.wish.caption())
        set_role(self.buy_button, "primary" if self.buyer.text().strip() else "")
        try:
            price = format_money(self._amount(), self.price.currency)
        except BadInputError:
            price = ""  # Half typed. Buy says what is wrong, if it stays so.
        hidden = self._controller.settings.get(Preferences).hide_money
        self.buy_button.setText(f"{tr('Buy')}  {'' if hidden else price}".strip())
