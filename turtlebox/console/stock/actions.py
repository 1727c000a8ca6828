"""The menu action for the stock."""

from turtlebox.common.text import tr
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup


def menu_groups(host: Host) -> list[MenuGroup]:
    def stock() -> None:
        from turtlebox.console.stock.stock_dialog import StockDialog

        host.open(StockDialog, host.controller)

    return [MenuGroup(Menu.FILE, [Action(tr("Stock") + "…", stock)])]
