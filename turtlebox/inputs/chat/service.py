"""Follows the chat settings, and carries out viewers' commands from every source."""

from collections import Counter, OrderedDict, deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from PySide6.QtCore import QObject, QTimer, Signal

from turtlebox.common.errors import BadInputError, NotNowError, StorageError, TurtleboxError
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.scene import AudienceSettings, Tally
from turtlebox.inputs.chat.connection import Connection
from turtlebox.inputs.chat.free_games import FreeGames
from turtlebox.inputs.chat.guesses import Guesses
from turtlebox.inputs.chat.reader import (
    ChatMessage,
    Verb,
    ViewerCommand,
    read_command,
    word_to_show,
)
from turtlebox.inputs.chat.replies import Replies
from turtlebox.inputs.chat.settings import ChatSettings, Viewer
from turtlebox.inputs.chat.sources import State
from turtlebox.inputs.chat.wishes import Wishes
from turtlebox.ledger import viewers
from turtlebox.ledger.store import Ledger

MAX_CHANGES = 60  # To the ledger, by one viewer in a minute.

_TICK_MS = 250
_QUIET_SECONDS = 300  # Without a link, the stage invites viewers for this long after a message.
_IDS_IN_MEMORY = 20_000
_IDS_STORED_ON_CLOSING = 2_000
_WRITING = (Verb.WISH, Verb.NUMBER, Verb.JOIN, Verb.LEAVE)


class ChatService(QObject):
    """Messages from a bot or the console are taken even while no source is switched on."""

    changed = Signal()  # `active`, `free_games.entries_open` or the connection's state.
    voted = Signal(str, int)  # A viewer's id, and the number of a tile in Stack.

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._replies = Replies(controller)
        self._guesses = Guesses(controller)
        self.wishes = Wishes(controller, self._replies)
        self.free_games = FreeGames(controller, self._replies)
        self.connection = Connection(controller, self._receive_from_link)
        self.recent: deque[ChatMessage] = deque(maxlen=30)  # The latest first.
        self.active = False  # Viewers can take part, so the stage invites them.
        self._active_until = float("-inf")
        self._handled: OrderedDict[str, None] = OrderedDict()
        self._postponed: deque[tuple[ChatMessage, ViewerCommand]] = deque(maxlen=1000)
        self._changes: Counter[str] = Counter()
        self._changes_minute = 0
        self._commits = 0
        self._shown: tuple[Tally | None, Tally | None, str] = (None, None, "")
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.tick)
        self.connection.changed.connect(self._connection_changed)
        controller.changed.connect(self._follow)

    @property
    def settings(self) -> ChatSettings:
        return self._controller.settings.get(ChatSettings)

    def receive(self, message: ChatMessage) -> Verb | None:
        """Returns the command that it was read as, or None if it is ignored.

        Raises StorageError, and then the same message can be sent again.
        """
        self.recent.appendleft(message)
        self._active_until = self._controller.clock() + _QUIET_SECONDS
        if not self.active:
            self.tick()
        command = read_command(message.text, self.settings.words)
        if not command or self._is_ignored(message):
            return None
        if command.verb in _WRITING and (self._controller.writer.busy or self._postponed):
            self._postponed.append((message, command))  # An import is being saved.
        else:
            self._run(message, command)
        return command.verb

    def open_entries(self, open: bool) -> None:
        self.free_games.entries_open = open
        self.tick()
        self.changed.emit()

    def viewers_on_stage(self) -> list[Viewer]:
        """Whose names the stage may be showing. The id is "" for an order that is not linked."""
        scene = self._controller.playback.scene
        shown = filter(None, (scene.order, *scene.queue, *scene.best, *scene.luckiest))
        rows = [self._controller.shown_ledger.row(each.number) for each in shown]
        buyers = [Viewer(row.viewer, row.buyer) for row in rows]
        return list(dict.fromkeys([*buyers, *self._replies.answered, *self._guesses.first_right()]))

    def hide_name(self, name: str, hidden: bool = True) -> None:
        """Raises StorageError."""
        settings = self._controller.settings
        names = [each for each in settings.get(AudienceSettings).hidden_names if each != name]
        settings.update(AudienceSettings, hidden_names=(*names, name) if hidden else tuple(names))

    def block(self, viewer: Viewer, blocked: bool = True) -> None:
        """Also drops their waiting free game, suggestion and guesses. Raises TurtleboxError."""
        if blocked:
            self.free_games.withdraw(viewer)
            self.wishes.dismiss(viewer)
            self._guesses.remove(viewer)
        others = tuple(each for each in self.settings.blocked if each.id != viewer.id)
        self._controller.settings.update(
            ChatSettings, blocked=(*others, viewer) if blocked else others
        )

    def tick(self) -> None:
        """Update the stage's tally, and run the commands that waited for an import."""
        if self._postponed and not self._controller.writer.busy:
            for _ in range(min(len(self._postponed), 5)):
                message, command = self._postponed.popleft()
                with self._reporting():
                    if not self._is_ignored(message):
                        self._run(message, command)
        connected = self.connection.state is State.CONNECTED
        active = connected or self._controller.clock() < self._active_until
        if active != self.active:
            self.active = active
            self.changed.emit()
        if active or self._postponed:
            self._timer.start(_TICK_MS)
        self._show_audience()

    def close(self) -> None:
        self.wishes.close()
        self.connection.close()
        self._timer.stop()
        # Commands that changed the ledger were stored with their ids. This adds the others.
        if ids := list(self._handled)[-_IDS_STORED_ON_CLOSING:]:
            with suppress(TurtleboxError):
                self._controller.writer.commit(Ledger.remember_messages, ids)

    def _receive_from_link(self, message: ChatMessage) -> None:
        with self._reporting():
            self.receive(message)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except StorageError as error:
            self._controller.error_reported.emit(str(error))

    def _is_ignored(self, message: ChatMessage) -> bool:
        """Whether it is a blocked viewer's, or a repeat."""
        if self.settings.blocks(message.viewer):
            return True
        return bool(message.id) and (
            message.id in self._handled
            or viewers.was_handled(self._controller.shown_ledger, message.id)
        )

    def _run(self, message: ChatMessage, command: ViewerCommand) -> None:
        viewer = message.viewer
        match command.verb:
            case Verb.VOTE:
                self.voted.emit(viewer.id, int(command.argument))
            case Verb.OVER | Verb.UNDER:
                self._guesses.guess(viewer, over=command.verb is Verb.OVER)
            case Verb.ME:
                self._replies.tell_place_or_haul(viewer)
            case Verb.CLAIM:
                self.wishes.claim(viewer, command.argument)
            case _:
                self._write(message, command)
        if message.id:
            self._handled[message.id] = None
            if len(self._handled) > _IDS_IN_MEMORY:
                self._handled.popitem(last=False)

    def _write(self, message: ChatMessage, command: ViewerCommand) -> None:
        viewer, commits = message.viewer, self._commits
        if (minute := int(self._controller.clock() // 60)) != self._changes_minute:
            self._changes_minute = minute
            self._changes.clear()
        if self._changes[viewer.id] >= MAX_CHANGES:
            return
        # Ignore refusals, such as of a blank name: the operator need not see them.
        with (
            suppress(BadInputError, NotNowError),
            self._controller.writer.for_messages([message.id] if message.id else []),
        ):
            if command.verb is Verb.JOIN:
                self.free_games.join(viewer, command.argument)
            elif command.verb is Verb.LEAVE:
                self.free_games.leave(viewer)
            else:
                self.wishes.wish(viewer, command)
        if self._commits != commits:
            self._changes[viewer.id] += 1

    def _follow(self, change: Change) -> None:
        self._commits += len(change.committed)
        for was, row in change.rows:
            self._guesses.close_if_begun(was, row)
        if change.left_stage and self._timer.isActive():
            self._timer.start(0)

    def _connection_changed(self) -> None:
        if self.connection.state is State.OFF:
            self._active_until = float("-inf")
        self.tick()
        self.changed.emit()

    def _show_audience(self) -> None:
        words = self.settings.words
        over, under, join = (
            word_to_show(words, verb) for verb in (Verb.OVER, Verb.UNDER, Verb.JOIN)
        )
        shown = (
            self._guesses.upcoming((over, under)) if self.active and over and under else None,
            self._guesses.current((over, under)) if self.active else None,
            join if self.active and self.free_games.can_join else "",
        )
        if shown != self._shown:
            self._shown = shown
            self._controller.playback.scenes.show_guesses(*shown)
