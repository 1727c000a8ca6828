"""The menu actions for chat."""

from functools import partial

from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup, switch


def menu_groups(host: Host) -> list[MenuGroup]:
    chat = host.services.chat

    def open_entries(open: bool) -> None:
        if open and not chat.settings.free_packs:
            raise NotNowError(tr("Set the packs of a free game under Stage > Chat first."))
        chat.open_entries(open)

    def hide_name() -> None:
        if not (order := host.controller.playback.scene.order):
            raise NotNowError(tr("Nobody is on stage."))
        chat.hide_name(host.controller.ledger.row(order.number).buyer)

    actions = [
        Action(tr("Chat") + "…", partial(open_chat, host)),
        switch(tr("Free games are open"), lambda: chat.free_games.can_join, open_entries),
        Action(tr("Hide the name on stage"), hide_name, "Ctrl+Shift+X"),
    ]
    return [MenuGroup(Menu.STAGE, actions)]


def open_chat(host: Host) -> None:
    from turtlebox.console.chat.dialog import ChatDialog

    host.open(ChatDialog, host.services.chat, host.controller.settings)
