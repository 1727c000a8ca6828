"""Output through pipes."""

import os
import subprocess
import sys

from tests.support import ROOT, buy

LIST = [sys.executable, "-m", "turtlebox", "orders", "list"]


def test_code_page_936_keeps_the_yuan_sign_and_chinese_names(controller):
    buy(controller, "小玥🐢")
    env = os.environ | {"PYTHONIOENCODING": "cp936"}
    said = subprocess.check_output(LIST, cwd=ROOT, env=env).decode("cp936")
    assert "小玥?" in said
    assert "￥19.90" in said


def test_a_closed_pipe_ends_a_command_quietly(controller):
    buy(controller)
    with subprocess.Popen(LIST, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)
