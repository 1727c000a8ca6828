"""The page in a real Chromium, against the real server."""

from contextlib import suppress

import pytest
from PySide6.QtGui import QImage

from tests.browser import chromium_page
from tests.inputs.http.client import HOST, serving, until
from tests.support import bags, buy, settle, wait
from turtlebox.common.language import set_language
from turtlebox.control.controller import open_controller
from turtlebox.control.scene_builder import default_notice
from turtlebox.control.settings import SalesSettings
from turtlebox.game.awards import AwardKind
from turtlebox.game.colours import TEN_COLOURS
from turtlebox.game.rules import Deal, Prize, Rules
from turtlebox.inputs.http.settings import Role
from turtlebox.stage.graphics.turtles import turtle_svg
from turtlebox.stage.settings import StageSettings

HTML = "<img src=x onerror=alert(1)><b>龟</b>&amp;"
TABLE = """[...document.querySelectorAll(".cell")].map((cell) => {
    const picture = cell.querySelector(".piece img");
    return picture?.naturalWidth ? picture.dataset.colour : null;
})"""


@pytest.fixture(scope="module")
def page():
    with chromium_page(viewport={"width": 640, "height": 360}) as page:
        yield page


def see(page, selector, text):
    """Waits for an element that is visible and has just this text."""
    seen = []

    def look():
        seen[:] = page.locator(f"{selector}:visible").all_text_contents()
        return seen == [text]

    with suppress(AssertionError):
        until(look)
    assert seen == [text]  # Not looked up again: a banner goes by itself.


def test_the_overlay_follows_an_order_through_a_restart(page, qapp, folder, clock):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    with open_controller(folder, clock=clock) as controller, serving(controller) as api:
        port = api.remote.port
        buy(controller, HTML, 3, lucky="red")
        buy(controller, HTML)
        page.goto(api.remote.address("/overlay", Role.OVERLAY))
        see(page, "#queue li:first-child .name", HTML)
        bags(controller, "red")
        see(page, "#buyer", HTML)
        wait(controller, 1)
        see(page, ".banner", "Lucky+1 pack")
        until(lambda: page.evaluate(TABLE)[0] == "red")
        see(page, "#left", "3")
        see(page, "#wish b", "Red")
        assert page.locator(".name *").count() == 0
        picture = QImage.fromData(page.screenshot(omit_background=True, animations="disabled"))
        assert [picture.pixelColor(x, y).alpha() for x, y in ((320, 250), (80, 60))] == [0, 255]
    see(page, "#link", "Reconnecting…")

    with open_controller(folder, clock=clock) as controller:
        bags(controller, "blue")
        settle(controller)
        with serving(controller, port) as api:
            until(lambda: page.evaluate(TABLE)[:3] == ["red", "blue", None])
            assert page.locator("#link").is_hidden()
            for colour in ("green", "pink"):
                bags(controller, colour)
            settle(controller)
            see(page, "#total", "4 turtles")
            see(page, "#best .name", HTML)

            page.goto(api.remote.address("/overlay", Role.OVERLAY, parts="order", lang="zh"))
            see(page, "#wish b", "红色")
            assert page.locator("[data-part]:visible").count() == 1
            api.remote.send_test()
            see(page, ".banner strong", "测试")
            check_words(page.evaluate("import('/overlay/words.js').then((all) => all.default)"))
            api.remote.renew(Role.OVERLAY)
            see(page, "#link", "此地址已失效")
    assert {url.split("/")[2] for url in fetched} == {f"{HOST}:{port}"}


def test_the_overlay_shows_a_game_without_a_table_with_its_deal(page, api, controller):
    rules = Rules(
        table="none", deals=(Deal(packs=1, wishes=2),), prizes=(Prize(name=HTML, turtles=1),)
    )
    controller.settings.update(SalesSettings, rules=rules)
    controller.settings.update(StageSettings, goods_name="<i>ducks")
    buy(controller, "小雨", 2, lucky="red,blue")
    page.goto(api.remote.address("/overlay", Role.OVERLAY))
    see(page, "#queue .name", "小雨")
    bags(controller, "green")
    see(page, "#buyer", "小雨")
    wait(controller, 1)
    see(page, ".banner .tag", HTML)
    settle(controller)
    see(page, "#prizes .name", HTML)
    see(page, "#outs b", "30%")
    colours = "(pictures) => pictures.map((picture) => picture.dataset.colour)"
    shown = [
        page.locator(f"{part} img").evaluate_all(colours) for part in ("#wish", "#seats", "#outs")
    ]
    assert shown == [["red", "blue"], ["green"], ["red", "green", "blue"]]
    bags(controller, "pink")
    settle(controller)
    see(page, "#total", "2 <i>ducks")
    controller.sales.gift_one_pack(1)
    controller.play.next()
    see(page, "#so-far", "In all 2")
    controller.play.unbox()
    assert api.state()["order"]["mode"] == "sealed"
    assert page.locator("#seats .piece").count() == 2  # The bag is still tearing.


def check_words(words):
    """The page names things as the app does."""
    assert words["en"].keys() == words["zh"].keys()
    for language, own in words.items():
        set_language(language)
        assert own["awards"] == {kind.value: kind.label for kind in AwardKind}
        assert own["colours"] == {colour.id: colour.label for colour in TEN_COLOURS}
        assert own["notice"] == default_notice()


def test_a_mistyped_option_is_explained(api):
    for name, value in {"parts": "order,tabel", "lang": "fr", "side": "up", "size": "5"}.items():
        answer = api.call("/overlay", {name: value})
        assert (answer.status, f"“{name}”" in answer.error) == (400, True)


def test_turtles_are_the_stages_own_or_the_skins(api, controller, tmp_path):
    picture = QImage(8, 8, QImage.Format.Format_RGB32)
    picture.fill(0xFF123456)
    picture.save(str(tmp_path / "蓝.png"))
    art = api.state()["overlay"]["art"]
    controller.settings.update(StageSettings, skin=str(tmp_path))
    red, blue, none = (api.call("/overlay/turtle", {"colour": id}) for id in ("red", "blue", "x"))
    assert red.body.decode() == turtle_svg(TEN_COLOURS[0])
    assert QImage.fromData(blue.body).pixelColor(192, 192).name() == "#123456"
    assert none.status == 400
    assert api.state()["overlay"]["art"] != art
