"""The pages where the operator corrects columns and pack counts, to be remembered."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from turtlebox.console.list_table import Heading, ListTable
from turtlebox.console.shop.deciding import PackCountEditor
from turtlebox.console.style import tones
from turtlebox.console.widgets import GAP, MARGIN, RIGHT, button, column, label, row
from turtlebox.files.orders.layouts import Field, Header
from turtlebox.files.orders.preview import Preview
from turtlebox.files.orders.specs import packs_in, product_key
from turtlebox.text import tr

_Product = tuple[str, str]


class ColumnsPage(QWidget):
    """Shows names only, never cells, and offers no column that is about the recipient."""

    chosen = Signal(object, str)  # A Field with its column's name, or "" for none.
    forgotten = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes = {field: QComboBox() for field in Field}
        self.forget = button(tr("Forget my choices"), self.forgotten.emit)
        grid = QGridLayout()
        grid.setHorizontalSpacing(MARGIN)
        grid.setVerticalSpacing(GAP)
        for at, (field, box) in enumerate(self.boxes.items()):
            side, line = divmod(at, len(Field) // 2)
            box.setAccessibleName(field.label)
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.activated.connect(partial(self._choose, field))
            grid.addWidget(label(field.label), line, side * 2)
            grid.addWidget(box, line, side * 2 + 1)
            grid.setColumnStretch(side * 2 + 1, 1)
        hint = tr(
            "Without a column for packs, they are the quantity times the number in the spec. "
            "Your choices are remembered for files with the same columns. "
            "Recipients' names, phones and addresses are never read."
        )
        layout = column(grid, label(hint, "muted", wrap=True), row(self.forget, None), None, gap=12)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(layout)

    def fill(self, header: Header, *, remembered: bool) -> None:
        for field, box in self.boxes.items():
            box.clear()
            box.addItem(tr("(no column)"), "")
            for name in header.names.values():
                box.addItem(name, name)
            box.setCurrentIndex(box.findData(header.names.get(header.columns.get(field, -1), "")))
        self.forget.setEnabled(remembered)

    def _choose(self, field: Field, at: int) -> None:
        self.chosen.emit(field, self.boxes[field].itemData(at))


class PackCountsPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._preview: Preview | None = None
        self.table: ListTable[_Product] = ListTable(
            tr("Pack counts"), tr("These rows give their packs directly.")
        )
        self.table.pad()
        self.editor = PackCountEditor()
        self.table.selectionModel().currentRowChanged.connect(self._select)
        layout = column(self.table, self.editor)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def fill(self, preview: Preview) -> None:
        self._preview = preview
        headings: list[Heading[_Product]] = [
            Heading(tr("Product"), 20, lambda each: each[0], grows=True),
            Heading(tr("Spec"), 20, lambda each: each[1], grows=True),
            Heading(tr("Rows"), 7, preview.products.get, RIGHT),
            Heading(tr("Packs in one item"), 26, self._told, RIGHT, ink=self._ink),
        ]
        self.table.fill(headings, list(preview.products))
        if self.table.current is None:
            self.table.selectRow(0)
        self._select()

    def _remembered(self, product: _Product) -> int | None:
        return self._preview.terms.pack_counts.get(product_key(*product)) if self._preview else None

    def _packs(self, product: _Product) -> int | None:
        remembered = self._remembered(product)
        return packs_in(product[1]) if remembered is None else remembered

    def _told(self, product: _Product) -> str:
        packs = self._packs(product)
        if self._remembered(product) is None:
            return str(packs or "?")
        return tr("{packs} (your answer)", packs=packs or tr("not packs"))

    def _ink(self, product: _Product) -> str | None:
        return tones().warning if self._packs(product) is None else None

    def _select(self) -> None:
        product = self.table.current
        self.editor.setVisible(product is not None)
        if product:
            remembered = self._remembered(product) is not None
            self.editor.edit(product_key(*product), self._packs(product), remembered=remembered)
