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


class Openers:
    """No dialog blocks the console, so the show can go on beside it."""

    def __init__(self, console: "Console") -> None:
        self._console = console
        self._studio = console.studio
        self._show = console.studio.show

    def import_orders(self) -> "ImportDialog":
        from turtlebox.console.importing.import_dialog import ImportDialog

        dialog = self._open(ImportDialog, self._show)
        dialog.imported.connect(self._console.notice.tell, _ONCE)
        dialog.refund_asked.connect(self._console.orders.refund, _ONCE)
        return dialog

    def packing(self) -> None:
        from turtlebox.console.packing.packing_dialog import PackingDialog

        self._open(PackingDialog, self._show)

    def backups(self) -> None:
        from turtlebox.console.ledger.backup_dialog import BackupDialog

        dialog = self._open(BackupDialog, self._show)
        dialog.restore_wanted.connect(self._console.restore_wanted, _ONCE)

    def check(self) -> None:
        from turtlebox.console.ledger.check_dialog import CheckDialog

        self._open(CheckDialog, self._show)

    def summary(self, stream: int | None = None) -> None:
        from turtlebox.console.ledger.summary_dialog import SummaryDialog

        SummaryDialog(self._show, self._console, stream).show()

    def stage(self) -> None:
        from turtlebox.console.stage.stage_dialog import StageDialog

        self._open(StageDialog, self._show, self._studio.stage_window)

    def sound(self) -> None:
        from turtlebox.console.stage.sound_dialog import SoundDialog

        self._open(SoundDialog, self._studio.sounds)

    def remote(self) -> None:
        from turtlebox.console.remote.dialog import RemoteDialog

        self._open(RemoteDialog, self._studio.remote, self._studio.hotkeys)

    def rules(self) -> None:
        from turtlebox.console.rules.rules_dialog import RulesDialog

        self._open(RulesDialog, self._show)

    def odds(self) -> None:
        from turtlebox.console.rules.odds_dialog import OddsDialog

        self._open(OddsDialog, self._show)

    def prices(self) -> None:
        from turtlebox.console.rules.prices_dialog import PricesDialog

        self._open(PricesDialog, self._show)

    def rule_card(self) -> None:
        from turtlebox.console.rules.rule_card_dialog import RuleCardDialog

        self._open(RuleCardDialog, self._show)

    def verify(self) -> None:
        from turtlebox.console.rules.verify_dialog import VerifyDialog

        self._open(VerifyDialog, self._show)

    def help(self, page: int) -> None:
        from turtlebox.console.window.help import HelpDialog

        self._open(HelpDialog, self._show).tabs.setCurrentIndex(page)

    def data_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._show.folder.path))

    def _open(self, kind: type[D], *needs: object) -> D:
        """The dialog of this kind that is open already, else a new one."""
        make: Callable[..., D] = kind
        showing = (each for each in self._console.findChildren(kind) if each.isVisible())
        dialog = next(showing, None) or make(*needs, parent=self._console)
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return dialog
