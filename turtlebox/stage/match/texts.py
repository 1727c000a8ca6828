"""What the stage says about rules and orders."""

from math import floor

from turtlebox.common.formatting import packs_text
from turtlebox.common.text import tr
from turtlebox.control.scene import OrderView
from turtlebox.game.rules import Rules
from turtlebox.stage.settings import StageSettings


def title(settings: StageSettings) -> str:
    return settings.title or tr("Turtle Match")


def extra_packs(count: int) -> str:
    return tr("+1 pack") if count == 1 else tr("+{n} packs", n=count)


def order_line(order: OrderView) -> str:
    return f"#{order.number}  {packs_text(order.state.bought)}"


def percent(share: float) -> str:
    """Three figures, so that a rare turtle is not rounded to nothing or a common one to all."""
    return f"{100 * share:.{3 if share < 0.999 else 6}g}%"


def odds(rules: Rules) -> str:
    """Every colour's chance in one line."""
    chances = sorted({rules.chance(colour) for colour in rules.table_colours})
    span = percent(chances[0]) + (f"–{percent(chances[-1])}" if len(chances) > 1 else "")
    if hidden := sum(rules.chance(colour) for colour in rules.colours if colour.hidden):
        return tr("Each colour {chance}, hidden {rare}", chance=span, rare=percent(hidden))
    return tr("Each colour {chance}", chance=span)


def luck(order: OrderView) -> str:
    if order.luck is None:
        return ""
    return tr(
        "More than {share}% of {packs}-pack orders (simulated)",
        share=floor(round(100 * order.luck, 6)),
        packs=order.state.bought,
    )


def seal_lines(seal: str, lines: int) -> list[str]:
    """The whole seal, in groups of eight."""
    groups = [seal[start : start + 8] for start in range(0, len(seal), 8)]
    each = len(groups) // lines
    return [" ".join(groups[start : start + each]) for start in range(0, len(groups), each)]
