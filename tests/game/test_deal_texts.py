from turtlebox.files.rule_file import preset
from turtlebox.game.awards import AwardKind
from turtlebox.game.deal_texts import terms_lines
from turtlebox.game.rules import CLASSIC, Deal, Prize, Rules


def test_every_deal_cap_and_prize_is_told():
    assert terms_lines(CLASSIC) == []
    assert terms_lines(preset("shop-deals")) == [
        "10–19 packs: 1 free pack · 2 wishes · at least 18 turtles"
        " · at most 50 turtles (+1 for each pack over 10)",
        "From 20 packs: 2 free packs · 2 wishes · at least 40 turtles"
        " · at most 100 turtles (+1 for each pack over 20)",
        "Full family wins 大龟",
        "Opening 30 turtles wins 贴纸",
    ]


def test_a_deal_is_told_once_with_all_the_sizes_that_it_is_for():
    deals = (Deal(30), Deal(1), Deal(5, max_bonus=0), Deal(10, max_bonus=0))
    assert terms_lines(Rules(deals=deals)) == ["5–29 packs: awards pay at most 0 packs"]


def test_a_maximum_is_told_for_each_deal_since_it_counts_from_that_deal_s_size():
    deals = (Deal(5, maximum=20), Deal(6, maximum=20))
    assert terms_lines(Rules(deals=deals)) == [
        "5 packs: at most 20 turtles",
        "From 6 packs: at most 20 turtles (+1 for each pack over 6)",
    ]


def test_a_prize_that_cannot_be_won_is_not_offered():
    prizes = (Prize("大龟", award=AwardKind.FAMILY), Prize("Sticker", turtles=9))
    lines = terms_lines(Rules(table="none", prizes=prizes), lambda count: f"{count} ducks")
    assert lines == ["Opening 9 ducks wins Sticker"]
