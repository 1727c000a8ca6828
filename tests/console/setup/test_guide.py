import pytest
from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QPointF, QRect, QSize, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent, QImage
from PySide6.QtWidgets import QWidget

from tests.console.settings.sections import pick
from tests.console.user import click, dialog
from tests.support import buy
from turtlebox.app.assembly import open_app
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.files.rule_file import preset
from turtlebox.game.prices import PriceList, Tier
from turtlebox.game.rules import CLASSIC, Deal
from turtlebox.stage import window, window_geometry
from turtlebox.stage.graphics.skins import Skin
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.window_geometry import Monitor


@pytest.fixture
def guide(console):
    click(console, console.banner.action)
    return dialog(console)


def set_tiers(guide, *tiers):
    """Types over the first rows, and removes the others."""
    rows = guide.steps[1].tiers.rows
    for line, (packs, price) in zip(rows, tiers, strict=False):
        line.packs.setValue(packs)
        line.price.setText(price)
    for line in rows[len(tiers) :]:
        line.remove.click()
    return guide.steps[1].tiers.rows


def write(field, text):
    field.setText(text)
    field.editingFinished.emit()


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
    write(guide.steps[0].name, "小雨的龟龟铺")
    guide.steps[0].real.click()
    guide.accept()
    twelve, _ = set_tiers(guide, (12, "19.9"), (6, "9。9"))
    twelve.free.setValue(1)
    twelve.maximum.setValue(50)
    pick(guide.steps[1].presets, "Three in a row")
    guide.accept()
    drop(guide, "red", photo(tmp_path / "IMG 1.png", "#123456"))
    (tmp_path / "IMG 1.png").unlink()
    write(guide.steps[2].goods_name, "小鸭")
    guide.accept()
    guide.accept()
    stage, terms = settings.get(StageSettings), settings.get(SalesSettings)
    assert stage.title == "小雨的龟龟铺"
    assert stage.goods_name == "小鸭"
    assert middle(settings, "red") == "#123456"
    assert terms.prices == PriceList("CNY", (Tier(6, 990), Tier(12, 1990)))
    assert terms.rules == replace(preset("line-3"), deals=(Deal(12, 1, maximum=50),))
    assert settings.get(Preferences).real_bags
    assert console.services.stage_window.is_open


def test_a_preset_brings_its_deals_and_keeps_her_prices(console, guide):
    guide.accept()
    set_tiers(guide, (10, "18.8"))
    pick(guide.steps[1].presets, "Shop with deals")
    guide.accept()
    terms = console.services.controller.settings.get(SalesSettings)
    assert terms.rules == preset("shop-deals")
    assert terms.prices.tiers == (Tier(10, 1880),)


@pytest.mark.parametrize(
    ("tiers", "problem"),
    [
        ([(6, "")], "Give the 6-pack tier a price"),
        ([(6, "cheap")], "“cheap” is not an amount"),
        ([(6, "1"), (6, "2")], "two 6-pack tiers"),
    ],
)
def test_bad_prices_are_named_and_not_stored(console, guide, tiers, problem):
    guide.accept()
    set_tiers(guide, *tiers)
    guide.accept()
    assert problem in guide.problem.text()
    assert console.services.controller.settings.get(SalesSettings).prices == PriceList()


@pytest.mark.parametrize(
    ("screen", "ratio", "sideways", "size"),
    [
        ((1366, 768), 1, False, (378, 672)),
        ((1366, 768), 1, True, (1344, 756)),
        ((1280, 720), 1.5, False, (540, 960)),
        ((1280, 720), 1.5, True, (1920, 1080)),
        ((1440, 2560), 1, False, (1080, 1920)),
    ],
)
def test_the_stage_window_opens_at_the_sharpest_size(
    console, monkeypatch, screen, ratio, sideways, size
):
    def monitors(*, over_task_bar=False):
        width, height = screen
        return [Monitor(QRect(0, 0, width, height - (0 if over_task_bar else 40)), ratio)]

    for module in (window_geometry, window):
        monkeypatch.setattr(module, "monitors", monitors)
    click(console, console.banner.action)
    guide = dialog(console)
    for _ in range(3):
        guide.accept()
    offer = guide.steps[3].sideways
    assert offer.isVisible() == (screen[0] > screen[1])
    offer.setChecked(sideways)
    guide.accept()
    stage = console.services.stage_window
    assert stage.isVisible()
    assert stage.size() == QSize(*size) / ratio


def test_several_photographs_go_by_name_and_her_own_skin_folder_is_left_alone(
    console, guide, tmp_path
):
    settings, own = console.services.controller.settings, tmp_path / "own"
    own.mkdir()
    photo(own / "pink.png", "#111111")
    settings.update(StageSettings, skin=str(own))
    guide.accept()
    guide.accept()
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
