"""The one way to show money, which obeys "Hide all money", and the field that takes it."""

from PySide6.QtWidgets import QLineEdit, QWidget

from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import CONCEALED
from turtlebox.common.money import CURRENCIES, currency_of, format_money, major_units, parse_money
from turtlebox.common.settings import Settings
from turtlebox.control.settings import Preferences


def money_is_hidden(settings: Settings) -> bool:
    return settings.get(Preferences).hide_money


def money_text(settings: Settings, amount: int, currency: str) -> str:
    """Ask again when `settings.changed` is emitted."""
    return CONCEALED if money_is_hidden(settings) else format_money(amount, currency)


class MoneyEdit(QLineEdit):
    """Takes an amount as people type it. `concealed` shows dots, for when money is hidden."""

    def __init__(
        self, currency: str, amount: int | None = None, *, concealed: bool = False
    ) -> None:
        super().__init__(placeholderText=currency_of(currency).symbol)
        self.currency = currency
        self.set_amount(amount)
        self.conceal(concealed)

    def conceal(self, concealed: bool) -> None:
        self.setEchoMode(QLineEdit.EchoMode.Password if concealed else QLineEdit.EchoMode.Normal)

    def amount(self) -> int | None:
        """None if empty. Raises BadInputError, with the field's name."""
        try:
            return parse_money(self.text(), self.currency) if self.text().strip() else None
        except BadInputError as error:
            raise BadInputError(f"{self.accessibleName()}: {error}") from None

    def set_amount(self, amount: int | None) -> None:
        self.setText("" if amount is None else str(major_units(amount, self.currency)))


def show_money_as(parent: QWidget, currency: str, *, concealed: bool) -> None:
    """Make every field for money in `parent` take this currency."""
    for field in parent.findChildren(MoneyEdit):
        field.currency = currency
        field.setPlaceholderText(currency_of(currency).symbol)
        field.conceal(concealed)


def currency_names(in_use: str) -> dict[str, str]:
    return {code: f"{code}  {currency_of(code).symbol}" for code in (*CURRENCIES, in_use)}
