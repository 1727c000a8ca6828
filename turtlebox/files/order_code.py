"""An order's code: all that decides its result, short enough for a QR code.

docs/reference/receipts.md gives the format. The checking page reads it too, and codes in buyers'
hands must keep their meaning, so a code spells its rules out and nothing here may be reordered.
"""

import base64
import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from io import BytesIO
from itertools import islice
from typing import TypeVar
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.text import MAX_TEXT, drop_controls, tr
from turtlebox.files import rule_keys as limits
from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.colours import BUILT_IN, Colour
from turtlebox.game.draws import SEED_BYTES
from turtlebox.game.grid import Table
from turtlebox.game.order import Mode, Order
from turtlebox.game.play import MAX_DRAWS, MAX_PACKS, TopUpAt
from turtlebox.game.rules import NO_DEAL, Deal, Prize, Rules

VERSION = 2
MAX_CODE = 4096

_COLOURS = ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "brown", "white")
_REWARDS = ("lucky", "pair", "line", "family", "clear")
_AWARDS = ("lucky", "hidden", "pair", "line", "family", "clear", "free", "minimum")
_CHECKSUM_BYTES = 4
_SHORT_NAME = 12  # With names this short, the largest rule set fits.
_MAX_TRIES = 100
_MAX_MESSAGE = 20_000
_START = re.compile(rf"TB(\d\d?)-(?=([\w-]{{0,{MAX_CODE - 4}}}))", re.ASCII)
# A short one must come first or after a #. A long one may be anywhere in a chat message.
_LIKE_A_CODE = re.compile(r"(?:^|#)TB\d\d?-|TB\d\d?-[\w-]{56}", re.ASCII)
_DASHES = re.compile("[\u2010-\u2015\u2212]")
_RECEIPT = re.compile(r'\{\s*["“]')
_LINK = re.compile(r"\s*(https?|file)://")

Item = TypeVar("Item")


class OrderInputs(Struct, frozen=True, kw_only=True):
    """`packs` is without the top-ups. `voided_after` is the packs opened by a void order."""

    seed: str
    phrase: str = ""
    rules: Rules
    packs: int
    top_ups: tuple[TopUpAt, ...] = ()
    wishes: tuple[str, ...] = ()
    start: Table = ()
    voided_after: int | None = None


def code_of(order: Order) -> str:
    """Raises NotNowError unless the order is sealed and over, since a code holds the seed."""
    if order.mode is Mode.MANUAL:
        raise NotNowError(tr("An order played with real bags has no code."))
    if not order.revealed_seed:
        raise NotNowError(tr("An order has no code until it is finished or voided."))
    inputs = OrderInputs(
        seed=order.revealed_seed,
        phrase=order.phrase,
        rules=order.rules,
        packs=order.first_packs,
        top_ups=tuple(order.top_ups),
        wishes=order.wishes,
        start=order.start,
        voided_after=order.state.opened if order.void else None,
    )
    return write_code(inputs)


def write_code(inputs: OrderInputs) -> str:
    """Raises BadInputError if the code would be too long, which takes hundreds of top-ups."""
    early_top_ups = sum(top_up.packs for top_up in inputs.top_ups if not top_up.after)
    deal = inputs.rules.deal_for(inputs.packs + early_top_ups)
    # Only a maximum needs version 2, so checking pages that are already hosted read all the rest.
    version = 1 if deal.maximum is None else 2
    for longest_name in (MAX_TEXT, _SHORT_NAME):
        fields = _fields(inputs, deal, longest_name)
        code = _wrap(version, bytes.fromhex(inputs.seed) + _pack(fields))
        if len(code) <= MAX_CODE:
            return code
    raise BadInputError(tr("This order has too many top-ups for a code. Send its receipt."))


def is_code(text: str) -> bool:
    """Whether `text` is meant as a code, or as a link that ends in # and a code."""
    text = text[:_MAX_MESSAGE]
    if _RECEIPT.search(text):
        return False
    return bool(_LINK.match(text) or _LIKE_A_CODE.search(_tidy(text)))


def read_code(text: str) -> OrderInputs:
    """Takes a code or a link, also broken over lines or inside a message.

    Raises BadInputError unless there is exactly one whole code.
    """
    if len(text) > _MAX_MESSAGE:
        raise BadInputError(tr("A code has at most {most:,} characters.", most=MAX_CODE))
    starts = [(int(each[1]), each[2]) for each in islice(_START.finditer(_tidy(text)), _MAX_TRIES)]
    found = dict(filter(None, (_read_from(version, data) for version, data in starts)))
    if len(found) > 1:
        several = tr("There are {n} codes here. Check one of them at a time:", n=len(found))
        raise BadInputError("\n".join((several, *found)))
    if found:
        return found.popitem()[1]
    if starts and all(version > VERSION for version, _ in starts):
        raise BadInputError(tr("The code is from a newer version of Turtlebox."))
    raise BadInputError(tr("The code is damaged or cut short. Scan or copy all of it again."))


def _tidy(text: str) -> str:
    """Without what keyboards, browsers and chat apps do to a code."""
    text = _DASHES.sub("-", unicodedata.normalize("NFKC", unquote(text)))
    return "".join(c for c in text if not c.isspace() and unicodedata.category(c) != "Cf")


def _read_from(version: int, data: str) -> tuple[str, OrderInputs] | None:
    """The code at the start of `data`. Its fields say where it ends, and its checksum agrees."""
    with suppress(ValueError):
        decoded = base64.urlsafe_b64decode(data + "A" * (-len(data) % 4))
        reader = _Reader(decoded, version)
        inputs = reader.inputs()
        code = _wrap(version, decoded[: reader.position])
        if 1 <= version <= VERSION and f"TB{version}-{data}".startswith(code):
            return code, inputs
    return None


def _wrap(version: int, body: bytes) -> str:
    checksum = hashlib.sha256(body).digest()[:_CHECKSUM_BYTES]
    return f"TB{version}-" + base64.urlsafe_b64encode(body + checksum).decode().rstrip("=")


# Writing. A field is a number, a text, a list (its length, then its items) or a tuple of fields.


def _pack(field: object) -> bytes:
    match field:
        case int() if field < 128:
            return bytes([field])
        case int():
            return bytes([128 | field & 127]) + _pack(field >> 7)
        case str():
            return _pack(len(field.encode())) + field.encode()
        case list():
            return _pack((len(field), *field))
    assert isinstance(field, Iterable)
    return b"".join(map(_pack, field))


def _optional(number: int | None) -> int:
    return 0 if number is None else number + 1


def _fields(inputs: OrderInputs, deal: Deal, longest_name: int) -> tuple[object, ...]:
    rules = inputs.rules
    places = {None: 0} | {colour.id: place for place, colour in enumerate(rules.colours, 1)}
    return (
        inputs.phrase,
        (not rules.has_table, rules.crossing_lines == "all", rules.family_pays_clear),
        tuple(getattr(rules.rewards, key) for key in _REWARDS),
        [_colour_fields(colour, longest_name) for colour in rules.colours],
        (deal.packs, deal.free_packs, deal.wishes, deal.minimum, _optional(deal.max_bonus)),
        () if deal.maximum is None else _optional(deal.maximum),
        [_prize_fields(prize, longest_name) for prize in rules.prizes],
        inputs.packs,
        [(top_up.after, top_up.packs) for top_up in inputs.top_ups],
        [places[wish] for wish in inputs.wishes],
        [places[turtle] for turtle in inputs.start],
        _optional(inputs.voided_after),
    )


def _colour_fields(colour: Colour, longest_name: int) -> tuple[object, ...]:
    look: tuple[object, ...] = (0, colour.name[:longest_name], int(colour.hex[1:], 16))
    if colour.id in _COLOURS and (colour.name, colour.hex) == (colour.id, BUILT_IN[colour.id].hex):
        look = (_COLOURS.index(colour.id) + 1,)
    return (look, colour.weight, _optional(colour.bonus if colour.hidden else None))


def _prize_fields(prize: Prize, longest_name: int) -> tuple[object, ...]:
    won_by = (_AWARDS.index(prize.award) + 1,) if prize.award else (0, prize.turtles)
    return (prize.name[:longest_name], won_by)


class _Reader:
    """Reads the fields in their order. Raises ValueError at one that is cut or out of range."""

    def __init__(self, body: bytes, version: int) -> None:
        self._body = BytesIO(body)
        self._version = version

    @property
    def position(self) -> int:
        return self._body.tell()

    def inputs(self) -> OrderInputs:
        seed, phrase, rules = self._bytes(SEED_BYTES).hex(), self._text(), self._rules()
        ids = [colour.id for colour in rules.colours]
        inputs = OrderInputs(
            seed=seed,
            phrase=phrase,
            rules=rules,
            packs=self._number(1, MAX_PACKS),
            top_ups=self._list(MAX_PACKS, self._top_up),
            wishes=self._list(limits.MAX_WISHES, lambda: ids[self._number(1, len(ids)) - 1]),
            start=self._list(limits.MAX_COLOURS, lambda: [None, *ids][self._number(0, len(ids))]),
            voided_after=self._optional(MAX_DRAWS),
        )
        if len(rules.table_colours) < limits.MIN_COLOURS:
            raise ValueError("too few colours")
        return inputs

    def _rules(self) -> Rules:
        no_table, all_lines, family_pays_clear = (self._number(0, 1) for _ in range(3))
        return Rules(
            name="",
            table="none" if no_table else "grid",
            crossing_lines="all" if all_lines else "first",
            family_pays_clear=bool(family_pays_clear),
            rewards=Rewards(**{key: self._number(0, limits.MAX_REWARD) for key in _REWARDS}),
            colours=_with_distinct_ids(self._list(limits.MAX_COLOURS, self._colour)),
            deals=() if (deal := self._deal()) == NO_DEAL else (deal,),
            prizes=self._list(limits.MAX_PRIZES, self._prize),
        )

    def _colour(self) -> Colour:
        if built_in := self._number(0, len(_COLOURS)):
            colour = Colour.built_in(_COLOURS[built_in - 1])
        else:
            name = drop_controls(self._text())
            colour = Colour(name, name, f"#{self._number(0, 0xFFFFFF):06x}")
        weight, bonus = self._number(1, limits.MAX_WEIGHT), self._optional(limits.MAX_REWARD)
        colour = replace(colour, weight=weight)
        return colour if bonus is None else replace(colour, hidden=True, bonus=bonus)

    def _deal(self) -> Deal:
        deal = Deal(
            packs=self._number(1, MAX_PACKS),
            free_packs=self._number(0, limits.MAX_FREE),
            wishes=self._number(1, limits.MAX_WISHES),
            minimum=self._number(0, limits.MAX_MINIMUM),
            max_bonus=self._optional(limits.MAX_CAP),
            maximum=self._optional(limits.MAX_MAXIMUM) if self._version > 1 else None,
        )
        least = max(deal.minimum, deal.packs + deal.free_packs)
        if deal.maximum is not None and deal.maximum < least:
            raise ValueError("a maximum below what the deal gives")
        return deal

    def _prize(self) -> Prize:
        name = drop_controls(self._text())
        if award := self._number(0, len(_AWARDS)):
            return Prize(name, award=AwardKind(_AWARDS[award - 1]))
        return Prize(name, turtles=self._number(1, limits.MAX_PRIZE_TURTLES))

    def _top_up(self) -> TopUpAt:
        return TopUpAt(self._number(0, MAX_DRAWS), self._number(1, MAX_PACKS))

    def _list(self, most: int, read: Callable[[], Item]) -> tuple[Item, ...]:
        return tuple(read() for _ in range(self._number(0, most)))

    def _text(self) -> str:
        return self._bytes(self._number(0, 4 * MAX_TEXT)).decode()

    def _optional(self, most: int) -> int | None:
        number = self._number(0, most + 1)
        return number - 1 if number else None

    def _number(self, least: int, most: int) -> int:
        number = 0
        for shift in (0, 7, 14, 21):
            [byte] = self._bytes(1)
            number |= (byte & 127) << shift
            if byte < 128:
                break
        if byte >= 128 or not least <= number <= most:
            raise ValueError("out of range")
        return number

    def _bytes(self, count: int) -> bytes:
        if len(data := self._body.read(count)) < count:
            raise ValueError("cut short")
        return data


def _with_distinct_ids(colours: Sequence[Colour]) -> tuple[Colour, ...]:
    """A code has only names. One that is empty, or shortened to another's, makes no id."""
    ids = [colour.id for colour in colours]
    return tuple(
        colour if colour.id and ids.count(colour.id) == 1 else replace(colour, id=f"\0{place}")
        for place, colour in enumerate(colours)
    )
