"""The menu actions for the look, the language and help."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from turtlebox.common.language import LANGUAGE_NAMES, Language, current_language, set_language
from turtlebox.common.text import tr
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup, choices, setting_switch
from turtlebox.console.window.settings import ConsoleSettings
from turtlebox.control.settings import Preferences


def menu_groups(host: Host) -> list[MenuGroup]:
    controller, settings = host.controller, host.controller.settings

    def choose_language(language: Language) -> None:
        set_language(language)
        settings.update(Preferences, language=language)
        controller.playback.changed.emit()

    def show_help(page: int) -> None:
        from turtlebox.console.window.help import HelpDialog

        host.open(HelpDialog, controller).tabs.setCurrentIndex(page)

    money = setting_switch(
        tr("Hide all money"), settings, Preferences, "hide_money", "Ctrl+Shift+H"
    )
    schemes = choices(
        {"system": tr("Light or dark as the system"), "light": tr("Light"), "dark": tr("Dark")},
        lambda: settings.get(ConsoleSettings).scheme,
        lambda scheme: settings.update(ConsoleSettings, scheme=scheme),
    )
    folder = QUrl.fromLocalFile(controller.folder.path)
    help_pages = [
        Action(tr("How to play") + "…", lambda: show_help(0)),
        Action(tr("Keys") + "…", lambda: show_help(1)),
        Action(tr("Open the data folder"), lambda: QDesktopServices.openUrl(folder)),
        Action(tr("About Turtlebox") + "…", lambda: show_help(2)),
    ]
    return [
        MenuGroup(Menu.FILE, [Action(tr("Quit"), host.window.close, "Ctrl+Q")]),
        MenuGroup(Menu.VIEW, [money]),
        MenuGroup(Menu.VIEW, schemes),
        MenuGroup(Menu.VIEW, choices(LANGUAGE_NAMES, current_language, choose_language)),
        MenuGroup(Menu.HELP, help_pages),
    ]
