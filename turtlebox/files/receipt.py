"""An order's receipt: JSON to write and to read back, and the same as text."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import chance_text
from turtlebox.common.text import drop_controls, tr, tr_count
from turtlebox.files.rule_file import rules_title
from turtlebox.files.rule_keys import KeyReader, check_format, keys_of, shown
from turtlebox.game.awards import AwardKind
from turtlebox.game.deal_texts import terms_lines
from turtlebox.game.draws import spell_out
from turtlebox.game.events import Award, GameState, Opened, ToppedUp
from turtlebox.game.order import Mode, Order
from turtlebox.game.play import MAX_DRAWS, Game, TopUpAt
from turtlebox.game.rules import Rules

FORMAT = 2

# Parsed JSON can take thirty times its size in memory, so values are counted before parsing.
_MAX_VALUES = 4_000_000


def receipt_of(order: Order) -> dict[str, Any]:
    """The receipt of an order in any state. It holds no money, and no seed that is still secret.

    An order outside the ledger has the number 0, and its receipt no `number` or `buyer`.
    """
    sealed = order.mode is not Mode.MANUAL
    seal = {"seal": order.seal, "seed": order.revealed_seed, "phrase": order.phrase}
    game = Game.start(order.rules, order.wishes, order.first_packs, order.start)
    return {
        "format": FORMAT,
        **({"number": order.number, "buyer": order.buyer} if order.number else {}),
        "mode": (Mode.SEALED if sealed else Mode.MANUAL).value,
        "void": order.void,
        **(seal if sealed else {}),
        "packs": order.state.bought,
        "top_ups": msgspec.to_builtins(order.top_ups),
        "lucky": next(iter(order.wishes), None),
        "wishes": list(order.wishes),
        "start": list(game.state.leftover),
        "rules": keys_of(order.rules),
        "draws": list(order.draws),
        "awards": [award_fields(event) for event in order.events() if isinstance(event, Award)],
        **total_fields(order.state, order.rules),
    }


def award_fields(award: Award) -> dict[str, Any]:
    return {
        "kind": award.kind.value,
        "after": award.after,
        "cells": sorted(award.cells),
        "packs": award.packs,
    }


def total_fields(state: GameState, rules: Rules) -> dict[str, Any]:
    return {
        "opened": state.opened,
        "bonus": state.bonus,
        "packs_left": state.packs_left,
        "table": list(state.table),
        "turtles": {c.id: count for c in rules.colours if (count := state.turtles.get(c.id))},
        "finished": state.finished,
        "loose": list(state.loose),
        "prizes": dict(state.prizes),
    }


def receipt_json(order: Order) -> str:
    """The receipt as it is saved or copied: one key a line, and short enough for a chat."""
    lines = (
        f' "{key}": {json.dumps(value, ensure_ascii=False, separators=(",", ":"))}'
        for key, value in receipt_of(order).items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def receipt_text(order: Order) -> str:
    """The order pack by pack, in the current language."""
    haul = haul_lines(order.state, order.rules, void=order.void)
    parts = (_heading(order), _steps(order), haul, _proof(order))
    return "\n\n".join(text for part in parts if (text := "\n".join(part)))


def rules_lines(rules: Rules, wishes: Sequence[str]) -> Iterator[str]:
    """All that decides what a draw is worth. A rule set's name alone proves nothing."""
    yield tr("Rules: {name}", name=rules_title(rules)).rstrip()
    yield "  " + " · ".join(f"{kind.label} +{packs}" for kind, packs in rules.payouts.items())
    yield from (f"  {line}" for line in switch_lines(rules))
    yield "  " + " · ".join(
        f"{colour.label} {chance_text(rules.chance(colour))}"
        + (f" ({AwardKind.HIDDEN.label} +{colour.bonus})" if colour.hidden else "")
        for colour in rules.colours
    )
    yield from (f"  {line}" for line in terms_lines(rules))
    if wishes:
        yield tr("Lucky colour: {colour}", colour=_labels(rules, wishes))
    else:
        yield tr("No lucky colour was named.")


def switch_lines(rules: Rules) -> Iterator[str]:
    """Where the rules differ from the classic game in more than numbers."""
    if not rules.has_table:
        yield tr("No table: two of a colour pair at once")
    if rules.crossing_lines == "all" and rules.has_table:
        yield tr("Lines that cross are all paid")
    if rules.family_pays_clear and AwardKind.FAMILY in rules.payouts:
        yield tr("A full family also pays a clear")


def start_lines(rules: Rules, start: Sequence[str | None]) -> Iterator[str]:
    if any(start):
        yield tr("Starts from an earlier order's turtles: {turtles}", turtles=_labels(rules, start))


def haul_lines(state: GameState, rules: Rules, *, void: bool) -> Iterator[str]:
    if void:
        yield tr("This order was voided.")
    yield tr_count(
        "{n} turtle in all; packs bought {bought}, won {bonus}.",
        "{n} turtles in all; packs bought {bought}, won {bonus}.",
        state.opened,
        bought=state.bought,
        bonus=state.bonus,
    )
    for colour in rules.colours:
        if count := state.turtles.get(colour.id):
            yield f"  {colour.label} × {count}"
    for name, count in state.prizes.items():
        yield tr("Prize: {name} × {count}", name=name, count=count)
    if not state.finished:
        yield tr("Not finished. Packs left: {packs}", packs=state.packs_left)
    if state.capped:
        yield tr("The order reached its cap.")


def _heading(order: Order) -> Iterator[str]:
    if order.number:
        yield tr("Receipt for order #{number}: {buyer}", number=order.number, buyer=order.buyer)
    yield from rules_lines(order.rules, order.wishes)
    yield from start_lines(order.rules, order.start)


def _labels(rules: Rules, colours: Sequence[str | None]) -> str:
    return ", ".join(rules.colour(colour).label if colour else "-" for colour in colours)


def _steps(order: Order) -> Iterator[str]:
    labels = {colour.id: colour.label for colour in order.rules.colours}
    width = len(str(order.state.opened))
    indent = " " * (width + 4)
    for event in order.events():
        match event:
            case Opened():
                yield f"{event.state.opened:>{width}}. {labels[event.colour]}"
            case Award():
                cells = "-".join(str(cell + 1) for cell in event.cells)
                yield indent + event.text + (cells and f" [{cells}]")
            case ToppedUp():
                yield indent + tr("Topped up +{packs}", packs=event.packs)


def _proof(order: Order) -> Iterator[str]:
    if order.mode is Mode.MANUAL:
        yield tr("The turtles were entered by hand. A receipt proves nothing about real bags.")
        return
    yield tr("Seal: {seal}", seal=order.seal)
    yield tr("Seed: {seed}", seed=order.revealed_seed or tr("secret until the order is over"))
    if order.phrase:
        yield tr("Phrase: {phrase}", phrase=spell_out(order.phrase))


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
    """Raises BadInputError unless `text` is a receipt with every field, each of its type.

    Whether they are true is for `verify` to say.
    """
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
