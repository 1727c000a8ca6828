"""Set up OBS against a stand-in. scripts/obs_check.py tries it with OBS itself."""

import socket
from copy import deepcopy

import pytest
from PySide6.QtCore import QRectF

from tests.inputs.obs.stand_in import PASSWORD, StandIn, serving
from turtlebox.inputs.obs import client
from turtlebox.inputs.obs.client import ObsError, ObsSettings
from turtlebox.inputs.obs.scene import FILTER, SCENE, SOURCE, WindowId, set_up
from turtlebox.stage.settings import StageSettings

WINDOW = WindowId(4242, "turtlebox")
FRAME = QRectF(90, 400, 900, 900)


@pytest.fixture
def obs():
    stand_in = StandIn()
    with serving(stand_in.handle) as stand_in.port:
        yield stand_in


def run(obs, frame=None, camera=None, old_camera="", **stage):
    settings = ObsSettings(obs.port, PASSWORD, camera)
    return set_up(settings, StageSettings(**stage), WINDOW, frame, old_camera)


def placement(item):
    keys = ("positionX", "positionY", "boundsWidth", "boundsHeight", "rotation")
    return tuple(item["Transform"][key] for key in keys)


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("windows", {"window": "Turtlebox Stage:Qt", "priority": 1, "cursor": False}),
        ("macos", {"window": 4242, "type": 1, "show_cursor": False}),
        (
            "debian",
            {"capture_window": "4242\r\nTurtlebox Stage\r\nturtlebox", "show_cursor": False},
        ),
    ],
)
def test_it_captures_the_stage_without_the_cursor(obs, platform, expected):
    obs.platform = platform
    assert run(obs).advice == []
    assert expected.items() <= obs.inputs[SOURCE].items()
    assert obs.item(SOURCE)["Enabled"]
    assert placement(obs.item(SOURCE)) == (540, 960, 1080, 1920, 0)


def test_it_touches_no_other_scene_or_source_and_starts_nothing(obs):
    scene, inputs = deepcopy((obs.scenes["Mine"], obs.inputs))
    run(obs, FRAME, key_colour="#00ff00")
    assert obs.scenes["Mine"] == scene
    assert inputs.items() <= obs.inputs.items()
    assert not [name for name in obs.requests if "Current" in name or name.startswith("Start")]


def test_without_the_stage_window_nothing_is_shown_in_its_place(obs):
    obs.windows.remove("Turtlebox Stage")
    with pytest.raises(ObsError, match="cannot see the stage window"):
        run(obs)
    assert not obs.item(SOURCE)["Enabled"]
    assert "window" not in obs.inputs[SOURCE]


def test_a_sideways_stage_is_turned_back(obs):
    obs.canvas = (720, 1280)
    run(obs, sideways=True)
    assert placement(obs.item(SOURCE)) == (360, 640, 1280, 720, 90)


def test_a_canvas_of_another_shape_is_fitted_and_mentioned(obs):
    obs.canvas = (1920, 1080)
    [advice] = run(obs, FRAME).advice
    assert "1080x1920" in advice
    assert placement(obs.item(SOURCE)) == (960, 540, 607.5, 1080, 0)
    assert placement(obs.item("摄像头")) == pytest.approx((960, 478.125, 506.25, 506.25, 0))


def test_the_camera_is_cropped_to_its_frame_and_lies_on_top_without_a_key(obs):
    outcome = run(obs, FRAME)
    assert (outcome.cameras, outcome.camera) == (["摄像头", "Phone", "Music"], "摄像头")
    assert (obs.order(), obs.filters) == ([SOURCE, "摄像头"], {})
    camera = obs.item("摄像头")
    assert placement(camera) == (540, 850, 900, 900, 0)
    crop = [camera["Transform"][f"crop{side}"] for side in ("Left", "Right", "Top", "Bottom")]
    assert crop == [280, 280, 0, 0]


@pytest.mark.parametrize(
    ("key", "abgr", "similarity"),
    [("#00FF00", 0xFF00FF00, 200), ("#ff00ff", 0xFFFF00FF, 250), ("#0000ff", 0xFFFF0000, 100)],
)
def test_a_key_colour_gets_its_filter_with_the_camera_behind(obs, key, abgr, similarity):
    run(obs, key_colour=key)
    numbers = {"key_color": abgr, "similarity": similarity, "smoothness": 80, "spill": 100}
    assert numbers.items() <= obs.filters[FILTER].items()
    assert obs.order() == ["摄像头", SOURCE]
    assert placement(obs.item("摄像头")) == (540, 960, 1080, 1920, 0)


def test_setting_up_again_repairs_the_scene_and_keeps_what_the_streamer_added(obs):
    run(obs, FRAME, key_colour="#00ff00")
    obs.scenes[SCENE].append({"sceneItemId": 99, "sourceName": "Music"})
    good = deepcopy((obs.scenes, obs.inputs, obs.filters))
    obs.item(SOURCE).update(Enabled=False, Transform={})
    obs.inputs[SOURCE].update(window="Turtlebox:Qt", priority=0, cursor=True)
    obs.filters[FILTER].update(similarity=400, enabled=False)
    run(obs, FRAME, key_colour="#00ff00")
    assert (obs.scenes, obs.inputs, obs.filters) == good
    obs.scenes[SCENE].remove(obs.item(SOURCE))
    run(obs, FRAME, "Phone", old_camera="摄像头")
    assert obs.order() == ["Music", SOURCE, "Phone"]
    assert not obs.filters[FILTER]["enabled"]
    run(obs, camera="Phone", old_camera="Phone")
    assert not obs.item("Phone")["Enabled"], "it would cover the table"


def test_a_missing_or_dark_camera_is_mentioned(obs):
    obs.camera_size = (0, 0)
    assert "no picture" in run(obs, FRAME).advice[0]
    assert obs.item("摄像头")["Transform"]["cropLeft"] == 0
    del obs.inputs["摄像头"], obs.inputs["Phone"]
    assert "no camera" in run(obs, FRAME, "摄像头").advice[0]
    assert run(obs, FRAME, "").advice == []


def test_a_wrong_password_says_where_to_find_the_right_one(obs):
    with pytest.raises(ObsError, match=r"password is wrong.*Show Connect Info"):
        set_up(ObsSettings(obs.port, "wrong"), StageSettings(), WINDOW, None)
    assert obs.requests == []


@pytest.mark.parametrize(("running", "advice"), [(False, "not running"), (True, "server is off")])
def test_a_refused_connection_says_whether_obs_is_running(monkeypatch, running, advice):
    monkeypatch.setattr(client, "obs_is_running", lambda: running)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ObsError, match=advice):
            set_up(ObsSettings(unused.getsockname()[1]), StageSettings(), WINDOW, None)


def test_another_program_on_the_port_and_an_obs_that_quits_are_explained(obs, monkeypatch):
    with (
        serving(lambda link: link.send("{}")) as port,
        pytest.raises(ObsError, match=f"port {port} does not answer"),
    ):
        set_up(ObsSettings(port), StageSettings(), WINDOW, None)
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 1)
    obs.hangs_up_at = "CreateScene"
    with pytest.raises(ObsError, match="stopped answering"):
        run(obs)


@pytest.mark.parametrize(("name", "advice"), [(SCENE, "already exists"), (SOURCE, "Rename")])
def test_a_source_that_has_one_of_our_names_is_left_alone(obs, name, advice):
    obs.inputs[name] = {"kind": "image_source"}
    with pytest.raises(ObsError, match=advice):
        run(obs)
    assert obs.inputs[name] == {"kind": "image_source"}


def test_wayland_is_told_to_add_the_stage_by_hand(obs):
    obs.platform = "fedora"
    with pytest.raises(ObsError, match="by hand"):
        run(obs)


def test_the_systems_proxy_is_not_used(obs, monkeypatch):
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.setenv("no_proxy", "")
    with serving(lambda link: None) as proxy:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy}")
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{proxy}")
        assert run(obs).camera
