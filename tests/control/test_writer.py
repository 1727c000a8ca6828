import sqlite3

import pytest

from tests.support import Clock, bags, buy, settle
from turtlebox import GridHandler
from turtlebox.common.errors import NotNowError, StorageError
from turtlebox.control.controller import open_controller
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.rules import Deal, Rules
from turtlebox.inputs.http.state import state_of
from turtlebox.ledger.check import check_ledger
from turtlebox.stage.settings import StageSettings


@pytest.fixture
def table():
    return GridHandler.instance()


@pytest.fixture
def controller(qapp, folder, table):
    with open_controller(folder, table, Clock()) as controller:
        yield controller


@pytest.fixture
def changes(controller):
    heard = []
    controller.changed.connect(heard.append)
    return heard


def test_the_live_table_dispatches_and_makes_every_check(controller, table, monkeypatch):
    methods = {"dispatch", "find_colour", "find_pair", "find_lines", "find_family", "is_empty"}
    called = set()
    for name in methods:

        def spy(*values, name=name, real=getattr(table, name)):  # noqa: B008
            called.add(name)
            return real(*values)

        monkeypatch.setitem(vars(table), name, spy)
    buy(controller, packs=2, lucky="blue")
    bags(controller, "red", "red")
    assert called == methods


@pytest.mark.parametrize("cells", [[None] * 9, ["pink"] * 9])
def test_nothing_done_to_the_live_table_reaches_the_ledger(controller, folder, table, cells):
    buy(controller, packs=3)
    bags(controller, "red")
    table.load(cells)
    bags(controller, "blue", "red")
    assert controller.ledger.row(1).awards == {"pair": 1}
    assert table.cells == (None, "blue", *[None] * 7)
    assert check_ledger(folder).problems == []


def test_a_failed_commit_puts_the_live_table_back(controller, table, monkeypatch):
    def fail(_):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    buy(controller)
    bags(controller, "red")
    monkeypatch.setattr(controller.ledger, "update", fail)
    with pytest.raises(StorageError):
        bags(controller, "blue")
    assert table.cells == ("red", *[None] * 8)
    assert controller.writer.order.draws == ["red"]


def test_a_stray_colour_cannot_unseal_an_order(controller):
    buy(controller)
    seal = controller.ledger.order(1).seal
    with pytest.raises(NotNowError, match="simulated"):
        controller.play.turtle("red")
    assert controller.ledger.order(1).seal == seal


def test_a_real_bag_order_goes_on_with_real_bags_off(controller):
    buy(controller)
    bags(controller, "red")
    controller.orders.hold(1)
    controller.orders.hold(1, held=False)
    assert controller.play.real_bags
    controller.play.turtle("blue")
    assert controller.writer.order.draws == ["red", "blue"]


def test_free_packs_count_before_the_first_bag(controller):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(10, free_packs=1),)))
    controller.settings.update(Preferences, real_bags=True)
    buy(controller, packs=9)
    controller.play.next()
    controller.sales.top_up(1, 1)
    order = state_of(controller.playback.scene, controller.auto.mode, StageSettings())["order"]
    assert order["packs_left"] == 11
    assert order["bonus"] == 1
    bags(controller, "red")
    settle(controller)
    assert controller.playback.shown_order.state.to_open == 10


def test_a_finish_is_announced_once_when_it_is_shown(controller, changes):
    buy(controller, packs=1)
    controller.play.unbox()
    assert changes[-1].committed == [1]
    assert not any(change.finished for change in changes)
    settle(controller)
    controller.orders.refund(1, reason="", amount=1, ships=True, void=False)
    assert [row.number for change in changes for row in change.finished] == [1]


def test_next_announces_a_finish_that_it_jumps_over(controller, changes):
    buy(controller, packs=1)
    controller.play.unbox()
    controller.play.next()
    assert [row.number for row in changes[-1].finished] == [1]
    assert changes[-1].left_stage == 1


def test_a_change_names_its_setting_or_its_stream(controller, changes):
    controller.settings.update(Preferences, speed=2.0)
    assert changes[-1].settings.speed == 2.0
    assert not changes[-1].ledger
    buy(controller)
    controller.orders.end_stream()
    assert [change.stream_ended for change in changes if change.stream_ended] == [1]
