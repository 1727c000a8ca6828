import pytest

from turtlebox.common.errors import BadInputError
from turtlebox.stack.rules.levels import PowerUp, format_time
from turtlebox.stack.rules.typed_moves import read_calls, read_seed


@pytest.mark.parametrize(
    "text",
    ["3 12 h", " 3,12;H ", "３　１２　Ｈ", "3号、12号，提示。", "#03 12hint", "3\u200b\n12\th"],
)
def test_calls_read_the_same_however_they_are_typed(text):
    assert read_calls(text) == [3, 12, PowerUp.HINT]


def test_written_calls_read_back():
    calls = [7, *PowerUp, 99]
    assert read_calls(" ".join(map(str, calls))) == calls


@pytest.mark.parametrize(("text", "word"), [("3 小玥", "小玥"), ("x", "x"), ("9" * 5000, "999")])
def test_a_word_that_is_no_call_is_named(text, word):
    with pytest.raises(BadInputError, match=word):
        read_calls(text)


@pytest.mark.parametrize("text", ["482913", " #482 913", "４８２，９１３", "0" * 30 + "482913"])
def test_seeds_read_the_same_however_they_are_typed(text):
    assert read_seed(text) == 482913


@pytest.mark.parametrize("text", ["", "-5", "1.5", "abc", "1" * 21, "9" * 5000])
def test_what_is_no_seed_is_refused(text):
    with pytest.raises(BadInputError, match="seed"):
        read_seed(text)


def test_times():
    assert [format_time(s) for s in (0, 59.9, 247, 3847)] == ["0:00", "0:59", "4:07", "1:04:07"]
