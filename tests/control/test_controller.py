import sqlite3
from contextlib import closing

import pytest

from tests.support import bags, buy, buy_all, settle, wait
from turtlebox import Grid
from turtlebox.common.errors import BadInputError, NotNowError, StorageError
from turtlebox.control.controller import open_controller
from turtlebox.control.play import AutoMode
from turtlebox.control.presentation import FAN, RIPPLE, Moment, presentation_of
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.awards import Rewards
from turtlebox.game.entries import Edit
from turtlebox.game.prices import PriceList, Tier
from turtlebox.game.rules import CLASSIC, Rules
from turtlebox.ledger.store import Ledger


def statuses(controller):
    return [row.status for row in controller.ledger.rows()]


def test_unbox_starts_the_first_in_the_queue(controller):
    buy(controller, "A"), buy(controller, "B")
    controller.play.unbox()
    assert (
        controller.writer.order.buyer,
        controller.writer.order.state.opened,
    ) == ("A", 1)
    assert [each.buyer for each in controller.playback.scene.queue] == ["B"]


def test_a_finished_order_stays_until_next(controller):
    buy(controller, "A", 1), buy(controller, "B", lucky="红")
    controller.play.unbox()
    for command in (controller.play.unbox, controller.play.fill, controller.auto.run_order):
        with pytest.raises(NotNowError):
            command()
    controller.play.next()
    assert (
        controller.playback.shown_order.buyer,
        controller.playback.shown_order.wishes[0],
        controller.playback.shown_order.state.opened,
    ) == (
        "B",
        "red",
        0,
    )
    assert controller.playback.shown_order.seal == controller.writer.order.seal
    with pytest.raises(NotNowError, match="still has packs"):
        controller.play.next()


def test_next_with_nobody_waiting_clears_the_stage(controller):
    buy(controller, packs=1)
    controller.play.unbox()
    controller.play.next()
    assert controller.playback.scene.order is None
    with pytest.raises(NotNowError, match="Nobody is waiting"):
        controller.play.next()


def test_a_draw_is_committed_before_it_is_announced(controller):
    buy(controller)
    stored = []

    def look(*_):
        with Ledger.read(controller.folder) as reader:
            stored.append(reader.row(1).opened)

    controller.playback.cued.connect(look)
    controller.play.unbox()
    assert stored == [1]


def test_nothing_shows_a_turtle_before_its_bag_opens(controller):
    buy(controller, packs=1)
    controller.play.unbox()
    row = controller.shown_ledger.row(1)
    assert (row.status, row.opened, row.turtles) == ("playing", 0, {})
    assert controller.playback.scene.order.state.table == (None,) * 9
    assert [cue.transition.colours for cue in controller.playback.scene.cues] == [()]
    assert controller.playback.scene.best == ()
    settle(controller)
    assert controller.playback.scene.order.state.table[0] == controller.writer.order.draws[0]
    assert [haul.turtles for haul in controller.playback.scene.best] == [1]


def test_the_stage_catches_up_with_fast_clicks(controller):
    buy(controller, packs=100)
    landed = []
    controller.playback.cued.connect(
        lambda cue, _: cue.transition.moment == "land" and landed.extend(cue.transition.colours)
    )
    for _ in range(60):
        controller.play.unbox()
        wait(controller, 0.1)
    wait(controller, 8)
    assert landed == controller.writer.order.draws
    assert len(landed) == 60


@pytest.mark.parametrize("speed", [0.5, 1.0, 2.0])
def test_auto_enters_and_then_ripples_at_the_speed_until_paused(controller, speed):
    controller.settings.update(Preferences, speed=speed)
    buy(controller, packs=50)
    cues = []
    controller.playback.cued.connect(lambda cue, _: cues.append(cue))
    controller.auto.run_order()
    while len(cues) < 5:
        wait(controller, 0.05)
    controller.auto.pause()
    wait(controller, 5)
    assert [cue.transition.moment for cue in cues] == ["enter", "tear", "land", "tear", "land"]
    opening = [presentation_of(Moment.ENTER), FAN.tear, FAN.land, RIPPLE.tear, RIPPLE.land]
    assert [cue.end - cue.start for cue in cues] == pytest.approx(
        [each.seconds / speed for each in opening]
    )
    assert controller.writer.order.state.opened == 2


def test_auto_stops_at_the_end_of_the_order(controller):
    controller.settings.update(Preferences, speed=8.0)
    buy(controller, packs=3), buy(controller)
    controller.auto.run_order()
    wait(controller, 60)
    assert (statuses(controller), controller.auto.mode) == (
        ["finished", "waiting"],
        AutoMode.BY_HAND,
    )


def test_auto_runs_on_its_own_timer(qtbot, folder):
    with open_controller(folder) as controller:
        controller.settings.update(Preferences, speed=8.0)
        buy(controller, packs=1)
        controller.auto.run_order()
        qtbot.waitUntil(lambda: controller.auto.mode is AutoMode.BY_HAND)
        assert controller.playback.shown_order.status == "finished"


def test_skip_cuts_to_the_result(controller):
    buy(controller)
    controller.play.unbox()
    passed = []
    controller.playback.skipped.connect(
        lambda transitions, _: passed.extend(transition.moment for transition in transitions)
    )
    controller.play.skip()
    assert controller.playback.shown_order.state == controller.writer.order.state
    assert [cue.transition.moment for cue in controller.playback.scene.cues] == ["finish"]
    assert passed.count("land") == controller.writer.order.state.opened


def test_the_queue_runs_unattended_past_held_and_unasked_orders(controller):
    controller.settings.update(Preferences, speed=8.0, pause_between_buyers=10.0)
    (
        buy(controller, packs=1),
        buy(controller, ask_wish=True),
        buy(controller),
        buy(controller, packs=1),
    )
    controller.orders.hold(3)
    controller.auto.run_queue()
    wait(controller, 9)
    assert statuses(controller) == ["finished", "waiting", "waiting", "waiting"]
    wait(controller, 20)
    assert statuses(controller) == ["finished", "waiting", "waiting", "finished"]
    assert controller.writer.order is None
    controller.orders.edit(2, Edit(wishes=("蓝色",)))
    wait(controller, 1)
    assert (controller.playback.shown_order.number, controller.playback.shown_order.wishes[0]) == (
        2,
        "blue",
    )


def test_reordering(controller):
    for buyer in "ABCD":
        buy(controller, buyer)
    controller.orders.move(4, 0)
    controller.orders.move(1, 99)
    buy(controller, "E")
    assert [each.buyer for each in controller.playback.scene.queue] == list("DBCAE")


def test_holding_the_buyer_on_stage_frees_it(controller):
    buy(controller, "A"), buy(controller, "B")
    controller.play.next()
    controller.orders.hold(1)
    controller.play.unbox()
    assert (controller.writer.order.buyer, controller.queue.numbers()) == ("B", [1])


def test_wish_and_packs_can_change_on_stage_until_the_first_pack(controller):
    buy(controller)
    controller.play.next()
    controller.orders.edit(1, Edit(wishes=("pink",), phrase="好运", packs=3))
    assert (
        controller.playback.shown_order.wishes[0],
        controller.playback.shown_order.phrase,
        controller.playback.shown_order.state.packs_left,
    ) == (
        "pink",
        "好运",
        3,
    )


def test_an_order_keeps_its_rules_and_price(controller):
    buy(controller)
    prices = PriceList("USD", (Tier(1, 100),))
    controller.settings.update(SalesSettings, rules=Rules(rewards=Rewards(line=3)), prices=prices)
    buy(controller)
    assert [(row.amount, row.currency) for row in controller.ledger.rows()] == [
        (1990, "CNY"),
        (1000, "USD"),
    ]
    assert controller.ledger.order(1).rules == CLASSIC != controller.ledger.order(2).rules


def test_a_restart_resumes_with_auto_off(qapp, folder, clock):
    with open_controller(folder, clock=clock) as controller:
        buy(controller, "A", 20), buy(controller, "B"), buy(controller, "C")
        controller.orders.move(3, 1)
        controller.sales.top_up(1, 5)
        controller.play.fill()
        controller.auto.run_order()
        state = controller.writer.order.state
    table = Grid()
    with open_controller(folder, table, clock) as controller:
        assert (controller.playback.shown_order.state, table.cells) == (state, state.table)
        assert (controller.auto.mode, controller.queue.numbers()) == (AutoMode.BY_HAND, [3, 2])


def test_the_live_table_follows_each_step(qapp, folder):
    table = Grid()
    with open_controller(folder, table) as controller:
        buy(controller, packs=2)
        (
            bags(controller, "red"),
            bags(controller, "blue"),
            controller.play.undo(),
            bags(controller, "pink"),
        )
        assert table.cells[:3] == ("red", "pink", None)
        controller.play.next()
        assert table.is_empty()


def test_a_locked_ledger_stops_the_action_and_loses_nothing(controller):
    buy(controller)
    controller.play.unbox()
    settle(controller)
    controller.ledger.db.execute("PRAGMA busy_timeout = 0")
    before, errors = controller.writer.order.state, []
    controller.error_reported.connect(errors.append)
    with closing(sqlite3.connect(controller.folder.ledger)) as other:
        other.execute("BEGIN IMMEDIATE")
        for command in (
            controller.play.unbox,
            controller.play.skip,
            lambda: buy(controller),
            lambda: controller.sales.top_up(1, 5),
        ):
            with pytest.raises(StorageError, match="locked"):
                command()
        controller.auto.run_order()
        wait(controller, 1)
    assert (controller.writer.order.state, controller.auto.mode, len(errors)) == (
        before,
        AutoMode.BY_HAND,
        1,
    )
    controller.play.unbox()
    assert (controller.ledger.row(1).opened, buy(controller).number) == (2, 2)


def test_a_full_disk_stops_the_action_and_loses_nothing(controller):
    buy(controller, packs=900)
    controller.play.unbox()
    controller.ledger.db.execute("PRAGMA max_page_count = 1")  # SQLite takes the present size.
    with pytest.raises(StorageError, match="the disk is full"):
        controller.play.skip()
    assert controller.writer.order.state.opened == len(controller.ledger.order(1).draws) == 1
    controller.ledger.db.execute("PRAGMA max_page_count = 100000")
    controller.play.skip()
    assert controller.ledger.order(1).state == controller.writer.order.state


@pytest.mark.parametrize(
    "wrong",
    [
        {"buyer": " \u200b\u202e"},
        {"buyer": "龟" * 65},
        {"phrase": "x" * 65},
        {"packs": 0},
        {"packs": 10_000},
        {"lucky": "black"},
        {"amount": -1},
    ],
)
def test_a_bad_purchase_uses_no_number(controller, wrong):
    with pytest.raises(BadInputError):
        buy(controller, **wrong)
    assert buy(controller).number == 1


def test_names_lose_control_characters_only(controller):
    assert buy(controller, " \u202eمرحبا\n👩\u200d👧 <b>\x00").buyer == "مرحبا👩\u200d👧 <b>"


def test_buying_many_is_all_or_nothing(qtbot, controller):
    good = [PurchaseRequest(buyer="A", packs=1), PurchaseRequest(buyer="B", packs=2)]
    with qtbot.waitSignal(buy_all(controller, [*good, PurchaseRequest(buyer="", packs=1)]).failed):
        pass
    assert controller.ledger.last_number == 0
    with (
        qtbot.waitSignal(buy_all(controller, good).done),
        pytest.raises(NotNowError, match="import"),
    ):
        buy(controller)
    assert [each.buyer for each in controller.playback.scene.queue] == ["A", "B"]


def test_a_replay_leaves_the_ledger_and_the_live_order_alone(controller):
    buy(controller, packs=3), buy(controller, packs=30)
    (
        controller.play.unbox(),
        controller.play.skip(),
        controller.play.next(),
        controller.play.unbox(),
        controller.auto.run_order(),
    )
    written, haul = controller.ledger.db.total_changes, controller.ledger.order(1).state
    controller.replay(1)
    assert (
        controller.playback.scene.replay,
        controller.playback.scene.order.state.opened,
        controller.auto.mode,
    ) == (
        True,
        0,
        AutoMode.BY_HAND,
    )
    while controller.playback.scene.order.state != haul:
        wait(controller, 0.5)
    assert controller.playback.scene.replay
    wait(controller, 6)
    assert (
        controller.playback.scene.replay,
        controller.playback.scene.order.number,
        controller.playback.shown_order.state.opened,
    ) == (False, 2, 1)
    assert controller.ledger.db.total_changes == written


def test_unbox_ends_a_replay(controller):
    buy(controller, packs=1), buy(controller)
    controller.play.unbox(), controller.play.next(), controller.replay(1), controller.play.unbox()
    assert (controller.playback.scene.replay, controller.writer.order.state.opened) == (
        False,
        1,
    )


def test_waiting_orders_carry_over_to_the_next_stream(controller):
    with pytest.raises(NotNowError, match="No stream"):
        controller.orders.end_stream()
    buy(controller), buy(controller)
    controller.play.unbox()
    with pytest.raises(NotNowError, match="on stage"):
        controller.orders.end_stream()
    controller.play.skip(), controller.play.next(), controller.orders.end_stream()
    assert [row.stream for row in controller.ledger.rows()] == [1, 2]
    assert (
        controller.writer.order,
        controller.playback.scene.best,
        controller.ledger.streams()[-1].started,
    ) == (
        None,
        (),
        None,
    )
    controller.play.unbox()
    assert controller.ledger.streams()[-1].started


def test_the_cap_warns_before_it_is_passed(controller):
    controller.settings.update(SalesSettings, spending_cap=4000)
    buy(controller, "Ann")
    assert (
        controller.sales.cap_warning("ANN", 2010) == controller.sales.cap_warning("Bo", 2011) == ""
    )
    assert "¥40.01" in controller.sales.cap_warning("ann", 2011)
    controller.settings.update(Preferences, hide_money=True)
    assert "40" not in controller.sales.cap_warning("ann", 2011) != ""


@pytest.mark.parametrize(
    ("name", "masked"),
    [("小玥爱乌龟", "小*龟"), ("阿龟", "阿*"), ("龟", "*"), ("👩\u200d👧ab🇨🇳", "👩\u200d👧*🇨🇳")],
)
def test_masked_names(controller, name, masked):
    controller.settings.update(Preferences, mask_names=True)
    buy(controller, name), buy(controller, name)
    controller.play.next()
    assert (
        controller.playback.scene.order.buyer == controller.playback.scene.queue[0].buyer == masked
    )


def test_with_real_bags_on_nothing_starts_a_simulated_order(controller):
    buy(controller, packs=2), buy(controller)
    controller.play.unbox()
    controller.settings.update(Preferences, real_bags=True)
    controller.play.skip(), controller.play.next()  # An order that began simulated ends so.
    for command in (
        controller.play.unbox,
        controller.play.fill,
        controller.play.skip,
        controller.auto.run_order,
        controller.auto.run_queue,
    ):
        with pytest.raises(NotNowError, match=r"[Rr]eal bags"):
            command()
    assert (controller.writer.order.mode, controller.playback.shown_order.seal) == (
        None,
        None,
    )


@pytest.mark.parametrize("rules", [Rules(rewards=Rewards(pair=2)), Rules(colours=())])
def test_rules_edited_into_the_settings_are_checked_before_a_sale(controller, rules):
    controller.settings.update(SalesSettings, rules=rules)
    with pytest.raises(BadInputError):
        buy(controller)
    assert controller.ledger.last_number == 0
