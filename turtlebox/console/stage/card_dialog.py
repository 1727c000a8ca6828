"""A finished order's result card, to send to its buyer."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QWidget

from turtlebox.common.text import tr
from turtlebox.console.stage.card_saver import card_file_name, order_card
from turtlebox.console.stage.save_cards_dialog import SaveCardsDialog
from turtlebox.console.widgets.basic import MARGIN, button, column, label, row
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.pictures import fitted, save_png
from turtlebox.control.checker import CheckerSettings
from turtlebox.control.controller import Controller
from turtlebox.control.scene import OrderView
from turtlebox.game.order import Status
from turtlebox.stage.settings import StageSettings

_PREVIEW = QSize(400, 560)


class CardDialog(Dialog):
    """Raises BadInputError if there is no such order, and NotNowError if it is not finished."""

    def __init__(self, controller: Controller, number: int, parent: QWidget | None = None) -> None:
        card = order_card(controller, number)
        super().__init__(tr("Result card of order {number}", number=number), parent)
        self._controller, self._number = controller, number
        self._drawn = self._inputs()
        self._preview = label()
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._preview.setAccessibleName(self.windowTitle())
        self._done = label(role="good")
        self._no_address = label(
            tr(
                "Its QR code opens no page until you set an address "
                "under Rules > Checking page for buyers."
            ),
            "muted",
            wrap=True,
        )
        copy = button(tr("Copy the picture"), self._copy, "primary", "copy")
        copy.setObjectName("copy")
        copy.setDefault(True)
        save = button(tr("Save as PNG…"), self._save, icon_name="save")
        save.setObjectName("save")
        save_all = button(tr("Save all of this buyer's…"), self._save_all)
        save_all.setObjectName("saveAll")
        actions = column(copy, save, save_all, self._done, None, self._no_address)
        self.body.addLayout(row(self._preview, actions, gap=MARGIN))
        copy.setFocus()
        self._show(card)
        controller.playback.changed.connect(self._refresh)  # The fortune is simulated later.

    def _inputs(self) -> tuple[OrderView, StageSettings, CheckerSettings]:
        settings, view = self._controller.settings, self._controller.playback.view_of(self._number)
        return view, settings.get(StageSettings), settings.get(CheckerSettings)

    def _refresh(self) -> None:
        inputs = self._inputs()
        if inputs[0].status is not Status.FINISHED:  # Voided or undone meanwhile.
            self.reject()
        elif inputs != self._drawn:
            self._drawn = inputs
            self._show(order_card(self._controller, self._number))

    def _show(self, card: QImage) -> None:
        self.card, (view, _, checker) = card, self._drawn
        self._preview.setPixmap(QPixmap.fromImage(fitted(card, _PREVIEW, self.devicePixelRatioF())))
        self._no_address.setVisible(bool(view.seal) and not checker.address)
        self._done.clear()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(self.card)
        self._done.setText(tr("Copied"))

    def _save(self) -> None:
        name = card_file_name(self._controller.ledger.row(self._number))
        if path := file_to_save(self, tr("Save as PNG…"), name, "PNG (*.png)"):
            self._done.clear()
            with self.reporting():
                save_png(path, self.card)
                self._done.setText(tr("Saved"))

    def _save_all(self) -> None:
        order = self._controller.ledger.row(self._number)
        SaveCardsDialog(self._controller, order, self.parentWidget()).show()
