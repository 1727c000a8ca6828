"""The Buy form. A line typed into the name box fills in the rest of it."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import joined, packs_text
from turtlebox.common.money import format_money, split_money
from turtlebox.common.text import fold, tr, tr_count
from turtlebox.console.selling.fields import NameBox, TierButtons
from turtlebox.console.selling.order_actions import confirm_spending_cap
from turtlebox.console.widgets.basic import (
    Card,
    ElidedLabel,
    LabelRole,
    Note,
    column,
    pane,
    row,
    set_role,
)
from turtlebox.console.widgets.controls import button, describe, has_focus
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.widgets.fitted import set_text_size
from turtlebox.console.widgets.icons import icon
from turtlebox.console.widgets.money import MoneyEdit
from turtlebox.console.widgets.swatches import WishPicker
from turtlebox.console.window.host import Host
from turtlebox.control.purchases import PurchaseRequest, clean_buyer
from turtlebox.game.play import check_packs
from turtlebox.game.prices import PriceList
from turtlebox.game.rules import Rules
from turtlebox.ledger.buyers import buyers_like

if TYPE_CHECKING:
    from turtlebox.files.orders.typed_line import LineReader, TypedLine

_USUAL_PACKS = 10


@lru_cache(maxsize=1)
def _line_reader(rules: Rules, prices: PriceList) -> "LineReader":
    from turtlebox.files.orders.typed_line import LineReader  # Its patterns would slow start-up.

    return LineReader(rules, prices)


class BuyForm(Card):
    bags_typed = Signal(str)  # Digits that were meant as the colours of real bags.

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._controller = host.controller
        self._terms = terms = host.terms
        self._line: TypedLine | None = None  # None while the name box is empty.
        self._picked_packs: int | None = None  # What the form had before the line gave a count.
        self._questioned: TypedLine | None = None  # The line that a second Enter would sell.
        self._short = False

        self.buyer = NameBox(self._buyers_like)
        self.buyer.setObjectName("buyerName")
        self.buy_button = button(clicked=self.buy, object_name="buyButton")
        self.buy_button.setMinimumWidth(112)
        self.reading, self.doubt = ElidedLabel(), Note(role="warning")
        self.import_button = button(tr("Import"), host.open_import, "flat", "open")
        self.count_bags = button(clicked=self._count_bags, role="offer")
        self.more = button(tr("More"), self._toggle_extras, "flat", "right")
        self._tiers = TierButtons(terms.prices, _USUAL_PACKS)
        self.packs = self._tiers.count
        self.packs.setObjectName("packCount")
        self.wish = WishPicker(terms.rules, self.packs.value())
        self.phrase, self.ref = QLineEdit(), QLineEdit()
        self.price = MoneyEdit(terms.prices.currency)
        self._choices = pane(column(self._tiers, self.wish, gap=4))
        self._extras = pane(row(self.phrase, self.ref, self.price, gap=4))

        second_row = row((self.reading, 1), self.count_bags, self.import_button, self.more, gap=4)
        first_row = row(self.buyer, self.buy_button, gap=6)
        self.fill(first_row, second_row, self._choices, self._extras, self.doubt, gap=4)
        self._extras.hide()
        self.setTabOrder(self.buyer, self.packs)
        self.setFocusProxy(self.buyer)

        self.buyer.line_changed.connect(self._read_line)
        for chosen in (self.wish.chosen, self._tiers.picked):
            chosen.connect(self._chosen)
        for changed in (self.packs.valueChanged, self.price.textChanged):
            changed.connect(self._refresh)
        host.controller.settings.changed.connect(self._follow_settings)
        self._name_fields()
        self._follow_settings()

    def _name_fields(self) -> None:
        mixed = tr("A number from the buyer, which is mixed into the draws")
        for field, name, tip in (
            (self.buyer, tr("Buyer's name"), tr("Type a name or a whole order, and press Enter")),
            (self.phrase, tr("Lucky number"), mixed),
            (self.ref, tr("Order ref"), tr("The shop's order number, or its last digits")),
            (self.price, tr("Price"), tr("The amount paid, if it is not the price list's")),
        ):
            field.setPlaceholderText(name)
            describe(field, name, tip)
        describe(self.import_button, tr("Import"), tr("Import a shop's order file (Ctrl+I)"))
        describe(self.more, tr("Lucky number, order ref and price"))
        describe(self.buy_button, tr("Buy"), tr("Add this order to the queue (Enter)"))

    def set_short(self, short: bool) -> None:
        """In a short window the tier and wish buttons are under More."""
        self._short = short
        self._choices.setHidden(short and self._extras.isHidden())

    def buy(self) -> None:
        self.buyer.finish_composing()
        self.buyer.setFocus()
        self.packs.interpretText()
        if digits := self._bag_digits():
            question = tr(
                "Is “{digits}” a buyer's name, and not the colours of bags?", digits=digits
            )
            ask(self._host.window, question, tr("It is a name"), self._sell)
        elif self._line and self._line.doubt and self._may_sell() and not self._is_questioned():
            self._questioned = self._line
            question = tr("Mend it, or press Enter again to take it as it is read.")
            self._host.notice.show_refusal(joined(self._line.doubt.label, question))
            self._refresh()
        else:
            self._sell()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for each in (self.buyer, self.buy_button):
            set_text_size(each, min(self.width() / 29, 20))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.buy_button.click()

    def _sell(self) -> None:
        line = self._line or self._read("", self.packs.value())
        request = PurchaseRequest(
            buyer=clean_buyer(line.buyer),
            packs=self._packs(),
            wishes=self.wish.wishes(),
            phrase=self.phrase.text(),
            ref=self.ref.text() or line.ref,
            note=line.note,
            ask_wish=self._asks_wish(),
        )
        amounts = split_money(self._amount(), line.tables)
        requests = [replace(request, amount=n, same_buyer=at > 0) for at, n in enumerate(amounts)]
        store = partial(self._store, requests)
        confirm_spending_cap(self._host, request.buyer, self._amount(), store)

    def _store(self, requests: list[PurchaseRequest]) -> None:
        orders = self._controller.sales.buy_together(requests)
        for field in (self.buyer, self.phrase, self.ref, self.price):
            field.setText("")  # Unlike `clear`, this leaves the input method alone.
        self._tiers.reset()
        self.wish.set_wishes(())
        self._refresh()
        said = (
            tr("Order #{number} for {buyer} is in the queue.", number=each.number, buyer=each.buyer)
            for each in orders
        )
        self._host.notice.show_message(" ".join(said))

    def _read_line(self) -> None:
        """Only what has changed in the line is applied, so a later click overrules it."""
        picked, typed = self._picked_packs or self.packs.value(), self.buyer.line().strip()
        was, line = self._line, self._read(typed, picked) if typed else None
        self._line = line
        self._questioned = self._questioned if line == was else None
        packs, wishes = (line.packs_each, line.wishes) if line else (None, ())
        if packs != (was.packs_each if was else None):
            self._picked_packs = picked if packs else None
            self.packs.setValue(packs or picked)
        if wishes != (was.wishes if was else ()):
            self.wish.set_wishes(wishes)
        self._refresh()

    def _read(self, typed: str, packs: int) -> "TypedLine":
        line = _line_reader(self._terms.rules, self._terms.prices).read(typed, packs)
        is_known_name = line.doubt and line.buyer == typed and typed in self._buyers_like(typed, 3)
        return replace(line, doubt=None) if is_known_name else line

    def _may_sell(self) -> bool:
        return bool(self._line and self._line.buyer) and self._reading_text()[1] != "error"

    def _is_questioned(self) -> bool:
        return self._line is not None and self._line == self._questioned

    def _packs(self) -> int:
        """Raises BadInputError for a count in the line that the spin box has had to cut short."""
        if self._line and self._line.packs is not None:
            check_packs(self._line.packs)
        return self.packs.value()

    def _asks_wish(self) -> bool:
        return self._line is not None and self._line.ask_wish and self.wish.is_empty

    def _amount(self) -> int:
        for amount in (self.price.amount(), self._line.amount if self._line else None):
            if amount is not None:
                return amount
        tables = self._line.tables if self._line else 1
        return self._terms.prices.price(self.packs.value()) * tables

    def _buyers_like(self, typed: str, count: int) -> list[str]:
        with self._host.notice.reporting():
            return buyers_like(self._controller.shown_ledger, typed, count)
        return []

    def _bag_digits(self) -> str:
        """With real bags on the table, a name of digits alone is more likely their colours."""
        typed, playback = fold(self.buyer.line()), self._controller.playback
        has_order = playback.shown_order or playback.next_up
        is_digits = typed.isascii() and typed.isdecimal()
        return typed if is_digits and has_order and self._controller.play.real_bags else ""

    def _count_bags(self) -> None:
        digits = self._bag_digits()
        self.buyer.finish_composing()
        self.buyer.clear()
        self.bags_typed.emit(digits)

    def _toggle_extras(self) -> None:
        """Empties the fields, so that nothing hidden goes into an order."""
        for field in (self.phrase, self.ref, self.price):
            field.clear()
        opening = self._extras.isHidden()
        self._extras.setVisible(opening)
        self.set_short(self._short)
        self.more.setIcon(icon("down" if opening else "right"))
        (self.phrase if opening and not self._short else self.buyer).setFocus()

    def _chosen(self) -> None:
        # Whoever clicks in the form types a name next.
        if not has_focus(self):
            self.buyer.setFocus()
        self._read_line()  # Another tier may allow more of the line's wishes.

    def _follow_settings(self) -> None:
        terms = self._host.terms
        if terms != self._terms:
            self._terms = terms
            self._tiers.set_prices(terms.prices)
        self.price.currency = terms.prices.currency
        self.price.conceal(self._host.hide_money)
        self._read_line()

    def _refresh(self) -> None:
        self.wish.set_order(self._terms.rules, self.packs.value())
        typing, digits = self._line is not None, self._bag_digits()
        self.import_button.setHidden(typing)  # The reading needs the room.
        self.reading.say(*self._reading_text())
        self.doubt.setText(self._line.doubt.label if self._line and self._line.doubt else "")
        self.count_bags.setVisible(bool(digits))
        self.count_bags.setText(tr_count("Count as {n} bag", "Count as {n} bags", len(digits)))
        set_role(self.buy_button, "primary" if typing else "")
        try:
            price = format_money(self._amount(), self.price.currency)
        except BadInputError:
            price = ""  # Half typed. Buy says what is wrong, if it stays so.
        action = tr("Confirm") if self._is_questioned() else tr("Buy")
        self.buy_button.setText(f"{action}  {'' if self._host.hide_money else price}".strip())

    def _reading_text(self) -> tuple[str, LabelRole]:
        """What Enter would buy."""
        try:
            line, packs = self._line, self._packs()
        except BadInputError as error:
            return str(error), "error"
        if self._bag_digits():
            return tr("Bags' colours are F1, F2…"), "error"
        if line is None and self.wish.is_empty and packs == self._tiers.default:
            example = tr("Ann {packs} {colour}", packs=packs, colour=self.wish.colours[0].label)
            return tr("Like this: {example}", example=example), "muted"
        if line is None:
            return joined(packs_text(packs), self.wish.caption()), "good"
        wish = tr("Ask: {note}", note=line.note) if self._asks_wish() else self.wish.caption()
        times = f"{line.tables} × " if line.tables > 1 else ""
        text = joined(tr("“{name}”", name=line.buyer), times + packs_text(packs), wish)
        return text, "warning" if line.doubt or self._asks_wish() else "good"
