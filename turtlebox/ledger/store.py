"""Reading and writing orders: each is its rules and entries as JSON, with a digest over them."""

import hashlib
import math
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from typing import Any, ClassVar, Self

import msgspec

from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import tr
from turtlebox.game.entries import Entry, Purchase
from turtlebox.game.events import GameState
from turtlebox.game.order import Order
from turtlebox.game.prices import Costs
from turtlebox.game.rules import Rules
from turtlebox.ledger.database import (
    DamagedLedgerError,
    connect_to_read,
    connect_to_write,
    explained,
)
from turtlebox.ledger.folder import finish_killed_restore, finish_restore
from turtlebox.ledger.mark import Numbers, checked_ledger_path, numbers_in, raise_mark
from turtlebox.ledger.rows import COLUMNS, OrderRow, Stream

decode_entry = msgspec.json.Decoder(Entry).decode
decode_entries = msgspec.json.Decoder(list[Entry]).decode
decode_checkpoints = msgspec.json.Decoder(list[GameState]).decode
decode_rules = lru_cache(maxsize=64)(msgspec.json.Decoder(Rules).decode)

Values = Sequence[object] | Mapping[str, object]

AMONG = "IN (SELECT value FROM json_each(?))"  # Its value is a list, through `encode`.

_MESSAGES_KEPT = 20_000
_SELECT_ROW = f"SELECT {', '.join(COLUMNS)} FROM orders"
_WITH_RULES = "FROM main.orders LEFT JOIN rules ON id = rules_id"
_INSERT_ORDER = f"""
    INSERT INTO orders (rules_id, position, steps, digest, {", ".join(COLUMNS)})
    VALUES (?, ?, ?, ?{", ?" * len(COLUMNS)})
"""
_LAST_POSITION = """
    SELECT max(position) FROM orders INDEXED BY queue
    WHERE status IN ('waiting', 'playing') AND free_game = ?
"""
_UPDATE_ORDER = f"""
    UPDATE orders SET steps = :steps, digest = :digest, checkpoints = :checkpoints,
    {", ".join(f"{name} = :{name}" for name in COLUMNS[1:])} WHERE number = :number
"""


def encode(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=dict).decode()  # The hook is for read-only dicts.


def chain(digest: bytes, texts: Iterable[str]) -> bytes:
    """Extends an order's digest, which runs from b"" over its rules' and entries' JSON.

    It lets a check notice a changed real-bag draw, which has no seed to be compared with.
    """
    for text in texts:
        digest = hashlib.sha256(digest + text.encode()).digest()
    return digest


def replay_order(number: int, rules: Rules, texts: Iterable[str]) -> Order:
    """An order from its entries' JSON. Raises MsgspecError, or as `Order.add` does."""
    entries = map(decode_entry, texts)
    if not isinstance(purchase := next(entries, None), Purchase):
        raise BadInputError(tr("Order #{number} has no purchase.", number=number))
    order = Order(number, rules, purchase)
    order.extend(entries)
    return order


class Ledger:
    """One connection, for one thread. Any method may raise StorageError."""

    # The last long order read, with its digest. One command reads it on several connections.
    _last_long_order: ClassVar[tuple[bytes, Order] | None] = None

    def __init__(self, db: sqlite3.Connection, folder: DataFolder) -> None:
        self.db = db
        self.folder = folder
        self.path = folder.ledger
        self.require_in_place: Callable[[], None] = lambda: None  # See `locked_ledger`.
        self._marked: Numbers = {}

    @classmethod
    def open(cls, folder: DataFolder) -> Self:
        """To read and write. The caller holds the folder's lock: see `locked_ledger`."""
        finish_restore(folder)
        return cls(connect_to_write(checked_ledger_path(folder)), folder)

    @classmethod
    def read(cls, folder: DataFolder) -> Self:
        """To read only, also beside the running app."""
        finish_killed_restore(folder)
        return cls(connect_to_read(checked_ledger_path(folder)), folder)

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Reading

    def freeze(self) -> None:
        """From now on, read the ledger as it is at this moment, whoever writes to it."""
        self.db.execute("BEGIN")
        self.value("SELECT 1 FROM sqlite_master")  # SQLite takes the snapshot at the first read.

    def query(self, sql: str, values: Values = ()) -> Iterator[Any]:
        try:
            # Not `yield from`, which would close the cursor, perhaps after its connection.
            for found in self.db.execute(sql, values):  # noqa: UP028
                yield found
        except Exception:
            with explained(self.path):  # Only now, since it takes as long as a small query.
                raise

    def value(self, sql: str, values: Values = ()) -> Any:
        """The first column of the first row, or None."""
        return next(self.query(sql, values), (None,))[0]

    def column(self, sql: str, values: Values = ()) -> list[Any]:
        return [found[0] for found in self.query(sql, values)]

    def rows(self, clause: str = "ORDER BY number", values: Values = ()) -> Iterator[OrderRow]:
        """The orders that `clause`, the SQL after `FROM orders`, selects."""
        with self._decoding():
            for columns in self.query(f"{_SELECT_ROW} {clause}", values):
                yield OrderRow.from_columns(columns)

    def row(self, number: int) -> OrderRow:
        """Raises BadInputError if there is no such order."""
        columns = self._of_order(_SELECT_ROW, number)
        with self._decoding():
            return OrderRow.from_columns(columns)

    def rules_of(self, number: int) -> Rules:
        """The rules that an order was bought under. Raises as `row` does."""
        (text,) = self._of_order(f"SELECT json {_WITH_RULES}", number)
        with self._decoding():
            return decode_rules(str(text))

    def rule_sets(self) -> list[Rules]:
        """All rules that orders were bought under, the most recently used last."""
        latest = self.column("SELECT max(number) FROM orders GROUP BY rules_id ORDER BY 1")
        return [self.rules_of(number) for number in latest]

    def order(self, number: int) -> Order:
        """An order, replayed from its entries. Raises as `row` does."""
        find = f"SELECT json, digest, checkpoints, buyer_id, parcel {_WITH_RULES}"
        rules, digest, checkpoints, buyer_id, parcel = self._of_order(find, number)
        if (cached := Ledger._last_long_order) and cached[0] == digest:
            return cached[1].copy()
        entries = "SELECT json FROM entries WHERE number = ? AND step BETWEEN ? AND ? ORDER BY step"
        with self._decoding():
            texts = self.column(entries, (number, 0, 0 if checkpoints else math.inf))
            order = replay_order(number, decode_rules(str(rules)), texts)
            order.buyer_id, order.parcel = buyer_id, parcel
            if checkpoints:
                joined = f"SELECT '[' || group_concat(json) || ']' FROM ({entries})"
                rest = decode_entries(str(self.value(joined, (number, 1, math.inf))))
                order.resume(rest, decode_checkpoints(str(checkpoints)))
                Ledger._last_long_order = digest, order.copy()
        return order

    def count_entries(self, numbers: Sequence[int]) -> int:
        total = f"SELECT total(steps) FROM main.orders WHERE number {AMONG}"
        return int(self.value(total, (encode(numbers),)))

    def streams(self) -> list[Stream]:
        """Oldest first. The last is the current one, which may not have started."""
        stored = self.query(
            "SELECT number, started, ended, costs, postage_by_order FROM streams ORDER BY number"
        )
        with self._decoding():
            return [
                msgspec.convert([*times, costs and msgspec.json.decode(costs), bool(old)], Stream)
                for *times, costs, old in stored
            ]

    @property
    def stream(self) -> int:
        """The current stream's number."""
        return int(self.value("SELECT max(number) FROM streams"))

    @property
    def last_number(self) -> int:
        return int(self.value("SELECT last_number FROM desk"))

    @property
    def on_stage(self) -> int | None:
        number: int | None = self.value("SELECT on_stage FROM desk")
        return number

    # Writing, each inside `transaction`

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is written inside is on the disk afterwards, or none of it is.

        Inside another transaction, it is part of that one.
        """
        if self.db.in_transaction:
            yield
            return
        self.require_in_place()
        with explained(self.path):
            self.db.execute("BEGIN IMMEDIATE")
            try:
                yield
                numbers = numbers_in(self.db)
                self.db.execute("COMMIT")
            except BaseException:
                self.db.rollback()
                raise
        if numbers != self._marked:
            raise_mark(self.folder, numbers)
            self._marked = numbers

    def insert(self, orders: Sequence[Order]) -> list[OrderRow]:
        """Store new orders of one rule set, numbered on from `last_number`, at the queue's end."""
        rules = encode(orders[0].rules)
        self.db.execute("INSERT OR IGNORE INTO rules (json) VALUES (?)", (rules,))
        rules_id = self.value("SELECT id FROM rules WHERE json = ?", (rules,))
        last = max(int(self.value(_LAST_POSITION, (flag,)) or 0) for flag in (False, True))
        start, rows = chain(b"", [rules]), [OrderRow.of(order) for order in orders]
        for position, (order, row) in enumerate(zip(orders, rows, strict=True), last + 1):
            marks = rules_id, position, len(order.entries), self._store_entries(order, 0, start)
            self.db.execute(_INSERT_ORDER, (*marks, *row.to_columns().values()))
        self.db.execute("UPDATE desk SET last_number = ?", (rows[-1].number,))
        return rows

    def update(self, order: Order) -> OrderRow:
        """Store the entries that an order has gained."""
        stored, digest = self.db.execute(
            "SELECT steps, digest FROM orders WHERE number = ?", (order.number,)
        ).fetchone()
        row = OrderRow.of(order)
        digest = self._store_entries(order, stored, digest)
        marks = {
            "steps": len(order.entries),
            "digest": digest,
            "checkpoints": encode(order.checkpoints) if order.checkpoints else None,
        }
        self.db.execute(_UPDATE_ORDER, row.to_columns() | marks)
        if order.checkpoints:
            Ledger._last_long_order = digest, order.copy()
        return row

    def append(
        self, numbers: Sequence[int], entry: Entry, progress: Progress = no_progress
    ) -> None:
        """Add an entry to stored orders: to all, or to none. Raises as `Order.add` does."""
        with self.transaction():
            for done, number in enumerate(numbers):
                progress(done / len(numbers))
                order = self.order(number)
                order.add(entry)
                self.update(order)

    def remember_messages(self, ids: Iterable[str]) -> None:
        """Store the ids of chat messages that were acted on, and forget the oldest."""
        self.db.executemany("INSERT OR IGNORE INTO chat_messages VALUES (?)", zip(ids))
        self.db.execute(
            "DELETE FROM chat_messages WHERE rowid <= (SELECT max(rowid) FROM chat_messages) - ?",
            (_MESSAGES_KEPT,),
        )

    def put_on_stage(self, number: int | None) -> None:
        self.db.execute("UPDATE desk SET on_stage = ?", (number,))

    def start_stream(self, at: datetime) -> None:
        """Start the current stream, unless it has started."""
        self.db.execute(
            "UPDATE streams SET started = ? WHERE number = ? AND started IS NULL",
            (at.isoformat(), self.stream),
        )

    def end_stream(self, at: datetime, costs: Costs) -> None:
        """Raises NotNowError if the current stream has not started."""
        ended = self.db.execute(
            "UPDATE streams SET ended = ?, costs = ? WHERE number = ? AND started IS NOT NULL",
            (at.isoformat(), encode(costs), self.stream),
        )
        if not ended.rowcount:
            raise NotNowError(tr("No stream is running. The first purchase starts one."))
        self.db.execute("INSERT INTO streams DEFAULT VALUES")

    def _store_entries(self, order: Order, stored: int, digest: bytes) -> bytes:
        """Those after the first `stored`. Returns `digest` extended by them."""
        texts = [encode(entry) for entry in order.entries[stored:]]
        rows = [(order.number, step, text) for step, text in enumerate(texts, stored)]
        self.db.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)
        return chain(digest, texts)

    def _of_order(self, select: str, number: int) -> Any:
        found = self.query(f"{select} WHERE number = ?", (number,))
        if 0 < number < 2**63 and (columns := next(found, None)):
            return columns
        raise BadInputError(tr("There is no order #{number}.", number=number))

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except (msgspec.MsgspecError, BadInputError, NotNowError) as error:
            raise DamagedLedgerError(self.path, error) from error
