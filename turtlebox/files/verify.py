"""Checks a receipt by playing its order again: seal, draws, awards and totals."""

import re
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import asdict

from turtlebox.common.disk import read_bytes
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import MAX_TEXT, drop_controls, tr
from turtlebox.files.key_reader import must_be, shown
from turtlebox.files.receipt import award_fields, haul_lines, terms_lines, total_fields
from turtlebox.files.receipt_reader import MAX_BYTES, Receipt, read_receipt
from turtlebox.files.rule_keys import UnknownKeyError, rules_from
from turtlebox.game.draws import draw, seal_of
from turtlebox.game.events import Award
from turtlebox.game.order import Mode
from turtlebox.game.play import MAX_PACKS, Game
from turtlebox.game.rules import Rules


class Proof(StrEnum):
    """How much a receipt that holds can show."""

    DRAWS = "draws"  # The draws follow from the seed, and the rest from the draws.
    PENDING = "pending"  # The seed is still secret.
    MANUAL = "manual"  # The turtles were entered by hand.


class Verification(NamedTuple):
    """`field` is the first thing that does not hold; where all holds, `proof` says how far."""

    headline: str
    details: tuple[str, ...]
    field: str | None = None
    proof: Proof | None = None

    @property
    def holds(self) -> bool:
        return self.field is None


class _FaultError(Exception):
    def __init__(self, field: str, cause: str) -> None:
        super().__init__(cause)
        self.field = field


def verify_file(path: Path, progress: Progress = no_progress) -> Verification:
    data = read_bytes(path, MAX_BYTES)
    try:
        return verify(data, progress)
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from None


def verify(data: bytes, progress: Progress = no_progress) -> Verification:
    """Raises BadInputError if `data` is not a receipt. `progress` may raise to cancel."""
    receipt = read_receipt(data)
    try:
        rules = _rules(receipt)
        proof = _check_seal(receipt)
        game = _start(receipt, rules)
        _check_play(receipt, game, progress)
        _check_totals(receipt, game)
        _check_secrecy(receipt, proof)
    except _FaultError as fault:
        headline = tr("The receipt does not hold at {field}.", field=fault.field)
        return Verification(headline, (str(fault),), field=fault.field)
    headline = {
        Proof.DRAWS: tr("The receipt holds."),
        Proof.PENDING: tr("The receipt adds up so far, but its draws cannot be checked yet."),
        Proof.MANUAL: tr("The receipt adds up, but its turtles were entered by hand."),
    }[proof]
    return Verification(
        headline, (*_summary(receipt, game), *_meaning(receipt, proof)), proof=proof
    )


def _require(holds: bool, field: str, value: object, allowed: str) -> None:
    if not holds:
        raise _FaultError(field, must_be(field, value, allowed))


def _rules(receipt: Receipt) -> Rules:
    try:
        return rules_from(receipt.rules, "rules")
    except UnknownKeyError as error:
        message = tr(
            "The receipt is from a newer version of Turtlebox: {key} is not known here.",
            key=error.key,
        )
        raise BadInputError(message) from None
    except BadInputError as error:
        raise _FaultError("rules", str(error)) from None


def _check_seal(receipt: Receipt) -> Proof:
    modes = tr('"{one}" or "{other}"', one=Mode.SEALED, other=Mode.MANUAL)
    _require(receipt.mode in tuple(Mode), "mode", receipt.mode, modes)
    if receipt.mode == Mode.MANUAL:
        if receipt.seal or receipt.seed:
            raise _FaultError("mode", tr("A manual order has no seal and no seed."))
        return Proof.MANUAL
    if receipt.seal is None:
        raise _FaultError("seal", tr('The mode is "sealed", but there is no seal.'))
    phrase, digits = receipt.phrase, tr("64 hexadecimal digits")
    _require(_is_digest(receipt.seal), "seal", receipt.seal, digits)
    typed = tr("text in quotes, of at most {most} characters", most=MAX_TEXT)
    _require(phrase is not None and _can_be_typed(phrase), "phrase", phrase, typed)
    if receipt.seed is None:
        return Proof.PENDING
    _require(_is_digest(receipt.seed), "seed", receipt.seed, digits)
    if (seal := seal_of(receipt.seed)) != receipt.seal.lower():
        raise _FaultError(
            "seal", tr("The seal is not the SHA-256 of the seed, which is {seal}.", seal=seal)
        )
    return Proof.DRAWS


def _is_digest(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-fA-F]{64}", text))


def _can_be_typed(phrase: str) -> bool:
    """Short enough in NFC, and without the lone surrogates that have no UTF-8."""
    return (
        len(phrase) <= 4 * MAX_TEXT
        and not any("\ud800" <= char <= "\udfff" for char in phrase)
        and len(drop_controls(phrase)) <= MAX_TEXT
    )


def _start(receipt: Receipt, rules: Rules) -> Game:
    limits = tr("a whole number from {least} to {most:,}", least=1, most=MAX_PACKS)
    _require(1 <= receipt.packs <= MAX_PACKS, "packs", receipt.packs, limits)
    wishes = [colour.id for colour in rules.table_colours]
    allowed = tr("null or one of {colours}", colours=", ".join(wishes))
    _require(receipt.lucky in (None, *wishes), "lucky", receipt.lucky, allowed)
    first, after = receipt.packs, 0
    for index, top_up in enumerate(receipt.top_ups):
        first -= top_up.packs
        if top_up.packs < 1 or first < 1 or not after <= top_up.after <= len(receipt.draws):
            raise _FaultError(
                f"top_ups[{index}]",
                tr("Top-ups come in order, among the draws, and add up to less than packs."),
            )
        after = top_up.after
    return Game.start(rules, receipt.lucky, first)


def _checked_draws(receipt: Receipt, game: Game, progress: Progress) -> Iterator[str]:
    ids = [colour.id for colour in game.rules.colours]
    for pack, claimed in enumerate(receipt.draws):
        progress(pack / len(receipt.draws))
        field = f"draws[{pack}]"
        if game.state.finished:
            raise _FaultError(
                field, tr("By packs, top_ups, lucky and rules, the order ended before this draw.")
            )
        if receipt.seed:
            drawn = draw(game.rules, receipt.seed, receipt.phrase or "", pack)
            if drawn != claimed:
                cause = tr(
                    "The receipt says {claimed}, but seed, phrase and rules give {found}.",
                    claimed=shown(claimed),
                    found=shown(drawn),
                )
                raise _FaultError(field, cause)
        elif claimed not in ids:
            _require(False, field, claimed, tr("a colour of the rules"))
        yield claimed


def _check_play(receipt: Receipt, game: Game, progress: Progress) -> None:
    claims = enumerate(map(asdict, receipt.awards))
    try:
        for event in game.play(_checked_draws(receipt, game, progress), receipt.top_ups):
            if isinstance(event, Award):
                index, claimed = next(claims, (len(receipt.awards), None))
                _compare(f"awards[{index}]", claimed, award_fields(event))
    except (BadInputError, NotNowError) as error:  # Each draw was checked before it was played.
        raise _FaultError("top_ups", str(error)) from None
    for index, claimed in claims:
        _compare(f"awards[{index}]", claimed, None)


def _check_totals(receipt: Receipt, game: Game) -> None:
    for key, found in total_fields(game.state, game.rules).items():
        _compare(key, getattr(receipt, key), found)


def _compare(field: str, claimed: Any, found: Any) -> None:
    if claimed == found:
        return
    if isinstance(claimed, dict) and isinstance(found, dict):
        for key in (*found, *claimed):
            _compare(f"{field}.{drop_controls(key[:40])}", claimed.get(key), found.get(key))
    if field == "table" and len(claimed) == len(found):
        for cell, pair in enumerate(zip(claimed, found, strict=True)):
            _compare(f"{field}[{cell}]", *pair)
    cause = tr(
        "The receipt says {claimed}, but packs, top_ups, lucky, rules and draws give {found}.",
        claimed=shown(claimed),
        found=shown(found),
    )
    raise _FaultError(field, cause)


def _check_secrecy(receipt: Receipt, proof: Proof) -> None:
    over = receipt.finished or receipt.void
    if proof is Proof.PENDING and over:
        raise _FaultError("seed", tr("A finished or void order must show its seed."))
    if proof is Proof.DRAWS and not over:
        raise _FaultError("void", tr("The seed is shown, but the order is not finished or void."))


def _summary(receipt: Receipt, game: Game) -> Iterator[str]:
    """What the buyer has to compare with what they saw, since no replay can."""
    yield from haul_lines(game.state, game.rules, void=receipt.void)
    yield from terms_lines(game.rules, receipt.lucky)
    if receipt.seal:
        yield tr("Seal: {seal}", seal=receipt.seal.lower())
    if receipt.seal and receipt.phrase:
        yield tr("Phrase: {phrase}", phrase=drop_controls(receipt.phrase))


def _meaning(receipt: Receipt, proof: Proof) -> Iterator[str]:
    yield ""
    if proof is Proof.DRAWS:
        yield tr(
            "The draws follow from the seed, phrase and rules, and the awards and totals from the "
            "draws. The streamer could not have chosen the result if the buyer first noted this "
            "seal and these rules, and then gave colour and phrase."
        )
    elif proof is Proof.PENDING:
        yield tr(
            "The awards and totals follow from the draws. The seed stays secret until the order "
            "is finished or voided: note the seal, and check a new receipt then."
        )
    else:
        yield tr(
            "The awards and totals follow from the turtles as entered. A receipt proves nothing "
            "about real bags."
        )
    if receipt.number is not None or receipt.buyer is not None:
        yield tr("The order's number and the buyer's name are not checked.")
