"""Deals and prizes in viewers' words, the same on the stage, in help and on receipts."""

from collections.abc import Callable
from itertools import zip_longest

from msgspec.structs import replace

from turtlebox.common.formatting import turtles_text
from turtlebox.common.text import tr, tr_count
from turtlebox.game.rules import NO_DEAL, Deal, Prize, Rules

# Words a number of turtles. The stage passes its own, since the goods may be ducks.
CountText = Callable[[int], str]


def terms_lines(rules: Rules, turtles: CountText = turtles_text) -> list[str]:
    """A line for each deal and prize in force."""
    deals = [sizes + terms for sizes, terms in deal_texts(rules, turtles)]
    return deals + prize_texts(rules, turtles)


def deal_texts(rules: Rules, turtles: CountText) -> list[tuple[str, str]]:
    """From small to large: the sizes that a deal is for, as a heading, and its terms."""
    deals = sorted(rules.deals, key=lambda deal: deal.packs)
    changes = [
        deal
        for smaller, deal in zip([NO_DEAL, *deals], deals, strict=False)
        if replace(smaller, packs=deal.packs) != deal or deal.maximum is not None
    ]
    return [
        (_sizes_text(deal.packs, larger), " · ".join(perks))
        for deal, larger in zip_longest(changes, changes[1:])
        if (perks := _perks(deal, larger, turtles))
    ]


def prize_texts(rules: Rules, turtles: CountText) -> list[str]:
    """Without the prizes for an award that the rules do not have."""
    possible = (prize for prize in rules.prizes if prize.award in (None, *rules.award_kinds))
    return [_prize_text(prize, turtles) for prize in possible]


def _sizes_text(first: int, larger: Deal | None) -> str:
    if larger is None:
        return tr_count("From {n:,} pack: ", "From {n:,} packs: ", first)
    if larger.packs == first + 1:
        return tr_count("{n:,} pack: ", "{n:,} packs: ", first)
    return tr("{first:,}–{last:,} packs: ", first=first, last=larger.packs - 1)


def _perks(deal: Deal, larger: Deal | None, turtles: CountText) -> list[str]:
    """A few words for each term that is not the default. The cap is one of them."""
    perks = []
    if deal.free_packs:
        perks.append(tr_count("{n} free pack", "{n} free packs", deal.free_packs))
    if deal.wishes > 1:
        perks.append(tr("{n} wishes", n=deal.wishes))
    if deal.minimum:
        perks.append(tr("at least {turtles}", turtles=turtles(deal.minimum)))
    if deal.maximum is not None:
        most = turtles(deal.maximum)
        if larger and larger.packs == deal.packs + 1:
            perks.append(tr("at most {turtles}", turtles=most))
        else:
            perks.append(
                tr("at most {turtles} (+1 for each pack over {n:,})", turtles=most, n=deal.packs)
            )
    if deal.max_bonus is not None:
        # Not as turtles: the packs that reach the minimum are outside this cap.
        perks.append(
            tr_count(
                "awards pay at most {n:,} pack", "awards pay at most {n:,} packs", deal.max_bonus
            )
        )
    return perks


def _prize_text(prize: Prize, turtles: CountText) -> str:
    if prize.award:
        return tr("{award} wins {prize}", award=prize.award.label, prize=prize.name)
    return tr(
        "Opening {turtles} wins {prize}", turtles=turtles(prize.turtles or 0), prize=prize.name
    )
