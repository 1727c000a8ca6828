"""Correcting an earlier real bag, with a preview of what that changes."""

from collections import Counter

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import joined
from turtlebox.common.text import tr, tr_count
from turtlebox.console.playing.colour_pad import ColourPad
from turtlebox.console.widgets.basic import label
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.icons import turtle_icon
from turtlebox.control.controller import Controller
from turtlebox.game.events import GameState


class CorrectionDialog(Dialog):
    def __init__(self, controller: Controller, number: int, parent: QWidget | None = None) -> None:
        super().__init__(tr("Correct an earlier bag"), parent, action=tr("Correct"))
        self._controller = controller
        self._number = number
        self._colour: str | None = None
        self._draws: list[str] = []
        self._rules = controller.shown_ledger.rules_of(number)
        self.bags = QListWidget()
        self.bags.setAccessibleName(tr("Bags"))
        self.bags.setViewMode(QListView.ViewMode.IconMode)
        self.bags.setMovement(QListView.Movement.Static)
        self.bags.setResizeMode(QListView.ResizeMode.Adjust)
        self.bags.setIconSize(QSize(30, 30))
        self.bags.setGridSize(QSize(42, 54))
        self.pad = ColourPad()
        self.pad.set_rules(self._rules)
        self.pad.setMinimumHeight(170)
        for each in self.pad.buttons:
            each.setCheckable(True)
            each.setAutoExclusive(True)
        self.preview = label(wrap=True)
        self.preview.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        which = label(tr("Which bag was entered wrongly?"), "heading")
        what = label(tr("What came out of it?"), "heading")
        self.fill(which, self.bags, what, self.pad, self.preview, gap=6)
        self.resize(490, 520)
        self.bags.currentRowChanged.connect(self._show_preview)
        self.pad.pressed.connect(self._choose)
        controller.changed.connect(self._follow_order)  # HTTP can still play.
        self._follow_order()

    def apply(self) -> None:
        if self._colour is None:
            raise BadInputError(tr("Choose the bag, then its right colour."))
        self._controller.play.correct(self.bags.currentRow() + 1, self._colour, self._number)

    def _follow_order(self) -> None:
        draws = self._controller.shown_ledger.order(self._number).draws
        if draws != self._draws:
            self._draws, chosen = draws, self.bags.currentRow()
            self.bags.clear()
            for pack, colour in enumerate(map(self._rules.colour, draws), 1):
                self.bags.addItem(QListWidgetItem(turtle_icon(colour), str(pack)))
            self.bags.setCurrentRow(chosen if 0 <= chosen < len(draws) else len(draws) - 1)

    def _choose(self, colour: str) -> None:
        self._colour = colour
        self._show_preview()

    def _show_preview(self) -> None:
        at, colour = self.bags.currentRow(), self._colour
        self.action_button.setEnabled(False)
        self.preview.setText(tr("Choose the bag, then its right colour."))
        if colour is None or not 0 <= at < len(self._draws) or colour == self._draws[at]:
            return
        with self.reporting():
            change = self._controller.play.preview_correction(at + 1, colour, self._number)
            was, now = (self._rules.colour(id).label for id in (self._draws[at], colour))
            lines = [
                tr("Bag {n}: {was} → {now}", n=at + 1, was=was, now=now),
                _differences(change.before, change.after) or tr("The counts stay as they are."),
            ]
            if n := change.dropped:
                lost = tr_count(
                    "The last {n} bag was not won after all, and leaves the order.",
                    "The last {n} bags were not won after all, and leave the order.",
                    n,
                )
                lines.append(lost)
            if change.before.finished and not change.after.finished:
                lines.append(tr("The order has won more bags, so it must be played on."))
            self.preview.setText("\n".join(lines))
            self.action_button.setEnabled(True)


def _differences(before: GameState, after: GameState) -> str:
    was, now = Counter(_counts(before)), Counter(_counts(after))
    names = (name for name in {**was, **now} if was[name] != now[name])
    return joined(*(f"{name} {was[name]} → {now[name]}" for name in names))


def _counts(state: GameState) -> dict[str, int]:
    return {
        tr("Packs left"): state.to_open,
        tr("Opened"): state.opened,
        **{kind.label: count for kind, count in state.awards.items()},
        **state.prizes,
    }
