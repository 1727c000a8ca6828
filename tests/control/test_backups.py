import threading

import pytest

from tests.ledger.nights import alter
from tests.support import buy
from turtlebox.control import backups
from turtlebox.control.backups import AutoBackup
from turtlebox.ledger import auto_backup as automatic
from turtlebox.ledger.auto_backup import BackupTrigger, automatic_backups


@pytest.fixture
def start(controller, monkeypatch):
    monkeypatch.setattr(backups, "AFTER_START_MS", 0)
    monkeypatch.setattr(backups, "OF_PLAY_MS", 20)
    started = []
    yield lambda: started.append(AutoBackup(controller)) or started[-1]
    for auto in started:
        auto.deleteLater()


def shelved(controller):
    return [(trigger, backup.orders) for trigger, backup in automatic_backups(controller.folder)][
        ::-1
    ]


def test_at_start_during_play_and_at_the_end_but_not_while_idle(qtbot, controller, start):
    auto = start()
    assert not shelved(controller)
    qtbot.waitSignal(auto.made).wait()
    with qtbot.assertNotEmitted(auto.made, wait=100):
        pass
    with qtbot.waitSignal(auto.made):
        buy(controller)
    with qtbot.waitSignal(auto.made):
        controller.orders.end_stream()
    assert shelved(controller) == [
        (BackupTrigger.START, 0),
        (BackupTrigger.PLAY, 1),
        (BackupTrigger.STREAM_END, 1),
    ]


def test_play_goes_on_during_a_backup_and_a_stream_end_is_not_lost(
    qtbot, controller, start, monkeypatch
):
    begun, go, back_up = threading.Event(), threading.Event(), automatic.back_up
    monkeypatch.setattr(
        automatic,
        "back_up",
        lambda *args, **more: (begun.set(), go.wait(5), back_up(*args, **more))[2],
    )
    start()
    qtbot.waitUntil(begun.is_set)
    buy(controller)
    controller.orders.end_stream()
    qtbot.wait(60)
    go.set()
    qtbot.waitUntil(lambda: (BackupTrigger.STREAM_END, 1) in shelved(controller))


def test_damage_found_by_a_backup_points_to_the_earlier_ones(qtbot, night, controller, start):
    alter(night, "DELETE FROM entries WHERE number = 5")
    with qtbot.waitSignal(controller.error_reported) as told:
        start()
    assert "damaged" in told.args[0]
    assert "Earlier backups" in told.args[0]


def test_a_failure_reaches_the_operator(qtbot, controller, start):
    controller.folder.backups.write_text("in the way")
    with qtbot.waitSignal(controller.error_reported) as told:
        start()
    assert "automatic backup failed" in told.args[0]
    assert "a file stands where a folder is needed" in told.args[0]
