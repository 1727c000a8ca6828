from functools import cache

from msgspec.structs import replace

from tests.stage.scenes import Film, picture
from turtlebox.control.scene import Message
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.settings import StageSettings


def test_repeated_draws_give_the_picture_that_painting_afresh_would(qapp):
    film = Film.of(["red", "blue", "blue"], packs=2, lucky="red", fanned=True)
    messages = (Message("Hello", 0, 2.2), Message("Again", 2.2, 5.7))
    scene_at = cache(lambda start: replace(film.scene(start), messages=messages))
    kept, fresh = (Canvas(StageSettings(), 0.15) for _ in range(2))
    for now in (frame / 15 for frame in range(15, int(15 * film.seconds) + 15)):
        scene = scene_at(max(cue.start for cue in film.cues if cue.start <= now))
        fresh._stills.clear()
        assert picture(kept, scene, now) == picture(fresh, scene, now), now
