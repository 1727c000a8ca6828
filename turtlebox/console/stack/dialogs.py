"""Stack's custom game and best results."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QFormLayout, QHeaderView, QLineEdit, QSpinBox, QWidget

from turtlebox.console.widgets import GAP, Dialog, Table, label, row
from turtlebox.show.stack import StackHabits, StackSession
from turtlebox.stack.calls import read_seed
from turtlebox.stack.levels import COLOURS, LEVELS, MOST_TILES, TRAYS, Help, Helps, Setup
from turtlebox.stack.results import Result, format_time
from turtlebox.text import tr


class CustomGameDialog(Dialog):
    def __init__(self, session: StackSession, parent: QWidget | None = None) -> None:
        super().__init__(tr("Custom game"), parent, action=tr("Deal it"))
        self.session = session
        last = session.settings.get(StackHabits).custom
        board, helps = _form(tr("The deal")), _form(tr("Helps allowed"))
        self.colours = _spin(board, tr("Number of colours"), COLOURS, last.colours)
        self.tiles = _spin(board, tr("Number of tiles"), range(6, MOST_TILES + 1, 3), last.tiles)
        self.tray = _spin(board, tr("Tray size"), TRAYS, last.tray)
        self.seed = QLineEdit(placeholderText=tr("Any seed"))
        self.seed.setAccessibleName(tr("Deal seed"))
        board.addRow(tr("Deal seed"), self.seed)
        self.helps = {
            help: _spin(helps, help.label, range(help.most + 1), last.helps.of(help))
            for help in Help
        }
        note = tr("Every deal can be won without helps. Custom games set no best results.")
        self.body.addLayout(row(board, helps, gap=28))
        self.body.addWidget(label(note, "muted", wrap=True))
        self.setMinimumWidth(460)

    def apply(self) -> None:
        helps = Helps(**{help.value: spin.value() for help, spin in self.helps.items()})
        setup = Setup(self.colours.value(), self.tiles.value(), self.tray.value(), helps)
        seed = read_seed(self.seed.text()) if self.seed.text().strip() else None
        session = self.session
        session.start(setup, seed)
        session.attempt(lambda: session.settings.update(StackHabits, custom=setup))


def _form(heading: str) -> QFormLayout:
    form = QFormLayout()
    form.setSpacing(GAP)
    form.addRow(label(heading, "heading"))
    return form


def _spin(form: QFormLayout, caption: str, allowed: range, value: int) -> QSpinBox:
    spin = QSpinBox()
    spin.setAccessibleName(caption)
    spin.setMinimumWidth(90)
    spin.setRange(allowed[0], allowed[-1])
    spin.setSingleStep(allowed.step)
    spin.setValue(value)
    form.addRow(caption, spin)
    return spin


class ResultsDialog(Dialog):
    """Each level's quickest win. Its deal can be played again from here."""

    def __init__(self, session: StackSession, parent: QWidget | None = None) -> None:
        super().__init__(tr("Best results"), parent, action=tr("Play this deal"))
        self.session = session
        headings = [
            *(tr("Level"), tr("Best time"), tr("Helps used"), tr("Deal seed")),
            *(tr("Wins"), tr("Losses")),
        ]
        model = QStandardItemModel(self)
        model.setHorizontalHeaderLabels(headings)
        for level in LEVELS:
            model.appendRow(_items(level, session.results.get(level, Result())))
        self.table = Table()
        self.table.setAccessibleName(tr("Best results"))
        self.table.setModel(model)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.selectRow((session.game.deal.setup.level or 1) - 1)
        self.table.doubleClicked.connect(self.accept)
        self.body.addWidget(self.table)
        self.resize(600, 520)

    def apply(self) -> None:
        """A level that has no win yet gets a new deal."""
        level = self.table.currentIndex().row() + 1
        best = self.session.results.get(level, Result()).best
        self.session.start(Setup.of_level(level), best.seed if best else None)


def _items(level: int, result: Result) -> list[QStandardItem]:
    best = result.best
    record = (format_time(best.seconds), best.helps, best.seed) if best else ("–",) * 3
    items = [QStandardItem(str(value)) for value in (level, *record, result.wins, result.losses)]
    for item in items:
        item.setEditable(False)
        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
    return items
