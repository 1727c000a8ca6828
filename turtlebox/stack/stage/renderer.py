"""Stack's picture, and what a click on it does."""

from functools import partial
from math import inf

from turtlebox.stack.control.motion import DEAL_SECONDS
from turtlebox.stack.control.session import StackSession
from turtlebox.stack.rules.tiles import tiles_in
from turtlebox.stack.stage import readouts
from turtlebox.stack.stage.buttons import paint_button, power_up_buttons
from turtlebox.stack.stage.ending import card_age, card_buttons, paint_ending
from turtlebox.stack.stage.layout import Square, StackLayout, regions_of
from turtlebox.stack.stage.tiles import (
    TileStyles,
    paint_dealing,
    paint_tiles,
    put_label,
    tile_styles,
)
from turtlebox.stack.stage.tray import flying_back, paint_shelf, paint_tray
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.colours import GOLD, WHITE
from turtlebox.stage.graphics.easing import part
from turtlebox.stage.renderer import Renderer
from turtlebox.stage.settings import StageSettings

_BLOCKED_SECONDS = 0.4
_VOTE_RINGS = (GOLD, WHITE, WHITE)  # Around the tiles with most votes.
_SLOW_FRAME_SECONDS = 1 / 15  # For idle motion, and for votes, which emit no signal.
# A click that was meant for a tile must not land on a button that has only just appeared.
_CARD_READY_SECONDS = 0.2


class StackRenderer(Renderer):
    """Clicks go by where tiles are in the game, and not by where they are still being drawn."""

    def __init__(self, session: StackSession) -> None:
        super().__init__(session)
        self.session = session
        self._layout: StackLayout | None = None
        self._changes = 0
        self._blocked: Square | None = None  # The covered tile last clicked.
        self._blocked_at = -inf
        session.changed.connect(self._session_changed)

    def layout(self, settings: StageSettings) -> StackLayout:
        deal, regions = self.session.game.deal, regions_of(settings)
        if not (self._layout and self._layout.deal is deal and self._layout.regions == regions):
            self._layout = StackLayout(deal, regions)
        return self._layout

    def square(self, tile: int, settings: StageSettings) -> Square:
        """Where a tile of the board or the shelf lies."""
        return self.layout(settings).rest(tile, self.session.motion.shelf_places.get(tile))

    def paint(self, canvas: Canvas, now: float) -> None:
        session, settings = self.session, canvas.settings
        motion, layout, position = session.motion, self.layout(settings), session.shown.position
        labelled = session.labelled and not session.showing_way and not position.over
        labels = session.shown.labels.shown if labelled else {}
        furniture = partial(readouts.paint_background, canvas, layout)
        canvas.background(("stack", layout.deal.setup.tray), furniture)
        self._paint_board(canvas, layout, labels, now)
        canvas.still("panels", self._changes, lambda: self._paint_panels(canvas, layout))
        readouts.paint_prompt(canvas, session, layout, now)
        paint_shelf(canvas, layout, motion, labels, now)
        if self._blocked:
            fading = 1 - part(now - self._blocked_at, 0, _BLOCKED_SECONDS)
            readouts.paint_ring(canvas, self._blocked, readouts.RED, fading)
        paint_tray(canvas, layout, motion, now)
        for (tile, _), colour in zip(session.votes.ranking(), _VOTE_RINGS, strict=False):
            readouts.paint_ring(canvas, square := self.square(tile, settings), colour)
            put_label(canvas, labels[tile], square)  # Again, because the ring covers it.
        if (hinted := session.shown.hinted) is not None:
            readouts.paint_hint(canvas, self.square(hinted, settings), now - motion.moved_at)
        readouts.paint_help_status(canvas, session, layout, now)
        paint_ending(canvas, session, layout, now)

    def _paint_board(
        self, canvas: Canvas, layout: StackLayout, labels: dict[int, int], now: float
    ) -> None:
        motion, away = self.session.motion, flying_back(self.session.motion, now)

        def styles() -> TileStyles:
            every = tile_styles(layout, motion.position, labels)
            return {tile: style for tile, style in every.items() if tile not in away}

        if now < motion.dealt_at + DEAL_SECONDS:
            paint_dealing(canvas, layout, motion, styles(), now)
        elif away:
            paint_tiles(canvas, layout, styles())
        else:
            state = motion.position, labels
            canvas.still("tiles", state, lambda: paint_tiles(canvas, layout, styles()))

    def _paint_panels(self, canvas: Canvas, layout: StackLayout) -> None:
        readouts.paint_stats(canvas, self.session, layout)
        if layout.regions.levels:
            readouts.paint_levels(canvas, self.session, layout.regions.levels)
        for button in power_up_buttons(self.session, layout):
            key = ("button", button.caption, button.left)
            canvas.layer(key, button.rect, partial(paint_button, canvas, button))

    def next_change(self, now: float) -> float:
        session = self.session
        hinted_at = -inf if session.shown.hinted is None else session.motion.moved_at
        if (
            session.motion.moving(now)
            or session.searching
            or now < max(session.help_status_at, hinted_at) + readouts.STATUS_SECONDS
            or now < self._blocked_at + _BLOCKED_SECONDS
            or (session.game.position.won and card_age(session, now) >= 0)
        ):
            return now
        position = session.shown.position
        pulsing = hinted_at > -inf or len(position.tray) == position.size - 1
        idle_motion = pulsing and session.settings.get(StageSettings).animates_idle
        return now + _SLOW_FRAME_SECONDS if idle_motion or session.votes.is_open else inf

    def press(self, x: float, y: float, settings: StageSettings, now: float) -> None:
        session, layout = self.session, self.layout(settings)
        buttons = power_up_buttons(session, layout)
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
        tile = next((t for t in top_first if self.square(t, settings).rect.contains(x, y)), None)
        if tile in position.free:
            session.attempt(partial(session.take, tile))
        elif tile is not None:
            self._blocked, self._blocked_at = layout.squares[tile], now
            self.changed.emit()

    def _session_changed(self) -> None:
        self._changes += 1
        self.changed.emit()
