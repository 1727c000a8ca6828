"""The result card of an order that is over, to send to its buyer."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QScrollArea, QWidget

from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.console.stage.card_maker import CardMaker
from turtlebox.console.stage.card_saver import card_file_name
from turtlebox.console.widgets.basic import MARGIN, button, column, label, row
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.pictures import fitted, save_png
from turtlebox.control.change import Change
from turtlebox.control.checker import CheckerSettings
from turtlebox.control.controller import Controller
from turtlebox.stage.result_card import check_has_card

_PHONE = QSize(390, 540)


class CardDialog(Dialog):
    """Raises BadInputError if there is no such order, and NotNowError if it is not over."""

    def __init__(self, controller: Controller, number: int, parent: QWidget | None = None) -> None:
        check_has_card(controller.playback.view_of(number))
        super().__init__(tr("Result card of order {number}", number=number), parent)
        self.card = QImage()
        self._controller, self._number = controller, number
        self._preview = label(tr("Making the card…"), "muted")
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._preview.setAccessibleName(self.windowTitle())
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self._preview)
        scroll.setFixedSize(_PHONE + QSize(24, 0))
        self._done = label(role="good")
        hint = tr("Its QR code opens no page until you give a checking page's address in Settings.")
        self._no_address = label(hint, "muted", wrap=True)
        self._copy_button = button(tr("Copy the picture"), self._copy, "primary", "copy")
        self._copy_button.setObjectName("copy")
        self._copy_button.setDefault(True)
        self._save_button = button(tr("Save as PNG…"), self._save, icon_name="save")
        self._save_button.setObjectName("save")
        actions = column(self._copy_button, self._save_button, self._done, None, self._no_address)
        self.body.addLayout(row(scroll, actions, gap=MARGIN))
        self._maker = CardMaker(controller, self)
        self._maker.made.connect(self._show)
        self._maker.failed.connect(self.report)
        controller.changed.connect(self._follow)
        self._make()

    def _follow(self, change: Change) -> None:
        if change.settings or change.touches(self._number):
            self._make()

    def _make(self) -> None:
        try:
            self._maker.make(self._number)
        except NotNowError:  # Its last pack was taken back.
            self.reject()
        self._allow(False)
        sealed = bool(self._controller.playback.view_of(self._number).seal)
        address = self._controller.settings.get(CheckerSettings).address
        self._no_address.setVisible(sealed and not address)

    def _show(self, card: QImage) -> None:
        self.card, size = card, QSize(_PHONE.width(), card.height())
        self._preview.setPixmap(QPixmap.fromImage(fitted(card, size, self.devicePixelRatioF())))
        self._allow(True)
        self._copy_button.setFocus()

    def _allow(self, ready: bool) -> None:
        self._done.clear()
        self._copy_button.setEnabled(ready)
        self._save_button.setEnabled(ready)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(self.card)
        self._done.setText(tr("Copied"))

    def _save(self) -> None:
        name = card_file_name(self._controller.shown_ledger.row(self._number))
        if path := file_to_save(self, tr("Save as PNG…"), name, "PNG (*.png)"):
            self._done.clear()
            with self.reporting():
                save_png(path, self.card)
                self._done.setText(tr("Saved"))
