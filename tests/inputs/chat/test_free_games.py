from datetime import timedelta

import pytest

from tests.inputs.chat.viewers import say, strip
from tests.support import buy, settle, wait
from turtlebox.game.entries import Edit, now
from turtlebox.inputs.chat import free_games
from turtlebox.inputs.chat.settings import ChatSettings, Viewer


@pytest.fixture(autouse=True)
def _free_games(controller):
    controller.settings.update(ChatSettings, free_packs=3, free_queue_limit=2)


def queue(controller):
    return [row.buyer for row in controller.queue.first(10)]


def test_a_free_game_costs_and_ships_nothing_and_waits_behind_paid_orders(chat, controller):
    say(chat, "排队 红 88")
    assert strip(controller) == ["Thank you, 小雨! No. 1 in the queue"]
    buy(controller, "付费")
    row = controller.ledger.row(1)
    assert (row.packs, row.amount, row.ships, row.wishes) == (3, 0, False, ("red",))
    assert (controller.ledger.order(1).phrase, queue(controller)) == ("88", ["付费", "小雨"])


def test_one_waiting_game_a_viewer_up_to_the_limit(chat, controller):
    for name in ("a", "a", "b", "c"):
        say(chat, "join", name)
    assert queue(controller) == ["a", "b"]
    say(chat, "leave", "a", "impostor")
    say(chat, "leave", "b")
    say(chat, "join us later", "d")
    say(chat, "join", "c")
    assert queue(controller) == ["a", "c"]
    assert controller.playback.scene.voided == 0


def test_leave_never_takes_back_a_paid_order(chat, controller):
    buy(controller, "小雨", viewer="test:小雨")
    say(chat, "join")
    say(chat, "leave")
    assert (queue(controller), controller.ledger.last_number) == (["小雨"], 1)


def test_entries_can_be_closed_and_need_packs(chat, controller):
    say(chat, "hello")
    assert controller.playback.scene.audience.join_word == "join"
    chat.open_entries(False)
    say(chat, "join")
    assert controller.playback.scene.audience.join_word == ""
    chat.open_entries(True)
    controller.settings.update(ChatSettings, free_packs=0)
    say(chat, "join")
    assert queue(controller) == []


def test_the_cooldown_runs_from_the_end_of_a_game(chat, controller, monkeypatch):
    say(chat, "join")
    controller.play.unbox()
    strip(controller)
    say(chat, "join")
    assert strip(controller) == ["小雨: On stage now"]
    controller.play.skip()
    settle(controller)
    controller.orders.edit(1, Edit(buyer="改名", at=now() + timedelta(minutes=6)))
    monkeypatch.setattr(free_games, "now", lambda: now() + timedelta(minutes=7))
    say(chat, "join")
    assert (strip(controller), queue(controller)) == (["小雨: you can join again in 3 min"], [])
    monkeypatch.setattr(free_games, "now", lambda: now() + timedelta(minutes=10))
    say(chat, "join")
    assert queue(controller) == ["小雨"]


def test_a_blocked_viewer_loses_their_place_under_any_name(chat, controller):
    say(chat, "join", "rude", "v")
    chat.block(Viewer("test:v", "rude"))
    say(chat, "join", "polite", "v")
    assert queue(controller) == []
    chat.block(Viewer("test:v", "polite"), False)
    say(chat, "join", "polite", "v")
    assert queue(controller) == ["polite"]


def test_with_the_queue_on_auto_the_show_runs_itself(chat, controller):
    controller.settings.update(ChatSettings, free_packs=1)
    controller.auto.run_queue()
    for name in ("a", "\u3164", "\u202e"):
        say(chat, "join", name, f"id{ord(name)}")
        wait(controller, 12)
    assert [controller.ledger.row(n).status for n in (1, 2, 3)] == ["finished"] * 3
