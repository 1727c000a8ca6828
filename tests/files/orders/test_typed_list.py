"""Lists without a header, as they are pasted from a chat."""

import pytest

from tests.files.orders.files import as_xlsx, outcomes, play_out_the_stream, preview, queued, take
from turtlebox.files.orders.lines import Verdict

NOTICE = "#接龙\n今晚八点，10包 19.9\n昵称 包数 许愿色\n例 小王 10包 红色\n\n"
LINES = ["团子 10包 红色", "小鱼 88 5包", "Momo 许愿粉色 20包"]
ORDERS = [
    ("", "团子", 10, "red", 1990),
    ("", "小鱼 88", 5, None, 995),
    ("", "Momo", 20, "pink", 3790),
]


def numbered(lines, form="{}. {}"):
    return "\n".join(form.format(*each) for each in enumerate(lines, 1))


def test_a_list_reads_the_same_however_it_is_numbered(controller):
    forms = ("{}. {}", "{}.{}", "{}、{}", "{}）{}", "({}) {}", "{} {}", "{}: {}", " {}．{} ")
    texts = [notice + numbered(LINES, form) for form in forms for notice in ("", NOTICE)]
    in_cells = as_xlsx(S=[[line] for line in (NOTICE + numbered(LINES)).splitlines()])
    for content in (*texts, "\n".join(LINES), in_cells):
        seen = preview(controller, content)
        assert (queued(seen), len(outcomes(seen))) == (ORDERS, 3), content


def test_a_name_of_digits_is_told_from_the_numbering(controller):
    seen = preview(controller, "1.团子 10包\n2.3751 5包\n3.88 10")
    assert [order[1:3] for order in queued(seen)] == [("团子", 10), ("3751", 5), ("88", 10)]


def test_every_line_that_may_be_an_order_is_listed(controller):
    text = """阿布 5包
        1. 例 小王 10包
        2. 团子
        3.
        4. Agent 007 5
        5. 张三丰 10包 13912345678
        6. 栗子 10包
        改成蓝色
        合计 30包"""
    seen = preview(controller, text)
    assert outcomes(seen) == [
        *("REVIEW MAYBE_EXAMPLE", "REVIEW MAYBE_EXAMPLE", "REVIEW PACKS", "SKIP NO_ORDER"),
        *("REVIEW UNCLEAR", "REVIEW PRIVATE", "QUEUE", "REVIEW PACKS", "SKIP TOTAL"),
    ]
    assert "张三丰" not in repr(seen)


def test_a_list_that_has_grown_adds_only_its_new_lines(controller):
    again = [*LINES, "团子 10包 红色"]
    assert take(controller, NOTICE + numbered(LINES[:1])) == ["QUEUE"]
    assert take(controller, NOTICE + numbered(LINES)) == ["SKIP IMPORTED", "QUEUE", "QUEUE"]
    assert take(controller, NOTICE + numbered(again)) == [*["SKIP IMPORTED"] * 3, "QUEUE"]
    assert take(controller, NOTICE + numbered(again)) == ["SKIP IMPORTED"] * 4
    play_out_the_stream(controller)
    assert take(controller, numbered([*again, "阿布 5"])) == ["QUEUE"] * 5


def test_several_messages_of_one_list_queue_each_line_once(controller):
    seen = preview(controller, "\n".join(numbered(LINES[:count]) for count in (1, 2, 3)))
    assert queued(seen) == ORDERS
    assert outcomes(seen).count("REVIEW SAME_LINE") == 3


@pytest.mark.parametrize(
    "above",
    [
        "{}:",
        "{}：",
        "{} 20:01:05",
        "{}  2026/12/20 20:01",
        "{}\n2026年12月20日 20:01",
        "{}(123456789) 12-20 20:01:05",
        "2026-12-20 20:01:05 {}",
        "{} — Today at 8:01 PM",
        "{}",
    ],
)
def test_copied_chat_goes_by_the_name_above_each_message(controller, above):
    messages = {
        "团子": "我要10包 红色",
        "3个娃的妈": "5包",
        "Sam Lee": "随手抓10包",
        "栗子": "栗子 20包 粉色",
    }
    text = "\n\n".join(f"{above.format(name)}\n{said}" for name, said in messages.items())
    seen = preview(controller, text)
    assert [order[1:4] for order in queued(seen)] == [
        ("团子", 10, "red"),
        ("3个娃的妈", 5, None),
        ("栗子", 20, "pink"),
    ]
    assert [line.buyer for line in seen.lines[Verdict.REVIEW]] == ["Sam Lee"]


def test_a_message_may_have_two_lines(controller):
    seen = preview(controller, "团子:\n10包\n红色\n阿布:\n5包\n算了不要了")
    assert queued(seen) == [("", "团子", 10, "red", 1990)]
    assert outcomes(seen) == ["QUEUE", "REVIEW UNCLEAR"]


def test_a_heading_is_not_taken_for_a_name_in_a_chat(controller):
    assert queued(preview(controller, "今晚名单：\n" + "\n".join(LINES))) == ORDERS


def test_numbered_rules_above_a_list_and_a_line_below_it_are_not_buyers(controller):
    text = f"#接龙\n1. 小份 5包\n2. 大份 20包\n\n{numbered(LINES)}\n\n手慢无 30包"
    assert queued(preview(controller, text)) == ORDERS


def test_a_name_without_a_count_does_not_make_a_list_a_chat(controller):
    seen = preview(controller, "团子 10包\n阿布\n栗子 20包")
    assert outcomes(seen) == ["QUEUE", "REVIEW PACKS", "QUEUE"]


def test_the_hosts_own_message_is_no_order(controller):
    assert outcomes(preview(controller, "主播 20:04\n30包")) == ["REVIEW UNCLEAR"]
