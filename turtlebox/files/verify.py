"""Checks a receipt or a code by playing its order again."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import asdict

from turtlebox.common.disk import read_bytes
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import MAX_TEXT, drop_controls, tr
from turtlebox.files.decoding import decode_text, tidy_pasted
from turtlebox.files.order_code import OrderInputs, is_code, read_code
from turtlebox.files.receipt import (
    Receipt,
    award_fields,
    haul_lines,
    read_receipt,
    rules_lines,
    start_lines,
    too_large,
    total_fields,
)
from turtlebox.files.rule_keys import UnknownKeyError, must_be, rules_from, shown
from turtlebox.game.draws import draw, is_lucky_number, seal_of, spell_out
from turtlebox.game.events import Award
from turtlebox.game.order import Mode
from turtlebox.game.play import MAX_DRAWS, MAX_PACKS, Game, TopUpAt
from turtlebox.game.rules import Rules

MAX_BYTES = 64 << 20

_LONGER_THAN_CAPPED = 20_100  # The most packs, free packs and cap together.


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
    """Raises BadInputError if `data` is no receipt or code. `progress` may raise to cancel."""
    if len(data) > MAX_BYTES:
        raise too_large()
    text = tidy_pasted(decode_text(data))
    if is_code(text):
        return _replay_code(read_code(text), progress)
    try:
        return _check_receipt(read_receipt(text), progress)
    except _FaultError as fault:
        headline = tr("The receipt does not hold at {field}.", field=fault.field)
        return Verification(headline, (str(fault),), field=fault.field)


def _replay_code(inputs: OrderInputs, progress: Progress) -> Verification:
    """A code claims no result, so there is nothing to fail: the buyer compares what it gives."""
    try:
        game = Game.start(inputs.rules, inputs.wishes, inputs.packs, inputs.start)
        for _ in game.play(_sealed_draws(inputs, game, progress), inputs.top_ups):
            pass
    except (BadInputError, NotNowError) as error:
        raise BadInputError(tr("The code's order cannot be played. {cause}", cause=error)) from None
    details = (
        *haul_lines(game.state, game.rules, void=inputs.voided_after is not None),
        *_input_lines(game, inputs.start, inputs.top_ups, seal_of(inputs.seed), inputs.phrase),
        *_claim_lines(Proof.DRAWS, inputs.phrase),
    )
    headline = tr("The code is whole. Compare what it gives with what you saw.")
    return Verification(headline, details, proof=Proof.DRAWS)


def _sealed_draws(inputs: OrderInputs, game: Game, progress: Progress) -> Iterator[str]:
    for pack in count() if inputs.voided_after is None else range(inputs.voided_after):
        if game.state.finished and inputs.voided_after is None:
            return
        progress(pack / (game.state.bought + game.state.bonus))
        if pack == _LONGER_THAN_CAPPED:  # Refuses endless rules long before MAX_DRAWS.
            from turtlebox.odds.payback import check_ending

            check_ending(inputs.rules)
        if pack == MAX_DRAWS:
            raise BadInputError(tr("It does not end within {most:,} packs.", most=MAX_DRAWS))
        yield draw(inputs.rules, inputs.seed, inputs.phrase, pack)


def _check_receipt(receipt: Receipt, progress: Progress) -> Verification:
    rules = _rules(receipt)
    proof = _check_seal(receipt)
    game = _start(receipt, rules)
    _check_play(receipt, game, progress)
    for key, found in total_fields(game.state, rules).items():
        _compare(key, getattr(receipt, key), found)
    _check_secrecy(receipt, proof)
    headline = {
        Proof.DRAWS: tr("The receipt holds."),
        Proof.PENDING: tr("The receipt adds up so far, but its draws cannot be checked yet."),
        Proof.MANUAL: tr("The receipt adds up, but its turtles were entered by hand."),
    }[proof]
    details = [
        *haul_lines(game.state, rules, void=receipt.void),
        *_input_lines(game, receipt.start, receipt.top_ups, receipt.seal, receipt.phrase or ""),
        *_claim_lines(proof, receipt.phrase or ""),
    ]
    if receipt.number is not None or receipt.buyer is not None:
        details.append(tr("The order's number and the buyer's name are not checked."))
    return Verification(headline, tuple(details), proof=proof)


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
    ids = [colour.id for colour in rules.table_colours]
    allowed = tr("null or one of {colours}", colours=", ".join(ids))
    _require(receipt.lucky in (None, *ids), "lucky", receipt.lucky, allowed)
    for cell, turtle in enumerate(receipt.start):
        _require(turtle in (None, *ids), f"start[{cell}]", turtle, allowed)
    first, after = receipt.packs, 0
    for index, top_up in enumerate(receipt.top_ups):
        first -= top_up.packs
        if top_up.packs < 1 or first < 1 or not after <= top_up.after <= len(receipt.draws):
            raise _FaultError(
                f"top_ups[{index}]",
                tr("Top-ups come in order, among the draws, and add up to less than packs."),
            )
        after = top_up.after
    wishes = _wishes(receipt, rules)
    try:
        return Game.start(rules, wishes, first, receipt.start)
    except BadInputError as error:
        raise _FaultError("start", str(error)) from None


def _wishes(receipt: Receipt, rules: Rules) -> list[str]:
    wishes = receipt.wishes or ([receipt.lucky] if receipt.lucky else [])
    ids = {colour.id for colour in rules.table_colours}
    most = rules.deal_for(receipt.packs - sum(t.packs for t in receipt.top_ups if t.after)).wishes
    allowed = tr("up to {most} different colours of the rules, starting with lucky", most=most)
    holds = len(ids.intersection(wishes)) == len(wishes) <= most
    _require(holds and receipt.lucky == next(iter(wishes), None), "wishes", wishes, allowed)
    return wishes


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


# What the buyer is told: the inputs to compare, and what is and is not proved.


def _input_lines(
    game: Game,
    start: Sequence[str | None],
    top_ups: Sequence[TopUpAt],
    seal: str | None,
    phrase: str,
) -> Iterator[str]:
    """What the buyer has to compare with what they saw, since no replay can."""
    yield ""
    yield from rules_lines(game.rules, game.wishes)
    yield from start_lines(game.rules, start)
    yield tr("Packs bought: {packs}", packs=game.state.bought)
    for top_up in top_ups:
        yield "  " + tr(
            "{packs} of them as a top-up after pack {after}", packs=top_up.packs, after=top_up.after
        )
    if seal:
        yield tr("Seal: {seal}", seal=seal.lower())
    if seal and is_lucky_number(phrase):
        yield tr("Lucky number: {number}", number=phrase)
    elif seal and phrase:
        yield tr("Phrase: {phrase}", phrase=spell_out(phrase))


def _claim_lines(proof: Proof, phrase: str) -> Iterator[str]:
    yield ""
    if proof is Proof.MANUAL:
        yield tr(
            "The awards and totals follow from the turtles as entered. A receipt proves nothing "
            "about real bags."
        )
        return
    if proof is Proof.PENDING:
        yield tr(
            "The awards and totals follow from the draws. The seed stays secret until the order "
            "is finished or voided: note the seal, and check a new receipt then."
        )
    else:
        yield tr(
            "The result follows from the seed and the inputs above. That ties it to an order only "
            "if the buyer first noted this seal and these rules, then gave wishes and lucky "
            "number, and finds all of them here, with the same packs, top-ups and starting turtles."
        )
    yield _phrase_warning(phrase)
    yield tr(
        "Still open: the streamer can learn a seed from the ledger or a restored backup, and void "
        "a good order or time a top-up. Two seeds whose seals share the 24 digits on stage cost "
        "about 2^48 hashes; all 64 digits rule that out."
    )


def _phrase_warning(phrase: str) -> str:
    if is_lucky_number(phrase):
        return tr("A lucky number that is easy to guess protects less.")
    if not phrase:
        return tr(
            "No lucky number was given. That protects less: the result could be known before the "
            "seal was shown."
        )
    if spell_out(phrase) != phrase:
        return tr(
            "The phrase has characters that cannot be seen, so it proves less: the streamer could "
            "have added them to choose the result."
        )
    return tr(
        "The phrase is not plain digits, so it proves less: the streamer could have chosen among "
        "look-alike characters. If it is easy to guess, it protects less too."
    )
