"""Sheets that a seller keeps herself, and files in which a row only looks like a plain order."""

import io
import zipfile

import pytest
import xlsxwriter

from tests.files.orders.files import FILES, as_csv, as_xlsx, douyin, outcomes, preview, queued, take
from tests.support import cases
from turtlebox.control.settings import SalesSettings
from turtlebox.files.orders.lines import Answer, Verdict
from turtlebox.files.orders.table import read_file
from turtlebox.game.prices import PriceList
from turtlebox.game.rules import Deal, Rules

TRICKY = cases("order-files/tricky/expected.json")
NAMES = ["昵称", "包数"]


@pytest.mark.parametrize("name", TRICKY)
def test_a_tricky_file_queues_what_it_must_and_nothing_else(controller, name):
    must, may = ([tuple(each.values()) for each in TRICKY[name][kind]] for kind in ("must", "may"))
    seen = preview(controller, read_file(FILES / "tricky" / name))
    assert [order for order in queued(seen) if order not in may] == must
    assert len(outcomes(seen)) >= TRICKY[name]["rows"]


def buyers(seen):
    return [order[1] for order in queued(seen)]


@pytest.mark.parametrize(
    "name", ["是否已付款（必填）", "付款", "已付", "转账了吗", "Paid?", "Payment"]
)
def test_a_column_about_payment_is_never_ignored(controller, name):
    cells = ("是", "√", "已付款", "19.9", "否", "未付", "", "明天")
    rows = [[*NAMES, name], *([f"n{at}", 10, cell] for at, cell in enumerate(cells))]
    assert outcomes(preview(controller, as_csv(rows))) == [
        *["QUEUE"] * 4,
        *["SKIP UNPAID"] * 2,
        *["REVIEW STATUS"] * 2,
    ]


def test_any_cell_may_say_that_a_row_is_not_paid(controller):
    rows = [
        [*NAMES, "许愿色", "其他", "欠款"],
        ["甲", 10, "", "未退款", 0],
        ["乙", 10, "", "她说还没付呢"],
        ["丙(取消)", 10],
        ["丁", 10, "已退款"],
        ["戊", 10, "", "", 19.9],
        ["己", 10, "", "", "", "", "refunded"],
    ]
    assert outcomes(preview(controller, as_xlsx(S=rows))) == [
        *("QUEUE", "REVIEW NOT_PAID", "REVIEW NOT_PAID"),
        *("SKIP REFUNDED", "REVIEW NOT_PAID", "SKIP REFUNDED"),
    ]


def test_a_note_in_a_shops_file_that_asks_for_a_refund_needs_a_decision(controller):
    assert outcomes(preview(controller, douyin({"买家留言": "拍错了"}))) == ["REVIEW NOT_PAID"]
    assert outcomes(preview(controller, douyin({"选购商品": "乌龟 拆开不能退款"}))) == ["QUEUE"]


def test_a_second_table_below_has_its_own_columns_and_caption(controller):
    rows = [NAMES, ["甲", 10], [], ["包数", "名字", "许愿色"], [5, "乙", "红"]]
    rows += [["未付款"], NAMES, ["丙", 20]]
    for content in (as_csv(rows), as_xlsx(S=rows)):
        seen = preview(controller, content)
        assert queued(seen) == [("", "甲", 10, None, 1990), ("", "乙", 5, "red", 995)]
        assert outcomes(seen)[-1] == "SKIP UNPAID"


def test_tables_side_by_side_are_all_read_and_answered_apart(controller):
    rows = [
        ["序号", *NAMES, "序号", *NAMES, "", "名字", "数量", "备注"],
        [1, "甲", 10, 3, "丙", "?", "", "丁", 5, "未付款"],
        [2, "乙", 5, "", "", "", "", "戊", 20],
    ]
    for content in (as_csv(rows), as_xlsx(S=rows)):
        seen = preview(controller, content)
        assert buyers(seen) == ["甲", "乙", "戊"]
        (held,) = seen.lines[Verdict.REVIEW]
        assert held.shown_row == 2
        answered = preview(controller, content, {held.row: Answer(Verdict.QUEUE, "丙", "", 1)})
        assert buyers(answered) == ["甲", "乙", "丙", "戊"]


def test_a_table_beside_the_first_may_begin_lower(controller):
    rows = [NAMES, ["甲", 10], ["乙", 5, "", *NAMES], ["", "", "", "丙", 20]]
    assert buyers(preview(controller, as_xlsx(S=rows))) == ["甲", "乙", "丙"]


@pytest.mark.parametrize(
    "names", ["许愿色1 许愿色2", "许愿色 第二许愿色", "wish wish2", "许愿色A 许愿色B", "颜色 颜色"]
)
def test_every_wish_column_counts(controller, names):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(10, wishes=2),)))
    rows = [
        [*NAMES, *names.split()],
        ["甲", 10, "红", "蓝"],
        ["乙", 5, "", "蓝"],
        ["丙", 5, "红", "蓝"],
    ]
    seen = preview(controller, as_csv(rows))
    assert [order[3] for order in queued(seen)] == ["red,blue", "blue", None]
    assert outcomes(seen)[2] == "QUEUE ASK_WISH"


def test_a_note_with_another_count_needs_a_decision(controller):
    rows = [
        [*NAMES, "备注"],
        *(["甲", 10, note] for note in ("10包 红色", "x2", "两份", "改成5包")),
    ]
    assert outcomes(preview(controller, as_csv(rows))) == ["QUEUE", *["REVIEW UNCLEAR"] * 3]


@pytest.mark.parametrize(
    "text",
    [
        "buyer,packs,paid\n甲,10,yes\n乙,5,no",
        "昵称,包数,是否付款,是否到账\n甲,10,是,是\n乙,5,是,否",
        "未付款名单\n昵称,包数\n乙,5\n已付款\n甲,10",
        "未付款的不排队\n昵称,包数\n甲,10",
        "甲 10包\n以下未付款：\n乙 5包\n丙 5包",
        "昵称1,包数1,昵称2,包数2,备注\n甲,10,乙,5,取消",
    ],
)
def test_only_the_one_who_has_paid_is_queued(controller, text):
    assert buyers(preview(controller, text)) == ["甲"]


def test_a_missing_name_among_others_is_not_replaced_by_the_ref(controller):
    text = "order,buyer,packs\nA1,团子,10\nA2,,5\n"
    assert outcomes(preview(controller, text)) == ["QUEUE", "REVIEW BUYER"]


def as_ods(*rows):
    """Each cell is its text, or its text and attributes. None is a covered cell."""

    def cell(content):
        if content is None:
            return "<table:covered-table-cell/>"
        text, attributes = content if isinstance(content, tuple) else (content, "")
        kind = 'office:value-type="string"'
        return f"<table:table-cell {kind} {attributes}><text:p>{text}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    out = io.BytesIO()
    with zipfile.ZipFile(FILES / "tricky/merged.ods") as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            part = old.read(name).decode()
            if name == "content.xml":
                start, end = part.index("<table:table-row>"), part.index("</table:table>")
                part = part[:start] + body + part[end:]
            new.writestr(name, part)
    return out.getvalue()


def test_a_merged_refund_and_an_error_in_an_ods_file_are_seen(controller):
    tall = 'table:number-rows-spanned="2"'
    failed = 'table:formula="of:=NA()" office:string-value=""'
    data = as_ods(
        [*NAMES, "金额", "售后状态"],
        ["甲", "10", "19.9", ("退款成功", tall)],
        ["乙", "5", "9.95", None],
        ["丙", "5", ("#N/A", failed), ""],
        ["丁", "5", "", ""],
    )
    assert outcomes(preview(controller, data)) == [
        *("SKIP REFUNDED", "SKIP REFUNDED", "REVIEW ERROR_CELL", "QUEUE"),
    ]


def test_excel_2003_xml_with_skipped_and_merged_cells(controller):
    def cell(text, attributes=""):
        return f'<Cell {attributes}><Data ss:Type="String">{text}</Data></Cell>'

    rows = [
        cell("昵称") + cell("许愿色") + cell("包数"),
        cell("团子", 'ss:MergeDown="1"') + cell(10, 'ss:Index="3"'),
        cell("红", 'ss:Index="2"') + cell(5),
    ]
    page = '<?xml version="1.0"?><Workbook><Table><Row>' + "</Row><Row>".join(rows)
    assert queued(preview(controller, page)) == [
        ("", "团子", 10, None, 1990),
        ("", "团子", 5, "red", 995),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "buyer,packs,amount\nAl,1,$5",
        "buyer,packs,amount\nAl,1,US$5",
        "buyer,packs,amount\nAl,1,5 EUR",
        "buyer,packs,amount,currency\nAl,1,5,CHF",
        "buyer,packs,amount,币种\nAl,1,5,美元",
        "buyer,packs,Amount (USD)\nAl,1,5",
        "昵称,包数,金额（日元）\nAl,1,5",
    ],
)
def test_other_money_needs_a_decision(controller, text):
    (line,) = preview(controller, text).lines[Verdict.REVIEW]
    assert line.reason.name == "CURRENCY"
    assert line.amount is None


def test_the_price_lists_own_money_needs_none(controller):
    controller.settings.update(SalesSettings, prices=PriceList(currency="HKD"))
    text = "buyer,packs,amount\nAl,1,$5\nBo,1,HK$5\nCy,1,5元\nDi,1,¥5"
    assert outcomes(preview(controller, text)) == [*["QUEUE"] * 3, "REVIEW CURRENCY"]


def test_a_note_is_kept_and_its_clear_wish_counts(controller):
    take(controller, douyin({"买家留言": "我是小丽 许愿蓝色 先囤着别发"}))
    row = controller.ledger.row(1)
    assert row.wishes == ("blue",)
    assert row.note == "我是小丽 许愿蓝色 先囤着别发"
    assert not row.ask_wish


def test_a_group_buy_export(controller):
    names = "跟团号,订单号,下单人,团员备注,商品,规格,数量,商品金额,订单退款,订单状态,收货人"
    seen = preview(controller, f"{names}\n1,PO2612001,团子,红色,乌龟,10包,1,15,0,已支付,张三丰")
    assert seen.table.shop == "快团团"
    assert queued(seen) == [("PO2612001", "团子", 10, "red", 1500)]


@pytest.mark.parametrize("note", ["钱还没给", "明天转", "付了定金", "差5块钱", "payment due"])
def test_her_note_about_money_needs_a_decision_unless_it_says_paid(controller, note):
    notes = ("老客户", "已转账", "微信支付", "paid", note)
    rows = [[*NAMES, "备注"], *([f"n{at}", 10, each] for at, each in enumerate(notes))]
    assert outcomes(preview(controller, as_csv(rows))) == [*["QUEUE"] * 4, "REVIEW NOT_PAID"]


@pytest.mark.parametrize("name", ["Price $", "Amount USD", "金额/美元", "总价(英镑)"])
def test_a_heading_may_name_another_currency(controller, name):
    assert outcomes(preview(controller, as_csv([[*NAMES, name], ["甲", 5, 4]]))) == [
        "REVIEW CURRENCY"
    ]


@pytest.mark.parametrize("name", ["金额（元）", "金额/元", "Price ¥", "金额(人民币)", "Amount RMB"])
def test_a_heading_may_name_her_own_currency(controller, name):
    seen = preview(controller, as_csv([[*NAMES, name], ["甲", 5, 9]]))
    assert queued(seen) == [("", "甲", 5, None, 900)]


def test_the_signature_that_her_chosen_columns_are_stored_under_stays(controller):
    seen = preview(controller, "昵称,包数,许愿色(多选),金额(HKD)\n甲,10,红,\n")
    assert seen.table.header.signature == "095946cb57c12cad"


def test_a_table_under_a_title_about_refunds_or_debts_is_not_queued(controller):
    rows = [
        ["已付款", "", "", "未付款"],
        [*NAMES, "", *NAMES],
        ["甲", 10, "", "乙", 5],
        ["退款名单"],
        NAMES,
        ["丙", 5],
    ]
    assert buyers(preview(controller, as_xlsx(S=rows))) == ["甲"]


@pytest.mark.parametrize(
    "note",
    [
        "要红色 电话138 0013 8000",
        "红色，改地址：杭州市西湖区文三路12号 李梅收",
        "红色 一三八零零一三八零零零",
        "红色 微信号 limei_1990 0571-88886666",
        "red, ship to 12 Oak Street, Leeds, call (415) 555-0132",
    ],
)
def test_beside_a_phone_number_or_an_address_only_the_wish_is_kept(controller, note):
    (line,) = preview(controller, douyin({"买家留言": note})).lines[Verdict.QUEUE]
    assert line.wishes == ("red",)
    assert line.note in ("红色 …", "red …")


def test_a_refund_in_a_row_that_is_also_struck_through_holds_its_order(controller):
    take(controller, as_csv([[*NAMES, "备注"], ["甲", 10, ""], ["乙", 5, ""]]))
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet, struck = book.add_worksheet(), book.add_format({"font_strikeout": True})
        sheet.write_row(0, 0, [*NAMES, "备注"])
        sheet.write_row(1, 0, ["甲", 10], struck)
        sheet.write_row(2, 0, ["乙", 5, "已退款"], struck)
    assert take(controller, data.getvalue()) == ["SKIP IMPORTED", "REVIEW CANCELLED_AFTER_IMPORT"]
