"""To do: the questions that wait for the streamer. Each stays until she answers it."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple, TypeVar

import msgspec

from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.game.entries import Hold
from turtlebox.ledger.store import AMONG, Ledger, encode

T = TypeVar("T")


class Kind(StrEnum):
    """The values are stored. To do lists the kinds in this order."""

    REFUND = "refund"  # The shop has refunded an order.
    WISH = "wish"  # Not in the table: the order itself says that its wish is unclear.
    SUGGESTION = "suggestion"  # A viewer in chat may be an order's buyer.
    NAMESAKE = "namesake"  # The order may be an earlier buyer's.
    STOCK = "stock"
    GOODS = "goods"  # A shop row with other goods than packs, which need a parcel.
    ROW = "row"  # A shop row that needs a decision, or may be a typed order.


class Question(NamedTuple):
    """`key` tells it from others of its kind. `number` is the order that it is about."""

    kind: Kind
    key: str
    number: int | None
    json: str

    def facts(self, kind: type[T]) -> T:
        """What `ask` was given."""
        return msgspec.json.decode(self.json, type=kind)


_OPEN = """
    SELECT kind, key, number, facts, id FROM todo WHERE NOT answered
    UNION ALL SELECT 'wish', number, number, json_quote(note), number
    FROM main.orders INDEXED BY queue WHERE status IN ('waiting', 'playing') AND ask_wish
"""


def open_questions(ledger: Ledger, *kinds: Kind) -> list[Question]:
    """Of these kinds or of all, kind by kind, the oldest first."""
    wanted = f"SELECT * FROM ({_OPEN}) WHERE kind {AMONG} ORDER BY id"
    found = [
        Question(Kind(kind), str(key), number, facts)
        for kind, key, number, facts, _ in ledger.query(wanted, (encode(kinds or list(Kind)),))
    ]
    return sorted(found, key=lambda question: list(Kind).index(question.kind))


def count(ledger: Ledger) -> int:
    return int(ledger.value(f"SELECT count(*) FROM ({_OPEN})"))


def orders_in_question(ledger: Ledger, *kinds: Kind) -> set[int]:
    """The orders that an open question of these kinds, or of any, is about."""
    return {each.number for each in open_questions(ledger, *kinds) if each.number}


def require_no_refund(ledger: Ledger, number: int) -> None:
    """Raises NotNowError while the shop's refund of an order is unanswered."""
    asked = "SELECT 1 FROM todo WHERE NOT answered AND number = ? AND kind = 'refund'"
    if ledger.value(asked, (number,)):
        raise NotNowError(
            tr("The shop has refunded order #{number}. Answer in To do first.", number=number)
        )


def refunded_in_shop(ledger: Ledger, number: int) -> int | None:
    """The amount of the order's rows that the shop has refunded, while she has not answered."""
    amount: int | None = ledger.value(
        """SELECT sum(amount) FROM (
            SELECT max(json_extract(facts, '$.amount')) AS amount FROM todo
            WHERE NOT answered AND number = ? AND kind = 'refund'
            GROUP BY json_extract(facts, '$.ref')
        )""",
        (number,),
    )
    return amount


def answered_keys(ledger: Ledger, kind: Kind) -> set[str]:
    return set(ledger.column("SELECT key FROM todo WHERE kind = ? AND answered", (kind,)))


# Writing, each inside a transaction


def ask(
    ledger: Ledger, kind: Kind, key: str, number: int | None = None, facts: object = None
) -> None:
    """Add a question, or bring its facts up to date. One that was answered stays answered."""
    ledger.db.execute(
        "INSERT INTO todo (kind, key, number, facts) VALUES (?, ?, ?, ?)"
        " ON CONFLICT (kind, key) DO UPDATE SET number = excluded.number, facts = excluded.facts",
        (kind, key, number, encode(facts)),
    )


def ask_about_refund(ledger: Ledger, key: str, number: int, facts: object) -> None:
    """The order is kept from play and from packing until she answers."""
    ask(ledger, Kind.REFUND, key, number, facts)
    order = ledger.row(number)
    if order.is_open and not order.held:
        ledger.append([number], Hold(held=True))
    if order.is_open and ledger.on_stage == number:
        ledger.put_on_stage(None)


def replace_all(
    ledger: Ledger, kind: Kind, questions: Mapping[str, tuple[int | None, object]]
) -> None:
    """Make these, each a number and facts by its key, the only questions of their kind."""
    stored = ledger.column("SELECT key FROM todo WHERE kind = ?", (kind,))
    forget(ledger, kind, [key for key in stored if key not in questions])
    for key, (number, facts) in questions.items():
        ask(ledger, kind, key, number, facts)


def answer(ledger: Ledger, kind: Kind, key: str) -> None:
    """Close a question for good."""
    ledger.db.execute("UPDATE todo SET answered = 1 WHERE kind = ? AND key = ?", (kind, key))


def forget(ledger: Ledger, kind: Kind, keys: Iterable[str]) -> None:
    """Remove questions, so that they can be asked anew."""
    ledger.db.executemany("DELETE FROM todo WHERE kind = ? AND key = ?", ((kind, k) for k in keys))
