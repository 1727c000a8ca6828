"""Importing order files into the show, and what the operator has taught it about them."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, ClassVar, NamedTuple

from msgspec import Meta

from turtlebox.common.progress import Progress, between
from turtlebox.common.settings import Section, Settings
from turtlebox.control.purchases import Request
from turtlebox.control.settings import House
from turtlebox.files.orders.layouts import Field
from turtlebox.files.orders.lines import Answer, Line, Verdict
from turtlebox.files.orders.preview import Preview, Terms
from turtlebox.files.orders.table import Table, read_table
from turtlebox.files.orders.verdicts import preview_of
from turtlebox.game.entries import Edit
from turtlebox.game.play import MAX_PACKS
from turtlebox.ledger.store import Ledger

if TYPE_CHECKING:
    from turtlebox.control.controller import Show


class Imports(Section, frozen=True):
    """`columns` are `ChosenColumns`. `pack_counts` go by `product_key`; 0 is not packs."""

    key: ClassVar[str] = "imports"

    columns: dict[str, dict[str, str]] = {}  # noqa: RUF012 (msgspec copies it)
    pack_counts: dict[str, Annotated[int, Meta(ge=0, le=MAX_PACKS)]] = {}  # noqa: RUF012
    folder: str = ""


def remember_column(settings: Settings, signature: str, field: Field, name: str) -> None:
    """For files with this header, read `field` from the column `name`, or with "" from none."""
    columns = settings.get(Imports).columns
    chosen = {**columns.get(signature, {}), field.value: name}
    settings.update(Imports, columns={**columns, signature: chosen})


def forget_columns(settings: Settings, signature: str) -> None:
    columns = settings.get(Imports).columns
    settings.update(Imports, columns={key: columns[key] for key in columns if key != signature})


def remember_packs(settings: Settings, product: str, packs: int | None) -> None:
    """None goes back to the number in the spec."""
    counts = {key: n for key, n in settings.get(Imports).pack_counts.items() if key != product}
    settings.update(Imports, pack_counts=counts if packs is None else {**counts, product: packs})


def terms_of(settings: Settings) -> Terms:
    house = settings.get(House)
    return Terms(house.rules, house.prices, settings.get(Imports).pack_counts, house.spending_cap)


class Purchases(NamedTuple):
    """What `Show.buy_all` and `till.sell` take."""

    requests: list[Request]
    links: dict[int, Edit]


def purchases_of(preview: Preview) -> Purchases:
    requests = [
        Request(
            buyer=line.buyer,
            packs=line.packs or 0,
            lucky=line.lucky,
            ref=line.ref,
            amount=line.amount,
            note=line.note,
            ask_wish=line.ask_wish,
            source=line.source,
        )
        for line in preview.lines[Verdict.QUEUE]
    ]
    links = {
        line.orders[0]: Edit(ref=line.ref, source=line.source)
        for line in preview.lines[Verdict.LINK]
    }
    return Purchases(requests, links)


class Draft:
    """An import being prepared: its content, read once, and the operator's answers so far.

    `previewing` and `confirming` take what they need from the show, and return work for a Task.
    """

    def __init__(self, content: Callable[[], bytes | str], sheet: str = "") -> None:
        self.answers: dict[int, Answer] = {}
        self._content = cache(content)
        self._sheet = sheet
        self._table: Table | None = None

    def again(self, sheet: str | None = None) -> "Draft":
        """The same content to be read anew, with other columns or from another sheet."""
        return Draft(self._content, self._sheet if sheet is None else sheet)

    def answer(self, answers: Mapping[int, Answer | None]) -> None:
        """None takes a row's answer back."""
        self.answers = {row: each for row, each in {**self.answers, **answers}.items() if each}

    def previewing(self, show: "Show") -> Callable[[Progress], Preview]:
        folder, terms, answers = show.folder, terms_of(show.settings), self.answers
        columns = show.settings.get(Imports).columns

        def work(progress: Progress) -> Preview:
            table, read = self._table, 0.0
            if table is None:
                read = 0.5
                table = read_table(
                    self._content(), columns, between(progress, 0, read), self._sheet
                )
                self._table = table
            with Ledger.read(folder) as ledger:
                return preview_of(table, ledger, terms, answers, between(progress, read, 1))

        return work

    def confirming(self, show: "Show", seen: Preview) -> Callable[[Progress], Purchases | Preview]:
        """The purchases, if they are still those of `seen`; else the preview as it is now."""
        previewing = self.previewing(show)

        def work(progress: Progress) -> Purchases | Preview:
            fresh = previewing(progress)
            same = fresh.takings == seen.takings and all(
                _same(fresh.lines[verdict], seen.lines[verdict])
                for verdict in (Verdict.QUEUE, Verdict.LINK)
            )
            return purchases_of(fresh) if same else fresh

        return work


def _same(these: list[Line], those: list[Line]) -> bool:
    # Not `==` on the lists, which would keep the GUI thread waiting for the interpreter.
    return len(these) == len(those) and all(a == b for a, b in zip(these, those, strict=True))
