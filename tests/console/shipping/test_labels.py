import shutil
import subprocess
import threading

import pytest
import zxingcpp
from PIL import Image
from PySide6.QtCore import QMarginsF
from PySide6.QtGui import QPdfWriter

from tests.console.shipping.test_page import pdf_text
from tests.support import bags, buy, need, settle
from turtlebox.common.errors import NotNowError
from turtlebox.console.shipping import label as label_module
from turtlebox.console.shipping.label import Label, LabelSize, save_label
from turtlebox.console.shipping.label_printer import LabelPrinter, LabelSettings

SIZES = ["40x30", "60x40", "76x130", "30x20"]


def scanned(path):
    with Image.open(path) as picture:
        found = zxingcpp.read_barcodes(picture.convert("L"), formats=zxingcpp.BarcodeFormat.Code128)
    return [each.text for each in found]


def scanned_pdf(path):
    """Each page, as a 203 dpi printer would burn it."""
    need(shutil.which("pdftoppm"), "pdftoppm")
    subprocess.run(["pdftoppm", "-r", "203", "-mono", path, path.with_suffix("")], check=True)
    pages = sorted(path.parent.glob(f"{path.stem}-*.pbm"))
    return [text for page in pages for text in scanned(page)]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("number", [1, 17, 99, 100, 9912, 99_999, 123_456])
def test_a_crowded_label_scans_at_203_dpi(qapp, tmp_path, size, number):
    label = Label(number, "龟" * 64, ["Ref …123456 " * 5, "贴纸×1 " * 40], ["x" * 500])
    save_label(tmp_path / "label.png", label, LabelSize.parse(size))
    save_label(tmp_path / "label.pdf", label, LabelSize.parse(size))
    assert scanned(tmp_path / "label.png") == [f"P{number}"]
    assert scanned_pdf(tmp_path / "label.pdf") == [f"P{number}"]


def test_a_picture_is_pure_black_at_203_dpi(qapp, tmp_path):
    save_label(tmp_path / "label.png", Label(7, "小雨", ["5 turtles"], []), LabelSize(40, 30))
    with Image.open(tmp_path / "label.png") as picture:
        assert picture.size == (320, 240)
        assert round(picture.info["dpi"][0]) == 203
        assert {shade for _, shade in picture.convert("L").getcolors()} == {0, 255}


def test_a_small_label_drops_the_colours_before_the_prizes(qapp, tmp_path):
    label = Label(7, "小雨", ["Ref …643751", "23 turtles · 贴纸×1"], ["Orange×2 " * 10])
    save_label(tmp_path / "small.pdf", label, LabelSize(40, 30))
    save_label(tmp_path / "large.pdf", label, LabelSize(76, 130))
    assert "贴纸×1" in "".join(pdf_text(tmp_path / "small.pdf").split())
    assert "Orange" not in pdf_text(tmp_path / "small.pdf")
    assert "Orange" in pdf_text(tmp_path / "large.pdf")


@pytest.fixture
def labels(controller):
    controller.settings.update(LabelSettings, printer="标签机", on_finish=True)
    return LabelPrinter(controller, automatic=True)


@pytest.fixture
def jobs(monkeypatch, tmp_path):
    """The files that stand in for a printer's jobs. It is off while `jobs.on` is clear."""

    class Jobs(list):
        on = threading.Event()

    def open_printer(name, size):
        Jobs.on.wait(30)
        jobs.append(tmp_path / f"job{len(jobs)}.pdf")
        printer = QPdfWriter(str(jobs[-1]))
        printer.setResolution(203)
        printer.setPageSize(size.page)
        printer.setPageMargins(QMarginsF())
        return printer

    jobs = Jobs()
    jobs.on.set()
    monkeypatch.setattr(label_module, "open_printer", open_printer)
    return jobs


def printed(qtbot, labels, jobs):
    qtbot.waitUntil(lambda: not labels.work.busy, timeout=60_000)
    return [scanned_pdf(job) for job in jobs]


def test_a_label_prints_once_when_the_finish_is_shown(qtbot, controller, labels, jobs):
    buy(controller, packs=1)
    bags(controller, "red")
    assert printed(qtbot, labels, jobs) == []
    settle(controller)
    controller.play.undo()
    bags(controller, "blue")
    settle(controller)
    assert printed(qtbot, labels, jobs) == [["P1"]]
    buy(controller, "阿布")
    labels.print([1, 2])
    assert printed(qtbot, labels, jobs) == [["P1"], ["P1", "P2"]]


def test_a_free_game_has_no_label(qtbot, controller, labels, jobs):
    buy(controller, free_game=True)
    controller.play.next()
    controller.play.skip()
    assert printed(qtbot, labels, jobs) == []


def test_a_printer_that_hangs_holds_up_no_order(qtbot, controller, labels, jobs):
    jobs.on.clear()
    for name in "abc":
        buy(controller, name)
        controller.play.next()
        controller.play.skip()
    assert jobs == []
    jobs.on.set()
    assert printed(qtbot, labels, jobs) == [["P1"], ["P2"], ["P3"]]


def test_a_printer_that_is_gone_is_named(qtbot, controller, labels):
    buy(controller)
    controller.play.next()
    with qtbot.waitSignal(controller.error_reported, timeout=60_000) as reported:
        controller.play.skip()
    assert reported.args == ["A label was not printed. The printer 标签机 is not installed."]


def test_without_a_printer_she_is_told_where_to_choose_one(controller):
    with pytest.raises(NotNowError, match="in Settings"):
        LabelPrinter(controller, automatic=True).print([1])
