"""Chooses the stream or the days that the Accounts page is about."""

from datetime import date, timedelta
from functools import partial
from typing import cast

from PySide6.QtCore import QDate, QSignalBlocker, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDateEdit, QWidget

from turtlebox.common.formatting import stream_name
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import SPACE, label, pane, row
from turtlebox.console.widgets.controls import button
from turtlebox.console.widgets.forms import Choice
from turtlebox.control.controller import Controller
from turtlebox.game.entries import now
from turtlebox.ledger.search import Filter


class PeriodChooser(QWidget):
    """`period` is a filter by a stream, by days or by nothing. At first it is the last stream."""

    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._ledger = controller.shown_ledger
        self.period = Filter()
        self._pressed = ""  # The chip that stands for just this period, if one does.
        self.chips = {
            key: button(name, partial(self._press, key), "chip", checkable=True)
            for key, name in (
                ("stream", tr("One stream")),
                ("today", tr("Today")),
                ("yesterday", tr("Yesterday")),
                ("week", tr("Last 7 days")),
                ("month", tr("Last 30 days")),
                ("all", tr("All time")),
                ("days", tr("Choose days")),
            )
        }
        for chip in self.chips.values():
            chip.setAutoExclusive(True)
        self.streams = Choice(tr("Stream"))
        self.streams.chosen.connect(lambda number: self.choose(Filter(stream=number)))
        self.first, self.last = QDateEdit(), QDateEdit()
        self._days = pane(row(self.first, label("–"), self.last))
        for day, name in ((self.first, tr("First day")), (self.last, tr("Last day"))):
            day.setAccessibleName(name)
            day.setDisplayFormat("yyyy-MM-dd")
            day.setCalendarPopup(True)
            day.setKeyboardTracking(False)
            day.dateChanged.connect(self._take_days)
        self.setLayout(row(row(*self.chips.values(), gap=4), self.streams, self._days, gap=SPACE))
        self._press("stream")

    def choose(self, period: Filter) -> None:
        self.period = period
        self._pressed = next((key for key, each in self._offered().items() if each == period), "")
        self.chips[self._pressed or ("stream" if period.stream else "days")].setChecked(True)
        self._list_streams()
        self.streams.setVisible(period.stream is not None)
        self._days.setVisible(period.days is not None)
        for edit, day in zip((self.first, self.last), period.days or (), strict=False):
            with QSignalBlocker(edit):
                edit.setDate(QDate(day.year, day.month, day.day))
        self.changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        """Since she last looked, midnight may have passed or a new stream begun."""
        if self._pressed and self._offered()[self._pressed] != self.period:
            self._press(self._pressed)
        self._list_streams()

    def _offered(self) -> dict[str, Filter]:
        def days_ago(first: int, last: int) -> Filter:
            return Filter(days=(now().date() - timedelta(first), now().date() - timedelta(last)))

        started = [stream.number for stream in self._ledger.streams() if stream.started]
        return {
            "stream": Filter(stream=max(started, default=1)),
            "today": days_ago(0, 0),
            "yesterday": days_ago(1, 1),
            "week": days_ago(6, 0),
            "month": days_ago(29, 0),
            "all": Filter(),
        }

    def _press(self, key: str) -> None:
        if key == "days":
            today = now().date()
            self.choose(Filter(days=self.period.days or (today.replace(day=1), today)))
            self.chips[key].setChecked(True)
            self.first.setFocus()
        else:
            self.choose(self._offered()[key])

    def _take_days(self) -> None:
        first, last = (cast(date, day.date().toPython()) for day in (self.first, self.last))
        self.choose(Filter(days=(first, last)))

    def _list_streams(self) -> None:
        streams = self._ledger.streams()[::-1]
        names = {each.number: stream_name(each.number, each.started) for each in streams}
        self.streams.set_items(names, self.period.stream)
