"""The commands that change stored orders, buyers and parcels without playing."""

from collections.abc import Mapping, Sequence

from msgspec import UNSET
from msgspec.structs import replace

from turtlebox.common.errors import NotNowError
from turtlebox.common.progress import Progress
from turtlebox.common.settings import Settings
from turtlebox.common.text import clean_text, fold, tr
from turtlebox.control.purchases import clean_edit
from turtlebox.control.settings import SalesSettings
from turtlebox.control.task_runner import Task
from turtlebox.control.writer import LedgerWriter
from turtlebox.game.entries import Carry, Edit, Entry, Hold, Refund, Start, now
from turtlebox.game.order import Status
from turtlebox.ledger import buyers, shipping, todo
from turtlebox.ledger.buyers import rename
from turtlebox.ledger.queue import Queue, table_owner
from turtlebox.ledger.store import Ledger

_MAX_REPLAYED = 1_500  # Entries replayed on the GUI thread in one command.
_ORDER_COST = 10  # Loading and storing an order takes as long as replaying this many entries.

_MAX_SHIPPED_AT_ONCE = 30  # More would hold up the stage, so they go to the background.


class OrderManager:
    def __init__(self, writer: LedgerWriter, settings: Settings) -> None:
        self._writer = writer
        self._ledger = writer.ledger
        self._queue = writer.queue
        self._settings = settings

    def edit(self, number: int, edit: Edit) -> None:
        order = self._ledger.order(number)
        edit = clean_edit(edit, order)
        if edit.buyer is UNSET or fold(edit.buyer) == fold(order.buyer):
            self._writer.append([(number, edit)])
        else:
            self._writer.commit(rename, number, edit)

    def refund(self, number: int, *, reason: str, amount: int, ships: bool, void: bool) -> None:
        self._append_refund(number, Refund(reason=reason, amount=amount, ships=ships, void=void))

    def void_unpaid(self, number: int, *, reason: str, ships: bool = False) -> None:
        """Void an order that no money came for, so that it is in neither takings nor refunds."""
        row = self._ledger.row(number)
        refund = Refund(reason=reason, amount=0, ships=ships, void=row.status is not Status.VOID)
        self._append_refund(number, refund, Edit(amount=row.refunded))

    def _append_refund(self, number: int, refund: Refund, *first: Entry) -> None:
        refund = replace(refund, reason=clean_text(refund.reason.strip(), tr("A reason"), 200))
        entries = [(number, entry) for entry in (*first, refund)]
        later = self._writer.order
        owner = later and later.continues and table_owner(self._ledger, later.continues)
        if refund.void and later and owner == number and not (later.begun or later.void):
            entries.append((later.number, Start(turtles=())))

        def write(ledger: Ledger) -> None:
            for each, entry in entries:
                ledger.append([each], entry)
            shipping.send_later(ledger, ledger.row(number))

        row = self._ledger.row(number)
        if not row.shipped and shipping.is_in_shipped_parcel(self._ledger, row):
            self._writer.commit(write)
        else:
            self._writer.append(entries)

    def withdraw(self, number: int) -> None:
        """Take a free game that has not begun out of the queue, or off the stage."""
        row = self._ledger.row(number)
        if not row.free_game or row.opened:
            raise NotNowError(tr("Only a free game that has not begun can be withdrawn."))
        withdrawal = Refund(reason=tr("Left the queue"), amount=0, ships=False, void=True)
        self._writer.append([(number, withdrawal)], leave=True)

    def hold(self, number: int, held: bool = True) -> None:
        """Holding the order on stage sends it back to the queue, parked if it has begun."""
        if not held:
            todo.require_no_refund(self._ledger, number)
        self._writer.append([(number, Hold(held=held))])

    def keep_despite_shop(self, number: int) -> None:
        """Play and send an order although the shop shows a refund."""

        def write(_: Ledger) -> None:
            for question in todo.open_questions(self._ledger, todo.Kind.REFUND):
                if question.number == number:
                    todo.answer(self._ledger, question.kind, question.key)
            if self._ledger.row(number).held:
                self._ledger.append([number], Hold(held=False))

        self._writer.commit(write)

    def replace_questions(
        self, kind: todo.Kind, questions: Mapping[str, tuple[int | None, object]]
    ) -> None:
        """For the kinds of To do that follow from something else, such as stock."""
        self._writer.commit_todo(lambda ledger: todo.replace_all(ledger, kind, questions))

    def dismiss(self, question: todo.Question) -> None:
        self._writer.commit_todo(lambda ledger: todo.answer(ledger, question.kind, question.key))

    def move(self, number: int, place: int) -> None:
        """Make an order the one at `place` in the queue, counted from 0."""
        self._writer.commit(lambda _: self._queue.move(number, place))

    def end_stream(self) -> Task | None:
        """Clear the stage, and carry the queue over to the next stream, perhaps as a Task."""
        on_stage = self._writer.order
        if on_stage and on_stage.status is Status.PLAYING:
            raise NotNowError(tr("Finish, pass over or void the order on stage first."))
        costs, queued = self._settings.get(SalesSettings).costs, self._queue.numbers()

        def write(ledger: Ledger, progress: Progress) -> None:
            ledger.end_stream(now(), costs)
            ledger.put_on_stage(None)
            ledger.append(Queue(ledger).numbers(), Carry(stream=ledger.stream), progress)

        cost = _ORDER_COST * len(queued)
        is_large = cost > _MAX_REPLAYED or cost + self._ledger.count_entries(queued) > _MAX_REPLAYED
        return self._writer.commit_large(write, in_background=is_large)


class Shipping:
    """`ledger/shipping.py` and `ledger/buyers.py` say what each command does and refuses."""

    def __init__(self, writer: LedgerWriter) -> None:
        self._writer = writer
        self.ship_with = writer.command(shipping.ship_with)
        self.unship = writer.command(shipping.unship_parcel)
        self.hold = writer.command(shipping.hold_parcel)
        self.split = writer.command(shipping.split_off)
        self.merge = writer.command(shipping.merge_parcels)
        self.change = writer.command(shipping.change_parcel)
        self.set_note = writer.command(shipping.set_note)
        self.mark_reported = writer.command(shipping.mark_reported)
        self.give = writer.command(buyers.give_order)
        self.set_buyer_note = writer.command(buyers.set_buyer_note)
        self.answer_namesake = writer.command(buyers.answer_namesake)

    def ship(self, parcels: Sequence[int]) -> Task | None:
        """All of them, or none."""

        def write(ledger: Ledger, progress: Progress) -> None:
            for done, parcel in enumerate(parcels):
                progress(done / len(parcels))
                shipping.ship_parcel(ledger, parcel)

        return self._writer.commit_large(write, in_background=len(parcels) > _MAX_SHIPPED_AT_ONCE)
