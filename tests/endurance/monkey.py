"""Random clicks and keys in every window: python -m tests.endurance.monkey [STEPS [SEED]]"""

import faulthandler
import os
import random
import sys
import tempfile
import traceback
from collections import Counter

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, QUrl, Slot
from PySide6.QtGui import QDesktopServices, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)

from tests.support import CASES, Clock, turtlebox
from turtlebox.app.assembly import open_app
from turtlebox.common.disk import DataFolder
from turtlebox.common.text import tr
from turtlebox.stage.view import StageView

CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QTabBar,
    StageView,
)
KEYS = """F5 F5 F5 F5 F6 F7 F8 F9 F9 F1 F2 F3 F10 Shift+F1 Ctrl+N Ctrl+N Ctrl+N Ctrl+U Ctrl+L Ctrl+F
    Ctrl+= Ctrl+1 Ctrl+1 Ctrl+1 Ctrl+2 Ctrl+3 Ctrl+4 Ctrl+5 Space A Backspace
    Return Return Escape Tab Down Up 1 2 3 0 ="""
LINES = [
    "小玥🐢",
    "مرحبا",
    "小雨 12 红",
    "小雨 5",
    "阿布 蓝色 红 10包",
    "Ann 0包",
    "454",
    "A 1\nB 2",
]
# These can connect to a chat platform or to OBS, so they are disabled before any press.
CONNECTING = ("Connection", "ObsSection")
STUCK_SECONDS = 30
WORDS = ["Ann", "<b>x</b>", "=1+1", "5", "19.9", "-1", "1e9", "{0}", "%s'", " ", "x" * 70]


class Outside(QObject):
    """Keeps the monkey inside the app: no file manager opens, and no file is chosen."""

    def __init__(self):
        super().__init__()
        for scheme in ("file", "http", "https"):
            QDesktopServices.setUrlHandler(scheme, self, "ignore")
        self.timer = QTimer(interval=50)
        self.timer.timeout.connect(self.cancel)
        self.timer.start()

    @Slot(QUrl)
    def ignore(self, url):
        pass

    def cancel(self):
        """Ends whatever waits in an event loop of its own: a file dialog, or Qt's own menus."""
        if self.thread().loopLevel():
            waiting = QApplication.activePopupWidget() or QApplication.activeModalWidget()
            if waiting:
                waiting.close()


class Monkey:
    def __init__(self, console, chance):
        self.console = console
        self.chance = chance
        self.visited = Counter()

    def window(self):
        dialogs = [each for each in self.console.findChildren(QDialog) if each.isVisible()]
        on_top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        return on_top or self.chance.choice([self.console, *dialogs * 3])

    def keep_offline(self):
        for each in self.console.findChildren(QWidget):
            if type(each).__name__ in CONNECTING:
                each.setEnabled(False)

    def step(self):
        self.keep_offline()
        window, roll = self.window(), self.chance.random()
        self.visited[type(window).__name__] += 1
        window.activateWindow()
        if isinstance(window, QDialog) and roll < 0.04:
            window.reject()
        elif window is self.console and roll < 0.05:
            self.choose_from_a_menu()
        elif window is self.console and roll < 0.1:
            self.console.show_page("live")
            self.console.buy.setFocus()
            for field in (self.console.buy.phrase, self.console.buy.price):
                field.clear()  # Or one stray word there would refuse every later purchase.
            self.console.buy.buyer.setText(self.chance.choice(WORDS + LINES))
            QTest.keyClick(self.console.buy.buyer, Qt.Key.Key_Return)
        elif window is self.console and roll < 0.11:
            self.console.ledger.search.setText(self.chance.choice(["小", "#1", "Ann", "", "", ""]))
        elif window is self.console and roll < 0.2:
            self.console.ledger.search.clear()
            QTest.keyClick(window.focusWidget() or window, Qt.Key.Key_F5)
        elif roll < 0.6:
            self.click(window)
        elif roll < 0.65:
            QTest.keyClicks(window.focusWidget() or window, self.chance.choice(WORDS))
        else:
            combo = QKeySequence(self.chance.choice(KEYS.split()))[0]
            QTest.keyClick(window.focusWidget() or window, combo.key(), combo.keyboardModifiers())

    def choose_from_a_menu(self):
        item = self.chance.choice(self.console.menu.actions())
        if item.text() != tr("Quit"):
            QApplication.clipboard().setText((CASES / "order-files/typed.csv").read_text("utf-8"))
            item.trigger()

    def click(self, window):
        found = [
            w for w in window.findChildren(QWidget) if isinstance(w, CONTROLS) and w.isVisible()
        ]
        found = [each for each in found if each.window() is window]
        target = self.chance.choice(found) if found and not isinstance(window, QMenu) else window
        place = QPoint(*(self.chance.randrange(max(side, 1)) for side in target.size().toTuple()))
        button = self.chance.choice([Qt.MouseButton.LeftButton] * 9 + [Qt.MouseButton.RightButton])
        press = self.chance.choice([QTest.mouseClick] * 9 + [QTest.mouseDClick])
        press(window.windowHandle(), button, pos=target.mapTo(window, place))


def refuse_connections(event, _):
    """An audit hook: whatever the monkey presses, this process reaches no server."""
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise ConnectionRefusedError


def main(steps=10_000, seed=1):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    sys.addaudithook(refuse_connections)
    qt, errors = QApplication([]), []
    sys.excepthook = lambda *fault: errors.append("".join(traceback.format_exception(*fault)))
    with tempfile.TemporaryDirectory() as scratch:
        outside = Outside()
        with open_app(qt, DataFolder.choose(scratch), clock=Clock()) as console:
            controller, monkey = console.services.controller, Monkey(console, random.Random(seed))
            for _ in range(steps):
                faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
                monkey.step()
                controller.clock.now += monkey.chance.expovariate(5)
                controller.tick()
                qt.processEvents()
                qt.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            orders, packs = next(
                controller.ledger.query("SELECT count(*), sum(opened) FROM orders")
            )
        faulthandler.cancel_dump_traceback_later()
        outside.timer.stop()
        check = turtlebox("--data", scratch, "ledger", "check")
    print(*dict.fromkeys(errors), sep="\n", end="")
    print(f"{steps} clicks and keys in {len(monkey.visited)} kinds of window", dict(monkey.visited))
    print(f"{orders} orders, {packs} packs opened; {len(errors)} errors (target: 0)")
    print(check.stdout, check.stderr, sep="", end="")
    return bool(errors or check.returncode)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
