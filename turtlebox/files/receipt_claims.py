"""What `verify` tells the buyer: the inputs to compare, and what is and is not proved."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from turtlebox.common.text import tr
from turtlebox.files.receipt import rules_lines, start_lines
from turtlebox.game.draws import is_lucky_number, spell_out
from turtlebox.game.play import Game, TopUpAt


class Proof(StrEnum):
    """How much a receipt that holds can show."""

    DRAWS = "draws"  # The draws follow from the seed, and the rest from the draws.
    PENDING = "pending"  # The seed is still secret.
    MANUAL = "manual"  # The turtles were entered by hand.


def input_lines(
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


def claim_lines(proof: Proof, phrase: str) -> Iterator[str]:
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
