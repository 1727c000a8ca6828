import pytest
from PySide6.QtCore import Qt
from turtlebox.console.stock.stock_dialog import StockDialog

from tests.console.accounts.test_orders import cells
from tests.control.test_stock import BLUE, RED, STICKER
from tests.ledger.test_summary import PRIZES, play_sealed
from turtlebox.console.stock import stock_dialog
from turtlebox.control.settings import SalesSettings


@pytest.fixture
def dialog(qtbot, controller, monkeypatch):
    monkeypatch.setattr(stock_dialog, "_REFRESH_MS", 0)
    controller.settings.update(SalesSettings, rules=PRIZES)
    dialog = StockDialog(controller)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
    qtbot.addWidget(dialog)
    dialog.show()
    qtbot.waitUntil(lambda: bool(dialog.fields))
    return dialog


def test_counts_are_entered_and_play_does_not_disturb_typing(qtbot, controller, dialog):
    assert not dialog.recount.isEnabled()
    dialog.fields[RED].setText("１,２００")
    dialog.fields[STICKER].setText("0")
    dialog.recount.click()
    dialog.fields[BLUE].setText("5")
    play_sealed(controller, "a", "red", "blue")
    qtbot.waitUntil(lambda: cells(dialog.table)[0][:4] == ["Red", "1,200", "1", "1,199"])
    assert cells(dialog.table)[-1][:6] == ["Sticker", "0", "1", "-1", "", "Short"]
    dialog.delivery.click()
    qtbot.waitUntil(lambda: len(cells(dialog.entries)) == 3)
    assert cells(dialog.entries)[0][1:] == ["Delivery", "Blue", "5", "+5"]


@pytest.mark.parametrize("typed", ["-1", "1.5", "many", "99999999"])
def test_a_bad_count_is_named_and_nothing_is_lost(controller, dialog, typed):
    dialog.fields[RED].setText("3")
    dialog.fields[BLUE].setText(typed)
    dialog.delivery.click()
    assert dialog.problem.text().startswith("Blue: A count is a whole number")
    assert (dialog.fields[RED].text(), cells(dialog.entries)) == ("3", [])
