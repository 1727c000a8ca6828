"""Which typed orders a shop row may be, and whether one of them is its single fit.

A wrong pair sends goods to a stranger, so a fit is single only if neither the row nor the order
has another that is as good. docs/reference/matching.md has the rules in words.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import cache
from itertools import compress, filterfalse

import numpy as np
from numpy.typing import NDArray

from turtlebox.common.text import fold
from turtlebox.files.orders.lines import Line, Reason
from turtlebox.files.orders.matching import SAME_NIGHT, Fit, Match, Who, run_from
from turtlebox.game.order import Status
from turtlebox.ledger.buyers import is_anonymous
from turtlebox.ledger.payments import Part
from turtlebox.ledger.refs import is_whole_ref, typed_digits

Mask = NDArray[np.bool_]

MAX_FITS = 8  # The likeliest that are offered for one row.
_NEAR = (-120, 300)  # Seconds from paying to being typed. She sometimes types first.
_CLOCKS_APART = timedelta(seconds=30)
_SHOP_REF = 8  # A shorter ref may be a list's own numbering.
_LONGEST_RUN = 4  # Purchases of one buyer that one row can pay for.


def match(lines: Sequence[Line], parts: Sequence[Part]) -> list[Match]:
    """A match for each line. A row that is refunded or shipped takes only what the others leave."""
    is_past = [line.state in (Reason.REFUNDED, Reason.CLOSED, Reason.SHIPPED) for line in lines]
    paid = _match([line for line, past in zip(lines, is_past, strict=True) if not past], parts)
    left = _without(parts, (each.fits[0] for each in paid if each.single))
    left = [
        part for part in left if not part.order.refunded and part.order.status is not Status.VOID
    ]
    past = _match([line for line, past in zip(lines, is_past, strict=True) if past], left)
    # Unless its ref says so, it is not beyond doubt an order that a paid row may be.
    contested = {fit.number for each in paid for fit in each.fits}
    past = [
        each._replace(single=False)
        if each.single and each.fits[0].who < Who.SAME_REF and each.fits[0].number in contested
        else each
        for each in past
    ]
    matches = iter(paid), iter(past)
    return [next(matches[each]) for each in is_past]


def _match(lines: Sequence[Line], parts: Sequence[Part]) -> list[Match]:
    if not (lines and parts):
        return [Match()] * len(lines)
    matcher = _Matcher(parts)
    matches = matcher.match(lines)
    # An order that is beyond doubt one row's, by ref or name, is no longer any other's.
    settled = [each.single and each.fits[0].who >= Who.SAME_NAME for each in matches]
    if not any(settled):
        return matches
    left = _without(parts, (each.fits[0] for each in compress(matches, settled)))
    open_at = [at for at, each in enumerate(matches) if each.fits and not settled[at]]
    again = _Matcher(left).match([lines[at] for at in open_at]) if left else []
    for place, at in enumerate(open_at):
        matches[at] = again[place] if again else Match()
    return matches


def _without(parts: Sequence[Part], fits: Iterable[Fit]) -> list[Part]:
    taken = {(part.order.number, part.part) for fit in fits for part in fit.parts}
    return [part for part in parts if (part.order.number, part.part) not in taken]


class _Matcher:
    """Compares a row with all parts at once, as arrays, since there may be thousands of each."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts
        orders = [part.order for part in parts]
        self._names = np.array([_name(order.buyer) for order in orders])
        self._has_name = self._names != ""
        refs = [_typed_ref(part) for part in parts]
        self._refs = np.array(refs)
        self._whole = np.array([is_whole_ref(ref) for ref in refs])
        self._has_ref = self._refs != ""
        # A list or a bot may number its orders in its own way, which rules no shop order out.
        self._rules_out = self._has_ref & np.array(
            [
                len(ref) >= _SHOP_REF or (ref.isdecimal() and not order.source)
                for ref, order in zip(refs, orders, strict=True)
            ]
        )
        self._listed = np.array([order.source.startswith(("list:", "row:")) for order in orders])
        self._packs = np.array([part.packs for part in parts])
        self._amounts = np.array([part.amount for part in parts])
        self._times = np.array([part.at.timestamp() for part in parts])
        self._stands = np.array([order.status is not Status.VOID for order in orders])
        self._has_wish = np.array([bool(order.wishes) for order in orders])
        self._runs = _runs(parts)
        self._known_as = defaultdict[str, list[int]](list)
        for at, part in enumerate(parts):
            for name in filterfalse(is_anonymous, part.known_as):
                self._known_as[name].append(at)
        self._adds_up = cache(self._runs_of_size)
        self._wish_differs = cache(self._other_wishes)
        self._who_by_name = cache(self._compare_names)

    def match(self, lines: Sequence[Line]) -> list[Match]:
        best = np.zeros(len(self._parts), dtype=np.int64)  # Each part's best rank with any row,
        rivals = np.zeros(len(self._parts), dtype=np.int64)  # and how many rows have it.
        found = []
        for line in lines:
            ranks, who, near = self._ranks(line)
            rivals = np.where(ranks > best, 1, rivals + (ranks == best))
            best = np.maximum(best, ranks)
            top = self._likeliest(line, ranks, who)
            fits = tuple(
                Fit(run_from(self._runs[at], line.packs), Who(who[at]), bool(near[at]))
                for at in top
            )
            found.append((fits, top, [int(ranks[at]) for at in top[:2]]))
        return [
            Match(
                fits,
                single=bool(fits)
                and ranks[1:] != ranks[:1]
                and (best[top[0]], rivals[top[0]]) == (ranks[0], 1)
                and _is_enough(line, fits[0]),
            )
            for line, (fits, top, ranks) in zip(lines, found, strict=True)
        ]

    def _ranks(self, line: Line) -> tuple[NDArray[np.int64], NDArray[np.int64], Mask]:
        """How well each part fits: 0 for not at all, and equal numbers for equal fits."""
        who = self._who(line)
        named = who >= Who.SAME_NAME
        same_packs = self._packs == line.packs
        adds_up = self._adds_up(line.packs)
        same_wish = ~self._wish_differs(line.wishes)
        later = self._times - (line.paid_at.timestamp() if line.paid_at else math.nan)
        near = (later >= _NEAR[0]) & (later <= _NEAR[1])
        other_night = np.abs(later) > SAME_NIGHT.total_seconds()
        possible = (same_packs | adds_up) & same_wish & self._stands
        possible &= ~(other_night | self._rules_out)
        if not line.source.startswith("shop:"):  # Her own sheet may have the shop's refs too.
            is_shops = len(line.ref) >= _SHOP_REF
            named &= ~self._listed & ((who == Who.SAME_REF) | is_shops)
            possible &= ~self._listed & is_shops
        if line.state:  # The shop's old orders are shipped, under the names of tonight's buyers.
            named &= (who == Who.SAME_REF) | ~other_night
        named &= (who == Who.SAME_REF) | ~(self._rules_out & self._whole)
        # Amount and wish tell one buyer's orders apart, but a stranger may have the same.
        signs = (
            self._stands,
            same_packs,
            adds_up,
            same_wish,
            near,
            named & (self._amounts == line.amount),
        )
        ranks = who + 1
        for sign in signs:
            ranks = ranks * 2 + sign
        return ranks * (named | possible), who, near

    def _who(self, line: Line) -> NDArray[np.int64]:
        ref = fold(line.ref)
        same_ref = self._has_ref & np.where(
            self._whole, self._refs == ref, np.strings.endswith(ref, self._refs)
        )
        if line.main_ref and line.main_ref != line.ref:  # Buyers see this one.
            same_ref |= self._has_ref & np.strings.endswith(fold(line.main_ref), self._refs)
        who = self._who_by_name(line.buyer).copy()
        who[self._known_as.get(line.account or line.buyer, [])] = Who.SAME_BUYER
        who[same_ref] = Who.SAME_REF
        return who

    def _compare_names(self, buyer: str) -> NDArray[np.int64]:
        names, name = self._names, _name(buyer)
        start, star, _ = fold(buyer).partition("*")
        if star:
            end = fold(buyer).rpartition("*")[2]
            similar = np.strings.startswith(names, start) & np.strings.endswith(names, end)
            similar &= bool(start or end)
        elif len(name) > 1:
            similar = np.strings.find(names, name) >= 0
            similar |= (np.strings.find(name, names) >= 0) & (np.strings.str_len(names) > 1)
        else:
            similar = np.zeros(len(names), dtype=bool)
        who = np.where(names == name, Who.SAME_NAME, similar * Who.SIMILAR_NAME)
        return np.where(self._has_name, who, Who.UNKNOWN)

    def _runs_of_size(self, packs: int | None) -> Mask:
        runs = (run_from(run, packs) for run in self._runs)
        return np.array([sum(part.packs for part in run) == packs for run in runs])

    def _other_wishes(self, wishes: tuple[str, ...]) -> Mask:
        typed = (part.order.wishes for part in self._parts)
        return np.array([bool(wishes and each) and set(wishes).isdisjoint(each) for each in typed])

    def _likeliest(self, line: Line, ranks: NDArray[np.int64], who: NDArray[np.int64]) -> list[int]:
        fits = np.flatnonzero(ranks)
        if (named := fits[who[fits] >= Who.SAME_NAME]).size:
            fits = named
        apart = np.abs(self._times[fits] - line.paid_at.timestamp()) if line.paid_at else fits
        no_wish = ~self._has_wish[fits] & bool(line.wishes)
        return [int(at) for at in fits[np.lexsort((apart, no_wish, -ranks[fits]))[:MAX_FITS]]]


def _is_enough(line: Line, fit: Fit) -> bool:
    """Whether a fit that has no rival can be accepted without a look."""
    order = fit.parts[0].order
    if fit.packs != line.packs or order.status is Status.VOID:
        return False
    accounts = [each for each in fit.parts[0].known_as if each.startswith("Account:")]
    if line.account and accounts and fit.who < Who.SAME_BUYER:  # It may be a namesake's row.
        return False
    if fit.who >= Who.SAME_NAME:
        return True
    same_wish = bool(line.wishes) and line.wishes == order.wishes
    by_other_signs = same_wish or fit.who is Who.SIMILAR_NAME
    if line.paid_at:  # Whoever pays after an order is called out may be copying it.
        paid_first = line.paid_at <= fit.parts[0].at + _CLOCKS_APART
        by_other_signs = fit.near and (paid_first or fit.who is Who.SIMILAR_NAME)
    return len(fit.parts) == 1 and fit.amount == line.amount and by_other_signs


def _name(buyer: str) -> str:
    """The letters and digits of a name, or "" if many buyers go by it."""
    return "" if is_anonymous(buyer) else "".join(filter(str.isalnum, fold(buyer))) or fold(buyer)


def _typed_ref(part: Part) -> str:
    """A ref, or the end of one that she typed as the ref or in place of a name."""
    order = part.order
    if part.part:  # The ref is the purchase's. A top-up is paid by another shop order.
        return ""
    return typed_digits(order.ref or order.buyer) or fold(order.ref)


def _runs(parts: Sequence[Part]) -> list[list[Part]]:
    """Each part, followed by the next ones of its buyer."""
    later = defaultdict[object, list[Part]](list)
    runs = []
    for part in reversed(parts):
        own = later[part.order.buyer_id]
        runs.append([part, *own[: _LONGEST_RUN - 1]])
        if part.order.status is not Status.VOID:
            own.insert(0, part)
    return runs[::-1]
