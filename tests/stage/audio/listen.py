"""Run by test_speaker.py in a process of its own, since Qt connects to an audio server only once.

Each line of input is a step, and is answered with the devices that the show then knows.
"""

import json
import sys

from PySide6.QtCore import QCoreApplication, QEventLoop, QTimer

from turtlebox.common.disk import DataFolder
from turtlebox.control.controller import open_controller
from turtlebox.stage.audio.sounds import AudioSettings, Sounds

app = QCoreApplication()


def run_for(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


with open_controller(DataFolder.choose()) as controller:
    sounds = Sounds(controller)
    for line in sys.stdin:
        controller.settings.update(AudioSettings, **json.loads(line))
        run_for(250)
        sounds.play("land", 0)
        run_for(450)
        print(json.dumps(sorted(sounds.outputs())), flush=True)
    sounds.close()
