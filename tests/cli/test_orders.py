import json
import os
import subprocess
import sys
from datetime import datetime

import pytest
import zxingcpp
from PySide6.QtGui import QImage

from tests.files.orders.files import FILES, RECIPIENT, douyin
from tests.support import ROOT, buy, cases, turtlebox
from turtlebox.cli.main import main
from turtlebox.control.settings import SalesSettings
from turtlebox.game.rules import Deal, Prize, Rules

EXPECTED = cases("order-files/expected.json") | {
    f"wild/{name}": each for name, each in cases("order-files/wild/expected.json").items()
}


@pytest.fixture
def orders(capsys):
    """Runs `turtlebox orders …`, and gives its exit code and output."""

    def run(*args):
        code = main(["orders", *map(str, args)])
        out, err = capsys.readouterr()
        return code, json.loads(out) if "--json" in args and not code else out + err

    return run


@pytest.mark.parametrize("name", EXPECTED)
def test_the_sample_files_give_their_orders_once(orders, folder, name):
    expected = EXPECTED[name]
    _, dry = orders("import", FILES / name, "--dry-run", "--json")
    assert not list(folder.path.iterdir())
    assert orders("import", FILES / name, "--json") == (0, dry)
    counts = {kind: len(dry[kind]) for kind in ("skipped", "review")}
    assert {"orders": dry["orders"], **counts} == expected
    assert all(set(each) == {"row", "reason"} for each in dry["skipped"] + dry["review"])

    assert orders("import", FILES / name, "--json")[1]["orders"] == []
    _, listed = orders("list", "--json")
    assert [{key: row[key] for key in expected["orders"][0]} for row in listed] == expected[
        "orders"
    ]


def test_nothing_of_a_recipient_is_printed_or_stored(orders, folder, tmp_path):
    note = "不要红色，" + " ".join(RECIPIENT.values())
    (path := tmp_path / "shop.csv").write_bytes(douyin({"买家留言": note}).encode())
    _, said = orders("import", path)
    stored = b"".join(each.read_bytes() for each in folder.path.iterdir())
    assert "不要红色" in said
    assert "不要红色".encode() in stored
    assert not any(each in said or each.encode() in stored for each in RECIPIENT.values())


def test_beside_the_app_only_a_real_import_is_refused(orders, controller, tmp_path):
    buy(controller, lucky="red")
    controller.orders.hold(1)
    code, said = orders("import", FILES / "typed.csv")
    assert (code, "already open" in said, controller.ledger.last_number) == (2, True, 1)
    assert "4 orders would be queued" in orders("import", FILES / "typed.csv", "--dry-run")[1]
    assert orders("export", tmp_path / "all.csv", "--json")[1]["orders"] == 1
    (row,) = orders("list", "--json")[1]
    assert datetime.fromisoformat(row.pop("created")).utcoffset() is not None
    promised = {
        "number": 1,
        "ref": "",
        "buyer": "小玥",
        "packs": 10,
        "lucky": "red",
        "amount": 1990,
    }
    promised |= {"currency": "CNY", "status": "waiting", "refunded": 0, "opened": 0, "bonus": 0}
    assert promised.items() <= row.items()
    assert "小玥   10     Red" in orders("list")[1]


def test_a_code_is_printed_once_the_order_is_over_and_verifies(orders, controller, tmp_path):
    buy(controller)
    assert orders("receipt", 1, "--code")[0] == 2
    controller.play.next()
    controller.play.skip()
    (path := tmp_path / "code.txt").write_text(code := orders("receipt", 1, "--code")[1])
    assert orders("receipt", 1, "--code", "--json")[1] == {"code": code.removesuffix("\n")}
    assert main(["verify", str(path)]) == 0


def test_a_card_is_saved_without_a_screen_and_its_code_can_be_scanned(orders, controller, tmp_path):
    buy(controller)
    assert orders("card", 1, tmp_path / "card.png")[0] == 2
    controller.play.next()
    controller.play.skip()
    assert orders("card", 1, tmp_path / "card.txt")[0] == 2
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    env = {name: value for name, value in os.environ.items() if name not in screens}
    command = [sys.executable, "-m", "turtlebox", "orders", "card", "1", tmp_path / "card.png"]
    subprocess.run(command, cwd=ROOT, env=env, check=True)
    (found,) = zxingcpp.read_barcodes(QImage(str(tmp_path / "card.png")))
    assert found.text.endswith("\n" + orders("receipt", 1, "--code")[1].strip())


def test_the_list_has_wishes_prizes_and_continuations(orders, controller):
    rules = Rules(deals=(Deal(10, wishes=2),), prizes=(Prize("大龟", turtles=1),))
    controller.settings.update(SalesSettings, rules=rules)
    buy(controller, lucky="red,blue")
    controller.play.next()
    controller.play.skip()
    controller.sales.continue_order(1)
    first, second = orders("list", "--json")[1]
    assert (first["lucky"], first["wishes"]) == ("red", ["red", "blue"])
    assert (first["prizes"], first["continues"], second["continues"]) == ({"大龟": 1}, None, 1)
    assert all(text in orders("list")[1] for text in ("Red Blue", "大龟 ×1", "Continues #1"))


def test_a_receipt_shows_its_seed_only_at_the_end_and_then_verifies(orders, controller, tmp_path):
    buy(controller)
    controller.play.unbox()
    assert orders("receipt", 1, "--json")[1]["seed"] is None
    controller.play.skip()
    (path := tmp_path / "receipt.json").write_text(json.dumps(orders("receipt", 1, "--json")[1]))
    assert controller.writer.order.revealed_seed in orders("receipt", "#1")[1]
    assert main(["verify", str(path)]) == 0


def test_bad_input_exits_2_with_its_cause(orders, tmp_path):
    (path := tmp_path / "list.csv").write_text("buyer,lucky\nSam,red\n")
    for args, cause in (
        (("import", path), "No column holds the packs"),
        (("import", tmp_path / "gone.csv"), "no such file"),
        (("import", tmp_path), "Cannot read"),
        (("receipt", 10**30), "There is no order"),
        (("export", tmp_path / "orders.pdf"), ".xlsx or .csv"),
    ):
        code, said = orders(*args)
        assert (code, cause in said) == (2, True), said


def test_an_import_loads_no_widgets(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = turtlebox("orders", "import", FILES / "kuaishou.xlsx", "--lang", "zh")
    assert (done.returncode, "已有 1 单加入排队" in done.stdout) == (0, True)
    assert "turtlebox.files.orders" in done.stderr
    assert "QtGui" not in done.stderr
