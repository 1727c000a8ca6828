"""Fills a real disk in the middle of an order.

It needs a small file system of its own. On Linux:

    unshare -rm sh -c 'mount -t tmpfs -o size=4m none /mnt &&
        python -m tests.endurance.full_disk /mnt'
"""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from tests.support import Clock, buy, turtlebox, wait
from turtlebox.app.assembly import open_app
from turtlebox.app.error_log import logging_errors
from turtlebox.common.disk import DataFolder
from turtlebox.control.play import AutoMode
from turtlebox.ledger.restore import restore


def fill(ballast):
    with suppress(OSError), ballast.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def main(disk):
    assert shutil.disk_usage(disk).total <= 64 << 20, "this fills the disk: give it a small one"
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    qt, folder, ballast = QApplication([]), DataFolder(disk / "data"), disk / "ballast"
    with (
        open_app(qt, folder, clock=Clock()) as console,
        logging_errors(console.services.controller),
    ):
        controller = console.services.controller
        buy(controller, packs=200)
        controller.auto.run_order()
        wait(controller, 5)
        fill(ballast)
        wait(controller, 60)
        message, stopped = console.notice.text(), controller.writer.order.state
        assert controller.auto.mode is AutoMode.BY_HAND
        assert "disk is full" in message
        console.buy.buyer.setText("Ann")
        for press in (console.play.unbox, console.play.buttons["fill"], console.buy.buy_button):
            press.click()
        assert controller.playback.shown_order.state == controller.writer.order.state == stopped
        assert console.buy.buyer.text() == "Ann"
        console.close()
    fill(ballast)  # Closing the app has freed the space of its WAL.
    with TemporaryDirectory() as other_disk:
        backup = turtlebox("--data", folder.path, "ledger", "backup", Path(other_disk, "b.zip"))
        assert (backup.returncode, backup.stderr) == (0, "")
        restored = DataFolder(Path(other_disk, "data"))
        assert restore(restored, Path(other_disk, "b.zip")).backup.orders == 1
        for spool in (other_disk, disk):
            export = ("orders", "export", disk / "orders.xlsx")
            env = os.environ | {"TMPDIR": str(spool)}
            refusal = turtlebox("--data", restored.path, *export, env=env).stderr
            assert (refusal.count("\n"), "disk is full" in refusal) == (1, True), refusal
    ballast.unlink()
    with open_app(qt, folder) as console:
        controller = console.services.controller
        assert (controller.playback.shown_order.state, controller.ledger.last_number) == (
            stopped,
            1,
        )
        controller.play.skip()
    assert turtlebox("--data", folder.path, "ledger", "check").returncode == 0
    print(f"Stopped after pack {stopped.opened}: {message}")
    print("A backup to another disk worked, and an export to the full one was refused in one line")
    print("With space again, the order resumed there and finished, and the check passed")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
