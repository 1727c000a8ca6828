"""A finished order's result card, to send to its buyer."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QWidget

from turtlebox.common.disk import safe_file_name
from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import button, label, row
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.pictures import fitted, save_png
from turtlebox.control.controller import Controller
from turtlebox.control.scene import OrderView
from turtlebox.game.order import Status
from turtlebox.stage.cards import result_card
from turtlebox.stage.settings import StageSettings

_PREVIEW = QSize(480, 480)


class CardDialog(Dialog):
    """Raises BadInputError if there is no such order, and NotNowError if it is not finished."""

    def __init__(self, controller: Controller, number: int, parent: QWidget | None = None) -> None:
        order = controller.playback.view_of(number)
        if order.status is not Status.FINISHED:
            raise NotNowError(tr("Only a finished order has a result card."))
        super().__init__(tr("Result card of order {number}", number=number), parent)
        self._controller = controller
        self._drawn: tuple[OrderView, StageSettings] = order, controller.settings.get(StageSettings)
        self.card = QImage()
        self._preview = label()
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._preview.setAccessibleName(self.windowTitle())
        self._done = label(role="good")
        copy = button(tr("Copy the picture"), self._copy, "primary", "copy")
        copy.setObjectName("copy")
        copy.setDefault(True)
        save = button(tr("Save as PNG…"), self._save, icon_name="save")
        save.setObjectName("save")
        self.body.addWidget(self._preview, 1)
        self.body.addLayout(row(copy, save, self._done, None))
        copy.setFocus()
        self._draw()
        controller.playback.changed.connect(self._refresh)  # The luck figure is simulated later.

    def _refresh(self) -> None:
        order = self._controller.playback.view_of(self._drawn[0].number)
        wanted = order, self._controller.settings.get(StageSettings)
        if order.status is not Status.FINISHED:  # Voided or undone meanwhile.
            self.reject()
        elif wanted != self._drawn:
            self._drawn = wanted
            self._draw()

    def _draw(self) -> None:
        self.card = result_card(*self._drawn)
        small = fitted(self.card, _PREVIEW, self.devicePixelRatioF())
        self._preview.setPixmap(QPixmap.fromImage(small))
        self._done.clear()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(self.card)
        self._done.setText(tr("Copied"))

    def _save(self) -> None:
        order = self._drawn[0]
        name = safe_file_name(f"{order.number} {order.buyer}")
        if path := file_to_save(self, tr("Save as PNG…"), f"{name}.png", "PNG (*.png)"):
            self._done.clear()
            with self.reporting():
                save_png(path, self.card)
                self._done.setText(tr("Saved"))
