"""The page for global hotkeys."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QCheckBox, QFormLayout, QKeySequenceEdit, QPushButton, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import GAP, button, column, label, row, set_role
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.inputs.commands import Command
from turtlebox.inputs.hotkeys.service import HOTKEY_COMMANDS, Hotkeys, hotkey_label


class KeysPage(QWidget):
    def __init__(self, hotkeys: Hotkeys, dialog: Dialog) -> None:
        super().__init__()
        self._hotkeys = hotkeys
        self._reporting = dialog.reporting
        self.switch = QCheckBox(tr("Take these keys while another program has the focus"))
        self.switch.clicked.connect(self._switch)
        self.status = label(wrap=True)
        self.edits: dict[Command, QKeySequenceEdit] = {}
        self.removers: dict[Command, QPushButton] = {}
        form = QFormLayout()
        form.setSpacing(GAP)
        for command in HOTKEY_COMMANDS:
            name = hotkey_label(command)
            edit = self.edits[command] = QKeySequenceEdit()
            edit.setMaximumSequenceLength(1)
            edit.setFixedWidth(280)
            edit.setAccessibleName(name)
            edit.editingFinished.connect(partial(self._recorded, command))
            remove = self.removers[command] = button(
                clicked=partial(self._bind, command, ""), role="flat", icon_name="close"
            )
            remove.setAccessibleName(tr("Remove the hotkey for {action}", action=name))
            remove.setToolTip(remove.accessibleName())
            form.addRow(name, row(edit, remove, None))
        self.defaults = button(tr("Restore the default keys"), self._restore)
        hint = tr(
            "Click a field and press the new keys. Hotkeys rest while a field has the focus."
            " The program in front gets the keys too, so choose ones that it does not use."
        )
        layout = column(
            self.switch,
            self.status,
            form,
            row(self.defaults, None),
            label(hint, "muted", wrap=True),
            None,
            gap=12,
        )
        layout.setContentsMargins(0, 12, 0, 0)
        self.setLayout(layout)
        hotkeys.changed.connect(self._refresh)
        self._refresh()

    def _switch(self) -> None:
        with self._reporting():
            self._hotkeys.switch(self.switch.isChecked())
        self._refresh()

    def _recorded(self, command: Command) -> None:
        # The field also finishes when it is left, and is empty if only Ctrl was pressed.
        keys = self.edits[command].keySequence().toString()
        if keys and keys != self._hotkeys.bindings.of(command):
            self._bind(command, keys)
        else:
            self._refresh()

    def _bind(self, command: Command, keys: str) -> None:
        with self._reporting():
            self._hotkeys.bind(command, keys)
        self._refresh()

    def _restore(self) -> None:
        with self._reporting():
            self._hotkeys.restore_defaults()

    def _refresh(self) -> None:
        hotkeys = self._hotkeys
        self.switch.setChecked(hotkeys.bindings.enabled)
        for command, edit in self.edits.items():
            edit.setKeySequence(QKeySequence(hotkeys.bindings.of(command)))
            self.removers[command].setEnabled(bool(hotkeys.bindings.of(command)))
        working = tr("Hotkeys are on.") if hotkeys.listening else tr("Hotkeys are off.")
        self.status.setText(hotkeys.problem or working)
        set_role(
            self.status, "error" if hotkeys.problem else "good" if hotkeys.listening else "muted"
        )
