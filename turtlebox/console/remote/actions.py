"""The menu action for the overlay, HTTP and hotkeys."""

from turtlebox.common.text import tr
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup


def menu_groups(host: Host) -> list[MenuGroup]:
    def remote() -> None:
        from turtlebox.console.remote.dialog import RemoteDialog

        host.open(RemoteDialog, host.services.remote, host.services.hotkeys)

    return [MenuGroup(Menu.STAGE, [Action(tr("Overlay and remote control") + "…", remote)])]
