"""The Shipping page, worked with a scanner's keys."""

import re
import shutil
import subprocess

import pytest
from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrinterInfo
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from tests.console.accounts.test_orders import cells
from tests.files.orders.files import as_xlsx, take
from tests.files.orders.test_matching import row, shop, waiting
from tests.files.test_export import sheet_of
from tests.ledger.test_summary import PRIZES, play_sealed
from tests.support import bags, buy, caught_up, need, settle
from turtlebox.console.shipping import papers, printing
from turtlebox.console.shipping.label import LabelSize
from turtlebox.console.shipping.page import Tab
from turtlebox.control.answers import Answers, Pair
from turtlebox.control.settings import SalesSettings
from turtlebox.files.packing import PackingList
from turtlebox.ledger.parcels import all_parcels, parcel_numbered, unreported_parcels

REFS = [f"69179267688236{end}" for end in ("43751", "40002", "40003")]
WAYBILL = "YT7512345678901"


@pytest.fixture
def controller(console):
    """Parcels 1 to 3 have a shop order, and 4 has none."""
    controller = console.host.controller
    controller.settings.update(SalesSettings, rules=PRIZES)
    play_sealed(controller, "小雨", "red", "blue", ref=REFS[0])
    play_sealed(controller, "阿布", "red", ref=REFS[1])
    play_sealed(controller, "<b>Ann", "green", ref=REFS[2])
    play_sealed(controller, "小雨点", "red")
    controller.play.next()
    return controller


@pytest.fixture
def page(console, controller):
    controller.settings.update(papers.ShippingSettings, courier="圆通速递")
    return caught_up(console.show_page("shipping"))


def scan(page, *texts):
    """A scanner types wherever the focus is."""
    for text in texts:
        if text.isascii():
            for char in text:
                QTest.keyClick(page.window().focusWidget(), char)
        else:
            page.scan.setText(text)
        QTest.keyClick(page.window().focusWidget(), Qt.Key.Key_Return)
    return caught_up(page)


def question(page):
    return next((box for box in page.findChildren(QMessageBox) if box.isVisible()), None)


def agree(page):
    box = question(page)
    next(b for b in box.buttons() if box.buttonRole(b) == box.ButtonRole.AcceptRole).click()
    caught_up(page)


def shipped(controller):
    parcels = all_parcels(controller.ledger)
    return {each.number: each.tracking for each in parcels if each.status == "shipped"}


def tiles(view):
    return {name: count for _, name, count in view.tiles}


def listed(page):
    return [int(row[0]) for row in cells(caught_up(page).table)]


def choose(menu, text):
    next(action for action in menu.actions() if action.text().startswith(text)).trigger()


def pdf_text(path, *options):
    need(shutil.which("pdftotext"), "pdftotext")
    return subprocess.check_output(["pdftotext", *options, path, "-"]).decode()


def test_a_label_opens_its_parcel_and_the_waybill_ships_it(page, controller):
    scan(page, "P1")
    assert page.card.buyer.text() == "小雨"
    assert tiles(page.card.goods) == {"Red": 1, "Blue": 1, "Sticker": 1}
    scan(page, WAYBILL, "P2", "YT7512345678902")
    assert shipped(controller) == {1: WAYBILL, 2: "YT7512345678902"}
    assert parcel_numbered(controller.ledger, 2).courier == "圆通速递"
    assert listed(page) == [3, 4]
    assert tiles(page.to_pick) == {"Red": 1, "Green": 1}


@pytest.mark.parametrize("typed", ["3751", "尾号3751", "３７５１", REFS[0], "1", "#1", "Ｐ１"])
def test_a_parcel_is_found_as_people_type_it(page, controller, typed):
    scan(page, "P2", typed)
    assert page.card.parcel.number == 1
    assert shipped(controller) == {}


def test_of_several_that_fit_none_is_opened(page):
    scan(page, "小雨")
    assert listed(page) == [1, 4]
    assert page.card.parcel is None


def test_a_shipped_parcel_is_found_by_its_ref_and_its_waybill(page):
    scan(page, "P1", WAYBILL, "P2", "3751")
    assert page.card.parcel.number == 1
    scan(page, "", WAYBILL.lower())
    assert page.card.parcel.number == 1
    assert listed(page) == [1]


def test_after_a_failed_scan_the_waybill_reaches_no_parcel(page, controller, console):
    scan(page, "P1", "P99")
    assert "P99" in console.notice.text()
    scan(page, WAYBILL)
    assert console.notice.text().startswith("Scan the parcel's label first")
    assert shipped(controller) == {}


def test_a_scan_works_after_a_click_in_the_list(page, controller):
    place = page.table.visualRect(page.table.model().index(1, 1)).center()
    QTest.mouseClick(page.table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    page.table.setFocus()
    scan(page, "75123456789012")
    assert shipped(controller) == {2: "75123456789012"}


def test_a_waybill_needs_its_courier_which_is_then_remembered(page, controller, console):
    page.courier.setCurrentText("")
    scan(page, "P1", WAYBILL)
    assert console.notice.text().startswith("Choose the courier")
    page.courier.setCurrentText("顺丰")
    page.card.hold.setFocus()
    scan(page, WAYBILL)
    assert shipped(controller) == {1: WAYBILL}
    assert controller.settings.get(papers.ShippingSettings).courier == "顺丰"


def test_a_wrong_courier_is_mended(page, controller):
    scan(page, "P1", WAYBILL).courier.setCurrentText("顺丰")
    choose(page.card.menu(page.card.parcel), "Change the courier to 顺丰")
    assert [each.courier for each in unreported_parcels(controller.ledger)] == ["顺丰"]


def test_a_linked_rows_name_is_found_and_its_message_keeps_the_parcel_back(page, controller):
    take(controller, shop(row(9, "幸福一生", 1, wish="白色 周五再发")))
    Answers(controller).link([Pair(waiting(controller)[0], 4, 0)])
    scan(page, "幸福")
    assert page.card.parcel.number == 4
    assert "In the shop: 幸福一生" in page.card.sources.text()
    assert page.card.flags.text() == "She wrote: 白色 周五再发"
    controller.shipping.ship([4])
    assert scan(page, "P1", "幸福").card.parcel.number == 4
    assert "周五再发" in page.card.sources.text()


def test_the_pick_list_says_what_real_bags_hold(page, controller):
    buy(controller, "糖糖", 1)
    bags(controller, "red")
    settle(controller)
    assert caught_up(page).pick_title.text().endswith("from real bags: 1 more")


def test_a_tracking_number_that_is_used_is_questioned(page, controller):
    scan(page, "P1", WAYBILL, "P2", WAYBILL)
    assert f"{WAYBILL} is already on parcel 1, for 小雨." in question(page).text()
    assert shipped(controller) == {1: WAYBILL}
    agree(page)
    assert shipped(controller) == {1: WAYBILL, 2: WAYBILL}


def test_a_second_waybill_without_a_label_is_questioned(page, controller):
    scan(page, "P1", WAYBILL, "YT7512345678902")
    QTest.keyClick(question(page), Qt.Key.Key_Return)  # As the next scan would.
    assert shipped(controller) == {1: WAYBILL}


def test_a_flagged_parcel_ships_only_after_a_question(page, controller):
    scan(page, "P4", WAYBILL)
    assert "No shop order" in question(page).text()
    agree(page)
    assert shipped(controller) == {4: WAYBILL}


def test_ship_all_leaves_the_flagged_and_the_held(page, controller):
    scan(page, "P3").card.hold.click()
    assert tiles(caught_up(page).to_pick) == {"Red": 3, "Blue": 1, "Sticker": 1}
    page.ship_all.click()
    assert question(page).text().startswith("Mark 2 parcels as shipped?")
    controller.orders.refund(2, reason="", amount=1, ships=True, void=False)
    agree(page)
    assert shipped(controller) == {1: ""}


def test_shipping_can_be_taken_back(page, controller):
    scan(page, "P1", WAYBILL).card.ship.click()
    assert listed(page) == [1, 2, 3, 4]
    assert parcel_numbered(controller.ledger, 1).tracking == ""


def test_a_note_is_stored_for_the_parcel_that_it_was_typed_for(page, controller):
    QTest.keyClicks(scan(page, "P1").card.note, "fragile")
    QTest.keyClicks(page.card.buyer_note, "likes red")
    page.table.selectRow(1)
    assert [each.note for each in all_parcels(controller.ledger)] == ["fragile", "", "", ""]
    assert parcel_numbered(controller.ledger, 1).buyer_note == "likes red"
    assert page.card.note.text() == ""


def test_parcels_merge_and_split(page):
    scan(page, "小雨").table.selectAll()
    page.merge.click()
    assert listed(page) == [1, 2, 3]
    assert "basket of parcel 4" in scan(page, "P4").card.sources.text()
    choose(page.card.menu(page.card.parcel), "Send #4 separately")
    assert listed(page) == [1, 2, 3, 5]


def test_a_swap_and_other_goods_change_what_goes_in(page, controller):
    scan(page, "P1").card.change.click()
    dialog = QApplication.activeModalWidget()
    dialog.take_out.setCurrentText("Red")
    dialog.put_in.setCurrentText("pink")
    dialog.count_out.setValue(2)
    dialog.accept()
    assert dialog.problem.text() == "The parcel has only 1 of those."
    dialog.count_out.setValue(1)
    dialog.accept()
    page.card.change.click()
    dialog = QApplication.activeModalWidget()
    dialog.put_in.setCurrentText("收纳盒")
    dialog.cost.setText("3.5")
    dialog.accept()
    assert tiles(caught_up(page).card.goods) == {"Blue": 1, "Pink": 1, "Sticker": 1, "收纳盒": 1}
    assert parcel_numbered(controller.ledger, 1).changes[-1].cost == 350


def test_a_real_bag_is_corrected_from_its_parcel(page, controller):
    buy(controller, "糖糖", 1)
    bags(controller, "red")
    controller.play.next()
    choose(scan(page, "P5").card.menu(page.card.parcel), "Correct a bag")
    dialog = QApplication.activeModalWidget()
    dialog.pad.pressed.emit("blue")
    dialog.action_button.click()
    assert tiles(caught_up(page).card.goods) == {"Blue": 1}


def test_turtles_join_a_parcel_once_the_stage_has_shown_them(page, controller):
    buy(controller, "糖糖", 1)
    controller.play.unbox()
    assert tiles(scan(page, "P5").card.goods) == {}
    settle(controller)
    assert sum(tiles(caught_up(page).card.goods).values()) == 1


def test_names_sort_by_pinyin_among_latin_ones(page):
    page.by_name.click()
    assert listed(page) == [3, 2, 1, 4]


def test_the_sheet_has_the_new_tracking_numbers_in_her_template(
    page, qtbot, console, tmp_path, monkeypatch
):
    template, sheet = tmp_path / "模板.xlsx", tmp_path / "sheet.xlsx"
    template.write_bytes(as_xlsx(发货=[["运单号", "订单编号"]]))
    monkeypatch.setattr(papers, "file_to_open", lambda *_: template)
    monkeypatch.setattr(papers, "file_to_save", lambda *_: sheet)

    def run(text):
        choose(page.papers.sheet_button.menu(), text)
        qtbot.waitUntil(lambda: not page.papers.work.busy, timeout=60_000)

    run("Choose the shop's template")
    template.unlink()
    scan(page, "P1", WAYBILL)
    run("Save the new")
    scan(page, "P2", "YT7512345678902")
    run("Save the new")
    assert list(sheet_of(sheet).values) == [("运单号", "订单编号"), ("YT7512345678902", REFS[1])]
    run("Save the new")
    assert console.notice.text() == "Every tracking number has gone to the shop."
    page.tabs.setCurrentIndex(Tab.SHIPPED)
    caught_up(page).table.selectAll()
    run("Save those")
    assert sheet_of(sheet).max_row == 3


def test_print_says_when_there_is_no_printer(page, console, monkeypatch):
    monkeypatch.setattr(QPrinterInfo, "availablePrinterNames", list)
    choose(page.papers.list_button.menu(), "Print")
    assert console.notice.text().startswith("No printer is installed.")


def test_the_packing_list_has_whole_refs_notes_and_flags(page, controller, qtbot, tmp_path):
    controller.shipping.set_note(1, "轻放")
    caught_up(page).papers.save_list(tmp_path / "list.pdf")
    qtbot.waitUntil(lambda: not page.papers.work.busy, timeout=60_000)
    text = "".join(pdf_text(tmp_path / "list.pdf", "-raw").split())
    for part in (*REFS, "轻放", "<b>Ann", "Sticker×1", "Noshoporder"):
        assert part in text


@pytest.mark.parametrize("size", ["40x30", "76x130"])
def test_the_packing_list_is_legible_on_label_paper(controller, tmp_path, size):
    path, parcels = tmp_path / "list.pdf", all_parcels(controller.ledger)
    with printing.pdf_file(path, LabelSize.parse(size).page, margin=1, dpi=203) as pdf:
        printing.print_list(pdf, PackingList.of(controller.ledger, parcels), lambda _: None)
    boxes = re.findall(r'yMin="([\d.]+)".*?yMax="([\d.]+)"', pdf_text(path, "-bbox"))
    assert min(float(bottom) - float(top) for top, bottom in boxes) >= 7
    assert all(ref in "".join(pdf_text(path, "-raw").split()) for ref in REFS)
