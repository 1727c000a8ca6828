"""Each source over a real WebSocket, against a stand-in on loopback."""

import gc
import json
import logging
import re
import shutil
import ssl
import subprocess
import sys
from contextlib import closing
from itertools import pairwise, permutations

import pytest

from tests.inputs.chat.relay import ROOMS, Relay, frame
from tests.inputs.http.client import until
from tests.support import need
from turtlebox.common.errors import BadInputError
from turtlebox.inputs.chat import link
from turtlebox.inputs.chat.settings import ChatSettings
from turtlebox.inputs.chat.sources import SOURCES, State

NAME = "小龟🐢 a;b\\"
BAD_FRAMES = [
    b"\xff\x00",
    *("", "null", "[]", "{", "[" * 100_000, '"\\ud800"', "@", ":", "@a=b", "PRIVMSG", "PING"),
    '{"cmd":2,"data":[1]}',
    json.dumps({"cmd": 2, "data": [{}] * 17}),
    '{"cmd":8,"data":7}',
    '{"method":"WebcastChatMessage","content":"join"}',
    '{"method":"WebcastChatMessage","content":5,"user":{"id":1,"nickname":[]},"common":1}',
    '{"Type":1,"Data":"[]"}',
    '{"Type":1,"Data":"{\\"WebRoomId\\":\\"7001\\",\\"User\\":null}"}',
]


@pytest.fixture
def relay(monkeypatch):
    monkeypatch.setattr(link, "FIRST_PAUSE_SECONDS", 0.02)
    with closing(Relay()) as relay:
        yield relay


def connect(chat, relay, source):
    chat.connection.switch_on(source, ROOMS[source], relay.url)
    until(lambda: relay.connections)


def texts(chat):
    return [message.text for message in reversed(chat.recent)]


def hear(chat, relay, source, *frames):
    """The texts that come of `frames`."""
    chat.recent.clear()
    relay.send(*frames, frame(source, 9, "Last", "end", 9))
    until(lambda: "end" in texts(chat))
    return texts(chat)[:-1]


def reach(chat, state):
    until(lambda: chat.connection.state is state)
    return chat.connection.text


def test_it_is_off_until_switched_on(chat, folder):
    until(lambda: True)
    assert (chat.connection.text, chat.active) == ("Chat is off.", False)
    assert not folder.settings.exists()


@pytest.mark.parametrize("source", SOURCES)
def test_a_viewer_joins_and_wishes_through_bad_frames_a_drop_and_repeats(
    chat, controller, relay, source
):
    controller.settings.update(ChatSettings, free_packs=3)
    connect(chat, relay, source)
    viewer, id = 2**63 + 1, 2**63 + 10
    join, red, blue = (
        frame(source, viewer, NAME, text, id + n)
        for n, text in enumerate(("排队", "许愿 红", "wish blue 4821"))
    )
    too_large = frame(source, 5, "x" * link.MAX_FRAME, "join", 5)
    assert hear(chat, relay, source, *BAD_FRAMES, too_large, join, red) == ["排队", "许愿 红"]
    assert len(relay.connections) == 1
    relay.send(None)
    until(lambda: len(relay.connections) == 2)
    hear(chat, relay, source, blue, join, red)
    order = controller.ledger.order(1)
    assert (order.buyer, order.wishes, order.phrase) == (NAME, ("blue",), "4821")
    assert order.viewer.endswith(f":{viewer}")
    assert controller.ledger.last_number == 1
    assert chat.connection.text == f"Connected to {SOURCES[source].program}."


def test_blivechat_gets_the_code_and_an_answer_to_each_heartbeat(chat, relay):
    connect(chat, relay, "blivechat")
    lottery, sticker = (json.loads(frame("blivechat", 1, "a", "join", 1)) for _ in range(2))
    lottery["data"][6] = sticker["data"][13] = 1
    reply = frame("blivechat", 1, "a", "@主播 许愿 红", 2)
    beat = '{"cmd":0,"data":{}}'
    frames = (beat, json.dumps(lottery), json.dumps(sticker), reply, beat)
    assert hear(chat, relay, "blivechat", *frames) == ["许愿 红"]
    until(lambda: len(relay.received) == 3)
    assert list(map(json.loads, relay.received)) == [
        {"cmd": 1, "data": {"roomKey": {"type": 2, "value": ROOMS["blivechat"]}}},
        *[json.loads(beat)] * 2,
    ]


def test_a_wrong_code_is_not_tried_again_and_is_never_logged(chat, relay, caplog):
    caplog.set_level(logging.DEBUG)
    relay.on_connect = ['{"cmd":8,"data":{"type":3}}']
    connect(chat, relay, "blivechat")
    assert "Too many programs" in reach(chat, State.TOO_MANY_CONNECTIONS)
    relay.on_connect = ['{"cmd":8,"data":{"type":1,"msg":"bad"}}']
    assert reach(chat, State.WRONG_CODE).startswith("Wrong 身份码")
    until(lambda: not chat.connection._link._loop._thread.is_alive())
    relay.on_connect = []
    connect(chat, relay, "blivechat")
    reach(chat, State.CONNECTED)
    assert ROOMS["blivechat"] not in caplog.text


def test_douyinlive_is_pinged_and_stays_connected_while_the_room_is_offline(
    chat, relay, monkeypatch
):
    monkeypatch.setattr(link, "KEEP_ALIVE_SECONDS", 0.3)
    chat.connection.switch_on("douyinlive", " https://live.douyin.com/7001?from=share ", relay.url)
    status = '{"type":"system","event":"live_status","code":"ROOM_%s"}'
    relay.send(status % "OFFLINE", "pong")
    assert "room is offline" in reach(chat, State.ROOM_OFFLINE)
    until(lambda: "ping" in relay.received)
    relay.send(status % "ONLINE")
    reach(chat, State.CONNECTED)
    assert [path for _, path in relay.connections] == ["/ws/7001"]


def test_viewers_whom_douyin_gives_one_id_are_not_taken_for_one_person(chat, relay):
    connect(chat, relay, "douyinlive")
    relay.send(frame("douyinlive", 111111, "用***", "排队", 1))
    assert "hides who the viewers are" in reach(chat, State.ANONYMOUS_ROOM)
    assert texts(chat) == []


def test_barrage_grab_is_read_for_one_room_and_its_namesake_is_recognised(chat, relay):
    source = "douyin-barrage-grab"
    connect(chat, relay, source)
    assert hear(chat, relay, source, frame(source, 1, "a", "hi", 1).replace("7001", "7002")) == []
    relay.send(json.dumps({"Type": 9, "Data": '{"WebRoomId":7001}'}))
    reach(chat, State.ROOM_OFFLINE)
    relay.send('{"Type":3,"Data":{"Content":"hi"}}')
    assert "another program" in reach(chat, State.OTHER_BARRAGE_GRAB)


def test_twitch_is_joined_answered_and_followed_to_a_new_link(chat, relay):
    connect(chat, relay, "twitch")
    until(lambda: len(relay.received) == 3)
    capabilities = "CAP REQ :twitch.tv/tags twitch.tv/commands"
    greeting = rf"{capabilities}\r\nNICK justinfan\d+\r\nJOIN #pond\r\n"
    assert re.fullmatch(greeting, "".join(relay.received))
    assert chat.connection.state is State.CONNECTING
    own, shared = (
        frame("twitch", 1, "", text, 1).replace("@", f"@source-room-id={room};", 1)
        for text, room in (("own :-)", 1000), ("shared", 2000))
    )
    forged = frame("twitch", 1, "a", "x\u2028PING :forged", 2)
    heard = hear(chat, relay, "twitch", f"PING :tmi.twitch.tv\r\n{own}{shared}{forged}")
    assert heard == ["own :-)", "x\u2028PING :forged"]
    assert chat.recent[-1].viewer.name == "v1"
    relay.send(":tmi.twitch.tv RECONNECT\r\n")
    until(lambda: len(relay.connections) == 2 and len(relay.received) == 7)
    assert relay.received[3] == "PONG :tmi.twitch.tv\r\n"


def status(code):
    return json.dumps({"type": "system", "event": "live_status", "code": code})


@pytest.mark.parametrize(
    ("code", "words"),
    [
        *((code, "offline") for code in ("ROOM_OFFLINE", "ROOM_ENDED", "ACCOUNT_OFFLINE_NO_ROOM")),
        *((code, "cannot tell") for code in ("ROOM_STATUS_UNKNOWN", "SOMETHING_NEW")),
    ],
)
def test_douyinlive_waits_on_the_same_link(chat, relay, code, words):
    connect(chat, relay, "douyinlive")
    relay.send(status(code))
    until(lambda: words in chat.connection.text)
    relay.send(status("ROOM_ONLINE"))
    reach(chat, State.CONNECTED)
    assert len(relay.connections) == 1


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("ROOM_NOT_FOUND", "does not know this room"),
        ("ROOM_CHECK_FAILED", "Wait a few minutes"),
        (400, "does not know this room"),
        (401, "API key"),
    ],
)
def test_douyinlives_refusals_are_explained_and_not_tried_again(
    chat, relay, qtbot, caplog, answer, words
):
    caplog.set_level(logging.INFO, "turtlebox")
    if isinstance(answer, int):
        relay.refusal = answer
    else:
        relay.on_connect = [status(answer), None]
    connect(chat, relay, "douyinlive")
    until(lambda: words in chat.connection.text)
    qtbot.wait(200)
    assert len(relay.connections) == 1
    assert chat.connection.state.name in caplog.text


@pytest.mark.parametrize(("sent", "room"), [("my.name_1",) * 2, ("未知",) * 2, ("", "未知")])
def test_the_room_that_is_arriving_is_offered(chat, relay, sent, room):
    source = "douyin-barrage-grab"
    message = frame(source, 1, "a", "hi", 1).replace("7001", sent)
    connect(chat, relay, source)
    relay.on_connect = [message]
    relay.send(message)
    assert room in reach(chat, State.OTHER_ROOM)
    chat.connection.take_other_room()
    until(lambda: texts(chat) == ["hi"])
    assert chat.settings.room == room


def test_another_room_is_not_offered_once_her_own_is_heard(chat, relay):
    source = "douyin-barrage-grab"
    connect(chat, relay, source)
    hear(chat, relay, source)
    states = []
    chat.connection.changed.connect(lambda: states.append(chat.connection.state))
    hear(chat, relay, source, frame(source, 1, "a", "hi", 1).replace("7001", "7002"))
    assert states == []


@pytest.mark.parametrize("fields", [14, 16])
def test_an_old_blivechat_is_told_to_update(chat, relay, fields):
    old = json.loads(frame("blivechat", 1, "a", "hi", 1))
    connect(chat, relay, "blivechat")
    relay.send(json.dumps(old | {"data": old["data"][:fields]}))
    assert "Update blivechat" in reach(chat, State.NO_VIEWER_IDS)


@pytest.mark.parametrize(("chosen", "running"), list(permutations(list(SOURCES)[:3], 2)))
def test_another_relay_at_the_address_is_noticed(chat, relay, chosen, running):
    connect(chat, relay, chosen)
    relay.send(frame(running, 1, "a", "hi", 1))
    reach(chat, State.WRONG_PROGRAM)


def test_a_reply_on_twitch_is_read_without_its_addressee(chat, relay):
    connect(chat, relay, "twitch")
    assert hear(chat, relay, "twitch", frame("twitch", 1, "a", "@Host wish red", 1)) == ["wish red"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the system's store cannot be lent")
# Both event loops end before TLS has said its last goodbye.
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_secure_link_needs_a_certificate_that_the_system_trusts(chat, tmp_path, monkeypatch):
    need(shutil.which("openssl"), "openssl")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    words = "req -x509 -newkey rsa:2048 -nodes -subj /CN=relay -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", *words.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    with closing(Relay(tls=tls)) as relay:
        chat.connection.switch_on("twitch", "pond", relay.url)
        reach(chat, State.UNREACHABLE)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert hear(chat, relay, "twitch") == []
        chat.connection.switch_off()
    gc.collect()


def test_a_relay_that_is_not_running_is_named_and_found_once_it_starts(chat, relay):
    relay.close()
    chat.connection.switch_on("blivechat", "CODE", relay.url)
    assert reach(chat, State.UNREACHABLE).startswith("blivechat is not running")
    with closing(Relay(relay.port)):
        reach(chat, State.CONNECTED)
        chat.connection.switch_on("blivechat", "CODE", f"{relay.url}/not-a-relay")
        assert "is not blivechat" in reach(chat, State.WRONG_PROGRAM)


def test_a_link_that_keeps_dropping_is_retried_with_growing_pauses(chat, relay):
    relay.on_connect = [None]
    connect(chat, relay, "douyinlive")
    until(lambda: len(relay.connections) > 4)
    pauses = [later - sooner for (sooner, _), (later, _) in pairwise(relay.connections[:5])]
    assert all(pause >= 0.019 * 2**n for n, pause in enumerate(pauses))
    assert reach(chat, State.DROPPED) == "The link dropped. Trying again."


def test_a_bug_while_reading_is_reported_and_the_link_comes_back(chat, relay, monkeypatch, qtbot):
    with qtbot.capture_exceptions() as reported, monkeypatch.context() as patch:
        patch.setattr(SOURCES["douyinlive"], "read", lambda self, frame: 1 / 0)
        connect(chat, relay, "douyinlive")
        relay.send("{}")
        until(lambda: reported and len(relay.connections) == 2)
    assert reported[0][0] is ZeroDivisionError
    assert hear(chat, relay, "douyinlive") == []


@pytest.mark.parametrize(
    ("room", "url"),
    [("Ab1", ""), ("Ａｂ１", "ws://127.0.0.1:1088/ws/"), ("", "ws://127.0.0.1:1088/ws/Ab1")],
)
def test_douyinlives_room_is_put_into_its_address(room, url):
    assert SOURCES["douyinlive"](room, url).url == "ws://127.0.0.1:1088/ws/Ab1"


def test_a_flood_waits_for_the_window_and_loses_nothing(chat, relay, monkeypatch):
    monkeypatch.setattr(link, "_MAX_UNHANDLED", 10)
    votes = []
    chat.voted.connect(lambda viewer, tile: votes.append((viewer, tile)))
    connect(chat, relay, "twitch")
    waiting = []
    chat.voted.connect(lambda: waiting.append(len(chat.connection._link._dispatcher._waiting)))
    hear(chat, relay, "twitch", "".join(frame("twitch", n, "a", "7", n) for n in range(10, 310)))
    assert votes == [(f"twitch:{n}", 7) for n in range(10, 310)]
    assert max(waiting) <= 10


def test_switching_off_keeps_the_room_and_takes_the_invitation_off_the_stage(
    chat, controller, relay
):
    connect(chat, relay, "douyinlive")
    reach(chat, State.CONNECTED)
    assert controller.playback.scene.audience.upcoming.words == ("over", "under")
    chat.connection.switch_off()
    assert controller.playback.scene.audience.upcoming is None
    assert (chat.settings.chosen_source, chat.settings.room) == ("douyinlive", "7001")


@pytest.mark.parametrize(
    ("source", "room", "url", "cause"),
    [
        ("blivechat", " ", "ws://127.0.0.1:1", "Enter your 身份码"),
        ("twitch", "a\r\nPRIVMSG x", "ws://127.0.0.1:1", "Enter the room"),
        ("douyin-barrage-grab", "", "ws://127.0.0.1:1", "Enter the room"),
        *(("douyinlive", "1", url, "must look like") for url in ("127.0.0.1", "ws://[", "ws://:x")),
    ],
)
def test_a_bad_room_or_address_is_explained_typed_or_stored(
    chat, controller, source, room, url, cause
):
    with pytest.raises(BadInputError, match=cause):
        chat.connection.switch_on(source, room, url)
    assert chat.settings == ChatSettings()
    controller.settings.update(ChatSettings, source=source, room=room, url=url)
    assert cause in chat.connection.text
