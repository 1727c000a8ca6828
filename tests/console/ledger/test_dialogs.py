from datetime import timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from tests.benchmarks.large_ledger import build_ledger
from tests.console.ledger.test_panel import cells
from tests.ledger.nights import alter
from tests.support import bags, buy, settle
from turtlebox.console.ledger import summary_dialog
from turtlebox.console.ledger.summary_dialog import SummaryDialog
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.prices import Costs, PriceList
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.summary import summarise


@pytest.fixture
def opened(qtbot):
    dialogs = []  # Kept, so that no collection on a task's thread meets their timers.

    def opened(dialog):
        dialogs.append(dialog)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        qtbot.addWidget(dialog)
        dialog.show()
        qtbot.waitUntil(lambda: not dialog.busy)
        return dialog

    return opened


def figures(dialog):
    parts = (dialog.takings, dialog.packs, dialog.turtles, dialog.cost, dialog.margin)
    return [part.value.text() for part in parts if part.isVisible()]


def real_bags(controller, buyer, amount):
    """Two packs that come to four turtles, with a lucky one and a pair."""
    row = buy(controller, buyer, 2, lucky="red", amount=amount)
    controller.play.next()
    for colour in ("red", "blue", "blue", "green"):
        bags(controller, colour)
    settle(controller)
    return row.number


def test_a_stream_adds_up_at_the_costs_that_it_ended_with(controller, opened):
    controller.settings.update(SalesSettings, costs=Costs(turtle=30, postage=300, fee=500))
    (
        real_bags(controller, "Mimi", 1000),
        real_bags(controller, "<b>小玥", 1500),
        real_bags(controller, "MIMI", 1000),
    )
    controller.orders.refund(
        real_bags(controller, "Gone", 700), reason="r", amount=700, ships=False, void=True
    )
    buy(controller, "Tomorrow")
    controller.orders.end_stream()
    controller.settings.update(SalesSettings, costs=Costs(turtle=999))
    dialog = opened(SummaryDialog(controller))
    # 12 turtles at 0.30, two parcels at 3.00, and 5% of 35.00.
    assert figures(dialog) == ["¥35.00", "6", "12", "¥11.35", "¥23.65"]
    assert dialog.takings.detail.text() == "after ¥7.00 refunded"
    assert dialog.turtles.detail.text() == "2 parcels"
    assert dialog.note.text().splitlines() == [
        "Sold in this stream: ¥54.90 (5 orders)  −  carried over to the next: ¥19.90 (1 order)"
        "  =  ¥35.00 (4 orders)",
        "Cost: Goods ¥3.60  +  Postage ¥6.00  +  Fees ¥1.75",
    ]
    assert cells(dialog.buyers) == [
        ["MIMI", "2", "4", "8", "¥20.00"],
        ["<b>小玥", "1", "2", "4", "¥15.00"],
    ]
    assert {name: n for name, n in cells(dialog.awards) if n != "0"} == {"Lucky": "4", "Pair": "4"}
    for series, total in enumerate((3500, 6, 12)):
        dialog.series.button(series).click()
        assert sum(bar.value for bar in dialog.chart.bars) == total
    second = opened(SummaryDialog(controller, None, 2))
    assert figures(second)[:3] == ["¥19.90", "10", "0"]
    assert "¥0.00 (0 orders)  +  brought in from earlier: ¥19.90 (1 order)" in second.note.text()


def test_a_running_stream_is_followed_but_never_ahead_of_the_stage(
    qtbot, controller, opened, monkeypatch
):
    monkeypatch.setattr(summary_dialog, "_REFRESH_MS", 0)
    assert figures(opened(SummaryDialog(controller))) == ["¥0.00", "0", "0", "–", "–"]
    buy(controller, packs=20)
    controller.play.fill()
    dialog = opened(SummaryDialog(controller))
    assert figures(dialog)[2] == "0"
    assert "enter your costs" in dialog.note.text()
    settle(controller)
    qtbot.waitUntil(lambda: figures(dialog)[2] == "9")


def test_currencies_are_never_added_and_money_can_be_hidden(night, controller, opened):
    controller.settings.update(SalesSettings, prices=PriceList("USD"))
    buy(controller)
    dialog = opened(SummaryDialog(controller))
    assert figures(dialog) == ["¥39.90 + $19.90", "31", "9", "–", "–"]
    assert sum(bar.value for bar in dialog.chart.bars) == 31
    controller.settings.update(Preferences, hide_money=True)
    assert figures(dialog) == ["31", "9"]
    shown = [each.text() for each in dialog.findChildren(QLabel) if each.isVisible()]
    assert "¥" not in str([shown, cells(dialog.buyers)])


@pytest.mark.parametrize(("days", "span"), [(0, timedelta(minutes=5)), (400, timedelta(days=12))])
def test_the_chart_has_few_bars_however_long_the_stream(folder, days, span):
    build_ledger(folder, 60)
    alter(folder, f"UPDATE streams SET started = datetime(started, '-{days} days') || 'Z'")
    with Ledger.read(folder) as ledger:
        found = summarise(ledger, 1, Costs())
    assert (found.span, 6 <= len(found.spans) <= 37) == (span, True)
    assert sum(each.packs for each in found.spans) == found.totals.packs
