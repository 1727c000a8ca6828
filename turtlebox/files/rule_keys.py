"""The keys of a rule set and what each allows, for rule files, receipts and the editor alike.

Every refusal names the key and what is allowed.
"""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import Any, NoReturn, TypeVar

import msgspec
from msgspec.structs import replace

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import MAX_TEXT, drop_controls, fold, tr
from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.colours import BUILT_IN, TEN_COLOURS, Colour
from turtlebox.game.play import MAX_PACKS
from turtlebox.game.rules import CLASSIC, Deal, Prize, Rules

_MAX_SHOWN = 72
_MAX_CLEANED = 1 << 20

Word = TypeVar("Word", bound=str)

FORMAT = 1
MAX_REWARD = 100
MAX_WEIGHT = 10_000
MIN_COLOURS = 2
MAX_COLOURS = 24
MAX_ID = 32
MAX_DEALS = MAX_PRIZES = 20
MAX_FREE = 100
MAX_WISHES = 3
MAX_MINIMUM = MAX_CAP = 10_000
MAX_MAXIMUM = MAX_PRIZE_TURTLES = 100_000

_TOP_KEYS = ("format", *Rules.__struct_fields__)
_ID = re.compile(rf"\w(?:[\w -]{{0,{MAX_ID - 2}}}\w)?")
_HEX = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})")

Item = TypeVar("Item")


def shown(value: object) -> str:
    """A value from a file, short and safe to put in a message."""
    if isinstance(value, int) and value.bit_length() > 64:  # Python will not print a huge one.
        return "…"
    try:
        text = ""
        for piece in json.JSONEncoder(ensure_ascii=False, default=str).iterencode(value):
            text += drop_controls(piece[: 2 * _MAX_SHOWN])
            if len(text) > _MAX_SHOWN:
                return f"{text[:_MAX_SHOWN]}…"
    except ValueError:
        return "…"
    return text


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a typo of."""
    return next(iter(get_close_matches(fold(word[:MAX_TEXT]), list(known), n=1)), None)


def with_hint(message: str, hint: str | None) -> str:
    return tr("{message} Did you mean {hint}?", message=message, hint=hint) if hint else message


def must_be(key: str, value: object, allowed: str) -> str:
    return tr("{key} must be {allowed}, not {value}.", key=key, allowed=allowed, value=shown(value))


def refuse(key: str, value: object, allowed: str) -> NoReturn:
    raise BadInputError(must_be(key, value, allowed))


class KeyReader:
    """One table of a file. `place` is its path, as in `colours[2]`; it is empty at the top."""

    def __init__(self, table: object, place: str = "") -> None:
        if not isinstance(table, dict):
            refuse(place, table, tr("a table of keys and values"))
        self.table: dict[str, Any] = table
        self.place = place

    def path(self, key: str) -> str:
        return f"{self.place}.{key}" if self.place else key

    def get(self, key: str, default: object = None) -> Any:
        return self.table.get(key, default)

    def whole(self, key: str, default: int | None, least: int, most: int) -> int:
        value = self.get(key, default)
        if type(value) is float and value.is_integer():
            value = int(value)
        if type(value) is not int or not least <= value <= most:
            allowed = tr("a whole number from {least} to {most:,}", least=least, most=most)
            if isinstance(value, str):
                allowed = tr("{allowed}, without quotes", allowed=allowed)
            refuse(self.path(key), value, allowed)
        return value

    def flag(self, key: str, default: bool | None) -> bool:
        value = self.get(key, default)
        if not isinstance(value, bool):
            refuse(self.path(key), value, tr("true or false, without quotes"))
        return value

    def text(self, key: str, default: str) -> str:
        """A name, cleaned as on entry. An empty one means the default."""
        value = self.get(key, default)
        if isinstance(value, str) and len(value) < _MAX_CLEANED:
            value = drop_controls(value).strip()
        if not isinstance(value, str) or len(value) > MAX_TEXT:
            allowed = tr("text in quotes, of at most {most} characters", most=MAX_TEXT)
            refuse(self.path(key), value, allowed)
        return value or default

    def choice(self, key: str, default: Word | None, words: Sequence[Word]) -> Word:
        value = self.get(key, default)
        for word in words:
            if isinstance(value, str) and fold(value[:MAX_TEXT]) == word:
                return word
        first = '", "'.join(words[:-1])
        refuse(self.path(key), value, tr('"{one}" or "{other}"', one=first, other=words[-1]))

    def tables(self, key: str, least: int, most: int) -> list["KeyReader"]:
        """The tables of a list such as [[colours]]. Their paths count from 1."""
        path, listed = self.path(key), self.get(key, ())
        if not isinstance(listed, list | tuple):
            refuse(path, listed, tr("a list, with each under its own [[{key}]]", key=key))
        if not least <= len(listed) <= most:
            refuse(path, len(listed), tr("{least} to {most} in number", least=least, most=most))
        return [KeyReader(table, f"{path}[{number}]") for number, table in enumerate(listed, 1)]


class UnknownKeyError(BadInputError):
    """A typo in a rule file, but in a receipt the sign of a newer version."""

    def __init__(self, message: str, key: str) -> None:
        super().__init__(message)
        self.key = key


def rules_from(table: object, path: str = "") -> Rules:
    """Rules from parsed keys, with the defaults filled in. Payback is not checked here.

    Raises BadInputError at the first mistake. Messages count the items of a list from 1.
    """
    fields = KeyReader(table, path)
    check_format(fields, FORMAT)
    _refuse_unknown(fields, _TOP_KEYS)
    return Rules(
        name=fields.text("name", CLASSIC.name),
        crossing_lines=fields.choice("crossing_lines", CLASSIC.crossing_lines, ("first", "all")),
        family_pays_clear=fields.flag("family_pays_clear", CLASSIC.family_pays_clear),
        rewards=_rewards(KeyReader(fields.get("rewards", {}), fields.path("rewards"))),
        colours=_colours(fields) if "colours" in fields.table else TEN_COLOURS,
        table=fields.choice("table", CLASSIC.table, ("grid", "none")),
        deals=_distinct(fields.tables("deals", 0, MAX_DEALS), _deal, "packs"),
        prizes=_distinct(fields.tables("prizes", 0, MAX_PRIZES), _prize, "name"),
    )


def keys_of(rules: Rules) -> dict[str, Any]:
    """`rules` as JSON values."""
    return msgspec.json.decode(msgspec.json.encode(rules), type=dict[str, Any])


def check_format(fields: KeyReader, known: int) -> None:
    found = fields.get("format", 1)
    if type(found) is int and found > known:
        raise BadInputError(
            tr("format is {found}: this needs a newer Turtlebox.", found=shown(found))
        )
    if isinstance(found, bool) or found not in range(1, known + 1):
        allowed = "/".join(map(str, range(1, known + 1)))
        if isinstance(found, str):
            allowed = tr("{allowed}, without quotes", allowed=allowed)
        refuse(fields.path("format"), found, allowed)


def _refuse_unknown(fields: KeyReader, known: tuple[str, ...]) -> None:
    key = next((key[:_MAX_SHOWN] for key in fields.table if key not in known), None)
    if key is None:
        return
    path = fields.path(drop_controls(key))
    message = tr(
        "{key} is not a known key. The keys here are: {keys}.", key=path, keys=", ".join(known)
    )
    # In TOML a key belongs to the heading above it, so a right key is easily in the wrong place.
    homes = {
        **dict.fromkeys(Deal.__struct_encode_fields__, tr("{key} under [[deals]]", key=key)),
        **dict.fromkeys(Prize.__struct_fields__, tr("{key} under [[prizes]]", key=key)),
        **dict.fromkeys(Colour.__struct_fields__, tr("{key} under [[colours]]", key=key)),
        **dict.fromkeys(Rewards.__struct_fields__, tr("{key} under [rewards]", key=key)),
        **dict.fromkeys(_TOP_KEYS, tr("{key} at the top, above every [heading]", key=key)),
    }
    raise UnknownKeyError(with_hint(message, homes.get(key) or nearest(key, known)), path)


def _rewards(fields: KeyReader) -> Rewards:
    keys = Rewards.__struct_fields__
    _refuse_unknown(fields, keys)
    return Rewards(
        *(fields.whole(key, getattr(CLASSIC.rewards, key), 0, MAX_REWARD) for key in keys)
    )


def _distinct(
    tables: list[KeyReader], read: Callable[[KeyReader], Item], key: str
) -> tuple[Item, ...]:
    """Reads each table. No two may have the same value of `key`."""
    items, places = [], dict[object, str]()
    for table in tables:
        items.append(item := read(table))
        value = getattr(item, key)
        if (earlier := places.setdefault(value, table.place)) != table.place:
            allowed = tr("different from that of {other}", other=earlier)
            refuse(table.path(key), value, allowed)
    return tuple(items)


def _deal(fields: KeyReader) -> Deal:
    _refuse_unknown(fields, Deal.__struct_encode_fields__)
    _require(fields, "packs", "10")
    capped = fields.get("max_bonus") is not None
    deal = Deal(
        packs=fields.whole("packs", None, 1, MAX_PACKS),
        free_packs=fields.whole("free", 0, 0, MAX_FREE),
        wishes=fields.whole("wishes", 1, 1, MAX_WISHES),
        minimum=fields.whole("minimum", 0, 0, MAX_MINIMUM),
        max_bonus=fields.whole("max_bonus", None, 0, MAX_CAP) if capped else None,
    )
    if fields.get("maximum") is None:
        return deal
    least = max(deal.minimum, deal.packs + deal.free_packs)
    return replace(deal, maximum=fields.whole("maximum", None, least, MAX_MAXIMUM))


def _prize(fields: KeyReader) -> Prize:
    _refuse_unknown(fields, Prize.__struct_fields__)
    _require(fields, "name", tr('"Big turtle"'))
    if not (name := fields.text("name", "")):
        refuse(fields.path("name"), name, tr("1 to {most} characters", most=MAX_TEXT))
    if (fields.get("award") is None) == (fields.get("turtles") is None):
        raise BadInputError(
            tr(
                '{key} needs either award, such as "family", or turtles, such as 30, but not both.',
                key=fields.place,
            )
        )
    if fields.get("award") is None:
        return Prize(name, turtles=fields.whole("turtles", None, 1, MAX_PRIZE_TURTLES))
    return Prize(name, award=fields.choice("award", None, list(AwardKind)))


def _require(fields: KeyReader, key: str, example: str) -> None:
    if key not in fields.table:
        path = fields.path(key)
        raise BadInputError(
            tr("{key} is missing. Give one, such as {example}.", key=path, example=example)
        )


def _colours(fields: KeyReader) -> tuple[Colour, ...]:
    colours: dict[str, Colour] = {}
    for table in fields.tables("colours", MIN_COLOURS, MAX_COLOURS):
        colour = _colour(table)
        for earlier_place, earlier in colours.items():
            if shared := colour.spellings & earlier.spellings:
                raise BadInputError(
                    tr(
                        "{one} and {other} are both called {name}. Each colour needs an id and "
                        "a name of its own.",
                        one=earlier_place,
                        other=table.place,
                        name=shown(min(shared)),
                    )
                )
        colours[table.place] = colour
    if sum(not colour.hidden for colour in colours.values()) < MIN_COLOURS:
        raise BadInputError(
            tr(
                "{key} needs at least {least} that are not hidden.",
                key=fields.path("colours"),
                least=MIN_COLOURS,
            )
        )
    return tuple(colours.values())


def _colour(fields: KeyReader) -> Colour:
    _refuse_unknown(fields, Colour.__struct_fields__)
    _require(fields, "id", '"red"')
    id = fields.text("id", "")
    if not _ID.fullmatch(id):
        allowed = tr('1 to {most} letters or digits, such as "red"', most=MAX_ID)
        refuse(fields.path("id"), id, allowed)
    if "hex" not in fields.table:  # Without a hex value, “Red” or “红色” can only mean red.
        id = next((colour.id for colour in TEN_COLOURS if fold(id) in colour.spellings), id)
    return Colour(
        id=id,
        name=fields.text("name", id),
        hex=_hex(fields, id),
        weight=fields.whole("weight", 1, 1, MAX_WEIGHT),
        hidden=fields.flag("hidden", False),
        bonus=fields.whole("bonus", 1, 0, MAX_REWARD),
    )


def _hex(fields: KeyReader, id: str) -> str:
    if "hex" not in fields.table:
        if id in BUILT_IN:
            return BUILT_IN[id].hex
        message = tr(
            '{key} is needed, such as "#d4af37", because {id} is not a built-in colour.',
            key=fields.path("hex"),
            id=shown(id),
        )
        raise BadInputError(with_hint(message, nearest(id, BUILT_IN)))
    value = fields.get("hex")
    found = _HEX.fullmatch(fold(value[:40])) if isinstance(value, str) else None
    if not found:
        refuse(fields.path("hex"), value, tr('a paint such as "#d4af37"'))
    return "#" + (found[1] if len(found[1]) == 6 else "".join(2 * digit for digit in found[1]))
