from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QApplication, QLineEdit, QSpinBox, QTableView, QWidget

from tests.console.user import Key, click, ctrl, dialog, press, type_text
from tests.support import bags, buy, settle, wait
from turtlebox import GridHandler
from turtlebox.console.playing.prompt import out_text
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.outs import Out
from turtlebox.game.rules import CLASSIC, Deal, Rules
from turtlebox.stage.settings import StageSettings


def test_an_order_by_mouse(console):
    controller = console.services.controller
    console.findChild(QLineEdit, "buyerName").setText("小玥")
    console.findChild(QSpinBox, "packCount").setValue(6)
    click(console, "wish:pink")
    click(console, "buyButton")
    presses = 0
    while not (controller.writer.order and controller.writer.order.over):
        click(console, "unboxButton")
        presses += 1
        assert controller.writer.order.state.opened == presses
        assert GridHandler.instance().cells == controller.writer.order.state.table
    settle(controller)
    row = controller.ledger.row(1)
    assert (row.buyer, row.packs, row.wishes, row.amount) == (
        "小玥",
        6,
        ("pink",),
        1194,
    )
    assert (row.status, row.opened) == ("finished", presses)
    console.ledger.reload()
    model = console.findChild(QTableView, "ledgerTable").model()
    cells = [model.index(0, column).data() for column in range(model.columnCount())]
    assert {"小玥", "¥11.94", "Finished", str(presses)} <= set(cells)
    assert console.findChild(QWidget, "stage").isVisible()


def test_a_press_too_many_never_opens_the_next_buyers_pack(console):
    controller = console.services.controller
    buy(controller, packs=1), buy(controller)
    for _ in range(4):
        click(console, "unboxButton")
    assert [row.opened for row in controller.ledger.rows()] == [1, 0]


def test_clicking_unbox_leaves_a_half_typed_name_alone(console):
    buy(console.services.controller)
    type_text("An")
    click(console, "unboxButton")
    type_text("na fan")
    assert (
        console.buy.buyer.text(),
        console.services.controller.writer.order.state.opened,
    ) == (
        "Anna fan",
        1,
    )


def test_the_buttons_do_not_give_the_finish_away(console):
    controller = console.services.controller
    buy(controller, packs=1)
    click(console, "unboxButton")
    assert (controller.writer.order.over, console.play.unbox.isEnabled()) == (
        True,
        True,
    )
    wait(controller, 1)
    assert not console.play.unbox.isEnabled()


def finish_one(controller, **order):
    buy(controller, **order), buy(controller, "next in line")
    controller.play.next()
    controller.play.skip()
    settle(controller)


def test_going_on_is_one_click(console):
    controller = console.services.controller
    finish_one(controller, packs=5, lucky="red")
    click(console, console.play.prompt.go_on)
    order = controller.writer.order
    assert (order.number, order.continues, order.wishes, order.amount) == (3, 1, ("red",), 995)
    assert (order.state.opened, order.start) == (0, controller.ledger.order(1).leftover)
    assert not console.play.prompt.go_on.isVisible(), "a double click sells once"


def test_one_more_on_the_house_is_one_click(console):
    controller = console.services.controller
    finish_one(controller)
    click(console, console.play.prompt.on_the_house)
    order = controller.writer.order
    assert (order.continues, order.state.bought, order.amount) == (1, 1, 0)


def test_going_on_minds_the_spending_cap(console):
    controller = console.services.controller
    finish_one(controller)
    controller.settings.update(SalesSettings, spending_cap=3000)
    click(console, console.play.prompt.go_on)
    assert ("¥39.80" in dialog(console).text(), controller.ledger.last_number) == (True, 2)


def test_the_lucky_number_is_asked_for_and_counts_without_enter(console):
    controller = console.services.controller
    buy(controller)
    ctrl(Key.Key_N)
    ctrl(Key.Key_L)
    type_text("4821")
    press(Key.Key_F5)
    order = controller.writer.order
    assert (order.phrase, order.state.opened) == ("4821", 1)
    assert QApplication.focusWidget() is console.buy.buyer


def test_a_lucky_number_that_a_hotkey_overtakes_is_reported(console):
    controller = console.services.controller
    buy(controller)
    ctrl(Key.Key_N)
    ctrl(Key.Key_L)
    type_text("48")
    controller.play.unbox()
    assert (controller.ledger.order(1).phrase, "too late" in console.notice.text()) == ("", True)


def real_bags(console, colours, packs=10):
    controller = console.services.controller
    controller.settings.update(Preferences, real_bags=True)
    buy(controller, packs=packs)
    for colour in colours.split():
        bags(controller, colour)
    settle(controller)
    return controller


def test_outs_follow_the_stage(console):
    controller = real_bags(console, "red")
    settle(controller)
    bags(controller, "blue"), bags(controller, "pink"), bags(controller, "red")
    for colour in ("green", "white"):
        bags(controller, colour)
    assert "10%" not in console.play.prompt.message.text()
    settle(controller)
    assert console.play.prompt.message.text() == "One away from Three in a row: Red (10%)"


def test_a_long_out_is_called_by_what_it_lacks():
    colours = tuple(colour.id for colour in CLASSIC.colours[1:])
    assert out_text(CLASSIC, Out("alive", colours, 0.9)) == "Last pack: any but Red (90%)"


def test_a_correction_is_previewed_and_keeps_the_later_bags(console):
    controller = real_bags(console, "red blue green", packs=3)
    click(console, "correctButton")
    form = dialog(console)
    form.bags.setCurrentRow(1)
    click(form, "turtle:red")
    assert form.preview.text().startswith("Bag 2: Blue → Red\nPacks left 0 → 1 · Pair 0 → 1")
    assert controller.ledger.order(1).draws == ["red", "blue", "green"]
    click(form, form.action_button)
    order = controller.ledger.order(1)
    assert (order.draws, order.state.packs_left) == (["red", "red", "green"], 1)


def test_a_colour_key_answers_the_correction_and_counts_no_bag(qtbot, console):
    controller = real_bags(console, "red blue", packs=5)
    click(console, "correctButton")
    form = dialog(console)
    with qtbot.waitActive(form):
        form.activateWindow()
    press(Key.Key_F4)
    assert form.preview.text().startswith("Bag 2: Blue → Green")
    assert controller.ledger.order(1).draws == ["red", "blue"]


def test_a_correction_names_the_bags_that_it_drops(console):
    real_bags(console, "red red green", packs=2)
    click(console, "correctButton")
    form = dialog(console)
    form.bags.setCurrentRow(0)
    click(form, "turtle:blue")
    assert "The last 1 bag was not won" in form.preview.text()


def test_the_skin_and_the_goods_name_reach_the_panel(console, tmp_path):
    picture = QImage(64, 64, QImage.Format.Format_RGB32)
    picture.fill(QColor("#123456"))
    picture.save(str(tmp_path / "red.png"))
    controller = real_bags(console, "red blue", packs=2)
    controller.settings.update(StageSettings, skin=str(tmp_path), goods_name="ducks")
    settle(controller)
    wish = console.findChild(QWidget, "wish:red").icon().pixmap(32).toImage()
    assert wish.pixelColor(16, 16).name() == "#123456"
    bag = console.findChild(QWidget, "turtle:red")
    bag.setEnabled(True)
    assert bag.grab().toImage().pixelColor(bag.rect().center()).name() == "#123456"
    assert console.play.board.count.text() == "2"
    assert console.play.board.unit.text().lower() == "ducks"


def test_the_scoreboard_has_buyer_wish_packs_and_parcel(console):
    controller, board = console.services.controller, console.play.board
    controller.settings.update(Preferences, mask_names=True)
    buy(controller, "小雨点", 7, lucky="pink")
    assert board.caption.text() == "Up next · #1 · 7 packs"
    controller.play.next()
    assert board.buyer.text() == "小雨点"
    assert board.wish.text() == "Pink"
    assert board.count.text() == "7"
    assert board.parcel.text() == str(controller.ledger.row(1).parcel)
    assert not board.note.isVisible()


def test_a_returning_buyer_comes_on_with_her_note(console):
    controller = real_bags(console, "red blue", packs=2)
    settle(controller)
    controller.shipping.set_buyer_note(controller.ledger.row(1).buyer_id, "Likes pink")
    buy(controller)
    controller.play.next()
    assert console.play.board.note.text() == "Likes pink · Played 1 time before · 2 turtles to ship"


def test_each_colour_has_a_button_with_its_name_and_key(console):
    controller = real_bags(console, "")
    click(console, "turtle:pink")
    pink = console.findChild(QWidget, "turtle:pink")
    assert controller.ledger.order(1).draws == ["pink"]
    assert pink.text() == "Pink"
    assert "F8" in pink.toolTip()
    assert not console.modes.speed.isVisible()


def test_free_packs_are_among_those_left_while_she_counts_out_the_bags(console):
    controller = console.services.controller
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(10, free_packs=1),)))
    controller.settings.update(Preferences, real_bags=True)
    buy(controller, packs=10)
    controller.play.next()
    settle(controller)
    assert console.play.board.count.text() == "11"
