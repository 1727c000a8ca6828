"""What becomes of one row, and why."""

from collections.abc import Callable
from datetime import datetime
from enum import StrEnum, auto

from msgspec import Struct

from turtlebox.common.text import MAX_TEXT, tr
from turtlebox.files.orders.sheet import BESIDE
from turtlebox.game.play import MAX_PACKS


class Verdict(StrEnum):
    QUEUE = auto()
    LINK = auto()  # To an order that has the row's whole ref, or that its line was before.
    REVIEW = auto()
    SKIP = auto()


class Reason(StrEnum):
    """To do stores rows with their reasons, so rename none."""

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
    COLUMN_MISMATCH = auto()
    PRIVATE = auto()
    UNCLEAR = auto()
    MAYBE_EXAMPLE = auto()
    SAME_LINE = auto()
    ERROR_CELL = auto()
    SEVERAL_ITEMS = auto()
    STATUS = auto()
    AFTER_SALE = auto()
    CANCELLED_AFTER_IMPORT = auto()
    CONTRADICTED = auto()
    TYPED = auto()
    SAME_REF = auto()
    REF_TAKEN = auto()
    REF_KNOWN = auto()
    OTHER_PACKS = auto()
    EARLIER_LIST = auto()
    EARLIER_STREAM = auto()
    ROUNDED = auto()
    NO_REF = auto()
    BUYER = auto()
    SPEC = auto()
    QUANTITY = auto()
    PACKS = auto()
    AMOUNT = auto()
    CURRENCY = auto()
    NOT_PAID = auto()
    TABLES = auto()
    EDITED = auto()
    REMOVED = auto()
    # Beside a row that is queued or linked
    LINKED = auto()
    CHANGED = auto()
    KEPT = auto()
    HIDDEN = auto()
    NO_AMOUNT = auto()
    OVER_CAP = auto()
    ASK_WISH = auto()


# What a shop says of an order whose money has gone back, or may.
CANCELLED = (Reason.REFUNDED, Reason.CLOSED, Reason.AFTER_SALE)


class Line(Struct, gc=False, omit_defaults=True):
    """A row as it was read. `orders` are those of the ledger that it is, or may be.

    `amount` None takes the price list's. `source` is what the ledger knows the row by.
    `namesake` is the order, or else the row, of this stream whose parcel the name would join.
    `state` is what the file has against queueing the row, such as `REFUNDED` or `SHIPPED`. It
    stays when the row gets another `reason`, such as `IMPORTED`. To do and links store lines as
    JSON, so rename no field.
    """

    row: int
    verdict: Verdict = Verdict.QUEUE
    reason: Reason | None = None
    detail: str = ""
    ref: str = ""
    buyer: str = ""
    packs: int | None = None
    wishes: tuple[str, ...] = ()
    ask_wish: bool = False
    note: str = ""
    amount: int | None = None
    product: str = ""
    spec: str = ""
    source: str = ""
    orders: tuple[int, ...] = ()
    account: str = ""
    namesake: str = ""
    other_buyer: bool = False
    state: Reason | None = None
    main_ref: str = ""
    quantity: int = 1
    paid_at: datetime | None = None
    courier: str = ""
    tracking: str = ""
    tables: int = 1  # The packs and the amount are split into so many orders.

    @property
    def shown_row(self) -> int:
        """As a spreadsheet numbers it; 0 for a line that was removed."""
        return max(self.row, 0) % BESIDE

    @property
    def goods(self) -> str:
        return f"{self.product} {self.spec}".strip()

    def take(self, answer: "Answer") -> "Line":
        """Becomes what the operator has made of it."""
        self.buyer, self.ref, self.other_buyer = answer.buyer, answer.ref, answer.other_buyer
        self.packs, self.amount, self.tables = answer.packs, answer.amount, answer.tables
        self.wishes, self.ask_wish = answer.wishes, self.ask_wish and not answer.wishes
        self.reason = None
        return self

    def refund_key(self, number: int) -> str:
        """What To do knows the question by. A refund after a dispute is a new question."""
        return f"{number}:{self.ref}:{self.state is Reason.AFTER_SALE:d}"

    @property
    def why(self) -> str:
        """The reason, for people."""
        if self.reason is None and self.tables > 1:
            return tr("Played as {count} orders", count=self.tables)
        if self.reason is None:
            return (
                tr("Goes in one parcel with {other}", other=self.namesake) if self.namesake else ""
            )
        number = self.orders[0] if self.orders else 0
        return _WORDS[self.reason](self.detail[:120], number)


class Answer(Struct, frozen=True):
    """The operator's decision on a row: queue it as given here, leave it to To do, or skip it.

    `LINK` is for an edited or removed line. Its order takes the `packs`, or without them stays.
    """

    verdict: Verdict
    buyer: str = ""
    ref: str = ""
    packs: int = 0
    amount: int | None = None
    wishes: tuple[str, ...] = ()
    other_buyer: bool = False  # Not the one who has the same name.
    tables: int = 1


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
    Reason.COLUMN_MISMATCH: lambda *_: tr(
        "Its cells do not fit the columns; look for a stray comma"
    ),
    Reason.UNCLEAR: lambda text, _: text,
    Reason.MAYBE_EXAMPLE: lambda *_: tr("This may be an example or a notice, not an order"),
    Reason.SAME_LINE: lambda *_: tr("An earlier line has the same number and words"),
    Reason.PRIVATE: lambda *_: tr("Not shown, as it seems to hold a phone number or an address"),
    Reason.ERROR_CELL: lambda text, _: tr(
        "A cell has an error ({error}), or a formula without its result", error=text
    ),
    Reason.SEVERAL_ITEMS: lambda *_: tr("The row holds several products; enter its packs"),
    Reason.REF_KNOWN: lambda _, number: tr(
        "This ref was imported as order #{number}, from a row that reads differently", number=number
    ),
    Reason.OTHER_PACKS: lambda text, number: tr(
        "This ref was imported as order #{number} with other packs: {packs}",
        number=number,
        packs=text,
    ),
    Reason.EARLIER_LIST: lambda _, number: tr(
        "Order #{number}, from an earlier list, has the same buyer and packs", number=number
    ),
    Reason.HIDDEN: lambda *_: tr("The row is hidden in the spreadsheet"),
    Reason.NO_AMOUNT: lambda *_: tr("No amount paid was found, so the list price is taken"),
    Reason.STATUS: lambda text, _: (
        tr("Unknown status “{status}”", status=text) if text else tr("The status is empty")
    ),
    Reason.AFTER_SALE: lambda text, _: tr("A refund may be under way: “{status}”", status=text),
    Reason.CANCELLED_AFTER_IMPORT: lambda _, number: tr(
        "Refunded, closed or disputed in the shop, so order #{number} waits in To do", number=number
    ),
    Reason.CONTRADICTED: lambda text, _: tr(
        "Row {row} has the same order as refunded or closed", row=text
    ),
    Reason.TYPED: lambda text, number: (
        tr("May be order #{number}, which was entered as “{typed}”", number=number, typed=text)
        if number
        else tr("Waits in To do, to be matched or queued")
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
        "“{amount}” is in another currency. Enter what it was worth.", amount=text
    ),
    Reason.NOT_PAID: lambda text, _: tr("The row says “{words}”", words=text),
    Reason.TABLES: lambda text, _: tr(
        "{deals} packs: at one table or at several? The deal's terms differ.", deals=text
    ),
    Reason.EDITED: lambda text, number: tr(
        "Edited since it became order #{number}: {change}", number=number, change=text
    ),
    Reason.REMOVED: lambda _, number: tr(
        "The line of order #{number} is no longer in the list", number=number
    ),
    Reason.CHANGED: lambda _, number: tr("Changes order #{number} to this", number=number),
    Reason.KEPT: lambda _, number: tr("Order #{number} stays as it is", number=number),
    Reason.ASK_WISH: lambda text, _: tr("Ask for the wish: “{note}”", note=text),
}
