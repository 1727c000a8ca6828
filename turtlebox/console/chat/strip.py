"""Chat in the main window: its state, the oldest suggestion, and hiding a name."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMenu, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import (
    Card,
    ElidedLabel,
    LabelRole,
    button,
    describe,
    icon_button,
    plain_caption,
    row,
    set_role,
)
from turtlebox.console.window.actions import Host
from turtlebox.control.audience import AudienceSettings
from turtlebox.inputs.chat.sources import State
from turtlebox.inputs.chat.wishes import Suggestion, colour_names

_MAX_MENU_ITEMS = 20
_MAX_NAME = 24


def state_role(state: State) -> LabelRole:
    if state in (State.OFF, State.CONNECTING, State.ROOM_OFFLINE):
        return "muted"
    return "good" if state is State.CONNECTED else "warning"


class ChatStrip(Card):
    """Hidden while chat is off. No click in it takes the focus from a name that is half typed."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._chat = chat = host.services.chat
        self._shown: Suggestion | None = None
        self.state = ElidedLabel()
        self.entries = button(clicked=self._switch_entries, role="offer")
        self.hide_name = button(clicked=self._offer_names, role="offer")
        self.settings = icon_button("more", partial(host.show_page, "settings", "chat"))
        self.suggestion = ElidedLabel()
        self.others = button(clicked=self._offer_suggestions, role="flat")
        self.accept = button(clicked=self._accept, role="offer", icon_name="check")
        self.dismiss = icon_button("close", self._dismiss)
        for each in (
            self.entries,
            self.hide_name,
            self.settings,
            self.others,
            self.accept,
            self.dismiss,
        ):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.setFixedHeight(self.fontMetrics().height() + 8)
        top = row(self.state, self.entries, self.hide_name, self.settings, gap=4)
        bottom = row(self.suggestion, self.others, self.accept, self.dismiss, gap=4)
        top.setStretch(0, 1)
        bottom.setStretch(0, 1)
        self._suggestion_row = QWidget()
        self._suggestion_row.setLayout(bottom)
        self.fill(top, self._suggestion_row, gap=2)
        if layout := self.layout():
            layout.setContentsMargins(10, 3, 6, 3)
        # A flood changes the suggestions hundreds of times a second.
        self._refresh_timer = QTimer(self, singleShot=True, interval=50)
        self._refresh_timer.timeout.connect(self._refresh)
        for signal in (chat.changed, chat.wishes.changed, host.controller.settings.changed):
            signal.connect(self._refresh_soon)
        self.hide()
        self._refresh_soon()

    def _refresh(self) -> None:
        chat, suggestions = self._chat, self._chat.wishes.suggestions
        state, off = chat.connection.state, chat.connection.state is State.OFF
        self.setVisible(chat.active or not off or bool(suggestions))
        self.state.setText(tr("Chat") if off else chat.connection.text)
        set_role(self.state, state_role(state))
        self.entries.setVisible(chat.settings.free_packs > 0)
        self.entries.setText(
            tr("Close entries") if chat.free_games.can_join else tr("Open entries")
        )
        self.entries.setToolTip(tr("Whether viewers can join the queue for a free game"))
        self.hide_name.setText(tr("Hide a name"))
        describe(self.settings, tr("Chat settings"))
        self._shown = suggestions[0] if suggestions else None
        self._suggestion_row.setVisible(bool(suggestions))
        self.suggestion.setText(self._describe(self._shown) if self._shown else "")
        self.others.setVisible(len(suggestions) > 1)
        self.others.setText(f"+{len(suggestions) - 1}")
        describe(self.others, tr("Accept another suggestion"))
        self.accept.setText(tr("Accept"))
        self.accept.setToolTip(tr("This viewer is the buyer: link them, and take their wish"))
        describe(self.dismiss, tr("Dismiss"))

    def _refresh_soon(self) -> None:
        if not self._refresh_timer.isActive():
            self._refresh_timer.start()

    def _describe(self, suggestion: Suggestion) -> str:
        order = suggestion.order
        colours = colour_names(suggestion.wish, self._host.controller.ledger.rules_of(order.number))
        wish = " · ".join(filter(None, (colours, suggestion.wish.phrase)))
        who = f"#{order.number} {order.buyer}"
        if suggestion.claim:
            who = tr("{viewer} claims {order}", viewer=suggestion.viewer.name, order=who)
        return tr("{name}: {text}", name=who, text=wish) if wish else who

    def _switch_entries(self) -> None:
        self._chat.open_entries(not self._chat.free_games.entries_open)

    def _accept(self) -> None:
        if self._shown:
            self._run(partial(self._chat.wishes.accept, self._shown))

    def _dismiss(self) -> None:
        if self._shown:
            self._run(partial(self._chat.wishes.dismiss, self._shown.viewer))

    def _offer_suggestions(self) -> None:
        menu = self._menu()
        for suggestion in self._chat.wishes.suggestions[1 : _MAX_MENU_ITEMS + 1]:
            self._add(
                menu, self._describe(suggestion), partial(self._chat.wishes.accept, suggestion)
            )
        menu.popup(self.others.mapToGlobal(self.others.rect().bottomLeft()))

    def _offer_names(self) -> None:
        chat, menu = self._chat, self._menu()
        audience, viewers = (
            self._host.controller.settings.get(AudienceSettings),
            chat.viewers_on_stage(),
        )
        for name in dict.fromkeys(viewer.name for viewer in viewers):
            if not audience.hides(name):
                self._add(menu, name[:_MAX_NAME], partial(chat.hide_name, name))
        if menu.isEmpty():
            menu.addAction(tr("No names are on stage")).setEnabled(False)
        if linked := [each for each in viewers if each.id and not chat.settings.blocks(each)]:
            menu.addSeparator()
            block = menu.addMenu(tr("Block a viewer"))
            for viewer in linked:
                self._add(block, viewer.name[:_MAX_NAME], partial(chat.block, viewer))
        menu.popup(self.hide_name.mapToGlobal(self.hide_name.rect().bottomLeft()))

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _add(self, menu: QMenu, text: str, run: Callable[[], None]) -> None:
        menu.addAction(plain_caption(text)).triggered.connect(partial(self._run, run))

    def _run(self, command: Callable[[], None]) -> None:
        with self._host.notice.reporting():
            command()
        self._refresh()
