"""The first-launch guide: four steps to being on air."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QStackedWidget, QWidget

from turtlebox.common.text import tr
from turtlebox.console.setup.steps import AirStep, GoodsStep, PricesStep, ShopStep, Step
from turtlebox.console.widgets.basic import button, label, row
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.page import scrolling
from turtlebox.console.window.actions import Host


class GuideDialog(Dialog):
    """Closing it halfway keeps the steps before."""

    def __init__(self, host: Host, parent: QWidget | None = None) -> None:
        super().__init__(tr("Set-up guide"), parent, action=tr("Next step"))
        self.steps: list[Step] = [ShopStep(host), PricesStep(host), GoodsStep(host), AirStep(host)]
        self._heading = label(role="figure")
        self._count = label(role="badge")
        self._stack = QStackedWidget()
        for step in self.steps:
            self._stack.addWidget(scrolling(step))
            step.body.addStretch()
            step.failed.connect(self.report)
        self.back = button(tr("Back"), lambda: self._turn(-1))
        self.buttons.addButton(self.back, QDialogButtonBox.ButtonRole.ResetRole)
        heading = row(self._heading, None, self._count)
        heading.setAlignment(self._count, Qt.AlignmentFlag.AlignVCenter)
        self.body.addLayout(heading)
        self.body.addWidget(self._stack, 1)
        self.resize(680, 540)
        self._turn(0)

    def accept(self) -> None:
        with self.reporting():
            step = self.steps[self._stack.currentIndex()]
            step.save()
            if isinstance(step, AirStep):
                super().accept()
                step.show_stage()
            else:
                self._turn(1)

    def _turn(self, steps: int) -> None:
        at = self._stack.currentIndex() + steps
        step, last = self.steps[at], at == len(self.steps) - 1
        self._stack.setCurrentIndex(at)
        self._heading.setText(step.title)
        self._count.setText(f"{at + 1} / {len(self.steps)}")
        self.back.setEnabled(at > 0)
        self.close_button.setText(tr("Close") if last else tr("Skip the rest"))
        self.action_button.setText(tr("Open the stage window") if last else tr("Next step"))
        self.report("")
        (step.focusProxy() or self.action_button).setFocus(Qt.FocusReason.TabFocusReason)
