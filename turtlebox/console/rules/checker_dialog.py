"""Saves the checking page, and takes the address at which it is hosted."""

from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.disk import write_bytes
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import button, card, label, row
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.control.checker import CheckerSettings, clean_address
from turtlebox.control.controller import Controller
from turtlebox.files.checker import checker_page


class CheckerDialog(Dialog):
    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(tr("Checking page for buyers"), parent, action=tr("Use this address"))
        self._settings = controller.settings
        self.save_button = button(tr("Save the page…"), self._save, icon_name="save")
        self.status = label(role="good", wrap=True)
        self.address = QLineEdit(
            controller.settings.get(CheckerSettings).address,
            placeholderText="https://",
        )
        self.address.setAccessibleName(tr("Address of the checking page"))
        about = tr(
            "A buyer scans the QR code on her result card, and this page opens her packs again on "
            "her phone. It is one file, and sends nothing."
        )
        upload = tr(
            "2. Upload it to any static host that gives an https address, such as an object "
            "storage bucket or GitHub Pages."
        )
        caveat = tr(
            "A copy that you host proves less than the project's or the buyer's own, since you "
            "could have changed it. Without an address, the QR code holds the order's code alone, "
            "which the buyer pastes into any copy of the page."
        )
        saving = row(label(tr("1. Save the page.")), self.save_button, self.status)
        saving.setStretch(2, 1)
        steps = (label(upload, wrap=True), label(tr("3. Paste its address here.")), self.address)
        for part in (
            label(about, wrap=True),
            card(saving, *steps),
            label(caveat, "muted", wrap=True),
        ):
            self.body.addWidget(part)
        self.setMinimumWidth(560)

    def apply(self) -> None:
        self._settings.update(CheckerSettings, address=clean_address(self.address.text()))

    def _save(self) -> None:
        if path := file_to_save(self, tr("Save the page…"), "index.html", "HTML (*.html)"):
            with self.reporting():
                write_bytes(path, checker_page())
                self.status.setText(tr("The checking page is saved as {path}.", path=path.name))
