"""Which column holds what. The names are data, in `resources/order-layouts.toml`."""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from turtlebox.common.disk import resource
from turtlebox.common.text import fold, tr

_IGNORED = re.compile(r"[\s_*:.·-]")
_UNIT = re.compile(r"\((?:元|件|个|包|¥|\$|€|£|rmb|cny|usd|必填|选填|可选|optional|required)\)$")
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

    @property
    def label(self) -> str:
        return {
            Field.REF: tr("Order ref"),
            Field.BUYER: tr("Buyer"),
            Field.PACKS: tr("Packs"),
            Field.LUCKY: tr("Lucky colour"),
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
    return _Vocabulary(
        shops=[layout(**each) for each in data["layouts"]],
        typed=layout(**data["typed"]),
        shared=layout("", **data["shared"]),
        statuses={key(word): kind for kind, words in data["statuses"].items() for word in words},
        private=re.compile("|".join([*privacy["words"], *map("^{}$".format, privacy["names"])])),
        private_beside=privacy["beside"],
        about_refunds=re.compile("|".join(data["refunds"]["words"])),
    )


def shop_names() -> list[str]:
    return list(dict.fromkeys(layout.name for layout in _vocabulary().shops))


def status_kind(status: str) -> str | None:
    """The name of the list in the layouts file that has this status."""
    return _vocabulary().statuses.get(key(status))


class Header:
    """A row of column names, and the layout that fits it best.

    `names` has the columns that may be read, which leaves out all about the recipient.
    `score` is the number of fields that were recognised. `other_refunds` are the columns that
    no field reads, though they are about refunds.
    """

    def __init__(self, cells: Sequence[str], chosen: ChosenColumns) -> None:
        vocabulary = _vocabulary()
        keys = [key(cell) for cell in cells]
        private = {each for each in keys if vocabulary.private.search(each)}
        if private:
            private.update(vocabulary.private_beside)
        index = {each: keys.index(each) for each in keys if each and each not in private}
        self.names = {column: cells[column] for column in index.values()}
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
        self.score = len(columns)
        columns = vocabulary.shared.find(index) | columns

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


def digest(texts: Iterable[str]) -> str:
    """A short name for some texts. It is stored, so it must not change."""
    return hashlib.sha256(b"".join(map(_terminated, texts))).hexdigest()[:16]


def running_digests(texts: Iterable[str]) -> Iterator[str]:
    """The `digest` of the first text, of the first two, and so on."""
    state = hashlib.sha256()
    for text in texts:
        state.update(_terminated(text))
        yield state.hexdigest()[:16]


def _terminated(text: str) -> bytes:
    return text.encode(errors="replace") + b"\0"
