"""`camera mat` and `camera read`, on frames made from the mat's file alone."""

import json
import os
import subprocess
import sys

import pytest
from PIL import Image, ImageDraw

from turtlebox.cli.main import main

SCALE = 4
GOODS = {"red": "#c02028", "绿色": "#30a040", "gold": "#e0c020"}


class Recording:
    def __init__(self, folder, capsys):
        self.teach, self.frames = folder / "教 teach", folder / "frames"
        self.teach.mkdir()
        self.frames.mkdir()
        main(["camera", "mat", str(folder / "mat.png"), "--json"])
        self.places = json.loads(capsys.readouterr().out)
        self.mat = Image.open(folder / "mat.png").convert("RGB").reduce(SCALE)
        self.corners = ",".join(str(n / SCALE) for point in self.places["corners"] for n in point)
        self.picture({}).save(self.teach / "empty.png")
        for name, fill in GOODS.items():
            self.picture({4: fill}).save(self.teach / f"{name}.png")

    def picture(self, goods):
        picture = self.mat.copy()
        for cell, fill in goods.items():
            x, y, width, height = (n / SCALE for n in self.places["cells"][cell])
            ImageDraw.Draw(picture).circle((x + width / 2, y + height / 2), width / 4, fill)
        return picture

    def film(self, *scenes):
        for number, goods in enumerate(goods for goods in scenes for _ in range(5)):
            self.picture(goods).save(self.frames / f"{number}.jpg")

    def read(self, *more):
        options = ["--corners", self.corners, "--teach", str(self.teach), *more]
        return main(["camera", "read", str(self.frames), *options])


@pytest.fixture
def recording(tmp_path, capsys):
    return Recording(tmp_path, capsys)


def test_each_thing_that_is_put_down_is_one_reading(recording, capsys):
    red, green, gold = GOODS.values()
    recording.film({}, {0: red}, {0: red, 5: green}, {5: green}, {0: gold}, {0: gold, 8: "blue"})
    assert recording.read("--json") == 0
    assert json.loads(capsys.readouterr().out)["readings"] == [
        {"frame": 7, "cell": 0, "colour": "red"},
        {"frame": 12, "cell": 5, "colour": "green"},
        {"frame": 22, "cell": 0, "colour": "gold"},
        {"frame": 29, "cell": 8, "colour": None},
    ]
    recording.read()
    assert "Frame 29: not sure in cell 9" in capsys.readouterr().out


def test_a_recording_in_which_the_mat_is_lost_says_so(recording, capsys):
    recording.mat = Image.new("RGB", recording.mat.size, "grey")
    recording.film(*[{0: "red"}] * 7)
    recording.read("--json")
    answer = json.loads(capsys.readouterr().out)
    assert answer["readings"] == []
    assert answer["stops"] == [{"frame": 29, "cause": "mat_lost"}]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda r: (r.teach / "empty.png").unlink(), "needs empty.png"),
        (lambda r: r.picture({}).save(r.teach / "blue.png"), "blue.png: Nothing can be seen"),
        (lambda r: r.picture({1: "#c42428"}).save(r.teach / "pink.png"), "too alike"),
        (lambda r: (r.frames / "3.jpg").write_text("no"), "3.jpg is damaged"),
        (lambda r: setattr(r, "frames", r.frames / "gone"), "no such file"),
        (lambda r: setattr(r, "frames", r.teach.parent / "数据 folder"), "no pictures"),
        (lambda r: setattr(r, "corners", "1,2,3"), "eight numbers"),
        (lambda r: setattr(r, "corners", "1,2,3,4,5,6,7,nan"), "eight numbers"),
        (lambda r: setattr(r, "corners", "0,0,0,0,0,0,0,0"), "in order"),
        (lambda r: setattr(r, "corners", "900,900,1200,900,1200,1200,900,1200"), "outside"),
    ],
)
def test_bad_input_is_refused_with_its_cause(recording, folder, capsys, spoil, cause):
    recording.film({})
    spoil(recording)
    assert recording.read() == 2
    assert cause in capsys.readouterr().err


def test_the_mat_is_one_a4_page_and_needs_no_screen(tmp_path):
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "turtlebox", "camera", "mat", str(tmp_path / "垫子.PDF")]
    subprocess.run(command, env=bare, check=True, capture_output=True)
    assert (tmp_path / "垫子.PDF").read_bytes().count(b"/MediaBox [0 0 595") == 1


def test_the_mat_is_not_written_as_another_kind_of_file(tmp_path):
    assert main(["camera", "mat", str(tmp_path / "mat.doc")]) == 2
    assert not (tmp_path / "mat.doc").exists()
