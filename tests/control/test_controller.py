import sqlite3
from contextlib import closing

import pytest

from tests.support import buy, settle, wait
from turtlebox import Grid
from turtlebox.common.errors import BadInputError, NotNowError, StorageError
from turtlebox.control.controller import Pace, open_show
from turtlebox.control.purchases import Request
from turtlebox.control.settings import Habits, House
from turtlebox.game.entries import Edit
from turtlebox.game.prices import PriceList, Tier
from turtlebox.game.rules import CLASSIC, Rewards, Rules
from turtlebox.ledger.store import Ledger


def statuses(show):
    return [row.status for row in show.ledger.rows()]


def test_unbox_starts_the_first_in_the_queue(show):
    buy(show, "A"), buy(show, "B")
    show.unbox()
    assert (show.order.buyer, show.order.standing.opened) == ("A", 1)
    assert [each.buyer for each in show.scene.queue] == ["B"]


def test_a_finished_order_stays_until_next(show):
    buy(show, "A", 1), buy(show, "B", lucky="红")
    show.unbox()
    for command in (show.unbox, show.fill, show.auto):
        with pytest.raises(NotNowError):
            command()
    show.next()
    assert (show.live.buyer, show.live.lucky, show.live.standing.opened) == ("B", "red", 0)
    assert show.live.seal == show.order.seal
    with pytest.raises(NotNowError, match="still has packs"):
        show.next()


def test_next_with_nobody_waiting_clears_the_stage(show):
    buy(show, packs=1)
    show.unbox()
    show.next()
    assert show.scene.order is None
    with pytest.raises(NotNowError, match="Nobody is waiting"):
        show.next()


def test_a_draw_is_committed_before_it_is_announced(show):
    buy(show)
    stored = []

    def look(*_):
        with Ledger.read(show.folder) as reader:
            stored.append(reader.row(1).opened)

    show.cued.connect(look)
    show.unbox()
    assert stored == [1]


def test_nothing_shows_a_turtle_before_its_bag_opens(show):
    buy(show, packs=1)
    show.unbox()
    row = show.as_shown(show.ledger.row(1))
    assert (row.status, row.opened, row.turtles) == ("playing", 0, {})
    assert show.scene.order.standing.table == (None,) * 9
    assert [cue.beat.colours for cue in show.scene.cues] == [()]
    assert show.scene.best == ()
    settle(show)
    assert show.scene.order.standing.table[0] == show.order.draws[0]
    assert [haul.turtles for haul in show.scene.best] == [1]


def test_the_stage_catches_up_with_fast_clicks(show):
    buy(show, packs=100)
    landed = []
    show.cued.connect(lambda cue, _: cue.beat.moment == "land" and landed.extend(cue.beat.colours))
    for _ in range(60):
        show.unbox()
        wait(show, 0.1)
    wait(show, 8)
    assert landed == show.order.draws
    assert len(landed) == 60


@pytest.mark.parametrize(("speed", "opened"), [(0.5, 2), (1.0, 3), (2.0, 6)])
def test_auto_keeps_to_the_speed(show, speed, opened):
    show.settings.update(Habits, speed=speed)
    buy(show, packs=50)
    show.auto()
    wait(show, 2.6)
    show.pause()
    wait(show, 5)
    assert show.order.standing.opened == opened


def test_auto_stops_at_the_end_of_the_order(show):
    show.settings.update(Habits, speed=8.0)
    buy(show, packs=3), buy(show)
    show.auto()
    wait(show, 60)
    assert (statuses(show), show.pace) == (["finished", "waiting"], Pace.BY_HAND)


def test_auto_runs_on_its_own_timer(qtbot, folder):
    with open_show(folder) as show:
        show.settings.update(Habits, speed=8.0)
        buy(show, packs=1)
        show.auto()
        qtbot.waitUntil(lambda: show.pace is Pace.BY_HAND)
        assert show.live.status == "finished"


def test_skip_cuts_to_the_result(show):
    buy(show)
    show.unbox()
    passed = []
    show.skipped.connect(lambda beats, _: passed.extend(beat.moment for beat in beats))
    show.skip()
    assert show.live.standing == show.order.standing
    assert [cue.beat.moment for cue in show.scene.cues] == ["finish"]
    assert passed.count("land") == show.order.standing.opened


def test_the_queue_runs_unattended_past_held_and_unasked_orders(show):
    show.settings.update(Habits, speed=8.0, pause_between_buyers=10.0)
    buy(show, packs=1), buy(show, ask_wish=True), buy(show), buy(show, packs=1)
    show.hold(3)
    show.run_queue()
    wait(show, 9)
    assert statuses(show) == ["finished", "waiting", "waiting", "waiting"]
    wait(show, 20)
    assert statuses(show) == ["finished", "waiting", "waiting", "finished"]
    assert show.order is None
    show.edit(2, Edit(lucky="蓝色"))
    wait(show, 1)
    assert (show.live.number, show.live.lucky) == (2, "blue")


def test_reordering(show):
    for buyer in "ABCD":
        buy(show, buyer)
    show.move(4, 0)
    show.move(1, 99)
    buy(show, "E")
    assert [each.buyer for each in show.scene.queue] == list("DBCAE")


def test_holding_the_buyer_on_stage_frees_it(show):
    buy(show, "A"), buy(show, "B")
    show.next()
    show.hold(1)
    show.unbox()
    assert (show.order.buyer, show.queue.numbers()) == ("B", [1])


def test_wish_and_packs_can_change_on_stage_until_the_first_pack(show):
    buy(show)
    show.next()
    show.edit(1, Edit(lucky="pink", phrase="好运", packs=3))
    assert (show.live.lucky, show.live.phrase, show.live.standing.packs_left) == ("pink", "好运", 3)


def test_an_order_keeps_its_rules_and_price(show):
    buy(show)
    prices = PriceList("USD", (Tier(1, 100),))
    show.settings.update(House, rules=Rules(rewards=Rewards(line=3)), prices=prices)
    buy(show)
    assert [(row.amount, row.currency) for row in show.ledger.rows()] == [
        (1990, "CNY"),
        (1000, "USD"),
    ]
    assert show.ledger.order(1).rules == CLASSIC != show.ledger.order(2).rules


def test_a_restart_resumes_with_auto_off(qapp, folder, clock):
    with open_show(folder, clock=clock) as show:
        buy(show, "A", 20), buy(show, "B"), buy(show, "C")
        show.move(3, 1)
        show.fill()
        show.top_up(1, 5)
        show.auto()
        standing = show.order.standing
    table = Grid()
    with open_show(folder, table, clock) as show:
        assert (show.live.standing, table.cells) == (standing, standing.table)
        assert (show.pace, show.queue.numbers()) == (Pace.BY_HAND, [3, 2])


def test_the_live_table_follows_each_step(qapp, folder):
    table = Grid()
    with open_show(folder, table) as show:
        buy(show, packs=2)
        show.turtle("red"), show.turtle("blue"), show.undo(), show.turtle("pink")
        assert table.cells[:3] == ("red", "pink", None)
        show.next()
        assert table.is_empty()


def test_a_locked_ledger_stops_the_action_and_loses_nothing(show):
    buy(show)
    show.unbox()
    settle(show)
    show.ledger.db.execute("PRAGMA busy_timeout = 0")
    before, troubles = show.order.standing, []
    show.troubled.connect(troubles.append)
    with closing(sqlite3.connect(show.folder.ledger)) as other:
        other.execute("BEGIN IMMEDIATE")
        for command in (show.unbox, show.skip, lambda: buy(show), lambda: show.top_up(1, 5)):
            with pytest.raises(StorageError, match="locked"):
                command()
        show.auto()
        wait(show, 1)
    assert (show.order.standing, show.pace, len(troubles)) == (before, Pace.BY_HAND, 1)
    show.unbox()
    assert (show.ledger.row(1).opened, buy(show).number) == (2, 2)


def test_a_full_disk_stops_the_action_and_loses_nothing(show):
    buy(show, packs=900)
    show.unbox()
    show.ledger.db.execute("PRAGMA max_page_count = 1")  # SQLite takes the present size.
    with pytest.raises(StorageError, match="the disk is full"):
        show.skip()
    assert show.order.standing.opened == len(show.ledger.order(1).draws) == 1
    show.ledger.db.execute("PRAGMA max_page_count = 100000")
    show.skip()
    assert show.ledger.order(1).standing == show.order.standing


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
def test_a_bad_purchase_uses_no_number(show, wrong):
    with pytest.raises(BadInputError):
        buy(show, **wrong)
    assert buy(show).number == 1


def test_names_lose_control_characters_only(show):
    assert buy(show, " \u202eمرحبا\n👩\u200d👧 <b>\x00").buyer == "مرحبا👩\u200d👧 <b>"


def test_buying_many_is_all_or_nothing(qtbot, show):
    good = [Request(buyer="A", packs=1), Request(buyer="B", packs=2)]
    with qtbot.waitSignal(show.buy_all([*good, Request(buyer="", packs=1)]).failed):
        pass
    assert show.ledger.last_number == 0
    with qtbot.waitSignal(show.buy_all(good).done), pytest.raises(NotNowError, match="import"):
        buy(show)
    assert [each.buyer for each in show.scene.queue] == ["A", "B"]


def test_a_replay_leaves_the_ledger_and_the_live_order_alone(show):
    buy(show, packs=3), buy(show, packs=30)
    show.unbox(), show.skip(), show.next(), show.unbox(), show.auto()
    written, haul = show.ledger.db.total_changes, show.ledger.order(1).standing
    show.replay(1)
    assert (show.scene.replay, show.scene.order.standing.opened, show.pace) == (
        True,
        0,
        Pace.BY_HAND,
    )
    while show.scene.order.standing != haul:
        wait(show, 0.5)
    assert show.scene.replay
    wait(show, 6)
    assert (show.scene.replay, show.scene.order.number, show.live.standing.opened) == (False, 2, 1)
    assert show.ledger.db.total_changes == written


def test_unbox_ends_a_replay(show):
    buy(show, packs=1), buy(show)
    show.unbox(), show.next(), show.replay(1), show.unbox()
    assert (show.scene.replay, show.order.standing.opened) == (False, 1)


def test_waiting_orders_carry_over_to_the_next_stream(show):
    with pytest.raises(NotNowError, match="No stream"):
        show.end_stream()
    buy(show), buy(show)
    show.unbox()
    with pytest.raises(NotNowError, match="on stage"):
        show.end_stream()
    show.skip(), show.next(), show.end_stream()
    assert [row.stream for row in show.ledger.rows()] == [1, 2]
    assert (show.order, show.scene.best, show.ledger.streams()[-1].started) == (None, (), None)
    show.unbox()
    assert show.ledger.streams()[-1].started


def test_the_cap_warns_before_it_is_passed(show):
    show.settings.update(House, spending_cap=4000)
    buy(show, "Ann")
    assert show.cap_warning("ANN", 2010) == show.cap_warning("Bo", 2011) == ""
    assert "¥40.01" in show.cap_warning("ann", 2011)
    show.settings.update(Habits, hide_money=True)
    assert "40" not in show.cap_warning("ann", 2011) != ""


@pytest.mark.parametrize(
    ("name", "masked"),
    [("小玥爱乌龟", "小*龟"), ("阿龟", "阿*"), ("龟", "*"), ("👩\u200d👧ab🇨🇳", "👩\u200d👧*🇨🇳")],
)
def test_masked_names(show, name, masked):
    show.settings.update(Habits, mask_names=True)
    buy(show, name), buy(show, name)
    show.next()
    assert show.scene.order.buyer == show.scene.queue[0].buyer == masked


def test_with_real_bags_on_nothing_starts_a_simulated_order(show):
    buy(show, packs=2), buy(show)
    show.unbox()
    show.settings.update(Habits, real_bags=True)
    show.skip(), show.next()  # An order that began simulated ends so.
    for command in (show.unbox, show.fill, show.skip, show.auto, show.run_queue):
        with pytest.raises(NotNowError, match=r"[Rr]eal bags"):
            command()
    assert (show.order.mode, show.live.seal) == (None, None)


@pytest.mark.parametrize("rules", [Rules(rewards=Rewards(pair=2)), Rules(colours=())])
def test_rules_edited_into_the_settings_are_checked_before_a_sale(show, rules):
    show.settings.update(House, rules=rules)
    with pytest.raises(BadInputError):
        buy(show)
    assert show.ledger.last_number == 0
