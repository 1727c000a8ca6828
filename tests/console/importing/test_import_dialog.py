import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication

from tests.console.settings.sections import pick
from tests.files.orders.files import FILES, RECIPIENT, REF, as_xlsx, douyin, take
from tests.support import buy
from turtlebox.console.importing.import_dialog import ImportDialog
from turtlebox.control.imports import ImportSettings
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.files.orders.layouts import Field
from turtlebox.files.orders.lines import Verdict
from turtlebox.game.rules import Deal, Rules
from turtlebox.ledger import todo


def cells(table):
    model = table.model()
    columns = range(model.columnCount())
    return [[model.index(row, at).data() for at in columns] for row in range(model.rowCount())]


@pytest.fixture
def dialog(controller, qtbot):
    dialog = ImportDialog(controller)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
    qtbot.addWidget(dialog)
    dialog.show()
    return dialog


@pytest.fixture
def idle(qtbot):
    return lambda *bars: qtbot.waitUntil(lambda: not any(bar.busy for bar in bars), timeout=30_000)


@pytest.fixture
def press(dialog, idle):
    def press(button):
        assert button.isVisible()
        assert button.isEnabled()
        button.click()
        idle(dialog.work)

    return press


@pytest.fixture
def load(dialog, idle):
    def load(text, tab=None):
        dialog.load_text(text)
        idle(dialog.work)
        if tab:
            dialog.tabs.setCurrentWidget(dialog.tabs.tables[tab])
            dialog.tabs.tables[tab].selectRow(0)

    return load


def test_the_encoding_is_named_and_can_be_changed(dialog, idle, tmp_path):
    def choose(name):
        dialog.encodings.setCurrentText(name)
        dialog.encodings.activated.emit(dialog.encodings.currentIndex())
        idle(dialog.work)

    (path := tmp_path / "list.csv").write_bytes("buyer,packs\n許願龜,10\n".encode("big5"))
    dialog.load_file(path)
    idle(dialog.work)
    assert dialog.encodings.currentText() in ("GB18030 / GBK", "Windows-1252")
    choose("UTF-8")
    assert not dialog.action_button.isEnabled()
    assert dialog.encodings.isVisible()
    choose("Big5")
    assert cells(dialog.tabs.tables[Verdict.QUEUE])[0][1] == "許願龜"
    dialog.load_text("Sam 10")
    idle(dialog.work)
    assert not dialog.encodings.isVisible()


def test_a_namesake_is_given_a_parcel_of_their_own(dialog, controller, load, press):
    buy(controller, "团子")
    load("1. 团子 5包 红", Verdict.QUEUE)
    assert "already in this stream" in dialog.left_out.text()
    press(dialog.decision_bar.other_buyer)
    assert not dialog.left_out.isVisible()
    press(dialog.action_button)
    assert len({row.buyer_id for row in controller.ledger.rows()}) == 2


def test_a_line_with_two_readings_is_given_the_other(dialog, controller, load, press):
    load("1. 团子红10包", Verdict.REVIEW)
    dialog.decision_bar.editor.buyer.setText("团子")
    dialog.decision_bar.editor.wishes.setText("红, 蓝")  # More than the deal allows.
    press(dialog.decision_bar.queue)
    assert not dialog.action_button.isEnabled()
    dialog.decision_bar.editor.wishes.setText("红")
    press(dialog.decision_bar.queue)
    press(dialog.action_button)
    assert [(row.buyer, row.wishes) for row in controller.ledger.rows()] == [("团子", ("red",))]


def test_a_dropped_file_is_previewed_decided_and_queued(dialog, controller, idle, press, qtbot):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(FILES / "douyin.csv"))])
    left, plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    dialog.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, left, plain))
    idle(dialog.work)
    assert cells(dialog.tabs.tables[Verdict.QUEUE])[0] == [
        "2",
        "#3751",
        REF,
        "10",
        "Pink",
        "¥19.90",
        "",
    ]
    assert [row[-1] for row in cells(dialog.tabs.tables[Verdict.SKIP])] == [
        "Refunded in the shop",
        "Closed (已关闭)",
    ]
    assert "1 row will wait in To do" in dialog.left_out.text()

    dialog.tabs.setCurrentWidget(dialog.tabs.tables[Verdict.REVIEW])
    dialog.decision_bar.editor.packs.setValue(3)
    press(dialog.decision_bar.queue)
    assert list(controller.settings.get(ImportSettings).pack_counts.values()) == [3]
    assert dialog.summary.text() == "3 orders to queue · 53 packs · ¥100.70"
    assert (controller.queue.count(), dialog.height() <= 680) == (0, True)
    with qtbot.waitSignal(dialog.imported) as told:
        press(dialog.action_button)
    assert (told.args, controller.queue.count(), dialog.isVisible()) == (
        ["Queued 3 orders."],
        3,
        False,
    )


def test_pasted_rows_with_unknown_columns(dialog, controller, idle, press, qtbot):
    QGuiApplication.clipboard().setText("who\thow many\t电话\nSam\t3\t13912345678\n")
    qtbot.keyClick(dialog, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    idle(dialog.work)
    page = dialog.tabs.currentWidget()
    assert (page, dialog.action_button.isEnabled()) == (dialog.tabs.columns, False)
    assert page.boxes[Field.BUYER].findText("电话") == -1
    for field, presses in ((Field.BUYER, 1), (Field.PACKS, 2)):
        for _ in range(presses):
            qtbot.keyClick(page.boxes[field], Qt.Key.Key_Down)
            idle(dialog.work)
    assert dialog.summary.text() == "1 order to queue · 3 packs · ¥6.00"
    press(page.forget)
    assert not dialog.action_button.isEnabled()


def test_a_row_is_corrected_with_enter_or_skipped_and_taken_back(
    dialog, controller, load, press, qtbot, idle
):
    load("buyer,packs\nSam,lots\nAl,2\n", Verdict.REVIEW)
    press(dialog.decision_bar.queue)
    assert dialog.problem.text() == "Enter the number of packs."
    dialog.decision_bar.editor.packs.setValue(7)
    dialog.decision_bar.editor.amount.setFocus()
    qtbot.keyClicks(dialog.decision_bar.editor.amount, "12.5\r")
    idle(dialog.work)
    assert (dialog.summary.text(), controller.queue.count()) == (
        "2 orders to queue · 9 packs · ¥16.50",
        0,
    )

    load("buyer,packs\nSam,1\n", Verdict.QUEUE)
    press(dialog.decision_bar.skip)
    assert not dialog.action_button.isEnabled()
    dialog.tabs.setCurrentWidget(dialog.tabs.tables[Verdict.SKIP])
    dialog.tabs.tables[Verdict.SKIP].selectRow(0)
    press(dialog.decision_bar.take_back)
    assert dialog.action_button.isEnabled()


def test_rows_that_may_be_typed_orders_go_to_to_do(dialog, controller, load, press):
    buy(controller, ref="3751")
    load(douyin({}, {"子订单编号": REF[:-1] + "2"}))
    dialog.tabs.tables[Verdict.QUEUE].selectRow(0)
    press(dialog.decision_bar.to_match)
    assert dialog.left_out.text() == "2 rows will wait in To do."
    press(dialog.action_button)
    assert controller.ledger.last_number == 1
    assert todo.count(controller.ledger) == 2


def test_a_file_with_only_a_refund_can_be_imported(dialog, controller, load, press):
    take(controller, douyin({}))
    load(douyin({"售后状态": "退款成功"}))
    press(dialog.action_button)
    assert controller.ledger.row(1).held


def test_an_order_typed_after_the_preview_is_not_queued_twice(dialog, controller, load, press):
    load(douyin({}))
    buy(controller, ref="3751")
    press(dialog.action_button)
    assert "changed meanwhile" in dialog.problem.text()
    assert (controller.ledger.last_number, len(cells(dialog.tabs.tables[Verdict.REVIEW]))) == (1, 1)


def test_an_import_that_fails_stores_nothing_and_can_be_tried_again(
    dialog, controller, load, press
):
    load("buyer,packs\nSam,1\nAl,2\n")
    with controller.ledger.transaction():  # As when another program has the ledger locked.
        press(dialog.action_button)
    assert ("locked" in dialog.problem.text(), controller.ledger.last_number) == (True, 0)
    press(dialog.action_button)
    assert controller.ledger.last_number == 2


def test_cancelling_while_it_saves_stores_nothing(dialog, controller, load, press):
    load("buyer,packs\n" + "Sam,1\n" * 2000)
    dialog.work.changed.connect(lambda: dialog.tabs.isEnabled() or dialog.reject())
    press(dialog.action_button)
    assert (controller.ledger.last_number, dialog.isVisible()) == (0, True)
    assert buy(controller).number == 1


def test_the_preview_hides_money_and_recipients(dialog, controller, load):
    controller.settings.update(Preferences, hide_money=True)
    note = "不要红色 " + " ".join(RECIPIENT.values())
    load(douyin({"买家留言": note}, {"子订单编号": "5", "订单应付金额": "19.901"}), Verdict.QUEUE)
    shown = str([cells(table) for table in dialog.tabs.tables.values()]) + dialog.summary.text()
    assert "红色" in shown
    assert not any(text in shown for text in ("19.9", *RECIPIENT.values()))


def test_a_bad_file_clears_the_last_preview_and_another_sheet_can_be_read(
    dialog, load, idle, tmp_path, qtbot
):
    load("Sam 10")
    dialog.load_file(tmp_path / "gone.csv")
    idle(dialog.work)
    assert ("no such file" in dialog.problem.text(), dialog.action_button.isEnabled()) == (
        True,
        False,
    )
    sheets = {name: [["buyer", "packs"], [name, 1]] for name in ("Fri", "Sat")}
    (path := tmp_path / "week.xlsx").write_bytes(as_xlsx(**sheets))
    dialog.load_file(path)
    idle(dialog.work)
    qtbot.keyClick(dialog.sheets, Qt.Key.Key_Down)
    idle(dialog.work)
    assert cells(dialog.tabs.tables[Verdict.QUEUE])[0][1] == "Sat"


def test_two_of_a_deal_are_asked_about_once_for_their_product(dialog, load, press, controller):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(10, minimum=18),)))
    load(douyin({"商品数量": "2"}, {"商品数量": "3", "子订单编号": "12345"}), Verdict.REVIEW)
    press(dialog.decision_bar.queue)
    assert not dialog.preview.lines[Verdict.QUEUE]
    pick(dialog.decision_bar.editor.tables, "2 tables of 10")
    press(dialog.decision_bar.queue)
    press(dialog.action_button)
    assert [row.packs for row in controller.ledger.rows()] == [10] * 5


def test_a_typed_multiple_of_a_deal_is_asked_about_by_itself(dialog, load, press, controller):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(10, minimum=18),)))
    load("果果 10x2 粉\n米粒 10包 两份", Verdict.REVIEW)
    for choice in ("2 tables of 10", "One table of 20"):
        pick(dialog.decision_bar.editor.tables, choice)
        press(dialog.decision_bar.queue)
    press(dialog.action_button)
    assert [row.packs for row in controller.ledger.rows()] == [10, 10, 20]


def test_an_edited_line_changes_its_order_and_a_removed_one_is_voided(
    dialog, load, press, idle, controller
):
    take(controller, "1. 团子 10包\n2. 阿布 5包\n3. 栗子 20包")
    asked = []
    dialog.refund_asked.connect(asked.append)
    load("1. 团子 10包\n2. 阿布 10包 蓝色", Verdict.REVIEW)
    press(dialog.decision_bar.change)
    press(dialog.decision_bar.refund)
    assert asked == [3]
    controller.orders.void_unpaid(3, reason="")
    idle(dialog.work)
    assert dialog.preview.lines[Verdict.REVIEW] == []
    press(dialog.action_button)
    assert controller.ledger.row(2).packs == 10
    assert controller.ledger.row(2).wishes == ("blue",)


def test_other_money_is_queued_only_with_what_it_was_worth(dialog, load, press, controller):
    load("buyer,packs,amount\nHal,10,JPY 3000", Verdict.REVIEW)
    press(dialog.decision_bar.queue)
    assert not dialog.action_button.isEnabled()
    dialog.decision_bar.editor.amount.setText("140")
    press(dialog.decision_bar.queue)
    press(dialog.action_button)
    assert controller.ledger.row(1).amount == 14000


def test_other_goods_are_skipped_until_the_answer_is_forgotten(dialog, load, press):
    load(douyin({"商品规格": "默认"}), Verdict.REVIEW)
    press(dialog.decision_bar.not_packs)
    assert len(dialog.preview.lines[Verdict.SKIP]) == 1
    counts = dialog.tabs.pack_counts
    dialog.tabs.setCurrentWidget(counts)
    press(counts.forget)
    assert len(dialog.preview.lines[Verdict.REVIEW]) == 1
    counts.count.setValue(6)
    press(counts.remember)
    assert dialog.preview.packs == 6
