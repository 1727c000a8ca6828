"""The turtle game's renderer."""

from PySide6.QtCore import QObject

from turtlebox.control.controller import Controller
from turtlebox.control.scene import Scene
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.particles import CONFETTI_SECONDS, motes
from turtlebox.stage.match import overlays, readouts
from turtlebox.stage.match.award_banners import paint_calls
from turtlebox.stage.match.background import paint_background, paint_title
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.lobby import paint_lobby
from turtlebox.stage.match.motions import paint_moment, paint_sparks
from turtlebox.stage.match.opening import paint_won_bags
from turtlebox.stage.match.table import paint_dimming, paint_table
from turtlebox.stage.renderer import Renderer


def paint_scene(canvas: Canvas, scene: Scene, now: float) -> None:
    """The whole stage at one instant, back to front."""
    if scene.order is None:
        paint_lobby(canvas, scene, now)
        return
    frame = Frame(canvas, scene, scene.order, now)
    canvas.background("table", lambda: paint_background(canvas))
    motes(canvas, now)
    readouts.paint_terms(frame)
    readouts.paint_buyer(frame)
    readouts.paint_counters(frame)
    paint_dimming(frame)
    paint_title(canvas)
    readouts.paint_basket(frame)
    paint_table(frame)
    overlays.paint_seal(frame)
    paint_won_bags(frame)
    paint_moment(frame)
    overlays.paint_haul(frame)
    paint_sparks(frame)
    paint_calls(frame)
    overlays.paint_marks(frame)


def scene_moves(scene: Scene, now: float) -> bool:
    """Whether a transition, or anything that it left in the air, is still going."""
    return bool(scene.cues) and now < scene.cues[-1].end + CONFETTI_SECONDS


class MatchRenderer(Renderer):
    """Shows whatever scene playback is at."""

    def __init__(self, controller: Controller, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._controller = controller
        controller.playback.changed.connect(self.changed)

    def paint(self, canvas: Canvas, now: float) -> None:
        paint_scene(canvas, self._controller.playback.scene, now)

    def moving(self, now: float) -> bool:
        return scene_moves(self._controller.playback.scene, now)
