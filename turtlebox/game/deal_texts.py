"""Deals and prizes in viewers' words, the same on the stage, in help and on receipts."""

from collections.abc import Callable

from msgspec.structs import replace

from turtlebox.common.formatting import turtles_text
from turtlebox.common.text import tr, tr_count
from turtlebox.game.rules import NO_DEAL, Deal, Prize, Rules

# Words a number of turtles. The stage passes its own, since the goods may be ducks.
CountText = Callable[[int], str]


def terms_lines(rules: Rules, turtles: CountText = turtles_text) -> list[str]:
    """A line for each deal and prize in force."""
    return [
        *(deal_text(deal, turtles) for deal in deals_in_force(rules)),
        *(prize_text(prize, turtles) for prize in prizes_in_force(rules)),
    ]


def deals_in_force(rules: Rules) -> list[Deal]:
    """From small to large, without those that only repeat the terms of the size below."""
    deals = sorted(rules.deals, key=lambda deal: deal.packs)
    return [
        deal
        for smaller, deal in zip([NO_DEAL, *deals], deals, strict=False)
        if replace(smaller, packs=deal.packs) != deal
    ]


def prizes_in_force(rules: Rules) -> list[Prize]:
    """Without those for an award that the rules do not have."""
    return [prize for prize in rules.prizes if prize.award in (None, *rules.award_kinds)]


def deal_text(deal: Deal, turtles: CountText = turtles_text) -> str:
    terms = " · ".join(deal_perks(deal, turtles)) or tr("no deal")
    return tr_count(
        "From {n:,} pack: {terms}", "From {n:,} packs: {terms}", deal.packs, terms=terms
    )


def deal_perks(deal: Deal, turtles: CountText = turtles_text) -> list[str]:
    """A few words for each term that is not the default. The cap is one of them."""
    perks = []
    if deal.free:
        perks.append(tr_count("{n} free pack", "{n} free packs", deal.free))
    if deal.wishes > 1:
        perks.append(tr("{n} wishes", n=deal.wishes))
    if deal.minimum:
        perks.append(tr("at least {turtles}", turtles=turtles(deal.minimum)))
    if deal.max_bonus is not None:
        perks.append(tr_count("at most {n:,} pack won", "at most {n:,} packs won", deal.max_bonus))
    return perks


def prize_text(prize: Prize, turtles: CountText = turtles_text) -> str:
    if prize.award:
        return tr("{award} wins {prize}", award=prize.award.label, prize=prize.name)
    return tr(
        "Opening {turtles} wins {prize}", turtles=turtles(prize.turtles or 0), prize=prize.name
    )
