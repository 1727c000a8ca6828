import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.stack.games import PLENTY, heard, win, wins
from tests.stack.sessions import close_sessions, open_session  # noqa: F401
from tests.support import SAMPLES
from turtlebox.stack.control.saved_game import StackFile
from turtlebox.stack.rules.dealer import deal
from turtlebox.stack.rules.levels import LevelResult, PowerUp, Setup, Win

SAMPLE = (SAMPLES / "stack-1.json").read_bytes()


@pytest.fixture
def path(qapp, folder):
    return folder.path / "stack.json"


def open_and_hear(qtbot, folder):
    session = open_session(folder)
    with qtbot.waitSignal(session.said) as said:
        pass
    return session, said.args[0]


def state(session):
    game = session.game
    position = game.position
    return (
        *(game.deal, game.moves, game.used, game.labels.shown, session.seconds, session.results),
        *(position.board, position.colours, position.tray, position.shelf),
    )


def test_a_restart_after_any_move_finds_the_game_as_it_was(path, folder):
    session = open_session(folder, 1)
    win(session)
    session.start(Setup(6, 60, 8, PLENTY), 10**19)
    for call in (1, 2, PowerUp.UNDO, 3, PowerUp.SHELF, 4, PowerUp.SHUFFLE, 1, PowerUp.UNDO):
        session.clock.now += 2
        session.call(call)
        assert state(open_session(folder)) == state(session)
    session.clock.now += 5
    session.set_active(False)
    assert open_session(folder).seconds == 21


def test_the_first_format_still_reads_though_its_seed_now_deals_otherwise(path, folder):
    path.write_bytes(SAMPLE)
    session = open_session(folder)
    game = session.game
    assert game.deal.tiles != deal(game.deal.setup, game.deal.seed).tiles
    assert (game.deal.setup.level, game.deal.seed, session.seconds) == (5, 482913, 14)
    assert (len(game.position.tray), len(game.position.shelf)) == (1, 2)
    assert [game.power_ups_left(help) for help in PowerUp] == [0, 0, 0, 0]
    assert game.hinted is not None
    assert wins(game.position, game.way)
    assert session.results == {1: LevelResult(1, 0, Win(11, 0, 1)), 5: LevelResult(0, 1)}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_an_editor_reads(path, encoding):
    path.write_text(json.dumps(json.loads(SAMPLE), indent=2), encoding, newline="\r\n")
    assert not StackFile(path).error


@pytest.mark.parametrize(
    "content", [b"", b"\0" * 99, SAMPLE[:500], b"[]", b"[" * 99_999, b'{"format": "1"}'], ids=len
)
def test_a_damaged_file_is_kept_and_so_is_an_earlier_one(qtbot, path, folder, content):
    path.write_bytes(content)
    earlier = path.with_name("stack-damaged-1.json")
    earlier.write_bytes(b"earlier")
    session, message = open_and_hear(qtbot, folder)
    assert "stack-damaged-2.json" in message
    session.call(1)
    assert path.with_name("stack-damaged-2.json").read_bytes() == content
    assert earlier.read_bytes() == b"earlier"
    assert state(open_session(folder)) == state(session)


def test_results_outlive_a_damaged_game_and_a_game_damaged_results(path):
    data = json.loads(SAMPLE)
    path.write_text(json.dumps(data | {"game": data["game"] | {"moves": [{"move": "undo"}]}}))
    file = StackFile(path)
    assert (file.game, set(file.results), "damaged" in file.error) == (None, {1, 5}, True)
    path.write_text(json.dumps(data | {"results": data["results"] | {"1": {"wins": -1}}}))
    file = StackFile(path)
    assert (file.game.deal.seed, set(file.results), "damaged" in file.error) == (
        482913,
        {5},
        True,
    )


@settings(max_examples=60)
@given(st.data(), st.sampled_from([None, -1, 0, 10**30, 1.5, float("nan"), "x", [], {}]))
def test_any_wrong_value_is_reported_or_leaves_a_game_that_plays(path, data, wrong):
    whole = parent = json.loads(SAMPLE)
    while True:
        key = data.draw(
            st.sampled_from(list(parent if type(parent) is dict else range(len(parent))))
        )
        if not isinstance(parent[key], dict | list) or not parent[key]:
            break
        parent = parent[key]
    parent[key] = wrong
    path.write_text(json.dumps(whole))
    file = StackFile(path)
    assert file.error or file.game.position.free


def test_a_file_that_is_too_new_is_never_touched(qtbot, path, folder):
    content = b'{"format": 2, "game": "unknown"}'
    path.write_bytes(content)
    session, message = open_and_hear(qtbot, folder)
    assert "newer Turtlebox" in message
    win(session)
    session.set_active(False)
    assert path.read_bytes() == content


def test_a_file_that_cannot_be_read_is_never_touched(qtbot, path, folder):
    path.mkdir()
    session, message = open_and_hear(qtbot, folder)
    assert "not saved" in message
    path.rmdir()
    session.call(1)
    assert not path.exists()


def test_play_goes_on_when_saving_fails_and_is_saved_once_it_can_be(path, folder):
    session = open_session(folder, 5)
    said = heard(session.said)
    path.unlink()
    path.mkdir()
    session.call(1)
    session.call(2)
    assert len(said) == 1
    assert "not saved" in said[0]
    path.rmdir()
    session.call(3)
    assert len(open_session(folder).game.moves) == 3
