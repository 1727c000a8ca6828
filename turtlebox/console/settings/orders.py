"""The section of Settings about the shop's files and the parcels' labels."""

from pathlib import Path

from PySide6.QtPrintSupport import QPrinterInfo
from PySide6.QtWidgets import QWidget

from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, PathSetting, Setting, group
from turtlebox.console.shipping.label_printer import LabelSettings
from turtlebox.console.window.host import Host
from turtlebox.control.watched_folder import WatchSettings

_LABEL_SIZES = ("40x30", "50x30", "60x40", "80x50", "76x130", "100x150")


class OrdersSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.watched = PathSetting(
            tr("Watched folder"), lambda path: self.change(WatchSettings, folder=path or "")
        )
        about = tr(
            "A shop export that you save in this folder while Turtlebox is open is imported by "
            "itself. Clean rows queue, and the rest wait in To do."
        )
        self.on_refresh(self._show_folder)
        self.fill(group(tr("Shop orders"), self.watched, about=about), self._labels())

    def _show_folder(self) -> None:
        folder = self.settings.get(WatchSettings).folder
        self.watched.show_path(folder, tr("None"))
        if folder and not Path(folder).is_dir():
            self.watched.say(tr("{path} cannot be found.", path=folder), "warning")

    def _labels(self) -> QWidget:
        chosen = self.settings.get(LabelSettings)
        installed = QPrinterInfo.availablePrinterNames()
        printers = {name: name or tr("None") for name in ("", *installed, chosen.printer)}
        sizes = {size: f"{size.replace('x', ' × ')} mm" for size in (*_LABEL_SIZES, chosen.size)}
        printer = self.choice(LabelSettings, "printer", printers)
        missing = "" if installed else tr("No printer is installed.")
        on_finish = self.switch(LabelSettings, "on_finish")
        once = tr("Once for each order. A printer that is off never holds up play.")
        return group(
            tr("Labels"),
            Setting(tr("Label printer"), printer, hint=missing),
            Setting(tr("Label size"), self.choice(LabelSettings, "size", sizes)),
            Setting(tr("Print a label when an order finishes"), on_finish, hint=once),
            about=tr("A label has the parcel's number, what is in it, and a barcode to scan."),
        )
