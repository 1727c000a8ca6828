"""Where the checking page is hosted, and the link to it on a result card."""

import unicodedata
from ipaddress import ip_address
from typing import ClassVar

from PySide6.QtCore import QUrl

from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.settings import Section, Settings
from turtlebox.common.text import tr
from turtlebox.files.order_code import OrderInputs, code_of, write_code
from turtlebox.game.draws import new_seed
from turtlebox.game.order import Order
from turtlebox.game.rules import CLASSIC

# A longer link makes a QR code too fine to survive a chat app's compression.
_MAX_ADDRESS = 120
_PUNCTUATION = "。、.,;!?"  # What ends the sentence that an address was copied from.
# The endings of a file's name, and of names that work only on her own network.
_NOT_PUBLIC = ("html", "htm", "local", "localhost", "lan", "home", "internal")


class CheckerSettings(Section, frozen=True):
    key: ClassVar[str] = "checker"

    address: str = ""


def clean_address(typed: str) -> str:
    """A typed address as it is stored, or "" for none. Raises BadInputError."""
    typed = unicodedata.normalize("NFKC", typed).partition("#")[0].strip().rstrip(_PUNCTUATION)
    if not typed:
        return ""
    url = QUrl(typed if "://" in typed else f"https://{typed}")
    if url.scheme() != "https" and url.isValid():
        raise BadInputError(tr("The address must start with https://, or phones cannot check."))
    if not _is_public(url) or any(char.isspace() for char in typed):
        raise BadInputError(
            tr(
                "Give the whole address at which buyers can open the page, such as "
                "https://example.com/check. A file's name or a local address will not do."
            )
        )
    address = bytes(url.toEncoded().data()).decode()
    if len(address) > _MAX_ADDRESS:
        raise BadInputError(
            tr("An address of more than {most} characters is hard to scan.", most=_MAX_ADDRESS)
        )
    return address


def _is_public(url: QUrl) -> bool:
    if not url.isValid() or url.userInfo():
        return False
    try:
        return ip_address(url.host()).is_global
    except ValueError:
        name, _, ending = url.host().rpartition(".")
        return bool(name) and not ending.isdigit() and ending not in _NOT_PUBLIC


def trial_link(address: str) -> str:
    """A link like a card's, for an order that is made up, to try an address with."""
    order = OrderInputs(seed=new_seed(), rules=CLASSIC, packs=10, wishes=("red",))
    return f"{address}#{write_code(order)}"


def card_link(settings: Settings, order: Order) -> str:
    """What a result card's QR code holds, or "" if the order has no code."""
    try:
        code = code_of(order)
    except (BadInputError, NotNowError):
        return ""
    address = settings.get(CheckerSettings).address
    if address:
        return f"{address}#{code}"
    about = tr("The code of a Turtlebox order, not a link. Keep it as a record.")
    return f"{about}\n{code}"
