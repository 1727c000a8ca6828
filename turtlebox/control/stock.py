"""Whether the stock will last the queue. Nothing here has any bearing on a draw."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from PySide6.QtCore import QObject

from turtlebox.common.errors import BadInputError, TurtleboxError
from turtlebox.common.progress import Progress
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.control.change import Change
from turtlebox.control.controller import Controller
from turtlebox.control.forecast import Question
from turtlebox.control.live_query import LiveQuery
from turtlebox.control.settings import Preferences, SalesSettings
from turtlebox.game.colours import Colour, built_in_label
from turtlebox.game.order import Mode
from turtlebox.game.rules import Rules
from turtlebox.ledger.stock import (
    Level,
    StockChange,
    StockItem,
    add_stock_entries,
    keeps_stock,
    stock_levels,
    unfinished_orders,
)
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.todo import Kind

CHECK_MS = 3000

_SAMPLE_PACKS = 40_000  # Simulated for each kind of order: a mean to about 1%.


class Outlook(IntEnum):
    ENOUGH = 0
    MAY_RUN_OUT = 1
    LIKELY_TO_RUN_OUT = 2
    SHORT = 3

    @property
    def label(self) -> str:
        return ("", tr("May run out"), tr("Likely to run out"), tr("Short"))[self]


class StockLine(NamedTuple):
    """`expected` is what the unfinished orders will take, on average."""

    item: StockItem
    colour: Colour | None
    level: Level
    expected: float

    @property
    def label(self) -> str:
        if self.item.prize:
            return self.item.name
        return self.colour.label if self.colour else built_in_label(self.item.name)

    @property
    def outlook(self) -> Outlook:
        if (left := self.level.left) is None:
            return Outlook.ENOUGH
        if left < 0:
            return Outlook.SHORT
        if round(self.expected) > left:
            return Outlook.LIKELY_TO_RUN_OUT
        # A count of independent draws varies by about its square root.
        tight = self.expected + 2 * math.sqrt(self.expected) >= left + 1
        return Outlook.MAY_RUN_OUT if tight else Outlook.ENOUGH


def enter_stock(controller: Controller, kind: StockChange, counts: Mapping[StockItem, int]) -> None:
    controller.writer.commit(add_stock_entries, kind, counts)


def stock_query(settings: Settings) -> Callable[[Ledger, Progress], list[StockLine]]:
    """The present rules' items, then any other that is kept or owed."""
    rules, real_bags = settings.get(SalesSettings).rules, settings.get(Preferences).real_bags

    def read(ledger: Ledger, progress: Progress) -> list[StockLine]:
        levels, expected = stock_levels(ledger), _expected(ledger, real_bags, progress)
        colours = {c.id: c for each in (*ledger.rule_sets(), rules) for c in each.colours}
        items = [
            *(StockItem(colour.id) for colour in rules.colours),
            *(StockItem(prize.name, prize=True) for prize in rules.prizes),
            *(item for item, level in levels.items() if any(level)),
            *expected,
        ]
        return [
            StockLine(
                item,
                None if item.prize else colours.get(item.name),
                levels.get(item, Level()),
                expected.get(item, 0),
            )
            for item in dict.fromkeys(items)
        ]

    return read


def _expected(ledger: Ledger, real_bags: bool, progress: Progress) -> dict[StockItem, float]:
    expected = defaultdict[StockItem, float](float)
    for row, count in unfinished_orders(ledger):
        progress(0)
        rules = ledger.rules_of(row.number)
        turtles, prizes = _mean_goods(rules, row.wishes, row.packs)
        to_come = max(turtles - row.opened, row.packs + row.bonus - row.opened)
        for name, mean in prizes.items():
            expected[StockItem(name, prize=True)] += count * mean * min(to_come / turtles, 1)
        if row.mode is Mode.SEALED or (row.mode is None and not real_bags):
            for colour in rules.colours:
                expected[StockItem(colour.id)] += count * to_come * rules.chance(colour)
    return expected


@lru_cache(maxsize=1024)
def _mean_goods(
    rules: Rules, wishes: tuple[str, ...], packs: int
) -> tuple[float, Mapping[str, float]]:
    try:
        odds = Question(rules, wishes, packs, games=_SAMPLE_PACKS // packs).simulate()
    except BadInputError:  # Stored rules that the simulator refuses: count the packs bought.
        return packs, {}
    return odds.mean, odds.prizes


class Shortage(Struct, frozen=True):
    """As To do stores it. Unless it is `short` already, the queue is likely to use it up."""

    label: str
    short: bool


class StockWatch(QObject):
    """Asks in To do once when an item becomes likely to run out, and once more when it is short."""

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self._asked: object = None
        self.query = LiveQuery(controller, self, self._ask, interval_ms=CHECK_MS)
        controller.changed.connect(self._follow)
        self._follow(Change(many=True))

    def _follow(self, change: Change) -> None:
        if (change.many or change.settings) and keeps_stock(self._controller.shown_ledger):
            self.query.watch(stock_query(self._controller.settings))

    def _ask(self, lines: list[StockLine]) -> None:
        questions = {
            f"{line.item.prize:d}:{line.item.name}:{line.outlook:d}": (
                None,
                Shortage(line.label, line.outlook is Outlook.SHORT),
            )
            for line in lines
            if line.outlook > Outlook.MAY_RUN_OUT
        }
        if questions != self._asked:
            with suppress(TurtleboxError):  # The ledger is busy, and its change brings a new look.
                self._controller.orders.replace_questions(Kind.STOCK, questions)
                self._asked = questions
