"""Gives each row its verdict, after comparing it with the other rows and the ledger."""

from collections import Counter
from collections.abc import Mapping

from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import MAX_REF, fold
from turtlebox.files.orders.cells import read_ref
from turtlebox.files.orders.duplicates import LedgerMatches, identity
from turtlebox.files.orders.lines import Answer, Line, Reason, Verdict
from turtlebox.files.orders.preview import Preview, Terms
from turtlebox.files.orders.rows import Finding, RowReader
from turtlebox.files.orders.table import OrderTable, Record
from turtlebox.ledger.buyers import spent_this_stream
from turtlebox.ledger.refs import Entered
from turtlebox.ledger.store import Ledger

_CANCELLED = (Reason.REFUNDED, Reason.CLOSED)
_TO_SKIP = (*_CANCELLED, Reason.UNPAID, Reason.SHIPPED)


def preview_of(
    table: OrderTable,
    ledger: Ledger,
    terms: Terms,
    answers: Mapping[int, Answer] | None = None,
    progress: Progress = no_progress,
) -> Preview:
    """Changes nothing. `answers` are the operator's decisions, by row."""
    preview = Preview(table, terms)
    if table.missing:
        return preview
    classifier = _Classifier(preview, ledger, answers or {})
    for place, record in enumerate(table.records):
        if not place % 64:
            progress(place / len(table.records))
        classifier.add(place, record)
    preview.sure_links = _sure_links(preview)
    return preview


def _sure_links(preview: Preview) -> dict[int, Answer]:
    lines = [line for line in preview.lines[Verdict.REVIEW] if line.reason is Reason.TYPED]
    claims = Counter(number for line in lines for number in line.orders)
    return {
        line.row: Answer(Verdict.LINK, order=line.orders[0])
        for line in lines
        if len(line.orders) == 1 == claims[line.orders[0]]
        and (order := preview.orders.get(line.orders[0]))
        and order.packs == line.packs
    }


class _Classifier:
    def __init__(self, preview: Preview, ledger: Ledger, answers: Mapping[int, Answer]) -> None:
        table, terms = preview.table, preview.terms
        self._preview = preview
        self._ledger = ledger
        self._answers = answers
        self._reader = RowReader(table, terms.rules, terms.prices.currency, terms.pack_counts)
        self._matches = LedgerMatches(ledger, from_shop=self._reader.from_shop)
        self._linked = {each.order: row for row, each in answers.items() if each.order}
        self._first: dict[str, Record] = {}  # The row that each identity went to.
        self._spent: dict[str, int] = {}
        self._cancelled = {
            (read_ref(record.ref), record.spec): record.row
            for record in table.records
            if record.ref and (state := self._reader.state(record)) and state[0] in _CANCELLED
        }

    def add(self, place: int, record: Record) -> None:
        line = self._classify(place, record)
        if self._answers.get(record.row) == Answer(Verdict.SKIP):
            _with_verdict(line, Verdict.SKIP, (Reason.DECLINED, ""))
        self._preview.lines[line.verdict].append(line)
        if (record.product or record.spec) and not (record.packs or record.total):
            self._preview.products[record.product, record.spec] += 1
        if line.verdict is Verdict.QUEUE:
            self._tally(line)

    def _classify(self, place: int, record: Record) -> Line:
        answer = self._answers.get(record.row)
        if record.total or record == Record(record.row):
            return Line(record.row, Verdict.SKIP, Reason.TOTAL if record.total else Reason.NO_ORDER)
        line, fault = self._reader.read(record)
        state = self._reader.state(record)
        if record.misfit:
            state = fault = Reason.MISFIT, ""
        # A row is known by what the file says, unless the operator supplies a ref that it lacks.
        by_ref = bool(line.ref)
        if fault and fault[0] in (Reason.ROUNDED, Reason.NO_REF):
            by_ref = bool(answer and answer.ref)
            line.ref = answer.ref if answer else line.ref[:MAX_REF]
        key, earlier, clash = self._identify(place, record, line, by_ref=by_ref)
        if earlier:
            self._first.setdefault(key, record)
            return _already_entered(line, earlier, state)
        if fault and fault[0] is Reason.NOT_PACKS and not (answer and answer.packs):
            return _with_verdict(
                line, Verdict.SKIP, state if state and state[0] in _TO_SKIP else fault
            )
        typed = self._matches.typed(line.ref, line.packs) if by_ref else []
        if state and state[0] in _TO_SKIP:
            if typed and state[0] in _CANCELLED and not typed[0].settled:
                return _already_entered(line, typed[0], state)
            return _with_verdict(line, Verdict.SKIP, state)
        if (first := self._first.setdefault(key, record)) is not record:
            return _with_verdict(line, Verdict.SKIP, (Reason.REPEATED, str(first.row)))
        line.source = f"{key}:{self._matches.stream}"
        return self._decide(line, answer, typed, state or clash, fault)

    def _identify(
        self, place: int, record: Record, line: Line, *, by_ref: bool
    ) -> tuple[str, Entered | None, Finding | None]:
        """The row's identity, the order already made of it, and any clash with another."""
        matches = self._matches
        if not by_ref:
            key = identity("row", self._preview.table.digest, str(place))
            earlier = matches.imported(key)
            if earlier and earlier.stream != matches.stream:
                line.orders = (earlier.number,)
                return key, None, (Reason.EARLIER_STREAM, "")
            return key, earlier, None

        kind = "shop" if self._reader.from_shop else "list"
        key = identity(kind, line.ref, line.spec)
        earlier, first = self._imported(key), self._first.get(key)
        if first and _content(first) != _content(record):
            clash = Reason.SAME_REF, str(first.row)
        elif other := self._other_buyers(line, earlier):
            clash, line.orders = (Reason.REF_TAKEN, other.buyer), (other.number,)
        else:
            return key, earlier, None
        # If the operator queues it all the same, it needs an identity of its own.
        key = identity(kind, line.ref, line.spec, *_content(record))
        return key, self._imported(key), clash

    def _other_buyers(self, line: Line, earlier: Entered | None) -> Entered | None:
        """The order that has a typed list's ref, and was not made of this row."""
        if self._reader.from_shop:
            return None
        if not earlier:
            return self._matches.completed(line.ref)
        # A second list may be numbered from 1 again. A name may have been corrected since.
        if fold(line.buyer) == fold(earlier.buyer) or earlier.buyer.startswith("#"):
            return None
        bought = self._ledger.order(earlier.number).purchase
        return None if fold(line.buyer) == fold(bought.buyer) else earlier

    def _imported(self, key: str) -> Entered | None:
        earlier = self._matches.imported(key)
        holds = earlier and (self._reader.from_shop or earlier.stream == self._matches.stream)
        return earlier if holds else None

    def _decide(
        self,
        line: Line,
        answer: Answer | None,
        typed: list[Entered],
        doubt: Finding | None,
        fault: Finding | None,
    ) -> Line:
        """For a row that is paid, or may be, and is not in the ledger."""
        if answer and answer.verdict is Verdict.QUEUE:
            line.buyer, line.ref = answer.buyer, answer.ref
            line.packs, line.amount = answer.packs, answer.amount
            line.reason, line.orders = None, ()
            return line
        free = [order for order in typed if self._linked.get(order.number, line.row) == line.row]
        if answer and any(order.number == answer.order for order in free):
            line.orders = (answer.order,)
            return _with_verdict(line, Verdict.LINK, (Reason.LINKED, ""))
        self._preview.orders.update((order.number, order) for order in free)
        if typed:
            line.orders = tuple(order.number for order in free or typed)
            likeliest = (free or typed)[0]
            doubt = doubt or (Reason.TYPED, likeliest.ref or likeliest.buyer)
        if row := self._cancelled.get((line.ref, line.spec)):
            doubt = doubt or (Reason.CONTRADICTED, str(row))
        finding = doubt or fault
        return _with_verdict(line, Verdict.REVIEW, finding) if finding else line

    def _tally(self, line: Line) -> None:
        preview, terms = self._preview, self._preview.terms
        amount = preview.amount(line) or 0
        preview.packs += line.packs or 0
        preview.takings += amount
        if line.ask_wish:
            line.reason, line.detail = Reason.ASK_WISH, line.note
        if terms.spending_cap is not None:
            buyer = fold(line.buyer)
            if buyer not in self._spent:
                self._spent[buyer] = spent_this_stream(self._ledger, buyer, terms.prices.currency)
            self._spent[buyer] += amount
            if self._spent[buyer] > terms.spending_cap:
                line.reason = Reason.OVER_CAP
                preview.warnings += 1


def _already_entered(line: Line, order: Entered, state: Finding | None) -> Line:
    """For a row that is an order of the ledger."""
    line.orders = (order.number,)
    if state and state[0] in (*_CANCELLED, Reason.AFTER_SALE) and not order.settled:
        return _with_verdict(line, Verdict.REVIEW, (Reason.CAME_BACK, state[1]))
    return _with_verdict(line, Verdict.SKIP, (Reason.IMPORTED, ""))


def _with_verdict(line: Line, verdict: Verdict, finding: Finding) -> Line:
    line.verdict = verdict
    line.reason, line.detail = finding
    return line


def _content(record: Record) -> tuple[str, ...]:
    return record.buyer, record.packs, record.product, record.quantity
