import json
import logging
import socket

import pytest

from tests.inputs.http.client import HOST, Answer, meanwhile
from tests.support import buy
from turtlebox.inputs.http import guard

ACTIONS = ["buy", "unbox", "fill", "auto", "pause", "next", "turtle", "undo", "skip"]
READINGS = ["/api/state", "/api/events", "/overlay", "/overlay/turtle"]


def test_every_route_wants_a_token(api):
    for path in [*READINGS, *(f"/api/{action}" for action in ACTIONS)]:
        for token in ("", "wrong", "龟", api.remote.tokens.control[:-1]):
            answer = api.call(path, token=token)
            assert (answer.status, "token" in answer.error) == (401, True), path


def test_the_token_may_be_a_bearer(api):
    bearer = {"Authorization": f"bearer {api.remote.tokens.control}"}
    assert api.call("/api/pause", token="", headers=bearer).status == 200


def test_the_overlays_token_reads_and_cannot_act(api, controller):
    buy(controller)
    token = api.remote.tokens.overlay
    assert api.call("/api/state", token=token).status == 200
    for action in ACTIONS:
        answer = api.call(f"/api/{action}", {"buyer": "a", "packs": 1}, token=token)
        assert (answer.status, "can only read" in answer.error) == (401, True)
    assert (controller.writer.order, controller.ledger.last_number) == (None, 1)


def test_a_foreign_host_or_origin_is_refused(api):
    port = api.remote.port
    for name, value in [
        ("Host", f"example.invalid:{port}"),
        ("Host", f"localhost.example.invalid:{port}"),
        ("Host", f"{HOST}:{port + 1}"),
        ("Origin", "https://example.invalid"),
        ("Origin", f"http://{HOST}:{port + 1}"),
        ("Origin", "http://localhost"),
        ("Origin", "null"),
    ]:
        for path in ("/api/pause", "/overlay/words.js"):
            answer = api.call(path, headers={name: value})
            assert (answer.status, name in answer.error) == (403, True), value
    own = {"Host": f"LOCALHOST:{port}", "Origin": f"http://localhost:{port}"}
    assert api.call("/api/pause", headers=own).status == 200


def test_it_listens_on_loopback_only(api):
    assert api.remote._server._socket.getsockname()[0] == "127.0.0.1"


def test_looking_at_an_address_does_not_act(api, controller):
    buy(controller)
    assert api.call("/api/unbox", method="HEAD").status == 405
    assert api.call("/api/unbox", headers={"Sec-Purpose": "prefetch;prerender"}).status == 400
    assert controller.writer.order is None


def test_only_the_overlays_own_files_are_served(api):
    assert api.call("/overlay/words.js", token="").status == 200
    for path in ("/", "/api/unknown", "/overlay/../console.qss", "/overlay/index.html"):
        answer = api.call(path)
        assert (answer.status, answer.error) == (404, "There is no such route.")


def test_a_body_may_have_16_kib_and_no_more(api, controller):
    body = json.dumps({"buyer": "a", "packs": 1}).encode().ljust(16 * 1024)
    assert api.call("/api/buy", body=body).status == 200
    assert api.call("/api/buy", body=body + b" ").status == 413
    chunked = b"%x\r\n%s \r\n0\r\n\r\n" % (len(body) + 1, body)
    answer = api.call("/api/buy", body=chunked, headers={"Transfer-Encoding": "chunked"})
    assert (answer.status, "16 KiB" in answer.error) == (413, True)
    assert api.call("/api/buy", body=b"", headers={"Content-Length": 10**9}).status == 413
    assert controller.ledger.last_number == 1


def test_malformed_calls_are_refused_in_json(api, controller):
    buy(controller)
    bodies = [
        b"{",
        b"[]",
        b"a=1",
        b'{"a":"\xd0\xa1\xab"}',
        b'{"a":"\\ud800"}',
        b'{"a":' + b"[" * 9999,
    ]
    for body in bodies:
        answer = api.call("/api/unbox", body=body)
        assert (answer.status, "JSON object" in answer.error) == (400, True), body[:20]
    assert "UTF-8" in api.call("/api/buy", "buyer=%D0%A1%AB%68&packs=1").error
    assert "twice" in api.call("/api/buy", "buyer=a&packs=1&packs=2").error
    assert (controller.writer.order, controller.ledger.last_number) == (None, 1)


def test_a_body_that_never_ends_is_refused(api, monkeypatch):
    monkeypatch.setattr(guard, "BODY_SECONDS", 0.02)
    answer = api.call("/api/pause", body=b"{", headers={"Content-Length": 2})
    assert (answer.status, answer.error) == (400, "The body did not arrive whole.")


def test_a_client_that_asks_before_its_body_is_told_to_go_on(api):
    headers = {"Expect": "100-continue", "Content-Length": 2}
    connection = api.send("/api/pause", body=b"", headers=headers)
    assert connection.recv(25, socket.MSG_WAITALL) == b"HTTP/1.1 100 Continue\r\n\r\n"
    connection.sendall(b"{}")
    assert meanwhile(Answer.read, connection).status == 200


@pytest.mark.parametrize(
    ("query", "status"), [("buyer=a b", 400), ("a" * 17_000, 413)], ids=["space", "long"]
)
def test_no_token_is_logged_or_quoted_back(api, caplog, capfd, query, status):
    token = api.remote.tokens.control
    with caplog.at_level(logging.DEBUG):
        api.state()
        answer = api.call("/api/buy", f"token={token}&{query}")
    assert answer.status == status
    assert token not in answer.error + caplog.text + "".join(capfd.readouterr())


def test_200_actions_a_second_are_taken(api, controller, clock):
    api.remote._server._guard._clock = clock
    assert api.call("/api/pause", token="wrong").status == 401  # Strangers use up nothing.
    assert {api.call("/api/pause").status for _ in range(200)} == {200}
    clock.now += 0.99
    answer = api.buy()
    assert (answer.status, answer.headers["Retry-After"]) == (429, "1")
    assert api.state()["waiting"] == 0
    clock.now += 0.02
    assert api.buy().status == 200
