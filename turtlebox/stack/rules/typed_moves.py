"""Reads what the streamer types: moves called in chat, and seeds."""

import re

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import drop_controls, fold, tr
from turtlebox.stack.rules.levels import SEED_DIGITS, PowerUp, check_seed

# A tile's number, or a help.
Call = int | PowerUp

_WORDS = {
    word: help
    for help, words in {
        PowerUp.UNDO: "u undo 撤回 撤销",
        PowerUp.SHUFFLE: "s shuffle 洗牌",
        PowerUp.SHELF: "m move shelf 移出",
        PowerUp.HINT: "h hint 提示",
    }.items()
    for word in words.split()
}
# Whatever is neither a digit nor a letter separates calls, as does the 号 of “12号”.
_CALL = re.compile(r"\d+|[^\W\d_号]+")


def read_calls(text: str) -> list[Call]:
    """`3 12 h` or `３，１２号、提示`. Raises BadInputError for a word that is no call."""
    return [_read_call(word) for word in _CALL.findall(fold(text))]


def _read_call(word: str) -> Call:
    if word.isdecimal() and len(word) <= 9:
        return int(word)
    if word in _WORDS:
        return _WORDS[word]
    raise BadInputError(
        tr("“{text}” is not a move. Type a tile's number, or U, S, M or H.", text=word[:40])
    )


def read_seed(text: str) -> int:
    """Also reads `#123 456` and full-width digits. Raises BadInputError."""
    digits = re.sub(r"[\s,]", "", fold(drop_controls(text))).removeprefix("#")
    if not digits.isdecimal():
        raise BadInputError(tr("“{text}” is not a seed. Type its digits.", text=text[:40]))
    seed = int(digits.lstrip("0")[: SEED_DIGITS + 1] or 0)
    check_seed(seed)
    return seed
