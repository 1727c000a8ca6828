"""A list that is pasted again, after it has grown, been edited or lost a line."""

from tests.files.orders.files import FILES, preview, take
from tests.support import buy
from turtlebox.files.orders.lines import Answer, Verdict
from turtlebox.game.entries import Edit

FIRST, SECOND = (
    (FILES / "tricky/repaste" / name).read_text(encoding="utf-8")
    for name in ("first.txt", "second.txt")
)
SAME = "SKIP IMPORTED"
EDITED_ROW = 5
WITHOUT_ABU = "1. 团子 10包 红色\n2. 栗子 20包 粉色"


def bought(controller):
    return [(row.buyer, row.packs) for row in controller.ledger.rows()]


def test_an_edited_line_needs_a_decision_and_the_new_one_queues(controller):
    take(controller, FIRST)
    assert take(controller, SECOND) == [SAME, "REVIEW EDITED", SAME, "QUEUE"]
    assert take(controller, SECOND) == [SAME, "REVIEW EDITED", SAME, SAME]
    assert bought(controller) == [("团子", 10), ("阿布", 5), ("栗子", 20), ("小鱼", 5)]


def test_its_order_may_follow_the_edit(controller):
    take(controller, FIRST)
    answer = Answer(Verdict.LINK, "阿布", packs=10, wishes=("green",))
    assert take(controller, SECOND, {EDITED_ROW: answer})[1] == "LINK CHANGED"
    row = controller.ledger.row(2)
    assert row.packs == 10
    assert row.amount == 1990
    assert row.wishes == ("green",)
    assert take(controller, SECOND) == [SAME] * 4


def test_an_order_that_has_been_played_can_only_be_kept(controller):
    take(controller, FIRST)
    for _ in range(2):
        controller.play.next()
        controller.play.skip()
    change = Answer(Verdict.LINK, "阿布", packs=10)
    assert take(controller, SECOND, {EDITED_ROW: change})[1] == "REVIEW EDITED"
    assert take(controller, SECOND, {EDITED_ROW: Answer(Verdict.LINK)})[1] == "LINK KEPT"
    assert take(controller, SECOND) == [SAME] * 4
    assert controller.ledger.row(2).packs == 5


def test_a_removed_line_is_asked_about_until_its_order_is_kept(controller):
    take(controller, FIRST)
    (line,) = preview(controller, WITHOUT_ABU).lines[Verdict.REVIEW]
    assert line.orders == (2,)
    assert take(controller, WITHOUT_ABU) == ["REVIEW REMOVED", SAME, SAME]
    take(controller, WITHOUT_ABU, {line.row: Answer(Verdict.LINK)})
    assert take(controller, WITHOUT_ABU) == [SAME, SAME]


def test_a_removed_line_whose_order_is_void_is_no_question(controller):
    take(controller, FIRST)
    controller.orders.void_unpaid(2, reason="")
    assert take(controller, WITHOUT_ABU) == [SAME, SAME]


def test_a_line_with_another_name_is_not_queued_beside_its_order(controller):
    take(controller, FIRST)
    assert take(controller, FIRST.replace("阿布", "布布")) == [SAME, "REVIEW EDITED", SAME]


def test_another_list_removes_nothing_from_the_first(controller):
    take(controller, FIRST)
    other = "1. 米粒 5包\n2. 团子 10包 红色\n3. 奶盖 10包"
    assert take(controller, other) == ["QUEUE", "REVIEW EARLIER_LIST", "QUEUE"]
    assert take(controller, FIRST) == [SAME] * 3


def test_a_line_is_still_known_after_its_order_was_corrected_or_linked(controller):
    take(controller, FIRST)
    controller.orders.edit(1, Edit(buyer="团团", packs=20))
    controller.orders.edit(2, Edit(source="shop:0123456789abcdef:1"))
    assert take(controller, FIRST) == [SAME] * 3


def test_a_row_of_her_sheet_that_now_says_refunded_holds_its_order(controller):
    sheet = "昵称,包数,备注\n团子,10,\n阿布,5,{}\n"
    take(controller, sheet.format(""))
    assert take(controller, sheet.format("已退款")) == [SAME, "REVIEW CANCELLED_AFTER_IMPORT"]
    assert controller.ledger.row(2).held


def test_a_source_that_has_only_its_place_is_still_known(controller):
    (line,) = preview(controller, "Sam 3").lines[Verdict.QUEUE]
    buy(controller, "Sam", 3, source=f"{line.source.partition('.')[0]}:1")
    assert take(controller, "Sam 3") == [SAME]
    assert take(controller, "Sam 3\nAl 5") == [SAME, "QUEUE"]


def test_a_list_whose_sources_have_only_their_places_is_known_when_it_has_grown(controller):
    buy(controller, "团子", 10, source="row:980d388ca12ed884:1")
    buy(controller, "阿布", 5, source="row:272ac5cd6888c470:1")
    buy(controller, "栗子", 20, source="row:35122a90f418ed9f:1")
    grown = "#接龙\n1. 团子 10包 红色\n2. 阿布 5包\n3. 栗子 20包\n4. 小鱼 5包\n"
    assert take(controller, grown) == [SAME, SAME, SAME, "QUEUE"]
    assert take(controller, grown) == [SAME] * 4


def test_a_lone_line_is_not_taken_for_the_start_of_any_list_that_has_it(controller):
    take(controller, "团子 10包")
    assert take(controller, "阿布 5包\n团子 10包") == ["QUEUE", "REVIEW EARLIER_LIST"]
