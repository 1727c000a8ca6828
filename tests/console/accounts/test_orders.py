import csv
import random
from operator import itemgetter
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QCursor
from PySide6.QtWidgets import QApplication, QLabel, QTableView, QWidget

from tests.benchmarks.large_ledger import build_ledger
from tests.console.settings.sections import choose_file
from tests.ledger.nights import alter
from tests.support import bags, buy, buy_all, caught_up, settle, ship, wait
from turtlebox.common.errors import TurtleboxError
from turtlebox.console.accounts import orders
from turtlebox.console.accounts.orders import OrdersPanel
from turtlebox.console.ledger.order_table import Column
from turtlebox.console.widgets.notice import Notice
from turtlebox.console.window.host import Host
from turtlebox.control import purchases
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.entries import Edit
from turtlebox.game.prices import PriceList
from turtlebox.game.rules import Deal, Prize, Rules
from turtlebox.ledger.search import Filter, Sort, StatusFilter, find_numbers, name_order
from turtlebox.ledger.summary import Totals

UP, DOWN = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder


@pytest.fixture
def host(controller):
    """All that the page needs of the console."""
    return Host(SimpleNamespace(controller=controller), QWidget(), Notice(), demo=False)


@pytest.fixture
def panel(qtbot, host):
    panel = OrdersPanel(host)
    qtbot.addWidget(panel)
    panel.resize(940, 410)
    QCursor.setPos(2000, 2000)  # An earlier test may have left it where the table opens.
    panel.show()
    return caught_up(panel)


@pytest.fixture
def year(folder, monkeypatch):
    monkeypatch.setattr(orders, "PAGE", 30)
    build_ledger(folder, 100, night=40)


def cells(table, role=Qt.ItemDataRole.DisplayRole):
    caught_up(table.window())
    model = table.model()
    columns, rows = range(model.columnCount()), range(model.rowCount())
    return [[model.data(model.index(r, c), role) for c in columns] for r in rows]


def numbers(panel):
    caught_up(panel.window())
    return panel.orders.numbers


def happenings(panel):
    caught_up(panel)
    return [line[2] for line in cells(panel.history.table)]


def everything(panel):
    caught_up(panel)
    tips = [cells(t, Qt.ItemDataRole.ToolTipRole) for t in (panel.table, panel.history.table)]
    labels = [each.text() for each in panel.findChildren(QLabel)]
    panel.history.copy()
    copied = QApplication.clipboard().text()
    return str([cells(panel.table), cells(panel.history.table), tips, labels, copied])


def test_an_empty_ledger_says_what_to_do_and_a_purchase_appears(controller, panel):
    assert panel.findChild(QTableView, "accountsTable") is panel.table
    assert "press Buy" in caught_up(panel).table.empty_text
    row = buy(controller, "小玥", 10, lucky="pink")
    time = f"{row.created:%m-%d %H:%M}"
    assert cells(panel.table) == [
        ["1", time, "小玥", "10", "Pink", "¥19.90", "", "", "Waiting", ""]
    ]
    assert (caught_up(panel).counts.text(), caught_up(panel).takings.text()) == (
        "1 order · 10 packs · 0 turtles",
        "¥19.90",
    )


def test_orders_are_marked_and_totals_are_by_currency(night, controller, panel):
    assert [line[Column.STATUS] for line in cells(panel.table)] == [
        "Passed over",
        "Playing",
        "Void · Refunded",
        "Finished · Real bags · Refunded",
        "Shipped",
    ]
    controller.settings.update(SalesSettings, prices=PriceList("USD"))
    buy(controller, packs=1)
    assert caught_up(panel).takings.text() == "¥73.75 + $2.00"
    assert caught_up(panel).counts.text().startswith("6 orders (1 void) · 39 packs")
    panel.search.setText("小玥")
    assert caught_up(panel).takings.text() == "¥29.85 + $2.00"


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        (" ＭｏＭｏ ", [5, 2]),
        ("🐢", [1]),
        ("4567", [1]),
        ("ab_1", [2]),
        ("#3", [3]),
        ("＃３", [3]),
        ("3", [3, 1]),
        ("_", [2]),
        ("%", []),
        ("％", []),
        ("' OR 1 --", []),
        ("\\", []),
        ("9" * 40, []),
    ],
)
def test_search(night, controller, panel, typed, found):
    panel.search.setText(typed)
    assert (numbers(panel), caught_up(panel).orders.totals.orders) == (found, len(found))
    assert "No order matches" in caught_up(panel).table.empty_text


def test_each_status_filters(night, panel):
    for text, expected in {
        "Waiting": [5],
        "Passed over": [5],
        "Playing": [4],
        "Finished": [2, 1],
        "Void": [3],
        "Refunded": [3, 2],
        "To ship": [2],
        "Shipped": [1],
        "Real bags": [2],
    }.items():
        panel.state.setCurrentText(text)
        assert numbers(panel) == expected, text


def test_a_buyer_s_orders_are_those_of_one_person_whatever_was_filtered(night, controller, panel):
    panel.state.setCurrentText("Void")
    panel.show_buyer(controller.ledger.row(5).buyer_id)
    assert numbers(panel) == [5]
    panel.buyer_chip.click()
    assert len(numbers(panel)) == 5
    assert not panel.buyer_chip.isVisible()


def test_rows_load_as_it_scrolls_and_a_header_sorts_them_all(qtbot, year, controller, panel):
    assert numbers(panel) == list(range(100, 70, -1))
    for _ in range(4):
        caught_up(panel).table.scrollToBottom()
    assert numbers(panel) == list(range(100, 0, -1))
    header = panel.table.horizontalHeader()
    place = header.rect().center()
    place.setX(header.sectionViewportPosition(Column.TURTLES) + 20)
    qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=place)
    most = controller.ledger.value("SELECT max(opened) FROM orders")
    assert cells(panel.table)[0][Column.TURTLES] == str(most)
    assert panel.table.rowAt(0) == 0


@pytest.mark.parametrize("wanted", [Filter(), Filter(text="77")])
def test_every_sort_breaks_ties_by_number(year, controller, wanted):
    rows = [row.to_columns() for row in wanted.rows(controller.ledger)]
    for row in rows:
        row["buyer_key"] = name_order(row["buyer_key"])
    for field in ("number", "buyer_key", "packs", "wishes", "amount", "bonus", "opened", "status"):
        for descending in (True, False):
            rows.sort(key=itemgetter(field, "number"), reverse=descending)
            found = find_numbers(controller.shown_ledger, wanted, Sort(field, descending), 7)
            assert found == [row["number"] for row in rows[:7]]


def test_selection_and_scroll_survive_updates(qtbot, year, controller, panel):
    table = panel.table
    table.selectRow(15)
    table.verticalScrollBar().setValue(12)
    with qtbot.assertNotEmitted(panel.table.number_changed):
        buy(controller), buy(controller)
        controller.play.unbox()
        controller.orders.edit(85, Edit(buyer="Renamed"))
        controller.sales.buy_together([purchases.PurchaseRequest(buyer="Many", packs=1)] * 4)
        caught_up(panel)
    assert caught_up(panel).table.number == 85
    assert table.selectionModel().selectedRows()[0].data() == "85"
    assert panel.orders.numbers[table.rowAt(0)] == 88
    assert "Renamed" in caught_up(panel).history.title.text()


def test_a_large_import_loads_no_more_than_a_page(qtbot, year, controller, panel):
    task = buy_all(controller, [purchases.PurchaseRequest(buyer="Many", packs=1)] * 70)
    qtbot.waitSignal(task.done).wait()
    assert numbers(panel) == list(range(170, 140, -1))


def test_an_order_that_leaves_the_list_selects_no_other(controller, panel):
    buy(controller), buy(controller), buy(controller)
    panel.state.setCurrentText("Waiting")
    caught_up(panel).table.selectRow(2)
    controller.play.unbox()
    assert (numbers(panel), caught_up(panel).table.number) == ([3, 2], None)


def test_double_click_right_click_and_the_more_button(qtbot, night, host, panel):
    viewport, left = panel.table.viewport(), Qt.MouseButton.LeftButton
    place = panel.table.visualRect(panel.orders.index(3, 2)).center()
    with (
        qtbot.waitSignal(host.order_menu_wanted) as menu,
        qtbot.waitSignal(panel.table.number_changed),
    ):
        QApplication.sendEvent(
            viewport,
            QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, viewport.mapToGlobal(place)),
        )
    assert menu.args == [2, viewport.mapToGlobal(place)]
    with qtbot.waitSignal(host.edit_wanted) as activated:
        qtbot.mouseClick(viewport, left, pos=place)
        qtbot.mouseDClick(viewport, left, pos=place)
    with qtbot.waitSignal(host.order_menu_wanted) as menu:
        qtbot.mouseClick(panel.history.more_button, left)
    assert activated.args[0] == menu.args[0] == 2


def test_the_history_has_every_entry(night, controller, panel):
    caught_up(panel).table.selectRow(3)
    assert [line[1:] for line in cells(panel.history.table)] == [
        ["", "Bought by Momo · 2 packs · Wish: Red · ¥4.00 · Note: 要红色", ""],
        ["", "Corrected · Buyer: MOMO · Ref: Ab_12 · ¥5.00", ""],
        ["", "Green · no longer counted", ""],
        ["", "Took back: Green", ""],
        ["1", "Red · cell 1", "1"],
        ["", "Lucky +1 · Red · 1", "2"],
        ["2", "Blue · cell 2", "1"],
        ["3", "Blue · cell 3", "0"],
        ["", "Pair +1 · Blue · 2-3", "1"],
        ["4", "Green · cell 2", "0"],
        ["", "Finished · 4 turtles", "0"],
        ["", "Refunded · ¥1.00 · 少发一只 · Turtles still shipped", ""],
    ]
    assert (
        cells(panel.history.table)[2][0] == f"{controller.ledger.order(2).entries[2].at:%H:%M:%S}"
    )
    assert controller.ledger.order(2).purchase.seed not in everything(panel)
    caught_up(panel).table.selectRow(4)
    panel.history.copy()
    order, copied = controller.ledger.order(1), QApplication.clipboard().text()
    for part in (order.seal, order.revealed_seed, "Topped up +5 · ¥9.95", "Shipped"):
        assert part in copied


def test_deals_prizes_continuations_and_free_games_are_listed(controller, panel):
    rules = Rules(deals=(Deal(2, free_packs=1, wishes=2),), prizes=(Prize("贴纸", turtles=3),))
    controller.settings.update(SalesSettings, rules=rules)
    buy(controller, packs=2, lucky="red,blue")
    controller.play.next()
    for colour in ("green", "pink", "white"):
        bags(controller, colour)
    assert "贴纸" not in everything(panel)
    settle(controller)
    controller.play.correct(1, "cyan")
    settle(controller)
    assert happenings(panel) == [
        "Bought by 小玥 · 2 packs · Wish: Red, Blue · ¥4.00",
        "Free packs +1",
        *(
            "Cyan · cell 1 · first entered as Green",
            "Pink · cell 2",
            "White · cell 3 · Prize: 贴纸 ×1",
        ),
        *("Finished · 3 turtles", "Bag 1 corrected from Green to Cyan"),
    ]
    assert "Free packs +1 · Prize: 贴纸 ×1 · Parcel 1" in everything(panel)
    controller.sales.gift_one_pack(1)
    controller.play.next()
    assert happenings(panel)[0].startswith("Bought by 小玥 · Continues #1 · 1 pack")
    assert happenings(panel)[1] == "Starts with: Cyan, Pink, White"
    buy(controller, "Viewer", 5, free_game=True)
    listed = cells(panel.table)
    assert (listed[0][Column.AMOUNT], listed[2][Column.WISHES]) == ("Free", "Red, Blue")
    assert caught_up(panel).counts.text() == "3 orders · 2 packs · 3 turtles"
    for choice, found, packs in (("Won a prize", [1], 2), ("Free game", [3], 0)):
        panel.state.setCurrentText(choice)
        assert (numbers(panel), caught_up(panel).orders.totals.packs) == (found, packs)


def test_the_history_agrees_with_the_card_after_a_correction(controller, panel):
    buy(controller, packs=9)
    eight = [colour.id for colour in Rules().colours[:8]]
    bags(controller, *eight, eight[0])
    settle(controller)
    assert any(line.startswith("Pair") for line in happenings(panel))
    controller.play.correct(9, Rules().colours[8].id)
    awards = [line.split(" · ")[0] for line in happenings(panel) if " +" in line]
    assert awards == ["Full family +5"]
    assert happenings(panel)[-1].startswith("Bag 9 corrected from Red to")
    controller.play.undo()
    assert not [line for line in happenings(panel) if " +" in line]


def test_the_history_says_that_an_award_was_capped(controller, panel):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(2, maximum=2),)))
    buy(controller, packs=2)
    bags(controller, "red", "red")
    settle(controller)
    assert "Pair +0 (capped) · Red · 1-2" in happenings(panel)


def test_the_details_follow_a_search(night, controller, panel):
    assert "阿杰" in caught_up(panel).history.title.text()
    caught_up(panel).table.selectRow(2)
    panel.search.setText("小玥")
    assert "小玥" in caught_up(panel).history.title.text()
    panel.search.setText("nobody")
    assert (caught_up(panel).history.title.isVisible(), happenings(panel)) == (False, [])
    panel.search.clear()
    assert "阿杰" in caught_up(panel).history.title.text()


def test_buyers_sort_by_pinyin(controller, panel):
    names = ["阿布", "Bob", "李四", "小玥", "张三"]
    for name in sorted(names)[1:]:
        buy(controller, name)
    panel.table.sortByColumn(Column.BUYER, UP)
    buy(controller, sorted(names)[0])
    assert [line[Column.BUYER] for line in cells(panel.table)] == names


def test_a_long_history_is_read_in_the_background(qtbot, controller, panel):
    buy(controller, packs=300)
    controller.play.unbox()
    while not controller.writer.order.over:
        controller.play.skip()
    lines = 1 + len(list(controller.writer.order.events()))
    controller.play.next()
    buy(controller)
    caught_up(panel).table.selectRow(1)
    assert panel.history.table.list.rowCount() < lines
    qtbot.waitUntil(lambda: panel.history.table.list.rowCount() == lines)


@pytest.mark.parametrize("real_bags", [False, True])
def test_nothing_runs_ahead_of_the_stage(controller, panel, monkeypatch, real_bags):
    monkeypatch.setattr(purchases, "new_seed", lambda: "07" * 32)
    buy(controller, packs=6, lucky="red")
    controller.play.next()
    caught_up(panel)
    colours = iter(["red", "blue", "blue", *(c.id for c in controller.writer.order.rules.colours)])
    while not controller.writer.order.over:
        bags(controller, next(colours)) if real_bags else controller.play.unbox()
    assert controller.writer.order.state.bonus
    while not (shown := controller.playback.shown_order.state).finished:
        lines = cells(panel.history.table)
        assert sum(bool(line[1]) for line in lines) == shown.opened
        assert sum(" +" in line[2] for line in lines) == sum(shown.awards.values())
        assert lines[-1][3] == (str(shown.packs_left) if shown.opened else "")
        assert caught_up(panel).orders.totals.turtles == shown.opened
        assert "07" * 32 not in everything(panel)
        assert "Finished" not in everything(panel)
        controller.clock.now += 0.01
        controller.tick()
        controller.clock.now = max(
            controller.clock.now, controller.playback.scene.cues[-1].end - 0.01
        )
    assert numbers(panel) == [1]
    assert happenings(panel)[-1].startswith("Finished")
    assert ("07" * 32 in everything(panel)) != real_bags


@pytest.mark.parametrize("seed", range(3))
def test_the_list_always_equals_a_fresh_look_at_what_was_shown(
    controller, panel, monkeypatch, seed
):
    chance, model = random.Random(seed), panel.orders
    monkeypatch.setattr(orders, "PAGE", 4)
    monkeypatch.setattr(purchases, "new_seed", lambda: chance.randbytes(32).hex())

    def some():
        return chance.randint(1, controller.ledger.last_number)

    steps = [
        lambda: buy(
            controller, chance.choice("abc"), chance.randint(1, 4), lucky=chance.choice(("", "red"))
        ),
        *(
            controller.play.unbox,
            controller.play.unbox,
            controller.play.fill,
            controller.play.skip,
            controller.play.next,
            controller.play.next,
            controller.play.undo,
        ),
        lambda: bags(controller, chance.choice(("red", "blue"))),
        lambda: wait(controller, 0.6),
        lambda: controller.sales.top_up(some(), 1),
        lambda: controller.orders.edit(
            some(), Edit(buyer=chance.choice("abc"), amount=chance.randint(1, 999))
        ),
        lambda: controller.orders.refund(
            some(), reason="r", amount=1, ships=False, void=chance.random() < 0.3
        ),
        lambda: ship(controller, some()),
        lambda: controller.orders.move(some(), 0),
        lambda: panel.table.sortByColumn(chance.choice(list(Column)), chance.choice((UP, DOWN))),
        lambda: model.filter(Filter(state=chance.choice([None, None, *StatusFilter]))),
        lambda: model.filter(Filter(text=chance.choice(("", "a")))),
        model.fetchMore,
    ]
    for _ in range(12):
        steps[0]()
    model.filter(Filter(text="a"))
    for _ in range(100):
        try:
            chance.choice(steps)()
        except TurtleboxError:
            continue
        listed, ledger = numbers(panel), controller.shown_ledger
        assert listed == find_numbers(ledger, model.wanted, model.sorting, max(len(listed), 4))
        assert [model.listed(number) for number in listed] == [*map(ledger.row, listed)]
        totals = Totals()
        for row in model.wanted.rows(ledger):
            totals.add(row)
        assert model.totals == totals


def test_a_purchase_or_a_pack_reads_no_list(year, controller, panel):
    panel.search.setText("小")
    buy(controller), controller.play.unbox()
    asked = {controller.ledger: [], controller.shown_ledger: []}
    for ledger, statements in asked.items():  # The trace writes infinity as SQL cannot read it.
        ledger.db.set_trace_callback(lambda s, to=statements: to.append(s.replace("Inf", "9e999")))
    buy(controller), controller.play.unbox(), settle(controller)
    reads = {(each, sql) for each in asked for sql in asked[each] if sql.startswith("SELECT")}
    plans = [row[3] for ledger, sql in reads for row in ledger.query(f"EXPLAIN QUERY PLAN {sql}")]
    assert any("orders" in plan for plan in plans)
    assert not [
        plan
        for plan in plans
        if plan.startswith(("SCAN orders", "SCAN main.orders")) and "queue" not in plan
    ]


@pytest.mark.parametrize("width", [700, 900, 1300])
def test_a_narrow_table_drops_columns_to_keep_the_name(qtbot, night, controller, panel, width):
    panel.resize(width, 500)
    qtbot.wait(1)
    table = panel.table
    assert table.columnWidth(Column.BUYER) >= table.fontMetrics().horizontalAdvance("0" * 10)
    assert table.horizontalHeader().length() <= table.viewport().width()
    assert any(map(table.isColumnHidden, Column)) == (width < 1300)


def test_a_long_amount_widens_its_column(qtbot, controller, panel):
    buy(controller, amount=12_345_678)
    needed = panel.table.fontMetrics().horizontalAdvance("¥123,456.78")
    assert panel.table.columnWidth(Column.AMOUNT) < needed
    qtbot.waitUntil(lambda: panel.table.columnWidth(Column.AMOUNT) > needed)


def test_hidden_money_shows_nowhere(night, controller, panel):
    panel.table.sortByColumn(Column.AMOUNT, DOWN)
    assert "¥" in everything(panel)
    controller.settings.update(Preferences, hide_money=True)
    assert (numbers(panel), panel.table.isColumnHidden(Column.AMOUNT)) == ([5, 4, 3, 2, 1], True)
    for place in range(5):
        caught_up(panel).table.selectRow(place)
        assert "¥" not in everything(panel)


def test_export_writes_the_listed_orders_as_shown(
    qtbot, night, controller, host, panel, tmp_path, monkeypatch
):
    choose_file(monkeypatch, tmp_path / "订单.csv")
    panel.set_period(Filter(stream=2))
    controller.play.unbox()
    caught_up(panel).exports.export_button.click()
    qtbot.waitUntil(lambda: "2 orders" in host.notice.text())
    with (tmp_path / "订单.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["Buyer"], row["Turtles"]) for row in csv.DictReader(file)]
    assert rows == [("阿杰", "9"), ("momo", "0")]
    panel.exports.export_to(tmp_path / "nowhere" / "orders.csv")
    qtbot.waitUntil(lambda: "Cannot write" in host.notice.text())
    assert panel.exports.export_button.isEnabled()


def test_the_cards_of_the_listed_orders_are_saved_in_one_go(
    qtbot, controller, host, panel, tmp_path, monkeypatch
):
    for buyer in ("小/玥", "Ann", "小/玥"):
        buy(controller, buyer, 2, lucky="red")
        controller.play.next()
        controller.play.skip()
    settle(controller)
    buy(controller, "小/玥")
    (folder := tmp_path / "cards").mkdir()
    choose_file(monkeypatch, folder)
    panel.search.setText("玥")
    caught_up(panel).exports.cards_button.click()
    qtbot.waitUntil(lambda: host.notice.text() == "Saved 2 of 2", timeout=60_000)
    assert sorted(file.name for file in folder.iterdir()) == ["1 小_玥.png", "3 小_玥.png"]

    choose_file(monkeypatch, tmp_path / "gone")
    panel.exports.cards_button.click()
    qtbot.waitUntil(lambda: "Cannot write" in host.notice.text(), timeout=60_000)


def test_a_damaged_order_is_reported_and_the_rest_still_listed(qtbot, night, controller, panel):
    alter(night, "UPDATE orders SET turtles = 'x' WHERE number = 3")
    alter(night, "UPDATE entries SET json = 'x' WHERE number = 2 AND step = 3")
    told = []
    controller.error_reported.connect(told.append)
    controller.orders.move(5, 0)
    buy(controller)
    assert [line[Column.BUYER] for line in cells(panel.table)][2:5] == ["阿杰", None, "MOMO"]
    caught_up(panel).table.selectRow(4)
    assert len(told) == 2
    assert all("damaged" in each for each in told)


def test_no_cell_is_left_stale_on_the_screen(panel, controller):
    """Only what changed is repainted, so the screen is compared with a fresh painting."""
    steps = [
        lambda: buy(controller, "Ann"),
        lambda: buy(controller, "Bo"),
        lambda: buy(controller, "Cy"),
        lambda: controller.orders.move(3, 0),
        controller.play.next,
        controller.play.unbox,
        controller.play.skip,
        controller.play.next,
    ]
    view = panel.table.viewport()
    for step in steps:
        step()
        settle(controller)
        caught_up(panel)
        QApplication.processEvents()
        area = view.rect().translated(view.mapTo(panel, view.rect().topLeft()))
        on_screen = panel.screen().grabWindow(panel.winId(), *area.getRect()).toImage()
        assert on_screen == panel.grab(area).toImage().convertToFormat(on_screen.format())
