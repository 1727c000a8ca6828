import json
import shutil
from contextlib import closing

import pytest

from tests.files.orders.files import take
from tests.files.orders.test_matching import accept, row, shop, unpaid, waiting
from tests.support import SAMPLES, buy
from turtlebox.cli.main import main
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.control.controller import open_controller
from turtlebox.files.receipt import receipt_of
from turtlebox.game.draws import draw, seal_of
from turtlebox.game.entries import Reseal
from turtlebox.inputs.chat.reader import ChatMessage
from turtlebox.inputs.chat.service import ChatService
from turtlebox.ledger import todo
from turtlebox.ledger.auto_backup import automatic_backups
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.check import check_ledger
from turtlebox.ledger.restore import plan_restore, restore
from turtlebox.ledger.standings import void_count
from turtlebox.ledger.store import Ledger


@pytest.fixture
def saved(qapp, folder, tmp_path):
    """A backup with #1, which waits."""
    with open_controller(folder) as controller:
        buy(controller, "First", 30, phrase="888")
    return back_up(folder, tmp_path / "saved.zip").path


def sell(folder, *buyers, **more):
    with open_controller(folder) as controller:
        return [buy(controller, buyer, **more) for buyer in buyers]


def stored(folder, number):
    with Ledger.read(folder) as ledger:
        return ledger.order(number)


def voided(folder):
    with Ledger.read(folder) as ledger:
        return void_count(ledger)


def test_dropped_orders_are_listed_before_and_after(folder, saved, capsys):
    sell(folder, "小玥", "阿杰")
    assert main(["ledger", "restore", str(saved), "--dry-run"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "2 orders are not in the backup:",
        "#2  小玥  10 packs  ¥19.90  Waiting",
        "#3  阿杰  10 packs  ¥19.90  Waiting",
    ]
    assert stored(folder, 3).buyer == "阿杰"
    assert main(["ledger", "restore", str(saved), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["dropped"] == [2, 3]


def test_an_order_that_loses_a_refund_is_listed(folder, saved):
    with open_controller(folder) as controller:
        controller.orders.refund(1, reason="", amount=100, ships=True, void=False)
    assert plan_restore(folder, saved).losses.changed == [1]


@pytest.mark.parametrize(
    "then",
    [
        lambda folder: None,
        lambda folder: folder.ledger.unlink(),
        lambda folder: folder.ledger.write_bytes(b"ruined" * 999),
        lambda folder: folder.mark.unlink(),
    ],
)
def test_no_number_of_an_order_or_a_parcel_is_given_out_twice(folder, saved, then):
    dropped = sell(folder, "小玥", "阿杰")
    then(folder)
    assert restore(folder, saved).losses.numbers == [2, 3]
    restore(folder, saved)
    (next_one,) = sell(folder, "Next")
    assert next_one.number == 4
    assert next_one.parcel > max(each.parcel for each in dropped)
    assert check_ledger(folder).lines() == []
    with pytest.raises(BadInputError, match="no order #2"):
        sell(folder, "小玥", continues=2)


def test_an_older_ledger_that_is_copied_in_by_hand_goes_on_with_the_numbers(folder, saved):
    older = folder.ledger.read_bytes()
    sell(folder, "小玥")
    folder.ledger.write_bytes(older)
    assert sell(folder, "Next")[0].number == 3


def test_a_backup_from_before_parcels_gives_no_parcel_number_to_another_buyer(folder, saved):
    given = [1, *(each.parcel for each in sell(folder, "甲", "乙"))]
    restore(folder, SAMPLES / "backup-1.zip")
    with Ledger.read(folder) as ledger:
        assert not {each.parcel for each in ledger.rows()} & set(given)
    assert check_ledger(folder).lines() == []


def test_the_same_old_backup_keeps_its_parcel_numbers(qapp, folder):
    parcels = []
    for _ in range(2):
        restore(folder, SAMPLES / "backup-2.zip")
        with Ledger.read(folder) as ledger:
            parcels.append([each.parcel for each in ledger.rows()])
    assert parcels[0] == parcels[1]


def test_a_seed_that_was_read_after_a_void_is_useless(folder, saved):
    with open_controller(folder) as controller:
        controller.orders.refund(1, reason="", amount=0, ships=False, void=True)
    seen = stored(folder, 1).revealed_seed
    restore(folder, saved)
    order = stored(folder, 1)
    assert order.seal != seal_of(seen)
    assert order.phrase == ""
    assert isinstance(order.entries[-1], Reseal)
    order.finish()
    assert order.draws != [draw(order.rules, seen, "", pack) for pack in range(len(order.draws))]
    assert seal_of(receipt_of(order)["seed"]) == order.seal


def test_waiting_orders_get_a_new_seal_on_another_computer_too(folder, saved, tmp_path):
    restore(new := DataFolder(tmp_path / "new"), saved)
    assert stored(new, 1).seal != stored(folder, 1).seal


def test_a_second_restore_keeps_the_marks_of_the_first(folder, saved):
    sell(folder, "小玥")
    with open_controller(folder) as controller:
        controller.play.fill()
    seals = set()
    for times in (1, 2, 3):
        restore(folder, saved)
        order = stored(folder, 1)
        seals.add(order.seal)
        assert sum(isinstance(entry, Reseal) for entry in order.entries) == len(seals) == times
        assert order.lost_in_restore == 9
        assert voided(folder) == 1
    assert check_ledger(folder).lines() == []


def test_choosing_between_two_hauls_leaves_a_mark(folder, saved, tmp_path):
    def play():
        with open_controller(folder) as controller:
            controller.play.unbox()
            controller.play.skip()
        return stored(folder, 1).state.opened

    first = play()
    finished = back_up(folder, tmp_path / "finished.zip").path
    restore(folder, saved)
    second = play()
    restore(folder, finished)
    assert stored(folder, 1).lost_in_restore == max(first, second)


def test_only_sealed_paid_orders_count_as_voided_and_only_while_dropped(folder, saved):
    sell(folder, "小玥", "阿杰")
    sell(folder, "Viewer", free_game=True)
    restore(folder, saved)
    assert voided(folder) == 2
    restore(folder, automatic_backups(folder)[0][1].path)
    assert voided(folder) == 0
    assert check_ledger(folder).orders == 4


def test_another_order_with_the_same_number_is_dropped_and_not_marked(folder, saved, tmp_path):
    with open_controller(other := DataFolder(tmp_path / "other")) as controller:
        buy(controller)
        controller.play.fill()
    assert restore(other, shutil.copy(saved, tmp_path / "copy.zip")).losses.numbers == [1]
    assert stored(other, 1).lost_in_restore == 0


@pytest.fixture
def from_shop(qapp, folder, tmp_path):
    """A backup with #1 from the shop, on stage, and #2, which she typed."""
    with open_controller(folder) as controller:
        take(controller, shop(row(1, "甲")))
        buy(controller, "乙", 5)
        controller.play.next()
    return back_up(folder, tmp_path / "saved.zip").path


@pytest.mark.parametrize("answered", [False, True])
def test_an_order_that_the_shop_has_refunded_since_is_held(folder, from_shop, answered):
    with open_controller(folder) as controller:
        take(controller, shop(row(1, "甲", refund="退款成功")))
        if answered:
            controller.orders.refund(1, reason="", amount=1990, ships=False, void=True)
    restore(folder, from_shop)
    with open_controller(folder) as controller:
        with pytest.raises(NotNowError, match="refunded"):
            controller.orders.hold(1, False)
        controller.play.unbox()
        assert controller.ledger.on_stage == 2
    assert check_ledger(folder).lines() == []


def test_a_refund_that_the_backup_has_answered_is_not_asked_again(folder, from_shop, tmp_path):
    with open_controller(folder) as controller:
        take(controller, shop(row(1, "甲", refund="退款成功")))
        controller.orders.keep_despite_shop(1)
    restore(folder, back_up(folder, tmp_path / "later.zip").path)
    assert not stored(folder, 1).held


def test_paid_rows_that_wait_in_to_do_outlast_a_restore(folder, from_shop):
    with open_controller(folder) as controller:
        take(controller, shop(row(2, "乙", 5), row(3, "丙", 0, amount="9")))
        before = waiting(controller)
    restore(folder, from_shop)
    with open_controller(folder) as controller:
        assert len(before) == 2
        assert waiting(controller) == before
        accept(controller)
        assert unpaid(controller) == []


def test_undoing_a_restore_does_not_ask_about_a_row_that_is_an_order(folder, from_shop):
    with open_controller(folder) as controller:
        take(controller, shop(row(2, "乙", 5)))
        back_up(folder, from_shop)
        accept(controller)
    restore(folder, from_shop)
    restore(folder, automatic_backups(folder)[0][1].path)
    with open_controller(folder) as controller:
        assert waiting(controller) == []


def test_a_dropped_order_leaves_no_question_and_its_row_is_imported_again(folder, from_shop):
    with open_controller(folder) as controller:
        take(controller, shop(row(3, "丙", 20), row(4, "丁", 20)))
        take(controller, latest := shop(row(3, "丙", 20), row(4, "丁", 20, refund="退款成功")))
    assert "Import the shop's latest file again" in restore(folder, from_shop).advice[0]
    with open_controller(folder) as controller:
        assert todo.count(controller.ledger) == 0
        take(controller, latest)
        assert [(each.number, each.buyer) for each in controller.ledger.rows()][2:] == [(5, "丙")]


def test_a_lucky_number_from_chat_does_not_reach_the_new_seal(folder, saved):
    with open_controller(folder) as controller, closing(ChatService(controller)) as chat:
        chat.receive(ChatMessage.of("api", "1", "First", "wish red 4821"))
    restore(folder, back_up(folder, saved).path)
    with open_controller(folder) as controller, closing(ChatService(controller)) as chat:
        chat.wishes.accept(chat.wishes.suggestions[0])
    assert stored(folder, 1).wishes == ("red",)
    assert stored(folder, 1).phrase == ""
