import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QMessageBox

from tests.console.ledger.test_panel import cells
from tests.ledger.test_summary import PRIZES, play_sealed
from tests.support import buy, need, settle
from turtlebox.console.packing.packing_dialog import PackingDialog
from turtlebox.control.settings import SalesSettings
from turtlebox.game.entries import Edit

REF = "6912345678901234567"


@pytest.fixture
def idle(qtbot):
    return lambda runner: qtbot.waitUntil(lambda: not runner.busy)


def opened(controller, qtbot):
    dialog = PackingDialog(controller)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
    qtbot.addWidget(dialog)
    dialog.show()
    return dialog


def select(dialog, *places):
    dialog.table.selectRow(places[0])
    flags = QItemSelectionModel.SelectionFlag
    for place in places[1:]:
        index = dialog.table.model().index(place, 0)
        dialog.table.selectionModel().select(index, flags.Select | flags.Rows)


def pdf_text(path):
    need(shutil.which("pdftotext"), "pdftotext")
    return "".join(subprocess.check_output(["pdftotext", "-raw", path, "-"]).decode().split())


@pytest.fixture
def packing(controller, qtbot, idle):
    for at, buyer in enumerate(["<b>Sam</b>", "Al", "<b>Sam</b>", *["#3751"] * 17]):
        play_sealed(controller, buyer, "blue" if at == 2 else "red", ref=f"{REF}{at:02}")
    settle(controller)
    dialog = opened(controller, qtbot)
    idle(dialog.loading)
    return dialog


def shipped(controller):
    return [row.number for row in controller.ledger.rows() if row.shipped]


def test_ticks_ship_an_order_or_a_parcel_and_can_be_taken_back(packing, controller, qtbot):
    assert cells(packing.table)[:4] == [
        ["<b>Sam</b>", "2 orders", "", "", "2", "1", "1"],
        ["", "#1", f"{REF}00", "", "1", "1", ""],
        ["", "#3", f"{REF}02", "", "1", "", "1"],
        ["Al", "#2", f"{REF}01", "", "1", "1", ""],
    ]
    first = packing.table.visualRect(packing.table.model().index(1, 0))
    box = first.adjusted(0, 0, 20 - first.width(), 0).center()
    qtbot.mouseClick(packing.table.viewport(), Qt.MouseButton.LeftButton, pos=box)
    assert shipped(controller) == [1]
    packing.table.setCurrentIndex(packing.table.model().index(0, 2))
    qtbot.keyClick(packing.table, Qt.Key.Key_Space)
    assert shipped(controller) == [1, 3]
    qtbot.waitUntil(lambda: cells(packing.stock)[0][1:] == ["18", "18", ""])
    qtbot.keyClick(packing.table, Qt.Key.Key_Space)
    assert shipped(controller) == []


def test_marking_all_asks_first(packing, controller, qtbot):
    packing.ship_all.click()
    buttons = packing.findChild(QMessageBox).buttons()
    assert shipped(controller) == []
    next(each for each in buttons if each.text() == "Mark as shipped").click()
    qtbot.waitUntil(lambda: packing.summary.text() == "0 orders to ship · 0 turtles")
    assert len(shipped(controller)) == 20


def test_an_order_joins_the_list_once_the_stage_has_shown_it(packing, controller, idle):
    buy(controller, "Late", 1)
    controller.play.next()
    controller.play.unbox()
    packing.reload()
    idle(packing.loading)
    assert cells(packing.table)[-1][0] != "Late"
    settle(controller)
    idle(packing.loading)
    assert cells(packing.table)[-1][0] == "Late"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the system's own dialog waits")
def test_print_asks_for_a_printer_and_cancel_prints_nothing(packing):
    packing.print_button.click()
    chooser = packing.findChild(QPrintDialog)
    assert chooser.isVisible()
    chooser.reject()
    assert not packing.work.busy


def test_the_pdf_and_the_printer_get_every_unshipped_ref(packing, controller, idle, tmp_path):
    controller.orders.ship([2])
    packing.save_pdf(tmp_path / "saved.pdf")
    idle(packing.work)
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    packing.print_on(printer)
    idle(packing.work)
    for name in ("saved.pdf", "printed.pdf"):
        text = pdf_text(tmp_path / name)
        assert [at for at in range(20) if f"{REF}{at:02}" not in text] == [1]
        assert all(part in text for part in ("<b>Sam</b>", "Red18", "Blue1", "Page2"))
    packing.save_pdf(tmp_path / "gone" / "list.pdf")
    idle(packing.work)
    assert "no such file or folder" in packing.problem.text()


def test_a_parcel_is_split_and_parcels_are_merged(packing, idle):
    def listed():
        idle(packing.loading)
        return [line[:2] for line in cells(packing.table)[:4]]

    select(packing, 0)
    assert (packing.bar.split.isEnabled(), packing.bar.merge.isEnabled()) == (False, False)
    select(packing, 2)
    packing.bar.split.click()
    assert listed()[:3] == [["<b>Sam</b>", "#1"], ["Al", "#2"], ["<b>Sam</b>", "#3"]]
    select(packing, 0, 1)
    packing.bar.merge.click()
    merged = [["<b>Sam</b> / Al", "2 orders"], ["", "#1"], ["", "#2"], ["<b>Sam</b>", "#3"]]
    assert listed() == merged


def test_merging_keeps_one_tracking_number_and_refuses_two(packing, controller, idle):
    for number, tracking in ((2, "SF1"), (4, "SF2")):
        controller.orders.edit(number, Edit(tracking=tracking))
    select(packing, 3, 4)
    packing.bar.merge.click()
    assert "different tracking numbers" in packing.problem.text()
    select(packing, 0, 3)
    packing.bar.merge.click()
    idle(packing.loading)
    assert cells(packing.table)[0][:4] == ["<b>Sam</b> / Al", "3 orders", "", "SF1"]


def test_scanned_tracking_numbers_go_to_one_parcel_after_another(packing, controller, qtbot):
    select(packing, 1)
    qtbot.keyClicks(packing.bar.note, "Fragile")
    for tracking in ("SF100", "SF200"):
        qtbot.keyClicks(packing.bar.tracking, tracking)
        qtbot.keyClick(packing.bar.tracking, Qt.Key.Key_Return)
    qtbot.keyClicks(packing.bar.note, "Typed last")
    assert [line[3] for line in cells(packing.table)[:4]] == ["Fragile · SF100", "", "", "SF200"]
    packing.close()
    assert [(row.tracking, row.parcel_note) for row in controller.ledger.rows()][:5] == [
        *(("SF100", "Fragile"), ("SF200", ""), ("SF100", "Fragile")),
        *(("", "Typed last"), ("", "")),
    ]


def test_a_refused_tracking_number_stays_in_its_field(packing, qtbot):
    select(packing, 3)
    qtbot.keyClicks(packing.bar.tracking, "9" * 65)
    qtbot.keyClick(packing.bar.tracking, Qt.Key.Key_Return)
    assert "at most 64" in packing.problem.text()
    assert (packing.bar.tracking.text(), packing.table.currentIndex().row()) == ("9" * 65, 3)


@pytest.mark.parametrize("width", [700, 1300])
def test_the_totals_stand_above_their_colours(packing, qtbot, width):
    packing.resize(width, 500)
    qtbot.wait(1)
    assert packing.stock.columnViewportPosition(2) == packing.table.columnViewportPosition(5)


def test_prizes_real_bags_and_notes_are_on_screen_and_on_paper(controller, qtbot, idle, tmp_path):
    controller.settings.update(SalesSettings, rules=PRIZES)
    play_sealed(controller, "张三", "red")
    buy(controller, "阿布", 2)
    controller.play.next()
    for colour in ("red", "blue"):
        controller.play.turtle(colour)
    controller.orders.edit(2, Edit(tracking="SF100", parcel_note="Fragile"))
    settle(controller)
    dialog = opened(controller, qtbot)
    dialog.by_name.click()
    idle(dialog.loading)
    assert cells(dialog.table) == [
        ["阿布", "#2 · Real bags", "", "Fragile · SF100", "2", "Sticker ×1", "1", "1"],
        ["张三", "#1", "", "", "1", "", "1", ""],
    ]
    assert cells(dialog.stock)[0][1:] == ["1", "Sticker ×1", "1", ""]
    dialog.save_pdf(tmp_path / "list.pdf")
    idle(dialog.work)
    text = pdf_text(tmp_path / "list.pdf")
    assert text.count("Prize:Sticker×1") == 2
    assert all(part in text for part in ("SF100", "Fragile", "Realbags"))
