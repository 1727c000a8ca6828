import pytest

from tests.ledger.nights import alter
from tests.support import Clock, bags, buy, settle
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.control.controller import open_controller
from turtlebox.game.entries import Edit
from turtlebox.ledger.check import check_ledger
from turtlebox.ledger.store import Ledger


def test_a_correction_is_previewed_before_it_is_stored(controller):
    buy(controller, packs=2, lucky="red")
    for colour in ("red", "green", "pink"):
        bags(controller, colour)
    before, after, dropped = controller.play.preview_correction(1, "blue")
    assert (before.bonus, after.bonus, after.opened, dropped) == (1, 0, 2, 1)
    assert controller.ledger.order(1).state == before
    controller.play.correct(1, "blue")
    assert controller.ledger.order(1).state == controller.playback.shown_order.state == after
    assert controller.shown_ledger.row(1).turtles == {"blue": 1, "green": 1}


def test_a_correction_can_give_a_finished_order_more_packs(controller):
    buy(controller, packs=1, lucky="red")
    bags(controller, "blue")
    settle(controller)
    controller.play.correct(1, "red")
    assert (controller.playback.shown_order.status, controller.playback.scene.best) == (
        "playing",
        (),
    )


def test_wish_and_packs_change_again_once_every_bag_is_undone(controller):
    buy(controller)
    bags(controller, "red"), controller.play.undo()
    controller.orders.edit(1, Edit(packs=5, wishes=("blue",)))
    shown = controller.playback.shown_order
    assert (shown.state.packs_left, shown.wishes[0]) == (5, "blue")


def test_a_parked_order_resumes_where_it_was_even_in_the_next_stream(qapp, folder):
    with open_controller(folder, clock=Clock()) as controller:
        buy(controller, "A", 20), buy(controller, "B"), buy(controller, "C")
        controller.play.fill()
        parked = controller.writer.order.state
        controller.orders.hold(1)
        row = controller.ledger.row(1)
        assert (controller.queue.numbers(), row.held, row.opened > 0) == (
            [1, 2, 3],
            True,
            True,
        )
        controller.play.unbox()
        with pytest.raises(NotNowError, match="on stage first"):
            controller.play.resume(1)
        controller.play.skip(), controller.orders.end_stream()
    with open_controller(folder, clock=Clock()) as controller:
        controller.play.next()
        controller.play.resume(1)
        assert (controller.playback.shown_order.state, controller.queue.numbers()) == (parked, [3])
        row = controller.shown_ledger.row(1)
        assert (row.held, row.stream) == (False, 2)
        controller.play.skip()
    assert check_ledger(folder).problems == []


def test_a_released_parked_order_is_next(controller):
    buy(controller, "A"), buy(controller, "B")
    controller.play.unbox()
    controller.orders.hold(1), controller.orders.hold(1, False)
    assert controller.playback.next_up == 1
    controller.play.unbox()
    assert controller.ledger.row(1).opened == 2


def test_skip_opens_a_long_order_over_several_ticks(qtbot, controller, monkeypatch):
    buy(controller, packs=1_001, lucky="red")
    controller.play.next()
    cued = []
    controller.playback.cued.connect(lambda cue, _: cued.append(cue.transition.moment))
    controller.play.skip()
    assert controller.shown_ledger.row(1).opened == 200
    qtbot.waitUntil(lambda: controller.writer.order.over)
    assert cued == ["finish"]
    monkeypatch.setattr(Ledger, "_last_long_order", None)
    played, loaded = controller.writer.order, controller.ledger.order(1)
    assert len(loaded.checkpoints) == played.state.opened // 1_000
    assert (loaded.state, loaded.entries) == (played.state, played.entries)
    assert check_ledger(controller.folder).problems == []
    alter(
        controller.folder, "UPDATE orders SET checkpoints = json_set(checkpoints, '$[0].bonus', 1)"
    )
    assert "“checkpoints”" in check_ledger(controller.folder).lines()[0]


def test_pause_stops_a_long_skip(controller):
    buy(controller, packs=1_500)
    controller.play.next(), controller.play.skip(), controller.auto.pause(), controller.tick()
    assert controller.ledger.row(1).opened == 200


def test_a_long_order_is_read_as_stored_after_a_failed_commit(controller):
    order = controller.ledger.order(buy(controller, packs=1_000).number)
    order.finish(1_000)
    with controller.writer.transaction():
        controller.ledger.update(order)
    controller.ledger.order(1).add(Edit(buyer="never stored"))
    assert controller.ledger.order(1).buyer == "小玥"
    with pytest.raises(BadInputError):
        controller.writer.append([(number, Edit(buyer="rolled back")) for number in (1, 2)])
    assert controller.ledger.order(1).buyer == "小玥"
