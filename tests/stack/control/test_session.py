import threading
from functools import partial

import pytest

from tests.stack.games import PLENTY, heard, let_pass, lose, win, wins, worst_tile
from tests.stack.sessions import await_hint, close_sessions, open_session  # noqa: F401
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.stack.control import session as session_module
from turtlebox.stack.control.session import WIN_SECONDS, HelpStatus
from turtlebox.stack.rules.levels import LevelResult, PowerUp, Setup, Win
from turtlebox.stack.rules.solver import solve


@pytest.fixture
def session(qapp, folder):
    return open_session(folder, 5)


def failed_hint(qtbot, session):
    with qtbot.waitSignal(session.said) as said:
        session.use(PowerUp.HINT)
    return said.args[0]


def take_six_different(session):
    for _ in range(6):
        session.take(worst_tile(session.game.position))


@pytest.mark.parametrize("level", [1, 2, 4])
def test_winning_a_level_deals_the_very_next(session, level):
    session.start(Setup.of_level(level))
    win(session)
    let_pass(session, WIN_SECONDS - 1)
    assert session.game.position.won
    let_pass(session, 30)
    assert session.game.deal.setup == Setup.of_level(level + 1)
    assert (session.game.moves, session.seconds) == ([], 0)


def test_the_game_still_takes_input_after_the_last_win(session):
    session.start(Setup.of_level(20))
    win(session)
    let_pass(session, WIN_SECONDS + 1)
    assert session.game.deal.setup.level == 20
    session.call(1)
    assert len(session.game.position.tray) == 1


def test_retry_keeps_the_deal_and_restores_the_helps_and_next_does_not_skip_a_level(session):
    dealt = session.game.deal
    session.use(PowerUp.SHUFFLE)
    lose(session)
    session.retry()
    assert session.game.position.colours == tuple(tile.colour for tile in dealt.tiles)
    assert session.game.power_ups_left(PowerUp.SHUFFLE) == 1
    session.next()
    assert session.game.deal.setup == dealt.setup
    assert session.game.deal.tiles != dealt.tiles


def test_a_refused_deal_leaves_the_game_alone(session):
    game = session.game
    with pytest.raises(BadInputError):
        session.start(Setup(4, 31))
    assert session.game is game


def test_the_timer_runs_from_the_first_move_only_while_stack_is_on_and_stops_at_the_end(session):
    let_pass(session, 7)
    assert session.seconds == 0
    session.call(1)
    let_pass(session, 3)
    session.set_active(False)
    position = session.game.position
    let_pass(session, 60)
    session.set_active(True)
    let_pass(session, 2)
    assert session.game.position is position
    lose(session)
    let_pass(session, 9)
    assert session.seconds == pytest.approx(5)


def test_a_win_waits_while_the_other_game_is_on(session):
    win(session)
    session.set_active(False)
    sounds = heard(session.sounded)
    let_pass(session, 60)
    assert session.game.position.won
    assert not sounds


def test_only_a_quicker_win_replaces_the_best(session):
    for seed, pause, best_seed in [(7, 10, 7), (8, 20, 7), (9, 5, 9)]:
        session.start(Setup.of_level(1), seed)
        session.call(1)
        session.use(PowerUp.UNDO)
        session.clock.now += pause
        win(session)
        assert (session.result.best.seed, session.new_best) == (best_seed, seed == best_seed)
    session.start(Setup.of_level(5), 1)
    lose(session)
    session.start(Setup(2, 6))
    win(session)
    assert session.results == {1: LevelResult(3, 0, Win(17, 1, 9)), 5: LevelResult(0, 1)}


def test_a_triple_and_the_end_sound_when_they_are_seen(session):
    session.start(Setup(2, 6), 1)
    sounds = heard(session.sounded)
    for tile in session.game.deal.solution:
        session.take(tile)
    assert sounds == ["take"] * 6
    let_pass(session, 1)
    assert sounds[6:] == ["triple", "triple", "win"]


def test_a_hint_searches_off_the_gui_thread_and_its_move_wins(qtbot, session, monkeypatch):
    threads = []

    def watched(*args, **options):
        threads.append(threading.current_thread())
        return solve(*args, **options, seconds=60)

    monkeypatch.setattr(session_module, "solve", watched)
    session.take(worst_tile(session.game.position))
    await_hint(qtbot, session)
    game = session.game
    assert threads != [threading.main_thread()]
    assert game.hinted == game.way[0]
    assert wins(game.position, game.way)
    assert game.power_ups_left(PowerUp.HINT) == 0
    session.take(game.hinted)
    assert game.hinted is None


def test_a_hint_that_finds_no_way_says_so_and_is_not_spent(qtbot, session):
    take_six_different(session)
    assert "No order of taking wins" in failed_hint(qtbot, session)
    assert (session.help_status, session.game.power_ups_left(PowerUp.HINT)) == (
        HelpStatus.NO_WAY,
        1,
    )


def test_a_hint_that_runs_out_of_time_says_so_and_is_not_spent(qtbot, session, monkeypatch):
    monkeypatch.setattr(session_module, "solve", partial(solve, seconds=0))
    assert "in time" in failed_hint(qtbot, session)
    assert (session.help_status, session.game.power_ups_left(PowerUp.HINT)) == (
        HelpStatus.OUT_OF_TIME,
        1,
    )


def test_a_hint_for_a_position_that_was_left_is_dropped(qtbot, session):
    session.start(Setup(6, 60, helps=PLENTY), 1)
    said = heard(session.said)
    session.use(PowerUp.HINT)
    session.call(1)
    await_hint(qtbot, session)
    qtbot.wait(30)
    assert not said
    assert session.game.power_ups_left(PowerUp.HINT) == 8
    assert wins(session.game.position, session.game.way)


def test_a_shuffle_that_cannot_win_says_so_and_is_not_spent(session):
    take_six_different(session)
    said = heard(session.said)
    assert not session.attempt(partial(session.use, PowerUp.SHUFFLE))
    assert "No shuffle can win" in said[0]
    assert (session.help_status, session.game.power_ups_left(PowerUp.SHUFFLE)) == (
        HelpStatus.NO_SHUFFLE,
        1,
    )


def test_show_the_way_plays_the_solution_and_wins_nothing(session):
    with pytest.raises(NotNowError, match="after a loss"):
        session.show_way()
    session.use(PowerUp.SHUFFLE)
    lose(session)
    session.show_way()
    replay = session.shown
    with pytest.raises(NotNowError):
        session.call(1)
    let_pass(session, 45)
    assert tuple(move.tile for move in replay.moves) == session.game.deal.solution
    assert replay.position.won
    assert session.shown is session.game
    assert session.game.position.lost
    assert session.results == {5: LevelResult(losses=1)}


@pytest.mark.parametrize("command", ["show_way", "retry", "next"])
def test_showing_the_way_can_be_cut_short(session, command):
    lose(session)
    session.show_way()
    let_pass(session, 3)
    getattr(session, command)()
    moves = list(session.game.moves)
    let_pass(session, 3)
    assert session.shown is session.game
    assert session.game.moves == moves
