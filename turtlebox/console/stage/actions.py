"""The menu actions for the stage, its sound and the result cards."""

from turtlebox.common.text import tr
from turtlebox.console.widgets.dialog import ask
from turtlebox.console.window.actions import Action, Host, Menu, MenuGroup, setting_switch, switch
from turtlebox.stage.audio.sounds import AudioSettings


def menu_groups(host: Host) -> list[MenuGroup]:
    window, settings = host.services.stage_window, host.controller.settings

    def set_open(on: bool) -> None:
        if on:
            window.set_open(True)
        else:
            ask_to_close_stage(host)

    def stage_settings() -> None:
        from turtlebox.console.stage.stage_dialog import StageDialog

        host.open(StageDialog, host.controller, window)

    def save_cards() -> None:
        from turtlebox.console.stage.save_cards_dialog import SaveCardsDialog

        host.open(SaveCardsDialog, host.controller)

    def sound_settings() -> None:
        from turtlebox.console.stage.sound_dialog import SoundDialog

        host.open(SoundDialog, host.services.sounds)

    stage = [
        switch(tr("Stage window for streaming"), lambda: window.is_open, set_open, "Ctrl+T"),
        Action(tr("Stage settings") + "…", stage_settings),
        Action(tr("Set up OBS") + "…", lambda: set_up_obs(host)),
    ]
    sound = [
        Action(tr("Sound") + "…", sound_settings),
        setting_switch(tr("Mute"), settings, AudioSettings, "muted", "Ctrl+Shift+M"),
    ]
    cards = [Action(tr("Save result cards") + "…", save_cards)]
    return [MenuGroup(Menu.STAGE, stage), MenuGroup(Menu.STAGE, sound), MenuGroup(Menu.FILE, cards)]


def set_up_obs(host: Host) -> None:
    from turtlebox.console.stage.obs_dialog import ObsDialog

    host.open(ObsDialog, host.controller, host.services.stage_window)


def ask_to_close_stage(host: Host) -> None:
    def close() -> None:
        with host.notice.reporting():
            host.services.stage_window.set_open(False)

    question = tr(
        "Close the stage window? Streaming software that captures it may switch to"
        " another window, such as this one with the ledger."
    )
    ask(host.window, question, tr("Close the stage window"), close)
