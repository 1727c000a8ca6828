"""The ledger panel's search field and filters."""

from datetime import date, timedelta

from PySide6.QtCore import QDate, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QDateEdit, QLineEdit, QSizePolicy, QWidget

from turtlebox.common.formatting import stream_name
from turtlebox.common.text import tr
from turtlebox.console.ledger.choice import Choice
from turtlebox.console.widgets.basic import button, column, label, plain_caption, row
from turtlebox.console.widgets.icons import icon
from turtlebox.control.controller import Controller
from turtlebox.game.entries import now
from turtlebox.game.order import Status
from turtlebox.ledger.search import Filter, StatusFilter

_THIS_STREAM = 0
_CHOSEN_DAYS = "chosen"


class Filters(QWidget):
    """`search` is for the panel to place."""

    changed = Signal(object)  # The new Filter.

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._buyer = ""
        self._buyer_id: int | None = None
        self.search = QLineEdit(clearButtonEnabled=True, maxLength=128)
        self.search.setObjectName("ledgerSearch")
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.stream, self.days, self.state = self._choices = (
            Choice(),
            Choice(),
            Choice(),
        )
        self.first, self.last = _date_edit(), _date_edit()
        self.buyer_chip = button(clicked=lambda: self.clear(), role="chip", icon_name="close")
        self._range = QWidget()
        self._range.setLayout(row(self.first, label("–"), self.last, None))
        self.setLayout(column(row(*self._choices), self._range, self.buyer_chip))
        self._range.hide()
        self.buyer_chip.hide()
        self.search.textChanged.connect(self._changed)
        for choice in self._choices:
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            choice.currentIndexChanged.connect(self._changed)
        for day in (self.first, self.last):
            day.dateChanged.connect(self._changed)
        controller.orders.stream_ended.connect(self._stream_ended)

    def wanted(self) -> Filter:
        stream, state = self.stream.currentData(), self.state.currentData()
        return Filter(
            text=self.search.text().strip(),
            buyer_id=self._buyer_id,
            stream=self._controller.ledger.stream if stream == _THIS_STREAM else stream,
            days=self._days(),
            state=StatusFilter[state] if state else None,
        )

    def clear(self, buyer: str = "", buyer_id: int | None = None) -> None:
        """Back to every order, or to every order of one buyer."""
        self._buyer, self._buyer_id = buyer, buyer_id
        with QSignalBlocker(self):
            self.search.clear()
            for choice in self._choices:
                choice.setCurrentIndex(0)
        self._label_buyer_chip()
        self._changed()

    def retranslate(self) -> None:
        self.search.setPlaceholderText(tr("Buyer, ref or #number"))
        for widget, name in (
            (self.search, tr("Search the ledger")),
            (self.stream, tr("Stream")),
            (self.days, tr("Date")),
            (self.state, tr("Status")),
            (self.first, tr("First day")),
            (self.last, tr("Last day")),
        ):
            widget.setAccessibleName(name)
        self._list_streams()
        days: dict[object, str] = {
            None: tr("Any date"),
            "0 0": tr("Today"),
            "1 1": tr("Yesterday"),
            "6 0": tr("Last 7 days"),
            "29 0": tr("Last 30 days"),
            _CHOSEN_DAYS: tr("Choose days…"),
        }
        self.days.set_items(days)
        states = {
            StatusFilter.WAITING: Status.WAITING.label,
            StatusFilter.HELD: tr("On hold"),
            StatusFilter.PLAYING: Status.PLAYING.label,
            StatusFilter.FINISHED: Status.FINISHED.label,
            StatusFilter.VOID: Status.VOID.label,
            StatusFilter.REFUNDED: tr("Refunded"),
            StatusFilter.TO_SHIP: tr("To ship"),
            StatusFilter.SHIPPED: tr("Shipped"),
            StatusFilter.REAL_BAGS: tr("Real bags"),
            StatusFilter.PRIZE: tr("Won a prize"),
            StatusFilter.FREE_GAME: tr("Free game"),
        }
        self.state.set_items({None: tr("Any status"), **{s.name: n for s, n in states.items()}})
        self._label_buyer_chip()

    def _days(self) -> tuple[date, date] | None:
        if (choice := self.days.currentData()) is None:
            return None
        if choice == _CHOSEN_DAYS:
            return _date(self.first), _date(self.last)
        first, last = (now().date() - timedelta(int(ago)) for ago in choice.split())
        return first, last

    def _list_streams(self) -> None:
        streams: dict[object, str] = {None: tr("All streams"), _THIS_STREAM: tr("This stream")}
        for past in self._controller.ledger.streams()[-2::-1]:
            streams[past.number] = stream_name(past.number, past.started)
        self.stream.set_items(streams)

    def _label_buyer_chip(self) -> None:
        name = self.fontMetrics().elidedText(self._buyer, Qt.TextElideMode.ElideRight, 200)
        self.buyer_chip.setText(plain_caption(tr("Only the orders of {buyer}", buyer=name)))
        self.buyer_chip.setVisible(bool(self._buyer))

    def _stream_ended(self) -> None:
        self._list_streams()
        self._changed()

    def _changed(self) -> None:
        self._range.setVisible(self.days.currentData() == _CHOSEN_DAYS)
        self.changed.emit(self.wanted())


def _date_edit() -> QDateEdit:
    day = QDateEdit(QDate.currentDate())
    day.setDisplayFormat("yyyy-MM-dd")
    day.setCalendarPopup(True)
    return day


def _date(day: QDateEdit) -> date:
    return date(day.date().year(), day.date().month(), day.date().day())
