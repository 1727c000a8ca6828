import re

import pytest

from tests.stage.scenes import RULES, SHOP, demo, lobby
from tests.stage.spy import Spy
from turtlebox.common.language import set_language
from turtlebox.control.presentation import Moment
from turtlebox.game.awards import AwardKind
from turtlebox.game.colours import Colour
from turtlebox.game.rules import CLASSIC, Rules
from turtlebox.stage.match import texts

pytestmark = pytest.mark.usefixtures("qapp")


def test_odds_in_words():
    lopsided = Rules(colours=(Colour("a", "a", "#000000", 10_000), Colour("b", "b", "#ffffff")))
    assert texts.odds(CLASSIC) == "Each colour 10%"
    assert texts.odds(RULES) == "Each colour 9.9%, hidden 0.99%"
    assert texts.odds(lopsided) == "Each colour 0.01%–99.99%"


@pytest.mark.parametrize(
    ("language", "goods", "expected", "unwanted"),
    [
        (
            "zh",
            {"goods_name": "小鸭", "measure_word": "个"},
            {"个小鸭", "18 个", "小鸭对对碰"},
            "乌龟|只",
        ),
        (
            "en",
            {"goods_name": "ducks"},
            {"ducks!", "18 ducks", "1 duck", "Duck Match"},
            "[Tt]urtle",
        ),
    ],
)
def test_the_stage_speaks_of_the_streamers_own_goods(language, goods, expected, unwanted):
    set_language(language)
    spy, film = Spy(**goods), demo()
    shown = {*spy.through(lobby(SHOP), 60), *spy.see(film.scene(999), 999).texts}
    shown |= {*spy.seek(film, Moment.UNDO, 0.9).texts, *spy.seek(film, AwardKind.HIDDEN, 0.5).texts}
    assert expected <= shown
    assert not [text for text in shown if re.search(unwanted, text)]


def test_a_list_wraps_between_its_items():
    assert texts.wrap("全家福 ×1 · 全家福 ×2 · 全家福 ×3", 36, 460) == (
        "全家福 ×1 · 全家福 ×2",
        "全家福 ×3",
    )
