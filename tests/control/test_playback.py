from tests.support import bags, buy, wait
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.match.frame import Frame
from turtlebox.stage.match.layout import layout_of
from turtlebox.stage.settings import StageSettings


def stage_count(controller, count):
    """What a counter on stage says, or is rolling to."""
    scene = controller.playback.scene
    canvas = Canvas(StageSettings(), 0.1)
    layout = layout_of(canvas.settings, scene.real_bags)
    frame = Frame(canvas, scene, scene.order, layout, controller.clock())
    return frame.rolling(count)[1]


def test_the_consoles_counts_are_the_stages_at_every_instant(controller):
    buy(controller, packs=2, lucky="red")
    seen, in_bags = set(), ["red", "blue", "red", "pink", "green"]
    for step in range(300):
        if in_bags and step % 50 == 0:
            bags(controller, in_bags.pop(0))
        on_stage = (
            stage_count(controller, lambda state: state.opened),
            stage_count(controller, lambda state: state.bonus),
        )
        for in_console in (controller.playback.shown_order.state, controller.shown_ledger.row(1)):
            assert (in_console.opened, in_console.bonus) == on_stage
        seen.add(on_stage)
        wait(controller, 0.05)
    assert {(1, 0), (1, 1), (3, 1), (3, 2), (5, 3)} <= seen
