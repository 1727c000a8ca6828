"""The menu actions for the guide and for rehearsing."""

from turtlebox.common.text import tr
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup, switch


def menu_groups(host: Host) -> list[MenuGroup]:
    actions = [
        Action(tr("Set-up guide") + "…", lambda: open_guide(host)),
        switch(tr("Rehearse"), lambda: host.rehearsing, lambda on: set_rehearsing(host, on)),
    ]
    return [MenuGroup(Menu.HELP, actions)]


def open_guide(host: Host) -> None:
    from turtlebox.console.setup.guide import GuideDialog

    host.open(GuideDialog, host)


def set_rehearsing(host: Host, on: bool) -> None:
    playback = host.controller.playback
    if on and (playback.committed_order or playback.next_up):
        question = tr(
            "Real orders are open. They wait until you end the rehearsal, and any order that"
            " arrives meanwhile is thrown away with it."
        )
        ask(host.window, question, tr("Rehearse"), lambda: host.rehearsal_wanted.emit(True))
    else:
        host.rehearsal_wanted.emit(on)
