"""Stack's picture, and what a click on it does."""

from functools import partial
from math import inf
from weakref import WeakKeyDictionary

from turtlebox.stack.control import StackSession
from turtlebox.stack.rules.tiles import tiles_in
from turtlebox.stack.stage import labels as signs
from turtlebox.stack.stage.background import paint_motes
from turtlebox.stack.stage.board import Board, Pieces, pieces_of
from turtlebox.stack.stage.buttons import help_buttons, paint_button
from turtlebox.stack.stage.ending import card_age, card_buttons, paint_ending
from turtlebox.stack.stage.layout import Spot, StackLayout
from turtlebox.stack.stage.tray import flying_back, paint_shelf, paint_tray
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.graphics.easing import part
from turtlebox.stage.renderer import Renderer
from turtlebox.stage.settings import Orientation, StageSettings

_REBUFF_SECONDS = 0.4
# A click that was meant for a tile must not land on a button that has only just appeared.
_CARD_READY_SECONDS = 0.2


class StackRenderer(Renderer):
    """Clicks go by where tiles are in the game, and not by where they are still being drawn."""

    def __init__(self, session: StackSession) -> None:
        super().__init__(session)
        self.session = session
        self._plans: dict[Orientation, StackLayout] = {}
        self._boards: WeakKeyDictionary[Canvas, Board] = WeakKeyDictionary()
        self._pieces: Pieces | None = None
        self._rebuffed: Spot | None = None  # The covered tile last clicked.
        self._rebuffed_at = -inf
        session.changed.connect(self._session_changed)

    def plan(self, layout: Orientation) -> StackLayout:
        deal = self.session.game.deal
        if layout not in self._plans or self._plans[layout].deal is not deal:
            self._plans[layout] = StackLayout(deal, layout)
        return self._plans[layout]

    def spot(self, tile: int, layout: Orientation) -> Spot:
        """Where a tile of the board or the shelf lies."""
        seat = self.session.motion.seats.get(tile)
        return self.plan(layout).homes[tile] if seat is None else self.plan(layout).seat(seat)

    def paint(self, canvas: Canvas, now: float) -> None:
        session, motion, plan = self.session, self.session.motion, self.plan(canvas.look.layout)
        position = session.shown.position
        labelled = session.labelled and not session.showing_way and not position.over
        labels = session.shown.labels.shown if labelled else {}
        if self._pieces is None:
            self._pieces = pieces_of(plan, position, labels)
        if canvas not in self._boards or self._boards[canvas].plan is not plan:
            self._boards[canvas] = Board(plan, canvas)
        self._boards[canvas].paint(canvas, motion, self._pieces, flying_back(motion, now), now)
        paint_motes(canvas, plan, now)
        signs.paint_figures(canvas, session, plan)
        if plan.frame.ladder:
            signs.paint_ladder(canvas, session, plan.frame.ladder)
        for button in help_buttons(session, plan):
            key = ("button", button.caption, button.left)
            canvas.layer(key, button.rect, partial(paint_button, canvas, button))
        if not position.shelf and not position.over:
            signs.paint_invitation(canvas, session, plan)
        paint_shelf(canvas, plan, motion, labels, now)
        if self._rebuffed:
            fading = 1 - part(now - self._rebuffed_at, 0, _REBUFF_SECONDS)
            signs.ring(canvas, self._rebuffed, signs.RED, fading)
        paint_tray(canvas, plan, motion, now)
        if (hinted := session.shown.hinted) is not None:
            signs.point_at(canvas, self.spot(hinted, canvas.look.layout), now - motion.moved_at)
        signs.paint_notice(canvas, session, plan, now)
        paint_ending(canvas, session, plan, now)

    def moving(self, now: float) -> bool:
        session = self.session
        hinted_at = -inf if session.shown.hinted is None else session.motion.moved_at
        return (
            session.motion.moving(now)
            or session.searching
            or now < max(session.noticed_at, hinted_at) + signs.NOTICE_SECONDS
            or now < self._rebuffed_at + _REBUFF_SECONDS
            or (session.game.position.won and card_age(session, now) >= 0)
        )

    def press(self, x: float, y: float, look: StageSettings, now: float) -> None:
        session, plan = self.session, self.plan(look.layout)
        buttons = help_buttons(session, plan)
        if card_age(session, now) >= _CARD_READY_SECONDS:
            buttons += card_buttons(session, plan)
        for button in buttons:
            if button.rect.contains(x, y):
                session.attempt(button.command)
                return
        position = session.game.position
        if position.over:
            return
        top_first = reversed([*tiles_in(position.board), *position.shelf])
        tile = next((t for t in top_first if self.spot(t, look.layout).holds(x, y)), None)
        if tile in position.free:
            session.attempt(partial(session.take, tile))
        elif tile is not None:
            self._rebuffed, self._rebuffed_at = plan.homes[tile], now
            self.changed.emit()

    def _session_changed(self) -> None:
        self._pieces = None
        self.changed.emit()
