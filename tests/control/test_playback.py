from tests.support import buy, wait
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.settings import StageSettings


def stage_count(controller, count):
    """What a counter on stage says, or is rolling to."""
    scene = controller.playback.scene
    frame = Frame(Canvas(StageSettings(), 0.1), scene, scene.order, controller.clock())
    return frame.rolling(count)[1]


def test_the_consoles_counts_are_the_stages_at_every_instant(controller):
    buy(controller, packs=2, lucky="red")
    for colour in ("red", "blue", "red", "pink", "green"):
        controller.play.turtle(colour)
    seen = set()
    for _ in range(200):
        on_stage = (
            stage_count(controller, lambda state: state.opened),
            stage_count(controller, lambda state: state.bonus),
        )
        for in_console in (controller.playback.shown_order.state, controller.shown_ledger.row(1)):
            assert (in_console.opened, in_console.bonus) == on_stage
        seen.add(on_stage)
        wait(controller, 0.05)
    assert {(1, 0), (1, 1), (3, 1), (3, 2), (5, 3)} <= seen
