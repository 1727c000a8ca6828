"""Stack's picture, and what a click on it does."""

from functools import partial
from math import inf
from weakref import WeakKeyDictionary

from turtlebox.stack.control import StackSession
from turtlebox.stack.rules.tiles import tiles_in
from turtlebox.stack.stage import readouts
from turtlebox.stack.stage.background import paint_motes
from turtlebox.stack.stage.board import Board, TileStyles, tile_styles
from turtlebox.stack.stage.buttons import help_buttons, paint_button
from turtlebox.stack.stage.ending import card_age, card_buttons, paint_ending
from turtlebox.stack.stage.layout import Square, StackLayout
from turtlebox.stack.stage.tray import flying_back, paint_shelf, paint_tray
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.easing import part
from turtlebox.stage.renderer import Renderer
from turtlebox.stage.settings import Orientation, StageSettings

_BLOCKED_SECONDS = 0.4
# A click that was meant for a tile must not land on a button that has only just appeared.
_CARD_READY_SECONDS = 0.2


class StackRenderer(Renderer):
    """Clicks go by where tiles are in the game, and not by where they are still being drawn."""

    def __init__(self, session: StackSession) -> None:
        super().__init__(session)
        self.session = session
        self._layouts: dict[Orientation, StackLayout] = {}
        self._boards: WeakKeyDictionary[Canvas, Board] = WeakKeyDictionary()
        self._styles: TileStyles | None = None
        self._blocked: Square | None = None  # The covered tile last clicked.
        self._blocked_at = -inf
        session.changed.connect(self._session_changed)

    def layout(self, orientation: Orientation) -> StackLayout:
        deal = self.session.game.deal
        if orientation not in self._layouts or self._layouts[orientation].deal is not deal:
            self._layouts[orientation] = StackLayout(deal, orientation)
        return self._layouts[orientation]

    def square(self, tile: int, orientation: Orientation) -> Square:
        """Where a tile of the board or the shelf lies."""
        return self.layout(orientation).rest(tile, self.session.motion.shelf_places.get(tile))

    def paint(self, canvas: Canvas, now: float) -> None:
        session, motion, layout = (
            self.session,
            self.session.motion,
            self.layout(canvas.settings.layout),
        )
        position = session.shown.position
        labelled = session.labelled and not session.showing_way and not position.over
        labels = session.shown.labels.shown if labelled else {}
        if self._styles is None:
            self._styles = tile_styles(layout, position, labels)
        if canvas not in self._boards or self._boards[canvas].layout is not layout:
            self._boards[canvas] = Board(layout, canvas)
        self._boards[canvas].paint(canvas, motion, self._styles, flying_back(motion, now), now)
        paint_motes(canvas, layout, now)
        readouts.paint_stats(canvas, session, layout)
        if layout.regions.levels:
            readouts.paint_levels(canvas, session, layout.regions.levels)
        for button in help_buttons(session, layout):
            key = ("button", button.caption, button.left)
            canvas.layer(key, button.rect, partial(paint_button, canvas, button))
        if not position.shelf and not position.over:
            readouts.paint_prompt(canvas, session, layout)
        paint_shelf(canvas, layout, motion, labels, now)
        if self._blocked:
            fading = 1 - part(now - self._blocked_at, 0, _BLOCKED_SECONDS)
            readouts.paint_ring(canvas, self._blocked, readouts.RED, fading)
        paint_tray(canvas, layout, motion, now)
        if (hinted := session.shown.hinted) is not None:
            readouts.paint_hint(
                canvas, self.square(hinted, canvas.settings.layout), now - motion.moved_at
            )
        readouts.paint_help_status(canvas, session, layout, now)
        paint_ending(canvas, session, layout, now)

    def moving(self, now: float) -> bool:
        session = self.session
        hinted_at = -inf if session.shown.hinted is None else session.motion.moved_at
        return (
            session.motion.moving(now)
            or session.searching
            or now < max(session.help_status_at, hinted_at) + readouts.STATUS_SECONDS
            or now < self._blocked_at + _BLOCKED_SECONDS
            or (session.game.position.won and card_age(session, now) >= 0)
        )

    def press(self, x: float, y: float, settings: StageSettings, now: float) -> None:
        session, layout = self.session, self.layout(settings.layout)
        buttons = help_buttons(session, layout)
        if card_age(session, now) >= _CARD_READY_SECONDS:
            buttons += card_buttons(session, layout)
        for button in buttons:
            if button.rect.contains(x, y):
                session.attempt(button.command)
                return
        position = session.game.position
        if position.over:
            return
        top_first = reversed([*tiles_in(position.board), *position.shelf])
        tile = next(
            (t for t in top_first if self.square(t, settings.layout).rect.contains(x, y)), None
        )
        if tile in position.free:
            session.attempt(partial(session.take, tile))
        elif tile is not None:
            self._blocked, self._blocked_at = layout.squares[tile], now
            self.changed.emit()

    def _session_changed(self) -> None:
        self._styles = None
        self.changed.emit()
