"""The section of Settings about the shop's files and the parcels' labels."""

from pathlib import Path

from PySide6.QtPrintSupport import QPrinterInfo
from PySide6.QtWidgets import QWidget

from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, Setting, group
from turtlebox.console.shipping.label_printer import LabelSettings
from turtlebox.console.widgets.basic import button
from turtlebox.console.widgets.choosers import folder_to_use, usual_folder
from turtlebox.console.window.host import Host
from turtlebox.control.watched_folder import WatchSettings

_LABEL_SIZES = ("40x30", "50x30", "60x40", "80x50", "76x130", "100x150")


class OrdersSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.fill(self._watching(), self._labels())

    def _watching(self) -> QWidget:
        self.choose = button(tr("Choose…"), self._choose_folder)
        self.stop = button(tr("Stop using it"), lambda: self.change(WatchSettings, folder=""))
        self.watched = Setting(tr("Watched folder"), self.stop, self.choose)
        self.on_refresh(self._show_folder)
        about = tr(
            "A shop export that you save in this folder while Turtlebox is open is imported by "
            "itself. Clean rows queue, and the rest wait in To do."
        )
        return group(tr("Shop orders"), self.watched, about=about)

    def _show_folder(self) -> None:
        folder = self.settings.get(WatchSettings).folder
        self.stop.setVisible(bool(folder))
        if folder and not Path(folder).is_dir():
            self.watched.say(tr("{path} cannot be found.", path=folder), "warning")
        else:
            self.watched.say(folder or tr("None"))

    def _choose_folder(self) -> None:
        start = self.settings.get(WatchSettings).folder or usual_folder("Download")
        if folder := folder_to_use(self, tr("Watched folder"), start):
            self.settings.update(WatchSettings, folder=str(folder))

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
