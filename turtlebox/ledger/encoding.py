"""An order as the ledger's JSON texts, and the digest over them."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache

import msgspec

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.game.entries import Entry, Purchase
from turtlebox.game.events import GameState
from turtlebox.game.order import Order
from turtlebox.game.rules import Rules

decode_entry = msgspec.json.Decoder(Entry).decode
decode_entries = msgspec.json.Decoder(list[Entry]).decode
decode_checkpoints = msgspec.json.Decoder(list[GameState]).decode
decode_rules = lru_cache(maxsize=64)(msgspec.json.Decoder(Rules).decode)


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


def new_entries(
    order: Order, stored: int, digest: bytes
) -> tuple[list[tuple[int, int, str]], bytes]:
    """The rows for an order's entries after the first `stored`, and `digest` extended by them."""
    texts = [encode(entry) for entry in order.entries[stored:]]
    rows = [(order.number, step, text) for step, text in enumerate(texts, stored)]
    return rows, chain(digest, texts)
