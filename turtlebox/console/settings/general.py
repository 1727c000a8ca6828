"""The section for the console's language and look, and the pace of play."""

import sys

from turtlebox.common.errors import NotNowError
from turtlebox.common.language import LANGUAGE_NAMES, current_language, set_language
from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, Setting, group
from turtlebox.console.widgets.controls import attempt
from turtlebox.console.widgets.forms import Choice
from turtlebox.console.window.capture import CaptureSettings
from turtlebox.console.window.host import Host
from turtlebox.console.window.layout import ConsoleSettings
from turtlebox.control.settings import Preferences


class GeneralSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.language = Choice(items=LANGUAGE_NAMES, chosen=attempt(self, self._choose_language))
        self.on_refresh(lambda: self.language.set_value(current_language()))
        schemes = {"system": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}
        money = self.switch(Preferences, "hide_money")
        overlooked = tr("For when someone can see this window. Ctrl+Shift+H does the same.")
        window = [
            # In both languages, for someone who cannot read the one that is on.
            Setting("Language · 语言", self.language, hint=tr("Also the stage's language.")),
            Setting(tr("Light or dark"), self.choice(ConsoleSettings, "scheme", schemes)),
            Setting(tr("Hide all money"), money, hint=overlooked),
        ]
        if sys.platform == "win32":
            shown = self.switch(CaptureSettings, "show_console")
            risk = tr(
                "While this is on, OBS may put this window on air if the stage window closes."
            )
            window.append(Setting(tr("Show in screenshots and remote help"), shown, hint=risk))
        seconds = self.number(Preferences, "pause_between_buyers")
        stays = tr("How long a result stays on stage before the next buyer comes on.")
        pause = Setting(tr("Seconds between buyers"), seconds, hint=stays)
        self.fill(group(tr("This window"), *window), group(tr("Running the whole queue"), pause))

    def _choose_language(self) -> None:
        if mistake := self.host.rules_mistake:  # Only sound edits can be carried over.
            raise NotNowError(
                tr("First mend or discard your changes to the rules. {cause}", cause=mistake)
            )
        set_language(self.language.value)
        self.settings.update(Preferences, language=self.language.value)
