"""What the stage says about rules and orders."""

import re
from collections.abc import Iterator
from functools import lru_cache
from math import floor

from PySide6.QtCore import QTextBoundaryFinder

from turtlebox.common.formatting import chance_text, joined, packs_text
from turtlebox.common.text import tr
from turtlebox.control.scene import Haul, OrderView, Scene, Tally, wait_text
from turtlebox.control.scene_builder import split_text
from turtlebox.game.awards import AwardKind
from turtlebox.game.deal_texts import deal_texts, prize_texts, terms_lines
from turtlebox.game.events import GameState
from turtlebox.game.rules import Rules
from turtlebox.stage.graphics.seal import DIGITS
from turtlebox.stage.graphics.text import text_width
from turtlebox.stage.settings import StageSettings


@lru_cache(maxsize=256)
def wrap(text: str, size: float, width: float) -> tuple[str, ...]:
    """`text` in lines that fit `width`, unless one word is wider. A list breaks between items."""
    lines = [""]
    for item in re.split("(?<= · )", text.replace("\n", " ")):
        fits = text_width(item.rstrip(" ·"), size) <= width
        for word in [item] if fits else split_text(item, QTextBoundaryFinder.BoundaryType.Line):
            if lines[-1] and text_width(lines[-1] + word.rstrip(" ·"), size) > width:
                lines.append("")
            lines[-1] += word
    return tuple(line.strip(" ·") for line in lines if line.strip(" ·"))


def title(settings: StageSettings) -> str:
    return settings.title or settings.own_goods(tr("Turtle Match"))


# Rules


def extra_packs(count: int) -> str:
    return tr("+1 pack") if count == 1 else tr("+{n} packs", n=count)


def odds(rules: Rules) -> str:
    """Every colour's chance in one line."""
    total = rules.total_weight
    chances = sorted({colour.weight / total for colour in rules.table_colours})
    span = chance_text(chances[0]) + (f"–{chance_text(chances[-1])}" if len(chances) > 1 else "")
    if hidden := sum(colour.weight for colour in rules.colours if colour.hidden):
        rare = chance_text(hidden / total)
        return tr("Each colour {chance}, hidden {rare}", chance=span, rare=rare)
    return tr("Each colour {chance}", chance=span)


def rewards(rules: Rules, width: float) -> list[str]:
    """Each line has a heading, or it could be taken for an award that has just been won."""
    paid = joined(*(f"{kind.label} +{packs}" for kind, packs in rules.payouts.items()))
    return _headed_lines(tr("Rewards: {list}", list=""), paid, width)


def term_pages(settings: StageSettings, rules: Rules, width: float) -> list[str]:
    """`terms` for the strip, where each line is seen alone and so must name its sizes."""
    count = settings.turtles
    deals = (_headed_lines(sizes, terms, width) for sizes, terms in deal_texts(rules, count))
    return [*(line for lines in deals for line in lines), *prize_texts(rules, count)]


def _headed_lines(heading: str, text: str, width: float) -> list[str]:
    return [heading + line for line in wrap(text, 36, width - text_width(heading, 36))]


def terms(settings: StageSettings, rules: Rules) -> list[str]:
    """A line for each deal, cap and prize in force."""
    return terms_lines(rules, settings.turtles)


# Orders


def order_line(settings: StageSettings, order: OrderView) -> str:
    packs, free = packs_text(order.state.bought), tr("Free game") if order.free_game else ""
    capped = tr("Cap reached") if order.state.capped else ""
    total = "" if order.earlier_turtles is None else tr("{n} in all", n=in_all(order))
    return joined(f"#{order.number}", packs, free, capped, settings.own_goods(total))


def wishes(order: OrderView) -> str:
    names = " ".join(order.rules.colour(wish).label for wish in order.wishes)
    return f"{tr('Wish')} {names}" if names else tr("No wish")


def seal_digits(seal: str) -> str:
    """The digits that the wax seal's picture follows from."""
    return " ".join(seal[start : start + 4] for start in range(0, DIGITS, 4))


def awards(settings: StageSettings, rules: Rules, state: GameState) -> str:
    """Each award with its packs, less what a cap held back. They add up to the bonus."""
    packs = _full_rewards(rules, state)
    terms = [
        f"{kind.label}{f' ×{times}' if times > 1 else ''} +{packs[kind]}"
        for kind in AwardKind
        if (times := state.awards.get(kind))
    ]
    if held_back := sum(packs.values()) - state.bonus:
        terms.append(tr("Capped −{packs}", packs=held_back))
    elif state.capped:
        terms.append(tr("Cap reached"))
    return settings.own_goods(joined(*terms))


def _full_rewards(rules: Rules, state: GameState) -> dict[AwardKind, int]:
    """What each kind of award would have paid without a cap."""
    packs = {kind: state.awards.get(kind, 0) * reward for kind, reward in rules.payouts.items()}
    hidden = (colour for colour in rules.colours if colour.hidden)
    packs[AwardKind.HIDDEN] = sum(state.turtles.get(each.id, 0) * each.bonus for each in hidden)
    packs[AwardKind.FREE] = state.deal.free_packs if state.deal else 0
    packs[AwardKind.MINIMUM] = state.bonus - state.won - packs[AwardKind.FREE]
    return packs


def in_all(order: OrderView) -> int:
    """The turtles of an order and of those that it continues."""
    return (order.earlier_turtles or 0) + order.state.opened


def bought(order: OrderView, packs: int) -> str:
    if order.free_game:
        return tr("{n} free", n=packs)
    return tr("{n} on the house", n=packs) if order.on_the_house else tr("{n} bought", n=packs)


def sums(order: OrderView) -> str:
    return f"{bought(order, order.state.bought)} + {tr('{n} bonus', n=order.state.bonus)}"


def prizes(order: OrderView) -> str:
    won = joined(*(f"{name} ×{count}" for name, count in order.state.prizes.items()))
    return won and tr("Prizes: {prizes}", prizes=won)


def whole_percent(share: float) -> int:
    """Rounded down, so that it claims no more than is true."""
    return floor(round(100 * share, 6))


def luck(order: OrderView) -> str:
    if order.luck is None:
        return ""
    return tr(
        "More than {share}% of {packs}-pack orders (simulated)",
        share=whole_percent(order.luck),
        packs=order.state.bought,
    )


def haul(settings: StageSettings, haul: Haul) -> str:
    return settings.own_goods(tr("{turtles} from {packs}", packs=haul.packs, turtles=haul.turtles))


def record(settings: StageSettings, scene: Scene, order: OrderView) -> str:
    if order.record:
        return tr("The luckiest haul of this stream so far!")
    if scene.luckiest and (best := scene.luckiest[0]).number != order.number:
        # Without a wish, a smaller haul can be the luckier one.
        figures = joined(haul(settings, best), "" if best.wished else tr("No wish"))
        return tr("Stream record: {haul}, {name}", name=best.buyer, haul=figures)
    return ""


# The stream and its viewers


def queue(scene: Scene) -> str:
    # Capped, so that a rush of orders does not redraw the queue for every frame.
    count = scene.waiting if scene.waiting < 100 else "99+"
    return joined(
        tr("{n} in the queue", n=count), wait_text(scene.wait) if scene.waiting < 100 else ""
    )


def voided(scene: Scene) -> str:
    return tr("Orders voided in this stream: {n}", n=scene.voided) if scene.voided else ""


def audience(scene: Scene) -> Iterator[str]:
    """How chat is taking part, or can."""
    current, upcoming = scene.audience.current, scene.audience.upcoming
    if current and scene.order:
        yield tr("Guesses: {tally}", tally=_tally(current))
    if upcoming:
        yield tr("Guess the next: {tally}", tally=_tally(upcoming))
    if invitation := free_games(scene):
        yield invitation


def _tally(tally: Tally) -> str:
    over, under = tally.words
    median = "" if tally.median is None else tr("median {n}", n=tally.median)
    return joined(f"{over} {tally.over} : {tally.under} {under}", median)


def right_guessers(scene: Scene) -> str:
    tally = scene.audience.current
    if scene.replay or not (tally and tally.right):
        return ""
    return tr("{n} guessed right: {names}", n=tally.right_count, names=joined(*tally.right))


def free_games(scene: Scene) -> str:
    word = scene.audience.join_word
    return word and tr("Type {word} in chat for a free game", word=word)
