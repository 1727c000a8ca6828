import threading

from PySide6.QtWidgets import QWidget

from tests.support import buy
from turtlebox.control.live_query import LiveQuery


def count(ledger, _progress):
    return ledger.last_number


def test_a_burst_of_changes_is_one_more_run(controller, qtbot):
    answers = []
    live = LiveQuery(controller, controller, answers.append, interval_ms=1)
    live.watch(count)
    for _ in range(5):
        buy(controller)
    qtbot.waitUntil(lambda: len(answers) == 2)
    qtbot.wait(30)
    assert answers == [0, 5]


def test_a_hidden_widget_is_brought_up_to_date_when_shown(controller, qtbot):
    answers, page = [], QWidget()
    LiveQuery(controller, page, answers.append, interval_ms=1).watch(count)
    buy(controller)
    qtbot.waitUntil(lambda: answers == [0])
    qtbot.wait(30)
    assert answers == [0]
    page.show()
    qtbot.waitUntil(lambda: answers == [0, 1])


def test_a_slow_query_never_sees_a_turtle_drawn_after_it_began(controller, qtbot):
    answers, drawn = [], threading.Event()

    def slow(ledger, _progress):
        drawn.wait(10)
        return ledger.order(1).draws

    buy(controller)
    LiveQuery(controller, controller, answers.append, when=lambda _: False).watch(slow)
    controller.play.fill()
    drawn.set()
    qtbot.waitUntil(lambda: answers == [[]])
