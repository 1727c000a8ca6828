"""The whole path in the real window: frames from a stand-in for OBS, set-up, Live and ledger."""

import base64
import io
import random
import subprocess
import sys
from collections import deque

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from tests.camera.scenes import COLOURS, Studio
from tests.console.settings.sections import open_section, pick
from tests.inputs.obs.stand_in import PASSWORD, StandIn, serving
from tests.support import ROOT, buy, settle
from turtlebox.camera.control import session as session_module
from turtlebox.camera.control import sources
from turtlebox.camera.control.memory import CameraMemory
from turtlebox.console.ledger.texts import line_text
from turtlebox.control.settings import CameraSettings, Preferences
from turtlebox.inputs.obs.client import ObsSettings
from turtlebox.ledger.history import history_of

PATIENCE = 30_000


class FilmingObs(StandIn):
    """Shows the films that wait in `films`, and between them the studio as it is."""

    def __init__(self):
        super().__init__()
        self.studio = Studio(3, (320, 240), goods=0.55)
        self.films = deque()
        self.frozen = False
        self.served = 0

    def answer(self, kind, fields):
        if kind != "GetSourceScreenshot":
            return super().answer(kind, fields)
        assert fields["sourceName"] == "摄像头"
        if not self.frozen:
            frame = next(self.films[0], None) if self.films else self.studio.frame()
            if frame is None:
                self.films.popleft()
                frame = self.studio.frame()
            self.frame = frame.copy()
        self.served += 1
        self.frame[:8, :8] = self.served * 40 % 256  # A sticker in the corner, which never rests.
        Image.fromarray(self.frame).save(jpeg := io.BytesIO(), "JPEG", quality=90)
        return {"imageData": f"data:image/jpg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"}


class Seller:
    def __init__(self, console, qtbot, obs):
        self.console, self.qtbot, self.obs = console, qtbot, obs
        self.controller = console.host.controller
        self.session = console.host.services.camera.session()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def arrange(self, *things):
        """Lay things in the first cells, and wait until the window has a picture of them."""

        def film():
            self.obs.studio.clear()
            for cell, what in enumerate(things):
                self.obs.studio.lay(cell, what)
            yield from self.obs.studio.wait(2)

        self.show(film())
        for _ in range(2):
            self.until(lambda was=self.session.image: self.session.image is not was)

    def show(self, film):
        self.obs.films.append(film)
        self.until(lambda: not self.obs.films)

    def click_corners(self):
        section = self.section = open_section(self.console, "camera")
        section.source.set_value("obs")
        section.source.activated.emit(section.source.currentIndex())
        self.until(lambda: "click its corners" in section.status.text())
        for corner in self.obs.studio.clicks:
            place = section.picture.place(*corner).toPoint()
            self.qtbot.mouseClick(section.picture, Qt.MouseButton.LeftButton, pos=place)
        self.until(lambda: "Put Red in three cells" in section.status.text())

    def teach(self, colour, *things):
        self.arrange(*things)
        was = self.section.status.text()
        next(chip for each, chip in self.section.colours.items() if each.id == colour).click()
        self.until(lambda: self.section.status.text() != was)
        return self.section.status.text()

    def go_live(self):
        self.arrange()
        self.console.show_page("live")
        self.strip = self.console.live.camera
        self.controller.settings.update(Preferences, real_bags=True)
        buy(self.controller, packs=20)
        self.until(lambda: self.strip.message.text() == "Next turtle: cell 1")


@pytest.fixture
def seller(console, qtbot, monkeypatch):
    monkeypatch.setattr(sources, "FRAMES_A_SECOND", 60)
    with serving((obs := FilmingObs()).handle) as port:
        console.host.controller.settings.update(ObsSettings, port=port, password=PASSWORD)
        yield Seller(console, qtbot, obs)
        console.host.controller.settings.update(CameraSettings, source="off")


def test_a_filmed_order_is_refereed_with_no_key(seller):
    seller.click_corners()
    for colour in COLOURS:
        status = seller.teach(colour, *[colour] * 3)
    assert status.startswith("Ready")
    seller.controller.settings.update(CameraMemory, streak=49)
    seller.go_live()
    strip, session, studio = seller.strip, seller.session, seller.obs.studio
    assert not strip.trust.isVisible()
    seller.controller.settings.update(CameraMemory, streak=50)
    strip.trust.click()

    rng, opened, writer = random.Random(5), [], seller.controller.writer
    while not (writer.order and writer.order.over):
        seller.until(lambda: session.advice.take_off or session.advice.due is not None)
        for cell in session.advice.take_off:
            seller.show(studio.reach(cell, None, rest=0))
        seller.until(lambda: strip.message.text().startswith("Next turtle"))
        opened.append(rng.choice(list(COLOURS)))
        seller.show(studio.reach(session.advice.due, opened[-1], rest=0))
        seller.until(lambda: writer.order and len(writer.order.draws) >= len(opened))

    settle(seller.controller)
    order = seller.controller.ledger.order(1)
    assert order.draws == opened
    assert len(opened) > 20
    history = history_of(seller.controller.ledger, 1)
    texts = [line_text(line, order.rules, str) for line in history.lines]
    assert sum("by camera" in text for text in texts) == len(opened)


def test_teaching_says_at_once_what_is_wrong(seller):
    seller.click_corners()
    assert "It sees 2 of 3" in seller.teach("red", "red", "red")
    assert "not all of one colour" in seller.teach("red", "red", "blue", "red")
    assert "Put Orange" in seller.teach("red", "red", "red", "red")
    assert "Orange and Red look too alike" in seller.teach("orange", "red", "red", "red")
    assert seller.session.memory.palette.colours == ["red"]


def test_it_stops_with_a_plain_message_and_the_keys_go_on(seller, monkeypatch):
    seller.click_corners()
    seller.teach("red", "red", "red", "red")
    seller.go_live()
    message, obs, chimes = seller.strip.message, seller.obs, []
    seller.session.chimed.connect(lambda: chimes.append(message.text()))
    obs.frozen = True
    seller.until(lambda: "frozen" in message.text())
    obs.frozen = False
    obs.studio.bump(70, 0)
    seller.until(lambda: "mat has moved" in message.text())
    obs.studio.bump(-70, 0)
    obs.studio.gain *= 0.35
    seller.until(lambda: "light has changed" in message.text())
    monkeypatch.setattr(session_module, "_LOST_SECONDS", 0.3)
    obs.hangs_up_at = "GetSourceScreenshot"
    seller.until(lambda: "No picture" in message.text())
    assert len(chimes) >= 4
    seller.console.play.pad.press(0)
    assert seller.controller.writer.order.draws == ["red"]


def test_what_it_learned_is_kept_and_no_picture_is(seller, folder):
    seller.click_corners()
    seller.teach("red", "red", "red", "red")
    stored = type(seller.controller.settings)(folder.settings).get(CameraMemory)
    assert stored == seller.session.memory
    assert folder.settings.stat().st_size < 5000


def test_another_camera_must_earn_her_trust_anew(console):
    settings = console.host.controller.settings
    settings.update(CameraMemory, streak=50, automatic=True)
    pick(open_section(console, "camera").source, "A region of the screen")
    assert settings.get(CameraSettings).source == "screen"
    assert settings.get(CameraMemory) == CameraMemory()


def test_two_clicks_choose_a_region_of_the_screen(console, qtbot):
    settings = console.host.controller.settings
    settings.update(CameraSettings, source="screen")
    section, session = open_section(console, "camera"), console.host.services.camera.session()
    qtbot.waitUntil(lambda: "opposite corners" in section.status.text(), timeout=PATIENCE)
    for corner in ((0.75, 0.5), (0.25, 0.25)):
        place = section.picture.place(*corner).toPoint()
        qtbot.mouseClick(section.picture, Qt.MouseButton.LeftButton, pos=place)
    width, height = console.screen().size().toTuple()
    region = settings.get(CameraSettings).region
    assert region == pytest.approx((width / 4, height / 4, width / 2, height / 4), abs=5)
    qtbot.waitUntil(lambda: session.image.size().toTuple() == region[2:], timeout=PATIENCE)


@pytest.mark.qt_log_ignore(".*No RHI backend", ".*pipewire", extend=True)
def test_a_camera_of_its_own_gives_the_frames_of_its_sink(console, qtbot):
    from PySide6.QtMultimedia import QVideoFrame

    console.host.controller.settings.update(CameraSettings, source="device", name="Unplugged")
    session = console.host.services.camera.session()
    assert session.source.problem == "The camera cannot be found."
    image = QImage(1920, 1080, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.red)
    session.source.sink.setVideoFrame(QVideoFrame(image))
    qtbot.waitUntil(lambda: session.image.width() == 960, timeout=PATIENCE)
    assert session.image.pixelColor(5, 5).name() == "#ff0000"


def test_a_computer_without_qts_multimedia_is_told_so(console, monkeypatch):
    monkeypatch.setitem(sys.modules, "PySide6.QtMultimedia", None)
    console.host.controller.settings.update(CameraSettings, source="device")
    assert "cannot be used here" in open_section(console, "camera").status.text()


def test_nothing_of_it_loads_for_those_who_do_not_use_it(folder):
    script = """
import sys
from PySide6.QtWidgets import QApplication
import turtlebox.cli.main
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
with open_app(QApplication([]), DataFolder.choose()) as console:
    console.show_page("settings", "general")
    print([name for name in sys.modules if name.startswith("turtlebox.camera")])
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.strip() == "[]"
