"""Order files for tests, and the shortest way from one to its preview or to the queue."""

import csv
import io

import xlsxwriter

from tests.support import CASES
from turtlebox.control.imports import ImportSettings, store, terms_of
from turtlebox.control.settings import SalesSettings
from turtlebox.files.orders.lines import Verdict
from turtlebox.files.orders.table import read_table
from turtlebox.files.orders.verdicts import preview_of

FILES = CASES / "order-files"
REF = "6917926768823643751"
RECIPIENT = {"收件人": "张三丰", "收件人手机号": "13912345678", "详细地址": "幸福路88号"}
DOUYIN = {
    "子订单编号": REF,
    "选购商品": "红色乌龟对对碰",
    "商品规格": "10包",
    "商品数量": "1",
    "订单应付金额": "19.90",
    **RECIPIENT,
    "买家留言": "-",
    "订单状态": "待发货",
    "达人昵称": "带货号",
    "售后状态": "-",
}


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def douyin(*changes):
    """A shop's file with a row for each dict, which says how it differs from `DOUYIN`."""
    return as_csv([DOUYIN, *((DOUYIN | each).values() for each in changes)])


def as_xlsx(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return data.getvalue()


def preview(controller, content, answers=None):
    table = read_table(content, controller.settings.get(ImportSettings).columns)
    return preview_of(table, controller.ledger, terms_of(controller.settings), answers)


def queued(seen):
    lines = seen.lines[Verdict.QUEUE]
    return [(x.ref, x.buyer, x.packs, ",".join(x.wishes) or None, seen.amount(x)) for x in lines]


def outcomes(seen):
    """Each row's verdict and reason, as in "SKIP IMPORTED"."""
    lines = sorted((line for each in seen.lines.values() for line in each), key=lambda x: x.row)
    return [f"{x.verdict.name} {x.reason.name if x.reason else ''}".strip() for x in lines]


def take(controller, content, answers=None):
    """Imports, and returns the outcomes."""
    seen = preview(controller, content, answers)
    store(controller.ledger, controller.settings.get(SalesSettings), seen)
    controller.writer.commit(lambda _: None)
    return outcomes(seen)


def play_out_the_stream(controller):
    while controller.queue.count():
        controller.play.next()
        controller.play.skip()
    controller.orders.end_stream()
