"""Orders as sellers and buyers type them on one line."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turtlebox.files.orders.typed_count import Doubt
from turtlebox.files.orders.typed_line import LineReader, TypedLine
from turtlebox.game.colours import Colour
from turtlebox.game.prices import PriceList, Tier
from turtlebox.game.rules import CLASSIC, Deal, Rules

PRICES = PriceList(
    tiers=(Tier(1, 200), Tier(5, 995), Tier(10, 1990), Tier(12, 2300), Tier(20, 3790))
)
READER = LineReader(CLASSIC, PRICES)


def each(lines):
    return lines.split("¦")


def test_name_count_and_wish_in_any_order_with_or_without_spaces():
    for text in each(
        "团子 10 红¦团子 10包 红色¦团子 红色 10包¦红色 团子 10包¦10包 团子 红色¦10 团子 红"
        "¦红色 10包 团子¦团子10包红色¦团子10包 红¦团子10红¦团子红色10包¦团子 许愿红色 10包"
        "¦团子　１０包　红¦团子，10，红¦团子、十包、红色¦团子+10包+红色¦团子：10包，许愿色：红"
        "¦团子 十 红¦团子十包红¦团子 x10 红¦团子×10 红¦团子 要10包 红色谢谢¦团子-10包 红 已付"
        "¦1. 团子 10包 红¦2、团子10包 红¦(3) 团子 10 RED¦④团子 10 packs wish red¦团子\t10\t红"
        "¦团子（红色）10包¦团子(10包)红¦团子【10包】【红】¦团子 红10"
        "¦团子/10包/红色¦团子 10个 红色！¦团子 10 包 红¦| 团子 | 10 | 红 |"
    ):
        for in_list in (False, True):
            assert READER.read(text, in_list=in_list) == TypedLine("团子", 10, ("red",)), text


def test_a_name_keeps_its_numbers_colours_and_spelling():
    for name in each(
        "小鱼 88¦小红¦红¦蓝色妖姬¦一只小鱼¦3只小熊¦两包辣条¦user10¦Ｚｏë 🐢¦Sam Lee¦#3751¦3751"
        "¦尾号3751¦t**1¦Max¦Fred¦李晓红¦王十一¦<b>Sam</b>¦=1+1¦未来¦2.0版本的我¦Alex 2¦团子(小号)"
        "¦Will Smith¦Lucky Cat¦Ty Lee¦3个娃的妈¦蓝莓酱¦好运来¦王老板¦【小号】团子"
    ):
        assert READER.read(name) == TypedLine(name), name
        assert READER.read(f"{name} 7包") == TypedLine(name, 7), name
        assert READER.read(f"{name} 7包 蓝") == TypedLine(name, 7, ("blue",)), name
    assert READER.read("3751 10") == TypedLine("3751", 10)
    assert READER.read("Amy White 10 red") == TypedLine("Amy White", 10, ("red",))


def test_a_bare_number_is_the_count_if_it_is_a_tier_or_has_a_wish_or_is_in_a_list():
    assert READER.read("小鱼 12") == TypedLine("小鱼", 12)
    assert READER.read("小鱼 7 红") == TypedLine("小鱼", 7, ("red",))
    assert READER.read("小鱼 7") == TypedLine("小鱼 7")
    assert READER.read("小鱼 7 号") == TypedLine("小鱼 7 号", doubt=Doubt.EXTRA_WORDS)
    assert READER.read("小鱼 7", in_list=True) == TypedLine("小鱼", 7)


def test_a_wrong_character_from_the_input_method_is_never_passed_over():
    mistyped = TypedLine("豆豆", 12, note="率", doubt=Doubt.EXTRA_WORDS)
    assert READER.read("豆豆 12 率") == mistyped
    assert READER.read("阿布 蓝色 5宝").doubt is Doubt.NAME_OR_PACKS


def test_a_wish_without_a_count():
    assert READER.read("小雨 红") == TypedLine("小雨", None, ("red",))
    assert READER.read("3751 红") == TypedLine("3751", None, ("red",))
    assert READER.read("Amy White") == TypedLine("Amy White")


def test_amounts_and_refs():
    for text in each(
        "小玥 10包 红色 19.9¦小玥 10 ¥19.90 红¦小玥 19.9元 10包 红¦小玥10包红色19.9"
        "¦小玥;10;红;19,90¦小玥 10包 红 实付19.9"
    ):
        assert READER.read(text) == TypedLine("小玥", 10, ("red",), amount=1990), text
    assert READER.read("小玥 10包 18").amount == 1800
    assert READER.read("A4,Sam,1,,2") == TypedLine("Sam", 1, amount=200, ref="A4")


@pytest.mark.parametrize(
    ("doubt", "lines"),
    [
        (
            Doubt.NUMBERS,
            "Agent 007 5¦小鱼 88 10¦团子 10包 阿布 5包¦团子 10包+2¦阿花 x2¦小鱼 88x2¦团子 10-20包"
            "¦团子 1.5包¦团子 买10送2包¦团子 -5包¦团子 10包加5包¦1 团子 10包¦团子 1,000包",
        ),
        (Doubt.NAME_OR_PACKS, "小鱼 88¦Tom 2024 red¦小鱼8810包¦张三十包¦Agent 007¦小7红"),
        (Doubt.NAME_OR_WISH, "Amy White 10¦Red Panda 10¦团子红色 10包¦李晓红10包"),
        (Doubt.AMOUNT, "小玥 10包 3751¦小玥 10包 红 2¦小鱼 2.0 10包"),
        (
            Doubt.EXTRA_WORDS,
            "团子 10包 取消¦团子 10包 红 未付¦张三,幸福路,10¦Al 5 red not paid¦好运来10包"
            "¦团子 随手 10包¦Cara definitely 10 packs¦团子 10包？",
        ),
        (
            Doubt.NOT_AN_ORDER,
            "今晚 8 点开播¦阿布改成5包¦桃桃退5包¦团子十包 5包¦今晚还剩 30包¦团子(未付) 10包",
        ),
        (Doubt.NO_NAME, "我要10包¦老板 来5包 蓝色¦红色 10包¦10包 19.9"),
        (Doubt.SIZE, "王姐 两单 红¦王姐 19.9 红色¦王姐 20元"),
        (Doubt.CURRENCY, "Hal 10 packs $19.90¦Hal 10 packs JPY 3000¦Hal 10 packs US$20"),
    ],
)
def test_where_two_readings_are_likely_the_line_says_so(doubt, lines):
    for text in each(lines):
        assert READER.read(text, in_list=True).doubt is doubt, text


def test_wishes_follow_the_deal_and_the_colours_of_the_rules():
    mint = Colour("mint", "薄荷", "#aaffcc")
    reader = LineReader(
        Rules(colours=(*CLASSIC.colours, mint), deals=(Deal(10, wishes=2),)), PRICES
    )
    for text in each(
        "小雨 10 红 蓝¦小雨 红蓝 10包¦小雨 10包 红色和蓝色¦小雨 红 10 蓝¦小雨 10 red, blue"
    ):
        assert reader.read(text) == TypedLine("小雨", 10, ("red", "blue")), text
    assert reader.read("小雨 红 蓝", packs=10).wishes == ("red", "blue")
    assert reader.read("小雨 薄荷 5") == TypedLine("小雨", 5, ("mint",))
    for text, note in (("小雨 5 红 蓝", "红 蓝"), ("小雨 不要红色 5包", "不要红色")):
        assert reader.read(text) == TypedLine("小雨", 5, ask_wish=True, note=note)


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*"小红色包十 ,.+-x¥0159²٣ß\t", "10", "red", "许愿"]), max_size=12))
def test_any_line_gives_a_name_that_was_typed(parts):
    text = "".join(parts)
    line = READER.read(text, in_list=True)
    assert set(line.buyer) <= {*text, " "}
    assert line.buyer or line.doubt


def test_a_multiple_without_a_size_is_of_the_size_that_is_chosen():
    assert READER.read("王姐 两单 红", 5) == TypedLine(
        "王姐", 10, ("red",), doubt=Doubt.SIZE, times=2, tables=2
    )
    assert READER.read("王姐 来一单 红", 5) == TypedLine("王姐", None, ("red",))
    assert READER.read("果果 10x2 粉") == TypedLine("果果", 20, ("pink",), times=2)


def test_two_of_a_deal_have_a_doubt():
    reader = LineReader(Rules(deals=(Deal(10, minimum=18),)), PRICES)
    assert reader.read("果果 10包x2").doubt is Doubt.TABLES
    assert reader.read("果果 5包x2").doubt is None


def test_a_heart_is_a_wish_only_where_no_word_is():
    assert READER.read("心心 10包 💙").wishes == ("blue",)
    assert READER.read("心心 10包 绿色 ❤️").wishes == ("green",)
    assert READER.read("心心 10包 谢谢❤️") == TypedLine("心心", 10)
    assert READER.read("心心❤️ 10包") == TypedLine("心心❤️", 10)


def test_a_remark_on_the_parcel_is_kept_as_the_note():
    assert READER.read("团子 10包 红 先囤着") == TypedLine("团子", 10, ("red",), note="先囤着")


def test_a_mention_is_the_buyer_only_where_no_other_is_named():
    assert READER.read("@小雨 10包 红") == TypedLine("小雨", 10, ("red",))
    assert READER.read("团子 @小雨 10包") == TypedLine("团子", 10)
    assert READER.read("@主播 10包").doubt is Doubt.NO_NAME


def test_the_likeliest_reading_of_a_change_is_filled_in():
    line = READER.read("阿布改成5包 蓝色")
    assert (line.buyer, line.packs, line.wishes) == ("阿布", 5, ("blue",))


def test_words_of_asking_over_and_over_are_read_at_once():
    assert READER.read("王" + "给我来" * 60 + "某10包").doubt
