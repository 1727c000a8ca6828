"""The rule card that viewers see: its notice, a preview, and its export."""

from PySide6.QtCore import QPointF, QRectF, QSize, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from turtlebox.common.text import clean_text, tr
from turtlebox.console.widgets.basic import button, column, label, row
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.pictures import fitted, save_png
from turtlebox.control.controller import Controller
from turtlebox.control.forecast import Forecast
from turtlebox.control.scene import Scene
from turtlebox.control.scene_builder import default_notice
from turtlebox.control.settings import SalesSettings
from turtlebox.stage.cards import rule_card
from turtlebox.stage.settings import StageSettings

_MAX_NOTICE = 100
_PAUSE_MS = 200


class RuleCardDialog(Dialog):
    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(tr("Rule card"), parent, action=tr("Use this notice"))
        self._settings = controller.settings
        self._forecast = Forecast()
        saved = controller.settings.get(SalesSettings).notice
        self.preview = _Preview()
        self.notice = QPlainTextEdit(default_notice() if saved is None else saved)
        self.notice.setTabChangesFocus(True)
        self.notice.setFixedHeight(110)
        self.notice.setAccessibleName(tr("Notice for viewers"))
        self.reset_button = button(tr("Use the default notice"), self._reset)
        self.export_button = button(tr("Export as PNG…"), self._export, icon_name="picture")
        self.status = label(role="muted", wrap=True)
        about = tr(
            "The stage shows this card while nobody is playing. Its rewards, chances and typical "
            "hauls follow the rules and the price list in force."
        )
        side = QWidget()
        side.setFixedWidth(300)
        side.setLayout(
            column(
                label(about, wrap=True),
                label(tr("Notice for viewers"), "heading"),
                self.notice,
                row(self.reset_button, None),
                None,
                self.status,
                self.export_button,
                gap=12,
            )
        )
        self.body.addLayout(row(self.preview, side, gap=16))
        self.resize(820, 660)

        # Painting the card at every key would make a live stage stutter.
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._draw)
        self.notice.textChanged.connect(self._draw_soon)
        self._settings.changed.connect(self._draw_soon)
        self._forecast.changed.connect(self._draw)
        self.finished.connect(self._forecast.close)
        self._draw()

    def apply(self) -> None:
        notice = self._typed()
        # The default is stored as no text, so that it follows the language.
        self._settings.update(SalesSettings, notice=None if notice == default_notice() else notice)

    def _typed(self) -> str:
        words = " ".join(self.notice.toPlainText().split())
        return clean_text(words, tr("Notice for viewers"), _MAX_NOTICE)

    def _reset(self) -> None:
        self.notice.setPlainText(default_notice())

    def _draw_soon(self) -> None:
        self._pause.start()

    def _draw(self) -> None:
        sales_settings = self._settings.get(SalesSettings)
        tiers = tuple(sorted({tier.packs for tier in sales_settings.prices.tiers}))
        typical = self._forecast.typical(sales_settings.rules, tiers)
        self.status.setText("" if typical else tr("Simulating…"))
        self.export_button.setEnabled(False)
        with self.reporting():
            scene = Scene(
                sales_settings.rules,
                typical=typical,
                notice=self._typed(),
                prices=sales_settings.prices,
            )
            self.preview.set_image(rule_card(scene, self._settings.get(StageSettings)))
            self.export_button.setEnabled(bool(typical))

    def _export(self) -> None:
        self._pause.stop()
        self._draw()
        title = tr("Rule card")
        ready = self.export_button.isEnabled()
        if ready and (path := file_to_save(self, title, f"{title}.png", "PNG (*.png)")):
            with self.reporting():
                save_png(path, self.preview.image)
                self.status.setText(tr("The card is saved as {name}.", name=path.name))


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName(tr("Rule card"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def minimumSizeHint(self) -> QSize:
        return QSize(240, 320)

    def set_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        small = fitted(self.image, self.size(), self.devicePixelRatioF())
        area = QRectF(QPointF(), small.deviceIndependentSize())
        area.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.drawImage(area, small)
