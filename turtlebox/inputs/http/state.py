"""The JSON that outside programs read. docs/reference/http.md promises its keys: only add."""

from typing import Any

from turtlebox.common.language import current_language
from turtlebox.control.auto_play import AutoMode
from turtlebox.control.presentation import Moment
from turtlebox.control.scene import Haul, OrderView, Scene, Transition, Waiting
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.game.events import GameState
from turtlebox.game.grid import EMPTY_TABLE
from turtlebox.game.rules import Rules
from turtlebox.stage.settings import StageSettings

FORMAT = 1

Json = dict[str, Any]


def state_of(scene: Scene, auto: AutoMode, stage: StageSettings) -> Json:
    order, rules = scene.order, _rules_of(scene)
    return {
        "format": FORMAT,
        "language": current_language(),
        "replay": scene.replay,
        "settled": scene.settled,
        "pace": auto,
        "order": _order(order) if order else None,
        "table": order.state.table if order else EMPTY_TABLE,
        "has_table": rules.has_table,
        "loose": order.state.loose if order else (),
        "outs": order.outs if order else (),
        "queue": [_waiting(each) for each in scene.queue],
        "waiting": scene.waiting,
        "wait": round(scene.wait),
        "best": [_haul(haul) for haul in scene.best],
        "luckiest": [_haul(haul) | {"luck": haul.luck} for haul in scene.luckiest],
        "voided": scene.voided,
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
        "goods": {"name": stage.goods_name, "measure_word": stage.measure_word},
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
            return "entered", keys | _wishes(order.wishes) | {
                "packs": transition.after.bought,
                "continues": order.continues,
            }
        case Moment.LAND:
            cell = transition.cells[0] if transition.cells else None
            return "opened", keys | {"colour": transition.colours[0], "cell": cell}
        case Moment.TOP_UP:
            return "topped_up", keys | {"packs": transition.packs}
        case Moment.UNDO:
            return "undone", keys | {"colour": transition.colours[0]}
        case Moment.PRIZE:
            return "prize", keys | {"name": transition.prize}
        case Moment.FINISH:
            after = transition.after
            return "finished", keys | {"turtles": dict(after.turtles), "prizes": dict(after.prizes)}
    award = {
        "kind": transition.moment,
        "packs": transition.packs,
        "cells": transition.cells,
        "colours": transition.colours,
        "capped": transition.after.capped,
    }
    return "award", keys | award


def _rules_of(scene: Scene) -> Rules:
    return scene.order.rules if scene.order else scene.rules


def _order(order: OrderView) -> Json:
    state = order.state
    return {
        "number": order.number,
        "buyer": order.buyer,
        **_wishes(order.wishes),
        "status": order.status,
        "mode": order.mode,
        "seal": order.seal,
        "phrase": order.phrase,
        "packs": state.bought,
        **_counts(state),
        "turtles": dict(state.turtles),
        "awards": dict(state.awards),
        "prizes": dict(state.prizes),
        "capped": state.capped,
        "finished": state.finished,
        "continues": order.continues,
        "earlier_turtles": order.earlier_turtles,
    }


def _waiting(order: Waiting) -> Json:
    keys = {"number": order.number, "buyer": order.buyer, "packs": order.packs, "seal": order.seal}
    return keys | _wishes(order.wishes)


def _haul(haul: Haul) -> Json:
    return {
        "number": haul.number,
        "buyer": haul.buyer,
        "packs": haul.packs,
        "turtles": haul.turtles,
    }


def _wishes(wishes: tuple[str, ...]) -> Json:
    return {"lucky": next(iter(wishes), None), "wishes": wishes}


def _counts(state: GameState) -> Json:
    bonus = state.bonus + state.free_due
    return {"opened": state.opened, "bonus": bonus, "packs_left": state.to_open}
