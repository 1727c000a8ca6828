"""What packs sell for, and what an order costs the seller. All money is in minor units."""

from collections.abc import Mapping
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
    """`postage` is for a parcel, and `fee` is the platform's share in hundredths of a percent.

    `colours` are by id, and one that is not among them costs `turtle`. `prizes` are by name.
    """

    turtle: Amount = 0
    postage: Amount = 0
    fee: Annotated[int, Meta(ge=0, lt=10_000)] = 0
    colours: dict[str, Amount] = {}
    prizes: dict[str, Amount] = {}

    def of_colour(self, id: str) -> int:
        return self.colours.get(id, self.turtle)

    def of_turtles(self, turtles: Mapping[str, int]) -> int:
        return sum(self.of_colour(id) * count for id, count in turtles.items())

    def of_prizes(self, prizes: Mapping[str, int]) -> int:
        return sum(self.prizes.get(name, 0) * count for name, count in prizes.items())

    def fee_on(self, takings: int) -> int:
        return _divide(takings * self.fee, 10_000)


def _divide(dividend: int, divisor: int) -> int:
    """Rounds halves up, with no float on the way."""
    return (2 * dividend + divisor) // (2 * divisor)
