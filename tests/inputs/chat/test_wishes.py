import pytest

from tests.inputs.chat.viewers import say, strip
from tests.support import buy, settle
from turtlebox.common.errors import NotNowError
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.rules import Deal, Rules
from turtlebox.inputs.chat.wishes import MAX_SUGGESTIONS_PER_ORDER


def stored(controller, number):
    order = controller.ledger.order(number)
    return order.wishes, order.phrase


def test_a_linked_viewers_wish_goes_onto_their_earliest_waiting_order(chat, controller):
    controller.settings.update(Preferences, mask_names=True)
    buy(controller, "别人")
    for _ in range(2):
        buy(controller, "张三", viewer="test:v")
    strip(controller)
    say(chat, "许愿 粉色 4821", "小雨点", "v")
    assert strip(controller) == ["小*点: wish Pink · lucky number 4821"]
    say(chat, "数字 7", "小雨点", "v")
    say(chat, "wish blue", "小雨点", "v")
    assert [stored(controller, n) for n in (1, 2, 3)] == [((), ""), (("blue",), "7"), ((), "")]
    assert chat.wishes.suggestions == []


def test_several_wishes_need_a_deal_that_allows_them(chat, controller):
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(packs=10, wishes=2),)))
    buy(controller, packs=5, viewer="test:a")
    buy(controller, packs=10, viewer="test:b")
    strip(controller)
    for viewer in "ab":
        say(chat, "许愿 红 蓝", viewer)
        assert ("can wish for 1 colour" in strip(controller)[0]) == (viewer == "a")
    assert [stored(controller, n)[0] for n in (1, 2)] == [(), ("red", "blue")]


def test_a_matching_name_is_only_a_suggestion_until_it_is_accepted(chat, controller):
    buy(controller, "Momo酱", lucky="green", amount=1990)
    strip(controller)
    say(chat, "wish red", "ｍｏｍｏ酱", "real")
    say(chat, "number 12", "ｍｏｍｏ酱", "real")
    say(chat, "wish white", "momo酱", "impostor")
    say(chat, "wish white", "stranger")
    assert (stored(controller, 1), strip(controller)) == ((("green",), ""), [])
    real, impostor = chat.wishes.suggestions
    chat.wishes.accept(real)
    assert (stored(controller, 1), chat.wishes.suggestions) == ((("red",), "12"), [])
    with pytest.raises(NotNowError, match="has a viewer already"):
        chat.wishes.accept(impostor)
    say(chat, "wish blue", "renamed", "real")
    say(chat, "wish white", "momo酱", "impostor")
    row = controller.ledger.row(1)
    assert (row.wishes, row.buyer, row.amount) == (("blue",), "Momo酱", 1990)
    assert chat.wishes.suggestions == []


def test_a_claim_finds_the_order_by_the_end_of_its_ref(chat, controller):
    for ref in ("TB880013751", "TB880023751", "TB880023751"):
        buy(controller, "张*", ref=ref)
    strip(controller)
    say(chat, "我是 9999")
    say(chat, "我是 3751")
    assert strip(controller) == ["小雨: send more digits of the order number"]
    assert chat.wishes.suggestions == []
    say(chat, "我是 tb880023751")
    say(chat, "许愿 红")
    assert stored(controller, 2) == ((), "")
    chat.wishes.accept(*chat.wishes.suggestions)
    assert (controller.ledger.row(2).viewer, stored(controller, 2)) == ("test:小雨", (("red",), ""))


def test_nothing_changes_an_order_that_has_begun(chat, controller):
    buy(controller, "小雨", viewer="test:小雨")
    buy(controller, "阿布")
    say(chat, "wish red", "阿布")
    (suggestion,) = chat.wishes.suggestions
    for number, name in ((1, "小雨"), (2, "阿布")):
        controller.play.next()
        controller.play.unbox()
        entries = list(controller.ledger.order(number).entries)
        for text in ("wish blue", "number 5", "leave"):
            say(chat, text, name)
        assert list(controller.ledger.order(number).entries) == entries
        controller.play.skip()
        settle(controller)
    assert chat.wishes.suggestions == []
    with pytest.raises(NotNowError, match="has begun"):
        chat.wishes.accept(suggestion)


def test_a_flood_of_namesakes_cannot_push_out_the_first(chat, controller):
    buy(controller, "小雨")
    for viewer in range(20):
        say(chat, "wish red", "小雨", f"v{viewer}")
    ids = [suggestion.viewer.id for suggestion in chat.wishes.suggestions]
    assert ids == [f"test:v{n}" for n in range(MAX_SUGGESTIONS_PER_ORDER)]
