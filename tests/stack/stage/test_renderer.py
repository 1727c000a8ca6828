from itertools import combinations, pairwise
from math import inf
from random import Random

import pytest
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from tests.stack.games import PLENTY, heard, let_pass, lose, win, worst_tile
from tests.stack.sessions import await_hint, close_sessions, open_session  # noqa: F401
from turtlebox.common.language import set_language
from turtlebox.stack.control.motion import FLY_SECONDS
from turtlebox.stack.control.session import WIN_SECONDS, StackSession, StackSettings
from turtlebox.stack.rules.dealer import deal
from turtlebox.stack.rules.levels import LEVELS, PowerUp, Setup
from turtlebox.stack.stage.buttons import power_up_buttons
from turtlebox.stack.stage.ending import card_buttons
from turtlebox.stack.stage.layout import StackLayout, regions_of
from turtlebox.stack.stage.renderer import StackRenderer
from turtlebox.stack.stage.tray import places
from turtlebox.stage.audio.sounds import takes
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.draw_list import FrameBuffer
from turtlebox.stage.settings import StageSettings
from turtlebox.stage.view import StageView

STILL = StageSettings(idle_motion=False)


class Player:
    """Clicks a real stage, in a window of another shape."""

    def __init__(self, qtbot, controller, orientation):
        controller.settings.update(StageSettings, layout=orientation)
        self.qtbot = qtbot
        self.session = StackSession(controller.folder, controller.settings, controller.clock)
        self.renderer = StackRenderer(self.session)
        self.view = StageView(controller)
        qtbot.addWidget(self.view)
        self.session.setParent(self.view)
        self.view.set_renderer(self.renderer)
        self.view.resize(600, 600)
        self.view.show()

    def click(self, x, y):
        width, height = self.view.settings.size
        scale = 600 / 1920
        point = QPoint(round(300 + (x - width / 2) * scale), round(300 + (y - height / 2) * scale))
        self.qtbot.mouseClick(self.view, Qt.MouseButton.LeftButton, pos=point)

    def click_tile(self, tile):
        self.click(*self.renderer.square(tile, self.view.settings)[:2])

    def click_button(self, caption):
        layout = self.renderer.layout(self.view.settings)
        buttons = power_up_buttons(self.session, layout) + card_buttons(self.session, layout)
        self.click(*next(b for b in buttons if b.caption == caption).rect.center().toTuple())


@pytest.fixture(params=["portrait", "landscape"])
def player(qtbot, controller, request):
    return Player(qtbot, controller, request.param)


@pytest.fixture
def session(qapp, folder):
    return open_session(folder, 8)


def picture(renderer, canvas):
    image = QImage(*canvas.pixels, QImage.Format.Format_RGB32)
    with QPainter(image) as painter, canvas.on(painter):
        renderer.paint(canvas, renderer.session.clock())
    return image


def brightness(image, square, scale):
    x, y, side = (round(value * scale) for value in square)
    patch = image.copy(x - side // 2, y - side // 2, side, side)
    return (
        patch.scaled(1, 1, mode=Qt.TransformationMode.SmoothTransformation).pixelColor(0, 0).value()
    )


def test_one_level_is_won_and_one_lost_by_clicking(player):
    session = player.session
    sounds = heard(session.sounded)
    # The clock stands still, so every click comes during the animation of all those before it.
    for tile in session.game.deal.solution:
        player.click_tile(tile)
    assert session.game.position.won
    player.click_button("Level 2")
    assert session.game.position.won, "the card is not there yet"
    let_pass(session, 1)
    player.click_button("Level 2")
    assert session.game.deal.setup.level == 2

    session.start(Setup.of_level(5), 1)
    while not session.game.position.over:
        moves = len(session.game.moves)
        player.click_tile(worst_tile(session.game.position))
        assert len(session.game.moves) == moves + 1
    assert session.game.position.lost
    let_pass(session, 1)
    for caption, showing in [("Show the way", True), ("Stop", False)]:
        player.click_button(caption)
        assert session.showing_way == showing
    let_pass(session, 1)
    player.click_button("Retry")
    assert (session.game.deal.seed, session.game.moves) == (1, [])
    assert {"take", "triple", "win", "lose", "help"} <= set(sounds) <= set(takes())


def test_helps_and_shelved_tiles_are_clicked_too(player):
    session = player.session
    session.start(Setup(10, 90, helps=PLENTY), 1)
    for _ in range(3):
        for _ in range(3):
            player.click_tile(worst_tile(session.game.position))
        player.click_button("Shelf")
    shelf = session.game.position.shelf
    assert len(shelf) == 9
    for tile in shelf:
        player.click_tile(tile)
        assert session.game.position.tray == (tile,)
        player.click_button("Undo")


def test_a_click_on_a_covered_tile_takes_nothing(player):
    session = player.session
    session.start(Setup.of_level(5), 1)
    x, y, size = player.renderer.square(0, player.view.settings)
    player.click(x - size / 2 + 6, y)
    assert session.game.moves == []


MARGINS = [StageSettings(margin_top=a, margin_bottom=b) for a, b in ((12, 28), (20, 35), (0, 0))]


@pytest.mark.parametrize("settings", [*MARGINS, StageSettings(layout="landscape")])
def test_every_tile_lies_on_the_mat_clear_of_the_shelf(settings):
    for level in LEVELS:
        layout = StackLayout(deal(Setup.of_level(level), level), regions_of(settings))
        for rect in (each.rect for each in layout.squares):
            assert layout.regions.mat.contains(rect)
            assert not layout.shelf.intersects(rect)


@pytest.mark.parametrize("settings", MARGINS)
def test_portrait_stays_inside_the_clear_area(settings):
    parts = [part for part in vars(regions_of(settings)).values() if isinstance(part, QRectF)]
    assert len(parts) == 6
    assert all(settings.clear_area.contains(part) for part in parts)
    assert not any(a.intersects(b) for a, b in combinations(parts, 2))


def test_a_vote_rings_its_tile_and_is_counted_in_the_prompt(session):
    renderer, canvas = StackRenderer(session), Canvas(STILL, 0.25)
    session.settings.save(STILL)
    let_pass(session, 3)

    def part(rect):
        area = QRectF(rect.topLeft() * 0.25, rect.size() * 0.25).toRect()
        return picture(renderer, canvas).copy(area)

    tile = renderer.square(session.game.labels.tile(1), STILL).rect
    plain = part(tile)
    session.vote("a", 1)
    assert part(tile) != plain
    one_vote = part(regions_of(STILL).prompt)
    session.vote("b", 1)
    assert part(regions_of(STILL).prompt) != one_vote
    assert renderer.next_change(session.clock()) < session.clock() + 1


def test_a_covered_tile_is_dim_until_it_is_freed(session):
    session.settings.update(StackSettings, labels=False)
    renderer, canvas = StackRenderer(session), Canvas(STILL, 0.25)
    start = session.game.position
    top, under = next(
        (tile, other)
        for tile in start.free
        for other in set(start.take(tile).free) - set(start.free)
        if abs(session.game.deal.tiles[tile].x - session.game.deal.tiles[other].x) == 75
    )
    let_pass(session, 2)
    dim = brightness(picture(renderer, canvas), renderer.square(under, STILL), 0.25)
    session.take(top)
    let_pass(session, 2)
    assert brightness(picture(renderer, canvas), renderer.square(under, STILL), 0.25) > dim + 30


@pytest.mark.parametrize("scale", [0.2, 0.337])
def test_a_partial_repaint_equals_a_full_one(session, scale):
    renderer, canvas = StackRenderer(session), Canvas(STILL, scale)
    buffer = FrameBuffer(*canvas.pixels)
    for call in (None, 1, 2, PowerUp.UNDO, 3, PowerUp.SHELF, PowerUp.SHUFFLE, 4):
        if call:
            session.call(call)
        for _ in range(14):
            let_pass(session, 0.1)
            buffer.update(canvas.record(lambda: renderer.paint(canvas, session.clock())))
        assert buffer.pixmap.toImage() == picture(StackRenderer(session), canvas)


def test_a_side_pile_gives_away_no_colour(session):
    renderer, canvas = StackRenderer(session), Canvas(STILL, 0.3)
    let_pass(session, 2)
    edges = renderer.square(0, STILL).rect
    edges.setRight(renderer.square(5, STILL).rect.left())
    area = QRectF(edges.topLeft() * 0.3, edges.size() * 0.3).toRect()
    before, colours = picture(renderer, canvas).copy(area), session.game.position.colours
    session.use(PowerUp.SHUFFLE)
    let_pass(session, 2)
    assert session.game.position.colours[:5] != colours[:5]
    assert picture(renderer, canvas).copy(area) == before


def test_however_quick_the_moves_the_tray_stays_in_bounds_and_settles_as_the_rules_say(session):
    random = Random(3)
    session.start(Setup(5, 90, helps=PLENTY), 3)
    game, motion = session.game, session.motion
    for _ in range(70):
        help = random.choice([PowerUp.UNDO, PowerUp.SHELF, *[None] * 9])
        if help and not game.refusal(help):
            session.use(help)
        else:
            session.take(min(game.position.free, key=game.way.index))
        session.clock.now += random.choice([0, 0.03, 0.2])
        now = session.clock.now
        assert all(0 <= rect <= 6 for rect in places(motion, now))
        settled = zip(motion.tray, places(motion, now + 5), strict=True)
        shown = [(rect, entry.tile) for entry, rect in settled if entry.leaves_at > now + 5]
        assert shown == list(enumerate(game.position.tray))


def test_others_slide_aside_for_a_tile_of_an_earlier_colour(session):
    position = session.game.position
    first, twin = next(
        (a, b) for a in position.free for b in position.free
        if a != b and position.colours[a] == position.colours[b]
    )  # fmt: skip
    session.take(first)
    session.take(worst_tile(session.game.position))
    let_pass(session, 1)
    session.take(twin)
    track = [places(session.motion, session.clock.now + FLY_SECONDS * n / 8)[2] for n in range(9)]
    assert (track[0], track[-1]) == (1, 2)
    assert all(0 <= later - earlier < 0.5 for earlier, later in pairwise(track))


@pytest.mark.parametrize(
    ("settings", "language"),
    [
        (StageSettings(idle_motion=False, theme="night", colour_names=True), "zh"),
        (StageSettings(layout="landscape", reduced_motion=True, key_colour="#00ff00"), "en"),
    ],
)
def test_every_moment_paints_and_a_still_stage_says_that_it_is(qtbot, session, settings, language):
    set_language(language)
    session.settings.save(settings)
    renderer, canvas = StackRenderer(session), Canvas(settings, 0.15)

    def shelve():
        session.call(1)
        session.use(PowerUp.SHELF)

    last = None
    for step in (session.retry, lambda: await_hint(qtbot, session), shelve, lambda: lose(session)):
        step()
        assert renderer.next_change(session.clock()) == session.clock()
        for _ in range(40):
            if renderer.next_change(session.clock()) < inf:
                picture(renderer, canvas)
                session.clock.now += 0.1
        assert renderer.next_change(session.clock()) == inf
        assert last != (last := picture(renderer, canvas))
    session.clock.now += 3
    assert picture(renderer, canvas) == last
    session.start(Setup.of_level(1))
    win(session)
    let_pass(session, WIN_SECONDS / 2)
    assert picture(renderer, canvas) != last
