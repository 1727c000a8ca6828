"""The menu action for the packing list."""

from turtlebox.common.text import tr
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup


def menu_groups(host: Host) -> list[MenuGroup]:
    def packing() -> None:
        from turtlebox.console.packing.packing_dialog import PackingDialog

        host.open(PackingDialog, host.controller)

    return [MenuGroup(Menu.FILE, [Action(tr("Packing list") + "…", packing, "Ctrl+P")])]
