"""The menu actions that set how orders are played."""

from turtlebox.common.text import tr
from turtlebox.console.window.actions import Host, Menu, MenuGroup, choices, setting_switch, switch
from turtlebox.console.window.settings import ConsoleSettings
from turtlebox.control.auto_play import AutoMode
from turtlebox.control.settings import Preferences


def menu_groups(host: Host) -> list[MenuGroup]:
    auto, settings = host.controller.auto, host.controller.settings

    def use_real_bags(on: bool) -> None:
        settings.update(Preferences, real_bags=on)
        host.notice.show_message(
            tr("Orders that have not begun are played with real bags.")
            if on
            else tr("Orders that have not begun are simulated.")
        )

    modes = [
        switch(
            tr("Real bags"), lambda: settings.get(Preferences).real_bags, use_real_bags, "Ctrl+R"
        ),
        switch(
            tr("Run the whole queue"),
            lambda: auto.mode is AutoMode.QUEUE,
            lambda on: auto.run_queue() if on else auto.pause(),
        ),
        setting_switch(tr("Single-letter keys"), settings, ConsoleSettings, "letter_keys"),
    ]
    pauses = choices(
        {float(pause): tr("{n} seconds", n=pause) for pause in (2, 5, 10, 20, 30, 60)},
        lambda: settings.get(Preferences).pause_between_buyers,
        lambda pause: settings.update(Preferences, pause_between_buyers=pause),
    )
    return [MenuGroup(Menu.PLAY, modes), MenuGroup(Menu.PLAY, pauses, tr("Pause between buyers"))]
