"""The section for the stage, beside a preview of its whole picture."""

from PySide6.QtWidgets import QWidget

from turtlebox.common.text import MAX_TEXT, tr
from turtlebox.console.settings.form import Advanced, Form, Setting, group
from turtlebox.console.settings.look import OwnPictures, Photographs, ThemeRow
from turtlebox.console.settings.stage_window import WindowControls
from turtlebox.console.widgets.basic import SPACE, card, column, pane
from turtlebox.console.window.host import Host
from turtlebox.control.settings import Preferences
from turtlebox.stage.settings import (
    MAX_GOODS_NAME,
    MAX_JOIN_TEXT,
    MAX_MARGIN_BOTTOM,
    MAX_MARGIN_TOP,
    MAX_MEASURE_WORD,
    StageSettings,
)
from turtlebox.stage.view import StageView

_PREVIEW_WIDTH = 216


class StageSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.preview = StageView(host.controller)
        self.preview.setObjectName("wholeStage")
        self.preview.low_frame_rate = True
        self.beside = pane(column(card(self.preview, title=tr("Preview")), None))
        self.beside.setFixedWidth(_PREVIEW_WIDTH + 30)
        self._margins = self._margins_group()
        self._window = window = WindowControls(self)
        photographs = Photographs(self.settings)
        self.on_refresh(self._show_layout)
        self.fill(
            self._viewers_group(),
            group(tr("Your goods"), column(photographs, self._goods_name(), gap=SPACE)),
            group(tr("Stage window"), *window.usual, about=window.about),
            self._margins,
            Advanced(self._details_group(), group(tr("Window and camera"), *window.advanced)),
        )

    def _viewers_group(self) -> QWidget:
        example = tr("Such as: order from link 1 in the shop")
        return group(
            tr("What viewers see"),
            column(ThemeRow(self)),
            Setting(tr("Title"), self.text(StageSettings, "title", MAX_TEXT, tr("Turtle Match"))),
            Setting(
                tr("How to join"), self.text(StageSettings, "join_text", MAX_JOIN_TEXT, example)
            ),
            Setting(tr("Show prices in the lobby"), self.switch(StageSettings, "show_prices")),
            Setting(tr("Mask buyers' names (T*y)"), self.switch(Preferences, "mask_names")),
        )

    def _goods_name(self) -> Setting:
        name = self.text(StageSettings, "goods_name", MAX_GOODS_NAME, tr("turtles (in the plural)"))
        return Setting(tr("What they are called"), name)

    def _margins_group(self) -> QWidget:
        top = self.number(StageSettings, "margin_top", 0, MAX_MARGIN_TOP, "%")
        bottom = self.number(StageSettings, "margin_bottom", 0, MAX_MARGIN_BOTTOM, "%")
        return group(
            tr("What the platform covers"),
            Setting(tr("Header, at the top"), top),
            Setting(tr("Chat, at the bottom"), bottom),
            about=tr("The game keeps clear of both. Compare with your stream on a phone."),
        )

    def _details_group(self) -> QWidget:
        measure = self.text(StageSettings, "measure_word", MAX_MEASURE_WORD, "只")
        switches = {
            "colour_names": tr("Show colour names under the turtles"),
            "reduced_motion": tr("Reduced motion: fades instead of flights"),
            "idle_motion": tr("Keep moving while nothing happens"),
            "shade_margins": tr("Shade what the platform covers in the preview"),
        }
        return group(
            tr("Look"),
            OwnPictures(self),
            Setting(tr("Measure word, in Chinese"), measure),
            *(Setting(name, self.switch(StageSettings, key)) for key, name in switches.items()),
        )

    def _show_layout(self) -> None:
        stage = self.settings.get(StageSettings)
        width, height = stage.size
        self.preview.setMaximumHeight(_PREVIEW_WIDTH * height // width)
        self._margins.setEnabled(stage.layout == "portrait")
