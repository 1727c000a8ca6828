"""Reads a receipt's JSON into typed fields. Whether they are true is for `verify` to say."""

import json
from collections import Counter
from typing import Any

import msgspec
from msgspec import Struct

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import drop_controls, tr
from turtlebox.files.key_reader import KeyReader, shown
from turtlebox.files.receipt import FORMAT
from turtlebox.files.rule_keys import check_format
from turtlebox.game.play import MAX_DRAWS, TopUpAt

# Parsed JSON can take thirty times its size in memory, so values are counted before parsing.
_MAX_VALUES = 4_000_000


class ClaimedAward(Struct, gc=False):
    kind: str
    after: int
    cells: list[int]
    packs: int


class Receipt(Struct, kw_only=True):
    """What a receipt claims. Keys that it does not know are left alone."""

    format: int
    number: int | None = None
    buyer: str | None = None
    mode: str
    void: bool
    seal: str | None = None
    seed: str | None = None
    phrase: str | None = None
    packs: int
    top_ups: list[TopUpAt]
    lucky: str | None
    rules: dict[str, Any]
    draws: list[str]
    awards: list[ClaimedAward]
    opened: int
    bonus: int
    packs_left: int
    table: list[str | None]
    turtles: dict[str, int]
    finished: bool
    wishes: list[str] | None = None
    start: list[str | None] = []
    loose: list[str] = []
    prizes: dict[str, int] = {}


def read_receipt(text: str) -> Receipt:
    """Raises BadInputError unless `text` is a receipt with every field, each of its type."""
    keys = _parse_json(text)
    if not isinstance(keys, dict) or "format" not in keys:
        raise BadInputError(tr("This is not a Turtlebox receipt: it has no format key."))
    check_format(KeyReader(keys), FORMAT)
    for field in msgspec.structs.fields(Receipt):
        if field.required and field.name not in keys:
            raise BadInputError(tr("The receipt has no {key} key.", key=field.name))
    try:
        receipt = msgspec.convert(keys, Receipt)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause = drop_controls(str(error)[:200]).replace("`$.", "`")
        raise BadInputError(
            tr("A value in the receipt is of the wrong kind: {cause}.", cause=cause)
        ) from None
    if len(receipt.draws) > MAX_DRAWS:
        raise too_large()
    return receipt


def _parse_json(text: str) -> object:
    if sum(map(text.count, ",:[{")) > _MAX_VALUES:
        raise too_large()
    if not text.strip():
        raise BadInputError(tr("The receipt is empty."))
    try:
        return json.loads(text, object_pairs_hook=_each_key_once, parse_float=_number)
    except json.JSONDecodeError as error:
        raise BadInputError(
            tr(
                "This is not a whole receipt: its JSON breaks at line {line}, column {column}. "
                "Save or copy it again, from the first brace to the last.",
                line=error.lineno,
                column=error.colno,
            )
        ) from None
    except BadInputError:
        raise
    except (RecursionError, ValueError):
        raise BadInputError(
            tr("The file is nested too deeply, or has too long a number.")
        ) from None


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With a key twice, a person could read one value while the other is checked."""
    keys = dict(pairs)
    if len(keys) < len(pairs):
        [(twice, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise BadInputError(tr("The receipt has the key {key} twice.", key=shown(twice)))
    return keys


def _number(text: str) -> int | float:
    """Some tools write 10 back as 10.0."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def too_large() -> BadInputError:
    return BadInputError(tr("The receipt is larger than that of any real order."))
