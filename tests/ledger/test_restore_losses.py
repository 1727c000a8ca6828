import shutil

from tests.support import buy
from turtlebox.common.disk import DataFolder
from turtlebox.control.controller import open_controller
from turtlebox.ledger.restore_losses import record_restore_losses
from turtlebox.ledger.store import Ledger


def test_the_record_outlasts_a_second_restore_of_the_same_backup(qapp, folder, tmp_path):
    with open_controller(folder) as controller:
        buy(controller, packs=30), buy(controller)
        controller.play.unbox()
    copies = [DataFolder(shutil.copytree(folder.path, tmp_path / name)) for name in "ab"]
    with open_controller(folder) as controller:
        controller.play.fill()
    for replaced, restored in zip([folder, copies[0]], copies, strict=True):
        with Ledger.read(replaced) as old, Ledger.open(restored) as new:
            assert record_restore_losses(new, old) == [1]
            assert (new.order(1).lost_in_restore, new.order(2).lost_in_restore) == (8, 0)


def test_another_order_with_the_same_number_is_not_marked(controller, tmp_path):
    buy(controller)
    controller.play.fill()
    with open_controller(DataFolder(tmp_path / "other")) as other:
        buy(other)
        assert record_restore_losses(other.ledger, controller.ledger) == []
