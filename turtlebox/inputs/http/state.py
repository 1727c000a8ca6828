"""The JSON that outside programs read. docs/http.md promises these keys for good: only add."""

from typing import Any

from turtlebox.common.language import current_language
from turtlebox.control.controller import Pace
from turtlebox.control.scene import Beat, Moment, OrderView, Scene
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.game.events import Standing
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
        "table": order.standing.table if order else EMPTY_TABLE,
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


def event_of(beat: Beat, order: OrderView) -> tuple[str, Json] | None:
    """A beat's event name and keys. A bag that is still tearing has none."""
    keys: Json = {"number": order.number, "buyer": order.buyer, **_counts(beat.after)}
    match beat.moment:
        case Moment.TEAR:
            return None
        case Moment.ENTER:
            return "entered", keys | {"lucky": order.lucky, "packs": beat.after.bought}
        case Moment.LAND:
            cell = beat.cells[0] if beat.cells else None
            return "opened", keys | {"colour": beat.colours[0], "cell": cell}
        case Moment.TOP_UP:
            return "topped_up", keys | {"packs": beat.packs}
        case Moment.UNDO:
            return "undone", keys | {"colour": beat.colours[0]}
        case Moment.FINISH:
            return "finished", keys | {"turtles": dict(beat.after.turtles)}
    award = {"kind": beat.moment, "packs": beat.packs, "cells": beat.cells, "colours": beat.colours}
    return "award", keys | award


def _rules_of(scene: Scene) -> Rules:
    return scene.order.rules if scene.order else scene.rules


def _order(order: OrderView) -> Json:
    standing = order.standing
    return {
        "number": order.number,
        "buyer": order.buyer,
        "lucky": order.lucky,
        "status": order.status,
        "mode": order.mode,
        "seal": order.seal,
        "phrase": order.phrase,
        "packs": standing.bought,
        **_counts(standing),
        "turtles": dict(standing.turtles),
        "awards": dict(standing.awards),
        "finished": standing.finished,
    }


def _counts(standing: Standing) -> Json:
    return {"opened": standing.opened, "bonus": standing.bonus, "packs_left": standing.packs_left}
