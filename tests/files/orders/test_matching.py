"""Shop rows meet the orders that she typed, and the shop's later word counts."""

import json
import subprocess
import sys
from datetime import timedelta

import pytest

from tests.files.orders.files import FILES, REF, as_csv, douyin, play_out_the_stream, preview, take
from tests.support import buy, turtlebox
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.control.answers import Answers, Pair
from turtlebox.control.imports import remember_packs
from turtlebox.files.orders.lines import Answer, Line, Verdict
from turtlebox.files.orders.matcher import match
from turtlebox.files.orders.matching import parts_for
from turtlebox.files.orders.specs import product_key
from turtlebox.game.entries import now
from turtlebox.game.prices import Costs
from turtlebox.ledger import payments, todo
from turtlebox.ledger.parcels import ParcelStatus, parcel_numbered
from turtlebox.ledger.summary import summarise
from turtlebox.ledger.todo import Kind

NAMES = [
    *("子订单编号", "选购商品", "商品规格", "商品数量", "订单应付金额", "订单状态", "售后状态"),
    *("买家昵称", "买家ID", "买家留言", "支付完成时间", "快递公司", "快递单号"),
]


def ref(at):
    return f"69179267688236{at:05}"


def row(at, name="", packs=10, **more):
    """A shop's row. `ago` is the minutes since it was paid."""
    paid = more.get("ago")
    return [
        *(ref(at), more.get("goods", "乌龟"), f"{packs}包" if packs else "默认", 1),
        more.get("amount", f"{packs * 1.99:.2f}"),
        *(more.get("status", "待发货"), more.get("refund", "-")),
        *(name, more.get("account", ""), more.get("wish", "")),
        "" if paid is None else f"{now() - timedelta(minutes=paid):%Y-%m-%d %H:%M:%S}",
        *("圆通" if "tracking" in more else "", more.get("tracking", "")),
    ]


def shop(*rows):
    return as_csv([NAMES, *rows])


def waiting(controller, kind=Kind.ROW):
    return [each.facts(Line) for each in todo.open_questions(controller.ledger, kind)]


def single_fits(controller):
    lines = waiting(controller)
    found = match(lines, parts_for(controller.ledger, lines))
    return [
        Pair(line, each.fits[0].number, each.fits[0].parts[0].part)
        for line, each in zip(lines, found, strict=True)
        if each.single
    ]


def singles(controller):
    return {pair.line.ref: pair.number for pair in single_fits(controller)}


def accept(controller):
    Answers(controller).link(single_fits(controller))


def play_all(controller):
    while controller.queue.ready(1):
        controller.play.next()
        controller.play.skip()


def unpaid(controller):
    return [(each.order.number, each.part) for each in payments.unpaid_since(controller.ledger, 0)]


def parcel(controller, order):
    return parcel_numbered(controller.ledger, controller.ledger.row(order).parcel)


@pytest.mark.parametrize("typed", [{"ref": "3751"}, {"buyer": "#3751"}, {"buyer": "尾号３７５１"}])
def test_a_row_is_linked_to_the_order_that_has_the_end_of_its_ref(controller, typed):
    buy(controller, **typed)
    play_out_the_stream(controller)
    text = douyin({}, {"子订单编号": REF[:-4] + "4751"})
    assert take(controller, text) == ["REVIEW TYPED", "QUEUE"]
    accept(controller)
    assert controller.ledger.row(1).ref == REF
    assert take(controller, text) == ["SKIP IMPORTED"] * 2
    assert todo.count(controller.ledger) == 0


def test_an_order_with_the_whole_ref_is_linked_unasked(controller):
    buy(controller, ref=REF)
    assert preview(controller, douyin({})).updates == [(2, 1, "linked")]
    assert take(controller, douyin({})) == ["LINK LINKED"]
    assert unpaid(controller) == []


@pytest.mark.parametrize(
    "signs",
    [
        {"name": "小雨"},
        {"name": "小雨🌧️", "ago": 3000},
        {"name": "小**"},
        {"name": "小雨爱吃糖"},
        {"name": "tb_8812", "ago": 1},
        {"wish": "红色"},
    ],
)
def test_a_single_fit_is_found_by_name_time_or_wish(controller, signs):
    buy(controller, "小雨", lucky="red")
    assert take(controller, shop(row(1, **signs))) == ["REVIEW TYPED"]
    assert singles(controller) == {ref(1): 1}


@pytest.mark.parametrize(
    "signs",
    [
        {"name": "阿布"},
        {"name": "阿布", "ago": 40},
        {"name": "阿布", "ago": -1.5},
        {"name": "阿布", "ago": 1, "amount": "15.90"},
        {"name": "小雨", "packs": 20},
    ],
)
def test_a_row_that_only_may_be_the_order_is_neither_queued_nor_guessed(controller, signs):
    buy(controller, "小雨")
    assert take(controller, shop(row(1, **signs))) == ["REVIEW TYPED"]
    assert singles(controller) == {}


@pytest.mark.parametrize(
    "signs", [{"packs": 5}, {"wish": "蓝色"}, {"ago": 3000}, {"packs": 5, "ago": 1}]
)
def test_a_strangers_row_that_cannot_be_the_order_is_queued(controller, signs):
    buy(controller, "小雨", lucky="red")
    assert take(controller, shop(row(1, "阿布", **signs))) == ["QUEUE"]


def test_an_order_that_is_one_rows_by_name_keeps_no_other_row_waiting(controller):
    buy(controller, "小雨")
    assert take(controller, shop(row(1, "阿布"), row(2, "小雨"))) == ["QUEUE", "REVIEW TYPED"]


def test_equal_fits_are_never_guessed(controller):
    buy(controller, "小雨")
    buy(controller, "微信用户")
    buy(controller, "微信用户")
    text = shop(row(1, "小雨"), row(2, "小雨"), row(3, "微信用户", ago=1))
    assert preview(controller, text).candidates[2] == (1,)
    assert take(controller, text) == ["REVIEW TYPED"] * 3
    assert singles(controller) == {}


def test_wishes_tell_one_buyers_orders_apart(controller):
    buy(controller, "小雨", lucky="red")
    buy(controller, "小雨", lucky="blue")
    take(controller, shop(row(1, "小雨", wish="蓝色"), row(2, "小雨", wish="红色")))
    assert singles(controller) == {ref(1): 2, ref(2): 1}


def test_a_link_takes_what_was_paid_and_unlinking_gives_all_back(controller):
    buy(controller, "小雨", ref="0001")
    text = shop(row(1, "小雨", amount="15.90"))
    take(controller, text)
    accept(controller)
    assert controller.ledger.row(1).amount == 1590
    Answers(controller).unlink(1)
    assert controller.ledger.row(1).amount == 1990
    assert controller.ledger.row(1).ref == "0001"
    assert unpaid(controller) == [(1, 0)]
    assert take(controller, text) == ["REVIEW TYPED"]


def test_a_wrong_link_leaves_no_account_on_a_stranger(controller):
    buy(controller, "小雨")
    take(controller, shop(row(1, "阿布", account="77")))
    answers = Answers(controller)
    answers.link([Pair(*waiting(controller), 1)])
    answers.unlink(1)
    answers.queue(waiting(controller))
    assert controller.ledger.row(2).parcel != controller.ledger.row(1).parcel


def test_the_shops_accounts_part_two_people_of_one_name(controller):
    buy(controller, "小雨", 10)
    buy(controller, "小雨", 5)
    take(controller, shop(row(1, "小雨", 10, account="1"), row(2, "小雨", 5, account="2")))
    accept(controller)
    assert parcel(controller, 1).refs == [ref(1)]
    assert parcel(controller, 2).refs == [ref(2)]


@pytest.mark.parametrize("account", ["", "77"])
def test_a_buyer_who_was_linked_once_is_known_by_her_shop_name_or_account(controller, account):
    buy(controller, "小雨")
    take(controller, shop(row(1, "tb_8812", account=account)))
    Answers(controller).link([Pair(*waiting(controller), 1)])
    buy(controller, "阿布")
    buy(controller, "小雨")
    take(controller, shop(row(2, "tb_8812", account=account)))
    assert singles(controller) == {ref(2): 3}


def test_a_name_is_not_enough_where_its_buyer_has_another_account(controller):
    buy(controller, "小雨")
    take(controller, shop(row(1, "小雨", account="1")))
    accept(controller)
    buy(controller, "小雨")
    assert take(controller, shop(row(2, "小雨", account="2"))) == ["REVIEW TYPED"]
    assert singles(controller) == {}


def test_a_top_up_is_paid_by_a_shop_order_of_its_own(controller):
    take(controller, shop(row(1, "小雨")))
    controller.sales.top_up(1, 5)
    text = shop(row(1, "小雨"), row(2, "小雨", 5))
    assert take(controller, text) == ["SKIP IMPORTED", "REVIEW TYPED"]
    accept(controller)
    assert parcel(controller, 1).refs == [ref(1), ref(2)]
    assert controller.ledger.row(1).amount == 1990 + 995
    assert take(controller, text) == ["SKIP IMPORTED"] * 2


def test_one_shop_order_pays_for_an_order_and_its_continuation(controller):
    buy(controller, "小雨")
    play_all(controller)
    controller.sales.continue_order(1)
    take(controller, shop(row(1, "小雨", 20)))
    accept(controller)
    assert [order.ref for order in controller.ledger.rows()] == [ref(1)] * 2
    assert take(controller, shop(row(1, "小雨", 20))) == ["SKIP IMPORTED"]
    refunded = preview(controller, shop(row(1, "小雨", 20, refund="退款成功")))
    assert refunded.updates == [(2, 1, "refunded"), (2, 2, "refunded")]


def test_two_shop_orders_can_pay_for_one_typed_order(controller):
    buy(controller, "小雨")
    take(controller, shop(row(1, "小雨", 5), row(2, "小雨", 5)))
    Answers(controller).link([Pair(line, 1) for line in waiting(controller)])
    assert controller.ledger.row(1).amount == 1990
    assert parcel(controller, 1).refs == [ref(1), ref(2)]


def test_a_row_that_she_calls_new_is_queued_once(controller):
    buy(controller, "小雨")
    take(controller, shop(row(1, "小雨")))
    lines = waiting(controller)
    Answers(controller).queue(lines)
    with pytest.raises(NotNowError, match="changed meanwhile"):
        Answers(controller).queue(lines)
    assert take(controller, shop(row(1, "小雨"))) == ["SKIP IMPORTED"]
    assert unpaid(controller) == [(1, 0)]


def test_a_row_that_she_left_out_stays_out_until_she_says_otherwise(controller):
    text = shop(row(1, "小雨"))
    take(controller, text, {2: Answer(Verdict.SKIP)})
    assert take(controller, text) == ["SKIP DECLINED"]
    take(controller, text, {2: Answer(Verdict.REVIEW)})
    assert take(controller, text) == ["REVIEW TYPED"]
    assert len(waiting(controller)) == 1


def test_an_imported_order_can_be_unlinked_from_its_row(controller):
    take(controller, shop(row(1, "阿布")))
    buy(controller, "小雨")
    Answers(controller).unlink(1)
    Answers(controller).link([Pair(*waiting(controller), 2)])
    assert [order.ref for order in controller.ledger.rows()] == ["", ref(1)]


def test_a_link_to_no_order_changes_nothing(controller):
    buy(controller, "小雨")
    take(controller, shop(row(1, "小雨")))
    with pytest.raises(BadInputError, match="no order #9"):
        Answers(controller).link([Pair(*waiting(controller), 9)])
    assert len(waiting(controller)) == 1


def test_an_order_paid_outside_the_shop_keeps_no_row_waiting(controller):
    buy(controller, "小雨")
    Answers(controller).paid_elsewhere(1, 0)
    assert take(controller, shop(row(1, "阿布"))) == ["QUEUE"]


def test_a_typed_list_and_the_shops_file_do_not_both_queue_an_order(controller):
    listed = "order,buyer,packs\n3751,小玥,10\n"
    take(controller, listed)
    assert take(controller, douyin({})) == ["REVIEW TYPED"]
    accept(controller)
    assert take(controller, listed) == ["REVIEW REF_TAKEN"]


def test_a_refund_takes_its_order_off_the_stage_until_she_answers(controller):
    take(controller, shop(row(1, "小雨")))
    controller.play.unbox()
    refunded = shop(row(1, "小雨", refund="退款成功"))
    take(controller, refunded)
    assert controller.writer.order is None
    assert preview(controller, refunded).updates == []
    for command in (lambda: controller.play.resume(1), lambda: controller.orders.hold(1, False)):
        with pytest.raises(NotNowError, match="To do"):
            command()
    controller.orders.end_stream()
    assert todo.orders_in_question(controller.ledger, Kind.REFUND) == {1}
    controller.orders.refund(1, reason="", amount=1990, ships=False, void=True)
    assert todo.count(controller.ledger) == 0


def test_an_order_that_she_keeps_is_not_held_again(controller):
    take(controller, shop(row(1, "小雨")))
    disputed = shop(row(1, "小雨", refund="售后处理中"))
    take(controller, disputed)
    controller.orders.keep_despite_shop(1)
    take(controller, disputed)
    assert not controller.ledger.row(1).held
    take(controller, shop(row(1, "小雨", refund="退款成功")))
    assert controller.ledger.row(1).held


def test_a_refund_keeps_a_played_order_from_packing(controller):
    take(controller, shop(row(1, "小雨")))
    play_all(controller)
    take(controller, shop(row(1, "小雨", refund="退款成功")))
    assert not parcel(controller, 1).to_pick.turtles
    assert parcel(controller, 1).flags


def test_a_refund_reaches_a_typed_order_that_was_not_linked_yet(controller):
    buy(controller, "小雨")
    take(controller, shop(row(1, "小雨")))
    take(controller, shop(row(1, "小雨", refund="退款成功")))
    assert controller.ledger.row(1).held
    assert waiting(controller) == []


def test_a_refunded_row_does_not_hold_the_order_that_a_second_payment_is_for(controller):
    buy(controller, "小雨")
    text = shop(row(1, "小雨", refund="退款成功"), row(2, "小雨"))
    assert take(controller, text) == ["SKIP REFUNDED", "REVIEW TYPED"]


def test_a_regulars_old_shipped_row_is_not_tonights_order(controller):
    buy(controller, "小雨")
    assert take(controller, shop(row(1, "小雨", status="已发货", ago=9000))) == ["SKIP SHIPPED"]


def test_a_shipped_row_ships_the_parcel_with_its_tracking_number(controller):
    take(controller, shop(row(1, "小雨")))
    play_all(controller)
    shipped = shop(row(1, "小雨", status="已发货", tracking="YT123456789"))
    assert preview(controller, shipped).updates == [(2, 1, "shipped")]
    take(controller, shipped)
    assert parcel(controller, 1).status is ParcelStatus.SHIPPED
    assert parcel(controller, 1).courier == "圆通"
    assert parcel(controller, 1).tracking == "YT123456789"
    assert preview(controller, shipped).updates == []


def test_a_parcel_of_which_the_shop_shipped_only_some_stays_open(controller):
    take(controller, shop(row(1, "小雨"), row(2, "小雨")))
    play_all(controller)
    first = row(1, "小雨", status="已发货", tracking="YT111111111")
    take(controller, shop(first, row(2, "小雨")))
    assert parcel(controller, 1).status is ParcelStatus.OPEN
    assert parcel(controller, 1).tracking == "YT111111111"
    both = shop(first, row(2, "小雨", status="已发货", tracking="YT222222222"))
    take(controller, both)
    assert parcel(controller, 2).tracking == "YT222222222"
    assert parcel(controller, 1).tracking == "YT111111111"
    assert parcel(controller, 1).status is ParcelStatus.SHIPPED
    assert parcel(controller, 2).status is ParcelStatus.SHIPPED


def test_other_goods_go_into_a_parcel_once(controller):
    remember_packs(controller.settings, product_key("收纳盒", "默认"), 0)
    text = shop(row(1, "小雨"), row(2, "小雨", 0, goods="收纳盒", amount="6.90"))
    take(controller, text)
    Answers(controller).add_goods(*waiting(controller, Kind.GOODS), 1)
    take(controller, text)
    assert parcel(controller, 1).goods.prizes == {"收纳盒 默认": 1}
    assert parcel(controller, 1).refs == [ref(1), ref(2)]
    assert todo.count(controller.ledger) == 0


def test_goods_that_the_shop_refunds_leave_the_parcel_and_the_takings(controller):
    remember_packs(controller.settings, product_key("收纳盒", "默认"), 0)
    kept = row(1, "小雨"), row(2, "小雨", 0, goods="收纳盒", amount="6.90")
    take(controller, shop(*kept, row(3, "小雨", 0, goods="收纳盒", amount="5.00")))
    for line in waiting(controller, Kind.GOODS):
        Answers(controller).add_goods(line, 1)
    later = shop(*kept, row(3, "小雨", 0, goods="收纳盒", amount="5.00", refund="退款成功"))
    assert preview(controller, later).outcome == "Refunded, so taken out of parcels: 收纳盒 默认."
    take(controller, later)
    assert parcel(controller, 1).goods.prizes == {"收纳盒 默认": 1}
    assert parcel(controller, 1).refs == [ref(1), ref(2)]
    assert summarise(controller.ledger, 1, Costs()).takings == 1990 + 690
    assert preview(controller, later).outcome == ""


def test_the_command_names_candidates_and_updates(folder, tmp_path):
    def imported(text):
        file = tmp_path / "orders.csv"
        file.write_bytes(text.encode())
        return json.loads(turtlebox("orders", "import", file, "--json").stdout)

    imported("小雨 10 红\n")
    first = imported(shop(row(1, "小雨"), row(2, "阿布", 5)))
    assert first["review"][0]["candidates"] == [1]
    second = imported(shop(row(1, "小雨"), row(2, "阿布", 5, refund="退款成功")))
    assert second["updates"] == [{"row": 3, "number": 2, "change": "refunded"}]
    assert second["orders"] == []


def test_numpy_is_not_loaded_when_there_is_nothing_to_match(tmp_path):
    words = ["orders", "import", str(FILES / "douyin.csv"), "--data", str(tmp_path)]
    command = [sys.executable, "-X", "importtime", "-m", "turtlebox", *words]
    loaded = subprocess.run(command, capture_output=True, check=True).stderr
    assert b"typed_orders" in loaded
    assert b"numpy" not in loaded
