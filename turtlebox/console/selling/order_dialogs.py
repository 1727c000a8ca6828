"""The dialogs for an order's edit, more packs or a refund."""

from contextlib import suppress
from functools import partial

from msgspec import UNSET
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.console.selling.fields import TierButtons
from turtlebox.console.widgets.basic import Note, column, label, row
from turtlebox.console.widgets.controls import button
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import WholeNumber, form, on_edit
from turtlebox.console.widgets.money import MoneyEdit, money_is_hidden
from turtlebox.console.widgets.swatches import WishPicker
from turtlebox.control.controller import Controller
from turtlebox.control.settings import SalesSettings
from turtlebox.game.draws import is_lucky_number
from turtlebox.game.entries import Edit
from turtlebox.game.play import MAX_PACKS
from turtlebox.ledger.todo import refunded_in_shop

_USUAL_TOP_UP = 5


class _OrderDialog(Dialog):
    def __init__(
        self, controller: Controller, number: int, title: str, action: str, parent: QWidget | None
    ) -> None:
        self._controller = controller
        self._order = controller.shown_ledger.order(number)
        self._prices = controller.settings.get(SalesSettings).prices
        super().__init__(title, parent, action=action)
        self.setMinimumWidth(540)
        self._form = form()
        self.fill(label(f"#{number}  {self._order.buyer}", "heading", wrap=True), self._form)
        self._cap_warning = ""

    def _money(self, amount: int, currency: str = "") -> MoneyEdit:
        hidden = money_is_hidden(self._controller.settings)
        return MoneyEdit(currency or self._order.purchase.currency, amount, concealed=hidden)

    def _add(self, name: str, field: QWidget) -> None:
        field.setAccessibleName(name)
        self._form.addRow(name, field)

    def _check_spending_cap(self, amount: int) -> None:
        """Refuses once, with the warning; the same press again goes through."""
        sales, order = self._controller.sales, self._order
        warning = sales.cap_warning(order.buyer, amount, order.buyer_id) if amount > 0 else ""
        if warning and warning != self._cap_warning:
            self._cap_warning = warning
            raise BadInputError(tr("{warning} Press again to go on.", warning=warning))


def _required(field: MoneyEdit) -> int:
    if (amount := field.amount()) is None:
        raise BadInputError(tr("Enter the amount; it may be 0."))
    return amount


class EditDialog(_OrderDialog):
    """Buyer, ref and amount at any time; packs, wishes and lucky number until the first pack."""

    def __init__(self, controller: Controller, number: int, parent: QWidget | None = None) -> None:
        super().__init__(controller, number, tr("Edit order"), tr("Save"), parent)
        order = self._order
        self.buyer, self.ref = QLineEdit(order.buyer), QLineEdit(order.ref)
        self.amount = self._money(order.amount)
        self.packs = WholeNumber("", order.state.bought, 1, MAX_PACKS)
        self.wish = WishPicker(order.rules, order.state.bought)
        self.wish.set_wishes(order.wishes)
        self._wish_caption = label(self.wish.caption(), "muted")
        self.phrase = QLineEdit(order.phrase)
        self._add(tr("Buyer's name"), self.buyer)
        if order.purchase.note:
            self._form.addRow(tr("Buyer's note"), label(order.purchase.note, "warning", wrap=True))
        self._form.addRow(tr("Wish"), column(self.wish, self._wish_caption, gap=0))
        self._add(tr("Lucky number"), self.phrase)
        self._phrase_hint = label(tr("Words work too, but digits prove more."), "warning")
        self._form.addRow("", self._phrase_hint)
        self.phrase.textChanged.connect(self._check_phrase)
        self._check_phrase()
        self._add(tr("Packs"), self.packs)
        self._add(tr("Amount"), self.amount)
        self._add(tr("Order ref"), self.ref)
        self._waiting = not (order.begun or order.void)
        for fixed in (self.packs, self.wish, self.phrase):
            fixed.setEnabled(self._waiting)
        if not self._waiting:
            why = tr("Packs, wish and lucky number are fixed once the first pack is opened.")
            self.fill(Note(why))
        # Before the first pack it is mostly opened to take down the wish and the number.
        (self.phrase if self._waiting else self.buyer).setFocus()
        self.wish.chosen.connect(self._wish_chosen)
        self.packs.valueChanged.connect(self._reprice)

    def apply(self) -> None:
        order, amount, wishes = self._order, _required(self.amount), self.wish.wishes()
        packs, phrase = self.packs.value(), self.phrase.text()
        # Saving answers a wish that was to be asked, also when the answer is "no wish".
        keeps_wishes = not self._waiting or (wishes == order.wishes and not order.ask_wish)
        edit = Edit(
            buyer=UNSET if self.buyer.text() == order.buyer else self.buyer.text(),
            ref=UNSET if self.ref.text() == order.ref else self.ref.text(),
            amount=UNSET if amount == order.amount else amount,
            packs=UNSET if packs == order.state.bought else packs,
            wishes=UNSET if keeps_wishes else wishes,
            phrase=UNSET if phrase == order.phrase else phrase.strip(),
        )
        if edit != Edit(at=edit.at):
            self._check_spending_cap(amount - order.amount)
            self._controller.orders.edit(order.number, edit)

    def _check_phrase(self) -> None:
        phrase = self.phrase.text().strip()
        self._form.setRowVisible(self._phrase_hint, bool(phrase) and not is_lucky_number(phrase))

    def _wish_chosen(self) -> None:
        self._wish_caption.setText(self.wish.caption())

    def _reprice(self, packs: int) -> None:
        """An amount that came from the price list follows the packs; a typed one stays."""
        order, prices = self._order, self._prices
        self.wish.set_order(order.rules, packs)
        self._wish_chosen()
        listed = (prices.currency, prices.price(order.state.bought))
        if listed == (order.purchase.currency, order.amount) and not self.amount.isModified():
            self.amount.set_amount(prices.price(packs))


class TopUpDialog(_OrderDialog):
    """More packs for an order. Once it is finished, or sealed and begun, they are a new order."""

    def __init__(self, controller: Controller, number: int, parent: QWidget | None = None) -> None:
        title = tr("Add packs")
        super().__init__(controller, number, title, title, parent)
        tiers = TierButtons(self._prices, _USUAL_TOP_UP)
        self.packs = tiers.count
        self.amount = self._money(0, self._prices.currency)
        self.own_order = QCheckBox(tr("Make them a new order, with a deal of its own"))
        self._in_place = controller.sales.tops_up_in_place(number)
        self._how = Note()
        self.fill(self.own_order, self._how)
        self.own_order.setVisible(self._in_place)
        self.own_order.toggled.connect(self._explain)
        self._add(tr("Packs to add"), tiers)
        self._add(f"{tr('Amount')} ({self._prices.currency})", self.amount)
        self.packs.valueChanged.connect(self._reprice)
        self._reprice(self.packs.value())
        self.packs.setFocus()
        self.packs.selectAll()

    def apply(self) -> None:
        amount = _required(self.amount)
        self._check_spending_cap(amount)
        sales, is_new = self._controller.sales, self._in_place and self.own_order.isChecked()
        sell = sales.continue_order if is_new else sales.top_up
        if added := sell(self._order.number, self.packs.value(), amount):
            self._controller.bring_on(added)

    def _reprice(self, packs: int) -> None:
        if not self.amount.isModified():
            self.amount.set_amount(self._prices.price(packs))
        # The list price of such packs includes what their deal gives.
        deal = self._order.rules.deal_for(packs)
        self.own_order.setChecked(bool(deal.free_packs or deal.minimum))
        self._explain()

    def _explain(self) -> None:
        self._how.setText(
            tr("These packs join the order. They get no deal of their own, such as a free pack.")
            if self._in_place and not self.own_order.isChecked()
            else tr("These packs become a new order that goes on at the same table.")
        )


class RefundDialog(_OrderDialog):
    def __init__(self, controller: Controller, number: int, parent: QWidget | None = None) -> None:
        super().__init__(controller, number, tr("Void or refund"), tr("Record"), parent)
        order = self._order
        self.reason = QLineEdit()
        paid = order.amount - order.refunded
        returned = min(refunded_in_shop(controller.shown_ledger, number) or paid, paid)
        self.amount = self._money(returned)
        self.void = QCheckBox(tr("Void the order: no more packs are opened"))
        self.void.setChecked(not order.over and returned == paid)
        self.void.setEnabled(not order.void)
        self.ships = QCheckBox(tr("The turtles still ship"))
        self._ships_chosen = False
        self._unpaid_reasons = (tr("Entered twice"), tr("Not paid"))
        usual = (tr("Buyer cancelled"), *self._unpaid_reasons, tr("Out of stock"), tr("Damaged"))
        self.reasons = [button(text, partial(self.reason.setText, text), "offer") for text in usual]
        self._add(tr("Reason"), self.reason)
        self._form.addRow(row(None, *self.reasons, gap=4))
        self._add(tr("Amount returned"), self.amount)
        self._form.addRow("", self.void)
        self._form.addRow("", self.ships)
        self.note = Note()
        self.fill(self.note)
        self.reason.setFocus()
        on_edit(self._follow, self.reason, self.amount, self.void)
        self.ships.clicked.connect(self._choose_ships)
        self._follow()

    def apply(self) -> None:
        if not self.reason.text().strip():
            self.reason.setFocus()
            raise BadInputError(tr("Enter the reason."))
        orders, number = self._controller.orders, self._order.number
        reason, ships = self.reason.text(), self.ships.isChecked()
        if self._unpaid:
            orders.void_unpaid(number, reason=reason, ships=ships)
        else:
            amount, void = _required(self.amount), self.void.isChecked()
            orders.refund(number, reason=reason, amount=amount, ships=ships, void=void)

    @property
    def _unpaid(self) -> bool:
        """No money came for the order, so none goes back."""
        return self.reason.text().strip() in self._unpaid_reasons

    def _choose_ships(self) -> None:
        self._ships_chosen = True

    def _follow(self) -> None:
        """Until she says otherwise, turtles ship only if the buyer still pays for the order."""
        order = self._order
        self._form.setRowVisible(self.amount, not self._unpaid)
        self._form.setRowVisible(self.void, not self._unpaid)
        refund = tr(
            "The order keeps its number and receipt. Turtlebox only records the refund: return"
            " the money in your shop."
        )
        unpaid = tr("The order is voided, and its price counts in neither takings nor refunds.")
        self.note.setText(unpaid if self._unpaid else refund)
        in_full = True
        with suppress(BadInputError):
            in_full = (self.amount.amount() or 0) >= order.amount - order.refunded
        if not self._ships_chosen:
            cancelled = self._unpaid or in_full or self.void.isChecked()
            self.ships.setChecked(order.ships and not cancelled)
