"""Checks a receipt that is opened, dropped or pasted."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.console.settings.form import Setting
from turtlebox.console.widgets.basic import LabelRole, button, column
from turtlebox.console.widgets.choosers import file_to_open, files_in, or_any_file, pasted
from turtlebox.console.widgets.progress import ProgressBar
from turtlebox.control.task_runner import TaskRunner
from turtlebox.files.receipt_claims import Proof
from turtlebox.files.verify import Verification, verify, verify_file


class ReceiptCheck(QWidget):
    """Reads nothing from the ledger: it sees only what a buyer would."""

    def __init__(self) -> None:
        super().__init__()
        self.verdict: Verification | None = None
        self._work = TaskRunner(self)
        self.open_button = button(tr("Open a receipt…"), self._open, icon_name="open")
        self.paste_button = button(tr("Paste a receipt"), self._paste, icon_name="copy")
        self.result = Setting(
            tr("Open, paste or drop a receipt or a code."),
            self.open_button,
            self.paste_button,
            hint=tr(
                "Turtlebox plays the order again, and compares seal, draws, awards and totals. "
                "Anyone can do the same with the command: turtlebox verify FILE"
            ),
        )
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName(tr("What the check found"))
        self.details.setAcceptDrops(False)
        self.details.viewport().setAcceptDrops(False)
        self.setLayout(column(self.result, ProgressBar(self._work), self.details, gap=0))
        self.details.hide()
        self.setAcceptDrops(True)
        self._work.failed.connect(self._refuse)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self._take(event.mimeData())

    def _open(self) -> None:
        kinds = or_any_file("JSON, TXT (*.json *.txt)")
        if path := file_to_open(self, tr("Open a receipt…"), kinds):
            self._check(path.name, partial(verify_file, path))

    def _paste(self) -> None:
        self._take(pasted())

    def _take(self, data: QMimeData) -> None:
        if files := files_in(data):
            self._check(files[0].name, partial(verify_file, files[0]))
            return
        # A message from a chat has the sender's name before it, and often words after it.
        text = data.text()
        braced = text[max(0, text.find("{")) : text.rfind("}") + 1] or text
        self._check(tr("Pasted text"), partial(verify, braced.encode(errors="replace")))

    def _check(self, source: str, work: Callable[[Progress], Verification]) -> None:
        self.verdict = None
        self.result.name.setText(source)
        self._display(tr("Checking the receipt…"), "muted", "")
        self._work.run(work, self._judge)

    def _judge(self, verdict: Verification) -> None:
        self.verdict = verdict
        role: LabelRole = "good" if verdict.proof is Proof.DRAWS else "warning"
        self._display(
            verdict.headline, role if verdict.holds else "error", "\n".join(verdict.details)
        )

    def _refuse(self, cause: str) -> None:
        self._display(tr("This cannot be read as a receipt."), "error", cause)

    def _display(self, headline: str, role: LabelRole, details: str) -> None:
        self.result.say(headline, role)
        self.details.setPlainText(details)
        self.details.setVisible(bool(details))
