import pytest
from hypothesis import given
from hypothesis import strategies as st

from turtlebox.common.errors import BadInputError
from turtlebox.common.language import set_language
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.game.rules import CLASSIC, Rules
from turtlebox.inputs.chat.reader import Verb, check_words, read_command, read_wish, word_to_show
from turtlebox.inputs.chat.settings import Words


@pytest.mark.parametrize(
    ("command", "texts"),
    [
        (("wish", "红"), ["许愿 红", "许愿红", "！许愿　红 ", "许 愿 红", "许愿 红\U000e0000"]),
        (("wish", "red 4821"), ["wish red 4821", "!WISH  Red 4821", "ｗｉｓｈ ｒｅｄ ４８２１"]),
        (("number", "0482"), ["数字 0482", "number0482", "! Number ０４８２"]),
        (("claim", "3751"), ["我是 3751", "我是3751", "claim 3751"]),
        (("me", ""), ["查询", "me", "!ME"]),
        (("join", ""), ["排队", "Join", "\u200b排队"]),
        (("leave", ""), ["取消排队", "leave"]),
        (("over", ""), ["多", "over"]),
        (("under", ""), ["少", "!under"]),
        (("vote", "12"), ["12", "１２", "!12", "12号"]),
        (None, ["", "!", "我是学生", "多少", "me too", "game over", "许愿", "666", "我要排队"]),
        (None, ["number 13800138000", "number ٤٨٢١", "me" + " " * 199]),
    ],
)
def test_a_command_is_the_whole_message_in_any_case_and_width(command, texts):
    assert [read_command(text, Words()) for text in texts] == [command] * len(texts)


def test_words_can_be_changed_or_switched_off():
    words = Words(join="上车，Play (1)", over="", leave="上车不了")
    texts = ("上车", "play(1)", "上车不了", "排队", "多", "")
    verbs = [(command := read_command(text, words)) and command.verb for text in texts]
    assert verbs == ["join", "join", "leave", None, None, None]
    assert (word_to_show(words, Verb.JOIN), word_to_show(words, Verb.OVER)) == ("play (1)", "")
    set_language("zh")
    assert word_to_show(words, Verb.JOIN) == "上车"


@pytest.mark.parametrize(("words", "cause"), [(Words(me="JOIN"), "two"), (Words(join="1"), "vote")])
def test_words_that_clash_are_refused(words, cause):
    with pytest.raises(BadInputError, match=cause):
        check_words(words)


def test_a_wish_is_colours_and_a_number_and_nothing_else():
    own = Colour(id="gold2", name="金色 (亮)", hex="#ffcc00")
    rules = Rules(colours=(*TEN_COLOURS, own, Colour("secret", "secret", "#000000", hidden=True)))
    wishes = {
        "粉色": (("pink",), ""),
        "红4821": (("red",), "4821"),
        "红色蓝色 7": (("red", "blue"), "7"),
        "red, blue、绿": (("red", "blue", "green"), ""),
        "红和红": (("red",), ""),
        "gold2 88": (("gold2",), "88"),
        "金色 (亮)": (("gold2",), ""),
        "secret": None,
        "红包拿来": None,
        "red http://example.invalid": None,
        "红 13800138000": None,
    }
    assert {text: read_wish(text, rules) for text in wishes} == wishes


@given(
    st.sampled_from(["", "许愿", "wish red", "join", "claim "]),
    st.text("红色red 1８,(*\\\n\0\ud7ff🐢", max_size=12),
)
def test_any_text_is_read_without_an_error_and_leaves_only_ids_and_digits(start, text):
    command = read_command(start + text, Words())
    if wish := command and read_wish(command.argument, CLASSIC):
        assert set(wish.colours) <= {colour.id for colour in TEN_COLOURS}
        assert set(wish.phrase) <= set("0123456789")
