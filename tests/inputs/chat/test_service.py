import sqlite3
from contextlib import closing

import pytest

from tests.inputs.chat.viewers import say, strip
from tests.inputs.http.client import until
from tests.support import bags, buy, buy_all, settle
from turtlebox.common.errors import NotNowError, StorageError
from turtlebox.control.controller import open_controller
from turtlebox.control.purchases import PurchaseRequest
from turtlebox.inputs.chat import service, wishes
from turtlebox.inputs.chat.service import ChatService
from turtlebox.inputs.chat.settings import ChatSettings, Viewer


@pytest.mark.parametrize("closed_cleanly", [True, False])
def test_a_message_acts_once_also_across_a_restart(qapp, folder, closed_cleanly):
    messages = list(enumerate(["join", "leave", "join", "wish red", "wish blue", "me"]))
    with open_controller(folder) as controller:
        controller.settings.update(ChatSettings, free_packs=3)
        chat = ChatService(controller)
        for id, text in messages:
            assert say(chat, text, id=str(id)) is not None
            assert say(chat, text, id=str(id)) is None
        if not closed_cleanly:
            chat._handled.clear()
        chat.close()
    with open_controller(folder) as controller, closing(ChatService(controller)) as chat:
        acted = [text for id, text in reversed(messages) if say(chat, text, id=str(id))]
        assert acted == ([] if closed_cleanly else ["me"])
        row = controller.ledger.row(controller.ledger.last_number)
        assert (row.number, row.status, row.wishes) == (2, "waiting", ("blue",))


def test_a_message_that_could_not_be_stored_can_be_sent_again(chat, controller, folder):
    controller.settings.update(ChatSettings, free_packs=3)
    controller.ledger.db.execute("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(folder.ledger, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageError):
            say(chat, "join", id="1")
    say(chat, "join", id="1")
    assert controller.ledger.last_number == 1


def test_wishes_wait_in_order_while_an_import_is_saved(chat, controller):
    buy(controller, viewer="test:小雨")
    buy_all(controller, [PurchaseRequest(buyer="a", packs=1)])
    assert controller.writer.busy
    say(chat, "wish red 1")
    say(chat, "wish blue")
    until(lambda: controller.ledger.order(1).wishes == ("blue",))
    assert controller.ledger.order(1).phrase == "1"


def test_a_postponed_message_that_fails_can_be_sent_again(chat, controller, monkeypatch):
    def full_disk(request):
        raise StorageError("full")

    errors = []
    controller.error_reported.connect(errors.append)
    controller.settings.update(ChatSettings, free_packs=3)
    buy_all(controller, [PurchaseRequest(buyer="a", packs=1)])
    with monkeypatch.context() as patch:
        patch.setattr(controller.sales, "buy", full_disk)
        say(chat, "join", id="1")
        assert until(lambda: errors) == ["full"]
    assert say(chat, "join", id="1") == "join"
    assert controller.ledger.last_number == 2


def test_blocking_during_an_import_happens_wholly_or_not_at_all(chat, controller):
    controller.settings.update(ChatSettings, free_packs=3)
    say(chat, "join", "queued")
    buy_all(controller, [PurchaseRequest(buyer="a", packs=1)])
    for name in ("joining", "polite"):
        say(chat, "join", name)
    with pytest.raises(NotNowError):
        chat.block(Viewer("test:queued", "queued"))
    chat.block(Viewer("test:joining", "joining"))
    until(lambda: controller.ledger.last_number > 2)
    assert [viewer.name for viewer in chat.settings.blocked] == ["joining"]
    assert [row.buyer for row in controller.queue.first(9)] == ["a", "queued", "polite"]


def test_one_viewer_cannot_fill_the_ledger(chat, controller, clock, monkeypatch):
    monkeypatch.setattr(service, "MAX_CHANGES", 5)
    monkeypatch.setattr(wishes, "MAX_ENTRIES", 9)
    buy(controller, viewer="test:小雨")
    for number in range(10):
        say(chat, f"number {number}")
    assert len(controller.ledger.order(1).entries) == 6
    clock.now += 60
    for _ in range(3):
        say(chat, "number 777")
    order = controller.ledger.order(1)
    assert (len(order.entries), order.phrase) == (7, "777")
    for number in range(4):
        say(chat, f"number {number}")
    assert len(controller.ledger.order(1).entries) == 9


def test_me_is_answered_with_the_place_or_the_haul_as_far_as_it_was_shown(chat, controller):
    buy(controller, "阿布", 2)
    buy(controller, "小雨")
    strip(controller)
    say(chat, "查询")
    say(chat, "查询", "nobody")
    (answer,) = strip(controller)
    assert answer.startswith("小雨: No. 2 in the queue, ")
    for colour in ("red", "blue"):
        bags(controller, colour)
    say(chat, "me", "阿布")
    assert strip(controller) == ["阿布: On stage now"]
    settle(controller)
    say(chat, "me", "阿布")
    assert strip(controller) == ["阿布: last haul 2, from 2 packs"]


def test_a_hidden_name_leaves_the_stage_at_once_and_text_never_reaches_it(chat, controller):
    controller.settings.update(ChatSettings, free_packs=3)
    for text in ("join", "wish red", "wish RUDE", "RUDE", "claim RUDE", "join RUDE", "me"):
        say(chat, text, "坏名字")
    scene = repr(controller.playback.scene)
    assert ("坏名字" in scene, "rude" in scene.lower()) == (True, False)
    (viewer,) = chat.viewers_on_stage()
    chat.hide_name(viewer.name)
    assert "坏名字" not in repr(controller.playback.scene)
    say(chat, "wish blue", "坏名字")
    assert strip(controller) == ["***: wish Blue"]
