"""Stack's controls, which stand in for the play buttons while it is on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPushButton, QSizePolicy, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import ElidedLabel, column, label, row
from turtlebox.console.widgets.controls import button
from turtlebox.console.widgets.icons import icon
from turtlebox.stack.console.dialogs import CustomGameDialog, ResultsDialog
from turtlebox.stack.control.session import StackSession, StackSettings
from turtlebox.stack.rules.dealer import StackDeal
from turtlebox.stack.rules.levels import LEVELS, PowerUp, Setup, format_time
from turtlebox.stack.rules.typed_moves import read_calls, read_seed

_GAP = 6


class _LevelBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # A stray turn of the wheel would throw away the game in progress.


class StackPanel(QWidget):
    """It has no shortcuts: moves are typed into `entry`, so a buyer's name can never be one."""

    def __init__(self, session: StackSession, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session = session
        self._dealt: StackDeal | None = None
        self.status = ElidedLabel("muted")
        self.entry = QLineEdit(placeholderText=tr("Numbers called in chat, then Enter"))
        self.entry.setObjectName("stackEntry")
        self.entry.setAccessibleName(tr("Moves to play"))
        self.entry.setToolTip(
            tr("One or more numbers, such as 3 12 7. U undoes, S shuffles, M shelves, H hints.")
        )
        self.entry.returnPressed.connect(partial(session.attempt, self._play_entry))
        self.labels = QCheckBox(tr("Numbers"))
        self.labels.setToolTip(tr("Show a number on each free tile"))
        self.labels.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.labels.clicked.connect(lambda: self._run(self._switch_labels))
        self.helps = {
            help: self._button(partial(session.use, help), help.value) for help in PowerUp
        }
        self.level = _LevelBox()
        self.level.setAccessibleName(tr("Level"))
        self.level.addItems([Setup.of_level(level).title for level in LEVELS])
        self.level.setPlaceholderText(tr("Custom game"))
        self.level.activated.connect(lambda: self._run(self._deal_level))
        self.seed = QLineEdit(placeholderText=tr("Any seed"))
        self.seed.setAccessibleName(tr("Deal seed"))
        self.seed.setToolTip(tr("This deal's seed. Type another and press Enter to deal it."))
        self.seed.editingFinished.connect(self._leave_seed)
        self.seed.returnPressed.connect(partial(session.attempt, self._deal_seed))
        self.retry = self._button(session.retry, "replay")
        self.retry.setText(tr("Retry"))
        self.next = self._button(session.next, "skip")
        self.way = self._button(session.show_way, "play")
        self.custom = button(tr("Custom…"), lambda: CustomGameDialog(session, self).open(), "flat")
        self.best = button(tr("Best results…"), lambda: ResultsDialog(session, self).open(), "flat")
        self.setLayout(
            column(
                self.status,
                row(self.entry, self.labels),
                row(*self.helps.values(), gap=_GAP),
                row(self.level, label(tr("Deal seed"), "muted"), self.seed, gap=_GAP),
                row(self.retry, self.next, gap=_GAP),
                row(self.way, self.custom, self.best, gap=_GAP),
                gap=_GAP,
            )
        )
        for flat in (self.custom, self.best):
            flat.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setFocusProxy(self.entry)
        session.changed.connect(self._refresh)
        self._refresh()

    def _button(self, command: Callable[[], object], icon_name: str) -> QPushButton:
        control = button("", lambda: self._run(command), icon_name=icon_name)
        # A click leaves the keyboard where it was, be that here or in a buyer's name.
        control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return control

    def _run(self, command: Callable[[], object]) -> None:
        if not self.session.attempt(command):
            self._refresh()

    def _refresh(self) -> None:
        session, game = self.session, self.session.game
        position, setup = game.position, game.deal.setup
        self.status.setText(self._status())
        self.labels.setChecked(session.labelled)
        for help, control in self.helps.items():
            left = game.power_ups_left(help)
            control.setText(f"{help.label} {left}" if setup.helps.of(help) > 1 else help.label)
            control.setToolTip(game.refusal(help))
            self._enable(control, not game.refusal(help))
        self.next.setText(
            tr("Next level") if position.won and setup.following() != setup else tr("New deal")
        )
        self.way.setText(tr("Stop showing") if session.showing_way else tr("Show the way"))
        self.way.setIcon(icon("pause" if session.showing_way else "play"))
        self._enable(self.way, position.lost)
        if game.deal is not self._dealt:  # Not every second: the operator may be typing a seed.
            self._dealt = game.deal
            self.level.setCurrentIndex((setup.level or 0) - 1)
            self.seed.setText(str(game.deal.seed))

    def _enable(self, control: QPushButton, enabled: bool) -> None:
        if control.hasFocus() and not enabled:
            self.entry.setFocus()
        control.setEnabled(enabled)

    def _status(self) -> str:
        position, time = self.session.game.position, format_time(self.session.seconds)
        if position.over:
            return tr("Won in {time}", time=time) if position.won else tr("Tray full")
        return tr("{time} · {n} left", time=time, n=position.left)

    def _play_entry(self) -> None:
        """Plays calls in turn. What could not be played stays, selected, to be typed over."""
        self.entry.selectAll()
        calls = read_calls(self.entry.text())
        if not calls and self.session.game.position.won:
            self.session.next()
        while calls:
            self.session.call(calls.pop(0))
            self.entry.setText(" ".join(map(str, calls)))
            self.entry.selectAll()
        self.entry.clear()

    def _switch_labels(self) -> None:
        self.session.settings.update(StackSettings, labels=self.labels.isChecked())

    def _deal_level(self) -> None:
        setup = Setup.of_level(self.level.currentIndex() + 1)
        # Closing the list on the level in play is no reason to lose its game.
        if setup != self.session.game.deal.setup:
            self.session.start(setup)
        self.entry.setFocus()

    def _deal_seed(self) -> None:
        self.seed.selectAll()
        seed = read_seed(self.seed.text()) if self.seed.text().strip() else None
        self.session.start(self.session.game.deal.setup, seed)
        self.entry.setFocus()

    def _leave_seed(self) -> None:
        if not self.seed.hasFocus():
            self.seed.setText(str(self.session.game.deal.seed))
