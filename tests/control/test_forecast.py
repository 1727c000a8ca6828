import pytest
from PySide6.QtCore import QObject

from turtlebox.control.forecast import Forecast, Question, wait_for_odds_like
from turtlebox.control.scene import TypicalHaul
from turtlebox.control.task_runner import Task
from turtlebox.game.awards import Rewards
from turtlebox.game.entries import Purchase, TopUp
from turtlebox.game.order import Order
from turtlebox.game.rules import CLASSIC, Rules


def order(lucky=None, packs=10, rules=CLASSIC):
    purchase = Purchase(
        buyer="A",
        packs=packs,
        wishes=(lucky,) if lucky else (),
        amount=0,
        currency="CNY",
        seed="5a" * 32,
        stream=1,
    )
    return Order(1, rules, purchase)


@pytest.fixture
def forecast(qapp):
    forecast = Forecast()
    yield forecast
    forecast.close()
    Task.stop_all()


def test_typical_hauls_come_later_and_all_together(qtbot, forecast):
    seen = []
    forecast.changed.connect(lambda: seen.append(forecast.typical(CLASSIC, (1, 10))))
    assert forecast.typical(CLASSIC, (1, 10)) == ()
    qtbot.waitUntil(lambda: len(seen) == 2, timeout=30_000)
    assert seen == [(), (TypicalHaul(1, 1, 1, 2), TypicalHaul(10, 14, 18, 30))]


def test_wishes_of_equal_chance_share_an_answer(qtbot, forecast):
    with qtbot.waitSignal(forecast.changed, timeout=30_000):
        assert forecast.odds_like(order("red")) is None
    assert forecast.odds_like(order("blue")).share_below(26) == pytest.approx(0.885, abs=0.01)
    assert forecast.odds_like(order()) is None
    assert forecast.odds_like(order("red", rules=Rules(rewards=Rewards(line=3)))) is None


def test_an_order_topped_up_in_play_is_like_no_simulated_one(forecast):
    topped_up = order("red", packs=9)
    topped_up.add(TopUp(packs=1, amount=0))
    assert wait_for_odds_like(topped_up).percentile(50) == 18
    topped_up.unbox()
    topped_up.add(TopUp(packs=1, amount=0))
    assert wait_for_odds_like(topped_up) is None


def test_rules_that_never_end_are_tried_once(qtbot, forecast):
    endless = Rules(rewards=Rewards(pair=2))
    with qtbot.waitSignal(forecast.changed, timeout=30_000):
        forecast.typical(endless, (10,))
    with qtbot.assertNotEmitted(forecast.changed, wait=100):
        assert forecast.typical(endless, (10,)) == ()


def test_many_questions_keep_one_thread_and_a_bounded_queue(forecast):
    before = len(Task._running)
    for packs in range(1, 500):
        forecast.odds_like(order(packs=packs))
    assert len(Task._running) == before + 1
    assert len(forecast._for_stage) <= 64


def test_the_stage_and_the_editor_share_their_answers(qtbot, forecast):
    with qtbot.waitSignal(forecast.changed, timeout=30_000):
        forecast.typical(CLASSIC, (10,))
    assert forecast.answer(Question(CLASSIC, ("red",), 10, 50_000)).typical == (14, 18, 30)


def test_the_stage_does_not_wait_for_a_long_simulation(qtbot, forecast):
    editor, long = QObject(), Question(CLASSIC, (), 10, 100_000_000)
    forecast.ask(editor, [long])
    with qtbot.waitSignal(forecast.changed, timeout=30_000):
        forecast.typical(CLASSIC, (1,))
    assert forecast.is_answering(editor)
    forecast.ask(editor, [])
    qtbot.waitUntil(lambda: not Task._running)
    assert forecast.answer(long) is None
