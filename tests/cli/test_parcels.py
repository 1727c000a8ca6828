import csv
import json
import shutil
import subprocess

import pytest

from tests.console.shipping.test_labels import scanned
from tests.files.orders.files import as_xlsx
from tests.files.test_export import sheet_of
from tests.ledger.test_summary import PRIZES, play_sealed
from tests.support import buy, need
from turtlebox.cli.main import main
from turtlebox.control.settings import SalesSettings

REFS = ("6917926768823643751", "260101-000123456789012", "0917926768823643753")
HEAD = [["订单号", "快递公司", "快递单号"], ["order_sn", "shipping_name", "shipping_sn"]]
ROWS = [(REFS[0], "圆通速递", "075123456789012345"), (REFS[1], "圆通速递", "075123456789012345")]


@pytest.fixture
def run(controller, capsys):
    """Parcel 1 is shipped with two shop orders, 2 is held, and 3 is shipped with none."""
    controller.settings.update(SalesSettings, rules=PRIZES)
    play_sealed(controller, "小雨", "red", "blue", ref=REFS[0], note="要红色")
    play_sealed(controller, "小雨", "red", ref=REFS[1])
    play_sealed(controller, "阿布", "green", ref=REFS[2])
    play_sealed(controller, "团子", "green")
    buy(controller, "Viewer", free_game=True)
    controller.shipping.set_note(1, "轻放")
    controller.shipping.ship_with(1, ROWS[0][2], "圆通速递")
    controller.shipping.hold(2)
    controller.shipping.ship_with(3, "SF1234567890")

    def run(*args):
        code = main(list(map(str, args)))
        out, err = capsys.readouterr()
        return code, json.loads(out) if "--json" in args and not code else out + err

    return run


def test_parcels_are_listed(run):
    _, (first, second, _) = run("parcels", "list", "--json")
    assert first == {
        "number": 1,
        "buyer": "小雨",
        "orders": [1, 2],
        "refs": list(REFS[:2]),
        "status": "shipped",
        "turtles": {"red": 2, "blue": 1},
        "prizes": {"Sticker": 1},
        "courier": "圆通速递",
        "tracking": ROWS[0][2],
        "note": "轻放",
        "flags": [],
    }
    assert second["status"] == "held"
    assert REFS[2] in run("parcels", "list")[1]


def test_orders_name_their_parcel(run):
    _, orders = run("orders", "list", "--json")
    assert [order["parcel"] for order in orders] == [1, 1, 2, 3, None]
    assert [order["shipped"] for order in orders] == [True, True, False, True, False]
    assert [order["buyer_id"] for order in orders] == ["1", "1", "2", "3", "No.5"]
    assert orders[0]["note"] == "要红色"
    assert orders[1]["parcel_note"] == "轻放"
    assert orders[1]["tracking"] == ROWS[0][2]


@pytest.mark.parametrize("size", ["40x30", "60×40", "７６*１３０"])
def test_a_label_is_saved(run, tmp_path, size):
    assert run("parcels", "label", "2", tmp_path / "标签.PNG", "--size", size)[0] == 0
    assert scanned(tmp_path / "标签.PNG") == ["P2"]


@pytest.mark.parametrize(
    ("number", "name", "size", "cause"),
    [
        ("9", "a.png", "40x30", "no parcel 9"),
        ("9" * 30, "a.png", "40x30", "no parcel 9"),
        ("one", "a.png", "40x30", "not a whole number"),
        ("1", "a.jpg", "40x30", ".pdf or .png"),
        ("1", "a.png", "4x3", "from 30x20"),
        ("1", "a.png", "4000x3000", "to 210x297"),
        ("1", "gone/a.pdf", "40x30", "gone"),
    ],
)
def test_a_bad_label_is_refused_with_its_cause(run, tmp_path, number, name, size, cause):
    code, message = run("parcels", "label", number, tmp_path / name, "--size", size)
    assert code == 2
    assert cause in message
    assert not (tmp_path / name).exists()


def test_the_sheet_has_a_row_for_each_shop_order(run, tmp_path):
    _, told = run("parcels", "export", tmp_path / "sheet.xlsx", "--json")
    assert list(sheet_of(tmp_path / "sheet.xlsx").values) == [
        ("Order ref", "Courier", "Tracking number"),
        *ROWS,
    ]
    assert told["without_ref"] == [3]


@pytest.mark.parametrize("encoding", ["xlsx", "utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_a_template_keeps_its_header_rows_and_loses_its_samples(run, tmp_path, encoding):
    rows = [*HEAD, ["260101-123456789", "顺丰", "SF1000000"]]
    text = "\r\n".join(map(",".join, rows))
    template = tmp_path / "模板"
    template.write_bytes(as_xlsx(发货=rows) if encoding == "xlsx" else text.encode(encoding))
    run("parcels", "export", tmp_path / "sheet.xlsx", "--template", template)
    assert list(sheet_of(tmp_path / "sheet.xlsx").values) == [*map(tuple, HEAD), *ROWS]


@pytest.mark.parametrize("ref", ["6.92E+18", "A1", "１２３４５６", "100 200 300", "123456, 123457"])
def test_a_template_loses_its_orders_however_their_refs_are_written(run, tmp_path, ref):
    head = [[*HEAD[0], "收件人"], ["Required, 20 digits", "选填", "必填，如 SF1234", "选填"]]
    (tmp_path / "t.xlsx").write_bytes(as_xlsx(发货=[*head, [ref, "", "", "张三"]]))
    run("parcels", "export", tmp_path / "sheet.xlsx", "--template", tmp_path / "t.xlsx")
    rows = [*map(tuple, head), *((*row, None) for row in ROWS)]
    assert list(sheet_of(tmp_path / "sheet.xlsx").values) == rows


@pytest.mark.parametrize("separator", [",", ";"])
def test_excels_separator_line_is_no_row_of_a_template(run, tmp_path, separator):
    text = f"sep={separator}\r\n{separator.join(HEAD[0])}\r\n"
    (tmp_path / "t.csv").write_bytes(text.encode("utf-8-sig"))
    run("parcels", "export", tmp_path / "sheet.xlsx", "--template", tmp_path / "t.csv")
    assert list(sheet_of(tmp_path / "sheet.xlsx").values) == [tuple(HEAD[0]), *ROWS]


def test_a_templates_columns_are_known_by_name(run, tmp_path):
    head = [["批量发货，请勿改动表头"], [], ["备注", "*运单号", "物流公司（必填）", "订单编号"]]
    (tmp_path / "t.xlsx").write_bytes(as_xlsx(说明=[["请填写第二页"]], 发货=head))
    run("parcels", "export", tmp_path / "sheet.xlsx", "--template", tmp_path / "t.xlsx")
    sheet = sheet_of(tmp_path / "sheet.xlsx")
    assert sheet.title == "发货"
    assert sheet["A1"].value == head[0][0]
    assert list(sheet.values)[2:4] == [tuple(head[2]), (None, *ROWS[0][::-1])]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("订单号,快递公司".encode(), "no column for: Tracking number"),
        (b"", "no column for: Order ref, Tracking number"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_a_bad_template_is_refused_with_its_cause(run, tmp_path, content, cause):
    (tmp_path / "t").write_bytes(content)
    code, message = run("parcels", "export", tmp_path / "sheet.csv", "--template", tmp_path / "t")
    assert code == 2
    assert cause in message
    assert not (tmp_path / "sheet.csv").exists()


def test_the_template_is_never_written_over(run, tmp_path):
    (template := tmp_path / "t.xlsx").write_bytes(before := as_xlsx(a=HEAD))
    assert run("parcels", "export", template, "--template", template)[0] == 2
    assert template.read_bytes() == before


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv"])
def test_libreoffice_opens_the_filled_template_with_its_refs_whole(run, tmp_path, name):
    need(shutil.which("soffice"), "LibreOffice")
    (tmp_path / "t.xlsx").write_bytes(as_xlsx(发货=HEAD))
    run("parcels", "export", tmp_path / name, "--template", tmp_path / "t.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ("--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76", "--outdir", "out")
    as_utf8 = ["--infilter=CSV:44,34,76"] if name.endswith("csv") else []  # Its dialog's choice.
    command = ["soffice", profile, "--headless", *as_utf8, *convert, name]
    subprocess.run(command, cwd=tmp_path, check=True)
    rows = csv.reader((tmp_path / "out/sheet.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [tuple(map(str.strip, row)) for row in rows] == [*map(tuple, HEAD), *ROWS]
