"""Result cards: making one without holding up the stage, showing it, and saving many."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from turtlebox.common.disk import safe_file_name
from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import CENTRE, MARGIN, column, label, row
from turtlebox.console.widgets.choosers import file_to_save
from turtlebox.console.widgets.controls import Delay, button
from turtlebox.console.widgets.dialog import Dialog
from turtlebox.console.widgets.page import scrolling
from turtlebox.console.widgets.pictures import fitted, save_png
from turtlebox.control.change import Change
from turtlebox.control.checker import CheckerSettings
from turtlebox.control.controller import Controller
from turtlebox.control.task_runner import TaskRunner
from turtlebox.game.events import Event
from turtlebox.game.order import Order
from turtlebox.ledger.rows import OrderRow
from turtlebox.stage.cards import card_canvas
from turtlebox.stage.graphics.canvas import Canvas
from turtlebox.stage.result_card import ResultCard, check_has_card
from turtlebox.stage.settings import StageSettings

_WAIT_MS = 50
_PHONE = QSize(390, 540)


class CardMaker(TaskRunner):
    """Waits for an order's odds, then paints a part of its card at each turn of the event loop."""

    made = Signal(QImage)

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self._steps: Iterator[int] = iter(())
        self._pause = Delay(self, 0, self._go_on)

    def make(self, number: int, canvas: Canvas | None = None) -> None:
        """Replaces a card that is under way. Raises NotNowError unless the order is over."""
        self.stop()
        check_has_card(self._controller.playback.view_of(number))
        order = self._controller.shown_ledger.order(number)

        def begin(events: list[Event]) -> None:
            self._steps = self._paint(order, events, canvas)
            self._go_on()

        self.run(lambda _: list(order.events()), begin)

    def stop(self) -> None:
        self.drop()
        self._steps = iter(())

    def _go_on(self) -> None:
        if (ms := next(self._steps, None)) is not None:
            self._pause.start(ms)

    def _paint(self, order: Order, events: list[Event], canvas: Canvas | None) -> Iterator[int]:
        """Yields the milliseconds to pause for."""
        playback = self._controller.playback
        while playback.view_of(order.number).percentile is None and playback.forecast.busy:
            yield _WAIT_MS  # For the fortune stamp.
        view = playback.view_of(order.number)
        if view.state != order.state:
            self.failed.emit(tr("The order changed while its card was being made."))
            return
        card = ResultCard(order, events, view, self._controller.settings, canvas)
        while not card.done:
            yield 0
            card.paint_next()
        self.made.emit(card.image)


def card_file_name(row: OrderRow) -> str:
    return safe_file_name(f"{row.number} {row.buyer}") + ".png"


class CardSaver(TaskRunner):
    """Makes one card at a time, and compresses and writes it in a task."""

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self.saved = 0
        self._controller = controller
        self._waiting: deque[tuple[int, Path]] = deque()
        self._canvas: Canvas | None = None
        self._writer = TaskRunner(self)
        self._writer.failed.connect(self.stop)
        self._writer.failed.connect(self.failed)
        self._maker = CardMaker(controller, self)
        self._maker.made.connect(self._write)
        self._maker.failed.connect(lambda: self._go_on(saved=False))

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    @property
    def progress_text(self) -> str:
        return tr("Saved {n} of {total}", n=self.saved, total=self.saved + len(self._waiting))

    def start(self, rows: Iterable[OrderRow], folder: Path) -> None:
        self.stop()
        self.saved = 0
        self._waiting.extend((row.number, folder / card_file_name(row)) for row in rows)
        self._canvas = card_canvas(self._controller.settings.get(StageSettings))
        self.progressed.emit(0.0)
        self._save_next()

    def stop(self) -> None:
        self._maker.stop()
        self._writer.drop()
        self._waiting.clear()
        self._canvas = None
        self.changed.emit()

    def _save_next(self) -> None:
        if not self._waiting:
            self.stop()
            return
        self.changed.emit()
        try:
            self._maker.make(self._waiting[0][0], self._canvas)
        except NotNowError:
            self._go_on(saved=False)

    def _write(self, card: QImage) -> None:
        _, path = self._waiting[0]
        self._writer.run(lambda _: save_png(path, card), lambda _: self._go_on(saved=True))

    def _go_on(self, *, saved: bool) -> None:
        """A card is not saved if its order's last pack was taken back meanwhile."""
        self._waiting.popleft()
        self.saved += saved
        self.progressed.emit(self.saved / max(self.saved + len(self._waiting), 1))
        self._save_next()


class CardDialog(Dialog):
    """Raises BadInputError if there is no such order, and NotNowError if it is not over."""

    def __init__(self, controller: Controller, number: int, parent: QWidget | None = None) -> None:
        check_has_card(controller.playback.view_of(number))
        super().__init__(tr("Result card of order {number}", number=number), parent)
        self.card = QImage()
        self._controller, self._number = controller, number
        self._preview = label(tr("Making the card…"), "muted", align=CENTRE)
        self._preview.setAccessibleName(self.windowTitle())
        scroll = scrolling(self._preview)
        scroll.setFixedSize(_PHONE + QSize(24, 0))
        self._done = label(role="good")
        hint = tr("Its QR code opens no page until you give a checking page's address in Settings.")
        self._no_address = label(hint, "muted", wrap=True)
        self.copy = button(tr("Copy the picture"), self._copy, "primary", "copy")
        self.copy.setDefault(True)
        self.save = button(tr("Save as PNG…"), self._save, icon_name="save")
        actions = column(self.copy, self.save, self._done, None, self._no_address)
        self.fill(row(scroll, actions, gap=MARGIN))
        self._maker = CardMaker(controller, self)
        self._maker.made.connect(self._show)
        self._maker.failed.connect(self.report)
        controller.changed.connect(self._follow)
        self._make()

    def _follow(self, change: Change) -> None:
        if change.settings or change.touches(self._number):
            self._make()

    def _make(self) -> None:
        try:
            self._maker.make(self._number)
        except NotNowError:  # Its last pack was taken back.
            self.reject()
        self._allow(False)
        sealed = bool(self._controller.playback.view_of(self._number).seal)
        address = self._controller.settings.get(CheckerSettings).address
        self._no_address.setVisible(sealed and not address)

    def _show(self, card: QImage) -> None:
        self.card = card
        self._preview.setPixmap(fitted(card, _PHONE.width(), self.devicePixelRatioF()))
        self._allow(True)
        self.copy.setFocus()

    def _allow(self, ready: bool) -> None:
        self._done.clear()
        self.copy.setEnabled(ready)
        self.save.setEnabled(ready)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(self.card)
        self._done.setText(tr("Copied"))

    def _save(self) -> None:
        name = card_file_name(self._controller.shown_ledger.row(self._number))
        if path := file_to_save(self, tr("Save as PNG…"), name, "PNG (*.png)"):
            self._done.clear()
            save_png(path, self.card)
            self._done.setText(tr("Saved"))
