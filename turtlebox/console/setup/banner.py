"""The bar at the top of the console, which offers the guide or marks a rehearsal."""

from PySide6.QtCore import Qt

from turtlebox.common.text import tr
from turtlebox.console.setup.actions import open_guide, set_rehearsing
from turtlebox.console.setup.settings import GuideSettings
from turtlebox.console.widgets.basic import Card, ElidedLabel, button, row
from turtlebox.console.window.actions import Host


class Banner(Card):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self.setProperty("role", "warning" if host.rehearsing else "offer")
        self._text = ElidedLabel("heading")
        self.action = button(clicked=self._act, role="primary")
        self.skip = button(clicked=self._dismiss, role="flat")
        for each in (self.action, self.skip):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(self._text, self.action, self.skip, gap=4)
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 2, 4, 2)
        self.setLayout(layout)
        self.skip.setHidden(host.rehearsing)
        controller = host.controller
        used = controller.ledger.last_number or controller.settings.get(GuideSettings).dismissed
        if used and not host.rehearsing:
            self.hide()
        self.retranslate()

    def retranslate(self) -> None:
        if self._host.rehearsing:
            self._text.setText(tr("Rehearsal: orders are thrown away"))
            self.action.setText(tr("End the rehearsal"))
        else:
            self._text.setText(tr("New here? Four steps put you on air."))
            self.action.setText(tr("Set up"))
        self.skip.setText(tr("Not now"))

    def _act(self) -> None:
        if self._host.rehearsing:
            set_rehearsing(self._host, False)
        else:
            self._dismiss()
            open_guide(self._host)

    def _dismiss(self) -> None:
        self._host.focus_released.emit()
        self.hide()
        with self._host.notice.reporting():
            self._host.controller.settings.update(GuideSettings, dismissed=True)
