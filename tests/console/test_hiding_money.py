"""Hide all money also takes away the amounts that are on screen when it is switched on."""

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QTableView, QWidget

from tests.console.user import action, click, dialog
from tests.files.orders.files import take
from tests.files.orders.test_matching import row, shop
from tests.support import buy, caught_up
from turtlebox.control.settings import Preferences


@pytest.fixture
def controller(console):
    return console.services.controller


def readable(window):
    """The texts in sight."""
    texts = []
    for each in filter(QWidget.isVisible, window.findChildren(QWidget)):
        if isinstance(each, QLabel):
            texts.append(each.text())
        elif isinstance(each, QLineEdit):
            texts.append(each.displayText())
        elif isinstance(each, QComboBox):
            texts += map(each.itemText, range(each.count()))
        elif isinstance(each, QTableView):
            model = each.model()
            rows, columns = range(model.rowCount()), range(model.columnCount())
            texts += (model.index(y, x).data() or "" for y in rows for x in columns)
    return " ".join(texts)


def check_hiding(console, window, amount):
    for hidden in (False, True, False):
        console.host.settings.update(Preferences, hide_money=hidden)
        caught_up(console)
        assert (amount not in readable(window)) == hidden


def test_in_the_shop_row_that_is_being_matched(console, controller):
    buy(controller, "小雨", 10, amount=1234)
    take(controller, shop(row(1, "小**", 10, amount="12.34")))
    page = caught_up(console.show_page("todo"))
    assert page.rows.isVisible()
    check_hiding(console, page, "12.34")


def test_in_the_preview_of_an_import(console, qtbot):
    action(console, "Import orders").trigger()
    importing = dialog(console)
    importing.load_text(shop(row(1, "小雨", 10, amount="12.34")))
    qtbot.waitUntil(lambda: not importing.work.busy)
    importing.tabs.currentWidget().selectRow(0)
    check_hiding(console, importing, "12.34")


def test_in_the_guide(console):
    click(console, console.banner.action)
    guide = dialog(console)
    guide.accept()
    guide.steps[1].tiers.rows[0].price.setText("12.34")
    check_hiding(console, guide, "12.34")


def test_an_orders_history_on_live_is_painted_again(console, controller, qtbot):
    class Paints(QObject):
        count = 0

        def eventFilter(self, watched, event):
            self.count += event.type() == QEvent.Type.Paint
            return False

    buy(controller, amount=1234)
    console.ledger.reload()
    console.ledger.table.selectRow(0)
    console.ledger.open_history()
    table, paints = console.ledger.history.table, Paints()
    table.viewport().installEventFilter(paints)
    qtbot.waitUntil(lambda: paints.count > 0)
    assert "12.34" in readable(console.ledger.history)

    paints.count = 0
    controller.settings.update(Preferences, hide_money=True)
    qtbot.waitUntil(lambda: paints.count > 0)
    assert "12.34" not in readable(console.ledger.history)
