"""Wishes, lucky numbers and claims. They change an order only once it is linked to the viewer."""

from msgspec import UNSET, Struct
from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer

from turtlebox.common.errors import BadInputError, NotNowError, TurtleboxError
from turtlebox.common.text import tr
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.game.entries import Edit
from turtlebox.game.order import Status
from turtlebox.game.rules import Rules
from turtlebox.inputs.chat.reader import ChatWish, Verb, ViewerCommand, read_wish
from turtlebox.inputs.chat.replies import Replies
from turtlebox.inputs.chat.settings import Viewer
from turtlebox.ledger import todo, viewers
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.todo import Kind

MAX_ENTRIES = 100  # Every read of an order replays them all, so chat stops adding at this many.
MAX_SUGGESTIONS = 100
MAX_SUGGESTIONS_PER_ORDER = 3
_SAVE_MS = 150  # A flood changes the suggestions hundreds of times a second.


class Suggestion(Struct, frozen=True):
    """A viewer who may be an order's buyer, and what they wish. `claim` is the ref's end, or ""."""

    viewer: Viewer
    number: int
    claim: str = ""
    wish: ChatWish = ChatWish()


def colour_names(wish: ChatWish, rules: Rules) -> str:
    """The rules' names for the colours, never what the viewer typed."""
    return " + ".join(rules.colour(id).label for id in wish.colours)


class Wishes(QObject):
    """Suggestions wait in To do until they are answered or their order begins."""

    def __init__(self, controller: Controller, replies: Replies) -> None:
        super().__init__()
        self._controller = controller
        self._ledger = controller.shown_ledger
        self._replies = replies
        asked = todo.open_questions(self._ledger, Kind.SUGGESTION)
        self._suggestions = {each.key: each.facts(Suggestion) for each in asked}  # By viewer id.
        self._save_timer = QTimer(self, singleShot=True, interval=_SAVE_MS)
        self._save_timer.timeout.connect(self._save)
        controller.changed.connect(self._follow)

    @property
    def suggestions(self) -> list[Suggestion]:
        """The oldest first."""
        return list(self._suggestions.values())

    def wish(self, viewer: Viewer, command: ViewerCommand) -> None:
        """Carry out `wish` or `number`, or keep it as a suggestion."""
        if linked := viewers.waiting_order(self._ledger, viewer.id):
            if wish := self._read(viewer, command, linked):
                self._store(viewer, linked, wish)
            return
        suggestion = self._suggestions.get(viewer.id)
        if not suggestion and (namesake := viewers.waiting_named(self._ledger, viewer.name)):
            suggestion = Suggestion(viewer, namesake.number)
        if suggestion and (
            wish := self._read(viewer, command, self._ledger.row(suggestion.number))
        ):
            was = suggestion.wish
            wish = ChatWish(wish.colours or was.colours, wish.phrase or was.phrase)
            self._suggest(replace(suggestion, wish=wish))

    def claim(self, viewer: Viewer, ref_end: str) -> None:
        rows = viewers.waiting_with_ref_end(self._ledger, ref_end)
        # One shop order can have several items, which are all one buyer's.
        if len({row.ref for row in rows}) > 1:
            self._replies.say(viewer, tr("send more digits of the order number"))
        elif rows:
            was = self._suggestions.get(viewer.id)
            wish = was.wish if was and was.number == rows[0].number else ChatWish()
            self._suggest(Suggestion(viewer, rows[0].number, ref_end, wish))

    def accept(self, suggestion: Suggestion) -> None:
        """Link the order to the viewer, and store their wish. Raises TurtleboxError."""
        row = self._ledger.row(suggestion.number)
        if not _can_be_linked(row):
            raise NotNowError(
                tr("Order #{number} has begun, or has a viewer already.", number=row.number)
            )
        self._store(suggestion.viewer, row, suggestion.wish)

    def dismiss(self, viewer: Viewer) -> None:
        if self._suggestions.pop(viewer.id, None):
            self._save_soon()

    def close(self) -> None:
        if self._save_timer.isActive():
            self._save()
            self._save_timer.stop()

    def _read(self, viewer: Viewer, command: ViewerCommand, row: OrderRow) -> ChatWish | None:
        if command.verb is Verb.NUMBER:
            return ChatWish(phrase=command.argument)
        rules = self._ledger.rules_of(row.number)
        if wish := read_wish(command.argument, rules):
            try:
                rules.checked_wishes(wish.colours, row.packs)
            except BadInputError as too_many:
                self._replies.say(viewer, str(too_many))
                return None
        return wish

    def _store(self, viewer: Viewer, row: OrderRow, wish: ChatWish) -> None:
        order = self._ledger.order(row.number)
        if row.viewer and len(order.entries) >= MAX_ENTRIES:
            return
        edit = Edit(
            viewer=UNSET if row.viewer else viewer.id,
            wishes=UNSET if wish.colours in ((), order.wishes) else wish.colours,
            phrase=UNSET if wish.phrase in ("", order.phrase) else wish.phrase,
        )
        if (edit.viewer, edit.wishes, edit.phrase) != (UNSET,) * 3:
            self._controller.orders.edit(row.number, edit)
        parts = [
            tr("wish {colours}", colours=colour_names(wish, order.rules)) if wish.colours else "",
            wish.phrase and tr("lucky number {number}", number=wish.phrase),
        ]
        text = " · ".join(filter(None, parts)) or tr("order #{number} is yours", number=row.number)
        self._replies.say(viewer, text, urgent=True)

    def _suggest(self, suggestion: Suggestion) -> None:
        """When there are too many the new one is dropped, so a flood cannot push out a buyer's."""
        others = [each for each in self.suggestions if each.viewer.id != suggestion.viewer.id]
        rivals = sum(each.number == suggestion.number for each in others)
        if len(others) < MAX_SUGGESTIONS and rivals < MAX_SUGGESTIONS_PER_ORDER:
            self._suggestions[suggestion.viewer.id] = suggestion
            self._save_soon()

    def _follow(self, change: Change) -> None:
        for each in self.suggestions:
            if change.touches(each.number) and not _can_be_linked(self._ledger.row(each.number)):
                self.dismiss(each.viewer)

    def _save_soon(self) -> None:
        if not self._save_timer.isActive():
            self._save_timer.start()

    def _save(self) -> None:
        questions = {id: (each.number, each) for id, each in self._suggestions.items()}
        try:
            self._controller.orders.replace_questions(Kind.SUGGESTION, questions)
        except TurtleboxError:  # An import is being saved, or the disk is full.
            self._save_soon()


def _can_be_linked(row: OrderRow) -> bool:
    return row.status is Status.WAITING and not row.viewer
