"""Writes the listed orders to a spreadsheet, or their result cards into a folder."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from turtlebox.common.progress import Progress
from turtlebox.common.text import tr, tr_count
from turtlebox.console.accounts.listing import Listing
from turtlebox.console.ledger.cards import CardSaver
from turtlebox.console.widgets.basic import allow, button, row
from turtlebox.console.widgets.choosers import file_to_save, folder_to_use, usual_folder
from turtlebox.console.widgets.notice import ProgressBar
from turtlebox.console.window.host import Host
from turtlebox.control.task_runner import TaskRunner
from turtlebox.game.entries import now
from turtlebox.game.order import Status
from turtlebox.ledger.parcels import tracking_and_notes
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger


class Exports(QWidget):
    def __init__(self, host: Host, listed: Listing) -> None:
        super().__init__()
        self._controller, self._notice, self._listed = host.controller, host.notice, listed
        self._work = TaskRunner(self)
        self.saver = CardSaver(host.controller, self)
        self._saving = 0
        self.cards_button = button("", self._save_cards, "flat", "picture")
        self.export_button = button(tr("Export the orders…"), self._export, "flat", "save")
        bars = (ProgressBar(work, short=True) for work in (self._work, self.saver))
        self.setLayout(row(*bars, self.cards_button, self.export_button))
        for work in (self._work, self.saver):
            work.failed.connect(host.notice.show_error)
            work.changed.connect(self._refresh)
        self.saver.progressed.connect(self._report_cards)
        listed.modelReset.connect(self._refresh)
        self._refresh()

    def export_to(self, path: Path) -> None:
        from turtlebox.files.export import export_orders, ledger_colours

        wanted, totals = self._listed.wanted, self._listed.totals
        total = totals.orders if totals else 0

        def write(ledger: Ledger, progress: Progress) -> str:
            colours, parcels = ledger_colours(ledger), tracking_and_notes(ledger)
            count = export_orders(path, wanted.rows(ledger), progress, total, colours, parcels)
            return tr_count(
                "Exported {n:,} order to {path}.",
                "Exported {n:,} orders to {path}.",
                count,
                path=path,
            )

        self._work.run(self._controller.reading(write), self._notice.show_message)

    def _refresh(self) -> None:
        why_not = "" if self._listed.rowCount() else tr("No order is listed.")
        if self._work.busy:
            why_not = tr("The last export is still being written.")
        allow(self.export_button, why_not, tr("Export the listed orders"))
        cards = tr("A picture for each listed order that is finished")
        allow(self.cards_button, "" if self.saver.busy else why_not, cards)
        self.cards_button.setText(
            tr("Stop saving cards") if self.saver.busy else tr("Save result cards") + "…"
        )

    def _export(self) -> None:
        name, kinds = f"{tr('Orders')}-{now():%Y-%m-%d}.xlsx", "Excel (*.xlsx);;CSV (*.csv)"
        if path := file_to_save(self, tr("Export the listed orders"), name, kinds):
            self.export_to(path)

    def _save_cards(self) -> None:
        if self.saver.busy:
            self.saver.stop()
            return
        wanted = self._listed.wanted

        def finished(ledger: Ledger, _: Progress) -> list[OrderRow]:
            return [row for row in wanted.rows(ledger) if row.status is Status.FINISHED]

        self._work.run(self._controller.reading(finished), self._choose_folder)

    def _choose_folder(self, rows: list[OrderRow]) -> None:
        if not rows:
            self._notice.show_refusal(tr("None of the listed orders is finished."))
        elif folder := folder_to_use(self, tr("Save result cards"), usual_folder("Pictures")):
            self._saving = len(rows)
            self.saver.start(rows, folder)

    def _report_cards(self) -> None:
        saved = tr("Saved {n} of {total}", n=self.saver.saved, total=self._saving)
        self._notice.show_message(saved)
