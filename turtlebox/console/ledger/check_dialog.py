"""`ledger check`, in a window."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import label, set_role
from turtlebox.console.widgets.progress import ProgressBar, WorkingDialog
from turtlebox.control.controller import Controller
from turtlebox.ledger.check import Report, check_ledger


class CheckDialog(WorkingDialog):
    """Starts at once. Play can go on meanwhile."""

    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(tr("Check the ledger"), parent)
        about = tr(
            "Every order is replayed from its entries and compared with what is stored. "
            "This finds a changed draw, entry or total, a missing order and a damaged file."
        )
        self.verdict = label(tr("Checking the ledger… You can play on."), wrap=True)
        self.findings = QPlainTextEdit(readOnly=True)
        self.findings.setAccessibleName(tr("Problems found"))
        self.advice = label(
            tr("Nothing was changed. An earlier backup may hold these orders as they were."),
            "muted",
            wrap=True,
        )
        for part in (label(about, "muted", wrap=True), self.verdict, ProgressBar(self.work)):
            self.body.addWidget(part)
        for finding in (self.findings, self.advice):
            self.body.addWidget(finding)
            finding.hide()
        self.setMinimumWidth(520)
        self.work.failed.connect(self.verdict.clear)
        self.run(partial(check_ledger, controller.folder), self._checked)

    def _checked(self, report: Report) -> None:
        self.verdict.setText(report.verdict)
        set_role(self.verdict, "error" if report.found else "good")
        if report.found:
            self.findings.setPlainText("\n".join(report.lines()))
            self.findings.show()
            self.advice.show()
            self.adjustSize()
