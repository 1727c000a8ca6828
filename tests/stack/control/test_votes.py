import pytest

from tests.stack.games import let_pass, lose
from tests.stack.sessions import close_sessions, open_session  # noqa: F401
from turtlebox.stack.control.session import StackSettings
from turtlebox.stack.control.votes import VOTING_SECONDS
from turtlebox.stack.rules.game import Take


@pytest.fixture
def session(qapp, folder):
    return open_session(folder, 8)


@pytest.mark.parametrize(
    ("votes", "winner"),
    [
        ([("a", 1), ("b", 2), ("c", 2)], 2),
        ([("a", 3), ("b", 1)], 3),
        ([("a", 1), ("a", 1), ("a", 1), ("b", 2), ("c", 2)], 2),
        ([("a", 1), ("b", 1), ("c", 2), ("a", 2)], 2),
        ([("a", 99), ("b", 99), ("c", -1), ("d", 1)], 1),
    ],
)
def test_the_tile_with_most_viewers_is_taken_when_the_round_closes(session, votes, winner):
    tile = session.game.labels.tile(winner)
    for viewer, number in votes:
        session.vote(viewer, number)
    let_pass(session, VOTING_SECONDS - 1)
    assert session.game.moves == []
    let_pass(session, 2 * VOTING_SECONDS)
    assert session.game.moves == [Take(tile)]


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda session: session.call(2),
        lambda session: session.retry(),
        lambda session: session.set_active(False),
        lambda session: session.settings.update(StackSettings, labels=False),
    ],
)
def test_the_operator_ends_a_round_without_its_move(session, interrupt):
    session.vote("a", 1)
    interrupt(session)
    moves = list(session.game.moves)
    session.set_active(True)
    let_pass(session, VOTING_SECONDS + 1)
    assert session.game.moves == moves


def test_no_round_opens_while_stack_is_off_or_lost(session):
    session.set_active(False)
    session.vote("a", 1)
    assert not session.votes.is_open
    session.set_active(True)
    lose(session)
    session.vote("a", next(iter(session.game.labels.shown.values())))
    assert not session.votes.is_open


def test_a_flood_of_votes_is_announced_once(session):
    changes = []
    session.changed.connect(lambda: changes.append(True))
    for viewer in range(2000):
        session.vote(str(viewer), 1)
    assert session.votes.ranking() == [(session.game.labels.tile(1), 2000)]
    assert len(changes) == 1
