"""The card under the preview, where the operator settles the selected row."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from msgspec.structs import replace
from PySide6.QtCore import Signal

from turtlebox.common.formatting import joined
from turtlebox.common.settings import Settings
from turtlebox.common.text import tr
from turtlebox.console.importing.row_editor import RowEditor
from turtlebox.console.widgets.basic import Card, ElidedLabel, button, row
from turtlebox.files.orders.lines import Answer, Line, Reason, Verdict


class DecisionBar(Card):
    answered = Signal(object)  # The selected row's Answer. None takes it back.
    refund_asked = Signal(int)

    def __init__(
        self, settings: Settings, reporting: Callable[[], AbstractContextManager[object]]
    ) -> None:
        super().__init__()
        self._reporting = reporting
        self.why, self.editor = ElidedLabel("warning"), RowEditor(settings, with_ref=True)
        answer = self.answered.emit
        self.change = button(clicked=lambda: self._settle(Verdict.LINK))
        self.queue = button(clicked=lambda: self._settle(Verdict.QUEUE))
        self.keep = button(clicked=lambda: answer(Answer(Verdict.LINK)))
        self.refund = button(
            tr("Void or refund it…"), lambda: self.refund_asked.emit(self.editor.line.orders[0])
        )
        self.other_buyer = button(
            tr("Another person: own parcel"), lambda: self._settle(Verdict.QUEUE, other_buyer=True)
        )
        self.not_packs = button(tr("Other goods, not packs"))
        self.to_match = button(tr("Match it in To do"), lambda: answer(Answer(Verdict.REVIEW)))
        self.take_back = button(tr("Undo my decision"), lambda: answer(None))
        self.skip = button(tr("Skip this row"), lambda: answer(Answer(Verdict.SKIP)))
        choices = row(
            *(self.change, self.queue, self.keep, self.refund, self.other_buyer),
            *(self.not_packs, self.to_match, self.take_back, self.skip, None),
        )
        self.fill(self.why, self.editor, choices)

    def offer(self, line: Line, why: str, *, answered: bool, changeable: bool) -> None:
        self.why.setText(joined(tr("Row {row}", row=line.shown_row) if line.shown_row else "", why))
        self.editor.edit(line)
        number, is_queued = next(iter(line.orders), 0), line.verdict is Verdict.QUEUE
        self.change.setText(tr("Change order #{number} to this", number=number))
        self.keep.setText(tr("Keep order #{number} as it is", number=number))
        self.queue.setText(tr("Change this row") if is_queued else tr("Queue this row"))
        has_order = line.reason in (Reason.EDITED, Reason.REMOVED)
        is_open = is_queued or line.verdict is Verdict.REVIEW
        is_open &= line.reason not in (Reason.CANCELLED_AFTER_IMPORT, Reason.REMOVED)
        could_match = (is_queued or line.reason is Reason.DECLINED) and not answered
        for part, is_offered in (
            (self.editor, is_open),
            (self.change, changeable and has_order),
            (self.queue, is_open),
            (self.keep, has_order),
            (self.refund, has_order),
            (self.other_buyer, bool(line.namesake)),
            (self.not_packs, line.reason is Reason.SPEC),
            (self.to_match, could_match and line.source.startswith("shop:")),
            (self.take_back, answered),
            (self.skip, is_open and not has_order),
        ):
            part.setVisible(is_offered)

    def _settle(self, verdict: Verdict, **changes: bool) -> None:
        with self._reporting():
            answer = replace(self.editor.answer(verdict), **changes)
            self.editor.remember(answer)
            self.answered.emit(answer)
