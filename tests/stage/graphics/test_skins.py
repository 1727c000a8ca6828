import pytest
from PySide6.QtGui import QColor, QImage

from tests.stage.scenes import Film, lobby, picture
from turtlebox.game.colours import TEN_COLOURS
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.skins import skin_problems
from turtlebox.stage.graphics.themes import theme_of, themes
from turtlebox.stage.match.layout import layout_of, seating_of
from turtlebox.stage.settings import DESIGN_SIZES, StageSettings

pytestmark = pytest.mark.usefixtures("qapp")

SCENE = Film.of(["red", "orange"]).scene(99)
MAGENTA = QColor("#ff00ff")


def save(path, kind="PNG", size=(60, 40)):
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill(MAGENTA)
    assert image.save(str(path), kind)
    return str(path)


def stage(**look):
    return picture(Canvas(StageSettings(idle_motion=False, **look), 0.1), SCENE, 99)


def on_cell(image, cell):
    point = seating_of(layout_of(StageSettings()), SCENE.rules).cells[cell]
    return image.pixelColor(*(round(side / 10) for side in point))


@pytest.mark.parametrize("name", ["red.png", "RED.PNG", "红.png", "红色.jpg"])
def test_a_skin_replaces_the_colour_that_its_file_names(tmp_path, name):
    save(tmp_path / name)
    image = stage(skin=str(tmp_path))
    assert on_cell(image, 0) == MAGENTA
    assert on_cell(image, 1) != MAGENTA
    assert skin_problems(StageSettings(skin=str(tmp_path)), TEN_COLOURS[:1]) == []


@pytest.mark.parametrize("content", [b"", b"not a picture"])
def test_a_broken_skin_and_background_are_named_and_fall_back(tmp_path, content):
    (tmp_path / "red.png").write_bytes(content)
    look = {"skin": str(tmp_path), "background": str(tmp_path / "gone.jpg")}
    broken, gone = skin_problems(StageSettings(**look), TEN_COLOURS)
    assert "red.png is damaged" in broken
    assert "gone.jpg: there is no such file" in gone
    assert stage(**look) == stage()


def test_a_missing_folder_or_picture_is_named(tmp_path):
    save(tmp_path / "red.png")
    assert "orange.png" in skin_problems(StageSettings(skin=str(tmp_path)), TEN_COLOURS[:2])[0]
    assert "nowhere" in skin_problems(StageSettings(skin=str(tmp_path / "nowhere")), TEN_COLOURS)[0]
    assert skin_problems(StageSettings(), TEN_COLOURS) == []


def test_a_background_covers_the_stage_and_a_key_colour_outranks_it(tmp_path):
    background = save(tmp_path / "背景.png", size=(500, 100))
    for look, paint in (({}, MAGENTA), ({"key_colour": "#00ff00"}, QColor("#00ff00"))):
        image = stage(background=background, **look)
        assert {image.pixelColor(x, y).name() for x in (0, 107) for y in (0, 191)} == {paint.name()}


@pytest.mark.parametrize("layout", DESIGN_SIZES)
def test_every_theme_has_scenery_of_its_own(layout):
    skies = set()
    for theme in themes().values():
        image = picture(Canvas(StageSettings(theme=theme.id, layout=layout), 0.1), lobby())
        assert len({image.pixel(x, 3) for x in range(image.width())}) > 30
        skies.add(image.pixel(50, 3))
    assert len(skies) == len(themes()) >= 3


def test_an_unknown_theme_gives_way_to_the_default():
    assert theme_of(StageSettings(theme="from a later version")).label == "Pond"
