"""What packs sell for, and what an order costs the seller. All money is in minor units."""

from typing import Annotated

from msgspec import Meta, Struct

from turtlebox.common.money import MAX_AMOUNT
from turtlebox.game.play import MAX_PACKS

Amount = Annotated[int, Meta(ge=0, le=MAX_AMOUNT)]


class Tier(Struct, frozen=True):
    packs: Annotated[int, Meta(ge=1, le=MAX_PACKS)]
    price: Amount


class PriceList(Struct, frozen=True):
    currency: Annotated[str, Meta(pattern="^[A-Z]{3}$")] = "CNY"
    tiers: Annotated[tuple[Tier, ...], Meta(min_length=1)] = (
        Tier(1, 200),
        Tier(5, 995),
        Tier(10, 1990),
        Tier(20, 3790),
    )

    def price(self, packs: int) -> int:
        """At the rate of the largest tier that `packs` reaches, else of the smallest."""
        tiers = sorted(self.tiers, key=lambda tier: tier.packs)
        tier = next((tier for tier in reversed(tiers) if tier.packs <= packs), tiers[0])
        return _divide(tier.price * packs, tier.packs)


class Costs(Struct, frozen=True):
    """Per turtle, per order, and the platform's share in hundredths of a percent."""

    turtle: Amount = 0
    postage: Amount = 0
    fee: Annotated[int, Meta(ge=0, lt=10_000)] = 0

    def of(self, *, takings: int, turtles: int, orders: int = 1) -> int:
        """What it costs to take `takings` and send `turtles` for so many orders."""
        return turtles * self.turtle + orders * self.postage + _divide(takings * self.fee, 10_000)


def _divide(dividend: int, divisor: int) -> int:
    """Rounds halves up, with no float on the way."""
    return (2 * dividend + divisor) // (2 * divisor)
