"""The section for proofs: the buyers' checking page, receipts and the ledger's own check."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.disk import write_bytes
from turtlebox.common.errors import TurtleboxError
from turtlebox.common.progress import Progress
from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, Setting, group
from turtlebox.console.widgets import choosers
from turtlebox.console.widgets.basic import LabelRole, column
from turtlebox.console.widgets.controls import allow, button
from turtlebox.console.widgets.forms import Findings
from turtlebox.console.widgets.notice import ProgressBar
from turtlebox.console.window.host import Host
from turtlebox.control.checker import CheckerSettings, clean_address, trial_link
from turtlebox.control.task_runner import TaskRunner
from turtlebox.files.checker import checker_page
from turtlebox.files.verify import Proof, Verification, verify, verify_file
from turtlebox.ledger.check import Report, check_ledger


class ReceiptCheck(choosers.TakesDrops, QWidget):
    """Reads nothing from the ledger: it sees only what a buyer would."""

    def __init__(self) -> None:
        super().__init__()
        self.verdict: Verification | None = None
        refusal = tr("This cannot be read as a receipt.")
        self._work = TaskRunner(self, failed=lambda cause: self._display(refusal, "error", cause))
        self.open_button = button(tr("Open a receipt…"), self._open, icon_name="open")
        self.paste_button = button(
            tr("Paste a receipt"), lambda: self.take(choosers.pasted()), "", "copy"
        )
        how = tr(
            "Turtlebox plays the order again, and compares seal, draws, awards and totals. "
            "Anyone can do the same with the command: turtlebox verify FILE"
        )
        invitation = tr("Open, paste or drop a receipt or a code.")
        self.result = Setting(invitation, self.open_button, self.paste_button, hint=how)
        self.details = Findings(tr("What the check found"))
        self.setLayout(column(self.result, ProgressBar(self._work), self.details, gap=0))
        self.setAcceptDrops(True)

    def _open(self) -> None:
        if path := choosers.file_to_open(self, tr("Open a receipt…"), "JSON, TXT (*.json *.txt)"):
            self._check(path.name, partial(verify_file, path))

    def take(self, data: QMimeData) -> None:
        if files := choosers.files_in(data):
            self._check(files[0].name, partial(verify_file, files[0]))
            return
        # A message from a chat has the sender's name before it, and often words after it.
        text = data.text()
        braced = text[max(0, text.find("{")) : text.rfind("}") + 1] or text
        self._check(tr("Pasted text"), partial(verify, braced.encode(errors="replace")))

    def _check(self, source: str, work: Callable[[Progress], Verification]) -> None:
        self.verdict = None
        self.result.name.setText(source)
        self._display(tr("Checking the receipt…"), "muted")
        self._work.run(work, self._judge)

    def _judge(self, verdict: Verification) -> None:
        self.verdict = verdict
        role: LabelRole = "good" if verdict.proof is Proof.DRAWS else "warning"
        self._display(verdict.headline, role if verdict.holds else "error", *verdict.details)

    def _display(self, headline: str, role: LabelRole, *details: str) -> None:
        self.result.say(headline, role)
        self.details.show_lines(details)


class AdvancedSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.receipt = ReceiptCheck()
        receipt = group(tr("Verify a receipt"), self.receipt)
        self.fill(self._checker_group(), receipt, self._ledger_group())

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
        self.checking = TaskRunner(self, failed=lambda cause: self.verdict.say(cause, "error"))
        self.check_button = button(tr("Check the ledger"), self._check)
        about = tr(
            "Every order is replayed from its entries and compared with what is stored. "
            "This finds a changed draw, entry or total, a missing order and a damaged file."
        )
        question = tr("Is everything as it was recorded?")
        self.verdict = Setting(question, self.check_button, hint=about)
        self.findings = Findings(tr("Problems found"))
        opener = partial(choosers.open_folder, self.host.controller.folder.path)
        folder = button(tr("Open the data folder"), opener)
        return group(
            tr("Ledger"),
            self.verdict,
            column(ProgressBar(self.checking), self.findings),
            Setting(tr("The ledger, the settings and the log"), folder),
        )

    def _save_page(self) -> None:
        if path := choosers.file_to_save(self, tr("Save the page…"), "index.html", "HTML (*.html)"):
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
        advice = tr("Nothing was changed. An earlier backup may hold these orders as they were.")
        if report.found:
            self.verdict.say(f"{report.verdict}\n{advice}", "error")
            self.findings.show_lines(list(report.lines()))
        else:
            self.verdict.say(report.verdict, "good")
