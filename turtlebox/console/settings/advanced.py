"""The section for proofs: the buyers' checking page, receipts and the ledger's own check."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from turtlebox.common.disk import write_bytes
from turtlebox.common.errors import TurtleboxError
from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, Setting, group
from turtlebox.console.settings.verify import ReceiptCheck
from turtlebox.console.widgets.basic import allow, button, column
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.progress import ProgressBar
from turtlebox.console.window.actions import Host
from turtlebox.control.checker import CheckerSettings, clean_address, trial_link
from turtlebox.control.task_runner import TaskRunner
from turtlebox.files.checker import checker_page
from turtlebox.ledger.check import Report, check_ledger


class AdvancedSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.receipt = ReceiptCheck()
        self.fill(
            self._checker_group(),
            group(tr("Verify a receipt"), self.receipt),
            self._ledger_group(),
        )

    def _checker_group(self) -> QWidget:
        self.save_button = button(tr("Save the page…"), self._save_page, icon_name="save")
        self.address = QLineEdit(self.settings.get(CheckerSettings).address)
        self.address.setPlaceholderText("https://")
        self.address.editingFinished.connect(self._take_address)
        upload = tr(
            "Any static host that gives an https address will do, such as an object storage "
            "bucket or GitHub Pages."
        )
        self._caveat = tr(
            "A copy that you host proves less than the project's or the buyer's own, since you "
            "could have changed it. Without an address, the QR code holds the order's code alone, "
            "which the buyer pastes into any copy of the page."
        )
        self.try_button = button(tr("Try the link"), self._try_address, icon_name="link")
        self.address_row = Setting(tr("2. Paste its address here"), self.address, hint=self._caveat)
        self.on_refresh(self._offer_trial)
        return group(
            tr("Checking page for buyers"),
            Setting(tr("1. Save the page, and upload it"), self.save_button, hint=upload),
            self.address_row,
            Setting(tr("3. See that it opens a made-up order"), self.try_button),
            about=tr(
                "A buyer scans the QR code on her result card, and this page opens her packs again "
                "on her phone. It is one file, and sends nothing."
            ),
        )

    def _ledger_group(self) -> QWidget:
        self.checking = TaskRunner(self)
        self.check_button = button(tr("Check the ledger"), self._check)
        about = tr(
            "Every order is replayed from its entries and compared with what is stored. "
            "This finds a changed draw, entry or total, a missing order and a damaged file."
        )
        self.verdict = Setting(
            tr("Is everything as it was recorded?"), self.check_button, hint=about
        )
        self.findings = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.findings.setAccessibleName(tr("Problems found"))
        self.findings.hide()
        self.checking.failed.connect(partial(self.verdict.say, role="error"))
        folder = QUrl.fromLocalFile(self.host.controller.folder.path)
        open_folder = button(tr("Open the data folder"), lambda: QDesktopServices.openUrl(folder))
        return group(
            tr("Ledger"),
            self.verdict,
            column(ProgressBar(self.checking), self.findings),
            Setting(tr("The ledger, the settings and the log"), open_folder),
        )

    def _save_page(self) -> None:
        if path := file_to_save(self, tr("Save the page…"), "index.html", "HTML (*.html)"):
            with self.reporting():
                write_bytes(path, checker_page())
                self.host.notice.show_message(
                    tr("The checking page is saved as {path}.", path=path.name)
                )

    def _take_address(self) -> None:
        try:
            address = clean_address(self.address.text())
            self.settings.update(CheckerSettings, address=address)
        except TurtleboxError as error:
            self.address_row.say(str(error), "error")
        else:
            self.address.setText(address)
            self.address_row.say(self._caveat)

    def _offer_trial(self) -> None:
        address = self.settings.get(CheckerSettings).address
        allow(self.try_button, "" if address else tr("Paste the address first."))

    def _try_address(self) -> None:
        QDesktopServices.openUrl(QUrl(trial_link(self.settings.get(CheckerSettings).address)))

    def _check(self) -> None:
        self.verdict.say(tr("Checking the ledger… You can play on."))
        self.findings.hide()
        self.checking.run(partial(check_ledger, self.host.controller.folder), self._checked)

    def _checked(self, report: Report) -> None:
        if report.found:
            advice = tr(
                "Nothing was changed. An earlier backup may hold these orders as they were."
            )
            self.verdict.say(f"{report.verdict}\n{advice}", "error")
            self.findings.setPlainText("\n".join(report.lines()))
            self.findings.show()
        else:
            self.verdict.say(report.verdict, "good")
