"""The one way to show money, which obeys "Hide all money"."""

from turtlebox.common.formatting import CONCEALED
from turtlebox.common.money import format_money
from turtlebox.common.settings import Settings
from turtlebox.control.settings import Preferences


def money_is_hidden(settings: Settings) -> bool:
    return settings.get(Preferences).hide_money


def money_text(settings: Settings, amount: int, currency: str) -> str:
    """Ask again when `settings.changed` is emitted."""
    return CONCEALED if money_is_hidden(settings) else format_money(amount, currency)
