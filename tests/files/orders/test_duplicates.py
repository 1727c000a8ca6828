"""Every order goes in once, however the shop words it the second time."""

from tests.files.orders.files import REF, as_csv, douyin, preview, take
from turtlebox.files.orders.lines import Answer, Verdict

REWORDED = {"商品规格": "10包(许愿)"}


def by_item(*refs):
    names = ["子订单编号", "主订单编号", "商品标题", "商品属性", "购买数量", "买家实付金额"]
    return as_csv([names, *([ref, REF, "乌龟", "规格:10包", 1, 19.9] for ref in refs)])


def by_order(kinds):
    names = ["订单编号", "宝贝标题", "商品属性SKU", "宝贝种类", "宝贝总数量", "买家实付金额"]
    return as_csv([names, [REF, "乌龟", "10包", kinds, kinds, 19.9 * kinds]])


def test_a_known_ref_is_never_queued_again_without_a_decision(controller):
    take(controller, douyin({}))
    for text in (douyin(REWORDED), douyin({"商品规格": "20包"}), by_item(REF)):
        assert take(controller, text) == ["REVIEW REF_KNOWN"]
    assert take(controller, douyin(REWORDED), {2: Answer(Verdict.QUEUE, "甲", REF, 10)}) == [
        "QUEUE"
    ]
    assert take(controller, douyin({}, REWORDED)) == ["SKIP IMPORTED"] * 2


def test_joined_exports_do_not_queue_a_reworded_row_twice(controller):
    assert take(controller, douyin({}, REWORDED)) == ["QUEUE", "REVIEW SAME_REF"]


def test_the_reports_by_item_and_by_order_do_not_both_queue_an_order(controller):
    assert take(controller, by_order(2)) == ["REVIEW SEVERAL_ITEMS"]
    take(controller, by_order(2), {2: Answer(Verdict.QUEUE, "甲", REF, 20)})
    assert take(controller, by_item("100001", "100002")) == ["REVIEW REF_KNOWN"] * 2


def test_a_second_item_of_a_shop_order_is_new(controller):
    take(controller, by_item(REF))
    assert take(controller, by_item(REF, "100002")) == ["SKIP IMPORTED", "QUEUE"]
    assert take(controller, by_order(1)) == ["REVIEW REF_KNOWN"]


def test_a_reworded_row_that_is_now_refunded_flags_its_order(controller):
    take(controller, douyin({}))
    refunded = REWORDED | {"售后状态": "退款成功"}
    (line,) = preview(controller, douyin(refunded)).lines[Verdict.REVIEW]
    assert (line.reason.name, line.orders) == ("CANCELLED_AFTER_IMPORT", (1,))
    assert take(controller, douyin({}, refunded)) == ["SKIP IMPORTED", "SKIP REFUNDED"]


def test_the_same_ref_with_another_quantity_needs_a_decision(controller):
    take(controller, douyin({}))
    assert take(controller, douyin({"商品数量": "2"})) == ["REVIEW OTHER_PACKS"]
    assert take(controller, douyin({"商品数量": "2", "订单状态": "已关闭"})) == [
        "REVIEW CANCELLED_AFTER_IMPORT"
    ]
    controller.sales.top_up(1, 5)
    assert take(controller, douyin({})) == ["SKIP IMPORTED"]
