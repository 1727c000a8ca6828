"""The section of Settings about the shop's files and the parcels' labels."""

from PySide6.QtPrintSupport import QPrinterInfo
from PySide6.QtWidgets import QWidget

from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, Setting, group
from turtlebox.console.shipping.label_printer import LabelSettings
from turtlebox.console.window.actions import Host

_LABEL_SIZES = ("40x30", "50x30", "60x40", "80x50", "76x130", "100x150")


class OrdersSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.fill(self._labels())

    def _labels(self) -> QWidget:
        chosen = self.settings.get(LabelSettings)
        installed = QPrinterInfo.availablePrinterNames()
        printers = {name: name or tr("None") for name in ("", *installed, chosen.printer)}
        sizes = {size: f"{size.replace('x', ' × ')} mm" for size in (*_LABEL_SIZES, chosen.size)}
        return group(
            tr("Labels"),
            Setting(
                tr("Label printer"),
                self.choice(LabelSettings, "printer", printers),
                hint="" if installed else tr("No printer is installed."),
            ),
            Setting(tr("Label size"), self.choice(LabelSettings, "size", sizes)),
            Setting(
                tr("Print a label when an order finishes"),
                self.switch(LabelSettings, "on_finish"),
                hint=tr("Once for each order. A printer that is off never holds up play."),
            ),
            about=tr("A label has the parcel's number, what is in it, and a barcode to scan."),
        )
