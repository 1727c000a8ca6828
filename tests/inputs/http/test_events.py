import json
import socket
import threading
from contextlib import closing

from tests.inputs.http.client import HOST, Follower, until
from tests.support import SAMPLES, bags, buy, settle, wait
from turtlebox.control.settings import SalesSettings
from turtlebox.game.awards import AwardKind
from turtlebox.game.rules import Deal, Prize, Rules
from turtlebox.inputs.http import event_clients
from turtlebox.inputs.http.guard import Guard

DRAWS = ["red", "blue", "blue", "green", "pink", "white", "cyan"]


def play(controller):
    """An order of real bags with every kind of event."""
    buy(controller, packs=2, lucky="red")
    buy(controller, "阿白", 5)
    controller.play.next()
    bags(controller, "brown")
    settle(controller)
    controller.play.undo()
    controller.sales.top_up(1, 1)
    while not controller.writer.order.over:
        bags(controller, DRAWS[len(controller.writer.order.draws)])
        settle(controller)


def holds(found, promised):
    """Whether `found` has all that was promised. It may have more keys."""
    if isinstance(promised, dict) and isinstance(found, dict):
        return all(key in found and holds(found[key], value) for key, value in promised.items())
    if isinstance(promised, list) and isinstance(found, list):
        return len(found) == len(promised) and all(map(holds, found, promised))
    return found == promised


def without_states(follower):
    return [[name, keys] for name, keys in follower.events[:] if name != "state"]


def test_events_and_state_keep_their_promised_form(api, controller, monkeypatch):
    monkeypatch.setattr("turtlebox.control.purchases.new_seed", lambda: "00" * 32)
    promised = json.loads((SAMPLES / "http-1.json").read_bytes())
    follower = api.follow()
    play(controller)
    until(lambda: follower.named("finished") and follower.events[-1][0] == "state")
    assert holds(without_states(follower), promised["events"])
    assert holds(follower.events[-1][1], promised["state"])
    assert follower.events[-1][1] == api.state()


def test_deals_prizes_outs_and_loose_turtles_are_told(api, controller):
    rules = Rules(
        table="none",
        deals=(Deal(packs=2, free_packs=1, wishes=2, minimum=5),),
        prizes=(Prize(name="贴纸", award=AwardKind.PAIR),),
    )
    controller.settings.update(SalesSettings, rules=rules)
    empty = api.state()
    assert [empty[key] for key in ("outs", "loose", "luckiest", "wait")] == [[], [], [], 0]
    follower = api.follow()
    buy(controller, packs=2, lucky="red,blue")
    assert api.state()["queue"][0]["wishes"] == ["red", "blue"]
    assert api.state()["wait"] > 0
    controller.play.next()
    for colour in ("green", "green", "pink", "white"):
        bags(controller, colour)
    settle(controller)
    state = api.state()
    assert (state["has_table"], state["table"]) == (False, [None] * 9)
    assert (state["loose"], state["order"]["prizes"]) == (["pink", "white"], {"贴纸": 1})
    (out,) = state["outs"]
    assert out == {"kind": "alive", "colours": ["red", "blue", "pink", "white"], "chance": 0.4}
    bags(controller, "cyan")
    settle(controller)
    (finished,) = until(lambda: follower.named("finished"))
    assert finished["prizes"] == {"贴纸": 1}
    assert follower.named("entered")[0]["wishes"] == ["red", "blue"]
    assert [keys["kind"] for keys in follower.named("award")] == ["free", "pair", "minimum"]
    assert [keys["name"] for keys in follower.named("prize")] == ["贴纸"]
    controller.sales.gift_one_pack(1)
    controller.play.next()
    state = api.state()
    assert (state["order"]["continues"], state["order"]["earlier_turtles"]) == (1, 5)
    assert state["loose"] == ["pink", "white", "cyan"]


def test_the_present_state_comes_first_and_then_each_change(api, controller):
    api.state()
    buy(controller)
    follower = api.follow(token=api.remote.tokens.overlay)
    assert (follower.events[0][0], follower.events[0][1]["waiting"]) == ("state", 1)
    for _ in range(30):
        buy(controller)
    until(lambda: follower.events[-1][1]["waiting"] == 31)
    assert len(follower.events) == 2


def test_a_client_that_joins_while_a_state_is_on_its_way_gets_that_state(
    api, controller, monkeypatch
):
    api.state()
    arrived, published = threading.Event(), threading.Event()

    def hold_the_server(guard, request):
        arrived.set()
        published.wait(20)

    monkeypatch.setattr(Guard, "check_source", hold_the_server)
    connection = api.send("/api/events")
    assert arrived.wait(20)
    buy(controller)
    api.remote._server.feed.flush()
    published.set()
    with closing(Follower(connection)) as follower:
        assert follower.events[0][1]["waiting"] == 1


def test_nothing_is_told_before_the_stage_shows_it(api, controller):
    buy(controller, packs=9)
    follower = api.follow()
    controller.play.fill()
    until(lambda: follower.named("state")[-1]["order"])
    assert without_states(follower) == []
    wait(controller, 0.5)
    until(lambda: follower.named("state")[-1]["table"][0])
    assert [keys["colour"] for keys in follower.named("opened")] == controller.writer.order.draws[
        :1
    ]


def test_a_skip_tells_every_opening_and_award_once_to_those_who_want_them(api, controller):
    buy(controller, packs=1500, lucky="red")
    bot, overlay = api.follow(), api.follow({"skipped": "false"})
    controller.play.unbox()
    wait(controller, 0.5)
    controller.play.skip()
    until(lambda: overlay.named("finished") and bot.events[-2:][0][0] == "finished")
    assert [keys["colour"] for keys in bot.named("opened")] == controller.writer.order.draws
    assert [keys["skipped"] for keys in bot.named("opened")[:2]] == [False, True]
    assert sum(keys["packs"] for keys in bot.named("award")) == controller.writer.order.state.bonus
    assert [name for name, _ in without_states(overlay)] == ["opened", "finished"]
    assert len(api.remote.clients) == 2


def test_a_replay_is_marked(api, controller):
    play(controller)
    follower = api.follow()
    controller.replay(1)
    wait(controller, 4)
    until(lambda: follower.named("award") and follower.named("state")[-1]["replay"])
    assert {keys["replay"] for _, keys in without_states(follower)} == {True}
    assert not api.call("/api/pause").json["replay"]


def stop_reading(api):
    with socket.socket() as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        connection.connect((HOST, api.remote.port))
        request = f"GET /api/events?token={api.remote.tokens.overlay} HTTP/1.1\r\nHost: {HOST}"
        connection.sendall(f"{request}\r\n\r\n".encode())
        return connection.dup()


def test_a_client_that_stops_reading_is_dropped_and_others_go_on(api, controller, monkeypatch):
    monkeypatch.setattr(event_clients, "STALL_SECONDS", 0.5)
    buy(controller, packs=1000)
    healthy = api.follow({"skipped": "false"})
    with stop_reading(api):
        until(lambda: len(api.remote.clients) == 2)
        controller.play.unbox()
        controller.play.skip()
        until(lambda: len(api.remote.clients) == 1)
    api.remote.send_test()
    assert until(lambda: healthy.named("test")) == [{}]


def test_a_client_that_falls_far_behind_is_dropped(api, controller, monkeypatch):
    monkeypatch.setattr(event_clients, "STALL_SECONDS", 1000)
    monkeypatch.setattr(event_clients, "MAX_BEHIND", 5)
    buy(controller, packs=1000)
    with stop_reading(api):
        until(lambda: api.remote.clients)
        controller.play.unbox()
        controller.play.skip()
        api.state()
        api.remote.send_test()
        assert until(lambda: not api.remote.clients)


def test_silence_is_broken_by_comments(api, monkeypatch):
    monkeypatch.setattr(event_clients, "HEARTBEAT_SECONDS", 0.01)
    follower = api.follow()
    until(lambda: follower.comments > 1)
    assert len(follower.events) == 1


def test_clients_are_limited_and_one_that_leaves_makes_room(api, monkeypatch):
    monkeypatch.setattr(event_clients, "MAX_CLIENTS", 1)
    first = api.follow()
    assert api.call("/api/events").status == 429
    first.close()
    until(lambda: not api.remote.clients)
    assert api.follow().events
