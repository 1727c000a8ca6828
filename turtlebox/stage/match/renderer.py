"""The turtle game's renderer."""

from functools import partial
from math import inf

from PySide6.QtCore import QObject

from turtlebox.control.controller import Controller
from turtlebox.control.presentation import Moment
from turtlebox.control.scene import Cue, Scene
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.particles import CONFETTI_SECONDS
from turtlebox.stage.match import outs, readouts
from turtlebox.stage.match.award_banners import MIN_SECONDS, paint_calls
from turtlebox.stage.match.entrance import paint_entrance
from turtlebox.stage.match.frame import TORN_BAG_WAITS, Frame
from turtlebox.stage.match.layout import layout_of
from turtlebox.stage.match.lobby import next_lobby_motion, paint_lobby
from turtlebox.stage.match.motions import paint_motion, paint_sparks
from turtlebox.stage.match.opening import fanned_spots, paint_fan, paint_won_bags
from turtlebox.stage.match.result import paint_result
from turtlebox.stage.match.strip import next_turn, paint_answer, paint_strip
from turtlebox.stage.match.table import BLINK_PERIOD, BLINK_SECONDS, paint_dimming, paint_table
from turtlebox.stage.renderer import Renderer
from turtlebox.stage.settings import StageSettings


def paint_scene(canvas: Canvas, scene: Scene, now: float) -> None:
    """The whole stage at one instant."""
    layout = layout_of(canvas.settings, scene.real_bags)
    if scene.order:
        _paint_order(Frame(canvas, scene, scene.order, layout, now))
    else:
        paint_lobby(canvas, scene, layout, now)
    paint_answer(canvas, scene, layout, now)
    if layout.camera:
        readouts.paint_camera_frame(canvas, layout.camera)


def _paint_order(frame: Frame) -> None:
    """From back to front."""
    canvas, layout, rules = frame.canvas, frame.layout, frame.order.rules
    scene, now = frame.scene, frame.now
    furniture = partial(readouts.paint_background, canvas, layout, rules)
    canvas.background(("table", layout, rules), furniture, scenery=bool(layout.camera))
    turn, counts = next_turn(scene, now), (scene, frame.cue, frame.counting)
    canvas.still("strip", (scene, turn), lambda: paint_strip(canvas, scene, layout, now))
    canvas.still("buyer", scene, lambda: readouts.paint_buyer(frame))
    fanned = len(fanned_spots(frame))
    canvas.still("counters", (counts, fanned), lambda: readouts.paint_counters(frame))
    at_stake = outs.shown_outs(frame)
    paint_dimming(frame, outs.suspense(frame, at_stake))
    if not layout.camera:
        canvas.still("title", (layout, scene.replay), lambda: readouts.paint_title(frame))
    if at_stake:
        canvas.still("outs", scene, lambda: outs.paint_outs(frame, at_stake))
        canvas.still("lit cells", scene, lambda: outs.paint_lit_cells(frame, at_stake))
    elif not (layout.camera and readouts.paint_latest(frame)):
        canvas.still("basket", counts, lambda: readouts.paint_basket(frame))
    paint_table(frame)
    # The two cards move only during these moments.
    moving = frame.moment in (Moment.ENTER, Moment.TEAR, Moment.FINISH)
    instant = (scene, moving and now)
    canvas.still("entrance", instant, lambda: paint_entrance(frame))
    if fanned:
        paint_fan(frame)
    paint_won_bags(frame)
    paint_motion(frame)
    canvas.still("result", instant, lambda: paint_result(frame))
    if not layout.camera:  # They would hide its small table.
        paint_sparks(frame)
    paint_calls(frame)


def next_change(settings: StageSettings, scene: Scene, now: float) -> float:
    """When the picture of `scene` next changes: `now` while something moves."""
    if scene.order is None and settings.animates_idle:
        layout = layout_of(settings, scene.real_bags)
        return min(next_lobby_motion(scene.rules, layout, now), next_turn(scene, now))
    if any(now < _at_rest(scene, cue) for cue in reversed(scene.cues)):
        return now
    blink_ends = now - now % BLINK_PERIOD + BLINK_SECONDS
    if settings.animates_idle and now < blink_ends:
        return min(blink_ends, next_turn(scene, now))
    return next_turn(scene, now)


def _at_rest(scene: Scene, cue: Cue) -> float:
    """When all that `cue` set moving has stopped."""
    lucky_finish = cue.transition.moment is Moment.FINISH and scene.order and scene.order.luck
    if lucky_finish or cue.presentation.motion in ("dance", "wave"):
        return cue.end + CONFETTI_SECONDS
    # Banners stay up for a while, and bags wait a moment for the next press.
    return max(cue.start + 1.5 * MIN_SECONDS, cue.end + TORN_BAG_WAITS)


class MatchRenderer(Renderer):
    """Shows whatever scene playback is at."""

    def __init__(self, controller: Controller, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._controller = controller
        controller.changed.connect(self.changed)

    def paint(self, canvas: Canvas, now: float) -> None:
        paint_scene(canvas, self._controller.playback.scene, now)

    def next_change(self, now: float) -> float:
        controller = self._controller
        return next_change(controller.settings.get(StageSettings), controller.playback.scene, now)

    def steady_until(self, now: float) -> float:
        playback = self._controller.playback
        return playback.due() or (playback.idle_at if playback.idle_at > now else inf)
