"""What a spreadsheet shows beside its values. `marked.*` is one sheet, from LibreOffice."""

import pytest

from tests.files.orders.files import FILES, outcomes, preview, queued
from turtlebox.control.settings import SalesSettings
from turtlebox.game.prices import PriceList

pytestmark = pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])


def test_each_mark_is_seen(controller, kind):
    seen = preview(controller, (FILES / f"marked.{kind}").read_bytes())
    assert outcomes(seen) == [
        *["QUEUE"] * 2,  # Formats with 元 and ¥
        *["REVIEW CURRENCY"] * 4,  # With $, Japan's ¥, € and 台币
        "REVIEW STRUCK",
        "SKIP UNPAID",  # A comment says so.
        "QUEUE",  # A comment about something else
        "REVIEW ERROR_CELL",
        *["SKIP UNPAID"] * 2,  # One merged cell
        "QUEUE HIDDEN",
    ]


def test_a_number_format_in_her_own_currency_is_no_question(controller, kind):
    controller.settings.update(SalesSettings, prices=PriceList("USD"))
    seen = preview(controller, (FILES / f"marked.{kind}").read_bytes())
    assert queued(seen)[0] == ("", "美元", 5, "blue", 500)
