import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict, replace

from tests.game.strategies import any_rules
from tests.stage.scenes import FAMILY, LOOSE, RULES, SHOP, Film, lobby, picture
from tests.stage.spy import Spy
from tests.support import Clock, buy
from turtlebox.common.disk import DataFolder
from turtlebox.control.controller import open_controller
from turtlebox.control.presentation import Moment
from turtlebox.control.settings import SalesSettings
from turtlebox.control.timeline import transitions_of
from turtlebox.game.events import Undone
from turtlebox.game.play import Game
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.settings import StageSettings

pytestmark = pytest.mark.usefixtures("qapp")

# The command, the rules, the packs bought, the turtles so far, and what the next bag might hold.
CASES = {
    "by hand": ("unbox", SHOP, 10, [], ["red", "gold"]),
    "a ripple": ("fill", SHOP, 10, ["blue"], ["red", "blue", "gold"]),
    "a line": ("auto", RULES, 10, ["blue", "blue"], ["blue", "green"]),
    "a family": ("fill", RULES, 20, FAMILY[1:], ["white", "blue"]),
    "the last pack": ("fill", RULES, 2, ["blue"], ["blue", "green", "red"]),
    "no table": ("fill", LOOSE, 10, ["blue"], ["blue", "green"]),
}


@settings(max_examples=6, deadline=None, derandomize=True)
@given(any_rules(), st.randoms(use_true_random=True))
def test_any_rules_can_be_painted_in_any_layout(rules, random):
    look = StageSettings(
        layout=random.choice(["portrait", "landscape"]),
        camera=random.choice(["on", "off"]),
        margin_bottom=random.choice([0, 28, 35]),
        reduced_motion=random.random() < 0.3,
        colour_names=True,
    )
    spy = Spy(**asdict(look))
    game = Game.start(rules, [rules.table_colours[0].id], random.randint(1, 10))
    start, events = game.state, []
    while not game.state.finished and game.state.opened < 12:
        before, colour = game.state, random.choice(rules.colours).id
        events += game.open(colour)
    events.append(Undone(colour, before))
    film = Film(
        rules, game.wishes, list(transitions_of(events, start)), fanned=random.random() < 0.5
    )
    for cue in {cue.presentation: cue for cue in film.cues}.values():
        now = random.uniform(cue.start, cue.end)
        assert "小玥" in spy.see(film.scene(now), now).texts
    for page in random.sample(range(12), 3):
        assert "Turtle Match" in spy.see(lobby(rules), 6 * page + random.uniform(0, 6)).texts


def record(folder, monkeypatch, command, rules, packs, draws):
    """All scenes and frames of a real order, until the last of `draws` appears."""
    monkeypatch.setattr("turtlebox.control.purchases.new_seed", lambda: "5a" * 32)
    bags = [*draws, *FAMILY * 9]
    monkeypatch.setattr(
        "turtlebox.game.order.draw", lambda _rules, _seed, _phrase, index: bags[index]
    )
    folder.mkdir()
    canvas, seen = Canvas(StageSettings(), 0.1), []
    with open_controller(DataFolder(folder), clock=Clock()) as controller:
        controller.settings.save(SalesSettings(rules=rules))
        buy(controller, packs=packs, lucky="red")
        for frame in range(1000):
            if command == "auto" and not frame:
                controller.auto.run_order()
            elif (
                command != "auto"
                and controller.playback.idle_at <= controller.clock.now
                and controller.playback.scene.settled
            ):
                getattr(controller.play, command)()
            controller.tick()
            # The forecast arrives in its own time.
            scene, now = replace(controller.playback.scene, typical=()), controller.clock.now
            if scene.order.state.opened == len(draws):
                (appeared,) = (
                    cue for cue in scene.cues[-1:] if cue.transition.moment is Moment.LAND
                )
                return seen, appeared.start
            tearing = scene.order.state.opened == len(draws) - 1
            seen.append((scene, picture(canvas, scene, now) if tearing else None))
            controller.clock.now += 0.04
    raise AssertionError("The turtle never appeared.")


@pytest.mark.parametrize("case", CASES)
def test_every_frame_sound_and_duration_is_the_same_whatever_is_in_the_bag(
    tmp_path, monkeypatch, case
):
    command, rules, packs, draws, bags = CASES[case]
    first, *others = (
        record(tmp_path / bag, monkeypatch, command, rules, packs, [*draws, bag]) for bag in bags
    )
    # A scene's cues hold their sounds and their times.
    assert any(
        scene.cues[-1].transition.moment is Moment.TEAR and image
        for scene, image in first[0]
        if scene.cues
    )
    assert all(other == first for other in others)
