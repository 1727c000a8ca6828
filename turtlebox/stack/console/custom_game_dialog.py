"""Stack's custom game."""

from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import label, row
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import WholeNumber, form
from turtlebox.stack.control import StackSession, StackSettings
from turtlebox.stack.rules.levels import COLOURS, MAX_TILES, TRAYS, PowerUp, PowerUps, Setup
from turtlebox.stack.rules.typed_moves import read_seed


class CustomGameDialog(Dialog):
    def __init__(self, session: StackSession, parent: QWidget | None = None) -> None:
        super().__init__(tr("Custom game"), parent, action=tr("Deal it"))
        self.session = session
        last = session.settings.get(StackSettings).custom
        self.colours, self.tray = _number(COLOURS, last.colours), _number(TRAYS, last.tray)
        self.tiles = _number(range(6, MAX_TILES + 1, 3), last.tiles)
        self.seed = QLineEdit(placeholderText=tr("Any seed"))
        self.helps = {
            help: _number(range(help.max_uses + 1), last.helps.of(help)) for help in PowerUp
        }
        board = form(
            (tr("Number of colours"), self.colours),
            (tr("Number of tiles"), self.tiles),
            (tr("Tray size"), self.tray),
            (tr("Deal seed"), self.seed),
        )
        helps = form(*((help.label, field) for help, field in self.helps.items()))
        board.insertRow(0, label(tr("The deal"), "heading"))
        helps.insertRow(0, label(tr("Helps allowed"), "heading"))
        note = tr("Every deal can be won without helps. Custom games set no best results.")
        self.body.addLayout(row(board, helps, gap=28))
        self.body.addWidget(label(note, "muted", wrap=True))
        self.setMinimumWidth(460)

    def apply(self) -> None:
        helps = PowerUps(**{help.value: spin.value() for help, spin in self.helps.items()})
        setup = Setup(self.colours.value(), self.tiles.value(), self.tray.value(), helps)
        seed = read_seed(self.seed.text()) if self.seed.text().strip() else None
        session = self.session
        session.start(setup, seed)
        session.attempt(lambda: session.settings.update(StackSettings, custom=setup))


def _number(allowed: range, value: int) -> WholeNumber:
    field = WholeNumber("", value, allowed[0], allowed[-1])
    field.setSingleStep(allowed.step)
    field.setMinimumWidth(90)
    return field
