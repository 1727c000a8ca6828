import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent, QImage
from PySide6.QtWidgets import QWidget

from tests.console.user import click, dialog
from tests.support import buy
from turtlebox.app.assembly import open_app
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.files.rule_file import PRESETS, preset
from turtlebox.game.prices import PriceList, Tier
from turtlebox.game.rules import CLASSIC
from turtlebox.stage.graphics.skins import Skin
from turtlebox.stage.settings import StageSettings


@pytest.fixture
def guide(console):
    click(console, console.banner.action)
    return dialog(console)


def set_tiers(guide, *tiers):
    for at, fields in enumerate(guide.pages[1].tiers):
        for field, text in zip(fields, tiers[at] if at < len(tiers) else ("", ""), strict=True):
            field.setText(text)


def photo(path, colour):
    picture = QImage(900, 600, QImage.Format.Format_RGB32)
    picture.fill(QColor(colour))
    picture.save(str(path))
    return path


def drop(guide, colour, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    event = QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *none)
    guide.findChild(QWidget, f"photo:{colour}").dropEvent(event)


def middle(settings, colour):
    picture = Skin(settings.get(StageSettings).skin).picture(CLASSIC.colour(colour))
    return picture and picture.pixelColor(192, 192).name()


def test_four_steps_put_her_on_air(console, guide, tmp_path):
    settings = console.services.controller.settings
    assert not guide.isModal()
    guide.pages[0].name.setText("小雨的龟龟铺")
    guide.pages[0].real.click()
    guide.accept()
    guide.pages[1].presets.setCurrentIndex(1)
    set_tiers(guide, ("１２包", "19.9"), ("6", "9。9"))
    guide.accept()
    drop(guide, "red", photo(tmp_path / "IMG 1.png", "#123456"))
    (tmp_path / "IMG 1.png").unlink()
    guide.pages[2].goods_name.setText("小鸭")
    guide.accept()
    guide.accept()
    stage, terms = settings.get(StageSettings), settings.get(SalesSettings)
    assert (stage.title, stage.goods_name, middle(settings, "red")) == (
        "小雨的龟龟铺",
        "小鸭",
        "#123456",
    )
    assert terms.prices == PriceList("CNY", (Tier(6, 990), Tier(12, 1990)))
    assert (terms.rules, settings.get(Preferences).real_bags) == (preset(PRESETS[1]), True)
    assert (console.services.stage_window.is_open, console.buy.packs.value()) == (True, 12)


def test_bad_prices_are_named_and_not_stored(console, guide):
    guide.accept()
    for tiers, problem in (
        ((), "at least one"),
        ((("ten", "1"),), "whole number"),
        ((("", "9.9"), ("5", "1")), "whole number"),
        ((("6", ""),), "price of 6 packs"),
        ((("6", "cheap"),), "“cheap” is not an amount"),
        ((("6", "1"), ("6", "2")), "same number"),
    ):
        set_tiers(guide, *tiers)
        guide.accept()
        assert problem in guide.problem.text()
    assert console.services.controller.settings.get(SalesSettings).prices == PriceList()


def test_several_photographs_go_by_name_and_her_own_skin_folder_is_left_alone(
    console, guide, tmp_path
):
    settings, own = console.services.controller.settings, tmp_path / "own"
    own.mkdir()
    photo(own / "pink.png", "#111111")
    settings.update(StageSettings, skin=str(own))
    guide.accept(), guide.accept()
    (tmp_path / "green.png").write_text("not a picture")
    files = photo(tmp_path / "蓝色.png", "#222222"), photo(tmp_path / "x.png", "#333333")
    drop(guide, "red", *files, tmp_path / "green.png")
    found = [middle(settings, colour) for colour in ("pink", "blue", "red", "green")]
    assert found == ["#111111", "#222222", None, None]
    assert "x.png is not named" in guide.problem.text()
    assert "green.png is damaged" in guide.problem.text()
    assert [path.name for path in own.iterdir()] == ["pink.png"]


@pytest.mark.parametrize(
    "use",
    [lambda console: console.banner.skip.click(), lambda console: buy(console.services.controller)],
)
def test_the_offer_takes_no_focus_and_ends_with_a_skip_or_an_order(qapp, qtbot, folder, use):
    with open_app(qapp, folder) as console:
        assert (console.banner.isVisible(), console.focusWidget()) == (True, console.buy.buyer)
        use(console)
    with open_app(qapp, folder) as console:
        assert not console.banner.isVisible()
