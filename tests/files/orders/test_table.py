"""Finding the table, whatever saved it."""

import csv
import io
import multiprocessing
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.files.orders.files import (
    DOUYIN,
    FILES,
    REF,
    as_csv,
    as_xlsx,
    douyin,
    outcomes,
    preview,
    queued,
)
from turtlebox.common.errors import BadInputError
from turtlebox.files.orders import limits
from turtlebox.files.orders.table import read_file, read_table

TYPED = (FILES / "typed.csv").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(TYPED)))
ORDERS = [
    ("A1", "Zoë 🐢", 10, "red", 1990),
    ("A2", "=1+1", 5, "blue", 995),
    ("A3", "阿龟", 20, "pink", 3790),
    ("A4", "<b>Sam</b>", 1, None, 200),
]
SHEET = "xl/worksheets/sheet1.xml"


def rezipped(data, change):
    """A workbook whose first sheet's XML has gone through `change`."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == SHEET else old.read(name))
    return out.getvalue()


def test_a_list_reads_the_same_however_it_is_saved(controller, tmp_path):
    texts = [
        TYPED.replace(",", ";").replace(".", ","),
        TYPED.replace(",", "\t").replace("\n", "\r"),
        TYPED.replace(",", "，").replace("19.90", "１９．９０元"),
        TYPED.replace(",", ", ").replace("\n", ",\r\n\r\n") + ",,,,\n",
        TYPED.replace("A3,阿龟,20,粉色,", "A3，阿龟，20，粉色，").replace("1,,2", "1,/,2"),
        f"今晚名单\n导出时间:,2026-09-22\n\n{TYPED}",
        f"sep=,\n```csv\n{TYPED}```\n",
        "| " + TYPED.replace(",", " | ").replace("\n", " |\n|---|---|\n| "),
        as_csv(row[::-1] for row in ROWS),
        as_csv([*ROWS[:3], ROWS[0], *ROWS[3:]]),
        as_csv([["订单号", "昵称", "包数*", "许愿色", "金额（元）"], *ROWS[1:]]),
        as_csv([["Order No.", "NAME", "Packs ", "Lucky_Colour", "Amount"], *ROWS[1:]]),
        as_csv(ROWS[1:]),
    ]
    files = [text.encode() for text in texts]
    files += [TYPED.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "gb18030")]
    for data in files:
        (path := tmp_path / "list.xlsx").write_bytes(data)  # Misnamed, as shops do.
        seen = preview(controller, read_file(path))
        assert (queued(seen), len(outcomes(seen))) == (ORDERS, 4), data


@pytest.mark.parametrize(
    ("layout", "names"),
    [
        ("抖店", "子订单编号 商品数量 商品规格 买家留言 订单应付金额 售后状态"),
        ("淘宝", "子订单编号 购买数量 商品属性 主订单买家留言 买家实付金额 退款状态"),
        ("淘宝", "订单编号 宝贝总数量 商品属性SKU 买家留言 买家实际支付金额 退款金额"),
        ("快手", "订单号 成交数量 商品规格 买家留言 实付款 售后状态"),
        ("小红书", "订单号 SKU件数 SKU规格 用户备注 用户应付金额(元) 售后状态"),
        ("微信小店", "订单号 商品数量 商品属性 买家备注 商品实际价格(总共) 商品售后"),
        ("微信小店", "订单号 商品数量 商品属性 买家备注 商品实际价格（总共） 商品已退款金额"),
    ],
)
def test_every_shop(controller, layout, names):
    others = {
        "主订单编号": "1",
        "达人昵称": "甲",
        "带货账号昵称": "乙",
        "备注": "红色",
        "姓名": "丙",
    }
    refund = "5.00" if names.endswith("金额") else "退款完成"
    rows = [
        [*others, *names.split()],
        [*others.values(), REF, 2, "10包", "许愿蓝色", 39.8, "--"],
        [*others.values(), "7" + REF[1:], 1, "10包", "", 19.9, refund],
    ]
    for content in (as_csv(rows), as_xlsx(订单=rows)):
        seen = preview(controller, content)
        assert seen.table.header.layout.name == layout
        assert queued(seen) == [(REF, "#3751", 20, "blue", 3980)]
        assert outcomes(seen) == ["QUEUE", "SKIP REFUNDED"]


def test_lines_from_a_chat(controller):
    seen = preview(
        controller, "今晚接龙\n1. 小玥 10包 红色 19.9\n2. Sam Lee 5\n阿龟，２０，不要蓝色\n"
    )
    assert queued(seen) == [
        ("", "小玥", 10, "red", 1990),
        ("", "Sam Lee", 5, None, 995),
        ("", "阿龟", 20, None, 3790),
    ]
    assert outcomes(seen) == ["QUEUE", "QUEUE", "QUEUE ASK_WISH"]
    assert queued(preview(controller, "小玥\t10")) == [("", "小玥", 10, None, 1990)]


def test_under_unknown_names_a_number_is_not_taken_for_packs(controller):
    assert preview(controller, "who\tcost\nSam\t20\n").table.missing


def test_a_shops_rows_without_their_header_are_refused_as_they_could_show_a_recipient():
    for text in (douyin({}, {}).partition("\n")[2], "张三丰,1,13912345678\n李四,2,13912345679"):
        with pytest.raises(BadInputError, match="No table of orders"):
            read_table(text, {})


def test_columns_about_the_recipient_cannot_be_chosen():
    header = read_table(douyin({}), {}).header
    table = read_table(douyin({}), {header.signature: {"buyer": "收件人", "note": "详细地址"}})
    assert not {"收件人", "收件人手机号", "详细地址"} & set(table.header.names.values())
    assert (table.records[0].buyer, table.records[0].note) == ("", "")


def test_a_stray_comma_shifts_nothing_into_sight(controller):
    shifted = douyin({"售后状态": ""}).replace("红色乌龟", "红色,乌龟")
    seen = preview(controller, shifted + douyin({}).partition("\n")[2])
    assert outcomes(seen) == ["REVIEW COLUMN_MISMATCH", "QUEUE"]
    assert "幸福路" not in repr(seen)
    assert outcomes(preview(controller, "buyer,packs,amount\nSam,10,19,90")) == [
        "REVIEW COLUMN_MISMATCH"
    ]


def test_a_stray_quotation_mark_swallows_no_rows(controller):
    for text in ('buyer,packs\n"Sam,1\nAl,2\n', 'buyer,packs\n"Sam,1\nAl,2\n"Bo",3\n'):
        with pytest.raises(BadInputError, match="Row 2 opens a quotation mark"):
            read_table(text, {})
    seen = preview(controller, 'buyer,packs,note\nSam,1,"hi\n\nred"\n\n\nAl,x\n')
    assert queued(seen) == [("", "Sam", 1, "red", 200)]
    assert [record.row for record in seen.table.records] == [2, 5]


def test_a_workbook_is_searched_for_its_orders(controller):
    listed = [[], ["", "昵称", "包数", "金额"], ["", "小玥", 10, 19.899999999999999]]
    data = as_xlsx(说明=[["请勿修改"]], 周五=listed, 周六=[["buyer", "packs"], ["Sam", 1]])
    seen = preview(controller, data)
    assert queued(seen) == [("", "小玥", 10, None, 1990)]
    assert (seen.table.records[0].row, seen.table.other_sheets) == (3, ("周六",))
    assert read_table(data, {}, sheet="周六").records[0].buyer == "Sam"


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_merged_name_holds_for_its_rows_and_a_merged_amount_or_count_only_once(controller):
    book = openpyxl.Workbook()
    for row in (["昵称", "包数", "许愿色", "金额"], ["团子", 10, "红", 29], [None, 5], ["阿布", 5]):
        book.active.append(row)
    book.active["C5"] = "蓝"
    for cells in ("A2:A3", "C2:C3", "D2:D3", "A4:A5", "B4:B5"):
        book.active.merge_cells(cells)
    page = """<table><tr><th>昵称<th>包数<th>许愿色<th>金额
        <tr><td rowspan=2><b>团</b>子<td>10<td rowspan="2">红<td rowspan=2>&yen;29<tr><td>5
        <tr><td rowspan=2>阿布<td rowspan=2>5<td colspan=2>&nbsp;<tr><td>蓝</table>"""
    for content in (saved(book), page):
        seen = preview(controller, content)
        assert queued(seen)[:2] == [("", "团子", 10, "red", 2900), ("", "团子", 5, "red", 0)]
        assert outcomes(seen)[2:] == ["QUEUE", "REVIEW PACKS"]


def test_errors_formulas_without_a_result_and_hidden_rows(controller):
    book = openpyxl.Workbook()
    book.active.append(["order", "buyer", "packs", "amount"])
    for row in (["A1", "#N/A", 5], ["A2", "Sam", 5, "=C3*2"], ["A3", "Al", 5], ["A4", "Bo", 5]):
        book.active.append(row)
    book.active.row_dimensions[4].hidden = True
    assert outcomes(preview(controller, saved(book))) == [
        *["REVIEW ERROR_CELL"] * 2,
        *("QUEUE HIDDEN", "QUEUE"),
    ]
    assert outcomes(preview(controller, "buyer,packs\n#N/A,5")) == ["REVIEW ERROR_CELL"]


def test_an_order_above_the_header_is_listed(controller):
    seen = preview(controller, "人数:,2\nSam,5\nbuyer,packs\nAl,1\n")
    assert outcomes(seen) == ["REVIEW COLUMN_MISMATCH", "QUEUE"]


def test_xml_as_other_programs_write_it(controller):
    sheet = """<x:worksheet xmlns:x="urn:x"><x:sheetData>
      <x:row><x:c t="str"><x:f>A9</x:f><x:v>buyer</x:v></x:c>
        <x:c t="inlineStr"> <x:is><x:t>packs</x:t></x:is> </x:c></x:row>
      <x:row><x:c t="inlineStr"><x:is><x:r><x:t>A&amp;</x:t></x:r
        ><x:r><x:t>_xD83D__xDC22_</x:t></x:r
        ><x:rPh><x:t>ei</x:t></x:rPh></x:is></x:c><x:c>
          <x:v>7</x:v>
        </x:c></x:row>
      <x:row r="1048576"><x:c r="XFD1048576" s="1"/></x:row>
    </x:sheetData></x:worksheet>"""
    data = rezipped(as_xlsx(S=[]), lambda _: sheet.encode())
    assert queued(preview(controller, data)) == [("", "A&🐢", 7, None, 1393)]


def test_a_wide_workbook_reads_like_its_csv(controller):
    def wide(cells, filler):
        return [each for cell in cells for each in (*[filler] * 3, cell)]

    values = ((DOUYIN | {"子订单编号": f"{REF}{at}"}).values() for at in range(150))
    rows = [["", "导出"], wide(DOUYIN, "其他"), *(wide(each, "<c>") for each in values)]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(inline := io.BytesIO())
    expected = preview(controller, as_csv(rows))
    assert len(queued(expected)) == 150
    for data in (as_xlsx(S=rows), inline.getvalue()):
        assert read_table(data, {}).records == expected.table.records


def test_a_ref_that_a_spreadsheet_took_for_a_number(controller):
    rows = [list(DOUYIN), *([ref, *list(DOUYIN.values())[1:]] for ref in (int(REF), 123456789012))]
    assert outcomes(preview(controller, as_xlsx(S=rows))) == ["REVIEW ROUNDED", "QUEUE"]
    zeroed = douyin({"子订单编号": "6917926768823640000"}, {"子订单编号": "6917926768823650000"})
    assert outcomes(preview(controller, zeroed)) == ["REVIEW ROUNDED"] * 2
    by_chance = douyin({"子订单编号": "6917926768823640000"}, {})
    assert outcomes(preview(controller, by_chance)) == ["QUEUE"] * 2


@pytest.mark.parametrize("name", ["saved.xls", "saved.ods"])
def test_xls_and_ods_as_libreoffice_saves_them(controller, name):
    seen = preview(controller, read_file(FILES / name))
    assert outcomes(seen) == ["QUEUE", "REVIEW ROUNDED", "QUEUE"]
    assert queued(seen) == [
        (REF, "小玥🐢", 10, "red", 1990),
        ("123456789012", "Zoë", 20, None, 3790),
    ]


def test_a_stray_cell_is_read_or_refused_before_it_can_fill_the_memory():
    def with_cell(place):
        book = openpyxl.Workbook()
        book.active.append(["buyer", "packs"])
        book.active[place] = "stray"
        return saved(book)

    assert [record.row for record in read_table(with_cell("Z9000"), {}).records] == [9000]
    with pytest.raises(BadInputError, match="row 1048576 makes the sheet too large"):
        read_table(with_cell("ZZ1048576"), {})
    with pytest.raises(BadInputError, match="Row 1048576 reaches beyond column 1,000"):
        read_table(with_cell("XFD1048576"), {})


def test_cancelling_ends_the_process_that_reads_a_workbook():
    def cancel_once_started(_share):
        children.extend(multiprocessing.active_children())
        if children:
            raise KeyboardInterrupt

    children = []
    with pytest.raises(KeyboardInterrupt):
        read_table(as_xlsx(S=ROWS), {}, cancel_once_started)
    assert [child.is_alive() for child in children] == [False]


@pytest.mark.parametrize("form", [as_csv, lambda rows: as_xlsx(S=rows)])
def test_the_row_limit_is_exact(monkeypatch, form):
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    rows = [["Tonight"], ["buyer", "packs"], *[["Sam", 1], []] * 100]
    assert len(read_table(form(rows), {}).records) == 100
    for more in (1, 100):
        with pytest.raises(BadInputError, match="more than 100 rows"):
            read_table(form([*rows, *[["Al", 1]] * more]), {})


def test_files_that_are_refused_say_why(tmp_path, monkeypatch):
    book = as_xlsx(S=ROWS)
    doctype = b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'
    monkeypatch.setattr(limits, "MAX_UNPACKED", 1 << 20)
    for data, cause in (
        (b"", "empty"),
        (as_xlsx(S=[]), "empty"),
        (b"Dear Sam,\nthanks for 2 fine evenings of play on the 3rd and 4th\n", "No table"),
        ((FILES / "password.xlsx").read_bytes(), "password"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (book[:-200], "damaged"),
        (rezipped(book, lambda xml: xml[:-40]), "damaged"),
        (rezipped(book, lambda _: doctype), "empty"),
        (rezipped(book, lambda xml: xml + b" " * (1 << 20)), "limit of 1 MiB"),
        (b"buyer,packs\n" + b"," * 200_000, "too long"),
    ):
        (path := tmp_path / "file").write_bytes(data)
        with pytest.raises(BadInputError, match=cause):
            read_table(read_file(path), {})
    with path.open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(BadInputError, match="50 MiB"):
        read_file(path)


@settings(max_examples=120)
@given(
    st.sampled_from([TYPED, douyin({}, {"买家留言": "不要红色"}), "小玥 10 红\nSam 5\n"]),
    st.lists(
        st.tuples(st.integers(0, 300), st.text("\",;\t\n 1e.-红，='²٣", max_size=4)), max_size=5
    ),
)
def test_a_mangled_file_is_refused_or_gives_orders_that_can_be_bought(controller, text, changes):
    for at, inserted in changes:
        text = text[:at] + inserted + text[at + 1 :]
    try:
        seen = preview(controller, text)
    except BadInputError:
        return
    for _, buyer, packs, _, amount in queued(seen):
        assert 0 < len(buyer.strip()) <= 64
        assert 1 <= packs <= 9999
        assert amount >= 0
