"""The referee on a real ledger, with trays as the reader would report them."""

import contextlib
import random

import pytest
from msgspec.structs import replace

from tests.camera.scenes import COLOURS
from tests.support import buy
from turtlebox.camera.control.memory import CameraMemory
from turtlebox.camera.control.session import CameraSession
from turtlebox.camera.reader.palette import Palette, Sample
from turtlebox.camera.reader.reader import Thing, Tray
from turtlebox.common.errors import NotNowError
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.files.rule_file import load_rules
from turtlebox.game.colours import Colour
from turtlebox.game.rules import CLASSIC

RGBS = COLOURS | {"gold": (150, 140, 20), "crimson": (200, 50, 110)}


def sample(colour):
    return Sample(tuple(part / 120 for part in RGBS[colour]), (3, 3, 3), 0.2)


class Desk:
    def __init__(self, controller):
        self.controller, self.settings = controller, controller.settings
        self.settings.update(Preferences, real_bags=True)
        palette = Palette({colour: (sample(colour),) for colour in (*COLOURS, "gold")})
        self.settings.save(CameraMemory(palette=palette, streak=50, automatic=True))
        self.session = CameraSession(controller)
        self.things = [None] * 9

    @property
    def draws(self):
        order = self.controller.writer.order
        return order.draws if order else []

    @property
    def memory(self):
        return self.session.memory

    def sell(self, packs=20, rules=None):
        if rules:
            self.settings.update(SalesSettings, rules=rules)
        buy(self.controller, packs=packs)
        return self.look()

    def look(self, unseen=()):
        return self.session.referee.see(Tray(tuple(self.things), frozenset(unseen)))

    def put(self, cell, colour, *, sure=True, unseen=()):
        self.controller.clock.now += 3
        self.things[cell] = Thing(cell, colour if sure else None, sample(colour))
        return self.look(unseen)

    def take(self, *cells):
        for cell in cells:
            self.things[cell] = None
        return self.look()

    def key(self, colour):
        self.controller.play.turtle(colour)
        return self.look()

    def play(self, *colours):
        for colour in colours:
            advice = self.put(self.look().due, colour)
        return advice


@pytest.fixture
def desk(controller):
    desk = Desk(controller)
    yield desk
    desk.session.close()


def test_a_turtle_in_the_cell_that_is_due_is_entered_once(desk):
    assert desk.sell().due == 0
    assert desk.put(0, "red").text == "Next turtle: cell 2"
    desk.look()
    assert desk.draws == ["red"]
    assert desk.controller.writer.order.entries[-1].camera


def test_a_turtle_in_the_wrong_cell_waits_until_it_is_moved(desk):
    desk.sell()
    advice = desk.put(4, "red")
    assert advice.text == "Wrong cell: move it from 5 to 1"
    assert advice.role == "warning"
    assert desk.draws == []
    desk.take(4)
    desk.put(0, "red")
    assert desk.draws == ["red"]


def test_a_turtle_that_was_keyed_in_the_wrong_cell_is_not_entered_again(desk):
    desk.sell()
    desk.put(1, "red")
    assert desk.key("red").take_off == (1,)
    assert desk.take(1).text == "Cell 1 should have Red"
    assert desk.put(0, "red").due == 1
    assert desk.draws == ["red"]


NINE = ("red", "red", "blue", "green", "cyan", "pink", "white", "brown", "yellow")


def test_after_a_judging_reading_waits_until_the_pair_is_off(desk):
    desk.sell()
    assert desk.play(*NINE).take_off == (0, 1)
    desk.take(0)
    desk.put(0, "purple")
    assert len(desk.draws) == 9
    desk.take(1)
    assert desk.draws[9:] == ["purple"]


def test_a_turtle_that_is_dropped_while_being_taken_off_is_not_entered(desk):
    desk.sell()
    desk.play(*NINE)
    desk.take(0)
    desk.put(0, "red")
    assert desk.take(1).role == "warning"
    assert len(desk.draws) == 9


def test_a_turtle_that_rolls_out_from_under_her_hand_is_not_entered(desk):
    desk.sell()
    desk.play("red")
    desk.put(1, "red", unseen=[0])
    assert desk.take(0).text == "Cell 1 should have Red"
    assert desk.draws == ["red"]


def test_when_not_sure_it_waits_for_her_key_and_learns(desk):
    desk.sell()
    assert desk.put(0, "crimson", sure=False).role == "warning"
    desk.put(1, "blue")
    assert desk.draws == []
    desk.key("red")
    assert desk.draws == ["red", "blue"]
    assert desk.memory.palette.name(sample("crimson")) == "red"
    assert desk.memory.automatic


def test_a_slip_of_her_finger_is_unlearned_by_undo(desk):
    desk.sell()
    before = desk.memory
    desk.put(0, "crimson", sure=False)
    desk.key("red")
    desk.controller.play.undo()
    assert desk.memory == before


def test_a_key_before_the_turtle_enters_one_bag(desk):
    desk.sell()
    desk.key("red")
    assert desk.put(0, "red").due == 1
    assert desk.draws == ["red"]


def test_a_key_before_a_turtle_that_is_judged_away_enters_one_bag(desk):
    desk.sell()
    desk.play(*NINE[1:])
    desk.controller.clock.now += 11  # A sooner key might be for the camera's last bag.
    desk.key("red")
    assert desk.put(8, "red").take_off == (0, 8)
    assert len(desk.draws) == 9


def test_a_key_after_the_camera_enters_one_bag_and_a_second_press_another(desk):
    desk.sell()
    desk.put(0, "red")
    with pytest.raises(NotNowError, match="camera has entered"):
        desk.key("red")
    assert desk.draws == ["red"]
    desk.key("red")
    assert desk.draws == ["red", "red"]


def test_another_key_just_after_the_camera_corrects_it(desk):
    desk.sell()
    desk.put(0, "red")
    assert desk.key("orange").due == 1
    assert desk.draws == ["orange"]
    assert not desk.memory.automatic


def test_a_slower_key_of_another_colour_does_not_enter_that_bag_again(desk):
    desk.sell()
    desk.put(0, "red")
    desk.controller.clock.now += 4
    with pytest.raises(NotNowError, match="has entered Red"):
        desk.key("orange")
    assert desk.draws == ["red"]
    desk.key("orange")
    assert desk.draws == ["red", "orange"]


@pytest.mark.parametrize(("pack", "trusted"), [(1, True), (2, False)])
def test_correcting_its_bag_in_an_earlier_order_takes_its_trust(desk, pack, trusted):
    desk.sell(2)
    desk.key("red")
    desk.put(0, "red")
    desk.put(1, "blue")
    desk.controller.play.next()
    desk.controller.play.correct(pack, "blue" if pack == 1 else "red", number=1)
    assert desk.memory.automatic is trusted


def test_a_turtle_beside_the_last_one_is_sent_to_its_cell(desk):
    desk.sell()
    desk.put(0, "red")
    crowded = Tray(tuple(desk.things), frozenset(), crowded=frozenset([0]))
    advice = desk.session.referee.see(crowded)
    assert advice.text == "Two in cell 1? Move the new one to 2"
    assert advice.role == "warning"
    desk.put(1, "blue")
    assert desk.draws == ["red", "blue"]


def test_after_undo_the_same_turtle_waits_for_her_and_the_camera_only_suggests(desk):
    desk.sell()
    desk.put(0, "red")
    desk.controller.play.undo()
    assert desk.look().role == "warning"
    assert desk.draws == []
    assert desk.key("orange").due == 1
    assert desk.put(1, "blue").suggestion == "blue"
    assert desk.draws == ["orange"]
    assert desk.memory.streak == 0


def test_a_turtle_that_is_undone_and_put_back_is_not_entered(desk):
    desk.sell()
    desk.key("red")
    desk.put(0, "red")
    desk.controller.play.undo()
    desk.take(0)
    desk.put(0, "red")
    assert desk.draws == []
    assert desk.memory.automatic


def test_suggestions_are_scored_against_her_keys(desk):
    desk.settings.update(CameraMemory, streak=0, automatic=False)
    desk.sell()
    for cell, (seen, pressed) in enumerate([("red", "pink"), ("blue", "blue"), ("cyan", "cyan")]):
        assert desk.put(cell, seen).suggestion == seen
        desk.key(pressed)
    assert desk.draws == ["pink", "blue", "cyan"]
    assert desk.memory.compared == 3
    assert desk.memory.streak == 2


def test_what_lay_there_at_the_start_or_came_during_a_stop_is_not_entered(desk):
    desk.things[0] = Thing(0, "red", sample("red"))
    assert desk.sell().role == "warning"
    desk.take(0)
    desk.session.referee.stop()
    assert desk.put(0, "blue").role == "warning"
    assert desk.draws == []


def test_leftovers_come_off_for_the_next_buyer_and_stay_for_a_continuation(desk):
    desk.sell(2)
    assert desk.play("red", "blue").text == "This order is finished."
    buy(desk.controller, packs=1, continues=1)
    buy(desk.controller, "阿布")
    desk.controller.play.next()
    assert desk.look().due == 2
    desk.play("green")
    desk.controller.play.next()
    assert desk.look().take_off == (0, 1, 2)
    assert desk.draws == []


GOLD = Colour("gold", "Gold", "#968c14", hidden=True)


def test_a_hidden_turtle_is_entered_and_then_taken_off(desk):
    desk.sell(rules=replace(CLASSIC, colours=(*CLASSIC.colours, GOLD)))
    assert desk.put(0, "gold").take_off == (0,)
    assert desk.take(0).due == 0
    assert desk.draws == ["gold"]


def test_a_turtle_that_may_have_been_swapped_for_its_like_is_asked_about(desk):
    desk.sell(rules=load_rules("no-table"))
    assert desk.put(4, "red").take_off == (4,)
    swapped = Tray(tuple(desk.things), frozenset(), shifted=frozenset([4]))
    assert desk.session.referee.see(swapped).role == "warning"
    assert desk.key("red").take_off == (4,)
    assert desk.draws == ["red", "red"]


def test_nothing_is_entered_while_a_colour_of_the_rules_is_not_taught(desk):
    desk.sell(rules=replace(CLASSIC, colours=(*CLASSIC.colours, replace(GOLD, id="silver"))))
    assert desk.put(0, "white").suggestion == "white"
    assert desk.draws == []


def test_a_simulated_order_is_left_alone(desk):
    desk.settings.update(Preferences, real_bags=False)
    desk.sell()
    assert desk.put(0, "red").due is None
    assert desk.draws == []


@pytest.mark.parametrize("preset", ["classic", "no-table"])
@pytest.mark.parametrize("seed", range(4))
def test_every_bag_is_entered_once_however_keys_and_camera_mix(desk, preset, seed):
    rng, opened = random.Random(seed), []
    advice = desk.sell(40, load_rules(preset))
    while len(opened) < 40:
        opened.append(colour := rng.choice(list(COLOURS)[:4]))
        habit = rng.choice(["camera", "key first", "key after", "unsure"])
        if habit == "key first":
            desk.controller.clock.now += 3
            with contextlib.suppress(NotNowError):
                desk.key(colour)
        advice = desk.put(advice.due, colour, sure=habit != "unsure")
        if habit == "key after" or (advice.role == "warning" and desk.draws != opened):
            with contextlib.suppress(NotNowError):
                advice = desk.key(colour)
        elif advice.role == "warning":
            advice = desk.take(advice.due)
        advice = desk.take(*advice.take_off)
        assert desk.draws == opened
