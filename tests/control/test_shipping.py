"""Which buyer and parcel an order has, and what can be done with a parcel."""

import shutil
from collections import Counter

import pytest

from tests.ledger.test_summary import play_sealed
from tests.support import SAMPLES, bags, buy, ship
from turtlebox.common.errors import BadInputError, NotNowError, StorageError
from turtlebox.control.controller import open_controller
from turtlebox.control.settings import SalesSettings
from turtlebox.control.stock import enter_stock
from turtlebox.files.packing import PackingList
from turtlebox.game.entries import Edit
from turtlebox.game.prices import Costs
from turtlebox.ledger import buyers, todo
from turtlebox.ledger.check import check_ledger
from turtlebox.ledger.parcels import (
    ParcelChange,
    all_parcels,
    parcel_numbered,
    unshipped_parcels,
)
from turtlebox.ledger.search import Filter
from turtlebox.ledger.stock import StockChange, StockItem, stock_levels
from turtlebox.ledger.summary import summarise
from turtlebox.ledger.todo import Kind

RED, PINK, BOX = StockItem("red"), StockItem("pink"), StockItem("收纳盒", prize=True)
REF = "6917926768823643751"


@pytest.fixture(autouse=True)
def _the_ledger_stays_sound(folder):
    yield
    assert check_ledger(folder).problems == []


def parcels(controller):
    return {p.number: [order.number for order in p.orders] for p in all_parcels(controller.ledger)}


def parcel(controller, number):
    return parcel_numbered(controller.ledger, number)


def asked(controller):
    return todo.orders_in_question(controller.ledger, Kind.NAMESAKE)


def to_pick(controller):
    ledger = controller.ledger
    return PackingList.of(ledger, unshipped_parcels(ledger)).to_pick.turtles


def cost(controller, stream, **costs):
    return summarise(controller.ledger, stream, Costs(**costs)).cost


def end_stream(controller, **costs):
    controller.settings.update(SalesSettings, costs=Costs(**costs))
    controller.orders.end_stream()


def give_account(controller, number, account):
    with controller.writer.transaction():
        buyers.give_account(controller.ledger, number, account)
    controller.writer.commit(lambda _: None)


# Buyers


@pytest.mark.parametrize(
    "name",
    ["微信用户", "匿名用户", "ＭＯＭＯ", "\u3164", "。", "小*龟", "t**1", "尾号3751", "#3751"],
)
def test_buyers_without_a_name_of_their_own_share_nothing(controller, name):
    controller.settings.update(SalesSettings, spending_cap=3000)
    for buyer in (name, name, "A", "A"):
        buy(controller, buyer)
    controller.orders.edit(3, Edit(buyer=name))
    controller.orders.edit(4, Edit(buyer=name))
    controller.sales.continue_order(2)
    assert sorted(parcels(controller).values()) == [[1], [2, 5], [3], [4]]
    assert asked(controller) == set()
    assert controller.sales.cap_warning(name, 1990) == ""
    own = Filter(buyer_id=controller.ledger.row(2).buyer_id).rows(controller.ledger)
    assert [row.number for row in own] == [2, 5]


def test_a_name_in_one_stream_is_one_buyer_until_she_says_otherwise(controller):
    for name in ("Ann", "ＡＮＮ ", "ann"):
        buy(controller, name)
    controller.sales.continue_order(3)
    assert parcels(controller) == {1: [1, 2, 3, 4]}
    assert asked(controller) == {2, 3}
    controller.shipping.answer_namesake(2, 1)
    controller.shipping.answer_namesake(3, None)
    assert parcels(controller) == {1: [1, 2], 2: [3, 4]}
    assert asked(controller) == set()


def test_between_two_namesakes_nothing_is_guessed(controller):
    buy(controller, "Ann")
    buy(controller, "Ann", other_buyer=True)
    third = buy(controller, "Ann")
    assert parcels(controller) == {1: [1], 2: [2], 3: [3]}
    assert [each.number for each in buyers.namesake_parcels(controller.ledger, third)] == [2, 1]


def test_a_namesake_from_another_night_is_asked_about_before_they_share(controller):
    play_sealed(controller, "小雨", "red", ref=REF)
    controller.shipping.hold(1)
    end_stream(controller)
    play_sealed(controller, "小雨", "blue", ref=REF + "0")
    assert parcels(controller) == {1: [1], 2: [2]}
    assert parcel(controller, 2).flags == ["A question in To do about #2"]
    controller.shipping.answer_namesake(2, 1)
    assert parcels(controller) == {1: [1, 2]}
    assert controller.writer.order.parcel == 1
    assert parcel(controller, 2).number == 1


def test_a_buyer_whose_parcel_has_gone_keeps_her_note_and_starts_another(controller):
    ship(controller, play_sealed(controller, "小雨", "red"))
    controller.shipping.set_buyer_note(1, "喜欢红色")
    end_stream(controller)
    back = buyers.returning(controller.ledger, buy(controller, "小雨"))
    assert back.parcel == 2
    assert back.note == "喜欢红色"
    assert asked(controller) == set()


def test_a_corrected_name_joins_its_buyer_and_leaves_a_stranger(controller):
    for name in ("小雨", "微信用户", "阿布", "阿布", "团仔"):
        buy(controller, name)
    controller.orders.edit(2, Edit(buyer="小雨"))
    controller.orders.edit(4, Edit(buyer="阿杰"))
    controller.orders.edit(5, Edit(buyer="团子"))
    assert parcels(controller) == {1: [1, 2], 3: [3], 4: [5], 5: [4]}


def test_the_shops_account_parts_strangers_and_joins_one_buyers_names(controller):
    for name in ("小雨", "小雨", "改名了"):
        buy(controller, name)
    for number, account in ((1, "Account:a"), (2, "Account:b"), (3, "Account:a")):
        give_account(controller, number, account)
    assert parcels(controller) == {1: [1, 3], 3: [2]}
    assert asked(controller) == set()
    assert buyers.buyer_with_id(controller.ledger, 1).names == ["改名了", "小雨"]


def test_an_order_that_changes_accounts_does_not_make_them_one_buyer(controller):
    buy(controller, "小雨", account="Account:a")
    give_account(controller, 1, "Account:b")
    assert buy(controller, "阿布", account="Account:a").parcel == 2


def test_a_buyer_who_is_known_by_her_account_keeps_her_chat_link(controller):
    buy(controller, "小雨", account="Account:a", viewer="bili:7")
    assert buy(controller, "改名了", account="Account:a").viewer == "bili:7"
    assert buy(controller, "小雨").viewer == ""


# Parcels


def test_a_held_parcel_is_not_picked_gathers_and_costs_postage_once(controller):
    play_sealed(controller, "小雨", "red", account="Account:a")
    controller.shipping.hold(1)
    end_stream(controller, postage=300)
    play_sealed(controller, "小雨", "blue", account="Account:a")
    assert parcels(controller) == {1: [1, 2]}
    assert to_pick(controller) == {}
    assert [cost(controller, stream, postage=300) for stream in (1, 2)] == [300, 0]
    controller.shipping.hold(1, False)
    assert to_pick(controller) == {"red": 1, "blue": 1}


def test_what_is_not_played_or_is_refunded_in_the_shop_stays_behind(controller):
    for colour in ("red", "blue"):
        play_sealed(controller, "小雨", colour, account="Account:a")
    buy(controller, "小雨", account="Account:a")
    with controller.writer.transaction():
        todo.ask(controller.ledger, Kind.REFUND, "row", 2)
    assert to_pick(controller) == {"red": 1}
    controller.shipping.ship([1])
    assert parcels(controller) == {1: [1], 2: [2, 3]}
    with pytest.raises(NotNowError, match="nothing to send"):
        controller.shipping.ship([2])


def test_an_order_that_is_sent_after_all_does_not_join_a_parcel_that_has_gone(controller):
    for colour in ("red", "blue"):
        play_sealed(controller, "小雨", colour)
    controller.orders.refund(2, reason="", amount=0, ships=False, void=True)
    controller.shipping.ship([1])
    controller.orders.refund(2, reason="", amount=0, ships=True, void=False)
    assert parcels(controller) == {1: [1], 2: [2]}


def test_an_order_is_not_sent_after_all_unless_it_gets_its_parcel(controller):
    for colour in ("red", "blue"):
        play_sealed(controller, "小雨", colour)
    controller.orders.refund(2, reason="", amount=0, ships=False, void=True)
    controller.shipping.ship([1])
    before = controller.ledger.row(2)
    controller.ledger.db.execute(
        "CREATE TEMP TRIGGER fail BEFORE INSERT ON parcels BEGIN SELECT * FROM gone; END"
    )
    with pytest.raises(StorageError):
        controller.orders.refund(2, reason="", amount=100, ships=True, void=False)
    assert controller.ledger.row(2) == before


def test_flags_name_what_to_look_at(controller):
    play_sealed(controller, "a", "red", ref=REF, account="Account:a")
    controller.sales.gift_one_pack(1)
    assert parcel(controller, 1).flags == ["Still to play: #2"]
    buy(controller, "a", ref="3751", account="Account:a")
    controller.orders.refund(1, reason="", amount=1, ships=True, void=False)
    assert parcel(controller, 1).flags[:2] == ["No shop order for #3", "Refund on #1"]


def test_merging_keeps_notes_changes_and_the_hold(controller):
    for name in "ab":
        play_sealed(controller, name, "red")
        controller.shipping.set_note(controller.writer.order.parcel, name)
    controller.shipping.change(2, [ParcelChange(PINK, 1, "gift")])
    controller.shipping.hold(2)
    controller.shipping.merge([1, 2])
    merged = parcel(controller, 1)
    assert merged.note == "a; b"
    assert merged.status == "held"
    assert merged.goods.turtles == {"red": 2, "pink": 1}
    assert buy(controller, "c").parcel == 3


def test_many_parcels_ship_in_the_background_or_not_at_all(qtbot, controller):
    for name in range(40):
        play_sealed(controller, f"buyer {name}", "red")
    buy(controller)
    with qtbot.waitSignal(controller.error_reported) as reported:
        controller.shipping.ship(range(1, 42))
    assert reported.args == ["Parcel 41 has nothing to send yet."]
    assert len(unshipped_parcels(controller.ledger)) == 41
    with qtbot.waitSignal(controller.shipping.ship(range(1, 41)).done):
        pass
    assert len(unshipped_parcels(controller.ledger)) == 1
    assert controller.writer.order.shipped


def test_a_tracking_number_is_cleaned_and_a_bad_one_ships_nothing(controller):
    play_sealed(controller, "a", "red")
    with pytest.raises(BadInputError, match="tracking number"):
        controller.shipping.ship_with(1, "9" * 65)
    assert parcel(controller, 1).status == "open"
    controller.shipping.ship_with(1, " ＳＦ 0123 4567\r\n")
    assert parcel(controller, 1).tracking == "SF01234567"


# Changes after play


def test_stock_and_cost_follow_changes(controller):
    enter_stock(controller, StockChange.DELIVERY, dict.fromkeys((RED, PINK, BOX), 10))
    play_sealed(controller, "a", "red")
    end_stream(controller, turtle=30, colours={"pink": 100})
    swap = [ParcelChange(RED, -1, "swap"), ParcelChange(PINK, 1, "swap")]
    controller.shipping.change(1, [*swap, ParcelChange(BOX, 2, "bought", cost=250, ref=REF)])
    assert cost(controller, 1) == 600
    assert parcel(controller, 1).refs == [REF]
    for shipped, shelf in ((True, [10, 9, 8]), (False, [10, 10, 10])):
        ship(controller, 1, shipped=shipped)
        levels = [stock_levels(controller.ledger)[item] for item in (RED, PINK, BOX)]
        assert [level.on_shelf for level in levels] == shelf
        assert [level.left for level in levels] == [10, 9, 8]


def test_goods_from_the_shop_are_takings_and_no_prize_until_they_are_taken_out(controller):
    play_sealed(controller, "a", "red", amount=200)
    sale = ParcelChange(BOX, 2, "bought", ref=REF, paid=1380, currency="CNY")
    controller.shipping.change(1, [sale])
    summary = summarise(controller.ledger, 1, Costs(fee=1000))
    assert summary.takings == sum(span.takings for span in summary.spans) == 1580
    assert summary.cost == 158
    assert summary.goods.prizes == {}
    for takings, refs in ((890, [REF]), (200, [])):
        controller.shipping.change(1, [ParcelChange(BOX, -1, "refunded")])
        assert summarise(controller.ledger, 1, Costs()).takings == takings
        assert parcel(controller, 1).refs == refs


@pytest.mark.parametrize(
    ("message", "flagged"),
    [
        ("先囤着", True),
        ("周五再发", True),
        ("改地址", True),
        ("Hold it pls", True),
        ("红色 发财 尽快发货", False),
    ],
)
def test_a_message_about_sending_is_a_flag(controller, message, flagged):
    play_sealed(controller, "a", "red", ref=REF, note=message)
    assert bool(parcel(controller, 1).flags) == flagged


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (ParcelChange(RED, -2, "why"), "only 1"),
        (ParcelChange(RED, 0, "why"), "from 1"),
        (ParcelChange(RED, 1, " "), "and why"),
        (ParcelChange(BOX, 1, "why", cost=-1), "mount"),
    ],
)
def test_a_bad_change_changes_nothing(controller, change, cause):
    play_sealed(controller, "a", "red")
    with pytest.raises(BadInputError, match=cause):
        controller.shipping.change(1, [ParcelChange(PINK, 1, "gift"), change])
    assert parcel(controller, 1).changes == []


def test_a_real_bag_is_corrected_until_its_parcel_ships(controller):
    buy(controller, "a", 2)
    bags(controller, "red", "blue")
    controller.play.next()
    play_sealed(controller, "b", "red")
    controller.play.correct(2, "green", 1)
    assert parcel(controller, 1).goods.turtles == {"red": 1, "green": 1}
    ship(controller, 1)
    with pytest.raises(NotNowError, match="already shipped"):
        controller.play.correct(2, "blue", 1)


def test_a_correction_that_wins_a_bag_brings_the_order_back(controller):
    buy(controller, "a", 2)
    bags(controller, "red", "blue")
    controller.sales.continue_order(1, 1)
    controller.play.next()
    bags(controller, "green")
    end_stream(controller)
    controller.play.correct(2, "red", 1)
    assert controller.ledger.row(1).held
    assert controller.ledger.row(1).opened
    assert "Still to play: #1" in parcel(controller, 1).flags
    controller.play.resume(1)
    bags(controller, *["white", "pink", "cyan", "brown", "orange", "yellow"])
    assert parcel(controller, 1).unplayed == []
    assert parcel(controller, 1).goods.turtles >= Counter(red=2, white=1, green=1)


# Ledgers of version 2


def test_an_old_ledger_keeps_its_parcels_tracking_numbers_and_postage(qapp, folder):
    """The release counted postage for 5 and 4 parcels in this ledger's two ended streams."""
    shutil.copy(SAMPLES / "ledger-2-parcels.sqlite3", folder.ledger)
    with open_controller(folder) as controller:
        assert [
            ([order.number for order in each.orders], each.status, each.tracking, each.note)
            for each in all_parcels(controller.ledger)
        ] == [
            ([1, 2], "shipped", "SF0001", "轻放"),
            ([3, 8], "open", "", ""),
            ([4], "shipped", "", ""),
            ([5, 9], "open", "", ""),
            ([6], "open", "YT0002", ""),
            ([7, 10], "open", "", ""),
            ([11], "open", "", ""),
        ]
        assert [cost(controller, stream) for stream in (1, 2)] == [1500, 1200]
        assert buy(controller, "改名了", account="Account:a").parcel == 6
