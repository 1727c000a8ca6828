from turtlebox.game.prices import Costs


def test_costs_by_colour_and_prize_and_a_fee_that_rounds_halves_up():
    costs = Costs(turtle=30, fee=500, colours={"gold": 900, "red": 0}, prizes={"大龟": 500})
    assert costs.of_turtles({"blue": 20, "gold": 1, "red": 3}) == 600 + 900
    assert costs.of_prizes({"大龟": 2, "unpriced": 1}) == 1000
    assert (costs.fee_on(1990), costs.fee_on(1989)) == (100, 99)
