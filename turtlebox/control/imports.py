"""Importing order files, and the columns and pack counts that the operator chose for them."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Annotated, ClassVar

from msgspec import Meta

from turtlebox.common.progress import Progress, between, no_progress
from turtlebox.common.settings import Section, Settings
from turtlebox.control import purchases, shop_rows
from turtlebox.control.settings import SalesSettings
from turtlebox.control.task_runner import Task
from turtlebox.files.orders.duplicates import identity_in
from turtlebox.files.orders.layouts import Field
from turtlebox.files.orders.lines import Answer, Line, Reason, Verdict
from turtlebox.files.orders.preview import ImportContext, Preview
from turtlebox.files.orders.specs import product_key
from turtlebox.files.orders.table import OrderTable, read_table
from turtlebox.files.orders.verdicts import preview_of
from turtlebox.game.play import MAX_PACKS
from turtlebox.ledger import todo
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.todo import Kind

if TYPE_CHECKING:
    from turtlebox.control.controller import Controller


class ImportSettings(Section, frozen=True):
    """`columns` are `ChosenColumns`. `pack_counts` go by `product_key`; 0 is not packs.

    So do `own_tables`: whether each item is played as an order of its own, where that matters.
    """

    key: ClassVar[str] = "imports"

    columns: dict[str, dict[str, str]] = {}  # noqa: RUF012 (msgspec copies it)
    pack_counts: dict[str, Annotated[int, Meta(ge=0, le=MAX_PACKS)]] = {}  # noqa: RUF012
    own_tables: dict[str, bool] = {}  # noqa: RUF012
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
    """None goes back to the number in the spec, and forgets the answer about tables too."""
    stored = settings.get(ImportSettings)
    counts, tables = dict(stored.pack_counts), dict(stored.own_tables)
    if packs is None:
        counts.pop(product, None)
        tables.pop(product, None)
    else:
        counts[product] = packs
    settings.update(ImportSettings, pack_counts=counts, own_tables=tables)


def remember_tables(settings: Settings, line: Line, *, own_tables: bool) -> None:
    """For every row with this line's product and spec."""
    chosen = {product_key(line.product, line.spec): own_tables}
    settings.update(ImportSettings, own_tables=settings.get(ImportSettings).own_tables | chosen)


def terms_of(settings: Settings) -> ImportContext:
    sales_settings = settings.get(SalesSettings)
    return ImportContext(
        sales_settings.rules,
        sales_settings.prices,
        settings.get(ImportSettings).pack_counts,
        sales_settings.spending_cap,
        settings.get(ImportSettings).own_tables,
    )


def store(
    ledger: Ledger, terms: SalesSettings, preview: Preview, progress: Progress = no_progress
) -> None:
    """Do all that the preview says, or nothing. Rows that need a decision go to To do."""
    lines = preview.lines
    with ledger.transaction():
        for line in lines[Verdict.LINK]:
            if line.reason is Reason.LINKED:
                shop_rows.link(ledger, line, line.orders[0], terms.prices.currency)
            else:
                shop_rows.follow_list(ledger, line, terms.prices)
        for line in preview.refunds:
            shop_rows.hold_refunded(ledger, line)
        for line in preview.refunded_goods:
            shop_rows.take_goods_out(ledger, line)
        shop_rows.ship(ledger, preview.shipments)  # Before new orders can join those parcels.
        purchases.sell(ledger, terms, shop_rows.requests_of(lines[Verdict.QUEUE]), progress)
        _update_to_do(ledger, preview)


def start_storing(controller: "Controller", preview: Preview) -> Task:
    """`store`, off the GUI thread."""
    terms = controller.settings.require(SalesSettings)
    return controller.writer.write_in_background(
        lambda ledger, progress: store(ledger, terms, preview, progress)
    )


def _update_to_do(ledger: Ledger, preview: Preview) -> None:
    queued, skipped = preview.lines[Verdict.QUEUE], preview.lines[Verdict.SKIP]
    declined = [line for line in skipped if line.reason is Reason.DECLINED and line.source]
    # What is queued, or what the shop no longer wants sent, is no question any more.
    waiting = {question.key for question in todo.open_questions(ledger, Kind.ROW, Kind.GOODS)}
    settled = waiting & {identity_in(line.source) for line in queued + skipped + preview.refunds}
    todo.forget(ledger, Kind.ROW, settled)
    todo.forget(ledger, Kind.GOODS, settled - {identity_in(line.source) for line in preview.goods})
    # A row that she once skipped is here only because she has changed her mind.
    again = todo.answered_keys(ledger, Kind.ROW)
    again &= {identity_in(line.source) for line in queued + preview.to_do}
    todo.forget(ledger, Kind.ROW, again)
    for line in preview.to_do:
        shop_rows.ask_about(ledger, line)
    for line in preview.goods:
        shop_rows.ask_about(ledger, line, Kind.GOODS)
    if preview.table.shop:
        for line in declined:  # The next copy of the file must not queue it.
            shop_rows.ask_about(ledger, line)
            todo.answer(ledger, Kind.ROW, identity_in(line.source))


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

    def answer(self, row: int, answer: Answer | None) -> None:
        """None takes the row's answer back."""
        self.answers = {at: each for at, each in {**self.answers, row: answer}.items() if each}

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
    ) -> Callable[[Progress], tuple[Preview, bool]]:
        """The preview as it is now, and whether it still queues and links what `seen` did."""
        previewing = self.preview_work(controller)

        def work(progress: Progress) -> tuple[Preview, bool]:
            fresh = previewing(progress)
            return fresh, fresh.takings == seen.takings and all(
                _same(fresh.lines[verdict], seen.lines[verdict])
                for verdict in (Verdict.QUEUE, Verdict.LINK)
            )

        return work


def _same(these: list[Line], those: list[Line]) -> bool:
    # Not `==` on the lists, which would keep the GUI thread waiting for the GIL.
    return len(these) == len(those) and all(a == b for a, b in zip(these, those, strict=True))
