"""The bar at the top of the console, which greets a newcomer or marks a rehearsal."""

from typing import ClassVar

from PySide6.QtCore import Qt

from turtlebox.common.settings import Section
from turtlebox.common.text import tr
from turtlebox.console.setup.actions import open_guide
from turtlebox.console.widgets.basic import MARGIN, Card, ElidedLabel, button, row
from turtlebox.console.window.actions import Host
from turtlebox.console.window.commands import set_rehearsing
from turtlebox.control.settings import Preferences


class GuideSettings(Section, frozen=True):
    key: ClassVar[str] = "guide"

    dismissed: bool = False


class Banner(Card):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self._settings = host, host.controller.settings
        self.setProperty("role", "warning" if host.rehearsing else "offer")
        text = ElidedLabel("heading")
        self.sample = button(tr("Watch a game"), host.sample_wanted.emit, icon_name="play")
        self.skip = button(tr("Not now"), self._dismiss, "flat")
        if host.rehearsing:
            text.setText(tr("Rehearsal: orders are thrown away"))
            self.action = button(tr("End the rehearsal"), self._end_rehearsal, "primary")
        else:
            text.setText(tr("New here? Four steps put you on air."))
            self.action = button(tr("Set up"), self._set_up, "primary")
        for each in (self.sample, self.action, self.skip):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(text, self.sample, self.action, self.skip)
        layout.setStretch(0, 1)
        layout.setContentsMargins(MARGIN, 4, MARGIN, 4)
        self.setLayout(layout)
        self.skip.setHidden(host.rehearsing)
        if not host.rehearsing and (self._used or self._settings.get(GuideSettings).dismissed):
            self.hide()
        else:
            host.controller.changed.connect(self._offer_sample)
            self._offer_sample()

    @property
    def _used(self) -> bool:
        return bool(self._host.controller.shown_ledger.last_number)

    def _offer_sample(self) -> None:
        """Its game plays by itself, in a rehearsal that must interrupt no real order."""
        real_bags = self._settings.get(Preferences).real_bags
        self.sample.setHidden(self._host.rehearsing or real_bags or self._used)

    def _end_rehearsal(self) -> None:
        set_rehearsing(self._host, False)

    def _set_up(self) -> None:
        self._dismiss()
        open_guide(self._host)

    def _dismiss(self) -> None:
        self._host.focus_released.emit()
        self.hide()
        with self._host.notice.reporting():
            self._settings.update(GuideSettings, dismissed=True)
