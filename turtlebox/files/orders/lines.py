"""What becomes of one row, and why."""

from collections.abc import Callable
from enum import Enum, auto

from msgspec import Struct

from turtlebox.common.text import MAX_TEXT, tr
from turtlebox.game.play import MAX_PACKS


class Verdict(Enum):
    QUEUE = auto()
    LINK = auto()  # To an order that the operator typed.
    REVIEW = auto()
    SKIP = auto()


class Reason(Enum):
    # To skip
    UNPAID = auto()
    CLOSED = auto()
    SHIPPED = auto()
    REFUNDED = auto()
    IMPORTED = auto()
    REPEATED = auto()
    TOTAL = auto()
    NO_ORDER = auto()
    NOT_PACKS = auto()
    DECLINED = auto()
    # To review
    MISFIT = auto()
    STATUS = auto()
    AFTER_SALE = auto()
    CAME_BACK = auto()
    CONTRADICTED = auto()
    TYPED = auto()
    SAME_REF = auto()
    REF_TAKEN = auto()
    EARLIER_STREAM = auto()
    ROUNDED = auto()
    NO_REF = auto()
    BUYER = auto()
    SPEC = auto()
    QUANTITY = auto()
    PACKS = auto()
    AMOUNT = auto()
    # Beside a row that is queued or linked
    LINKED = auto()
    OVER_CAP = auto()
    CURRENCY = auto()
    ASK_WISH = auto()


class Line(Struct, gc=False):
    """A row as it was read. `orders` are those of the ledger that it is, or may be.

    `amount` None takes the price list's. `source` is what the ledger knows the row by.
    """

    row: int
    verdict: Verdict = Verdict.QUEUE
    reason: Reason | None = None
    detail: str = ""
    ref: str = ""
    buyer: str = ""
    packs: int | None = None
    lucky: str | None = None
    ask_wish: bool = False
    note: str = ""
    amount: int | None = None
    product: str = ""
    spec: str = ""
    source: str = ""
    orders: tuple[int, ...] = ()

    @property
    def why(self) -> str:
        """The reason, for people."""
        if self.reason is None:
            return ""
        number = self.orders[0] if self.orders else 0
        return _WORDS[self.reason](self.detail[:120], number)


class Answer(Struct, frozen=True):
    """The operator's decision on a row: to queue it as given here, to link it, or to skip it."""

    verdict: Verdict
    buyer: str = ""
    ref: str = ""
    packs: int = 0
    amount: int | None = None
    order: int = 0


_WORDS: dict[Reason, Callable[[str, int], str]] = {
    Reason.UNPAID: lambda text, _: tr("Not paid ({status})", status=text),
    Reason.CLOSED: lambda text, _: tr("Closed ({status})", status=text),
    Reason.SHIPPED: lambda text, _: tr("Already shipped ({status})", status=text),
    Reason.REFUNDED: lambda *_: tr("Refunded in the shop"),
    Reason.IMPORTED: lambda _, number: tr("Already imported as order #{number}", number=number),
    Reason.REPEATED: lambda text, _: tr("The same as row {row}", row=text),
    Reason.TOTAL: lambda *_: tr("A row of totals"),
    Reason.NO_ORDER: lambda *_: tr("The row holds no order"),
    Reason.NOT_PACKS: lambda text, _: tr("“{product}” is set to have no packs", product=text),
    Reason.DECLINED: lambda *_: tr("You chose to skip it"),
    Reason.MISFIT: lambda *_: tr("Its cells do not fit the columns; look for a stray comma"),
    Reason.STATUS: lambda text, _: (
        tr("Unknown status “{status}”", status=text) if text else tr("The status is empty")
    ),
    Reason.AFTER_SALE: lambda text, _: tr("A refund may be under way: “{status}”", status=text),
    Reason.CAME_BACK: lambda text, number: tr(
        "Now “{status}” in the shop, but it was queued as order #{number}",
        status=text,
        number=number,
    ),
    Reason.CONTRADICTED: lambda text, _: tr(
        "Row {row} has the same order as refunded or closed", row=text
    ),
    Reason.TYPED: lambda text, number: tr(
        "May be order #{number}, which was entered as “{typed}”", number=number, typed=text
    ),
    Reason.SAME_REF: lambda text, _: tr("Row {row} has the same ref, but differs", row=text),
    Reason.REF_TAKEN: lambda text, number: tr(
        "Order #{number} ({buyer}) already has this ref", number=number, buyer=text
    ),
    Reason.EARLIER_STREAM: lambda _, number: tr(
        "The same list was imported in an earlier stream, as order #{number}", number=number
    ),
    Reason.ROUNDED: lambda text, _: tr(
        "A spreadsheet has rounded the ref to {ref}; import the shop's own file", ref=text
    ),
    Reason.NO_REF: lambda *_: tr("The order ref is missing, or too long"),
    Reason.BUYER: lambda *_: tr(
        "The buyer's name is missing, or longer than {limit} characters", limit=MAX_TEXT
    ),
    Reason.SPEC: lambda text, _: tr("How many packs are in “{product}”?", product=text),
    Reason.QUANTITY: lambda text, _: (
        tr("The quantity “{text}” is not a whole number above 0", text=text)
        if text
        else tr("The quantity is missing")
    ),
    Reason.PACKS: lambda text, _: (
        tr("“{text}” is not a number of packs from 1 to {most}", text=text, most=f"{MAX_PACKS:,}")
        if text
        else tr("The number of packs is missing")
    ),
    Reason.AMOUNT: lambda text, _: tr("Cannot read the amount “{text}”", text=text),
    Reason.LINKED: lambda _, number: tr("Gives its ref to order #{number}", number=number),
    Reason.OVER_CAP: lambda *_: tr("Takes this buyer past the spending cap for one stream"),
    Reason.CURRENCY: lambda text, _: tr(
        "Written in another currency, but recorded as {currency}", currency=text
    ),
    Reason.ASK_WISH: lambda text, _: tr("Ask for the wish: “{note}”", note=text),
}
