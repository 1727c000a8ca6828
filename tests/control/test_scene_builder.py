import pytest

from tests.inputs.http.client import until
from tests.support import bags, buy, settle
from turtlebox.control.scene import AudienceSettings, Place, Tally
from turtlebox.control.settings import Preferences

NO_MATCH = ["red", "blue", "green", "pink", "cyan", "white"]


def play(controller, buyer, packs, draws):
    """A whole order with real bags. Its odds are known by the time that it ends."""
    number = buy(controller, buyer, packs).number
    forecast = controller.playback.forecast
    forecast.odds_like(controller.ledger.order(number))
    until(lambda: not forecast.busy)
    controller.play.next()
    for colour in draws:
        bags(controller, colour)
    settle(controller)
    assert controller.playback.scene.order.state.finished
    return controller.playback.scene.order


def test_a_haul_is_judged_among_orders_of_its_size(controller):
    poor = play(controller, "Poor", 6, NO_MATCH)
    assert (poor.luck, poor.percentile < 0.2, poor.record) == (None, True, False)
    large = play(controller, "Large", 6, [*NO_MATCH[:4], "blue", "red", "white", "pink", "brown"])
    small = play(controller, "Small", 2, ["red", "red", *NO_MATCH])
    assert 0.5 < large.luck < small.luck
    assert (large.record, small.record) == (False, True)
    scene = controller.playback.scene
    assert [haul.buyer for haul in scene.best] == ["Large", "Small", "Poor"]
    assert [haul.buyer for haul in scene.luckiest] == ["Small", "Large"]


def test_a_new_order_is_thanked_with_its_place(controller):
    controller.settings.save(Preferences(mask_names=True))
    buy(controller, "Ann"), buy(controller, "小玥龟")
    thanks = [message.text for message in controller.playback.scene.messages]
    assert thanks == ["Thank you, A*n! No. 1 in the queue", "Thank you, 小*龟! No. 2 in the queue"]


def test_a_wait_counts_the_packs_on_stage_and_ahead_but_not_those_held(controller):
    numbers = [
        buy(controller, name, packs).number
        for name, packs in zip("ABCD", (10, 20, 5, 1), strict=True)
    ]
    controller.play.next()
    controller.orders.hold(numbers[1])
    places = [controller.playback.scenes.place_of(number) for number in numbers]
    assert places == [None, None, Place(1, 30), Place(2, 45)]
    assert controller.playback.scene.wait == pytest.approx(48)


def test_an_order_that_goes_ahead_of_a_long_queue_is_shown_first(controller):
    for viewer in range(9):
        buy(controller, f"Free {viewer}", 1, free_game=True, viewer=str(viewer))
    buy(controller, "Paid")
    assert controller.playback.scene.queue[0].buyer == "Paid"
    assert controller.playback.scene.waiting == 10


def test_a_hidden_name_leaves_the_stage_at_once(controller):
    buy(controller, "Rude"), buy(controller, "Rude")
    controller.play.next()
    controller.playback.scenes.show_guesses(None, Tally(1, 0, 18, ("Rude",), 1))
    assert "Rude" in repr(controller.playback.scene)
    controller.settings.save(AudienceSettings(hidden_names=("rude",)))
    assert "Rude" not in repr(controller.playback.scene)


def test_voided_orders_are_counted(controller):
    controller.orders.refund(
        buy(controller).number, void=True, reason="Left", amount=0, ships=False
    )
    assert controller.playback.scene.voided == 1
