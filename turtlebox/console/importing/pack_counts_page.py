"""The page where the operator says how many packs a product holds, to be remembered."""

from PySide6.QtWidgets import QWidget

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.console.importing.decision_bar import PackCountEditor
from turtlebox.console.widgets.basic import RIGHT, column
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.console.widgets.style import tones
from turtlebox.files.orders.preview import Preview
from turtlebox.files.orders.specs import packs_in, product_key

_Product = tuple[str, str]


class PackCountsPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._preview: Preview | None = None
        self.table: ListTable[_Product] = ListTable(tr("Pack counts"), "")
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
            Heading(tr("Packs in one item"), 26, self._packs_text, RIGHT, ink=self._ink),
        ]
        self.table.fill(headings, list(preview.products))
        if self.table.current is None:
            self.table.selectRow(0)
        self._select()

    def _remembered(self, product: _Product) -> int | None:
        return self._preview.terms.pack_counts.get(product_key(*product)) if self._preview else None

    def _own_tables(self, product: _Product) -> bool | None:
        return self._preview.terms.own_tables.get(product_key(*product)) if self._preview else None

    def _packs(self, product: _Product) -> int | None:
        remembered = self._remembered(product)
        return packs_in(product[1]) if remembered is None else remembered

    def _packs_text(self, product: _Product) -> str:
        packs = self._packs(product)
        if (own := self._own_tables(product)) is not None:
            return joined(str(packs), tr("a table for each") if own else tr("all at one table"))
        if self._remembered(product) is None:
            return str(packs or "?")
        return tr("{packs} (your answer)", packs=packs or tr("not packs"))

    def _ink(self, product: _Product) -> str | None:
        return tones().warning if self._packs(product) is None else None

    def _select(self) -> None:
        product = self.table.current
        self.editor.setVisible(product is not None)
        if product:
            remembered = (self._remembered(product), self._own_tables(product)) != (None, None)
            self.editor.edit(product_key(*product), self._packs(product), remembered=remembered)
