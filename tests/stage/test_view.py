from contextlib import suppress
from functools import partial
from math import inf
from random import Random

import pytest
from PySide6.QtCore import QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QTransform

from tests.stage.scenes import RULES, demo, picture
from tests.support import wait
from turtlebox.common.errors import TurtleboxError
from turtlebox.common.language import set_language
from turtlebox.control.presentation import Moment
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.renderer import Renderer
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.view import MAX_SCALE, StageView


class Probe(Renderer):
    def __init__(self):
        super().__init__()
        self.canvases, self.presses, self.broken = [], [], False
        self.dot, self.due = None, inf

    def paint(self, canvas, now):
        self.canvases.append(canvas)
        canvas.background()
        area = QRectF(-canvas.width / 2, -canvas.height / 2, canvas.width, canvas.height)
        sheet = canvas.sprite("sheet", *canvas.settings.size, lambda p: p.fillRect(area, "magenta"))
        canvas.put(sheet, canvas.width / 2, canvas.height / 2)
        if self.dot:
            dot = canvas.sprite("dot", 90, 90, lambda p: p.fillRect(-45, -45, 90, 90, "blue"))
            canvas.put(dot, *self.dot)
        if self.broken:
            raise RuntimeError("a bug")

    def next_change(self, now):
        return self.due

    def press(self, x, y, settings, now):
        self.presses.append((round(x), round(y)))


@pytest.fixture
def view(qtbot, controller):
    controller.settings.update(
        StageSettings, idle_motion=False, key_colour="#00ff00", shade_margins=False
    )
    view = StageView(controller)
    qtbot.addWidget(view)
    view.resize(108, 192)
    with qtbot.waitExposed(view):
        view.show()
    return view


@pytest.fixture
def probe(view):
    view.set_renderer(probe := Probe())
    return probe


def test_the_picture_is_centred_unstretched_and_presses_come_in_design_units(qtbot, view, probe):
    view.resize(308, 192)
    image = view.grab().toImage()
    across = [x for x in range(308) if image.pixelColor(x, 96) == QColor("magenta")]
    assert across == list(range(100, 208))
    assert image.pixelColor(0, 0) == QColor("#00ff00")
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(154, 48))
    assert probe.presses == [(540, 480)]
    assert view.focusPolicy() == Qt.FocusPolicy.NoFocus


def test_at_200_percent_it_paints_every_physical_pixel(view, monkeypatch, controller):
    monkeypatch.setattr(view, "devicePixelRatioF", lambda: 2.0)
    image = QImage(216, 384, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(2)
    view.reload()
    view.render(image)
    image.setDevicePixelRatio(1)
    assert image == picture(
        Canvas(view.settings, 0.2), controller.playback.scene, controller.clock()
    )


def test_a_huge_view_paints_a_capped_picture(view, probe):
    view.hide()
    view.resize(2160, 3840)
    assert view.grab(QRect(2150, 3830, 10, 10)).toImage().pixelColor(9, 9) == QColor("magenta")
    assert probe.canvases[-1].scale <= MAX_SCALE


def test_a_resized_view_is_baked_anew_once_the_size_has_settled(qtbot, view, probe):
    view.grab()
    for width in (150, 180, 216):
        view.resize(width, 384)
        view.grab()
    assert {canvas.scale for canvas in probe.canvases} == {0.1}
    qtbot.waitUntil(lambda: probe.canvases[-1].scale == 0.2)


def test_a_still_stage_repaints_nothing(qtbot, view, probe):
    qtbot.waitUntil(lambda: bool(probe.canvases) and not view.findChild(QTimer).isActive())
    probe.canvases.clear()
    qtbot.wait(100)
    assert not probe.canvases
    probe.changed.emit()
    qtbot.waitUntil(lambda: len(probe.canvases) == 1)


@pytest.mark.parametrize(
    ("frame_rate", "low", "wait_for", "expected_ms"),
    [
        (30, False, 0, 34),
        (60, False, 0, 17),
        (60, True, 0, 101),
        (60, True, 0.1, 1000),
        (30, False, 2.5, 2500),
    ],
)
def test_the_next_frame_comes_at_the_frame_rate_or_the_next_change_and_never_when_hidden(
    qtbot, view, probe, controller, frame_rate, low, wait_for, expected_ms
):
    controller.settings.update(StageSettings, frame_rate=frame_rate)
    view.set_low_frame_rate(low)
    probe.due = controller.clock() + wait_for
    timer = view.findChild(QTimer)
    qtbot.waitUntil(lambda: timer.isActive() and timer.interval() == expected_ms)
    view.hide()
    view.grab()
    assert not timer.isActive()


@pytest.mark.parametrize("sideways", [False, True])
def test_the_screen_gets_only_what_changed_and_all_of_it(qtbot, controller, sideways):
    painted = []

    class Watched(StageView):
        def paintEvent(self, event):
            painted.append(event.rect())
            super().paintEvent(event)

    controller.settings.update(StageSettings, key_colour="#00ff00", sideways=sideways)
    view = Watched(controller, on_air=True)
    qtbot.addWidget(view)
    view.set_renderer(probe := Probe())
    view.resize(250, 250)
    view.show()
    for probe.dot in ((300, 300), (337, 351)):
        painted.clear()
        probe.changed.emit()
        qtbot.waitUntil(lambda: bool(painted) and not view.findChild(QTimer).isActive())
    assert [max(rect.size().toTuple()) < 25 for rect in painted] == [True]
    assert view.screen().grabWindow(view.winId()).toImage() == view.grab().toImage()


class Runner(Probe):
    """Its dot crosses the stage in a second from `start`, at the height `y`."""

    def __init__(self, start):
        super().__init__()
        self.start, self.y, self.times = start, 300, []

    def paint(self, canvas, now):
        self.times.append(now)
        self.dot = (100 + 900 * (now - self.start), self.y)
        super().paint(canvas, now)

    def next_change(self, now):
        return now

    def steady_until(self, now):
        return self.start + 0.5


def test_frames_that_are_recorded_early_show_at_their_time_unless_the_game_changes(
    qtbot, view, controller
):
    timer, runner = view.findChild(QTimer), Runner(controller.clock())
    view.set_renderer(runner)
    qtbot.waitUntil(lambda: len(set(runner.times)) > 1)

    def after(frames):
        """Checks that one dot shows, in its place. Returns whether its frame was at hand."""
        controller.clock.now += frames / 30
        was_recorded = any(abs(each - controller.clock()) < 1e-6 for each in runner.times)
        timer.timeout.emit()
        across = 100 + 900 * (controller.clock() - runner.start)
        shown = view.screen().grabWindow(view.winId()).toImage()
        pixels = [shown.pixelColor(x, y) for x in range(108) for y in range(192)]
        assert pixels.count(QColor("blue")) == 9 * 9
        assert dot_shows(view, round(across), runner.y)
        return was_recorded

    assert after(1)
    assert after(4)  # The frames in between are dropped.
    runner.y = 1500
    runner.changed.emit()
    after(1)
    after(7)
    assert max(runner.times) < runner.start + 0.5


def test_sideways_turns_the_picture_and_the_clicks_on_air_but_not_in_a_preview(
    qtbot, view, controller
):
    controller.settings.update(StageSettings, sideways=True)
    on_air = StageView(controller, on_air=True)
    qtbot.addWidget(on_air)
    on_air.resize(192, 108)
    turned_back = on_air.grab().toImage().transformed(QTransform().rotate(90))
    assert turned_back.convertToFormat(QImage.Format.Format_RGB32) == view.grab().toImage()
    on_air.set_renderer(probe := Probe())
    qtbot.mouseClick(on_air, Qt.MouseButton.LeftButton, pos=QPoint(20, 98))
    assert probe.presses == [(100, 200)]


def test_margins_are_shaded_in_a_preview_and_never_on_air(qtbot, view, probe, controller):
    controller.settings.update(StageSettings, shade_margins=True, margin_top=10, margin_bottom=25)
    on_air = StageView(controller, on_air=True)
    qtbot.addWidget(on_air)
    on_air.set_renderer(probe)
    on_air.resize(view.size())

    def clear_rows(widget):
        image = widget.grab().toImage()
        return [y for y in range(192) if image.pixelColor(2, y) == QColor("magenta")]

    assert clear_rows(view) == list(range(20, 144))
    assert clear_rows(on_air) == list(range(192))


def test_a_fault_leaves_bare_scenery_and_is_reported_once(qtbot, view, probe):
    probe.broken = True
    with qtbot.captureExceptions() as faults:
        images = [view.grab().toImage() for _ in range(3)]
        qtbot.wait(20)
    assert [str(error) for _, error, _ in faults] == ["a bug"]
    assert {image.pixelColor(54, 96).name() for image in images} == {"#00ff00"}
    view.set_renderer(None)
    assert view.grab().toImage().pixelColor(54, 70).name() not in ("#00ff00", "#ff00ff")


def test_it_follows_the_language_and_the_look(qtbot, view, controller):
    english = view.grab().toImage()
    set_language("zh")
    qtbot.waitUntil(lambda: view.accessibleName() == "直播画面")
    assert view.grab().toImage() != english
    controller.settings.update(StageSettings, layout="landscape")
    assert view.grab().toImage().pixelColor(54, 40) == QColor("#00ff00")


def test_baked_pictures_stay_within_their_budget_and_change_nothing(qapp):
    film, settings = demo(), StageSettings(key_colour="#00ff00")
    tight, roomy = Canvas(settings, 0.1), Canvas(settings, 0.1)
    tight.sprites.budget = tight.layers.budget = 100_000
    for now in range(0, 40, 4):
        scene = film.scene(now, buyer=f"Buyer {now}")
        assert picture(tight, scene, now) == picture(roomy, scene, now)
        assert max(tight.sprites.bytes, tight.layers.bytes) <= 100_000
    assert min(roomy.sprites.bytes, roomy.layers.bytes) > 100_000


@pytest.mark.parametrize("real_bags", [False, True])
def test_whatever_the_operator_does_can_be_painted(controller, real_bags):
    dice = Random(5)
    controller.settings.update(SalesSettings, rules=RULES)
    controller.settings.update(Preferences, real_bags=real_bags, speed=2)
    canvases = [
        Canvas(StageSettings(key_colour="#00ff00", camera="off"), 0.05),
        Canvas(
            StageSettings(
                key_colour="#00ff00", layout="landscape", reduced_motion=True, camera="off"
            ),
            0.05,
        ),
    ]
    commands = [
        lambda: controller.sales.buy(PurchaseRequest(buyer="Ann", packs=3, wishes=("red",))),
        *[
            lambda: controller.play.turtle(dice.choice(["red", "blue", "gold"])),
            controller.play.unbox,
        ]
        * 3,
        *(
            controller.play.fill,
            controller.play.undo,
            controller.play.skip,
            controller.play.next,
            controller.play.next,
            controller.playback.stop_replay,
        ),
        lambda: controller.sales.top_up(
            controller.playback.shown_order.number if controller.playback.shown_order else 1, 2
        ),
        lambda: controller.replay(1),
    ]
    commands[0]()
    controller.play.next()
    seen = set()
    for _ in range(100):
        with suppress(TurtleboxError):
            dice.choice(commands)()
        wait(controller, dice.random() / 2)
        seen |= {cue.transition.moment for cue in controller.playback.scene.cues}
        for canvas in canvases:
            assert (
                picture(canvas, controller.playback.scene, controller.clock())
                .pixelColor(0, 0)
                .name()
                == "#00ff00"
            )
    assert {Moment.ENTER, Moment.LAND} <= seen  # Sealed draws are random, so no more is sure.


@pytest.fixture
def source(qtbot, view, controller):
    """An on-air view that `view` mirrors. Each has a `Probe` of its own."""
    source = StageView(controller, on_air=True)
    qtbot.addWidget(source)
    source.set_renderer(Probe())
    source.resize(162, 288)
    view.mirror(source)
    with qtbot.waitExposed(source):
        source.show()
    return source


def dot_shows(view, x, y):
    shown = view.screen().grabWindow(view.winId()).toImage()
    return shown.pixelColor(x * view.width() // 1080, y * view.height() // 1920) == QColor("blue")


@pytest.mark.parametrize("size", [(108, 192), (162, 288), (324, 576)])
def test_a_mirror_shows_each_change_of_its_source_and_paints_no_frame_itself(
    qtbot, view, probe, source, size
):
    source.setGeometry(300, 0, *size)
    view.grab()
    probe.canvases.clear()
    for dot in ((300, 300), (700, 1351)):
        source.renderer.dot = dot
        source.renderer.changed.emit()
        qtbot.waitUntil(partial(dot_shows, view, *dot))
    assert not dot_shows(view, 300, 300)
    assert not probe.canvases


@pytest.mark.parametrize(
    "leave",
    [StageView.hide, lambda view: view.resize(54, 96)],
    ids=["hidden", "smaller"],
)
def test_a_mirror_paints_its_own_picture_once_its_source_would_not_be_sharp(
    qtbot, view, probe, source, leave
):
    view.grab()
    probe.canvases.clear()
    leave(source)
    qtbot.waitUntil(lambda: bool(probe.canvases))
    assert probe.canvases[-1].scale == 0.1


def test_a_mirror_of_a_sideways_stage_is_upright(qtbot, view, probe, source, controller):
    controller.settings.update(StageSettings, sideways=True)
    source.setGeometry(300, 0, 288, 162)
    source.renderer.dot = (300, 1500)
    qtbot.waitUntil(partial(dot_shows, view, 300, 1500))
