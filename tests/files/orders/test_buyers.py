"""Which imported orders are one buyer's."""

from tests.files.orders.files import as_csv, preview, take
from tests.support import buy
from turtlebox.files.orders.lines import Answer, Verdict


def parcels(controller):
    """For each order, the first order of its buyer."""
    first = {}
    return [first.setdefault(row.buyer_id, row.number) for row in controller.ledger.rows()]


def test_an_account_id_tells_buyers_apart_whatever_their_names(controller):
    take(controller, "昵称,买家ID,包数\n团子,u1,1\n团子,u2,1\nmomo,u3,1\n改名了,u3,1\n")
    assert parcels(controller) == [1, 2, 3, 3]


def test_a_name_that_many_share_joins_nobody(controller):
    take(controller, "1. 微信用户 1包\n2. 微信用户 5包\n3. momo 1包\n4. Momo 5包\n5. \u3164 1包")
    assert parcels(controller) == [1, 2, 3, 4, 5]


def test_the_items_of_one_shop_order_share_a_parcel(controller):
    rows = [["主订单编号", "子订单编号", "商品规格", "商品数量"]]
    rows += [[main, f"1000{at}", "1包", 1] for at, main in enumerate(("901", "901", "902"))]
    take(controller, as_csv(rows))
    assert parcels(controller) == [1, 1, 3]


def test_a_name_that_is_already_in_the_stream_is_pointed_out_and_can_be_another_person(controller):
    buy(controller, "团子")
    text = "团子 5包\n阿布 5包\n阿布 10包\n"
    assert [line.why for line in preview(controller, text).lines[Verdict.QUEUE]] == [
        "Goes in one parcel with order #1",
        "",
        "Goes in one parcel with row 2",
    ]
    take(controller, text, {1: Answer(Verdict.QUEUE, "团子", "", 5, other_buyer=True)})
    assert parcels(controller) == [1, 2, 3, 3]
