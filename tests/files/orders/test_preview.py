"""What becomes of each row, beside the other rows and the ledger."""

import re
import shutil

import pytest

from tests.files.orders.files import (
    DOUYIN,
    FILES,
    REF,
    as_csv,
    as_xlsx,
    douyin,
    outcomes,
    play_out_the_stream,
    preview,
    queued,
    take,
)
from tests.support import SAMPLES, buy
from turtlebox.common.language import set_language
from turtlebox.control.controller import open_controller
from turtlebox.control.imports import remember_column, remember_packs, remember_tables
from turtlebox.control.settings import SalesSettings
from turtlebox.files.orders.layouts import Field
from turtlebox.files.orders.lines import Answer, Line, Reason, Verdict
from turtlebox.files.orders.specs import product_key
from turtlebox.files.orders.table import read_file
from turtlebox.game.entries import Edit
from turtlebox.game.rules import Deal, Rules

LIST = "order,buyer,packs\n1,小玥,10\n"


def test_statuses_and_refunds(controller):
    for outcome, statuses in {
        "QUEUE": "已付款 已支付 待发货 备货中 待配货 配货中"
        " 买家已付款，等待卖家发货 买家已付款,等待卖家发货",
        "SKIP UNPAID": "待支付 待付款 等待买家付款",
        "SKIP CLOSED": "已关闭 交易关闭 已取消",
        "SKIP SHIPPED": "已收货 已发货 已完成 交易成功",
        "SKIP REFUNDED": "退款成功 退款完成",
        "REVIEW STATUS": "售后处理中 部分发货 -",
    }.items():
        for status in statuses.split():
            assert outcomes(preview(controller, douyin({"订单状态": status}))) == [outcome], status
    for outcome, refunds in {
        "QUEUE": "未申请退款 退款关闭 售后关闭 没有申请退款 无退款申请 0.00 ¥0 -- /",
        "SKIP REFUNDED": "退款成功 退款完成 0.01",
        "REVIEW AFTER_SALE": "售后处理中 等待卖家同意",
    }.items():
        for refund in refunds.split():
            assert outcomes(preview(controller, douyin({"售后状态": refund}))) == [outcome], refund
    unquoted = douyin({}).replace("待发货", "买家已付款,等待卖家发货")
    assert outcomes(preview(controller, unquoted)) == ["QUEUE"]
    unknown_but_refunded = douyin({"订单状态": "部分发货", "售后状态": "退款成功"})
    assert outcomes(preview(controller, unknown_but_refunded)) == ["SKIP REFUNDED"]


def test_what_cannot_be_read_goes_to_review(controller):
    for change, reason in (
        ({"子订单编号": "6.9179E+18"}, "ROUNDED"),
        ({"子订单编号": "-"}, "NO_REF"),
        ({"商品规格": "默认"}, "SPEC"),
        ({"商品数量": ""}, "QUANTITY"),
        ({"商品数量": "1.5"}, "QUANTITY"),
        ({"商品数量": "1000"}, "PACKS"),
        ({"订单应付金额": "1.234"}, "AMOUNT"),
        ({"订单应付金额": "-19.90"}, "AMOUNT"),
    ):
        assert outcomes(preview(controller, douyin(change))) == [f"REVIEW {reason}"], change
    typed = f"buyer,packs,other\n,1\n{'龟' * 65},1\nSam,0\nSam,\n,,x\n合计,2\n"
    assert outcomes(preview(controller, typed)) == [
        *["REVIEW BUYER"] * 2,
        *["REVIEW PACKS"] * 2,
        *("SKIP NO_ORDER", "SKIP TOTAL"),
    ]


def test_the_wish_comes_from_its_column_then_the_note_then_the_spec(controller):
    text = """buyer,lucky,note,spec,选购商品
        A,red,蓝色,1包 绿色,黄色乌龟
        B,,蓝色,1包 绿色,黄色乌龟
        C,,谢谢,1包 绿色,黄色乌龟
        D,,,1包,黄色乌龟
        E,,不要蓝色,1包 绿色,黄色乌龟"""
    take(controller, text)
    assert [(row.wishes, row.ask_wish, row.note) for row in controller.ledger.rows()] == [
        (("red",), False, "蓝色"),
        *((wishes, False, "") for wishes in (("blue",), ("green",), ())),
        ((), True, "不要蓝色"),
    ]


def test_two_colours_are_two_wishes_where_the_deal_allows_them(controller):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(20, wishes=2),)))
    notes = [
        ("20包", "许愿红色和蓝色"),
        ("10包", "红 蓝"),
        ("20包", "红蓝绿"),
        ("20包", "红色改成蓝色"),
    ]
    rows = (
        {"子订单编号": f"100{at}", "商品规格": s, "买家留言": n} for at, (s, n) in enumerate(notes)
    )
    take(controller, douyin(*rows))
    assert [(row.wishes, row.ask_wish) for row in controller.ledger.rows()] == [
        (("red", "blue"), False),
        *[((), True)] * 3,
    ]


def test_a_column_about_refunds_is_never_ignored(controller):
    cells = ("", "否", "0", "退款成功", "是", "5.00", "2026-12-20 20:01")
    text = as_csv(
        [["buyer", "packs", "买家是否取消"], *([f"n{at}", 1, x] for at, x in enumerate(cells))]
    )
    seen = preview(controller, text)
    assert outcomes(seen) == [*["QUEUE"] * 3, "SKIP REFUNDED", *["REVIEW AFTER_SALE"] * 3]
    remember_column(controller.settings, seen.table.header.signature, Field.REFUND, "")
    assert set(outcomes(preview(controller, text))) == {"QUEUE"}


def test_a_shops_row_without_an_amount_says_that_it_takes_the_list_price(controller):
    assert outcomes(preview(controller, douyin({}).replace("订单应付金额", "某金额"))) == [
        "QUEUE NO_AMOUNT"
    ]


def test_a_row_without_an_amount_takes_the_price_lists_and_a_free_one_stays_free(controller):
    take(controller, "昵称,数量,金额\n甲,20,-\n乙,20,0\n")
    assert [(row.packs, row.amount) for row in controller.ledger.rows()] == [(20, 3790), (20, 0)]


def test_a_shops_row_is_known_for_ever_by_ref_and_spec(controller):
    assert take(controller, douyin({}, {}, {"商品规格": "20包"})) == [
        "QUEUE",
        "SKIP REPEATED",
        "QUEUE",
    ]
    play_out_the_stream(controller)
    later = douyin(
        {"商品规格": "１０ 包", "订单状态": "已发货"}, {"商品规格": "20包", "买家留言": "红"}
    )
    assert take(controller, later) == ["SKIP IMPORTED"] * 2
    assert controller.ledger.last_number == 2


def test_two_different_rows_under_one_ref_are_both_kept_if_the_operator_says_so(controller):
    text = douyin({}, {"商品数量": "2"})
    assert take(controller, text) == ["QUEUE", "REVIEW SAME_REF"]
    assert take(controller, text) == ["SKIP IMPORTED", "REVIEW SAME_REF"]
    assert take(controller, text, {3: Answer(Verdict.QUEUE, "#3751", REF, 20)})[1] == "QUEUE"
    assert take(controller, text) == ["SKIP IMPORTED"] * 2
    assert [row.packs for row in controller.ledger.rows()] == [10, 20]


def test_a_row_that_the_operator_corrected_is_not_imported_twice(controller):
    for text, ref in ((LIST, "77"), (douyin({}), "6917926768823640077"), ("小玥 10", "A9")):
        row = preview(controller, text).table.records[0].row
        assert take(controller, text, {row: Answer(Verdict.QUEUE, "阿龟", ref, 5)}) == ["QUEUE"]
        assert "QUEUE" not in take(controller, text)


def test_a_rounded_ref_that_the_operator_types_in_is_known_afterwards(controller):
    rounded, answers = (
        douyin({"子订单编号": "6.9179E+18"}),
        {2: Answer(Verdict.QUEUE, "甲", REF, 10)},
    )
    assert take(controller, rounded, answers) == ["QUEUE"]
    assert take(controller, rounded, answers) == take(controller, douyin({})) == ["SKIP IMPORTED"]


def test_a_typed_lists_refs_hold_in_one_stream_and_while_the_order_waits(controller):
    assert take(controller, LIST) == ["QUEUE"]
    controller.orders.edit(1, Edit(buyer="玥玥"))
    assert take(controller, LIST + "2,Sam,5\n") == ["SKIP IMPORTED", "QUEUE"]
    assert take(controller, LIST.replace("小玥", "阿龟")) == ["REVIEW REF_TAKEN"]
    controller.orders.end_stream()
    assert take(controller, LIST) == ["SKIP IMPORTED"]
    play_out_the_stream(controller)
    assert take(controller, LIST) == ["QUEUE"]


def test_rows_without_a_ref_are_known_by_content_and_row(controller):
    text = "buyer,packs\n小玥,10\n小玥,10\n"
    assert take(controller, text) == ["QUEUE"] * 2
    resaved = as_xlsx(S=[["Tonight"], ["buyer", "packs"], ["小玥", 10], ["小玥", 10]])
    assert take(controller, resaved) == ["SKIP IMPORTED"] * 2
    assert take(controller, "buyer,packs\n小玥,10\n") == ["REVIEW REMOVED", "SKIP IMPORTED"]
    play_out_the_stream(controller)
    assert take(controller, text) == ["REVIEW EARLIER_STREAM"] * 2
    assert take(controller, text, {2: Answer(Verdict.QUEUE, "小玥", "", 10)})[0] == "QUEUE"
    assert take(controller, text) == ["SKIP IMPORTED", "REVIEW EARLIER_STREAM"]


@pytest.mark.parametrize(
    "change", [{"售后状态": "退款成功"}, {"订单状态": "已关闭"}, {"售后状态": "售后处理中"}]
)
def test_a_row_that_comes_back_refunded_is_in_review_until_the_ledger_agrees(controller, change):
    take(controller, douyin({}))
    assert take(controller, douyin(change)) == ["REVIEW CANCELLED_AFTER_IMPORT"]
    controller.orders.refund(1, reason="", amount=1990, ships=False, void=True)
    assert take(controller, douyin(change)) == ["SKIP IMPORTED"]


def test_joined_exports_do_not_queue_what_the_later_one_refunds(controller):
    text = douyin({}, {"售后状态": "退款成功"})
    assert take(controller, text) == ["REVIEW CONTRADICTED", "SKIP REFUNDED"]


def test_pack_counts_are_remembered_by_product_and_spec(controller):
    text = douyin(
        {"商品规格": "默认", "商品数量": "2"},
        {"子订单编号": "12345", "商品规格": "默认", "选购商品": "收纳盒"},
    )
    remember_packs(controller.settings, product_key("红色乌龟对对碰", "默认"), 6)
    assert outcomes(preview(controller, text)) == ["QUEUE", "REVIEW SPEC"]
    remember_packs(controller.settings, product_key("收纳盒", "默认"), 0)
    assert take(controller, text) == ["QUEUE", "SKIP NOT_PACKS"]
    assert controller.ledger.row(1).packs == 12


def test_unknown_columns_are_chosen_once(controller):
    seen = preview(controller, "who,how many\nSam,3\n")
    assert "No column holds the packs" in seen.table.missing
    remember_column(controller.settings, seen.table.header.signature, Field.BUYER, "who")
    remember_column(controller.settings, seen.table.header.signature, Field.PACKS, "how many")
    assert queued(preview(controller, "Friday\nHow many;Who\n4;Al\n")) == [("", "Al", 4, None, 800)]


def test_the_spending_cap_is_remarked_on_and_other_money_is_held(controller):
    controller.settings.update(SalesSettings, spending_cap=3000)
    buy(controller, "Sam", 10)
    seen = preview(controller, "buyer,packs,amount\nsam,5,\nSAM,1,\nAl,1,$2\nBo,1,￥2\n")
    assert outcomes(seen) == ["QUEUE", "QUEUE OVER_CAP", "REVIEW CURRENCY", "QUEUE"]


def test_every_reason_has_words_in_both_languages():
    lines = [
        Line(2, reason=reason, detail="x", orders=(7,)) for reason in Reason if reason != "unclear"
    ]
    english = [line.why for line in lines]
    set_language("zh")
    assert all(line.why not in ("", *english) for line in lines)


def test_stored_sources_and_settings_keep_their_meaning(qapp, folder):
    shutil.copy(SAMPLES / "import-settings.json", folder.settings)
    with open_controller(folder) as controller:
        for content in (read_file(FILES / "douyin.csv"), LIST, "who,how many\nSam,3\n"):
            take(controller, content)
        rows = list(controller.ledger.rows())
    stored = [f"{re.sub(r'[.][^:]*', '', row.source)} {row.packs}" for row in rows]
    assert stored == (SAMPLES / "import-sources.txt").read_text(encoding="utf-8").splitlines()


def test_a_skipped_row_keeps_what_the_shop_says_of_it(controller):
    names = {"支付完成时间": "2026-09-22 20:01:10", "快递信息": "YT7500123456-圆通快递,乌龟-1,1;"}
    row = DOUYIN | names | {"订单状态": "已发货"}
    take(controller, douyin({}))
    (line,) = preview(controller, as_csv([row, row.values()])).lines[Verdict.SKIP]
    assert line.reason is Reason.IMPORTED
    assert line.state is Reason.SHIPPED
    assert line.ref == REF
    assert line.goods == "红色乌龟对对碰 10包"
    assert f"{line.paid_at:%F %T}" == "2026-09-22 20:01:10"
    assert (line.courier, line.tracking) == ("圆通快递", "YT7500123456")


def test_shop_rows_queue_in_the_order_of_payment(controller):
    times = {"104": "20:03:00", "103": "20:01:00", "102": "20:01:00", "105": "", "101": "9:59:00"}
    rows = [
        DOUYIN | {"子订单编号": ref, "支付完成时间": time and f"2026/9/22 {time}"}
        for ref, time in times.items()
    ]
    take(controller, as_csv([rows[0], *(row.values() for row in rows)]))
    assert [row.ref for row in controller.ledger.rows()] == ["101", "102", "103", "104", "105"]


TWO = {"商品数量": "2", "订单应付金额": "39.75"}


def test_two_of_a_deal_are_asked_about_once_and_may_be_two_orders(controller):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(10, 1, minimum=18),)))
    (line,) = preview(controller, douyin(TWO)).lines[Verdict.REVIEW]
    assert line.reason is Reason.TABLES
    remember_tables(controller.settings, line, own_tables=True)
    assert take(controller, douyin(TWO)) == ["QUEUE"]
    first, second = controller.ledger.rows()
    assert [first.packs, second.packs] == [10, 10]
    assert [first.amount, second.amount] == [1988, 1987]
    assert first.parcel == second.parcel
    assert take(controller, douyin(TWO)) == ["SKIP IMPORTED"]
    take(controller, douyin(TWO | {"售后状态": "退款成功"}))
    assert all(row.held for row in controller.ledger.rows())


def test_two_of_a_deal_may_be_played_at_one_table(controller):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(10, 1),)))
    (line,) = preview(controller, douyin(TWO)).lines[Verdict.REVIEW]
    remember_tables(controller.settings, line, own_tables=False)
    take(controller, douyin(TWO))
    assert [row.packs for row in controller.ledger.rows()] == [20]


@pytest.mark.parametrize("deals", [(), (Deal(20, 2),), (Deal(10, 1), Deal(20, 2))])
def test_two_are_one_order_where_the_buyer_loses_nothing(controller, deals):
    controller.settings.update(SalesSettings, rules=Rules(deals=deals))
    assert take(controller, douyin(TWO)) == ["QUEUE"]
    assert controller.ledger.row(1).packs == 20


def test_packs_beside_a_number_of_sets_need_a_decision(controller):
    text = "昵称,包数,份数\n甲,10,1\n乙,10,2"
    assert outcomes(preview(controller, text)) == ["QUEUE", "REVIEW UNCLEAR"]
