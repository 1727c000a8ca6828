"""The section that sets up OBS, and serves the overlay."""

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit

from turtlebox.common.text import tr
from turtlebox.console.settings.form import Advanced, Form, Setting, group
from turtlebox.console.settings.overlay import ServerControls
from turtlebox.console.widgets.basic import button
from turtlebox.console.widgets.forms import Choice
from turtlebox.console.window.host import Host
from turtlebox.control.task_runner import TaskRunner
from turtlebox.inputs.obs.scene import SCENE, Outcome, set_up
from turtlebox.inputs.obs.settings import ObsSettings
from turtlebox.inputs.obs.window import window_id
from turtlebox.stage.match.layout import camera_frame
from turtlebox.stage.settings import StageSettings


class ObsSection(Form):
    """It connects to OBS only when its button is pressed, or another camera is chosen."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        stored = self.settings.get(ObsSettings)
        self._work = TaskRunner(self)
        self._password = QLineEdit(stored.password, echoMode=QLineEdit.EchoMode.Password)
        self._password.setObjectName("password")
        self._password.returnPressed.connect(self._set_up)
        self._camera = Choice(placeholder=stored.camera or tr("Listed once OBS is set up"))
        self._camera.setObjectName("camera")
        self._camera.setEnabled(False)
        self._camera.chosen.connect(lambda camera: self._set_up(camera=camera))
        self._start = button(tr("Set up OBS"), self._set_up, "primary", object_name="setUpObs")
        makes = tr(
            "Makes or repairs it, with the stage and your camera. "
            "Your other scenes stay as they are, and no stream is started."
        )
        self._scene = Setting(tr("The scene “{scene}”", scene=SCENE), self._start, hint=makes)
        where = tr(
            "In OBS, open Tools > WebSocket Server Settings, tick Enable WebSocket server, "
            "and copy the password from Show Connect Info. OBS has no such item in Safe Mode."
        )
        password = Setting(tr("Server password"), self._password, hint=where)
        port = Setting(tr("Server port"), self.number(ObsSettings, "port", 1, 65_535))
        self.server = ServerControls(self)
        self._work.changed.connect(lambda: self._start.setEnabled(not self._work.busy))
        self._work.failed.connect(lambda cause: self._scene.say(cause, "error"))
        self.fill(
            group("OBS", password, self._scene, Setting(tr("Camera"), self._camera)),
            self.server.usual,
            Advanced(group("OBS", port), self.server.advanced),
        )

    def _set_up(self, **changes: object) -> None:
        if self._work.busy:
            return
        before, stage = self.settings.get(ObsSettings), self.settings.get(StageSettings)
        wanted = replace(before, password=self._password.text().strip(), **changes)
        frame = camera_frame(stage) if stage.shows_camera(self.host.real_bags) else None
        self.host.services.stage_window.set_open(True)
        window = window_id(self.host.services.stage_window)
        self._scene.say(tr("Connecting to OBS…"))
        self._work.run(
            lambda _: set_up(wanted, stage, window, frame, before.camera or ""),
            lambda outcome: self._show_outcome(wanted, outcome),
        )

    def _show_outcome(self, wanted: ObsSettings, outcome: Outcome) -> None:
        names = {name: name for name in outcome.cameras} | {"": tr("No camera")}
        self._camera.set_items(names, outcome.camera)
        self._camera.setEnabled(True)
        done = tr("Done. Choose the scene “{scene}” in OBS.", scene=SCENE)
        self._scene.say("\n".join([done, *outcome.advice]), "warning" if outcome.advice else "good")
        with self.reporting():
            self.settings.save(replace(wanted, camera=outcome.camera or wanted.camera))
