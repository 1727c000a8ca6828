"""The page where the operator says how many packs a product holds, to be remembered."""

from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import RIGHT, button, column, label, row
from turtlebox.console.widgets.forms import WholeNumber
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.files.orders.preview import Preview
from turtlebox.files.orders.specs import packs_in, product_key
from turtlebox.game.play import MAX_PACKS


class _Product(NamedTuple):
    """`answer` and `own_tables` are the operator's, if she has given them."""

    name: str
    spec: str
    rows: int
    answer: int | None
    own_tables: bool | None

    @property
    def packs_text(self) -> str:
        tables = {True: tr("a table for each"), False: tr("all at one table"), None: ""}
        packs = str(packs_in(self.spec) or "?")
        if self.answer is not None:
            packs = tr("{packs} (your answer)", packs=self.answer or tr("not packs"))
        return joined(packs, tables[self.own_tables])


class PackCountsPage(QWidget):
    chosen = Signal(str, object)  # A product's key with its count: 0 for none, None to forget.

    def __init__(self) -> None:
        super().__init__()
        self.table: ListTable[_Product] = ListTable(tr("Pack counts"), "")
        self.table.pad()
        self.table.selectionModel().currentRowChanged.connect(self._select)
        self.count = WholeNumber(tr("Packs in one item"), 0, 0, MAX_PACKS)
        self.count.setSpecialValueText("?")
        self.remember = button(tr("Remember"), lambda: self._choose(self.count.value()))
        self.not_packs = button(tr("Other goods, not packs"), lambda: self._choose(0))
        self.forget = button(tr("Forget my answer"), lambda: self._choose(None))
        self.remember.setEnabled(False)
        self.count.valueChanged.connect(lambda packs: self.remember.setEnabled(packs > 0))
        name = label(tr("Packs in one item"))
        answers = row(name, self.count, self.remember, self.not_packs, self.forget, None)
        self.setLayout(column(self.table, answers))

    def fill(self, preview: Preview) -> None:
        headings: list[Heading[_Product]] = [
            Heading(tr("Product"), 20, lambda each: each.name, grows=True),
            Heading(tr("Spec"), 20, lambda each: each.spec, grows=True),
            Heading(tr("Rows"), 7, lambda each: each.rows, RIGHT),
            Heading(tr("Packs in one item"), 32, lambda each: each.packs_text, RIGHT),
        ]
        counts, tables = preview.terms.pack_counts, preview.terms.own_tables
        products = [
            _Product(*product, rows, counts.get(key := product_key(*product)), tables.get(key))
            for product, rows in preview.products.items()
        ]
        self.table.fill(headings, products)
        if self.table.current is None:
            self.table.selectRow(0)
        self._select()

    def _select(self) -> None:
        if each := self.table.current:
            self.count.setValue((packs_in(each.spec) if each.answer is None else each.answer) or 0)
            self.forget.setVisible(each.answer is not None or each.own_tables is not None)

    def _choose(self, packs: int | None) -> None:
        if each := self.table.current:
            self.chosen.emit(product_key(each.name, each.spec), packs)
