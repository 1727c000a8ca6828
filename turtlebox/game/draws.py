"""Sealed draws: every turtle of an order follows from its seed, phrase and rules."""

import hashlib
import hmac
import re
import secrets
import unicodedata

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr
from turtlebox.game.rules import Rules

SEED_BYTES = 32


def new_seed() -> str:
    """A seed from the operating system, in hex."""
    return secrets.token_hex(SEED_BYTES)


def parse_seed(text: str) -> str:
    """A typed seed in its usual form. Raises BadInputError."""
    seed = text.strip().lower()
    if not re.fullmatch(f"[0-9a-f]{{{2 * SEED_BYTES}}}", seed):
        raise BadInputError(tr("A seed is 64 hexadecimal digits."))
    return seed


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
