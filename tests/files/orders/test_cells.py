"""WishReader, specs and cells, as buyers and shops write them."""

from datetime import UTC, datetime

import pytest

from turtlebox.files.orders import cells
from turtlebox.files.orders.specs import packs_in
from turtlebox.files.orders.wishes import Wish, WishReader
from turtlebox.game.colours import Colour
from turtlebox.game.rules import CLASSIC, Rules

WISHES = WishReader(CLASSIC)


def test_a_note_gives_its_one_colour():
    notes = {
        "pink": "许愿粉色|粉红色|要粉的|我是粉丝，许愿粉|PINK please|粉粉的|粉色粉色！",
        "purple": "幸运色：紫|幸运色紫|许愿紫谢谢主播|我想要紫|主播我许愿紫|紫色，不要发顺丰",
        "blue": "蓝|【蓝】|天蓝色|藍色|ｂｌｕｅ|小红书来的，蓝色|明白了 蓝|特别想要蓝色|蓝乌龟",
        "red": "红|红色谢谢|许愿红🙏|许愿色-红|来个红吧|red!|选红|红红红",
        "white": "白|白色|许愿白",
        "orange": "橘色|橙",
        "brown": "咖啡色",
    }
    for colour, texts in notes.items():
        for note in texts.split("|"):
            assert WISHES.in_note(note) == Wish((colour,)), note


def test_a_colour_inside_another_word_is_no_wish():
    notes = (
        "红包|发个红包吧|小红书来的|明白|我明白的|白天送货|黄先生收|寄到青岛|老粉了|主播真红|青春"
        "|谢谢|delivered|I ordered twice|red packet|小白一枚|不要发顺丰|蓝牙耳机|黄山|绿茶"
    )
    for note in notes.split("|"):
        assert WISHES.in_note(note) is None, note


def test_two_colours_a_refusal_or_a_colour_not_in_the_game_must_be_asked():
    notes = (
        "不要红色|不要红|别给我绿色|除了蓝色都行|红色或蓝色|红蓝|红 蓝|红色不要|红色，不要|不喜欢粉"
        "|not red|anything but blue|don't want red|red or blue|许愿黑色|红色或黑色|许愿|许愿红包"
        "|不要红色，要蓝色|红和蓝都行|许愿红还是蓝呢"
    )
    for note in notes.split("|"):
        assert WISHES.in_note(note) == Wish(ask=True), note


def test_its_own_column_is_never_passed_over_in_silence():
    assert WISHES.in_column("reed") == Wish(ask=True)
    assert WISHES.in_column("随机") == WISHES.in_column("None") == Wish()
    assert WISHES.in_column("ＲＥＤ") == Wish(("red",))


def test_wishes_follow_the_rules_in_force():
    gold = Colour("gold", "金龟", "#d4af37", hidden=True)
    mint = Colour("mint", "薄荷绿", "#aaffcc")
    wishes = WishReader(Rules(colours=(Colour.built_in("red"), mint, gold)))
    assert wishes.in_note("许愿薄荷绿") == wishes.in_note("Mint") == Wish(("mint",))
    assert wishes.in_note("许愿金龟") == wishes.in_note("蓝色") == Wish(ask=True)


@pytest.mark.parametrize(
    "note",
    [
        "不要红色，张三丰，13912345678，幸福路88号",
        "不要红色 张三丰 139 1234 5678 幸福路88号",
        "张三丰１３９１２３４５６７８不要红色地址改幸福路88号",
        "不要红色 张三丰 一三九一二三四五六七八",
        "张三丰，不要红色！幸福花园88-1-1101",
        "不要红色。收件人改成张三丰",
        "身份证11010519491231002X；不要红色",
    ],
)
def test_the_note_that_is_kept_has_the_wish_and_nothing_of_the_recipient(note):
    kept = WISHES.without_private(note)
    assert "不要红色" in kept
    assert not any(part in kept for part in ("张", "139", "１３９", "幸福", "88", "1101"))


def test_a_note_without_a_phone_number_or_an_address_is_kept_whole():
    for note in (
        "不要红色，要蓝色！",
        "anything but red",
        "我是小丽，先囤着别发",
        "don't ship yet",
    ):
        assert WISHES.without_private(note) == note


def test_beside_a_phone_number_her_nickname_and_remarks_are_kept():
    note = "我是小丽，先囤着别发，张三丰 13912345678"
    assert WISHES.without_private(note) == "我是小丽 先囤着别发 …"


def test_a_remark_on_the_parcel_refuses_no_colour():
    for note in ("先囤着别发 红色", "红色先囤着别发", "许愿红 不急", "red, don't ship yet", "❤️"):
        assert WISHES.in_note(note) == Wish(("red",)), note
    assert WISHES.in_note("主播加油 ❤️") is None


def test_any_shade_in_a_spec_is_its_colour():
    assert WISHES.in_spec("颜色分类：落日橙[10包]") == Wish(("orange",))
    assert WISHES.in_spec("10包 送红包") is None


def test_the_packs_in_a_spec():
    for spec, packs in {
        "10包": 10,
        "数量：9个": 9,
        "12 packs": 12,
        "12-pack": 12,
        "５０包 许愿绿色": 50,
        "19.9元10包": 10,
        "2026新款;20袋;3cm": 20,
        "颜色分类:红,10包": 10,
        "十包": 10,
        "二十五个": 25,
        "一百零五包": 105,
        "1,000包": 1000,
        "10": 10,
        "10包（对碰加一包）": 10,
        "10包 许愿中+1": 10,
        "10包（保底18只）39包邮": 10,
    }.items():
        assert packs_in(spec) == packs, spec
    unclear = (
        "默认||套餐1|2026款|1.5包|10-20包|买10送2包|10包送2包|10包*2|10包x2|10包+2|0包|第2个"
        "|9个;18个|39包邮|1组（保底18只）|10包 两份"
    )
    for spec in unclear.split("|"):
        assert packs_in(spec) is None, spec


def test_counts():
    for cell in ("10", "１０", "10.0", "10,0", "10包", "十", "x10", "1.0E+01", "10 packs"):
        assert cells.read_count(cell) == 10, cell
    for cell in ("", "1.5", "-1", "1.000", "ten", "NaN", "1e99", "一百二", "10 20"):
        assert cells.read_count(cell) is None, cell


def test_refs_lose_their_wrapping_and_no_digit():
    ref = "6917926768823643751"
    for cell in (f"\t{ref}", f"'{ref}", f'="{ref}"', f"`{ref}", f"{ref}\u200b ", f"{ref}.0"):
        assert cells.read_ref(cells.clean(cell)) == ref, cell
    for mark in ",. ":
        assert cells.read_ref(f"{int(ref):,}".replace(",", mark)) == ref
    assert cells.read_ref(cells.clean("００７")) == "007"
    assert cells.is_rounded("6.9179E+18")
    assert cells.is_rounded("6,9179e18")
    assert not cells.is_rounded("1E5")


def test_a_time_of_payment_however_it_was_saved():
    paid = datetime(2026, 9, 22, 20, 1).astimezone()
    for cell in (
        *("2026-09-22 20:01:00", "2026/9/22 20:01", "2026年9月22日 20:01", "2026-09-22T20:01"),
        *("9/22/2026 8:01 PM", "22.09.2026 20:01", "9/22/26 20:01", "2026/9/22 下午8:01:00"),
    ):
        assert cells.read_time(cell) == paid, cell
    assert cells.read_time("2026-09-22 20:01:00 +0800") == datetime(2026, 9, 22, 12, 1, tzinfo=UTC)
    for cell in ("", "2026-09-22", "20:01", "2026-13-45 20:01", "0000-00-00 00:00:00"):
        assert cells.read_time(cell) is None, cell
