"""The camera's strip on Live: a small tray, what to do next, and the score."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from turtlebox.camera.control.memory import STREAK_TO_TRUST, CameraMemory
from turtlebox.camera.control.referee import Advice
from turtlebox.common.text import tr
from turtlebox.console.widgets import basic
from turtlebox.console.widgets.basic import Card, ElidedLabel, column, row
from turtlebox.console.widgets.controls import button, icon_button
from turtlebox.console.widgets.icons import turtle_icon
from turtlebox.console.widgets.style import tones
from turtlebox.console.window.host import Host
from turtlebox.game.colours import Colour

_CELL = 30


class _TrayView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.advice = Advice("")
        self.setFixedSize(3 * _CELL, 3 * _CELL)

    def paintEvent(self, event: QPaintEvent) -> None:
        advice, inks = self.advice, tones()
        colours: dict[str | None, Colour] = {each.id: each for each in advice.colours}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for cell, held in enumerate(advice.table):
                box = QRect(cell % 3 * _CELL + 1, cell // 3 * _CELL + 1, _CELL - 2, _CELL - 2)
                fill, ink = inks.window, inks.faint
                if cell in advice.take_off:
                    fill, ink = inks.warning, inks.card
                elif cell == advice.due:
                    fill, ink, held = inks.accent, inks.on_accent, held or advice.suggestion
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(fill))
                painter.drawRoundedRect(box, 6, 6)
                painter.setPen(QPen(QColor(ink)))
                if held in colours:
                    turtle_icon(colours[held]).paint(painter, box.adjusted(2, 2, -2, -2))
                else:
                    painter.drawText(box, basic.CENTRE, str(cell + 1))


class CameraStrip(Card):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._session = host.services.camera.session()
        self.tray, self.message = _TrayView(), basic.label(wrap=True)
        self.score = ElidedLabel("muted")
        self.trust = button(clicked=self._toggle_trust)
        self.trust.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        set_up = icon_button("camera", self._open_settings, tr("Set up the camera"))
        bottom = row((self.score, 1), self.trust, set_up)
        texts = column((self.message, 1), bottom, gap=0)
        self.fill(row(self.tray, texts, gap=basic.SPACE))
        self.set_tight(True)
        self._session.changed.connect(self._refresh)
        host.controller.settings.changed.connect(self._refresh)
        self._refresh()

    def _open_settings(self) -> None:
        self._host.show_page("settings", "camera")

    def _toggle_trust(self) -> None:
        self._host.settings.update(CameraMemory, automatic=not self._session.memory.automatic)

    def _refresh(self) -> None:
        advice, memory = self._session.advice, self._session.memory
        self.tray.advice = advice
        self.tray.update()
        self.message.say(advice.text, advice.role or "title")
        basic.set_role(self, "warning" if advice.role == "warning" else "")
        untaught = self._session.referee.untaught
        offered = memory.streak >= STREAK_TO_TRUST and not untaught
        self.trust.setVisible(offered or memory.automatic)
        self.trust.setText(tr("Only suggest") if memory.automatic else tr("Let it enter them"))
        basic.set_role(self.trust, "flat" if memory.automatic else "offer")
        if untaught:
            score = tr("Not taught yet: {colours}", colours=", ".join(untaught))
        elif memory.automatic:
            score = tr("Entering by itself")
        elif offered:
            score = tr("{streak} right in a row", streak=memory.streak)
        else:
            score = tr(
                "{agreed} of {compared} right · {streak}/{needed} in a row",
                agreed=memory.agreed,
                compared=memory.compared,
                streak=memory.streak,
                needed=STREAK_TO_TRUST,
            )
        self.score.setText(score)
