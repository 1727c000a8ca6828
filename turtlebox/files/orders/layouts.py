"""Which column holds what. The names are data, in `resources/order-layouts.toml`."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import auto
from functools import lru_cache

from turtlebox.common.disk import resource
from turtlebox.common.text import Worded, fold, tr_later
from turtlebox.files.orders.cells import MONEY, currency_in

_IGNORED = re.compile(r"[\s_*:.·-]")
_UNIT = re.compile(r"\((?:元|件|个|包|¥|\$|€|£|rmb|cny|usd|必填|选填|可选|optional|required)\)$")
# What may be added to a known name: 第二许愿色, 颜色2, 颜色(多选), Price $.
_ADDITION = re.compile(
    r"^(?:第[一二三]个?|first|second|third|1st|2nd|3rd)"
    rf"|(?:[(/]?(?:[\d一二三]|{MONEY}|[多单]选|自动|[件个包](?=\)))\)?){{1,2}}$"
)
# In a shop's file these are the recipient's name, the seller's own note or the price of one.
_ONLY_IN_LISTS = frozenset(
    {"name", "姓名", "名字", "客户", "顾客", "备注", "价格", "price", "颜色"}
)


class Field(Worded):
    """What a column can hold. The values are keys in the layouts file and in the settings."""

    REF = auto(), tr_later("Order ref")
    BUYER = auto(), tr_later("Buyer")
    PACKS = auto(), tr_later("Packs")
    LUCKY = auto(), tr_later("Wish")
    AMOUNT = auto(), tr_later("Amount")
    NOTE = auto(), tr_later("Buyer's note")
    PRODUCT = auto(), tr_later("Product")
    SPEC = auto(), tr_later("Spec")
    QUANTITY = auto(), tr_later("Quantity")
    STATUS = auto(), tr_later("Order status")
    REFUND = auto(), tr_later("Refund status")
    REFUNDED = auto(), tr_later("Amount refunded")
    MAIN_REF = auto(), tr_later("Main order ref")
    ACCOUNT = auto(), tr_later("Buyer's account id")
    CURRENCY = auto(), tr_later("Currency")
    SHIPPING = auto(), tr_later("Shipping status")
    ITEMS = auto(), tr_later("Products in the row")
    PAID_AT = auto(), tr_later("Time of payment")
    COURIER = auto(), tr_later("Courier")
    TRACKING = auto(), tr_later("Tracking number")
    PAYMENT = auto(), tr_later("Paid or not")


Columns = dict[Field, int]
# For each header's signature, the operator's choice of column for a field: a name, or "" for none.
ChosenColumns = Mapping[str, Mapping[str, str]]


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A header or a status, for comparing. Headers' signatures depend on its exact form."""
    return _UNIT.sub("", _IGNORED.sub("", fold(name)))


class ShopLayout:
    """A shop's column names. The typed list's `name` is empty.

    `requires` is a column without which these names mean something else.
    """

    def __init__(self, name: str = "", requires: str = "", **names: list[str]) -> None:
        self.name, self._requires = name, key(requires)
        self.names = {Field(field): [*map(key, each)] for field, each in names.items()}
        self._best_last = [(f, each) for f in self.names for each in reversed(self.names[f])]

    def find(self, keys: Mapping[str, int]) -> Columns:
        if self._requires and self._requires not in keys:
            return {}
        return {field: keys[name] for field, name in self._best_last if name in keys}


_DATA = tomllib.loads(resource("order-layouts.toml").read_text(encoding="utf-8"))
_SHOPS = [ShopLayout(**each) for each in _DATA["layouts"]]
_TYPED, _SHARED = ShopLayout(**_DATA["typed"]), ShopLayout(**_DATA["shared"])
_STATUSES = {key(word): kind for kind, words in _DATA["statuses"].items() for word in words}
_ANSWERS = {key(word): kind == "yes" for kind, words in _DATA["answers"].items() for word in words}
_ABOUT = {name: re.compile("|".join(words)) for name, words in _DATA["about"].items()}


def shop_names() -> list[str]:
    return list(dict.fromkeys(layout.name for layout in _SHOPS))


def status_kind(status: str) -> str | None:
    """The name of the list in the layouts file that has this status."""
    return _STATUSES.get(key(status))


def is_about(topic: str, name: str) -> bool:
    """Whether a column's name has a word of that list in the layouts file."""
    return bool(_ABOUT[topic].search(key(name)))


def is_about_payment(name: str) -> bool:
    return is_about("payment", name) and not is_about("details_of_payment", name)


def is_yes(cell: str) -> bool | None:
    """None for a cell that is neither a yes nor a no."""
    return _ANSWERS.get(key(cell).rstrip("\ufe0f"))


class Header:
    """A row of column names, and the layout that fits it best.

    `names` has the columns that may be read, which leaves out all about the recipient.
    `score` is the number of fields that were recognised. `other_refunds` are the columns that
    no field reads, though they are about refunds. `more_wishes` are further wish columns.
    `unsearched` are those in which a word such as 退款 says nothing new, or must not be read.
    `currency` is the one that the amount's column names, as in `Amount (USD)`.
    """

    def __init__(self, cells: Sequence[str], chosen: ChosenColumns) -> None:
        keys = [key(cell) for cell in cells]
        bare = [_ADDITION.sub("", each) for each in keys]
        private = {at for at, each in enumerate(cells) if is_about("recipient", each)}
        if private:
            private |= {at for at, each in enumerate(bare) if is_about("beside_recipient", each)}
        readable = [at for at, each in enumerate(keys) if each and at not in private]
        index = {names[at]: at for names in (bare, keys) for at in reversed(readable)}
        self.chosen = chosen
        self.names = {column: cells[column] for column in sorted(index.values())}
        self.signature = digest(sorted(set(keys) - {""}))

        shop = max(_SHOPS, key=lambda layout: len(layout.find(index)))
        self.layout = shop if len(shop.find(index)) >= max(len(_TYPED.find(index)), 2) else _TYPED
        misleading = _ONLY_IN_LISTS if self.layout.name else ()
        wishes = [
            at
            for at in readable
            if bare[at] in _TYPED.names[Field.LUCKY] or is_about("wishes", cells[at])
            if keys[at] not in misleading
        ]
        # A shop renames columns, and a streamer adds some: any layout's name will do.
        columns = self.layout.find(index)
        for layout in (*_SHOPS, _TYPED):
            for field, at in layout.find(index).items():
                if keys[at] not in misleading:
                    columns.setdefault(field, at)
        if wishes:
            columns.setdefault(Field.LUCKY, wishes[0])
        self.score = len(columns)
        self.columns = columns = _SHARED.find(index) | columns
        for at in () if self.layout.name else readable:
            if at not in columns.values() and is_about_payment(cells[at]):
                columns.setdefault(Field.PAYMENT, at)

        choices = chosen.get(self.signature, {})
        for field in filter(choices.__contains__, Field):
            columns.pop(field, None)
            if key(choices[field]) in index:
                columns[field] = index[key(choices[field])]
        unread = [at for at in readable if at not in columns.values()]
        refunds = {at for at in readable if is_about("refunds", cells[at])}
        self.other_refunds = [at for at in unread if at in refunds and Field.REFUND not in choices]
        self.more_wishes = [at for at in unread if at in wishes and Field.LUCKY not in choices]
        self.unsearched = {*private, *refunds, *map(columns.get, (Field.STATUS, Field.PRODUCT))}
        if self.layout.name:
            self.unsearched |= {at for at, each in enumerate(cells) if not is_about("notes", each)}
        self.currency = currency_in(cells[columns[Field.AMOUNT]]) if Field.AMOUNT in columns else ""

    @property
    def is_own_table(self) -> bool:
        """Whether these are the columns of a seller's own table, and enough of them."""
        has_count = not self.columns.keys().isdisjoint({Field.PACKS, Field.QUANTITY})
        return has_count and Field.BUYER in self.columns and not self.layout.name


def second_table(cells: Sequence[str]) -> int | None:
    """The column where a row of names begins another table, beside the first."""
    typed = _TYPED.names
    names = [_ADDITION.sub("", key(cell)) for cell in cells]
    buyers = [at for at, name in enumerate(names) if name in typed[Field.BUYER]]
    counts = [
        at for at, name in enumerate(names) if name in (*typed[Field.PACKS], *typed[Field.QUANTITY])
    ]
    if len(buyers) < 2 or len(counts) < 2:
        return None
    first_end = max(buyers[0], counts[0])
    starts = [next((at for at in each if at > first_end), 0) for each in (buyers, counts)]
    if not all(starts):
        return None
    # It begins as far before its name and count as the first does, with a column such as 序号.
    lead = sum(map(bool, names[: min(buyers[0], counts[0])]))
    start = min(starts)
    return start - lead if names[start - lead] == next(filter(None, names)) else start


def digest(texts: Iterable[str]) -> str:
    """A short name for some texts. It is stored, so it must not change."""
    return hashlib.sha256("\0".join([*texts, ""]).encode(errors="replace")).hexdigest()[:16]


def running_digests(texts: Iterable[str]) -> Iterator[str]:
    """The `digest` of the first text, of the first two, and so on."""
    state = hashlib.sha256()
    for text in texts:
        state.update(f"{text}\0".encode(errors="replace"))
        yield state.hexdigest()[:16]


def loose_digest(*texts: str) -> str:
    """A `digest` to which case, width and spacing make no difference."""
    return digest(["".join(fold(text).split()) for text in texts])
