from tests.console.settings.sections import open_section, pick, words
from tests.inputs.obs.stand_in import PASSWORD, StandIn, serving
from turtlebox.control.settings import Preferences
from turtlebox.inputs.obs.client import ObsSettings
from turtlebox.stage.match.layout import camera_frame
from turtlebox.stage.settings import StageSettings


def test_set_up_obs_opens_the_stage_and_remembers_only_what_worked(console, qtbot):
    controller, window = console.services.controller, console.services.stage_window
    obs = StandIn()
    with serving(obs.handle) as port:
        controller.settings.update(ObsSettings, port=port)
        controller.settings.update(Preferences, real_bags=True)
        section = open_section(console, "obs")
        section.password.setText("wrong")
        section.start.click()
        qtbot.waitUntil(lambda: "password is wrong" in words(section))
        assert controller.settings.get(ObsSettings).password == ""
        section.password.setText(f"{PASSWORD}\n")
        section.start.click()
        qtbot.waitUntil(lambda: "Done" in words(section))
        assert window.is_open
        assert (
            obs.item("摄像头")["Transform"]["boundsWidth"] == camera_frame(StageSettings()).width()
        )
        pick(section.camera, "Phone")
        qtbot.waitUntil(lambda: "Done" in words(section))
    assert obs.order()[1:] == ["Phone"]
    assert controller.settings.get(ObsSettings) == ObsSettings(port, PASSWORD, "Phone")
