import json
import socket
import struct
import subprocess
import sys
from contextlib import closing

from tests.inputs.http.client import HOST, serving, until
from tests.support import ROOT
from turtlebox.control.controller import open_controller
from turtlebox.inputs.chat.service import ChatService
from turtlebox.inputs.http.service import HttpService
from turtlebox.inputs.http.settings import HttpSettings, Role


def service(controller, port=None):
    return HttpService(controller, port, ChatService(controller))


def test_it_is_off_until_asked_for_and_saves_nothing(controller, folder):
    with closing(service(controller)) as remote:
        until(lambda: True)
        assert (remote.enabled, remote.port, folder.settings.exists()) == (False, None, False)


def test_importing_it_loads_no_server_and_no_keyboard_hook():
    code = (
        "import sys, turtlebox.inputs.http.service, turtlebox.inputs.hotkeys.service;"
        "print({'aiohttp', 'asyncio', 'pynput'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"


def test_listen_holds_for_one_run_and_tokens_for_good(qapp, folder):
    with open_controller(folder) as controller, serving(controller) as api:
        tokens = api.remote.tokens
    with open_controller(folder) as controller, closing(service(controller)) as remote:
        assert (remote.enabled, remote.tokens) == (False, tokens)
    assert len({*tokens}) == 2


def test_it_follows_its_settings(api, controller):
    port, follower = api.remote.port, api.follow()
    api.remote.switch(False)
    until(lambda: follower.ended)
    assert (api.remote.port, api.remote.clients) == (None, ())
    controller.settings.update(HttpSettings, enabled=True, port=port)
    assert (api.remote.port, api.call("/api/state").status) == (port, 200)


def test_a_port_in_use_is_reported_and_can_be_tried_again(controller):
    errors = []
    controller.error_reported.connect(errors.append)
    taken = socket.create_server((HOST, 0))
    port = taken.getsockname()[1]
    with closing(service(controller, port)) as remote:
        with taken:
            until(lambda: errors)
        assert f"port {port}: another program is using it" in errors[0]
        assert (remote.port, remote.problem) == (None, errors[0])
        remote.apply_settings()
        assert (remote.port, remote.problem) == (port, "")


def test_reset_connections_leave_it_listening(api):
    linger = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
    for _ in range(30):
        with api.connect() as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
    assert api.call("/api/state").status == 200


def test_a_new_token_cuts_off_only_those_with_the_old(api):
    old = api.remote.tokens
    overlay, bot = api.follow(token=old.overlay), api.follow()
    api.remote.renew(Role.OVERLAY)
    until(lambda: overlay.ended and len(api.remote.clients) == 1)
    assert not bot.ended
    assert api.call("/api/state", token=old.overlay).status == 401
    assert api.call("/api/state", token=api.remote.tokens.overlay).status == 200


def test_the_environment_overrides_the_token_and_is_not_saved(controller, folder, monkeypatch):
    monkeypatch.setenv("TURTLEBOX_TOKEN", "口令 given+")
    with serving(controller) as api:
        saved = json.loads(folder.settings.read_bytes())["remote"]["control_token"]
        assert api.call("/api/pause", token="口令 given+").status == 200
        assert api.call("/api/pause", token=saved).status == 401


def test_it_serves_even_if_tokens_cannot_be_saved(qapp, folder):
    folder.settings.write_text('{"format": 999}')
    with open_controller(folder) as controller, serving(controller) as api:
        assert "last only until" in api.remote.problem
        assert api.call("/api/pause").status == 200
