"""The bars at the foot of the console: how orders are played, and who is on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from turtlebox.common.formatting import joined
from turtlebox.common.text import tr
from turtlebox.console.playing.panel import PlayPanel
from turtlebox.console.widgets.basic import MARGIN, elided, row
from turtlebox.console.widgets.controls import allow, button, describe, plain_caption
from turtlebox.console.widgets.forms import Choice
from turtlebox.console.window.host import Host
from turtlebox.control.play import AutoMode
from turtlebox.control.settings import Preferences
from turtlebox.control.timeline import SPEEDS

_NAME_WIDTH = 160


class ModeBar(QWidget):
    def __init__(self, host: Host, panel: PlayPanel) -> None:
        super().__init__()
        self._host = host
        self.real_bags = QCheckBox(tr("Real bags"))
        self.real_bags.setToolTip(tr("You open real bags, and press the colour of each turtle"))
        self.whole_queue = QCheckBox(tr("Run the whole queue"))
        self.speed = Choice(items={s: tr("Speed {speed}×", speed=f"{s:g}") for s in SPEEDS})
        self.speed.setProperty("role", "flat")
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self.speed, tr("Speed"), tr("Speed (Ctrl+- and Ctrl+=)"))
        self.setLayout(row(self.real_bags, self.whole_queue, self.speed, gap=MARGIN))
        self.real_bags.clicked.connect(lambda on: self._apply(partial(host.use_real_bags, on)))
        self.whole_queue.clicked.connect(lambda on: self._apply(partial(host.run_whole_queue, on)))
        self.speed.chosen.connect(lambda: self.change_speed(0))
        panel.refreshed.connect(self._refresh)
        self._refresh()

    def change_speed(self, steps: int) -> None:
        speed = SPEEDS[min(max(self.speed.currentIndex() + steps, 0), len(SPEEDS) - 1)]
        self._apply(partial(self._host.settings.update, Preferences, speed=speed))

    def _apply(self, change: Callable[[], object]) -> None:
        with self._host.notice.reporting():
            change()
        self._refresh()  # A refusal leaves the control as it was.

    def _refresh(self) -> None:
        controller = self._host.controller
        preferences = controller.settings.get(Preferences)
        self.real_bags.setChecked(preferences.real_bags)
        self.whole_queue.setChecked(controller.auto.mode is AutoMode.QUEUE)
        self.speed.set_value(min(SPEEDS, key=lambda speed: abs(speed - preferences.speed)))
        for each in (self.whole_queue, self.speed):
            each.setHidden(controller.play.real_bags)


class SlimBar(QWidget):
    """Stands in for the play panel while another page is open."""

    def __init__(self, host: Host, panel: PlayPanel) -> None:
        super().__init__()
        self._panel = panel
        self._playback = host.controller.playback
        self.who = button("", partial(host.show_page, "live"), "offer", tip=tr("Back to Live"))
        self.buttons = {
            name: button(panel.buttons[name].accessibleName(), partial(panel.press, name), "chip")
            for name in ("unbox", "next")
        }
        self.setLayout(row(self.who, *self.buttons.values()))
        panel.refreshed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isHidden():
            return
        board, text = self._panel.board, tr("Nobody is on stage.")
        if self._playback.shown_order:
            name = elided(self, board.buyer.text(), _NAME_WIDTH)
            text = joined(name, board.wish.text(), f"{board.unit.text()} {board.count.text()}")
        self.who.setText(plain_caption(text))
        for name, each in self.buttons.items():
            twin = self._panel.buttons[name]
            each.setHidden(twin.isHidden())
            allow(each, "" if twin.isEnabled() else twin.accessibleDescription())
