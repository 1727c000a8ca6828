import pytest
from PySide6.QtCore import QDate
from PySide6.QtWidgets import QLabel, QScrollArea

from tests.console.accounts.test_orders import cells, numbers
from tests.console.settings.sections import pick
from tests.ledger.nights import days_ago
from tests.support import bags, buy, caught_up, settle
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.prices import Costs, PriceList


@pytest.fixture
def controller(console):
    return console.services.controller


def accounts(console, target=""):
    return caught_up(console.show_page("accounts", target))


def figures(page):
    caught_up(page)
    parts = (page.takings, page.packs, page.turtles, page.cost, page.margin)
    return [part.value.text() for part in parts]


def real_bags(controller, buyer, amount):
    """Two packs that come to four turtles, with a lucky one and a pair."""
    row = buy(controller, buyer, 2, lucky="red", amount=amount)
    controller.play.next()
    for colour in ("red", "blue", "blue", "green"):
        bags(controller, colour)
    settle(controller)
    return row.number


def test_a_stream_adds_up_at_the_costs_that_it_ended_with(console, controller):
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
    page = accounts(console, "stream:1")
    # 12 turtles at 0.30, two parcels at 3.00, and 5% of 35.00.
    assert figures(page) == ["¥35.00", "6", "12", "¥11.35", "¥23.65"]
    assert page.takings.note.text() == "after ¥7.00 refunded"
    assert page.turtles.note.text() == "2 parcels"
    assert page.overview.note.text().splitlines() == [
        "Sold in this stream: ¥54.90 (5 orders)  −  carried over to the next: ¥19.90 (1 order)"
        "  =  ¥35.00 (4 orders)",
        "Cost: Goods ¥3.60  +  Postage ¥6.00  +  Fees ¥1.75",
    ]
    assert cells(page.overview.buyers) == [
        ["MIMI", "2", "4", "8", "¥20.00"],
        ["<b>小玥", "1", "2", "4", "¥15.00"],
    ]
    assert {name: n for name, n in cells(page.overview.awards) if n != "0"} == {
        "Lucky": "4",
        "Pair": "4",
    }
    for series, total in enumerate((3500, 6, 12)):
        page.overview.series.button(series).click()
        assert sum(bar.value for bar in page.overview.chart.bars) == total
    second = accounts(console, "stream:2")
    assert figures(second)[:3] == ["¥19.90", "10", "0"]
    assert (
        "¥0.00 (0 orders)  +  brought in from earlier: ¥19.90 (1 order)"
        in second.overview.note.text()
    )


def test_an_empty_page_says_what_to_do(console):
    page = accounts(console)
    assert figures(page) == ["¥0.00", "0", "0", "–", "–"]
    assert page.empty.isVisible()
    assert not page.orders.exports.export_button.isEnabled()


def test_a_running_stream_is_followed_but_never_ahead_of_the_stage(console, controller):
    buy(controller, packs=20)
    controller.play.fill()
    page = accounts(console)
    assert figures(page)[2] == "0"
    settle(controller)
    assert figures(page)[2] == "9"


def test_missing_costs_are_asked_for_and_then_counted(console, controller):
    real_bags(controller, "Mimi", 1000)
    page = accounts(console)
    page.overview.costs_button.click()
    assert console.page_name == "settings"
    controller.settings.update(SalesSettings, costs=Costs(turtle=50))
    assert figures(accounts(console))[3:] == ["¥2.00", "¥8.00"]


def test_currencies_are_never_added_and_money_can_be_hidden(night, console, controller):
    controller.settings.update(SalesSettings, prices=PriceList("USD"))
    buy(controller)
    page = accounts(console)
    assert figures(page) == ["¥39.90 + $19.90", "31", "9", "–", "–"]
    assert sum(bar.value for bar in page.overview.chart.bars) == 31
    controller.settings.update(Preferences, hide_money=True)
    shown = [each.text() for each in page.findChildren(QLabel)]
    assert "¥" not in str([shown, cells(page.overview.buyers)])


def test_a_week_s_margin_and_orders_follow_the_days_that_she_chooses(console, controller):
    controller.settings.update(SalesSettings, costs=Costs(turtle=25, postage=100))
    for ago, buyer, amount in ((7, "a", 4000), (6, "b", 1000), (1, "c", 500), (0, "d", 300)):
        with days_ago(ago):
            real_bags(controller, buyer, amount)
            controller.orders.end_stream()
    page = accounts(console)
    page.period.chips["week"].click()
    assert figures(page) == ["¥18.00", "6", "12", "¥6.00", "¥12.00"]
    assert numbers(page.orders) == [4, 3, 2]
    assert [bar.value for bar in page.overview.chart.bars] == [1000, 0, 0, 0, 0, 500, 300]

    page.period.first.setDate(QDate.currentDate().addDays(-7))
    page.period.last.setDate(QDate.currentDate().addDays(-6))
    assert page.period.chips["days"].isChecked()
    assert figures(page)[0] == "¥50.00"

    page.period.chips["yesterday"].click()
    assert numbers(page.orders) == [3]
    page.period.chips["stream"].click()
    pick(page.period.streams, "Stream 2")
    assert figures(page)[0] == "¥10.00"


def test_the_first_day_never_comes_after_the_last(console, controller):
    with days_ago(1):
        real_bags(controller, "a", 500)
    page = accounts(console)
    page.period.chips["days"].click()
    yesterday = QDate.currentDate().addDays(-1)
    page.period.first.setDate(QDate.currentDate())
    page.period.last.setDate(yesterday)
    assert page.period.first.date() == yesterday
    assert figures(page)[0] == "¥5.00"


def test_a_search_can_go_past_the_period(night, console):
    page = accounts(console)
    page.tabs.setCurrentWidget(page.orders)
    page.orders.search.setText("#2")
    assert numbers(page.orders) == []
    page.orders.widen_button.click()
    assert numbers(page.orders) == [2]


def test_a_buyer_s_orders_open_over_all_time(night, console, controller):
    page = accounts(console, f"buyer:{controller.ledger.row(2).buyer_id}")
    assert page.orders.isVisible()
    assert 2 in numbers(page.orders)
    assert 1 not in numbers(page.orders)


def test_the_latest_stream_and_today_move_on_while_she_is_away(console, controller):
    real_bags(controller, "a", 1000)
    controller.orders.end_stream()
    page = accounts(console, "stream:1")
    console.show_page("live")
    buy(controller, amount=300)
    assert figures(accounts(console))[0] == "¥3.00"

    with days_ago(1):
        page.period.chips["today"].click()
    assert figures(page)[0] == "¥0.00"
    console.show_page("live")
    assert figures(accounts(console))[0] == "¥13.00"


def test_a_long_period_is_added_up_when_an_order_ends(console, controller, monkeypatch):
    monkeypatch.setattr("turtlebox.console.accounts.page._MANY_ORDERS", 0)
    buy(controller, packs=20)
    controller.play.unbox()
    settle(controller)
    page = accounts(console)
    controller.play.fill()
    settle(controller)
    assert figures(page)[2] == "1"
    controller.play.skip()
    settle(controller)
    assert int(figures(page)[2]) == controller.ledger.row(1).opened


@pytest.mark.parametrize("tab", [0, 1])
def test_the_page_needs_no_scrolling_on_a_laptop(night, console, qtbot, tab):
    console.resize(1270, 640)
    page = accounts(console)
    page.tabs.setCurrentIndex(tab)
    qtbot.wait(50)
    area = page.findChild(QScrollArea)
    assert area.verticalScrollBar().maximum() == 0
    assert area.horizontalScrollBar().maximum() == 0


def test_export_follows_the_ledger_while_the_overview_is_shown(console, controller):
    page = accounts(console)
    assert not page.orders.exports.export_button.isEnabled()
    buy(controller)
    assert caught_up(page).orders.exports.export_button.isEnabled()
