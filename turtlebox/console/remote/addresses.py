"""The addresses to copy. The console may be on air, so no token is ever drawn."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from turtlebox.common.language import LANGUAGE_NAMES
from turtlebox.common.text import tr
from turtlebox.console.widgets.basic import MARGIN, button, column, label, row
from turtlebox.console.widgets.dialog import Dialog, ask
from turtlebox.game.colours import Colour
from turtlebox.inputs.commands import COMMANDS
from turtlebox.inputs.http.service import HttpService
from turtlebox.inputs.http.settings import TOKEN_VARIABLE, Role

_COPIED_MS = 1500


class Address(QWidget):
    """One token's address, with its buttons. Subclasses say which address, and lay it out."""

    def __init__(self, remote: HttpService, role: Role, name: str, dialog: Dialog) -> None:
        super().__init__()
        self._remote = remote
        self._role = role
        self._reporting = dialog.reporting
        self.heading = label(name, "heading")
        self.field = QLineEdit(readOnly=True)
        self.field.setAccessibleName(name)
        self.copied = label(role="good")
        self.copy = button(
            tr("Copy address"), lambda: self._copy(self.address()), "primary", "copy"
        )
        self.renew = button(tr("New token…"), self._ask_to_renew)
        self._copied_timer = QTimer(self, singleShot=True, interval=_COPIED_MS)
        self._copied_timer.timeout.connect(self.copied.clear)
        remote.changed.connect(self.refresh)

    def address(self) -> str:
        raise NotImplementedError

    def refresh(self) -> None:
        self.field.setText(self.address().rpartition("token=")[0] + "token=••••••••")
        self.field.setCursorPosition(0)

    def _copy(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.copied.setText(tr("Copied"))
        self._copied_timer.start()

    def _ask_to_renew(self) -> None:
        warning = tr("Every address with the old token stops working, and must be copied again.")
        ask(self, warning, tr("Replace the token"), self._renew)

    def _renew(self) -> None:
        with self._reporting():
            self._remote.renew(self._role)


class OverlayAddress(Address):
    def __init__(self, remote: HttpService, dialog: Dialog) -> None:
        super().__init__(remote, Role.OVERLAY, tr("Overlay, for a browser source"), dialog)
        self.parts = {
            "order": QCheckBox(tr("Buyer and packs")),
            "table": QCheckBox(tr("Small table")),
            "outs": QCheckBox(tr("Outs")),
            "awards": QCheckBox(tr("Award banners")),
            "queue": QCheckBox(tr("Queue")),
            "best": QCheckBox(tr("Best hauls")),
            "notice": QCheckBox(tr("Notice")),
        }
        grid = QGridLayout()
        grid.setHorizontalSpacing(MARGIN)
        for index, box in enumerate(self.parts.values()):
            box.setChecked(True)
            box.toggled.connect(self.refresh)
            grid.addWidget(box, *divmod(index, 4))
        self.language = QComboBox()
        self.language.setAccessibleName(tr("The overlay's language"))
        self.language.addItem(tr("The app's language"), "")
        for code, name in LANGUAGE_NAMES.items():
            self.language.addItem(name, code)
        self.language.currentIndexChanged.connect(self.refresh)
        self.setLayout(
            column(
                row(self.heading, None, self.copied),
                row(grid, None, self.language),
                row(self.field, self.copy, self.renew),
            )
        )
        self.refresh()

    def address(self) -> str:
        chosen = [part for part, box in self.parts.items() if box.isChecked()]
        options = {
            "parts": ",".join(chosen) if len(chosen) < len(self.parts) else "",
            "lang": self.language.currentData(),
        }
        given = {name: value for name, value in options.items() if value}
        return self._remote.address("/overlay", Role.OVERLAY, **given)

    def refresh(self) -> None:
        super().refresh()
        self.copy.setEnabled(any(box.isChecked() for box in self.parts.values()))


class ControlAddress(Address):
    def __init__(self, remote: HttpService, dialog: Dialog) -> None:
        super().__init__(remote, Role.CONTROL, tr("Control, for Stream Deck and bots"), dialog)
        self._routes = _routes(remote.colours)
        self.route = QComboBox()
        self.route.setAccessibleName(tr("What the address does"))
        self.route.addItems([name for name, _, _ in self._routes])
        self.route.currentIndexChanged.connect(self.refresh)
        self.copy_token = button(tr("Copy token"), lambda: self._copy(remote.tokens.control))
        if remote.token_from_environment:
            self.renew.setEnabled(False)
            self.renew.setToolTip(tr("{name} sets this token.", name=TOKEN_VARIABLE))
        self.setLayout(
            column(
                row(self.heading, None, self.copied),
                row(self.route, None, self.copy_token),
                row(self.field, self.copy, self.renew),
            )
        )
        self.refresh()

    def address(self) -> str:
        _, route, options = self._routes[self.route.currentIndex()]
        return self._remote.address(f"/api/{route}", Role.CONTROL, **options)


def _routes(colours: tuple[Colour, ...]) -> list[tuple[str, str, dict[str, str]]]:
    return [
        *((command.label(), name, {}) for name, command in COMMANDS.items()),
        *(
            (tr("Real bag: {colour}", colour=colour.label), "turtle", {"colour": colour.id})
            for colour in colours
        ),
        (tr("Queue a buyer"), "buy", {"buyer": "NAME", "packs": "10"}),
        (tr("Read the state"), "state", {}),
        (tr("Follow the events"), "events", {}),
    ]
