"""What can be done to one order: its menu, and the dialogs for an edit, more packs or a refund."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec import UNSET
from PySide6.QtCore import QObject, QPoint
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from turtlebox.common.disk import safe_file_name, write_bytes
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.text import tr
from turtlebox.console.playing.correction_dialog import CorrectionDialog
from turtlebox.console.selling.fields import TierButtons
from turtlebox.console.widgets.basic import Note, column, label, row
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.controls import Command, Menu, button
from turtlebox.console.widgets.dialog import Dialog, ask
from turtlebox.console.widgets.forms import WholeNumber, form, on_edit
from turtlebox.console.widgets.icons import icon
from turtlebox.console.widgets.money import MoneyEdit, money_is_hidden
from turtlebox.console.widgets.swatches import WishPicker
from turtlebox.console.window.host import Host
from turtlebox.control.controller import Controller
from turtlebox.control.settings import SalesSettings
from turtlebox.game.draws import is_lucky_number
from turtlebox.game.entries import Edit
from turtlebox.game.order import Mode, Status
from turtlebox.game.play import MAX_PACKS
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.todo import refunded_in_shop

_USUAL_TOP_UP = 5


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
            bring_on(self._controller, added)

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


class OrderActions(QObject):
    def __init__(self, host: Host) -> None:
        super().__init__(host.window)
        self._host = host
        self._controller, self._ledger = host.controller, host.ledger
        host.order_menu_wanted.connect(self._pop_up)
        host.edit_wanted.connect(partial(self.open, EditDialog))
        host.refund_wanted.connect(partial(self.open, RefundDialog))
        host.correction_wanted.connect(partial(self.open, CorrectionDialog))

    def fill(self, menu: Menu, number: int) -> None:
        """Only with what can be done to an order in its state."""
        controller, order = self._controller, self._ledger.row(number)
        over, is_void = not order.is_open, order.status is Status.VOID

        def add(text: str, picture: str, run: Callable[[int], object], to: Menu = menu) -> None:
            to.add(text, partial(run, number), picture)

        menu.add(f"#{number}  {order.buyer[:24]}")
        add(tr("Edit order") + "…", "edit", partial(self.open, EditDialog))
        if not is_void:
            add(tr("Add packs") + "…", "plus", partial(self.open, TopUpDialog))
        if order.status is Status.FINISHED:
            add(tr("On the house"), "gift", partial(on_the_house, self._host))
        if over:
            add(tr("Result card") + "…", "picture", self._card)
        else:
            hold = partial(controller.orders.hold, held=not order.held)
            add(tr("Back in the queue") if order.held else tr("Pass over"), "hold", hold)
        if not (over or self._ledger.on_stage == number):
            add(tr("Play now"), "play", controller.play.resume)
            add(tr("Move to the front"), "up", partial(controller.orders.move, place=0))
        if over and order.opened:
            add(tr("Replay on stage"), "replay", controller.replay)
        if order.mode is Mode.MANUAL and order.opened and not (order.shipped or is_void):
            add(tr("Correct an earlier bag") + "…", "undo", partial(self.open, CorrectionDialog))
        add(tr("Void or refund") + "…", "void", partial(self.open, RefundDialog))
        menu.addSeparator()
        if order.buyer_id:
            parcel = partial(self._host.show_page, "shipping", str(order.parcel))
            buyer = partial(self._host.show_page, "accounts", f"buyer:{order.buyer_id}")
            menu.add(tr("Parcel {number}", number=order.parcel), parcel, "gift")
            menu.add(tr("This buyer's orders"), buyer, "search")
        proof = menu.submenu(tr("For checking"))
        proof.setIcon(icon("receipt"))
        if order.source.startswith("shop:"):
            add(tr("Unlink from its shop order"), "link", self._unlink, proof)
        if order.mode is not Mode.MANUAL:
            add(tr("Copy seal"), "copy", self._copy_seal, proof)
        add(tr("Copy receipt"), "copy", self._copy_receipt, proof)
        add(tr("Save receipt") + "…", "save", self._save_receipt, proof)

    def _pop_up(self, number: int, point: QPoint) -> None:
        menu = Menu(self._host.window)
        with self._host.notice.reporting():
            self.fill(menu, number)
            menu.popup(point)

    def _unlink(self, number: int) -> None:
        from turtlebox.control.answers import Answers

        Answers(self._controller).unlink(number)
        self._host.show_page("todo")

    def open(self, kind: Callable[[Controller, int, QWidget], Dialog], number: int) -> None:
        with self._host.notice.reporting():
            kind(self._controller, number, self._host.window).open()

    def _card(self, number: int) -> None:
        from turtlebox.console.ledger.cards import CardDialog

        self.open(CardDialog, number)

    def _receipt(self, number: int) -> str:
        from turtlebox.files.receipt import receipt_json

        # A receipt holds every committed draw, so it waits for the stage.
        if self._ledger.on_stage == number and not self._controller.playback.scene.settled:
            raise NotNowError(tr("Wait until the stage has shown every pack that is open."))
        return receipt_json(self._ledger.order(number))

    def _copy_seal(self, number: int) -> None:
        self._host.copy(self._ledger.order(number).seal or "", tr("The seal is on the clipboard."))

    def _copy_receipt(self, number: int) -> None:
        self._host.copy(self._receipt(number), tr("The receipt is on the clipboard."))

    def _save_receipt(self, number: int) -> None:
        receipt = self._receipt(number)
        name = safe_file_name(f"{number}-{self._ledger.row(number).buyer}") + ".json"
        if path := file_to_save(self._host.window, tr("Save receipt"), name, "JSON (*.json)"):
            write_bytes(path, receipt.encode())
            self._host.notice.show_message(tr("Saved {path}.", path=path))
