"""What the operator should ask, call or offer now."""

from functools import cached_property

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QStackedWidget, QWidget

from turtlebox.common.formatting import chance_text, joined, packs_text
from turtlebox.common.text import MAX_TEXT, tr
from turtlebox.console.selling.order_actions import go_on, goes_on_text, on_the_house
from turtlebox.console.widgets.basic import CENTRE, LabelRole, label, pane, plain_tip, row
from turtlebox.console.widgets.controls import attempt, button, describe, has_focus
from turtlebox.console.widgets.fitted import set_text_size
from turtlebox.console.widgets.swatches import WishPicker, colour_names
from turtlebox.console.window.host import Host
from turtlebox.control.controller import Controller
from turtlebox.control.play import AutoMode
from turtlebox.control.scene import OrderView
from turtlebox.game.awards import AwardKind
from turtlebox.game.entries import Edit
from turtlebox.game.order import Status
from turtlebox.game.outs import ALIVE, Out
from turtlebox.game.rules import CLASSIC, Rules
from turtlebox.ledger.queue import continuation_of
from turtlebox.ledger.rows import OrderRow

LUCKY_NUMBER_KEY = "Ctrl+L"


class Prompt(QStackedWidget):
    """Its height does not depend on its text, so that no button moves under the mouse."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._controller = host.controller
        self._asked: int | None = None  # The order that the lucky number is for.
        self.message = label(role="muted", wrap=True, align=CENTRE)
        self.lucky_number = QLineEdit(maxLength=MAX_TEXT, placeholderText=LUCKY_NUMBER_KEY)
        self.lucky_number.setObjectName("luckyNumber")
        self.lucky_number.setFixedWidth(110)
        why = tr("A number from the buyer, which is mixed into the draws")
        describe(self.lucky_number, tr("Lucky number"), why)
        self._question = label(role="muted", wrap=True)
        self._order = 0  # The finished order that more packs are offered for.
        again = tr("The same packs and wishes again, at the same table")
        free = tr("One free pack at the same table")
        self.go_on = button("", lambda: go_on(host, self._order), "chip", "plus", tip=again)
        self.on_the_house = button(
            tr("On the house"), lambda: on_the_house(host, self._order), "chip", "gift", tip=free
        )
        self._asking = pane(row(self._question, self.lucky_number))
        self._offering = pane(row(self.go_on, self.on_the_house, gap=6))
        for page in (self.message, self._asking, self._offering):
            self.addWidget(page)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.lucky_number.editingFinished.connect(self.store_lucky_number)
        self.lucky_number.returnPressed.connect(host.focus_released)

    def hasHeightForWidth(self) -> bool:
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        for each in (self.message, self._question):
            set_text_size(each, min(self.height() / 4.2, self.width() / 20))

    def store_lucky_number(self) -> bool:
        """Returns False if what was typed could not be stored."""
        if self._asked is None or not self.lucky_number.isModified():
            return True
        self.lucky_number.setModified(False)
        with self._host.notice.reporting():
            self._controller.orders.edit(self._asked, Edit(phrase=self.lucky_number.text()))
            return True
        return False

    def refresh(self) -> None:
        playback = self._controller.playback
        order, shown = self._controller.shown_ledger.on_stage_row, playback.shown_order
        unattended = self._controller.auto.mode is AutoMode.QUEUE
        if playback.replaying:
            self._say(tr("A replay is on stage. Esc stops it."), "warning")
        elif unattended and not (shown and shown.outs):
            self._say(tr("Running the whole queue. Pause stops it."), "good")
        elif unclear := order_to_ask(self._controller):
            self._ask_for_wish(unclear)
        elif order is None or shown is None:
            self._say(tr("Press Next buyer to begin.") if playback.next_up else "")
        elif shown.status is Status.VOID:
            self._say(tr("This order is void"))
        elif shown.status is Status.FINISHED:
            self._offer_more(order)
        elif shown.status is Status.WAITING and not self._controller.play.real_bags:
            self._ask_for_lucky_number(order, shown)
        elif shown.outs:
            self._say("\n".join(out_text(shown.rules, out) for out in shown.outs), "good")
        else:
            state = shown.state
            tally = tr("{opened} opened · +{bonus} bonus", opened=state.opened, bonus=state.bonus)
            self._say(tally)

    def _ask_for_wish(self, order: OrderRow) -> None:
        self._wish.set_order(self._host.ledger.rules_of(order.number), order.packs)
        self._wish.set_wishes(())
        self._turn_to(self._wish)

    @cached_property
    def _wish(self) -> WishPicker:
        picker = WishPicker(CLASSIC, 1)
        picker.chosen.connect(attempt(self, self._store_wish))
        self.addWidget(picker)
        return picker

    def _store_wish(self) -> None:
        if order := order_to_ask(self._controller):
            self._controller.orders.edit(order.number, Edit(wishes=self._wish.wishes()))

    def _ask_for_lucky_number(self, order: OrderRow, shown: OrderView) -> None:
        if order.number != self._asked:
            self._turn_to(self.message)
        self._asked = order.number
        if not self.lucky_number.isModified():
            self.lucky_number.setText(shown.phrase)
        asking = tr("Lucky number") if shown.phrase else tr("Ask the buyer for a lucky number")
        self._question.setText(asking)
        self.setCurrentWidget(self._asking)

    def _offer_more(self, order: OrderRow) -> None:
        if later := continuation_of(self._controller.shown_ledger, order.number):
            self._say(goes_on_text(later, order.number), "good")
        else:
            self._order = order.number
            packs = self._controller.sales.go_on_offer(order.number).packs
            self.go_on.setText(joined(tr("Go on"), packs_text(packs)))
            self._turn_to(self._offering)

    def _say(self, text: str, role: LabelRole = "muted") -> None:
        self.message.say(text, role)
        self.message.setToolTip(plain_tip(text))
        self._turn_to(self.message)

    def _turn_to(self, page: QWidget) -> None:
        self._asked = None
        if self.lucky_number.isModified():
            self._host.notice.show_refusal(tr("The lucky number came too late, and was not used."))
        self.lucky_number.setText("")
        # Hiding the page would pass its focus on to the Unbox button.
        if page is not self.currentWidget() and has_focus(self):
            self._host.focus_released.emit()
        self.setCurrentWidget(page)


def out_text(rules: Rules, out: Out) -> str:
    """As the streamer would call it. A long list is given by the colours that it lacks."""
    others = [colour.id for colour in rules.colours if colour.id not in out.colours]
    colours = colour_names(rules, out.colours)
    if 0 < len(others) < len(out.colours):
        colours = tr("any but {colours}", colours=colour_names(rules, others))
    kind = tr("Last pack")
    if out.kind != ALIVE:
        kind = tr("One away from {award}", award=AwardKind(out.kind).label)
    chance = chance_text(out.chance)
    return tr("{kind}: {colours} ({chance})", kind=kind, colours=colours, chance=chance)


def order_to_ask(controller: Controller) -> OrderRow | None:
    """The order that the next pack would begin, if its wish is unclear."""
    number = controller.shown_ledger.on_stage or controller.playback.next_up
    order = controller.shown_ledger.row(number) if number else None
    return order if order and order.ask_wish and order.status is Status.WAITING else None
