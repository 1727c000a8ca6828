"""Which column holds what. The names are data, in `resources/order-layouts.toml`."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

from turtlebox.common.disk import resource
from turtlebox.common.money import CURRENCIES
from turtlebox.common.text import fold, tr

_IGNORED = re.compile(r"[\s_*:.·-]")
_MONEY = r"[a-z]{0,2}[¥$€£฿₩₫]|rmb|" + "|".join(CURRENCIES).lower() + "|.?[元币円]"
_CURRENCY = re.compile(rf"\(({_MONEY})\)")
_UNIT = re.compile(
    rf"(?:\((?:{_MONEY}|件|个|包|必填|选填|可选|多选|单选|自动|optional|required)\))+$"
)
_NUMBERED = re.compile(r"^(?:第[一二三]个?|first|second|third|1st|2nd|3rd)|\(?[\d一二三]\)?$")
_ABOUT_WISHES = re.compile("(?:许愿|幸运|心愿)颜?色|(?:wish|lucky)colou?r")
_ABOUT_NOTES = re.compile("备注|留言|note|remark")
# In a shop's file these are the recipient's name, the seller's own note or the price of one.
_ONLY_IN_LISTS = frozenset(
    {"name", "姓名", "名字", "客户", "顾客", "备注", "价格", "price", "颜色"}
)


class Field(StrEnum):
    """What a column can hold. The values are keys in the layouts file and in the settings."""

    REF = "ref"
    BUYER = "buyer"
    PACKS = "packs"
    LUCKY = "lucky"
    AMOUNT = "amount"
    NOTE = "note"
    PRODUCT = "product"
    SPEC = "spec"
    QUANTITY = "quantity"
    STATUS = "status"
    REFUND = "refund"
    REFUNDED = "refunded"
    MAIN_REF = "main_ref"
    ACCOUNT = "account"
    CURRENCY = "currency"
    SHIPPING = "shipping"
    ITEMS = "items"
    PAID_AT = "paid_at"
    COURIER = "courier"
    TRACKING = "tracking"
    PAYMENT = "payment"

    @property
    def label(self) -> str:
        return {
            Field.REF: tr("Order ref"),
            Field.BUYER: tr("Buyer"),
            Field.PACKS: tr("Packs"),
            Field.LUCKY: tr("Wish"),
            Field.AMOUNT: tr("Amount"),
            Field.NOTE: tr("Buyer's note"),
            Field.PRODUCT: tr("Product"),
            Field.SPEC: tr("Spec"),
            Field.QUANTITY: tr("Quantity"),
            Field.STATUS: tr("Order status"),
            Field.REFUND: tr("Refund status"),
            Field.REFUNDED: tr("Amount refunded"),
            Field.MAIN_REF: tr("Main order ref"),
            Field.ACCOUNT: tr("Buyer's account id"),
            Field.CURRENCY: tr("Currency"),
            Field.SHIPPING: tr("Shipping status"),
            Field.ITEMS: tr("Products in the row"),
            Field.PAID_AT: tr("Time of payment"),
            Field.COURIER: tr("Courier"),
            Field.TRACKING: tr("Tracking number"),
            Field.PAYMENT: tr("Paid or not"),
        }[self]


Columns = dict[Field, int]
# For each header's signature, the operator's choice of column for a field: a name, or "" for none.
ChosenColumns = Mapping[str, Mapping[str, str]]


class ShopLayout(NamedTuple):
    """A shop's column names. The typed list's `name` is empty.

    `requires` is a column without which these names mean something else.
    """

    name: str
    names: Mapping[Field, Sequence[str]]
    requires: str

    def find(self, keys: Mapping[str, int]) -> Columns:
        if self.requires and self.requires not in keys:
            return {}
        return {
            field: next(keys[name] for name in names if name in keys)
            for field, names in self.names.items()
            if not keys.keys().isdisjoint(names)
        }


class _Vocabulary(NamedTuple):
    shops: list[ShopLayout]
    typed: ShopLayout
    shared: ShopLayout
    statuses: dict[str, str]
    private: re.Pattern[str]
    private_beside: list[str]
    about_refunds: re.Pattern[str]
    about_payment: re.Pattern[str]
    answers: dict[str, bool]


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A header or a status, for comparing."""
    return _UNIT.sub("", _IGNORED.sub("", fold(name)))


@cache
def _vocabulary() -> _Vocabulary:
    data = tomllib.loads(resource("order-layouts.toml").read_text(encoding="utf-8"))

    def layout(name: str, requires: str = "", **names: list[str]) -> ShopLayout:
        keys = {Field(field): [*map(key, each)] for field, each in names.items()}
        return ShopLayout(name, keys, key(requires))

    privacy = data["privacy"]
    paying, unless = ("|".join(data["payments"][name]) for name in ("words", "unless"))
    return _Vocabulary(
        shops=[layout(**each) for each in data["layouts"]],
        typed=layout(**data["typed"]),
        shared=layout("", **data["shared"]),
        statuses={key(word): kind for kind, words in data["statuses"].items() for word in words},
        private=re.compile("|".join([*privacy["words"], *map("^{}$".format, privacy["names"])])),
        private_beside=privacy["beside"],
        about_refunds=re.compile("|".join(data["refunds"]["words"])),
        about_payment=re.compile(f"(?!.*(?:{unless})).*(?:{paying})"),
        answers={
            key(word): name == "yes" for name, each in data["answers"].items() for word in each
        },
    )


def shop_names() -> list[str]:
    return list(dict.fromkeys(layout.name for layout in _vocabulary().shops))


def status_kind(status: str) -> str | None:
    """The name of the list in the layouts file that has this status."""
    return _vocabulary().statuses.get(key(status))


def is_about_payment(name: str) -> bool:
    return bool(_vocabulary().about_payment.match(key(name)))


def is_yes(cell: str) -> bool | None:
    """None for a cell that is neither a yes nor a no."""
    return _vocabulary().answers.get(key(cell).rstrip("\ufe0f"))


class Header:
    """A row of column names, and the layout that fits it best.

    `names` has the columns that may be read, which leaves out all about the recipient.
    `score` is the number of fields that were recognised. `other_refunds` are the columns that
    no field reads, though they are about refunds. `more_wishes` are further wish columns.
    `unsearched` are those in which a word such as 退款 says nothing new, or must not be read.
    `currency` is the one that the amount's column names, as in `Amount (USD)`.
    """

    def __init__(self, cells: Sequence[str], chosen: ChosenColumns) -> None:
        vocabulary = _vocabulary()
        keys = [key(cell) for cell in cells]
        private = {each for each in keys if vocabulary.private.search(each)}
        if private:
            private.update(vocabulary.private_beside)
        unnumbered = [_NUMBERED.sub("", each) for each in keys]
        readable = [
            at
            for at, each in enumerate(keys)
            if each and private.isdisjoint({each, unnumbered[at]})
        ]
        index = {names[at]: at for names in (unnumbered, keys) for at in reversed(readable)}
        wish_names = vocabulary.typed.names[Field.LUCKY]
        wishes = [
            at for at in readable if unnumbered[at] in wish_names or _ABOUT_WISHES.search(keys[at])
        ]
        self.names = {column: cells[column] for column in sorted(index.values())}
        self.signature = digest(sorted(set(keys) - {""}))

        shop = max(vocabulary.shops, key=lambda layout: len(layout.find(index)))
        in_shop, in_list = shop.find(index), vocabulary.typed.find(index)
        self.layout = shop if len(in_shop) >= max(len(in_list), 2) else vocabulary.typed
        # A shop renames columns, and a streamer adds some: any layout's name will do.
        columns: Columns = {}
        for layout in (self.layout, *vocabulary.shops, vocabulary.typed):
            for field, column in layout.find(index).items():
                misleads = layout is not self.layout and keys[column] in _ONLY_IN_LISTS
                if not (self.layout.name and misleads):
                    columns.setdefault(field, column)
        if self.layout.name:
            wishes = [at for at in wishes if keys[at] not in _ONLY_IN_LISTS]
        if wishes:
            columns.setdefault(Field.LUCKY, wishes[0])
        self.score = len(columns)
        columns = vocabulary.shared.find(index) | columns
        for column in readable:
            is_free = not self.layout.name and column not in columns.values()
            if is_free and is_about_payment(cells[column]):
                columns.setdefault(Field.PAYMENT, column)

        choices = chosen.get(self.signature, {})
        for field in Field:
            name = choices.get(field)
            if name is not None:
                columns.pop(field, None)
                if key(name) in index:
                    columns[field] = index[key(name)]
        self.columns = columns
        unread = () if Field.REFUND in choices else set(self.names) - set(columns.values())
        self.other_refunds = sorted(
            at for at in unread if vocabulary.about_refunds.search(keys[at])
        )
        self.more_wishes = [
            at for at in wishes if at not in columns.values() and Field.LUCKY not in choices
        ]
        self.unsearched = {
            at
            for at, each in enumerate(keys)
            if (each and at not in readable)
            or vocabulary.about_refunds.search(each)
            or at in (columns.get(Field.STATUS), columns.get(Field.PRODUCT))
            or (self.layout.name and not _ABOUT_NOTES.search(each))
        }
        named = Field.AMOUNT in columns and _CURRENCY.search(fold(cells[columns[Field.AMOUNT]]))
        self.currency = named[1] if named else ""
        self.chosen = chosen

    @property
    def is_own_table(self) -> bool:
        """Whether these are the columns of a seller's own table, and enough of them."""
        has_count = not self.columns.keys().isdisjoint({Field.PACKS, Field.QUANTITY})
        return has_count and Field.BUYER in self.columns and not self.layout.name


def second_table(cells: Sequence[str]) -> int | None:
    """The column where a row of names begins another table, beside the first."""
    typed = _vocabulary().typed.names
    names = [_NUMBERED.sub("", key(cell)) for cell in cells]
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
    return (
        min(starts) - lead
        if names[min(starts) - lead] == next(filter(None, names))
        else min(starts)
    )


def digest(texts: Iterable[str]) -> str:
    """A short name for some texts. It is stored, so it must not change."""
    return hashlib.sha256("\0".join([*texts, ""]).encode(errors="replace")).hexdigest()[:16]


def loose_digest(*texts: str) -> str:
    """A `digest` to which case, width and spacing make no difference."""
    return digest(["".join(fold(text).split()) for text in texts])
