import pytest

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.game.entries import Draw, Edit, Hold, Purchase, Refund, Ship, TopUp, Undo
from turtlebox.game.order import Order
from turtlebox.game.play import TopUpAt
from turtlebox.game.rules import CLASSIC

SEED = "00" * 32


def order(packs=10, lucky="red"):
    purchase = Purchase(
        buyer="A", packs=packs, lucky=lucky, amount=1000, currency="CNY", seed=SEED, stream=1
    )
    return Order(1, CLASSIC, purchase)


def bags(played, *colours):
    played.extend(Draw(colour=colour, manual=True) for colour in colours)
    return played


def refund(amount, void=False, ships=True):
    return Refund(reason="why", amount=amount, ships=ships, void=void)


def test_fill_stops_at_each_judging():
    played, stops = order(), []
    while not played.over:
        played.fill()
        stops.append(played.state.opened)
    assert stops == [9, 14, 16]


def test_the_seed_shows_only_once_the_order_is_over():
    played, voided = order(), order()
    played.unbox()
    assert (played.revealed_seed, voided.revealed_seed) == (None, None)
    played.finish()
    voided.add(refund(0, void=True))
    assert (played.revealed_seed, voided.revealed_seed) == (SEED, SEED)


def test_the_first_pack_fixes_the_mode():
    sealed, real = order(), bags(order(), "blue")
    sealed.unbox()
    real.add(Undo())
    assert real.seal is None
    for refused in (real.unbox, lambda: bags(sealed, "red"), lambda: sealed.add(Undo())):
        with pytest.raises(NotNowError):
            refused()


@pytest.mark.parametrize(
    "entry", [Edit(lucky=None), Edit(phrase="x"), Edit(packs=3), Hold(held=True)]
)
def test_what_the_first_pack_fixes(entry):
    order().add(entry)
    played = order()
    played.unbox()
    with pytest.raises(NotNowError):
        played.add(entry)
    assert len(played.entries) == 2


def test_undo_goes_back_across_a_judging_and_the_finish():
    played = bags(order(3, None), "blue", "green")
    before = played.state
    bags(played, "blue", "pink")
    assert played.over
    played.extend([Undo(), Undo()])
    assert played.state == before
    assert len(played.entries) == 7


def test_undo_keeps_a_top_up():
    played = bags(order(3, None), "blue", "green")
    played.extend([TopUp(packs=2, amount=400), Undo()])
    assert (played.state.packs_left, played.amount) == (4, 1400)
    assert played.top_ups == [TopUpAt(after=1, packs=2)]
    assert list(played.replay())[-1].state == played.state


def test_a_copy_leaves_the_original_alone():
    original = order()
    original.copy().finish()
    assert (original.status, original.draws, len(original.entries)) == ("waiting", [], 1)


def test_refunds_never_pass_what_was_paid():
    played = order()
    played.add(refund(600))
    for entry in (refund(401), refund(-1), Edit(amount=599)):
        with pytest.raises(BadInputError):
            played.add(entry)
    assert (played.amount, played.refunded) == (1000, 600)


def test_a_void_order_is_played_no_further():
    played = bags(order(), "red")
    played.add(refund(0, void=True, ships=False))
    for entry in (
        Draw(colour="red", manual=True),
        Undo(),
        TopUp(packs=1, amount=0),
        Ship(shipped=True),
    ):
        with pytest.raises(NotNowError):
            played.add(entry)
