"""The import dialog: from a file, a drop or pasted rows to orders in the queue."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QWidget

from turtlebox.common.errors import NotNowError, StorageError
from turtlebox.common.formatting import joined, packs_text
from turtlebox.common.money import format_money
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr, tr_count
from turtlebox.console.importing.preview_tabs import PreviewTabs
from turtlebox.console.importing.row_editor import DecisionBar
from turtlebox.console.widgets.basic import ElidedLabel, Note, column, row, stack
from turtlebox.console.widgets.choosers import TakesDrops, file_to_open, files_in, pasted
from turtlebox.console.widgets.controls import attempt, button
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import Choice
from turtlebox.console.widgets.money import money_is_hidden
from turtlebox.console.widgets.notice import ProgressBar
from turtlebox.console.widgets.page import EmptyState
from turtlebox.control import imports
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.imports import Draft, ImportSettings
from turtlebox.control.task_runner import TaskRunner
from turtlebox.files.orders.layouts import shop_names
from turtlebox.files.orders.lines import Answer, Verdict
from turtlebox.files.orders.preview import Preview
from turtlebox.files.orders.table import read_file
from turtlebox.game.order import Status

_ENCODINGS = {
    "utf-8": "UTF-8",
    "gb18030": "GB18030 / GBK",
    "big5hkscs": "Big5",
    "utf-16": "UTF-16",
    "utf-16-be": "UTF-16 BE",
    "utf-32": "UTF-32",
    "cp1252": "Windows-1252",
}
_SAME_AS = {"ascii": "utf-8", "utf-8-sig": "utf-8", "utf-16-le": "utf-16"}


class ImportDialog(TakesDrops, Dialog):
    imported = Signal(str)  # What was done, for the notice bar.
    refund_asked = Signal(int)  # The number of an order whose line was edited or removed.

    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(tr("Import orders"), parent, action=tr("Import"))
        self._controller = controller
        self._settings = settings = controller.settings
        self._name = ""
        self._draft: Draft | None = None
        self._saving = self._from_file = self._money_hidden = False
        self.preview: Preview | None = None
        self.work = TaskRunner(self, failed=self.report)

        self.choose = button(tr("Choose a file…"), self._choose, icon_name="open")
        self.paste = button(tr("Paste rows"), lambda: self.take(pasted()), "", "copy")
        self.about, self.summary = ElidedLabel("muted"), ElidedLabel()
        self.left_out = Note(role="warning")
        self.sheets = Choice(tr("Sheet"), chosen=lambda sheet: self._reread(sheet=sheet))
        self.encodings = Choice(tr("Text encoding"), _ENCODINGS, placeholder=tr("Text encoding"))
        self.encodings.setToolTip(tr("If names look garbled, choose another encoding."))
        self.tabs, self.decision_bar = PreviewTabs(settings), DecisionBar(settings)
        lists = tr("A WeChat 接龙 works too, and any list of lines like “Sam 10 red”.")
        invitation = tr("Drop an order file here, or paste rows")
        self._pages = stack(EmptyState(invitation, f"{joined(*shop_names())}\n{lists}"), self.tabs)
        top = row(self.choose, self.paste, (self.about, 1), self.sheets, self.encodings)
        bottom = row((self.summary, 1), ProgressBar(self.work, short=True))
        self.fill(top, (self._pages, 1), self.decision_bar, column(bottom, self.left_out, gap=4))

        self.encodings.chosen.connect(lambda encoding: self._reread(encoding=encoding))
        self.tabs.selected.connect(self._offer)
        self.tabs.columns.changed.connect(attempt(self, self._reread))
        self.tabs.pack_counts.changed.connect(attempt(self, self._refresh))
        self.decision_bar.product_changed.connect(attempt(self, self._refresh))
        self.decision_bar.answered.connect(self._answer)
        self.decision_bar.refund_asked.connect(self.refund_asked)
        self.work.changed.connect(self._enable)
        controller.changed.connect(self._follow_refunds)
        settings.changed.connect(self._follow_hiding)
        # Enter in a row's fields must not start the import.
        self.action_button.setDefault(False)
        self.setAcceptDrops(True)
        self.resize(1040, 620)
        self.choose.setFocus()
        self._present(None)

    def load_file(self, path: Path) -> None:
        self._load(path.name, partial(read_file, path), from_file=True)

    def load_text(self, text: str) -> None:
        self._load(tr("Pasted rows"), lambda: text, from_file=False)

    def take(self, data: QMimeData) -> None:
        """What was dropped or pasted: a file, or rows."""
        files = files_in(data)
        if len(files) > 1:
            self.report(tr("Import one file at a time."))
        elif files:
            self.load_file(files[0])
        else:
            self.load_text(data.text())

    def accept(self) -> None:
        """Reads the ledger once more, as play has gone on, and saves if nothing differs."""
        if self._draft and self.preview and not self.work.busy:
            self.report("")
            self.work.run(self._draft.confirm_work(self._controller, self.preview), self._save)

    def reject(self) -> None:
        if self._saving:
            self.work.cancel()
        else:
            super().reject()

    def done(self, result: int) -> None:
        self._draft = None
        self.work.drop()
        super().done(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.take(pasted())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._enter()
        else:
            super().keyPressEvent(event)

    # Reading

    def _choose(self) -> None:
        kinds = f"{tr('Order files')} (*.xlsx *.xls *.ods *.csv *.tsv *.txt)"
        start = self._settings.get(ImportSettings).folder
        if path := file_to_open(self, tr("Import orders"), kinds, start):
            with suppress(StorageError):  # Only a convenience.
                self._settings.update(ImportSettings, folder=str(path.parent))
            self.load_file(path)

    def _load(self, name: str, content: Callable[[], bytes | str], *, from_file: bool) -> None:
        if not self._saving:
            self._name, self._draft, self._from_file = name, Draft(content), from_file
            self._present(None)
            self._refresh(self._present_new)

    def _reread(self, *, sheet: str = "", encoding: str = "") -> None:
        if self._draft:
            self._draft = self._draft.reread(sheet=sheet, encoding=encoding)
            if encoding:
                self._present(None)  # If the file is not in it, the old preview must not stay.
            self._refresh(self._present_new if sheet or encoding else self._present)

    def _refresh(self, then: Callable[[Preview], None] | None = None) -> None:
        if self._draft:
            self.report("")
            self.work.run(self._draft.preview_work(self._controller), then or self._present)

    # Corrections

    def _answer(self, answer: Answer | None) -> None:
        if self._draft:
            self._draft.answer(self.decision_bar.editor.line.row, answer)
            self._refresh()

    def _follow_refunds(self, change: Change) -> None:
        settled = any(row.refunded or row.status is Status.VOID for _, row in change.rows)
        if settled and self.preview and not self.work.busy:
            self._refresh()

    def _enter(self) -> None:
        """Presses the button beside the field that is being typed in."""
        focus, bar, counts = self.focusWidget(), self.decision_bar, self.tabs.pack_counts
        if isinstance(focus, QAbstractButton):
            focus.click()
        elif focus is counts.count:
            counts.remember.click()
        elif bar.editor.isAncestorOf(focus):
            (bar.change if bar.change.isVisible() else bar.queue).click()

    # Saving

    def _save(self, confirmed: tuple[Preview, bool]) -> None:
        preview, is_as_seen = confirmed
        if not is_as_seen:
            self._present(preview)
            raise NotNowError(
                tr("The ledger changed meanwhile. Look over the preview, and import again.")
            )
        task = imports.start_storing(self._controller, preview)
        self._saving = True
        self.work.follow(task, lambda _: self._saved(preview))

    def _saved(self, preview: Preview) -> None:
        self.imported.emit(preview.outcome)
        self.done(self.DialogCode.Accepted)

    # Showing

    def _follow_hiding(self) -> None:
        if self._money_hidden != money_is_hidden(self._settings):
            self._present(self.preview)

    def _present_new(self, preview: Preview) -> None:
        self._present(preview)
        self.tabs.show_first_tab(preview)

    def _present(self, preview: Preview | None) -> None:
        self.preview, self._money_hidden = preview, money_is_hidden(self._settings)
        self._pages.setCurrentIndex(preview is not None)
        self.sheets.setVisible(bool(preview and preview.table.other_sheets))
        encoding = preview.table.encoding if preview else ""
        self.encodings.set_value(_SAME_AS.get(encoding, encoding))
        self.about.setText(_about(self._name, preview) if preview else self._name)
        self.summary.setText(_summary(preview, self._settings) if preview else "")
        self.left_out.setText(_left_out(preview) if preview else "")
        if preview:
            self.tabs.fill(preview)
            names = preview.table.sheet, *preview.table.other_sheets
            self.sheets.set_items({name: name for name in names}, preview.table.sheet)
        self._offer()
        self._enable()

    def _offer(self) -> None:
        line = self.tabs.line if self.preview else None
        if line and self.preview and self._draft:
            answered = line.row in self._draft.answers
            changeable = line.row in self.preview.changeable
            self.decision_bar.offer(line, answered=answered, changeable=changeable)
        self.decision_bar.setVisible(line is not None)

    def _enable(self) -> None:
        self._saving &= self.work.busy
        ready = bool(self.preview and self.preview.outcome)
        self.action_button.setEnabled(ready and not self.work.busy)
        refused = self._from_file and not self.preview and not self.work.busy
        self.encodings.setVisible(refused or bool(self.preview and self.preview.table.encoding))
        choosers = self.choose, self.paste, self.sheets, self.encodings
        for part in (*choosers, self.tabs, self.decision_bar):
            part.setEnabled(not self._saving)


def _about(name: str, preview: Preview) -> str:
    layout = preview.table.shop or tr("a typed list")
    return joined(name, layout, tr_count("{n} row", "{n} rows", len(preview.table.records)))


def _summary(preview: Preview, settings: Settings) -> str:
    takings = format_money(preview.takings, preview.terms.prices.currency)
    shipped = sum(len(shipment.rows) for shipment in preview.shipments)
    return joined(
        tr_count("{n} order to queue", "{n} orders to queue", preview.queued),
        packs_text(preview.packs),
        tr_count("{n} shipped", "{n} shipped", shipped) if shipped else "",
        "" if money_is_hidden(settings) else takings,
    )


def _left_out(preview: Preview) -> str:
    """What the operator should know before pressing Import."""
    notes = [preview.table.missing]
    if n := len(preview.to_do) + len(preview.refunds):
        notes.append(tr_count("{n} row will wait in To do.", "{n} rows will wait in To do.", n))
    elif n := len(preview.lines[Verdict.REVIEW]):
        notes.append(
            tr_count(
                "{n} row needs a decision, and is left out without one.",
                "{n} rows need a decision, and are left out without one.",
                n,
            )
        )
    if n := preview.over_cap:
        notes.append(
            tr_count("{n} order passes the spending cap.", "{n} orders pass the spending cap.", n)
        )
    if n := preview.namesakes:
        notes.append(
            tr_count(
                "{n} name is already in this stream. If it is another person, select the row.",
                "{n} names are already in this stream. If one is another person, select the row.",
                n,
            )
        )
    if preview.table.other_sheets:
        notes.append(tr("Other sheets hold orders too; import them one at a time."))
    return " ".join(filter(None, notes))
