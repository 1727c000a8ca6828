"""The settings of the stage and its window."""

from PySide6.QtWidgets import QLayout, QTabWidget, QWidget

from turtlebox.common.text import MAX_TEXT, tr
from turtlebox.console.stage.capture_page import CapturePage
from turtlebox.console.stage.live_dialog import LiveDialog
from turtlebox.console.stage.look_panel import LookPanel
from turtlebox.console.widgets.basic import MARGIN, column, label, row
from turtlebox.console.widgets.forms import form
from turtlebox.control.controller import Controller
from turtlebox.control.settings import Preferences
from turtlebox.stage.settings import MAX_GOODS_NAME, MAX_JOIN_TEXT, MAX_MEASURE_WORD, StageSettings
from turtlebox.stage.window import StageWindow


class StageDialog(LiveDialog):
    def __init__(
        self, controller: Controller, stage_window: StageWindow, parent: QWidget | None = None
    ) -> None:
        super().__init__(tr("Stage settings"), controller.settings, parent)
        content = QWidget()
        content.setLayout(row(self._text_column(), LookPanel(self), gap=28))
        self.tabs = QTabWidget()
        capture = CapturePage(self, controller, stage_window)
        for page, name in ((content, tr("What viewers see")), (capture, tr("Getting on air"))):
            page.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
            self.tabs.addTab(page, name)
        self.body.addWidget(self.tabs)
        stage_window.open_changed.connect(self.refresh)
        self.refresh()

    def _text_column(self) -> QLayout:
        def field(name: str, length: int, placeholder: str) -> QWidget:
            return self.text_field(StageSettings, name, length, placeholder)

        example = tr("Such as: order from link 1 in the shop")
        return column(
            label(tr("Your words"), "heading"),
            form(
                (tr("Title"), field("title", MAX_TEXT, tr("Turtle Match"))),
                (
                    tr("Your goods"),
                    field("goods_name", MAX_GOODS_NAME, tr("turtles (in the plural)")),
                ),
                (tr("Measure word"), field("measure_word", MAX_MEASURE_WORD, tr("只, in Chinese"))),
                (tr("How to join"), field("join_text", MAX_JOIN_TEXT, example)),
            ),
            label(tr("On stage"), "heading"),
            self.checkbox(tr("Show prices in the lobby"), StageSettings, "show_prices"),
            self.checkbox(tr("Show colour names under the turtles"), StageSettings, "colour_names"),
            self.checkbox(tr("Mask buyers' names (T*y)"), Preferences, "mask_names"),
            self.checkbox(
                tr("Reduced motion: fades instead of flights"), StageSettings, "reduced_motion"
            ),
            self.checkbox(tr("Keep moving while nothing happens"), StageSettings, "idle_motion"),
            None,
        )
