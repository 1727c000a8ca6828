import json
import shutil
import sys

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from tests.app.test_launch import in_the_app
from tests.console.user import dialog
from tests.inputs.http.client import serving
from tests.support import buy
from turtlebox.app.assembly import rehearsal_folder
from turtlebox.cli.main import main
from turtlebox.common.errors import StorageError
from turtlebox.common.settings import Settings
from turtlebox.control.controller import open_controller
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.prices import PriceList, Tier
from turtlebox.ledger.auto_backup import BackupTrigger, back_up_automatically

DOLLARS = PriceList("USD", (Tier(10, 5000),))


def press(box, text):
    next(each for each in box.buttons() if each.text() == text).click()


@pytest.fixture
def answer(monkeypatch):
    """Has each question at start-up answered with a button. Returns their texts."""
    asked, real_exec = [], QMessageBox.exec

    def answer(text):
        def run(box):
            asked.append(box.text())
            QTimer.singleShot(0, lambda: press(box, text))
            return real_exec(box)

        monkeypatch.setattr("turtlebox.app.recovery.has_screen", lambda _: True)
        monkeypatch.setattr(QMessageBox, "exec", run)
        return asked

    return answer


@pytest.fixture
def lost(night):
    back_up_automatically(night, BackupTrigger.PLAY)
    with open_controller(night) as controller:
        buy(controller)
    night.ledger.unlink()
    return night


@pytest.mark.parametrize(
    ("button", "orders"), [("Restore the backup", 5), ("Start with an empty ledger", 0)]
)
def test_a_missing_ledger_is_asked_about(qapp, lost, answer, button, orders):
    asked = answer(button)

    def look(console):
        controller = console.services.controller
        assert len(list(controller.ledger.rows())) == orders
        assert buy(controller).number == 7

    in_the_app(qapp, [], look)
    assert "Orders in it: 5. Not in the backup: #6." in asked[0]


def test_quitting_leaves_the_ledger_missing(qapp, lost, answer):
    answer("Quit")
    assert main([]) == 2
    assert not lost.ledger.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows deletes no open file")
def test_the_app_reopens_on_a_folder_that_was_deleted_under_it(qapp, qtbot, folder):
    def delete(console):
        buy(console.services.controller, "Paid")
        shutil.rmtree(folder.path)
        with pytest.raises(StorageError):
            buy(console.services.controller, "Refused")
        qapp.processEvents()

    def look(console):
        assert "saved it again" in console.notice.text()
        assert buy(console.services.controller).number == 2

    in_the_app(qapp, [], delete, look)


def stray_comma(folder):
    folder.settings.write_text(folder.settings.read_text(encoding="utf-8") + ",", encoding="utf-8")


def bad_price(folder):
    stored = json.loads(folder.settings.read_bytes())
    stored["house"]["prices"]["tiers"][0]["price"] = "50"
    folder.settings.write_text(json.dumps(stored))


def only_in_a_backup(folder):
    back_up_automatically(folder, BackupTrigger.PLAY)
    (folder.path / "settings-last-good.json").unlink()
    stray_comma(folder)


@pytest.fixture(params=[stray_comma, bad_price, only_in_a_backup])
def spoilt(request, qapp, folder):
    with open_controller(folder) as controller:
        controller.settings.update(SalesSettings, prices=DOLLARS)
    request.param(folder)
    return folder


def test_nothing_is_sold_until_she_takes_the_last_good_settings(qapp, spoilt):
    def decline(console):
        press(dialog(console), "Cancel")
        with pytest.raises(StorageError, match="Nothing can be sold"):
            buy(console.services.controller)

    def accept(console):
        assert "$5.00 for one pack" in dialog(console).text()
        press(dialog(console), "Use the last good settings")
        assert console.notice.text() == ""
        assert buy(console.services.controller).amount == 5000

    in_the_app(qapp, [], decline)
    in_the_app(qapp, [], accept)
    assert Settings(spoilt.settings).require(SalesSettings).prices == DOLLARS
    assert len(list(spoilt.path.glob("settings-damaged-*"))) == 1


def test_an_import_is_refused(spoilt, tmp_path, capsys):
    (tmp_path / "list.txt").write_text("小玥 10包", encoding="utf-8")
    assert main(["orders", "import", str(tmp_path / "list.txt")]) == 2
    assert "settings.json" in capsys.readouterr().err


def test_a_bot_is_told_to_try_again(spoilt, api):
    assert api.buy(buyer="Ann", packs=10, ref="a1").status == 503


def test_a_bad_value_elsewhere_stops_no_sale(qapp, folder):
    folder.settings.write_text('{"habits": {"speed": 99}, "house": {"notice": 7}, "obs": []}')
    with open_controller(folder) as controller:
        assert controller.settings.get(Preferences).speed == 1
        assert buy(controller).number == 1


def test_a_rehearsal_has_a_bot_send_its_order_again(qapp, folder):
    with (
        rehearsal_folder(folder) as rehearsal,
        open_controller(rehearsal) as controller,
        serving(controller) as api,
    ):
        answer = api.buy(buyer="Ann", packs=10, ref="a1")
        assert answer.status == 503
        assert "rehearsal" in answer.error
        assert answer.headers["Retry-After"]
        assert controller.ledger.last_number == 0
