"""Replays every order against what is stored."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import msgspec
from msgspec import Struct

from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import TurtleboxError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr, tr_count
from turtlebox.game.draws import draw
from turtlebox.game.entries import Correct, Draw
from turtlebox.game.order import Mode, Order
from turtlebox.ledger.database import DamagedLedgerError, empty_ledger
from turtlebox.ledger.mark import ORDERS, read_mark
from turtlebox.ledger.queue import table_owner
from turtlebox.ledger.rows import COLUMNS, OrderRow
from turtlebox.ledger.store import Ledger, chain, decode_checkpoints, decode_rules, replay_order

MAX_LISTED = 100
_FILE_SHARE = 0.05  # Of a check's time, roughly.
# Altered rules can fail in any way: they are checked when saved, never in a replay.
_REPLAY_FAULTS = (TurtleboxError, ValueError, msgspec.MsgspecError, ArithmeticError, LookupError)
_STORED = (
    f"SELECT {', '.join(COLUMNS)}, steps, digest, checkpoints,"
    " (SELECT json FROM rules WHERE id = rules_id) FROM orders"
)
# The runs of numbers that have no order, and that no restore accounts for.
_GAPS = """
    SELECT * FROM (
        SELECT lag(number, 1, 0) OVER (ORDER BY number) + 1 AS first, number - 1 AS last FROM (
            SELECT number FROM orders WHERE number > 0 UNION SELECT number FROM dropped
            UNION SELECT ? + 1
        )
    ) WHERE first <= last
"""


class Problem(Struct, frozen=True):
    """`number` is the order's, or None for the ledger as a whole."""

    number: int | None
    message: str


class Report(Struct):
    """`problems` are the first of all that were `found`."""

    orders: int = 0
    found: int = 0
    problems: list[Problem] = []

    @property
    def verdict(self) -> str:
        if self.found:
            return tr_count("Found {n:,} problem.", "Found {n:,} problems.", self.found)
        return tr_count(
            "The ledger is sound: {n:,} order was replayed and matches.",
            "The ledger is sound: {n:,} orders were replayed and match.",
            self.orders,
        )

    def lines(self) -> list[str]:
        more = self.found - len(self.problems)
        rest = [tr("… and {more:,} more.", more=more)] if more else []
        return [problem.message for problem in self.problems] + rest

    def add(self, number: int | None, message: str) -> None:
        self.found += 1
        if len(self.problems) < MAX_LISTED:
            self.problems.append(Problem(number, message))


def check_ledger(folder: DataFolder, progress: Progress = no_progress) -> Report:
    """Checks one snapshot, also beside the running app.

    Damage is a finding. Raises StorageError only if the ledger is too new or cannot be reached.
    """
    report = Report()
    try:
        with Ledger.read(folder) as ledger:
            marked = read_mark(folder).get(ORDERS, 0)  # First, so that it is not the newer one.
            ledger.freeze()
            check_file(ledger, lambda _: progress(0))
            _check_orders(ledger, marked, report, progress)
    except DamagedLedgerError as error:
        report.add(None, str(error))
    return report


def check_usable(ledger: Ledger, progress: Progress) -> None:
    """Raises DamagedLedgerError unless the file is sound and play could go on from it.

    It replays only the orders still to be played, which is quick enough during a stream.
    """
    check_file(ledger, progress)
    unfinished = "status IN ('waiting', 'playing') OR number = (SELECT on_stage FROM desk)"
    for stored in ledger.query(f"{_STORED} WHERE {unfinished}"):
        progress(1)
        if fault := _examine(ledger, stored):
            raise DamagedLedgerError(ledger.path, f"#{stored[0]}: {fault.rstrip('.。')}")


def check_file(ledger: Ledger, progress: Progress) -> None:
    """Pages, indexes, schema, streams and desk. Raises DamagedLedgerError."""
    if ledger.path.exists() and not ledger.path.stat().st_size:
        raise DamagedLedgerError(ledger.path, tr("the file is empty"))
    schema = "SELECT name, sql FROM sqlite_master"
    with closing(empty_ledger()) as fresh:
        lacking = set(fresh.execute(schema)) - set(ledger.query(schema))
    if lacking:
        name = min(name for name, _ in lacking)
        raise DamagedLedgerError(ledger.path, tr("{name} is missing or changed", name=name))
    if (verdict := _integrity(ledger, progress)) != "ok":
        raise DamagedLedgerError(ledger.path, verdict.splitlines()[-1])
    streams = [stream.number for stream in ledger.streams()]
    if not streams or streams != list(range(1, len(streams) + 1)):
        raise DamagedLedgerError(ledger.path, tr("a stream is missing"))
    desk = ledger.query(
        "SELECT typeof(last_number) = 'integer'"
        " AND (on_stage IS NULL OR on_stage IN (SELECT number FROM orders)) FROM desk"
    )
    if list(desk) != [(1,)]:
        cause = tr("the last number or the order on stage is missing")
        raise DamagedLedgerError(ledger.path, cause)


def _integrity(ledger: Ledger, progress: Progress) -> str:
    # SQLite swallows what its progress handler raises, which is how a task is cancelled.
    raised: list[BaseException] = []

    def should_stop() -> bool:
        try:
            progress(0)
        except BaseException as error:
            raised.append(error)
        return bool(raised)

    ledger.db.set_progress_handler(should_stop, 200_000)
    try:
        return str(ledger.value("PRAGMA integrity_check(1)"))
    except sqlite3.OperationalError:
        if raised:
            raise raised[0] from None
        raise
    finally:
        ledger.db.set_progress_handler(None, 0)


def _check_orders(ledger: Ledger, marked: int, report: Report, progress: Progress) -> None:
    """`marked` is the last number that the folder remembers giving out."""
    last, streams = ledger.last_number, ledger.stream
    with_entries = ledger.value("SELECT max(number) FROM entries WHERE number <= 1e18") or 0
    for first, end in ledger.query(_GAPS, (max(last, marked, int(with_entries)),)):
        one = tr("Order #{number} is missing.", number=first)
        several = tr("Orders #{first} to #{last} are missing.", first=first, last=end)
        report.add(first, one if first == end else several)
    for stored in ledger.query(f"{_STORED} ORDER BY number"):
        number = stored[0]
        report.orders += 1
        progress(_FILE_SHARE + (1 - _FILE_SHARE) * min(report.orders / max(last, 1), 1))
        fault = _examine(ledger, stored)
        if not fault and not 1 <= number <= last:
            fault = tr("Its number was never given out.")
        if not fault and stored[COLUMNS.index("stream")] > streams:
            fault = tr("Its stream is missing.")
        if fault:
            report.add(number, tr("Order #{number}: {fault}", number=number, fault=fault))


def _examine(ledger: Ledger, stored: Sequence[Any]) -> str:
    """The first thing wrong with a row of `_STORED`, or ""."""
    *columns, steps, digest, checkpoints, rules = stored
    number = columns[0]
    found = list(
        ledger.query("SELECT step, json FROM entries WHERE number = ? ORDER BY step", (number,))
    )
    if len(found) != steps or any(step != place for place, (step, _) in enumerate(found)):
        return tr("An entry is missing, or was added.")
    texts = [str(text) for _, text in found]
    try:
        order = replay_order(number, decode_rules(str(rules)), texts)
        wrong_draw = next(_wrong_draws(order), "")
        listed = OrderRow.from_columns(columns)
        wrong_start = not _follows_on(ledger, order)
        wrong_checkpoints = checkpoints and decode_checkpoints(checkpoints) != order.checkpoints
    except _REPLAY_FAULTS as error:
        return tr("It cannot be replayed: {cause}", cause=error)
    if wrong_draw:
        return wrong_draw
    if chain(b"", [rules, *texts]) != digest:
        return tr("Its rules, a draw or another entry changed after being recorded.")
    if wrong_start:
        return tr("It does not start where order #{number} ended.", number=order.continues)
    if order.parcel is None:  # It has never moved.
        order.buyer_id, order.parcel = listed.buyer_id, listed.parcel
    if not _is_in_its_parcel(ledger, listed):
        return tr("Its parcel is missing, or does not agree with it.")
    replayed = OrderRow.of(order)
    if listed == replayed and not wrong_checkpoints:
        return ""
    differing = (name for name in COLUMNS if getattr(listed, name) != getattr(replayed, name))
    column = "checkpoints" if wrong_checkpoints else next(differing)
    return tr("Its stored “{column}” is not what its entries give.", column=column)


def _is_in_its_parcel(ledger: Ledger, order: OrderRow) -> bool:
    find = """SELECT 1 FROM parcels JOIN buyers ON id = buyer_id
        WHERE number = ? AND buyer_id = ? AND merged_into IS NULL"""
    return order.free_game or bool(ledger.value(find, (order.parcel, order.buyer_id)))


def _follows_on(ledger: Ledger, order: Order) -> bool:
    """Whether an order starts from the table that it continues, if any."""
    if order.continues is None:
        return True
    # Ledger 2 started on an empty table after a continuation that was voided before it began.
    earlier = {order.continues, table_owner(ledger, order.continues)}
    return any(_starts_after(order, ledger.order(number)) for number in earlier)


def _starts_after(order: Order, earlier: Order) -> bool:
    if order.rules != earlier.rules or order.mode is None:
        return order.rules == earlier.rules
    # An order that was voided only after its continuation began has still left its turtles.
    allowed = (earlier.leftover, earlier.state.leftover)
    began = next(
        (entry.at for entry in order.entries if isinstance(entry, Draw)), order.purchase.at
    )
    # A bag that was corrected afterwards does not change the table that it was played on.
    corrected = any(isinstance(entry, Correct) and entry.at >= began for entry in earlier.entries)
    return corrected or (earlier.over and order.start in allowed)


def _wrong_draws(order: Order) -> Iterator[str]:
    if order.mode is Mode.SEALED:
        for pack, stored in enumerate(order.draws):
            if (due := draw(order.rules, order.seed, order.phrase, pack)) != stored:
                yield tr(
                    "Pack {pack} is recorded as {stored}, but its seed gives {due}.",
                    pack=pack + 1,
                    stored=order.rules.colour(stored).label,
                    due=order.rules.colour(due).label,
                )
