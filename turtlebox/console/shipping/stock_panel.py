"""Stock: what is left of each colour and prize, and entering deliveries and recounts."""

from functools import partial

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import UNKNOWN, joined
from turtlebox.common.text import fold, tr
from turtlebox.console.widgets.basic import RIGHT, SPACE, Note, card, row
from turtlebox.console.widgets.controls import button
from turtlebox.console.widgets.icons import icon, turtle_icon
from turtlebox.console.widgets.style import tones
from turtlebox.console.widgets.table import Heading, ListTable
from turtlebox.console.window.host import Host
from turtlebox.control.live_query import LiveQuery
from turtlebox.control.stock import StockLine, enter_stock, stock_query
from turtlebox.ledger.stock import MAX_COUNT, StockChange, StockEntry, StockItem, stock_entries

_REFRESH_MS = 1000


class StockPanel(QWidget):
    """Follows play, without disturbing the numbers that are being typed."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._controller = host.controller
        self.fields: dict[StockItem, QLineEdit] = {}
        self.table = ListTable[StockLine](tr("Stock"), role="padded")
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        empty = tr("Nothing has been entered yet.")
        self.entries = ListTable[StockEntry](tr("Deliveries and recounts"), empty, "padded")
        for table in (self.table, self.entries):
            table.setSelectionMode(ListTable.SelectionMode.NoSelection)
        deliver = partial(self._enter, StockChange.DELIVERY)
        recount = partial(self._enter, StockChange.RECOUNT)
        self.delivery = button(tr("Add as a delivery"), deliver, icon_name="plus")
        self.recount = button(tr("Save as a recount"), recount, icon_name="check")
        about = tr(
            "Type how many arrived, or how many you count, including those that are owed but not "
            "yet marked as shipped. Turtles in real bags are not stock. Stock never changes the "
            "odds."
        )
        stock = card(self.table, row((Note(about), 1), self.delivery, self.recount))
        entries = card(self.entries, title=self.entries.accessibleName())
        self.setLayout(row((stock, 7), (entries, 3), gap=SPACE))
        self.live = LiveQuery(host.controller, self, self._present, interval_ms=_REFRESH_MS)
        host.controller.settings.changed.connect(self._load)
        self._enable()
        self._load()

    def _load(self) -> None:
        self.live.watch(stock_query(self._controller.settings))

    def _present(self, lines: list[StockLine]) -> None:
        if [line.item for line in lines] == list(self.fields):
            self.table.list.items = lines
            self.table.viewport().update()
        else:
            self._add_rows(lines)
        names = {line.item: line.label for line in lines}
        headings: list[Heading[StockEntry]] = [
            Heading(tr("Date"), 4, lambda entry: f"{entry.at:%m-%d}"),
            Heading(tr("Item"), 6, lambda e: names.get(e.item, e.item.name), grows=True),
            Heading(tr("Entry"), 10, _entry_text, grows=True),
        ]
        self.entries.fill(headings, stock_entries(self._controller.shown_ledger))

    def _add_rows(self, lines: list[StockLine]) -> None:
        typed = {item: field.text() for item, field in self.fields.items()}
        headings, self.fields = _headings(), {}
        self.table.fill(headings, lines)
        for place, line in enumerate(lines):
            field = self.fields[line.item] = QLineEdit(typed.get(line.item, ""), maxLength=12)
            field.setAlignment(RIGHT)
            field.setAccessibleName(line.label)
            field.textChanged.connect(self._enable)
            field.returnPressed.connect(self.focusNextChild)
            self.table.setIndexWidget(self.table.list.index(place, len(headings) - 1), field)

    def _enable(self) -> None:
        for each in (self.delivery, self.recount):
            each.setEnabled(any(field.text().strip() for field in self.fields.values()))

    def _enter(self, kind: StockChange) -> None:
        typed = {item: field for item, field in self.fields.items() if field.text().strip()}
        enter_stock(self._controller, kind, {item: _count(typed[item]) for item in typed})
        for field in typed.values():
            field.clear()
        self._load()


def _entry_text(entry: StockEntry) -> str:
    if entry.kind is StockChange.DELIVERY:
        return f"{entry.change:+,}"
    return f"{entry.kind.label} {entry.entered:,} ({entry.change:+,})"


def _count(field: QLineEdit) -> int:
    """Also reads full-width digits and thousands separators."""
    digits = fold(field.text()).replace(",", "")
    if not digits.isdecimal() or int(digits) > MAX_COUNT:
        field.setFocus()
        rule = tr("A count is a whole number from 0 to {most:,}.", most=MAX_COUNT)
        raise BadInputError(f"{field.accessibleName()}: {rule}")
    return int(digits)


def _headings() -> list[Heading[StockLine]]:
    def number(count: int | None) -> str:
        return UNKNOWN if count is None else f"{count:,}"

    def expected(line: StockLine) -> str:
        digits = 1 if line.expected < 10 else 0
        return f"≈ {line.expected:,.{digits}f}" if line.expected else ""

    def picture(line: StockLine) -> QIcon:
        return turtle_icon(line.colour) if line.colour else icon("gift")

    def ink(line: StockLine) -> str | None:
        return (None, tones().warning, tones().error, tones().error)[line.outlook]

    def name(line: StockLine) -> str:
        return joined(line.label, line.outlook.label)

    return [
        Heading(tr("Item"), 14, name, icon=picture, ink=ink, grows=True),
        Heading(tr("On the shelf"), 8, lambda line: number(line.level.on_shelf), RIGHT),
        Heading(tr("Owed"), 5, lambda line: number(line.level.owed), RIGHT),
        Heading(tr("Left over"), 7, lambda line: number(line.level.left), RIGHT, ink=ink),
        Heading(tr("Queue needs"), 8, expected, RIGHT),
        Heading(tr("How many"), 7, lambda _: "", RIGHT),
    ]
