from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.game import order as order_module
from turtlebox.game.entries import Draw, Edit, Hold, Purchase, Refund, Ship, Start, TopUp, Undo
from turtlebox.game.order import Order
from turtlebox.game.play import TopUpAt
from turtlebox.game.rules import CLASSIC

SEED = "00" * 32


def order(packs=10, wishes=("red",)):
    purchase = Purchase(
        buyer="A", packs=packs, wishes=wishes, amount=1000, currency="CNY", seed=SEED, stream=1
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
    "entry", [Edit(wishes=()), Edit(phrase="x"), Edit(packs=3), Start(turtles=("red",))]
)
def test_what_the_first_pack_fixes(entry):
    order().add(entry)
    played = order()
    played.unbox()
    with pytest.raises(NotNowError):
        played.add(entry)
    assert len(played.entries) == 2


def test_undo_goes_back_across_a_judging_and_the_finish():
    played = bags(order(3, ()), "blue", "green")
    before = played.state
    bags(played, "blue", "pink")
    assert played.over
    played.extend([Undo(), Undo()])
    assert played.state == before
    assert len(played.entries) == 7


def test_undo_keeps_a_top_up():
    played = bags(order(3, ()), "blue", "green")
    played.extend([TopUp(packs=2, amount=400), Undo()])
    assert (played.state.packs_left, played.amount) == (4, 1400)
    assert played.top_ups == [TopUpAt(after=1, packs=2)]
    assert list(played.events())[-1].state == played.state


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


def test_a_parcel_that_has_left_still_counts_after_a_refund():
    played = bags(order(1, ()), "red")
    played.extend([Ship(shipped=True), refund(1000, ships=False)])
    assert (played.ships, played.shipped) == (True, True)
    played.add(Ship(shipped=False))
    assert not played.ships


def test_only_an_order_with_packs_left_can_be_held():
    played = bags(order(2, ()), "red")
    played.add(Hold(held=True))
    assert played.held
    with pytest.raises(NotNowError, match="finished"):
        bags(played, "blue").add(Hold(held=True))


def test_undoing_every_bag_frees_wish_and_packs():
    played = bags(order(3), "red")
    played.extend([Undo(), Edit(packs=2, wishes=("blue",))])
    assert (bags(played, "blue").state.packs_left, played.wishes) == (2, ("blue",))


def test_a_correction_keeps_the_later_bags():
    played = bags(order(5), "blue", "green", "pink")
    played.add(played.correction(1, "红"))
    assert played.state == bags(order(5), "red", "green", "pink").state


def test_a_correction_drops_the_bags_that_are_no_longer_won():
    played = bags(order(2), "red", "green", "pink")
    played.add(entry := played.correction(1, "blue"))
    assert (entry.dropped, played.draws, played.status) == (1, ["blue", "green"], "finished")


def test_a_correction_loses_no_top_up():
    played = bags(order(1), "red")
    played.add(TopUp(packs=2, amount=400))
    bags(played, "green").add(played.correction(1, "blue"))
    assert (played.top_ups, played.draws) == ([TopUpAt(0, 2)], ["blue", "green"])
    assert played.state.packs_left == 1


@pytest.mark.parametrize("pack", [0, 3, -1])
def test_only_an_opened_real_bag_can_be_corrected(pack):
    with pytest.raises(BadInputError, match="1 to 2"):
        bags(order(), "blue", "green").correction(pack, "red")
    sealed = order()
    sealed.fill()
    with pytest.raises(NotNowError):
        sealed.correction(1, "red")


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["bag"] * 6 + ["undo", "top-up", "correct"]),
            st.sampled_from(["red", "blue", "green", "pink"]),
            st.integers(1, 12),
        ),
        min_size=10,
        max_size=40,
    )
)
def test_checkpoints_never_change_a_result(steps):
    played = order(4)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(order_module, "CHECKPOINT_PACKS", 3)
        for step, colour, number in steps:
            with suppress(NotNowError, BadInputError):
                match step:
                    case "bag":
                        bags(played, colour)
                    case "undo":
                        played.add(Undo())
                    case "top-up":
                        played.add(TopUp(packs=number % 2 + 1, amount=0))
                    case "correct":
                        played.add(played.correction(number, colour))
            states = [played.new_game().state, *(event.state for event in played.events())]
            assert states[-1] == played.state
            assert len(played.checkpoints) == len(played.draws) // 3
        loaded = order(4)
        loaded.resume(played.entries[1:], played.checkpoints[:])
    assert (loaded.state, loaded.checkpoints) == (played.state, played.checkpoints)
