from datetime import timedelta

from tests.support import buy
from turtlebox.game.entries import Draw, now
from turtlebox.ledger.pace import seconds_per_pack


def test_the_pace_counts_changeovers_but_not_breaks(controller):
    start, paces = now(), []
    for seconds in (0, 30, 3600):
        number = buy(controller, packs=2).number
        for after, colour in ((0, "red"), (10, "blue")):
            at = start + timedelta(seconds=seconds + after)
            controller.ledger.append([number], Draw(at=at, colour=colour, manual=True))
        paces.append(seconds_per_pack(controller.ledger))
    assert paces == [None, 30 / 2, (30 + 70) / 4]
