"""The rule card that viewers see: its notice, a preview, and its export."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QShowEvent
from PySide6.QtWidgets import QWidget

from turtlebox.common.text import clean_text, tr
from turtlebox.console.settings.form import Form
from turtlebox.console.widgets.basic import MARGIN, Note, column, label, row
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.controls import Delay, allow, attempt, button
from turtlebox.console.widgets.forms import captioned, line_edit
from turtlebox.console.widgets.page import scrolling
from turtlebox.console.widgets.pictures import fitted, save_png
from turtlebox.control.scene import Scene
from turtlebox.control.scene_builder import default_notice
from turtlebox.control.settings import SalesSettings
from turtlebox.stage.cards import rule_card
from turtlebox.stage.settings import StageSettings

_MAX_NOTICE = 100
_PAUSE_MS = 200
_PREVIEW = QSize(260, 190)


class RuleCard(QWidget):
    """It follows the rules and prices in force, not those being typed."""

    def __init__(self, form: Form) -> None:
        super().__init__()
        self._notice, self._settings = form.host.notice, form.settings
        playback = form.host.controller.playback
        self._scene = playback.scenes.terms
        self._drawn: tuple[Scene, StageSettings] | None = None
        self.preview = label()
        window = scrolling(self.preview)
        window.setFixedSize(_PREVIEW.width() + 12, _PREVIEW.height())
        self.preview.setAccessibleName(tr("Rule card"))
        self.notice = line_edit("", self._scene().notice)
        self.notice.setCursorPosition(0)
        self.notice.editingFinished.connect(attempt(self, self._take_notice))
        self.reset_button = button(tr("Use the default notice"), self._reset)
        self.export_button = button(tr("Export as PNG…"), self._export, icon_name="picture")
        about = tr(
            "The stage shows this card while nobody is playing. Its rewards, chances and typical "
            "hauls follow the rules and the price list in force."
        )
        notice = captioned(tr("Notice for viewers"), self.notice)
        buttons = row(self.export_button, self.reset_button, None)
        side = column(Note(about), notice, buttons, None, gap=MARGIN)
        self.setLayout(row(side, window, gap=MARGIN))
        # Painting the card takes a few frames of a stage that may be live, so it is done seldom.
        self._pause = Delay(self, _PAUSE_MS, self._draw)
        form.on_refresh(self._draw_soon)
        playback.forecast.changed.connect(self._draw_soon)

    def image(self) -> QImage:
        return rule_card(self._scene(), self._settings.get(StageSettings))

    def showEvent(self, event: QShowEvent) -> None:
        self._draw_soon()

    def _take_notice(self) -> None:
        words = " ".join(self.notice.text().split())
        notice = clean_text(words, tr("Notice for viewers"), _MAX_NOTICE)
        if notice != self._scene().notice:
            # The default is stored as no text, so that it follows the language.
            own = None if notice == default_notice() else notice
            self._settings.update(SalesSettings, notice=own)

    def _reset(self) -> None:
        self.notice.setText(default_notice())
        self._take_notice()

    def _draw_soon(self) -> None:
        allow(self.export_button, "" if self._scene().typical else tr("Simulating…"))
        self._pause.start()

    def _draw(self) -> None:
        wanted = self._scene(), self._settings.get(StageSettings)
        if self.isVisible() and wanted != self._drawn:
            self._drawn = wanted
            self.preview.setPixmap(fitted(self.image(), _PREVIEW.width(), self.devicePixelRatioF()))

    def _export(self) -> None:
        title = tr("Rule card")
        if path := file_to_save(self, title, f"{title}.png", "PNG (*.png)"):
            save_png(path, self.image())
            self._notice.show_message(tr("The card is saved as {name}.", name=path.name))
