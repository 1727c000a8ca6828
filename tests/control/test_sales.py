import pytest

from tests.support import Clock, bags, buy, settle, wait
from turtlebox import Grid
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.control.controller import open_controller
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.entries import Edit
from turtlebox.game.rules import Deal, Prize, Rules
from turtlebox.ledger.check import check_ledger
from turtlebox.ledger.queue import earlier_turtles
from turtlebox.ledger.search import Filter
from turtlebox.ledger.summary import totals_of

DEALS = Rules(
    deals=(Deal(10, free_packs=1, wishes=2), Deal(20)), prizes=(Prize("贴纸", turtles=2),)
)


def void(controller, number):
    controller.orders.refund(number, reason="", amount=0, ships=False, void=True)


def on_stage(controller):
    return controller.writer.order


@pytest.fixture(autouse=True)
def _ends_sound(folder):
    yield
    assert check_ledger(folder).problems == []


def test_wishes_free_packs_and_prizes_reach_the_row(controller):
    controller.settings.update(SalesSettings, rules=DEALS)
    assert buy(controller, lucky="红, blue").wishes == ("red", "blue")
    bags(controller, "blue", "red")
    row = controller.ledger.row(1)
    assert (row.wishes, row.bonus, row.free_packs, row.prizes) == (
        ("red", "blue"),
        3,
        1,
        {"贴纸": 1},
    )
    assert controller.shown_ledger.row(1).prizes == {}


def test_no_change_leaves_more_wishes_than_the_deal_allows(controller):
    controller.settings.update(SalesSettings, rules=DEALS)
    buy(controller, lucky="red,blue")
    for refused in (
        lambda: buy(controller, packs=5, lucky="red,blue"),
        lambda: controller.orders.edit(1, Edit(packs=5)),
        lambda: controller.sales.top_up(1, 10),
    ):
        with pytest.raises(BadInputError, match="1 colour"):
            refused()
    assert controller.sales.gift_one_pack(1).wishes == ("red",)


def test_a_phrase_keeps_only_what_can_be_seen(controller):
    buy(controller, phrase=" 好\u200b运\u2060  来 ")
    assert controller.ledger.order(1).phrase == "好运 来"
    controller.orders.edit(1, Edit(phrase="8\u200b8\u3164"))
    assert controller.ledger.order(1).phrase == "88"


def test_go_on_starts_from_the_turtles_left_on_the_table(controller):
    buy(controller, packs=2, lucky="pink", phrase="123456"), buy(controller, "B")
    bags(controller, "red", "blue")
    controller.settings.update(SalesSettings, rules=DEALS)
    row = controller.sales.continue_order(1, wishes=("red",))
    assert (row.number, row.continues, row.packs, row.amount) == (3, 1, 2, 400)
    assert [each.number for each in controller.playback.scene.queue] == [3, 2]
    controller.play.next()
    first, order = controller.ledger.order(1), on_stage(controller)
    assert (order.rules, order.phrase) == (first.rules, "")
    assert order.seal != controller.ledger.order(2).seal
    assert controller.playback.shown_order.state.table[:3] == ("red", "blue", None)
    bags(controller, "blue", "green")
    state = on_stage(controller).state
    assert (state.awards, state.turtles) == ({"pair": 1}, {"blue": 1, "green": 1})
    assert earlier_turtles(controller.ledger, 3) == 2


def test_without_a_table_the_loose_turtles_go_on(controller):
    controller.settings.update(SalesSettings, rules=Rules(table="none"))
    buy(controller, packs=2)
    bags(controller, "red", "blue")
    assert controller.sales.gift_one_pack(1).amount == 0
    controller.play.next()
    bags(controller, "red")
    assert (on_stage(controller).state.loose, on_stage(controller).state.bonus) == (("blue",), 1)


def test_an_order_is_continued_once(controller):
    buy(controller)
    controller.sales.continue_order(1)
    with pytest.raises(NotNowError, match="already continued by #2"):
        controller.sales.gift_one_pack(1)
    twice = [PurchaseRequest(buyer="A", packs=1, continues=2)] * 2
    sold, refused = controller.sales.buy_once(twice)
    assert (sold.row.number, type(refused)) == (3, NotNowError)
    with pytest.raises(BadInputError, match="no order #0"):
        buy(controller, continues=0)


def test_a_continuation_waits_for_the_earlier_order(controller):
    buy(controller, "A", 1), buy(controller, "B", 1), buy(controller, "C", 1)
    controller.sales.continue_order(2)
    assert controller.queue.numbers() == [1, 2, 4, 3]
    assert (controller.queue.size(), controller.queue.ahead_of(3)) == ((4, 4), (3, 3))
    controller.orders.hold(2)
    assert (controller.queue.size(), controller.queue.ahead_of(4)) == ((2, 2), None)
    controller.orders.hold(2, False)
    controller.orders.move(4, 0)
    with pytest.raises(NotNowError, match="#2 must end first"):
        controller.play.resume(4)
    played = []
    for _ in range(4):
        controller.play.next()
        controller.play.skip()
        played.append(on_stage(controller).number)
    assert played == [1, 2, 4, 3]


def test_more_packs_for_a_begun_sealed_order_become_one_continuation(controller):
    buy(controller), buy(controller, "B")
    controller.play.unbox()
    assert controller.sales.top_up(1, 5).continues == 1
    more = controller.sales.top_up(1, 1, 150)
    assert (more.number, more.packs, more.amount) == (3, 6, 995 + 150)
    assert (controller.ledger.row(1).packs, controller.queue.numbers()) == (10, [3, 2])
    void(controller, 3)
    assert controller.sales.top_up(1, 5).continues == 1


def test_real_bags_keep_top_ups_until_the_order_is_finished(controller):
    buy(controller, packs=2)
    bags(controller, "red")
    assert controller.sales.top_up(1, 1) is None
    bags(controller, "blue", "green")
    assert controller.sales.top_up(1, 1).continues == 1


def test_the_start_follows_an_undo_of_the_earlier_order(controller):
    buy(controller, packs=2)
    bags(controller, "red", "blue")
    controller.sales.continue_order(1)
    controller.play.undo()
    with pytest.raises(NotNowError, match="still has packs"):
        controller.play.next()
    bags(controller, "pink")
    controller.play.next()
    bags(controller, "green")
    controller.play.undo()
    assert on_stage(controller).state.table[:3] == ("red", "pink", None)


@pytest.mark.parametrize(("steps", "left"), [(0, None), (1, None), (2, "red")])
def test_a_void_order_leaves_nothing_unless_its_continuation_has_begun(controller, steps, left):
    buy(controller, packs=1)
    bags(controller, "red")
    controller.sales.continue_order(1, 3)
    commands = [controller.play.next, lambda: bags(controller, "blue")]
    commands.insert(steps, lambda: void(controller, 1))
    for command in commands:
        command()
    assert set(on_stage(controller).state.table) == {None, "blue", left}
    assert earlier_turtles(controller.ledger, 2) == 0


def test_a_continuation_resumes_after_a_restart_and_replays_from_its_start(qapp, folder):
    with open_controller(folder) as controller:
        buy(controller, packs=1)
        bags(controller, "red")
        controller.sales.continue_order(1)
        controller.play.next()
    with open_controller(folder, table := Grid(), Clock()) as controller:
        assert table.cells[0] == "red"
        bags(controller, "blue")
        controller.replay(2)
        assert controller.playback.scene.order.state.table[:2] == ("red", None)


def test_paid_orders_go_before_free_games(controller):
    for viewer in "ab":
        buy(controller, viewer, 3, free_game=True, viewer=f"twitch:{viewer}")
    buy(controller, "paid")
    controller.orders.move(2, 0)
    assert [each.buyer for each in controller.playback.scene.queue] == ["paid", "b", "a"]
    assert controller.queue.ahead_of(1) == (2, 13)


def test_a_free_game_is_out_of_takings_and_parcels(controller):
    controller.settings.update(Preferences, speed=8.0)
    buy(controller, packs=3, free_game=True, amount=500)
    controller.play.unbox()
    for refused in (
        lambda: controller.sales.top_up(1, 1),
        lambda: controller.orders.edit(1, Edit(amount=1)),
        lambda: controller.orders.withdraw(1),
    ):
        with pytest.raises(NotNowError, match="free game"):
            refused()
    controller.play.skip()
    controller.orders.refund(1, reason="", amount=0, ships=True, void=False)
    settle(controller)
    totals = totals_of(controller.shown_ledger, Filter())
    assert (totals.packs, totals.turtles, totals.takings) == (0, 0, {})
    assert controller.ledger.row(1).parcel is None


def test_a_withdrawn_free_game_leaves_the_stage_and_is_not_counted_as_voided(controller):
    buy(controller, free_game=True)
    controller.play.next()
    controller.orders.withdraw(1)
    wait(controller, 1)
    assert (controller.playback.scene.order, controller.playback.scene.voided) == (None, 0)
    void(controller, buy(controller).number)
    assert controller.playback.scene.voided == 1


def test_a_messages_id_is_stored_only_with_its_effect(controller):
    with controller.writer.for_messages(["m1"]), pytest.raises(BadInputError):
        buy(controller, packs=0)
    with controller.writer.for_messages(["m2"]):
        buy(controller)
    with controller.writer.for_messages(["m3"]):
        controller.orders.edit(1, Edit(wishes=("red",)))
    buy(controller)
    assert controller.ledger.column("SELECT id FROM chat_messages") == ["m2", "m3"]
    with controller.writer.transaction():
        controller.ledger.remember_messages(map(str, range(19_999)))
    assert controller.ledger.column("SELECT id FROM chat_messages WHERE id > 'm'") == ["m3"]
