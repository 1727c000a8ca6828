import pytest

from tests.console.accounts.test_orders import cells
from tests.control.test_stock import BLUE, RED, STICKER
from tests.ledger.test_summary import PRIZES, play_sealed
from tests.support import caught_up
from turtlebox.console.shipping.stock_panel import StockPanel
from turtlebox.control.settings import SalesSettings


@pytest.fixture
def panel(console):
    console.host.controller.settings.update(SalesSettings, rules=PRIZES)
    console.show_page("shipping", "stock")
    return caught_up(console.findChild(StockPanel))


def test_counts_are_entered_and_play_does_not_disturb_typing(console, panel):
    assert not panel.recount.isEnabled()
    panel.fields[RED].setText("１,２００")
    panel.fields[STICKER].setText("0")
    panel.recount.click()
    panel.fields[BLUE].setText("5")
    play_sealed(console.host.controller, "a", "red", "blue")
    caught_up(panel)
    assert cells(panel.table)[0][:4] == ["Red", "1,200", "1", "1,199"]
    assert cells(panel.table)[-1][:4] == ["Sticker · Short", "0", "1", "-1"]
    panel.delivery.click()
    assert [entry[1:] for entry in cells(caught_up(panel).entries)] == [
        ["Blue", "+5"],
        ["Sticker", "Recount 0 (+0)"],
        ["Red", "Recount 1,200 (+1,200)"],
    ]


@pytest.mark.parametrize("typed", ["-1", "1.5", "many", "99999999"])
def test_a_bad_count_is_named_and_nothing_is_lost(console, panel, typed):
    panel.fields[RED].setText("3")
    panel.fields[BLUE].setText(typed)
    panel.delivery.click()
    assert console.notice.text().startswith("Blue: A count is a whole number")
    assert panel.fields[RED].text() == "3"
    assert cells(caught_up(panel).entries) == []
