"""Turns a chance that was typed as a percentage into the whole weights that rules have."""

import math
from collections.abc import Collection, Sequence
from fractions import Fraction

from turtlebox.files.rule_keys import MAX_WEIGHT


def weights_with_chance(
    weights: Sequence[int], place: int, chance: Fraction, kept: Collection[int]
) -> list[int]:
    """Weights that give `place` this chance, exactly if weights within the limit can.

    The places in `kept` keep their chances if there is room. The others share the rest in
    their present proportions.
    """
    shares = [Fraction(weight, sum(weights)) for weight in weights]
    others = set(range(len(weights))) - {place}
    rest = 1 - chance - sum(shares[each] for each in others & set(kept))
    giving = others - set(kept)
    if rest <= 0 or not giving:
        rest, giving = 1 - chance, others
    scale = rest / sum(shares[each] for each in giving)
    shares = [share * scale if each in giving else share for each, share in enumerate(shares)]
    shares[place] = chance
    exact = Fraction(math.lcm(*(share.denominator for share in shares)))
    total = min(exact, MAX_WEIGHT / max(shares))
    return [max(1, round(share * total)) for share in shares]
