from types import SimpleNamespace

import pytest

from tests.stage.scenes import CLEAR, FAMILY, Film
from tests.support import buy, wait
from turtlebox.control.presentation import BY_HAND, FAN, LAST_PACK, ONE_AWAY, RIPPLE, Moment
from turtlebox.control.timeline import Timeline, transitions_of
from turtlebox.game.order import Mode
from turtlebox.game.play import Game
from turtlebox.game.rules import CLASSIC


def tears(film):
    return [cue.presentation for cue in film.cues if cue.transition.moment is Moment.TEAR]


def test_a_fanned_table_with_nothing_at_stake_opens_in_two_and_a_half_seconds():
    film = Film.of(
        ["red", "blue", "green", "blue", "cyan", "pink", "white", "brown", "yellow"], fanned=True
    )
    assert tears(film) == [FAN.tear] + [RIPPLE.tear] * 8
    assert film.when(Moment.LAND, 1, 8) - film.when(Moment.TEAR, 0) == pytest.approx(2.5, abs=0.1)


def test_each_table_is_fanned_out_anew():
    film = Film.of([*CLEAR, "red", "blue"], fanned=True)
    assert tears(film)[9:] == [FAN.tear, RIPPLE.tear]


@pytest.mark.parametrize("fanned", [True, False])
def test_a_tear_is_slow_only_with_an_out(fanned):
    assert tears(Film.of(FAMILY, fanned=fanned))[8] == ONE_AWAY.tear
    first, last = tears(Film.of(["red", "blue"], packs=2, fanned=fanned))
    assert (first, last) == ((FAN if fanned else BY_HAND).tear, LAST_PACK.tear)


def test_a_real_turtle_appears_within_a_quarter_of_a_second_whatever_is_being_shown():
    terms = SimpleNamespace(rules=CLASSIC, wishes=(), mode=Mode.MANUAL)
    game = Game.start(CLASSIC, (), 20)
    timeline = Timeline(game.state)
    for pressed, colour in enumerate([*CLEAR, *FAMILY, "red"]):
        before = game.state
        timeline.push(transitions_of(game.open(colour), before), pressed)
        for now in (pressed, pressed + 0.24):
            timeline.advance(now, 0.5, terms)
        assert timeline.counted.opened == pressed + 1
        timeline.advance(pressed + 0.99, 0.5, terms)


def test_auto_leaves_two_seconds_to_read_the_seal_and_the_lucky_number(controller):
    cues = []
    controller.playback.cued.connect(lambda cue, _: cues.append(cue))
    buy(controller)
    controller.auto.run_order()
    wait(controller, 4)
    entrance, tear = cues[:2]
    assert tear.start - (entrance.start + 0.6 * (entrance.end - entrance.start)) == pytest.approx(
        2, abs=0.1
    )
