"""Real playback, into a PulseAudio server that the test starts and records."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

from tests.stage.audio.test_sound_files import samples_of
from tests.stage.processes import running, wait_until
from tests.support import need
from turtlebox.stage.audio.sounds import takes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses PulseAudio")

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
SINK = ["module-null-sink", "rate=48000", "norewinds=1"]


@pytest.fixture
def env(tmp_path_factory):
    """Points every audio client at a socket of our own, whose path has to be short."""
    home = str(tmp_path_factory.mktemp("pulse"))
    homes = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"], home)
    return os.environ | homes | {"PULSE_SERVER": f"unix:{home}/socket"}


@pytest.fixture
def pactl(env):
    need(shutil.which("pulseaudio") and shutil.which("parec"), "pulseaudio and pulseaudio-utils")

    def pactl(*args):
        return subprocess.run(["pactl", *args], env=env, capture_output=True, text=True)

    socket = f"module-native-protocol-unix auth-anonymous=1 socket={env['HOME']}/socket"
    server = ["pulseaudio", "-n", "--use-pid-file=no", "--exit-idle-time=-1", "-L", socket]
    with running(server, env, stderr=subprocess.DEVNULL) as pactl.server:
        wait_until(lambda: pactl("info").returncode == 0)
        yield pactl


@pytest.fixture
def player(env):
    with running(
        [sys.executable, "-m", "tests.stage.audio.listen"], env, text=True, **PIPES
    ) as player:
        yield player


def step(player, **settings):
    print(json.dumps(settings), file=player.stdin, flush=True)
    return json.loads(player.stdout.readline())


def peaks(env, player, sinks, **settings):
    """The loudest sample on each sink during a step, as a share of the file's own."""
    record = ["parec", "--format=s16le", "--rate=48000", "--channels=1", "--latency-msec=20", "-d"]
    files = [Path(env["HOME"], sink) for sink in sinks]
    with ExitStack() as stack:
        for file in files:
            out = stack.enter_context(file.open("wb"))
            stack.enter_context(running([*record, f"{file.name}.monitor"], env, stdout=out))
        wait_until(lambda: all(file.stat().st_size for file in files))
        assert set(step(player, **settings)) >= set(sinks)
    full = np.abs(samples_of(takes()["land"][0])).max()
    return [np.abs(np.fromfile(file, "<i2")).max() / full for file in files]


def test_sound_follows_the_volume_and_a_device_that_comes_and_goes(env, pactl, player):
    def near(*shares):
        return pytest.approx(shares, abs=0.05)

    pactl("load-module", *SINK, "sink_name=speakers")
    cable = pactl("load-module", *SINK, "sink_name=cable").stdout.strip()
    pactl("set-default-sink", "speakers")
    both = ["speakers", "cable"]
    assert peaks(env, player, both, volume=100) == near(1, 0)
    assert peaks(env, player, both, volume=50, output="cable") == near(0, 0.25)
    pactl("unload-module", cable)
    assert peaks(env, player, ["speakers"]) == near(0.25)
    pactl("load-module", *SINK, "sink_name=cable")
    assert peaks(env, player, both) == near(0, 0.25)
    pactl.server.kill()  # Silence from here on, even if another device is chosen.
    step(player)
    step(player, output="speakers")
    assert player.communicate(timeout=30) == ("", "")
    assert player.returncode == 0


def test_without_an_audio_server_there_is_silence_and_no_complaint(player):
    assert step(player) == []
    assert player.communicate(timeout=30) == ("", "")
    assert player.returncode == 0
