import pytest
from msgspec.structs import replace

from turtlebox.control.forecast import Forecast, Question, Simulator
from turtlebox.control.scene import TypicalHaul
from turtlebox.control.task import Task
from turtlebox.game.awards import Rewards
from turtlebox.game.rules import CLASSIC, Rules


@pytest.fixture
def forecast(qapp):
    Simulator._cache.clear()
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


def test_luck_is_only_for_a_haul_above_the_median(qtbot, forecast):
    with qtbot.waitSignal(forecast.changed, timeout=30_000):
        assert forecast.luck(CLASSIC, 10, "red", 26) is None
    assert forecast.luck(CLASSIC, 10, "red", 18) is None
    assert forecast.luck(CLASSIC, 10, "red", 19) > 0.5
    assert forecast.luck(CLASSIC, 10, "blue", 26) == pytest.approx(0.885, abs=0.01)
    assert forecast.luck(CLASSIC, 10, "red", 500) == 0.999
    assert forecast.luck(CLASSIC, 10, None, 26) is None
    assert forecast.luck(replace(CLASSIC, rewards=Rewards(line=3)), 10, "red", 26) is None


def test_rules_that_never_end_are_tried_once(qtbot, forecast):
    endless = Rules(rewards=Rewards(pair=2))
    with qtbot.waitSignal(forecast.changed, timeout=30_000):
        forecast.typical(endless, (10,))
    with qtbot.assertNotEmitted(forecast.changed, wait=100):
        assert forecast.typical(endless, (10,)) == ()


def test_many_questions_keep_one_thread_and_a_bounded_queue(forecast):
    before = len(Task._running)
    for packs in range(1, 500):
        forecast.luck(CLASSIC, packs, None, 1)
    assert len(Task._running) == before + 1
    assert len(forecast._simulator.waiting) <= 64


def test_the_stage_and_the_dialogs_share_their_answers(qtbot, forecast):
    with qtbot.waitSignal(forecast.changed, timeout=30_000):
        forecast.typical(CLASSIC, (10,))
    assert Simulator().answer(Question(CLASSIC, "red", 10, 50_000)).typical == (14, 18, 30)
