"""Opens the menus' dialogs. Each is imported only then, which keeps start-up quick."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog

if TYPE_CHECKING:
    from turtlebox.console.importing.import_dialog import ImportDialog
    from turtlebox.console.window.main_window import Console

D = TypeVar("D", bound=QDialog)

_ONCE = Qt.ConnectionType.UniqueConnection


class DialogLauncher:
    """No dialog blocks the console, so the show can go on beside it."""

    def __init__(self, console: "Console") -> None:
        self._console = console
        self._services = console.services
        self._controller = console.services.controller

    def import_orders(self) -> "ImportDialog":
        from turtlebox.console.importing.import_dialog import ImportDialog

        dialog = self._open(ImportDialog, self._controller)
        dialog.imported.connect(self._console.notice.show_message, _ONCE)
        dialog.refund_asked.connect(self._console.orders.refund, _ONCE)
        return dialog

    def packing(self) -> None:
        from turtlebox.console.packing.packing_dialog import PackingDialog

        self._open(PackingDialog, self._controller)

    def backups(self) -> None:
        from turtlebox.console.ledger.backup_dialog import BackupDialog

        dialog = self._open(BackupDialog, self._controller)
        dialog.restore_wanted.connect(self._console.restore_wanted, _ONCE)

    def check(self) -> None:
        from turtlebox.console.ledger.check_dialog import CheckDialog

        self._open(CheckDialog, self._controller)

    def summary(self, stream: int | None = None) -> None:
        from turtlebox.console.ledger.summary_dialog import SummaryDialog

        SummaryDialog(self._controller, self._console, stream).show()

    def stage(self) -> None:
        from turtlebox.console.stage.stage_dialog import StageDialog

        self._open(StageDialog, self._controller, self._services.stage_window)

    def sound(self) -> None:
        from turtlebox.console.stage.sound_dialog import SoundDialog

        self._open(SoundDialog, self._services.sounds)

    def remote(self) -> None:
        from turtlebox.console.remote.dialog import RemoteDialog

        self._open(RemoteDialog, self._services.remote, self._services.hotkeys)

    def rules(self) -> None:
        from turtlebox.console.rules.rules_dialog import RulesDialog

        self._open(RulesDialog, self._controller)

    def odds(self) -> None:
        from turtlebox.console.rules.odds_dialog import OddsDialog

        self._open(OddsDialog, self._controller)

    def prices(self) -> None:
        from turtlebox.console.rules.prices_dialog import PricesDialog

        self._open(PricesDialog, self._controller)

    def rule_card(self) -> None:
        from turtlebox.console.rules.rule_card_dialog import RuleCardDialog

        self._open(RuleCardDialog, self._controller)

    def verify(self) -> None:
        from turtlebox.console.rules.verify_dialog import VerifyDialog

        self._open(VerifyDialog, self._controller)

    def help(self, page: int) -> None:
        from turtlebox.console.window.help import HelpDialog

        self._open(HelpDialog, self._controller).tabs.setCurrentIndex(page)

    def data_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._controller.folder.path))

    def _open(self, kind: type[D], *needs: object) -> D:
        """The dialog of this kind that is open already, else a new one."""
        make: Callable[..., D] = kind
        showing = (each for each in self._console.findChildren(kind) if each.isVisible())
        dialog = next(showing, None) or make(*needs, parent=self._console)
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return dialog
