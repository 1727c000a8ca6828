"""The section for global hotkeys."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit, QToolButton

from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form, Setting, group, switch
from turtlebox.console.widgets.basic import Tiles
from turtlebox.console.widgets.controls import attempt, button, icon_button
from turtlebox.console.window.host import Host
from turtlebox.inputs.commands import Command


class KeysSection(Form):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._hotkeys = host.services.hotkeys
        self.enabled = switch(self._hotkeys.switch)
        self.state = Setting(
            tr("Take these keys while another program has the focus"), self.enabled
        )
        self.edits: dict[Command, QKeySequenceEdit] = {}
        self.removers: dict[Command, QToolButton] = {}
        self.defaults = button(tr("Restore the default keys"), self._hotkeys.restore_defaults)
        about = tr(
            "Click a field and press the new keys. Hotkeys rest while a field has the focus."
            " The program in front gets the keys too, so choose ones that it does not use."
        )
        self._rows = Tiles(gap=0)
        self._listed: dict[Command, str] = {}
        self._hotkeys.changed.connect(self.refresh)
        self._keys = group(tr("Keys"), self._rows, Setting("", self.defaults), about=about)
        why = tr("Open packs and enter colours while your streaming app is in front.")
        self.fill(group(tr("Global hotkeys"), self.state, about=why), self._keys)

    def refresh(self) -> None:
        hotkeys = self._hotkeys
        if hotkeys.commands() != self._listed:  # The colours follow the rules.
            self._list(hotkeys.commands())
        self.enabled.setChecked(hotkeys.bindings.enabled)
        self._keys.setVisible(hotkeys.bindings.enabled)
        for command, edit in self.edits.items():
            edit.setKeySequence(QKeySequence(hotkeys.bindings.of(command)))
            self.removers[command].setEnabled(bool(hotkeys.bindings.of(command)))
        if hotkeys.problem:
            self.state.say(hotkeys.problem, "error")
        elif hotkeys.listening:
            self.state.say(tr("Hotkeys are on."), "good")
        else:
            self.state.say(tr("Hotkeys are off."))

    def _list(self, commands: dict[Command, str]) -> None:
        self._listed, self.edits, self.removers, rows = commands, {}, {}, []
        for command, name in commands.items():
            edit = self.edits[command] = QKeySequenceEdit(maximumSequenceLength=1)
            edit.editingFinished.connect(attempt(self, partial(self._recorded, command)))
            tip = tr("Remove the hotkey for {action}", action=name)
            unbind = partial(self._hotkeys.bind, command, "")
            self.removers[command] = icon_button("close", unbind, tip)
            rows.append(Setting(name, edit, self.removers[command]))
        self._rows.fill(rows, 1)

    def _recorded(self, command: Command) -> None:
        # The field also finishes when it is left, and is empty if only Ctrl was pressed.
        keys = self.edits[command].keySequence().toString()
        if keys and keys != self._hotkeys.bindings.of(command):
            self._hotkeys.bind(command, keys)
