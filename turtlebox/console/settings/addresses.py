"""The addresses to copy. The console may be on air, so no token is ever drawn."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from turtlebox.common.language import LANGUAGE_NAMES
from turtlebox.common.text import tr
from turtlebox.console.settings.form import Form
from turtlebox.console.widgets.basic import GAP, MARGIN, allow, button, column, row
from turtlebox.console.widgets.choice import Choice
from turtlebox.console.widgets.dialog import ask
from turtlebox.game.colours import Colour
from turtlebox.inputs.commands import COMMANDS
from turtlebox.inputs.http.settings import TOKEN_VARIABLE, Role


class Address(QWidget):
    """One token's address, with its buttons. Subclasses say which address, and lay it out."""

    def __init__(self, form: Form, role: Role) -> None:
        super().__init__()
        self._host, self._remote = form.host, form.host.services.remote
        self._role = role
        self.field = QLineEdit(readOnly=True)
        self.field.setAccessibleName(tr("Address"))
        self.copy = button(tr("Copy address"), lambda: self._copy(self.address()), icon_name="copy")
        self.renew = button(tr("New token…"), self._ask_to_renew)
        self.setContentsMargins(0, 0, 0, GAP)
        form.on_refresh(self.refresh)

    def address(self) -> str:
        raise NotImplementedError

    def refresh(self) -> None:
        self.field.setText(self.address().rpartition("token=")[0] + "token=••••••••")
        self.field.setCursorPosition(0)

    def _copy(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._host.notice.show_message(tr("Copied"))

    def _ask_to_renew(self) -> None:
        warning = tr("Every address with the old token stops working, and must be copied again.")
        ask(self, warning, tr("Replace the token"), self._renew)

    def _renew(self) -> None:
        with self._host.notice.reporting():
            self._remote.renew(self._role)


class OverlayAddress(Address):
    def __init__(self, form: Form) -> None:
        super().__init__(form, Role.OVERLAY)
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
        languages = {"": tr("The app's language")} | LANGUAGE_NAMES
        self.language = Choice(tr("The overlay's language"), languages)
        self.language.currentIndexChanged.connect(self.refresh)
        self.setLayout(
            column(row(grid, None, self.language), row(self.field, self.copy, self.renew))
        )

    def address(self) -> str:
        chosen = [part for part, box in self.parts.items() if box.isChecked()]
        options = {
            "parts": ",".join(chosen) if len(chosen) < len(self.parts) else "",
            "lang": self.language.value,
        }
        given = {name: value for name, value in options.items() if value}
        return self._remote.address("/overlay", Role.OVERLAY, **given)

    def refresh(self) -> None:
        super().refresh()
        self.copy.setEnabled(any(box.isChecked() for box in self.parts.values()))


class ControlAddress(Address):
    def __init__(self, form: Form) -> None:
        super().__init__(form, Role.CONTROL)
        remote = self._remote
        self._routes = _routes(remote.colours)
        self.route = Choice(tr("What the address does"), {name: name for name in self._routes})
        self.route.currentIndexChanged.connect(self.refresh)
        self.copy_token = button(tr("Copy token"), lambda: self._copy(remote.tokens.control))
        if remote.token_from_environment:
            allow(self.renew, tr("{name} sets this token.", name=TOKEN_VARIABLE))
        self.setLayout(
            column(row(self.route, None, self.copy_token), row(self.field, self.copy, self.renew))
        )

    def refresh(self) -> None:
        self._routes = _routes(self._remote.colours)
        self.route.set_items({name: name for name in self._routes})
        super().refresh()

    def address(self) -> str:
        route, options = self._routes[self.route.currentText()]
        return self._remote.address(f"/api/{route}", Role.CONTROL, **options)


def _routes(colours: tuple[Colour, ...]) -> dict[str, tuple[str, dict[str, str]]]:
    """Each route and its options, by what it does."""
    return {
        **{command.label(): (name, {}) for name, command in COMMANDS.items()},
        **{
            tr("Real bag: {colour}", colour=colour.label): ("turtle", {"colour": colour.id})
            for colour in colours
        },
        tr("Queue a buyer"): ("buy", {"buyer": "NAME", "packs": "10"}),
        tr("Read the state"): ("state", {}),
        tr("Follow the events"): ("events", {}),
    }
