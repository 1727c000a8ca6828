"""Lists without a header, as they are pasted from a chat."""

from tests.files.orders.files import as_xlsx, outcomes, play_out_the_stream, preview, queued, take
from turtlebox.files.orders.lines import Answer, Verdict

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


def test_a_list_that_was_edited_queues_nothing_twice_without_a_decision(controller):
    take(controller, numbered(LINES))
    edited = numbered(["团子 10包 蓝色", LINES[2], "阿布 5包"])
    assert take(controller, edited) == ["REVIEW EARLIER_LIST", "REVIEW EARLIER_LIST", "QUEUE"]
    assert take(controller, edited, {1: Answer(Verdict.QUEUE, "团子", "", 10)})[0] == "QUEUE"
    assert take(controller, edited) == ["SKIP IMPORTED", "REVIEW EARLIER_LIST", "SKIP IMPORTED"]
