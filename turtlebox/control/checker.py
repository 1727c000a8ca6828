"""Where the checking page is hosted, and the link to it on a result card."""

from typing import ClassVar

from PySide6.QtCore import QUrl

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.settings import Section, Settings
from turtlebox.common.text import tr
from turtlebox.files.order_code import code_of
from turtlebox.game.order import Order

# A longer link makes a QR code too fine to survive a chat app's compression.
_MAX_ADDRESS = 120


class CheckerSettings(Section, frozen=True):
    key: ClassVar[str] = "checker"

    address: str = ""


def clean_address(typed: str) -> str:
    """A typed address as it is stored, or "" for none. Raises BadInputError."""
    typed = typed.partition("#")[0].strip()
    if not typed:
        return ""
    url = QUrl(typed if "://" in typed else f"https://{typed}")
    if not url.isValid() or "." not in url.host() or url.userInfo():
        raise BadInputError(tr("Give the page's whole address, such as https://example.com/check."))
    if url.scheme() != "https":
        raise BadInputError(tr("The address must start with https://, or phones cannot check."))
    address = bytes(url.toEncoded().data()).decode()
    if len(address) > _MAX_ADDRESS:
        raise BadInputError(
            tr("An address of more than {most} characters is hard to scan.", most=_MAX_ADDRESS)
        )
    return address


def card_link(settings: Settings, order: Order) -> str:
    """What a result card's QR code holds, or "" if the order has no code."""
    try:
        code = code_of(order)
    except (BadInputError, NotNowError):
        return ""
    address = settings.get(CheckerSettings).address
    return f"{address}#{code}" if address else code
