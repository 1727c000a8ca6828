import pytest
from msgspec.structs import replace

from tests.stage.scenes import FAMILY, Film
from tests.stage.spy import Spy
from turtlebox.control.presentation import Moment
from turtlebox.game.awards import Rewards
from turtlebox.game.rules import CLASSIC
from turtlebox.stage.match.layout import layout_of, seating_of

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(scope="module", params=["portrait", "landscape"])
def spy(qapp, request):
    return Spy(layout=request.param)


def outs_shown(spy, draws, rules=CLASSIC, **options):
    film, layout = Film.of(draws, rules=rules, **options), layout_of(spy.settings)
    spy.see(film.scene(99), 99)
    cells = seating_of(layout, CLASSIC).cells
    lit = [cell for cell in range(9) if spy.near("lit", cells[cell])]
    return " ".join(spy.within("text", layout.basket)), spy.within("turtle", layout.basket), lit


def test_one_away_from_a_line_lights_its_cells_with_colour_and_chance(spy):
    shown = outs_shown(spy, ["red", "blue", "green", "red", "pink", "cyan"])
    assert shown == ("One away Line 10%", ["red"], [0, 3, 6])


def test_one_away_from_a_family_lights_every_cell(spy):
    assert outs_shown(spy, FAMILY[:8]) == ("One away Family 20%", ["brown", "white"], [*range(9)])


def test_the_last_pack_shows_the_colours_that_keep_the_order_going(spy):
    shown = outs_shown(spy, ["blue", "pink"], packs=3, lucky="red")
    assert shown == ("Last pack Goes on 30%", ["red", "blue", "pink"], [])


def test_two_outs_are_both_shown(spy):
    words, colours, _ = outs_shown(
        spy, ["red", "red"], packs=3, rules=replace(CLASSIC, rewards=Rewards(pair=0))
    )
    assert words.replace(" ·", "") == "One away Line 10% Last pack Goes on 10%"
    assert colours == ["red", "red"]


def test_no_chance_is_shown_once_the_turtle_has_appeared(spy):
    film = Film.of(["red", "red", "blue"], rules=CLASSIC)
    assert "One away" in spy.seek(film, Moment.TEAR, 0.99, 2).texts
    assert not any(
        "%" in text
        for text in spy.seek(film, Moment.LAND, 0.01, 2).within(
            "text", layout_of(spy.settings).basket
        )
    )
