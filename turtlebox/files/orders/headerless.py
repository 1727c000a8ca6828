"""Lines without a header, as copied from a chat: `小玥 10包 红色 19.9`."""

import re

from turtlebox.common.text import fold
from turtlebox.files.orders.cells import clean, read_count
from turtlebox.game.play import MAX_PACKS

HEADER = ["order", "buyer", "packs", "lucky", "amount"]

_NUMBERING = re.compile(r"^\d{1,3}(?:[.)）]\s+|[.)）](?=\D)|、\s*)")
_AMOUNT = re.compile(r"\D{0,3}\d[\d.,]{0,8}[元块]?")
_REF = re.compile(r"[\w#-]{1,32}", re.ASCII)
_PHONE = re.compile(r"1[3-9]\d{9}")


def as_listed(cells: list[str], *, words: bool) -> list[str] | None:
    """The cells in the order of `HEADER`, or None unless they are just such an order.

    Nothing names these columns, so a line with more in it may be about a recipient.
    `words`: the line was split at spaces, which a name may have too.
    """
    cells = [clean(cell) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    at = next((at for at in range(1, len(cells)) if _is_count(cells[at])), 0)
    before, after = cells[:at], [cell for cell in cells[at + 1 :] if cell]
    if words:
        before = [" ".join(before)]
    ref = before.pop(0) if len(before) == 2 and _REF.fullmatch(before[0]) else ""
    amounts = [cell for cell in after if _AMOUNT.fullmatch(fold(cell))]
    wishes = [cell for cell in after if cell not in amounts]
    if not at or len(before) != 1 or len(amounts) > 1 or len(wishes) > (3 if words else 1):
        return None
    if any(_PHONE.fullmatch(word) for cell in cells for word in cell.split()):
        return None
    return [ref, _NUMBERING.sub("", before[0]), cells[at], " ".join(wishes), "".join(amounts)]


def _is_count(cell: str) -> bool:
    count = read_count(cell)
    return count is not None and count <= MAX_PACKS
