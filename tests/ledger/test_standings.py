from datetime import timedelta

from tests.support import bags, buy, settle
from turtlebox.game.entries import Draw, now
from turtlebox.ledger.standings import seconds_per_pack


def test_the_pace_counts_changeovers_but_not_breaks(controller):
    start, paces = now(), []
    for seconds in (0, 30, 3600):
        number = buy(controller, packs=2).number
        for after, colour in ((0, "red"), (10, "blue")):
            at = start + timedelta(seconds=seconds + after)
            controller.ledger.append([number], Draw(at=at, colour=colour, manual=True))
        paces.append(seconds_per_pack(controller.ledger))
    assert paces == [None, 30 / 2, (30 + 70) / 4]


def test_the_best_hauls_follow_an_undo_and_a_void(controller):
    def best():
        settle(controller)
        return [(haul.number, haul.turtles) for haul in controller.playback.scene.best]

    buy(controller, packs=1, lucky="red")
    bags(controller, "blue")
    assert best() == [(1, 1)]
    controller.play.undo()
    assert best() == []
    bags(controller, "red", "blue")
    assert best() == [(1, 2)]
    controller.orders.refund(1, reason="", amount=0, ships=False, void=True)
    assert best() == []
