"""The first-launch guide: four steps to being on air."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QRadioButton, QStackedWidget, QWidget

from turtlebox.common.text import MAX_TEXT, drop_controls, tr
from turtlebox.console.setup.actions import set_rehearsing
from turtlebox.console.setup.goods_page import GoodsPage
from turtlebox.console.setup.page import Page
from turtlebox.console.setup.prices_page import PricesPage
from turtlebox.console.stage.actions import set_up_obs
from turtlebox.console.widgets.basic import button, column, label, row
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import captioned
from turtlebox.console.window.actions import Host
from turtlebox.control.settings import Preferences
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.window import TITLE


class GuideDialog(Dialog):
    """Each step is saved on Next, so closing it halfway keeps the steps before."""

    def __init__(self, host: Host, parent: QWidget | None = None) -> None:
        super().__init__(tr("Set-up guide"), parent, action=tr("Next step"))
        self._window = host.window
        self.pages: list[Page] = [ShopPage(host), PricesPage(host), GoodsPage(host), AirPage(host)]
        self._heading = label(role="figure")
        self._step = label(role="muted")
        self._stack = QStackedWidget()
        for page in self.pages:
            self._stack.addWidget(page)
            page.failed.connect(self.report)
        self.back = button(tr("Back"), lambda: self._turn(-1))
        self.buttons.addButton(self.back, QDialogButtonBox.ButtonRole.ResetRole)
        self.body.addLayout(row(self._heading, None, self._step))
        self.body.addWidget(self._stack, 1)
        self.resize(560, 400)
        self._turn(0)

    def accept(self) -> None:
        with self.reporting():
            page = self.pages[self._stack.currentIndex()]
            page.save()
            if page is self.pages[-1]:
                super().accept()
                self._window.activateWindow()  # Or the new stage window would get the keyboard.
            else:
                self._turn(1)

    def _turn(self, steps: int) -> None:
        at = self._stack.currentIndex() + steps
        page, last = self.pages[at], at == len(self.pages) - 1
        self._stack.setCurrentIndex(at)
        self._heading.setText(page.title)
        self._step.setText(f"{at + 1} / {len(self.pages)}")
        self.back.setEnabled(at > 0)
        self.close_button.setText(tr("Close") if last else tr("Skip the rest"))
        self.action_button.setText(tr("Open the stage window") if last else tr("Next step"))
        self.report("")
        (page.focusProxy() or self.action_button).setFocus(Qt.FocusReason.TabFocusReason)


class ShopPage(Page):
    def __init__(self, host: Host) -> None:
        super().__init__(host, tr("Your shop"))
        self.name = QLineEdit(self.settings.get(StageSettings).title, maxLength=MAX_TEXT)
        self.name.setPlaceholderText(tr("Turtle Match"))
        self.simulated = QRadioButton(tr("Turtlebox draws them"))
        self.real = QRadioButton(tr("I open real bags on camera"))
        (self.real if self.settings.get(Preferences).real_bags else self.simulated).setChecked(True)
        simulated = tr(
            "Draws are sealed beforehand, so buyers can check them. You send what was drawn."
        )
        real = tr("You press each turtle's colour. Turtlebox places, judges and counts.")
        self.setLayout(
            column(
                captioned(tr("Your shop's name, as the stage shows it"), self.name),
                label(tr("Where do the turtles come from?"), "heading"),
                column(self.simulated, label(simulated, "muted", wrap=True), gap=2),
                column(self.real, label(real, "muted", wrap=True), gap=2),
                None,
                gap=12,
            )
        )
        self.setFocusProxy(self.name)

    def save(self) -> None:
        self.settings.update(
            StageSettings, title=drop_controls(self.name.text()).strip()[:MAX_TEXT]
        )
        self.settings.update(Preferences, real_bags=self.real.isChecked())


class AirPage(Page):
    def __init__(self, host: Host) -> None:
        super().__init__(host, tr("Going on air"))
        steps = (
            tr("1. Open the stage window with the button below, and never minimise it."),
            tr(
                "2. In OBS or your platform's streaming app, add a window capture and choose"
                " “{title}”. Viewers see only that window.",
                title=TITLE,
            ),
            tr("3. For each buyer, type one line, such as “Ann 10 red”, and press Enter."),
            tr(
                "4. F5 opens a pack, or with real bags F1, F2… are the colours. Ctrl+N brings on"
                " the next buyer. These keys work while you type. A laptop may need Fn as well."
            ),
        )
        self.rehearse = button(
            tr("Rehearse first"), lambda: set_rehearsing(host, True), icon_name="play"
        )
        self.rehearse.setEnabled(not host.rehearsing)
        why = label(tr("Try it all on a ledger that is thrown away."), "muted")
        obs = button(tr("Set up OBS") + "…", lambda: set_up_obs(host), icon_name="screen")
        texts = (label(step, wrap=True) for step in steps)
        self.setLayout(column(*texts, None, row(self.rehearse, why, None, obs), gap=12))

    def save(self) -> None:
        self.host.services.stage_window.set_open(True)
