"""The page for global hotkeys."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QCheckBox, QFormLayout, QKeySequenceEdit, QWidget

from turtlebox.console.widgets import GAP, Dialog, button, column, label, row, set_role
from turtlebox.remote.hotkeys import Action, Hotkeys
from turtlebox.text import tr


class KeysPage(QWidget):
    def __init__(self, hotkeys: Hotkeys, dialog: Dialog) -> None:
        super().__init__()
        self._hotkeys = hotkeys
        self._reporting = dialog.reporting
        self.switch = QCheckBox(tr("Take these keys while another program has the focus"))
        self.switch.clicked.connect(self._switch)
        self.status = label(wrap=True)
        self.edits: dict[Action, QKeySequenceEdit] = {}
        form = QFormLayout()
        form.setSpacing(GAP)
        for action in Action:
            edit = self.edits[action] = QKeySequenceEdit()
            edit.setMaximumSequenceLength(1)
            edit.setClearButtonEnabled(True)
            edit.setMaximumWidth(320)
            edit.setAccessibleName(action.label)
            edit.keySequenceChanged.connect(partial(self._bind, action))
            form.addRow(action.label, edit)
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

    def _bind(self, action: Action, keys: QKeySequence) -> None:
        with self._reporting():
            self._hotkeys.bind(action, keys.toString())
        self._refresh()

    def _restore(self) -> None:
        with self._reporting():
            self._hotkeys.restore_defaults()

    def _refresh(self) -> None:
        hotkeys = self._hotkeys
        self.switch.setChecked(hotkeys.bindings.enabled)
        for action, edit in self.edits.items():
            edit.blockSignals(True)
            edit.setKeySequence(QKeySequence(hotkeys.bindings.of(action)))
            edit.blockSignals(False)
        working = tr("Hotkeys are on.") if hotkeys.listening else tr("Hotkeys are off.")
        self.status.setText(hotkeys.problem or working)
        set_role(
            self.status, "error" if hotkeys.problem else "good" if hotkeys.listening else "muted"
        )
