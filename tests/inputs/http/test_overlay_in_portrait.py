"""The overlay at 1080x1920, held to the stage's rules for the size and place of its texts."""

from itertools import combinations

import pytest

from tests.browser import chromium_page
from tests.inputs.http.client import until
from tests.support import buy, settle, wait
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.colours import BUILT_IN, TEN_COLOURS, Colour
from turtlebox.game.rules import Deal, Prize, Rules
from turtlebox.inputs.http.settings import Role
from turtlebox.stage.graphics.canvas import MIN_TEXT_SIZE
from turtlebox.stage.settings import MAX_MARGIN_BOTTOM, MAX_MARGIN_TOP, StageSettings

LONG_NAME = "一个名字特别特别长的买家 with a long name"
FAMILY = list(BUILT_IN)[:9]
LINE_AND_PAIRS = ["blue", "blue", "blue", "green", "pink", "yellow", "pink", "green", "yellow"]
FOUR_PAIRS = ["red", "red", "blue", "green", "blue", "green", "pink", "cyan", "pink"]

# Every text and picture that can be seen, once all that moves has come to rest.
MEASURE = """() => {
    for (const each of document.getAnimations()) {
        if (each.animationName === "fade") each.cancel();
        else if (each.effect.getTiming().iterations === Infinity) each.cancel();
        else each.finish();
    }
    const edges = ({ left, top, right, bottom }) => [left, top, right, bottom];
    const found = [];
    for (const element of document.body.querySelectorAll("*")) {
        const style = getComputedStyle(element);
        const nodes = [...element.childNodes].filter((node) => node.data?.trim());
        const seen = element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
        if (!seen || !(nodes.length || element.matches(".turtle"))) continue;
        const range = document.createRange();
        range.selectNodeContents(element);
        const whole = nodes.length && style.overflow === "visible";
        const [left, top, right, bottom] = edges((whole ? range : element).getBoundingClientRect());
        const size = parseFloat(style.fontSize);
        const leading = nodes.length ? Math.min(0.3 * size, (bottom - top - size) / 2) : 0;
        const panel = element.closest(".panel");
        found.push({
            text: nodes.length ? element.textContent : "",
            size,
            box: [left, top + leading, right, bottom - leading],
            panel: panel && !element.matches(".plate") && edges(panel.getBoundingClientRect()),
        });
    }
    return found;
}"""


@pytest.fixture(scope="module")
def page():
    with chromium_page(viewport={"width": 1080, "height": 1920}) as page:
        yield page


def inside(box, outer):
    left, top, right, bottom = box
    return outer[0] <= left and outer[1] <= top and right <= outer[2] and bottom <= outer[3]


def overlap(one, other):
    across = min(one[2], other[2]) - max(one[0], other[0])
    down = min(one[3], other[3]) - max(one[1], other[1])
    return min(across, down) > 1


def check_layout(page, controller):
    clear = controller.settings.get(StageSettings).clear_area
    shown = page.evaluate(MEASURE)
    texts = [each for each in shown if each["text"]]
    assert texts
    for each in shown:
        assert inside(each["box"], clear.getCoords()), each
        assert not each["panel"] or inside(each["box"], each["panel"]), each
    for each in texts:
        assert each["size"] >= MIN_TEXT_SIZE, each
    for one, other in combinations(texts, 2):
        assert not overlap(one["box"], other["box"]), (one, other)


def shows(page, selector, text):
    until(lambda: text in "".join(page.locator(f"{selector}:visible").all_text_contents()))


def enter(controller, colours, seconds=0.0):
    for colour in colours:
        controller.play.turtle(colour)
        wait(controller, seconds)


def open_overlay(page, api, controller, language="en"):
    """Its timers stand still, so that a banner stays however slow the machine is."""
    controller.settings.update(Preferences, real_bags=True)
    page.goto(api.remote.address("/overlay", Role.OVERLAY, lang=language))
    page.evaluate("window.lifetimes = []; setTimeout = (_, ms) => lifetimes.push(ms); 0")
    until(lambda: page.is_visible("main"))


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("margins", [(12, 28), (MAX_MARGIN_TOP, MAX_MARGIN_BOTTOM)])
def test_every_state_can_be_read_between_the_margins(page, api, controller, language, margins):
    top, bottom = margins
    controller.settings.update(
        StageSettings,
        margin_top=top,
        margin_bottom=bottom,
        colour_names=True,
        goods_name="glow-in-the-dark turtles",
    )
    prizes = tuple(Prize(f"{LONG_NAME} {n}", turtles=n) for n in (1, 2, 3))
    rules = Rules(deals=(Deal(9, wishes=3, maximum=19),), prizes=prizes)
    controller.settings.update(SalesSettings, rules=rules, notice="未成年人请勿下单。" * 12)
    buy(controller, LONG_NAME, 9, lucky="white,brown,orange")
    buy(controller, "Mia", 3, lucky="purple")
    for _ in range(6):
        buy(controller, LONG_NAME, 9999, lucky="red,blue,green")

    def look():
        check_layout(page, controller)

    def look_without_banners():
        page.evaluate("import('/overlay/parts.js').then((parts) => parts.banners.clear())")
        look()

    open_overlay(page, api, controller, language)
    shows(page, "#more", "6 h" if language == "en" else "6 小时")
    look()
    enter(controller, LINE_AND_PAIRS[:2])
    settle(controller)
    shows(page, "#outs", "10%")
    until(lambda: page.locator(".banner").count() == 2)
    look()
    look_without_banners()
    enter(controller, LINE_AND_PAIRS[2:])
    settle(controller)
    until(lambda: page.locator(".banner.clear").count())
    shows(page, "#mark", "Cap reached" if language == "en" else "已封顶")
    look()
    enter(controller, FAMILY[:8])
    settle(controller)
    shows(page, "#outs", "20%")
    look_without_banners()
    enter(controller, [FAMILY[8], "white"])
    settle(controller)
    shows(page, "#total", "19")
    look_without_banners()
    controller.play.next()
    enter(controller, ["red", "blue", "green"])
    settle(controller)
    shows(page, "#total", "3")
    look_without_banners()


def test_a_haul_of_many_colours_without_a_table_stays_in_its_panel(page, api, controller):
    colours = (*TEN_COLOURS, *(Colour(f"c{n}", f"Colour {n}", "#336699") for n in range(14)))
    controller.settings.update(SalesSettings, rules=Rules(table="none", colours=colours))
    buy(controller, packs=24)
    open_overlay(page, api, controller)
    enter(controller, [colour.id for colour in colours[:-1]])
    settle(controller)
    shows(page, "#outs", "95.8%")
    check_layout(page, controller)
    enter(controller, [colours[-1].id])
    settle(controller)
    shows(page, "#kept", "Other×13")
    check_layout(page, controller)


def test_every_award_of_quick_real_bags_is_called_for_long_enough(page, api, controller):
    buy(controller, packs=30)
    open_overlay(page, api, controller)
    enter(controller, [*FOUR_PAIRS, "white"], seconds=1)
    shows(page, ".banner", "Pair ×4+4 packs")
    controller.play.undo()
    enter(controller, ["white", "white", "white", "red", "blue", "green", "pink", "brown"], 1)
    enter(controller, ["red"], seconds=1)
    shows(page, ".banner", "Three in a row+5 packs")
    assert min(ms for ms in page.evaluate("lifetimes") if ms > 500) > 1000
