"""What the play panel asks and shows before an order's first pack."""

import pytest

from tests.console.user import Key, click, press
from tests.support import buy, settle, wait
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.rules import Deal, Rules


@pytest.mark.parametrize("key", [Key.Key_F5, Key.Key_F7])
@pytest.mark.parametrize("real", [False, True])
@pytest.mark.parametrize("on_stage", [False, True])
def test_an_unclear_wish_is_answered_before_the_first_pack(console, key, real, on_stage):
    controller = console.services.controller
    controller.settings.update(Preferences, real_bags=real)
    buy(controller, ask_wish=True, note="不要红的")
    if on_stage:
        controller.play.next()
    press(key)
    wait(controller, 2)
    assert controller.ledger.row(1).opened == 0
    assert console.notice.text().startswith("The wish is unclear.")
    assert console.play.board.note.text() == "Ask for the wish: 不要红的"
    assert not console.play.prompt.lucky_number.isVisible()
    click(console.play.prompt, "wish:green")
    press(Key.Key_F5)
    assert controller.ledger.row(1).wishes == ("green",)
    assert controller.ledger.row(1).opened == 1


def test_no_wish_is_an_answer_too(console):
    controller = console.services.controller
    buy(controller, ask_wish=True)
    click(console.play.prompt, "noWish")
    press(Key.Key_F5)
    assert controller.ledger.row(1).opened == 1


def test_a_free_pack_is_among_the_packs_left_before_the_first(console):
    controller = console.services.controller
    controller.settings.update(SalesSettings, rules=Rules(deals=(Deal(10, free_packs=1),)))
    buy(controller, packs=10)
    assert console.play.board.count.text() == "11"


def test_a_gift_is_no_second_visit(console):
    controller = console.services.controller
    buy(controller)
    buy(controller, "next in line")
    controller.play.next()
    controller.play.skip()
    settle(controller)
    controller.play.resume(controller.sales.gift_one_pack(1).number)
    assert "Played" not in console.play.board.note.text()
    assert console.play.board.caption.text() == "#3 · 1 pack · Continues #1"
