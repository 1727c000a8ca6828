import sqlite3
from contextlib import closing

import pytest

from tests.support import buy, settle, wait
from turtlebox import Grid
from turtlebox.common.errors import BadInputError, NotNowError, StorageError
from turtlebox.control.controller import Pace, open_controller
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.entries import Edit
from turtlebox.game.prices import PriceList, Tier
from turtlebox.game.rules import CLASSIC, Rewards, Rules
from turtlebox.ledger.store import Ledger


def statuses(controller):
    return [row.status for row in controller.ledger.rows()]


def test_unbox_starts_the_first_in_the_queue(controller):
    buy(controller, "A"), buy(controller, "B")
    controller.unbox()
    assert (controller.order.buyer, controller.order.state.opened) == ("A", 1)
    assert [each.buyer for each in controller.scene.queue] == ["B"]


def test_a_finished_order_stays_until_next(controller):
    buy(controller, "A", 1), buy(controller, "B", lucky="红")
    controller.unbox()
    for command in (controller.unbox, controller.fill, controller.auto):
        with pytest.raises(NotNowError):
            command()
    controller.next()
    assert (controller.live.buyer, controller.live.lucky, controller.live.state.opened) == (
        "B",
        "red",
        0,
    )
    assert controller.live.seal == controller.order.seal
    with pytest.raises(NotNowError, match="still has packs"):
        controller.next()


def test_next_with_nobody_waiting_clears_the_stage(controller):
    buy(controller, packs=1)
    controller.unbox()
    controller.next()
    assert controller.scene.order is None
    with pytest.raises(NotNowError, match="Nobody is waiting"):
        controller.next()


def test_a_draw_is_committed_before_it_is_announced(controller):
    buy(controller)
    stored = []

    def look(*_):
        with Ledger.read(controller.folder) as reader:
            stored.append(reader.row(1).opened)

    controller.cued.connect(look)
    controller.unbox()
    assert stored == [1]


def test_nothing_shows_a_turtle_before_its_bag_opens(controller):
    buy(controller, packs=1)
    controller.unbox()
    row = controller.as_shown(controller.ledger.row(1))
    assert (row.status, row.opened, row.turtles) == ("playing", 0, {})
    assert controller.scene.order.state.table == (None,) * 9
    assert [cue.transition.colours for cue in controller.scene.cues] == [()]
    assert controller.scene.best == ()
    settle(controller)
    assert controller.scene.order.state.table[0] == controller.order.draws[0]
    assert [haul.turtles for haul in controller.scene.best] == [1]


def test_the_stage_catches_up_with_fast_clicks(controller):
    buy(controller, packs=100)
    landed = []
    controller.cued.connect(
        lambda cue, _: cue.transition.moment == "land" and landed.extend(cue.transition.colours)
    )
    for _ in range(60):
        controller.unbox()
        wait(controller, 0.1)
    wait(controller, 8)
    assert landed == controller.order.draws
    assert len(landed) == 60


@pytest.mark.parametrize(("speed", "opened"), [(0.5, 2), (1.0, 3), (2.0, 6)])
def test_auto_keeps_to_the_speed(controller, speed, opened):
    controller.settings.update(Preferences, speed=speed)
    buy(controller, packs=50)
    controller.auto()
    wait(controller, 2.6)
    controller.pause()
    wait(controller, 5)
    assert controller.order.state.opened == opened


def test_auto_stops_at_the_end_of_the_order(controller):
    controller.settings.update(Preferences, speed=8.0)
    buy(controller, packs=3), buy(controller)
    controller.auto()
    wait(controller, 60)
    assert (statuses(controller), controller.pace) == (["finished", "waiting"], Pace.BY_HAND)


def test_auto_runs_on_its_own_timer(qtbot, folder):
    with open_controller(folder) as controller:
        controller.settings.update(Preferences, speed=8.0)
        buy(controller, packs=1)
        controller.auto()
        qtbot.waitUntil(lambda: controller.pace is Pace.BY_HAND)
        assert controller.live.status == "finished"


def test_skip_cuts_to_the_result(controller):
    buy(controller)
    controller.unbox()
    passed = []
    controller.skipped.connect(
        lambda transitions, _: passed.extend(transition.moment for transition in transitions)
    )
    controller.skip()
    assert controller.live.state == controller.order.state
    assert [cue.transition.moment for cue in controller.scene.cues] == ["finish"]
    assert passed.count("land") == controller.order.state.opened


def test_the_queue_runs_unattended_past_held_and_unasked_orders(controller):
    controller.settings.update(Preferences, speed=8.0, pause_between_buyers=10.0)
    (
        buy(controller, packs=1),
        buy(controller, ask_wish=True),
        buy(controller),
        buy(controller, packs=1),
    )
    controller.hold(3)
    controller.run_queue()
    wait(controller, 9)
    assert statuses(controller) == ["finished", "waiting", "waiting", "waiting"]
    wait(controller, 20)
    assert statuses(controller) == ["finished", "waiting", "waiting", "finished"]
    assert controller.order is None
    controller.edit(2, Edit(lucky="蓝色"))
    wait(controller, 1)
    assert (controller.live.number, controller.live.lucky) == (2, "blue")


def test_reordering(controller):
    for buyer in "ABCD":
        buy(controller, buyer)
    controller.move(4, 0)
    controller.move(1, 99)
    buy(controller, "E")
    assert [each.buyer for each in controller.scene.queue] == list("DBCAE")


def test_holding_the_buyer_on_stage_frees_it(controller):
    buy(controller, "A"), buy(controller, "B")
    controller.next()
    controller.hold(1)
    controller.unbox()
    assert (controller.order.buyer, controller.queue.numbers()) == ("B", [1])


def test_wish_and_packs_can_change_on_stage_until_the_first_pack(controller):
    buy(controller)
    controller.next()
    controller.edit(1, Edit(lucky="pink", phrase="好运", packs=3))
    assert (controller.live.lucky, controller.live.phrase, controller.live.state.packs_left) == (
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
        controller.move(3, 1)
        controller.fill()
        controller.top_up(1, 5)
        controller.auto()
        state = controller.order.state
    table = Grid()
    with open_controller(folder, table, clock) as controller:
        assert (controller.live.state, table.cells) == (state, state.table)
        assert (controller.pace, controller.queue.numbers()) == (Pace.BY_HAND, [3, 2])


def test_the_live_table_follows_each_step(qapp, folder):
    table = Grid()
    with open_controller(folder, table) as controller:
        buy(controller, packs=2)
        (
            controller.turtle("red"),
            controller.turtle("blue"),
            controller.undo(),
            controller.turtle("pink"),
        )
        assert table.cells[:3] == ("red", "pink", None)
        controller.next()
        assert table.is_empty()


def test_a_locked_ledger_stops_the_action_and_loses_nothing(controller):
    buy(controller)
    controller.unbox()
    settle(controller)
    controller.ledger.db.execute("PRAGMA busy_timeout = 0")
    before, errors = controller.order.state, []
    controller.error_reported.connect(errors.append)
    with closing(sqlite3.connect(controller.folder.ledger)) as other:
        other.execute("BEGIN IMMEDIATE")
        for command in (
            controller.unbox,
            controller.skip,
            lambda: buy(controller),
            lambda: controller.top_up(1, 5),
        ):
            with pytest.raises(StorageError, match="locked"):
                command()
        controller.auto()
        wait(controller, 1)
    assert (controller.order.state, controller.pace, len(errors)) == (before, Pace.BY_HAND, 1)
    controller.unbox()
    assert (controller.ledger.row(1).opened, buy(controller).number) == (2, 2)


def test_a_full_disk_stops_the_action_and_loses_nothing(controller):
    buy(controller, packs=900)
    controller.unbox()
    controller.ledger.db.execute("PRAGMA max_page_count = 1")  # SQLite takes the present size.
    with pytest.raises(StorageError, match="the disk is full"):
        controller.skip()
    assert controller.order.state.opened == len(controller.ledger.order(1).draws) == 1
    controller.ledger.db.execute("PRAGMA max_page_count = 100000")
    controller.skip()
    assert controller.ledger.order(1).state == controller.order.state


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
    with qtbot.waitSignal(controller.buy_all([*good, PurchaseRequest(buyer="", packs=1)]).failed):
        pass
    assert controller.ledger.last_number == 0
    with (
        qtbot.waitSignal(controller.buy_all(good).done),
        pytest.raises(NotNowError, match="import"),
    ):
        buy(controller)
    assert [each.buyer for each in controller.scene.queue] == ["A", "B"]


def test_a_replay_leaves_the_ledger_and_the_live_order_alone(controller):
    buy(controller, packs=3), buy(controller, packs=30)
    controller.unbox(), controller.skip(), controller.next(), controller.unbox(), controller.auto()
    written, haul = controller.ledger.db.total_changes, controller.ledger.order(1).state
    controller.replay(1)
    assert (controller.scene.replay, controller.scene.order.state.opened, controller.pace) == (
        True,
        0,
        Pace.BY_HAND,
    )
    while controller.scene.order.state != haul:
        wait(controller, 0.5)
    assert controller.scene.replay
    wait(controller, 6)
    assert (
        controller.scene.replay,
        controller.scene.order.number,
        controller.live.state.opened,
    ) == (False, 2, 1)
    assert controller.ledger.db.total_changes == written


def test_unbox_ends_a_replay(controller):
    buy(controller, packs=1), buy(controller)
    controller.unbox(), controller.next(), controller.replay(1), controller.unbox()
    assert (controller.scene.replay, controller.order.state.opened) == (False, 1)


def test_waiting_orders_carry_over_to_the_next_stream(controller):
    with pytest.raises(NotNowError, match="No stream"):
        controller.end_stream()
    buy(controller), buy(controller)
    controller.unbox()
    with pytest.raises(NotNowError, match="on stage"):
        controller.end_stream()
    controller.skip(), controller.next(), controller.end_stream()
    assert [row.stream for row in controller.ledger.rows()] == [1, 2]
    assert (controller.order, controller.scene.best, controller.ledger.streams()[-1].started) == (
        None,
        (),
        None,
    )
    controller.unbox()
    assert controller.ledger.streams()[-1].started


def test_the_cap_warns_before_it_is_passed(controller):
    controller.settings.update(SalesSettings, spending_cap=4000)
    buy(controller, "Ann")
    assert controller.cap_warning("ANN", 2010) == controller.cap_warning("Bo", 2011) == ""
    assert "¥40.01" in controller.cap_warning("ann", 2011)
    controller.settings.update(Preferences, hide_money=True)
    assert "40" not in controller.cap_warning("ann", 2011) != ""


@pytest.mark.parametrize(
    ("name", "masked"),
    [("小玥爱乌龟", "小*龟"), ("阿龟", "阿*"), ("龟", "*"), ("👩\u200d👧ab🇨🇳", "👩\u200d👧*🇨🇳")],
)
def test_masked_names(controller, name, masked):
    controller.settings.update(Preferences, mask_names=True)
    buy(controller, name), buy(controller, name)
    controller.next()
    assert controller.scene.order.buyer == controller.scene.queue[0].buyer == masked


def test_with_real_bags_on_nothing_starts_a_simulated_order(controller):
    buy(controller, packs=2), buy(controller)
    controller.unbox()
    controller.settings.update(Preferences, real_bags=True)
    controller.skip(), controller.next()  # An order that began simulated ends so.
    for command in (
        controller.unbox,
        controller.fill,
        controller.skip,
        controller.auto,
        controller.run_queue,
    ):
        with pytest.raises(NotNowError, match=r"[Rr]eal bags"):
            command()
    assert (controller.order.mode, controller.live.seal) == (None, None)


@pytest.mark.parametrize("rules", [Rules(rewards=Rewards(pair=2)), Rules(colours=())])
def test_rules_edited_into_the_settings_are_checked_before_a_sale(controller, rules):
    controller.settings.update(SalesSettings, rules=rules)
    with pytest.raises(BadInputError):
        buy(controller)
    assert controller.ledger.last_number == 0
