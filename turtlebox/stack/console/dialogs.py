"""Stack's two dialogs, each of which starts a game: a custom one, or a level's best."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import CENTRE, label, row
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.forms import WholeNumber, form
from turtlebox.console.widgets.table import Heading, ListTable
from turtlebox.stack.control.session import StackSession, StackSettings
from turtlebox.stack.rules.levels import (
    COLOURS,
    LEVELS,
    MAX_TILES,
    TRAYS,
    LevelResult,
    PowerUp,
    PowerUps,
    Setup,
    Win,
    format_time,
)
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


class ResultsDialog(Dialog):
    """Each level's quickest win. Its deal can be played again from here."""

    def __init__(self, session: StackSession, parent: QWidget | None = None) -> None:
        super().__init__(tr("Best results"), parent, action=tr("Play this deal"))
        self.session = session
        self.table: ListTable[int] = ListTable(tr("Best results"), "")
        self.table.fill(_headings(session.results), LEVELS)
        self.table.selectRow((session.game.deal.setup.level or 1) - 1)
        self.table.doubleClicked.connect(self.accept)
        self.body.addWidget(self.table)
        self.resize(600, 520)

    def apply(self) -> None:
        """A level that has no win yet gets a new deal."""
        level = self.table.currentIndex().row() + 1
        best = self.session.results.get(level, LevelResult()).best
        self.session.start(Setup.of_level(level), best.seed if best else None)


def _headings(results: Mapping[int, LevelResult]) -> list[Heading[int]]:
    def heading(name: str, text: Callable[[LevelResult], object]) -> Heading[int]:
        return Heading(
            name, 5, lambda level: str(text(results.get(level, LevelResult()))), CENTRE, grows=True
        )

    def of_best(name: str, text: Callable[[Win], object]) -> Heading[int]:
        return heading(name, lambda result: text(result.best) if result.best else "–")

    return [
        Heading(tr("Level"), 5, str, CENTRE, grows=True),
        of_best(tr("Best time"), lambda win: format_time(win.seconds)),
        of_best(tr("Helps used"), lambda win: win.helps),
        of_best(tr("Deal seed"), lambda win: win.seed)._replace(width=10),
        heading(tr("Wins"), lambda result: result.wins),
        heading(tr("Losses"), lambda result: result.losses),
    ]
