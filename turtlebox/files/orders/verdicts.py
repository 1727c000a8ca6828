"""Gives each row its verdict, after comparing it with the other rows and the ledger."""

from collections.abc import Iterator, Mapping

from turtlebox.common.formatting import packs_text
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import MAX_REF, fold
from turtlebox.files.orders.buyers import Buyers
from turtlebox.files.orders.cells import read_ref
from turtlebox.files.orders.duplicates import LedgerMatches, Repaste, identity, identity_in
from turtlebox.files.orders.lines import CANCELLED, Answer, Line, Reason, Verdict
from turtlebox.files.orders.preview import ImportContext, Preview
from turtlebox.files.orders.records import Record
from turtlebox.files.orders.rows import Finding, RowReader
from turtlebox.files.orders.shipments import new_shipments
from turtlebox.files.orders.table import OrderTable
from turtlebox.files.orders.typed_orders import hold_typed
from turtlebox.game.order import Status
from turtlebox.ledger import todo
from turtlebox.ledger.refs import Entered
from turtlebox.ledger.shipping import unshipped_goods
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.todo import Kind

_CANCELLED = (Reason.REFUNDED, Reason.CLOSED)
_TO_SKIP = (*_CANCELLED, Reason.UNPAID, Reason.SHIPPED)

# A row's identity, the order already made of it, and any clash with another row or order.
_Identified = tuple[str, Entered | None, Finding | None]


def preview_of(
    table: OrderTable,
    ledger: Ledger,
    terms: ImportContext,
    answers: Mapping[int, Answer] | None = None,
    progress: Progress = no_progress,
) -> Preview:
    """Changes nothing. `answers` are the operator's decisions, by row."""
    preview = Preview(table, terms)
    if table.missing:
        return preview
    classifier, lines = _Classifier(preview, ledger, answers or {}), []
    for place, record in enumerate(table.records):
        if not place % 64:
            progress(place / len(table.records))
        lines.append(classifier.classify(place, record))
    preview.candidates = hold_typed(ledger, classifier.new_with_ref)
    for line, record in zip(lines, table.records, strict=True):
        classifier.add(line, record)
    for line in classifier.removed():
        preview.lines[line.verdict].append(line)
    _sort_by_payment(preview.lines[Verdict.QUEUE])
    _note_later_words(preview, ledger)
    return preview


def _sort_by_payment(lines: list[Line]) -> None:
    """Rows without a time come last. In a newest-first file, so do the upper ones of a tie."""
    if times := [line.paid_at for line in lines if line.paid_at]:
        way = -1 if times[0] > times[-1] else 1
        lines.sort(key=lambda line: (not line.paid_at, line.paid_at or times[0], way * line.row))


def _note_later_words(preview: Preview, ledger: Ledger) -> None:
    asked = todo.answered_keys(ledger, Kind.REFUND)
    asked.update(question.key for question in todo.open_questions(ledger, Kind.REFUND))
    preview.refunds = [
        line
        for line in preview.lines[Verdict.REVIEW]
        if line.reason is Reason.CANCELLED_AFTER_IMPORT
        and not asked.issuperset(map(line.refund_key, line.orders))
    ]
    placed = todo.answered_keys(ledger, Kind.GOODS)
    preview.goods = [
        line
        for line in preview.lines[Verdict.SKIP]
        if line.reason is Reason.NOT_PACKS and line.source.startswith("shop:")
        if identity_in(line.source) not in placed
    ]
    preview.refunded_goods = [
        line
        for line in preview.lines[Verdict.SKIP]
        if line.reason in _CANCELLED and line.source and identity_in(line.source) in placed
        if unshipped_goods(ledger, line.ref, line.goods)
    ]
    known = [line for line in preview.lines[Verdict.SKIP] if line.reason is Reason.IMPORTED]
    shipped = (line for line in known + preview.lines[Verdict.LINK] if line.state is Reason.SHIPPED)
    preview.shipments = new_shipments(ledger, shipped)


class _Classifier:
    def __init__(self, preview: Preview, ledger: Ledger, answers: Mapping[int, Answer]) -> None:
        table, terms = preview.table, preview.terms
        self._preview = preview
        self._ledger = ledger
        self._answers = answers
        self._reader = RowReader(table, terms)
        self._matches = LedgerMatches(ledger, table)
        self._repaste = Repaste(ledger, table, lambda record: self._reader.read(record)[0])
        self._buyers = Buyers(ledger, table, terms.prices.currency)
        self.new_with_ref: list[Line] = []  # The rows that may be orders which she typed.
        self._declined = todo.answered_keys(ledger, Kind.ROW)
        self._to_match = {
            question.key
            for question in todo.open_questions(ledger, Kind.ROW)
            if question.facts(Line).reason is Reason.TYPED
        }
        self._first: dict[str, Record] = {}  # The row that each identity went to.
        self._first_alike: dict[object, Record] = {}  # The same, whatever the spec's wording.
        self._cancelled = {
            (read_ref(record.ref), record.spec): record.row
            for record in table.records
            if record.ref and (state := self._reader.state(record)) and state[0] in _CANCELLED
        }

    def add(self, line: Line, record: Record) -> None:
        if self._answers.get(record.row) == Answer(Verdict.SKIP):
            line.give(Verdict.SKIP, Reason.DECLINED)
        self._preview.lines[line.verdict].append(line)
        if (line.product or line.spec) and not record.packs:
            self._preview.products[line.product, line.spec] += 1
        if line.verdict is Verdict.QUEUE:
            self._buyers.find_namesake(line)
            self._tally(line)

    def classify(self, place: int, record: Record) -> Line:
        answer = self._answers.get(record.row)
        if record.reason is Reason.TOTAL or record.is_empty:
            return Line(record.row, Verdict.SKIP, record.reason or Reason.NO_ORDER)
        line, fault = self._reader.read(record)
        state = self._reader.state(record)
        # A row is known by what the file says, unless the operator supplies a ref that it lacks.
        by_ref = bool(line.ref)
        if fault and fault[0] in (Reason.ROUNDED, Reason.NO_REF):
            by_ref = bool(answer and answer.ref)
            line.ref = answer.ref if answer else line.ref[:MAX_REF]
        if not by_ref and (known := self._compared(place, line)):
            return known
        to_skip = state if state and state[0] in _TO_SKIP else None
        key, earlier, clash = (
            self._identify_by_ref(record, line, paid=not state)
            if by_ref
            else self._identify_by_place(place, line)
        )
        if earlier:
            self._first.setdefault(key, record)
            orders = self._matches.paid_by(earlier)
            return _already_entered(line, orders, own=not self._preview.table.shop)
        line.source = f"{key}:{self._matches.stream}"
        self._buyers.find_account(line, record)
        if fault and fault[0] is Reason.NOT_PACKS and not (answer and answer.packs):
            return line.give(Verdict.SKIP, *(to_skip or fault))
        if by_ref and state and (order := self._refunded_order(record, line, state)):
            return _already_entered(line, [order], own=False)
        if key in self._declined and not answer:
            return line.give(Verdict.SKIP, Reason.DECLINED)
        if not to_skip and (first := self._first.setdefault(key, record)) is not record:
            line.source = ""
            return line.give(Verdict.SKIP, Reason.REPEATED, str(first.row))
        if by_ref and not (answer and answer.verdict is not Verdict.REVIEW):
            self.new_with_ref.append(line)
        if to_skip:
            return line.give(Verdict.SKIP, *to_skip)
        return self._decide(line, answer, state or clash or fault)

    def removed(self) -> Iterator[Line]:
        """A line for each that the list no longer has."""
        for listed in self._repaste.removed:
            order = listed.orders[0]
            line = Line(-order.number, buyer=order.buyer, packs=listed.packs, orders=listed.numbers)
            line.source = f"row:{listed.place}:{self._matches.stream}"  # Once kept, of no list.
            if line.row in self._answers:
                yield line.give(Verdict.LINK, Reason.KEPT)
            else:
                yield line.give(Verdict.REVIEW, Reason.REMOVED)

    def _compared(self, place: int, line: Line) -> Line | None:
        """For a row without a ref that is already an order, as it is now or as it was."""
        repaste, answer = self._repaste, self._answers.get(line.row)
        if listed := repaste.same.get(place):
            return _already_entered(line, listed.orders, own=True)
        listed = repaste.edited.get(place)
        if not listed or (answer and answer.verdict is Verdict.QUEUE):
            return None
        if line.state in (*CANCELLED, Reason.UNPAID):
            return _already_entered(line, listed.orders, own=True)
        first, *more = listed.orders
        line.source, line.orders = f"{repaste.key(place)}:{self._matches.stream}", listed.numbers
        order = self._ledger.row(first.number)
        if not more and order.status is Status.WAITING and order.source.startswith("row:"):
            self._preview.changeable.add(line.row)
        if answer and answer.verdict is Verdict.LINK:
            if not answer.packs:
                return line.give(Verdict.LINK, Reason.KEPT)
            if line.row in self._preview.changeable:
                return line.take(answer).give(Verdict.LINK, Reason.CHANGED)
        was = f"{first.buyer} {packs_text(listed.packs)}"
        now = f"{line.buyer} {packs_text(line.packs or 0)} {line.note}".strip()
        return line.give(Verdict.REVIEW, Reason.EDITED, f"{was} → {now}")

    def _identify_by_place(self, place: int, line: Line) -> _Identified:
        key, clash = self._repaste.key(place), None
        if listed := self._repaste.alike.get(place):
            line.orders, clash = listed.numbers, (Reason.EARLIER_LIST, "")
        elif order := self._matches.from_earlier_stream(key):
            line.orders, clash = (order.number,), (Reason.EARLIER_STREAM, "")
        return key, None, clash

    def _identify_by_ref(self, record: Record, line: Line, *, paid: bool) -> _Identified:
        matches = self._matches
        key = identity(matches.kind, line.ref, record.spec)
        earlier, first = matches.imported(key), self._first.get(key)
        if first and _content(first) != _content(record):
            clash = Reason.SAME_REF, str(first.row)
        elif other := self._other_buyers(line, earlier):
            clash, line.orders = (Reason.REF_TAKEN, other.buyer), (other.number,)
        elif earlier and paid and self._has_other_packs(line, earlier):
            clash, line.orders = (Reason.OTHER_PACKS, str(earlier.packs)), (earlier.number,)
        else:
            return key, earlier, self._reworded(record, line) if paid and not earlier else None
        # If the operator queues it all the same, it needs an identity of its own.
        key = identity(matches.kind, line.ref, record.spec, *_content(record))
        return key, matches.imported(key), clash

    def _reworded(self, record: Record, line: Line) -> Finding | None:
        """Whether the ledger or an earlier row has this order under another spec."""
        if orders := self._matches.with_same_ref(line.ref, read_ref(record.main_ref)):
            line.orders = (orders[0].number,)
            return Reason.REF_KNOWN, ""
        first = self._first_alike.setdefault((line.ref, line.packs, line.wishes), record)
        return (Reason.SAME_REF, str(first.row)) if first.spec != record.spec else None

    def _has_other_packs(self, line: Line, order: Entered) -> bool:
        # The order may have been topped up or corrected since.
        if line.packs in (None, order.packs):
            return False
        orders = [self._ledger.order(each.number) for each in self._matches.paid_by(order)]
        return line.packs != sum(each.purchase.packs for each in orders)

    def _other_buyers(self, line: Line, earlier: Entered | None) -> Entered | None:
        """The order that has a typed list's ref, and was not made of this row."""
        if self._preview.table.shop:
            return None
        if not earlier:
            return self._matches.completed(line.ref)
        # A second list may be numbered from 1 again. A name may have been corrected since.
        if fold(line.buyer) == fold(earlier.buyer) or earlier.buyer.startswith("#"):
            return None
        bought = self._ledger.order(earlier.number).purchase
        return None if fold(line.buyer) == fold(bought.buyer) else earlier

    def _refunded_order(self, record: Record, line: Line, state: Finding) -> Entered | None:
        """For a row that is refunded or disputed, the order that the ledger has as paid."""
        if state[0] not in CANCELLED:
            return None
        same_ref = self._matches.with_same_ref(line.ref, read_ref(record.main_ref))
        orders = [order for order in same_ref if not self._matches.has_own_row(order)]
        return next((order for order in orders if not order.settled), None)

    def _decide(self, line: Line, answer: Answer | None, doubt: Finding | None) -> Line:
        """For a row that is paid, or may be, and is not in the ledger."""
        if answer and answer.verdict is Verdict.QUEUE:
            line.orders = ()
            return line.take(answer)
        if row := self._cancelled.get((line.ref, line.spec)):
            doubt = doubt or (Reason.CONTRADICTED, str(row))
        if answer or identity_in(line.source) in self._to_match:
            doubt = doubt or (Reason.TYPED, "")
        return line.give(Verdict.REVIEW, *doubt) if doubt else line

    def _tally(self, line: Line) -> None:
        preview, cap = self._preview, self._preview.terms.spending_cap
        amount = preview.amount(line) or 0
        preview.packs += line.packs or 0
        preview.takings += amount
        preview.namesakes += bool(line.namesake)
        if line.ask_wish:
            line.reason, line.detail = Reason.ASK_WISH, line.note
        if cap is not None and self._buyers.spend(line, amount) > cap:
            line.reason = Reason.OVER_CAP
            preview.over_cap += 1


def _already_entered(line: Line, orders: list[Entered], *, own: bool) -> Line:
    """For a row that paid for orders of the ledger. In her `own` sheet, it may now be unpaid."""
    line.source, line.orders = "", tuple(order.number for order in orders)
    standing = tuple(order.number for order in orders if not order.settled)
    if standing and (line.state in CANCELLED or (own and line.state is Reason.UNPAID)):
        line.orders = standing
        return line.give(Verdict.REVIEW, Reason.CANCELLED_AFTER_IMPORT)
    return line.give(Verdict.SKIP, Reason.IMPORTED)


def _content(record: Record) -> tuple[str, ...]:
    return record.buyer or record.line, record.packs, record.product, record.quantity
