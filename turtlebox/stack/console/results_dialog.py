"""Stack's best results."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QWidget

from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import CENTRE
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.list_table import Heading, ListTable
from turtlebox.stack.control import StackSession
from turtlebox.stack.rules.levels import LEVELS, Setup
from turtlebox.stack.rules.results import LevelResult, Win, format_time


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
