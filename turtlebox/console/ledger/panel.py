"""The ledger panel: every order, what they add up to, and the history of one."""

from pathlib import Path

from PySide6.QtCore import QEvent, QModelIndex, QPoint, Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from turtlebox.common.formatting import joined, packs_text, turtles_text
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr, tr_count
from turtlebox.console.ledger.filters import Filters
from turtlebox.console.ledger.history_view import HistoryView
from turtlebox.console.ledger.ledger_model import Column, LedgerModel
from turtlebox.console.ledger.table import LedgerTable
from turtlebox.console.ledger.texts import all_orders_text, amounts
from turtlebox.console.widgets.basic import GAP, RIGHT, ElidedLabel, button, column, label, row
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.progress import ProgressBar
from turtlebox.control.controller import Controller
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.control.task_runner import TaskRunner
from turtlebox.game.entries import now
from turtlebox.ledger.parcels import tracking_and_notes
from turtlebox.ledger.search import Filter


class LedgerPanel(QWidget):
    """Reads the ledger as shown, so it gives away no turtle or award before the stage does."""

    selection_changed = Signal()
    activated = Signal(int)
    menu_wanted = Signal(int, QPoint)  # An order's number, and a place on the screen.
    exported = Signal(str)  # A message for the operator.

    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._controller = controller
        self.orders = LedgerModel(controller)
        self.orders.setParent(self)
        self.heading = label(role="heading")
        self.filters = Filters(controller)
        self.export_button = button(clicked=lambda: self.export(), icon_name="save")
        self.table = LedgerTable(self.orders)
        self.counts, self.takings = ElidedLabel("muted"), label(role="heading")
        self.history = HistoryView(controller)
        self._exporting = TaskRunner(self)
        self._progress = ProgressBar(self._exporting)
        self._lay_out()

        self.filters.changed.connect(self.orders.filter)
        self.orders.totals_changed.connect(self._totals_changed)
        self.table.repaint_resumed.connect(self._refresh)
        self.table.number_changed.connect(self._chosen)
        self.table.doubleClicked.connect(self._activate)
        self.table.customContextMenuRequested.connect(self._table_menu)
        self.history.menu_wanted.connect(self.menu_wanted)
        self._exporting.changed.connect(self._export_changed)
        self._exporting.failed.connect(controller.error_reported)
        controller.playback.changed.connect(self._fill_history)
        controller.settings.changed.connect(self._settings_changed)
        self.retranslate()

    def selected_number(self) -> int | None:
        return self.table.number

    def show_buyer(self, name: str, buyer_id: int | None) -> None:
        """List one buyer's whole history."""
        self.filters.clear(name, buyer_id)

    def select(self, number: int) -> None:
        """Show an order's details, if it is listed."""
        if (place := self.orders.place_of(number)) is not None:
            self.table.selectRow(place)

    def export(self) -> None:
        """Ask for a file, and write the listed orders to it."""
        if self.export_button.isEnabled():
            name, kinds = f"{tr('Orders')}-{now():%Y-%m-%d}.xlsx", "Excel (*.xlsx);;CSV (*.csv)"
            if path := file_to_save(self, tr("Export the listed orders"), name, kinds):
                self.export_to(path)

    def export_to(self, path: Path) -> None:
        from turtlebox.files.export import export_orders, ledger_colours

        read, wanted = self._controller.shown_reader(), self.orders.wanted
        total = self.orders.totals.orders if self.orders.totals else 0

        def work(progress: Progress) -> str:
            with read() as ledger:
                colours = ledger_colours(ledger)
                parcels = tracking_and_notes(ledger)
                count = export_orders(path, wanted.rows(ledger), progress, total, colours, parcels)
            return tr_count(
                "Exported {n:,} order to {path}.",
                "Exported {n:,} orders to {path}.",
                count,
                path=path,
            )

        self._exporting.run(work, self.exported.emit)

    def retranslate(self) -> None:
        self.heading.setText(tr("Ledger"))
        self.export_button.setText(tr("Export"))
        self.export_button.setToolTip(tr("Export the listed orders"))
        self.table.setAccessibleName(tr("Ledger"))
        self._progress.setAccessibleName(tr("Progress"))
        self.takings.setToolTip(tr("Takings, after refunds"))
        self.filters.retranslate()
        self._restyle()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.LanguageChange, QEvent.Type.FontChange):
            self.retranslate()
        super().changeEvent(event)

    def _lay_out(self) -> None:
        self.takings.setAlignment(RIGHT)
        totals = row(self.counts, self.takings)
        totals.setStretch(0, 1)
        upper = QWidget()
        upper.setLayout(column(self.table, totals, gap=6))
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=GAP)
        splitter.addWidget(upper)
        splitter.addWidget(self.history)
        splitter.setSizes([5600, 4400])
        heading = row(self.heading, None, self.export_button)
        layout = column(heading, self.filters, self._progress, splitter)
        layout.setStretchFactor(splitter, 1)
        self.setLayout(layout)

    def _settings_changed(self, section: object) -> None:
        if isinstance(section, Preferences | SalesSettings):
            self._restyle()

    def _restyle(self) -> None:
        hidden = self._controller.settings.get(Preferences).hide_money
        if hidden and self.orders.sorting.field == "amount":
            self.table.sortByColumn(Column.NUMBER, Qt.SortOrder.DescendingOrder)
        self.table.fit_columns()
        self._refresh()
        self.update()

    def _totals_changed(self) -> None:
        if self.table.viewport().updatesEnabled():
            self._refresh()

    def _refresh(self) -> None:
        totals, settings = self.orders.totals, self._controller.settings
        counts, takings = "…", ""
        if totals:
            packs, turtles = packs_text(totals.packs), turtles_text(totals.turtles)
            counts = joined(all_orders_text(totals), packs, turtles)
            takings = amounts(totals.takings, settings.get(SalesSettings).prices.currency)
        self.counts.setText(counts)
        self.takings.setText("" if settings.get(Preferences).hide_money else takings)
        self.table.empty_text = (
            tr("No orders yet. Enter a buyer and press Buy, or import a shop's order file.")
            if self.orders.wanted == Filter()
            else tr("No order matches. Change the search or the filters.")
        )
        self._fill_history()

    def _fill_history(self) -> None:
        number = self.table.number or self._default_number()
        listed = self.orders.listed(number) if number else None
        self.history.show_order(listed.row if listed else None)

    def _default_number(self) -> int | None:
        """With nothing selected: the order on stage, but after a search only an order it found."""
        on_stage, wanted = self._controller.shown_ledger.on_stage_row, self.orders.wanted
        search = Filter(text=wanted.text, buyer_id=wanted.buyer_id)
        if on_stage and search.matches(self._controller.shown_ledger, on_stage):
            return on_stage.number
        return self.orders.number_at(0) if search != Filter() and self.orders.rowCount() else None

    def _chosen(self) -> None:
        self._refresh()
        self.selection_changed.emit()

    def _activate(self, index: QModelIndex) -> None:
        self.activated.emit(self.orders.number_at(index.row()))

    def _table_menu(self, point: QPoint) -> None:
        if (index := self.table.indexAt(point)).isValid():
            self.table.selectRow(index.row())
        if self.table.number:
            self.menu_wanted.emit(self.table.number, self.table.viewport().mapToGlobal(point))

    def _export_changed(self) -> None:
        self.export_button.setEnabled(not self._exporting.busy)
