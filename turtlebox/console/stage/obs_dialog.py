"""Set up OBS."""

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.text import tr
from turtlebox.console.stage.live_dialog import Choice
from turtlebox.console.widgets.basic import button, column, label
from turtlebox.console.widgets.forms import WholeNumber, form
from turtlebox.console.widgets.progress import WorkingDialog
from turtlebox.control.controller import Controller
from turtlebox.control.settings import Preferences
from turtlebox.inputs.obs.scene import SCENE, Outcome, set_up
from turtlebox.inputs.obs.settings import ObsSettings
from turtlebox.stage.match.layout import camera_frame
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.window import StageWindow


class ObsDialog(WorkingDialog):
    """It connects to OBS only when its button is pressed, or another camera is chosen."""

    def __init__(
        self, controller: Controller, stage_window: StageWindow, parent: QWidget | None = None
    ) -> None:
        super().__init__(tr("Set up OBS"), parent)
        self._settings, self._window = controller.settings, stage_window
        stored = self._settings.get(ObsSettings)
        self._password = QLineEdit(stored.password, echoMode=QLineEdit.EchoMode.Password)
        self._password.setObjectName("password")
        self._port = WholeNumber("", stored.port, 1, 65_535)
        self._camera = Choice("camera", lambda camera: self._set_up(camera=camera))
        self._camera.setPlaceholderText(stored.camera or tr("Listed once OBS is set up"))
        self._camera.setEnabled(False)
        self._done, self._advice = label(role="good", wrap=True), label(role="warning", wrap=True)
        start = button(tr("Set up OBS"), self._set_up, "primary")
        start.setObjectName("setUpObs")
        start.setDefault(True)
        self.buttons.addButton(start, self.buttons.ButtonRole.ActionRole)
        what = tr(
            "This makes or repairs the scene “{scene}” in OBS, with the stage and your camera. "
            "Your other scenes stay as they are, and no stream is started.",
            scene=SCENE,
        )
        where = tr(
            "In OBS, open Tools > WebSocket Server Settings, tick Enable WebSocket server, "
            "and copy the password from Show Connect Info."
        )
        fields = form(
            (tr("Server password"), self._password),
            (tr("Server port"), self._port),
            (tr("Camera"), self._camera),
        )
        notes = label(what, wrap=True), label(where, "muted", wrap=True)
        self.body.addLayout(column(*notes, fields, self._done, self._advice, None, gap=12))
        self.setMinimumSize(520, 380)
        self.work.changed.connect(lambda: start.setEnabled(not self.busy))

    def _set_up(self, **changes: object) -> None:
        if self.busy:
            return
        before, stage = self._settings.get(ObsSettings), self._settings.get(StageSettings)
        password, port = self._password.text().strip(), self._port.value()
        wanted = replace(before, password=password, port=port, **changes)
        real_bags = self._settings.get(Preferences).real_bags
        frame = camera_frame(stage) if stage.shows_camera(real_bags) else None
        self._window.set_open(True)
        self._done.clear()
        self._advice.clear()
        self.run(
            lambda _: set_up(wanted, stage, frame, before.camera or ""),
            lambda outcome: self._show_outcome(wanted, outcome),
        )

    def _show_outcome(self, wanted: ObsSettings, outcome: Outcome) -> None:
        names = {name: name for name in outcome.cameras} | {"": tr("No camera")}
        self._camera.set_items(names.items(), outcome.camera)
        self._camera.setEnabled(True)
        self._done.setText(tr("Done. Choose the scene “{scene}” in OBS.", scene=SCENE))
        self._advice.setText("\n".join(outcome.advice))
        with self.reporting():
            self._settings.save(replace(wanted, camera=outcome.camera or wanted.camera))
