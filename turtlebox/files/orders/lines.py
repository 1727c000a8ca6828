"""What becomes of one row, and why."""

from datetime import datetime
from enum import StrEnum, auto

from msgspec import Struct

from turtlebox.common.text import MAX_TEXT, Worded, tr, tr_later
from turtlebox.files.orders.sheet import BESIDE
from turtlebox.game.play import MAX_PACKS


class Verdict(StrEnum):
    QUEUE = auto()
    LINK = auto()  # To an order that has the row's whole ref, or that its line was before.
    REVIEW = auto()
    SKIP = auto()


class Reason(Worded):
    """`text` is a line's `detail`, and `number` its order. To do stores reasons: rename none."""

    # To skip
    UNPAID = auto(), tr_later("Not paid ({text})")
    CLOSED = auto(), tr_later("Closed ({text})")
    SHIPPED = auto(), tr_later("Already shipped ({text})")
    REFUNDED = auto(), tr_later("Refunded in the shop")
    IMPORTED = auto(), tr_later("Already imported as order #{number}")
    REPEATED = auto(), tr_later("The same as row {text}")
    TOTAL = auto(), tr_later("A row of totals")
    NO_ORDER = auto(), tr_later("The row holds no order")
    NOT_PACKS = auto(), tr_later("“{text}” is set to have no packs")
    DECLINED = auto(), tr_later("You chose to skip it")
    # To review
    COLUMN_MISMATCH = auto(), tr_later("Its cells do not fit the columns; look for a stray comma")
    PRIVATE = auto(), tr_later("Not shown, as it seems to hold a phone number or an address")
    UNCLEAR = auto(), "{text}".format
    MAYBE_EXAMPLE = auto(), tr_later("This may be an example or a notice, not an order")
    SAME_LINE = auto(), tr_later("An earlier line has the same number and words")
    ERROR_CELL = auto(), tr_later("A cell has an error ({text}), or a formula without its result")
    SEVERAL_ITEMS = auto(), tr_later("The row holds several products; enter its packs")
    STATUS = auto(), tr_later("Unknown status “{text}”")
    AFTER_SALE = auto(), tr_later("A refund may be under way: “{text}”")
    CANCELLED_AFTER_IMPORT = (
        auto(),
        tr_later("Refunded, closed or disputed in the shop, so order #{number} waits in To do"),
    )
    CONTRADICTED = auto(), tr_later("Row {text} has the same order as refunded or closed")
    TYPED = auto(), tr_later("May be order #{number}, which was entered as “{text}”")
    SAME_REF = auto(), tr_later("Row {text} has the same ref, but differs")
    REF_TAKEN = auto(), tr_later("Order #{number} ({text}) already has this ref")
    REF_KNOWN = (
        auto(),
        tr_later("This ref was imported as order #{number}, from a row that reads differently"),
    )
    OTHER_PACKS = (
        auto(),
        tr_later("This ref was imported as order #{number} with other packs: {text}"),
    )
    EARLIER_LIST = (
        auto(),
        tr_later("Order #{number}, from an earlier list, has the same buyer and packs"),
    )
    EARLIER_STREAM = (
        auto(),
        tr_later("The same list was imported in an earlier stream, as order #{number}"),
    )
    ROUNDED = (
        auto(),
        tr_later("A spreadsheet has rounded the ref to {text}; import the shop's own file"),
    )
    NO_REF = auto(), tr_later("The order ref is missing, or too long")
    BUYER = auto(), tr_later("The buyer's name is missing, or longer than {limit} characters")
    SPEC = auto(), tr_later("How many packs are in “{text}”?")
    QUANTITY = auto(), tr_later("The quantity “{text}” is not a whole number above 0")
    PACKS = auto(), tr_later("“{text}” is not a number of packs from 1 to {most}")
    AMOUNT = auto(), tr_later("Cannot read the amount “{text}”")
    CURRENCY = auto(), tr_later("“{text}” is in another currency. Enter what it was worth.")
    NOT_PAID = auto(), tr_later("The row says “{text}”")
    TABLES = auto(), tr_later("{text} packs: at one table or at several? The deal's terms differ.")
    EDITED = auto(), tr_later("Edited since it became order #{number}: {text}")
    REMOVED = auto(), tr_later("The line of order #{number} is no longer in the list")
    STRUCK = auto(), tr_later("The row is struck through in the spreadsheet")
    # Beside a row that is queued or linked
    LINKED = auto(), tr_later("Gives its ref to order #{number}")
    CHANGED = auto(), tr_later("Changes order #{number} to this")
    KEPT = auto(), tr_later("Order #{number} stays as it is")
    HIDDEN = auto(), tr_later("The row is hidden in the spreadsheet")
    NO_AMOUNT = auto(), tr_later("No amount paid was found, so the list price is taken")
    OVER_CAP = auto(), tr_later("Takes this buyer past the spending cap for one stream")
    ASK_WISH = auto(), tr_later("Ask for the wish: “{text}”")


_IF_BLANK = {
    Reason.STATUS: tr_later("The status is empty"),
    Reason.TYPED: tr_later("Waits in To do, to be matched or queued"),
    Reason.QUANTITY: tr_later("The quantity is missing"),
    Reason.PACKS: tr_later("The number of packs is missing"),
}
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

    def give(self, verdict: Verdict, reason: Reason, detail: str = "") -> "Line":
        self.verdict, self.reason, self.detail = verdict, reason, detail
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
            return self.namesake and tr("Goes in one parcel with {other}", other=self.namesake)
        number = self.orders[0] if self.orders else 0
        quoted = number if self.reason is Reason.TYPED else self.detail
        if self.reason in _IF_BLANK and not quoted:
            return _IF_BLANK[self.reason]()
        most = f"{MAX_PACKS:,}"
        return self.reason.words(text=self.detail[:120], number=number, limit=MAX_TEXT, most=most)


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
