import socket
import time

from tests.inputs.http.client import Answer, meanwhile, serving, until
from tests.support import buy, settle, wait
from turtlebox.control.settings import Preferences
from turtlebox.inputs.chat.settings import ChatSettings
from turtlebox.inputs.http import guard, routes


def test_the_routes_play_as_the_buttons_do(api, controller):
    assert api.call("/api/unbox").status == 409
    buy(controller, packs=12)
    buy(controller, "阿白")
    assert api.call("/api/next").json["order"]["opened"] == 0
    assert api.call("/api/unbox", body=b"").status == 200
    assert controller.writer.order.state.opened == 1
    api.call("/api/fill")
    assert controller.writer.order.state.opened == 9
    for route, cause in {"next": "still has packs", "undo": "cannot be undone"}.items():
        answer = api.call(f"/api/{route}")
        assert (answer.status, cause in answer.error) == (409, True)
    assert api.call("/api/skip").json["order"]["finished"]
    assert api.call("/api/unbox").status == 409
    assert api.call("/api/next").json["order"]["buyer"] == "阿白"


def test_skip_answers_with_the_result_however_long_the_order(api, controller):
    buy(controller, packs=1200)
    controller.play.unbox()
    assert api.call("/api/skip").json["order"]["finished"]


def test_auto_and_pause_do_not_toggle(api, controller):
    buy(controller)
    paces = [api.call(f"/api/{route}").json["pace"] for route in ("auto", "auto", "pause", "pause")]
    assert paces == ["auto", "auto", "by_hand", "by_hand"]


def test_real_bags_take_colours_and_no_stray_simulated_draw(api, controller):
    controller.settings.update(Preferences, real_bags=True)
    buy(controller)
    controller.play.next()
    for route in ("unbox", "fill", "auto", "skip"):
        assert api.call(f"/api/{route}").status == 409
    assert api.call("/api/turtle").status == 400
    assert api.call("/api/turtle", {"colour": "mauve"}).status == 400
    api.call("/api/turtle", {"colour": "红"})
    api.call("/api/turtle", body={"colour": "blue"})
    assert controller.writer.order.draws == ["red", "blue"]
    assert api.call("/api/undo").json["table"] == ["red", *[None] * 8]


def test_the_state_waits_for_the_bag_to_open(api, controller):
    buy(controller, amount=98765)
    answer = api.call("/api/unbox").json
    for state in (answer, api.state()):
        assert (state["table"][0], state["order"]["turtles"]) == (None, {})
    wait(controller, 0.5)
    shown = api.call("/api/state")
    assert shown.json["table"][0] == controller.writer.order.draws[0]
    assert controller.writer.order.purchase.seed.encode() not in shown.body
    assert b"amount" not in shown.body


def test_masked_names_are_masked_here_too(api, controller):
    controller.settings.update(Preferences, mask_names=True)
    buy(controller, "小玥龟")
    buy(controller, "阿白白")
    controller.play.unbox()
    settle(controller)
    state = api.state()
    assert (state["order"]["buyer"], state["queue"][0]["buyer"]) == ("小*龟", "阿*白")


def test_a_press_that_the_client_gave_up_on_is_not_played(api, controller):
    buy(controller)
    # Nothing turns the event loop meanwhile, as when the app is busy.
    connection = api.send("/api/unbox")
    time.sleep(0.05)
    connection.shutdown(socket.SHUT_WR)
    assert connection.recv(1) == b""
    assert Answer.read(api.send("/nothing")).status == 404  # The server has caught up.
    api.call("/api/unbox")
    assert controller.writer.order.state.opened == 1


def test_a_press_that_waited_too_long_is_refused_and_not_played_late(api, controller, monkeypatch):
    buy(controller)
    with monkeypatch.context() as patch:
        patch.setattr(routes, "TIMEOUT_SECONDS", 0.02)
        answer = Answer.read(api.send("/api/unbox"))
    assert (answer.status, "Nothing was done" in answer.error) == (503, True)
    assert api.state()["order"] is None


def test_a_slow_press_that_has_begun_is_answered_as_done(api, controller, monkeypatch):
    buy(controller)
    monkeypatch.setattr(routes, "TIMEOUT_SECONDS", 0.25)
    controller.changed.connect(lambda change: time.sleep(0.3 * len(change.committed)))
    assert api.call("/api/unbox").status == 200


def test_closing_refuses_what_waits(api, controller):
    buy(controller)
    connection = api.send("/api/unbox")
    Answer.read(api.send("/nothing"))
    api.remote.close()
    assert meanwhile(Answer.read, connection).status == 503
    until(lambda: True)
    assert controller.writer.order is None


def test_the_state_says_when_the_stage_has_caught_up(api, controller):
    buy(controller)
    controller.play.fill()
    assert api.state()["settled"] is False
    settle(controller)
    assert api.state()["settled"] is True


def test_a_bots_chat_message_takes_a_relays_path_and_acts_once(api, controller):
    controller.settings.update(ChatSettings, free_packs=2)
    viewer = {"viewer": 7, "name": "小雨"}
    sent = [("排队", "a"), ("许愿 红", "b"), ("wish blue", ""), ("许愿 红", "b"), ("hello", "c")]
    answers = [api.call("/api/chat", body=viewer | {"text": text, "id": id}) for text, id in sent]
    assert [each.json["command"] for each in answers] == ["join", "wish", "wish", None, None]
    row = controller.ledger.row(1)
    assert (row.buyer, row.viewer, row.wishes) == ("小雨", "api:7", ("blue",))
    assert "“text” is missing" in api.call("/api/chat", viewer).error
    overlay = api.remote.tokens.overlay
    assert api.call("/api/chat", viewer | {"text": "me"}, token=overlay).status == 401


def test_a_flood_of_chat_leaves_the_buttons_their_own_limit(controller, monkeypatch):
    monkeypatch.setattr(guard, "MAX_CHAT_MESSAGES", 1)
    monkeypatch.setattr(guard, "MAX_ACTIONS", 1)
    with serving(controller) as api:
        api.remote._server._guard._clock = lambda: 0
        message = {"viewer": "a", "name": "a", "text": "hi"}
        statuses = [api.call("/api/chat", message).status for _ in range(2)]
        assert [*statuses, api.call("/api/pause").status] == [200, 429, 200]
