"""Sealed draws: every turtle of an order follows from its seed, phrase and rules."""

import hashlib
import hmac
import re
import secrets
import unicodedata

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import clean_text, tr
from turtlebox.game.rules import Rules

SEED_BYTES = 32

# Python counts these as printable, but they draw nothing: fillers, variation selectors, blanks.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\ufffc"
    "\U00016fe4\U0001d159\U000e0100-\U000e01ef]"
)
# Python counts emoji that are newer than itself as unprintable.
_EMOJI = re.compile("[\U0001f300-\U0001faff]")


def new_seed() -> str:
    """A seed from the operating system, in hex."""
    return secrets.token_hex(SEED_BYTES)


def parse_seed(text: str) -> str:
    """A typed seed in its usual form. Raises BadInputError."""
    seed = text.strip().lower()
    if not re.fullmatch(f"[0-9a-f]{{{2 * SEED_BYTES}}}", seed):
        raise BadInputError(tr("A seed is 64 hexadecimal digits."))
    return seed


def visible_text(typed: str) -> str:
    """Only what can be seen, with single spaces between words."""
    if not typed.isprintable() or _BLANK.search(typed):
        typed = "".join(char for char in typed if char.isspace() or _can_be_seen(char))
    return " ".join(typed.split())


def clean_phrase(typed: str) -> str:
    """A phrase as it is stored. Raises BadInputError if it is too long.

    Unseen characters would let the streamer choose among phrases that look the same. So would
    spaces in a number, or its full-width digits.
    """
    phrase = visible_text(typed)
    number = unicodedata.normalize("NFKC", phrase).replace(" ", "")
    return clean_text(number if is_lucky_number(number) else phrase, tr("A phrase"))


def spell_out(phrase: str) -> str:
    """`phrase` with unseen characters and odd spaces written as <U+200B> and the like."""

    def is_plain(index: int, char: str) -> bool:
        if char == " ":
            return 0 < index < len(phrase) - 1 and phrase[index - 1] != " "
        return _can_be_seen(char)

    return "".join(
        char if is_plain(index, char) else f"<U+{ord(char):04X}>"
        for index, char in enumerate(phrase)
    )


def is_lucky_number(phrase: str) -> bool:
    """Plain digits have no look-alikes for a streamer to choose among."""
    return phrase.isascii() and phrase.isdigit()


def _can_be_seen(char: str) -> bool:
    return (char.isprintable() or bool(_EMOJI.match(char))) and not _BLANK.match(char)


def seal_of(seed: str) -> str:
    return hashlib.sha256(bytes.fromhex(seed)).hexdigest()


def draw(rules: Rules, seed: str, phrase: str, pack: int) -> str:
    """The colour in pack number `pack`, counted from 0."""
    message = f"{unicodedata.normalize('NFC', phrase)}:{pack}".encode()
    digest = hmac.digest(bytes.fromhex(seed), message, "sha256")
    value = int.from_bytes(digest, "big") % rules.total_weight
    for colour in rules.colours[:-1]:
        value -= colour.weight
        if value < 0:
            return colour.id
    return rules.colours[-1].id
