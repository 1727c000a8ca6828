"""The JSON that outside programs read. docs/http.md promises these keys for good: only add."""

from typing import Any

from turtlebox.common.language import current_language
from turtlebox.control.auto_play import Pace
from turtlebox.control.scene import Moment, OrderView, Scene, Transition
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.game.events import GameState
from turtlebox.game.grid import EMPTY_TABLE
from turtlebox.game.rules import Rules

FORMAT = 1

Json = dict[str, Any]


def state_of(scene: Scene, pace: Pace) -> Json:
    order, rules = scene.order, _rules_of(scene)
    return {
        "format": FORMAT,
        "language": current_language(),
        "replay": scene.replay,
        "settled": scene.settled,
        "pace": pace,
        "order": _order(order) if order else None,
        "table": order.state.table if order else EMPTY_TABLE,
        "queue": scene.queue,
        "waiting": scene.waiting,
        "best": scene.best,
        "rewards": rules.rewards,
        "colours": [
            {
                "id": colour.id,
                "name": colour.label,
                "hex": colour.hex,
                "hidden": colour.hidden,
                "chance": rules.chance(colour),
            }
            for colour in rules.colours
        ],
        "notice": scene.notice,
    }


def palette_of(scene: Scene) -> dict[str, Colour]:
    """Every colour that the scene may name. A waiting order can be under other rules."""
    colours = (*TEN_COLOURS, *scene.rules.colours, *_rules_of(scene).colours)
    return {colour.id: colour for colour in colours}


def event_of(transition: Transition, order: OrderView) -> tuple[str, Json] | None:
    """A transition's event name and keys. A bag that is still tearing has none."""
    keys: Json = {"number": order.number, "buyer": order.buyer, **_counts(transition.after)}
    match transition.moment:
        case Moment.TEAR:
            return None
        case Moment.ENTER:
            return "entered", keys | {"lucky": order.lucky, "packs": transition.after.bought}
        case Moment.LAND:
            cell = transition.cells[0] if transition.cells else None
            return "opened", keys | {"colour": transition.colours[0], "cell": cell}
        case Moment.TOP_UP:
            return "topped_up", keys | {"packs": transition.packs}
        case Moment.UNDO:
            return "undone", keys | {"colour": transition.colours[0]}
        case Moment.FINISH:
            return "finished", keys | {"turtles": dict(transition.after.turtles)}
    award = {
        "kind": transition.moment,
        "packs": transition.packs,
        "cells": transition.cells,
        "colours": transition.colours,
    }
    return "award", keys | award


def _rules_of(scene: Scene) -> Rules:
    return scene.order.rules if scene.order else scene.rules


def _order(order: OrderView) -> Json:
    state = order.state
    return {
        "number": order.number,
        "buyer": order.buyer,
        "lucky": order.lucky,
        "status": order.status,
        "mode": order.mode,
        "seal": order.seal,
        "phrase": order.phrase,
        "packs": state.bought,
        **_counts(state),
        "turtles": dict(state.turtles),
        "awards": dict(state.awards),
        "finished": state.finished,
    }


def _counts(state: GameState) -> Json:
    return {"opened": state.opened, "bonus": state.bonus, "packs_left": state.packs_left}
