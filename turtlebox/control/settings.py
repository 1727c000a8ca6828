"""The settings for selling and playing."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from turtlebox.common.language import Language
from turtlebox.common.settings import Section
from turtlebox.game.prices import Costs, PriceList
from turtlebox.game.rules import CLASSIC, Rules


class SalesSettings(Section, frozen=True):
    """What is sold, and on what terms. `notice` None means the default, in each language."""

    key: ClassVar[str] = "house"
    vital: ClassVar[tuple[str, ...]] = ("rules", "prices")

    rules: Rules = CLASSIC
    prices: PriceList = PriceList()
    costs: Costs = Costs()
    spending_cap: Annotated[int, Meta(gt=0)] | None = None
    notice: str | None = None


class Preferences(Section, frozen=True):
    """The operator's preferences. `language` None follows the system."""

    key: ClassVar[str] = "habits"

    language: Language | None = None
    speed: Annotated[float, Meta(ge=0.5, le=8)] = 1.0
    real_bags: bool = False
    pause_between_buyers: Annotated[float, Meta(ge=0, le=600)] = 5.0
    mask_names: bool = False
    hide_money: bool = False


class CameraSettings(Section, frozen=True):
    """`name` is that of the source in OBS, the screen or the device, and "" takes the first.

    `region` is the part of the screen, as x, y, width and height.
    """

    key: ClassVar[str] = "camera"

    source: Literal["off", "obs", "screen", "device"] = "off"
    name: str = ""
    region: tuple[int, int, int, int] | None = None
