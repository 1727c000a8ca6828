"""Importing order files, and the columns and pack counts that the operator chose for them."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, ClassVar, NamedTuple

from msgspec import UNSET, Meta

from turtlebox.common.progress import Progress, between
from turtlebox.common.settings import Section, Settings
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import SalesSettings
from turtlebox.files.orders.layouts import Field
from turtlebox.files.orders.lines import Answer, Line, Verdict
from turtlebox.files.orders.preview import ImportContext, Preview
from turtlebox.files.orders.table import OrderTable, read_table
from turtlebox.files.orders.verdicts import preview_of
from turtlebox.game.entries import Edit
from turtlebox.game.play import MAX_PACKS
from turtlebox.ledger.store import Ledger

if TYPE_CHECKING:
    from turtlebox.control.controller import Controller


class ImportSettings(Section, frozen=True):
    """`columns` are `ChosenColumns`. `pack_counts` go by `product_key`; 0 is not packs."""

    key: ClassVar[str] = "imports"

    columns: dict[str, dict[str, str]] = {}  # noqa: RUF012 (msgspec copies it)
    pack_counts: dict[str, Annotated[int, Meta(ge=0, le=MAX_PACKS)]] = {}  # noqa: RUF012
    folder: str = ""


def remember_column(settings: Settings, signature: str, field: Field, name: str) -> None:
    """For files with this header, read `field` from the column `name`, or with "" from none."""
    columns = settings.get(ImportSettings).columns
    chosen = {**columns.get(signature, {}), field.value: name}
    settings.update(ImportSettings, columns={**columns, signature: chosen})


def forget_columns(settings: Settings, signature: str) -> None:
    columns = settings.get(ImportSettings).columns
    settings.update(
        ImportSettings, columns={key: columns[key] for key in columns if key != signature}
    )


def remember_packs(settings: Settings, product: str, packs: int | None) -> None:
    """None goes back to the number in the spec."""
    counts = {
        key: n for key, n in settings.get(ImportSettings).pack_counts.items() if key != product
    }
    settings.update(
        ImportSettings, pack_counts=counts if packs is None else {**counts, product: packs}
    )


def terms_of(settings: Settings) -> ImportContext:
    sales_settings = settings.get(SalesSettings)
    return ImportContext(
        sales_settings.rules,
        sales_settings.prices,
        settings.get(ImportSettings).pack_counts,
        sales_settings.spending_cap,
    )


class Purchases(NamedTuple):
    """What `Sales.buy_all` and `purchases.sell` take."""

    requests: list[PurchaseRequest]
    links: dict[int, Edit]


def purchases_of(preview: Preview) -> Purchases:
    requests = [
        PurchaseRequest(
            buyer=line.buyer,
            packs=line.packs or 0,
            wishes=line.wishes,
            ref=line.ref,
            amount=line.amount,
            note=line.note,
            ask_wish=line.ask_wish,
            source=line.source,
            account="" if line.other_buyer else line.account,
            other_buyer=line.other_buyer,
        )
        for line in preview.lines[Verdict.QUEUE]
    ]
    links = {
        line.orders[0]: Edit(
            ref=line.ref, source=line.source, amount=UNSET if line.amount is None else line.amount
        )
        for line in preview.lines[Verdict.LINK]
    }
    return Purchases(requests, links)


class Draft:
    """An import being prepared: its content, read once, and the operator's answers so far.

    `preview_work` and `confirm_work` read the controller at once, and return work for a Task.
    """

    def __init__(
        self, content: Callable[[], bytes | str], sheet: str = "", encoding: str = ""
    ) -> None:
        self.answers: dict[int, Answer] = {}
        self._content = cache(content)
        self._sheet = sheet
        self._encoding = encoding
        self._table: OrderTable | None = None

    def reread(self, *, sheet: str = "", encoding: str = "") -> "Draft":
        """A new draft of the same content, with other columns, sheet or encoding."""
        return Draft(self._content, sheet or self._sheet, encoding or self._encoding)

    def answer(self, answers: Mapping[int, Answer | None]) -> None:
        """None takes a row's answer back."""
        self.answers = {row: each for row, each in {**self.answers, **answers}.items() if each}

    def preview_work(self, controller: "Controller") -> Callable[[Progress], Preview]:
        folder, terms, answers = controller.folder, terms_of(controller.settings), self.answers
        columns = controller.settings.get(ImportSettings).columns

        def work(progress: Progress) -> Preview:
            table, read = self._table, 0.0
            if table is None:
                read = 0.5
                reading = between(progress, 0, read)
                table = read_table(self._content(), columns, reading, self._sheet, self._encoding)
                self._table = table
            with Ledger.read(folder) as ledger:
                return preview_of(table, ledger, terms, answers, between(progress, read, 1))

        return work

    def confirm_work(
        self, controller: "Controller", seen: Preview
    ) -> Callable[[Progress], Purchases | Preview]:
        """The purchases, if they are still those of `seen`; else the preview as it is now."""
        previewing = self.preview_work(controller)

        def work(progress: Progress) -> Purchases | Preview:
            fresh = previewing(progress)
            same = fresh.takings == seen.takings and all(
                _same(fresh.lines[verdict], seen.lines[verdict])
                for verdict in (Verdict.QUEUE, Verdict.LINK)
            )
            return purchases_of(fresh) if same else fresh

        return work


def _same(these: list[Line], those: list[Line]) -> bool:
    # Not `==` on the lists, which would keep the GUI thread waiting for the GIL.
    return len(these) == len(those) and all(a == b for a, b in zip(these, those, strict=True))
