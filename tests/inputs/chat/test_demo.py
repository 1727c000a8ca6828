import random

from tests.support import wait
from turtlebox.control.settings import Preferences
from turtlebox.inputs.chat.demo import Demo


def test_pretend_viewers_join_wish_and_guess_beside_paying_buyers(chat, controller):
    random.seed(1)
    demo, guessed = Demo(controller, chat), False
    controller.settings.update(Preferences, speed=8.0)
    for _ in range(30):
        demo.step()
        wait(controller, 1.5)
        chat.tick()
        guessed |= controller.playback.scene.audience.current is not None
    demo.deleteLater()
    rows = [controller.ledger.row(n) for n in range(1, controller.ledger.last_number + 1)]
    assert {row.free_game for row in rows if row.opened} == {True, False}
    assert any(row.free_game and row.wishes for row in rows)
    assert guessed
