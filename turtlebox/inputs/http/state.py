"""The JSON that outside programs read. docs/reference/http.md promises its keys: only add."""

from typing import Any

from turtlebox.common.language import current_language
from turtlebox.control.play import AutoMode
from turtlebox.control.presentation import Moment
from turtlebox.control.scene import OrderView, Scene, Transition, Waiting
from turtlebox.game.colours import TEN_COLOURS, Colour
from turtlebox.game.events import GameState
from turtlebox.game.grid import EMPTY_TABLE
from turtlebox.game.rules import Rules
from turtlebox.stage.settings import StageSettings

FORMAT = 1

Json = dict[str, Any]

_HAUL = ("number", "buyer", "packs", "turtles")


def fields_of(record: object, *names: str) -> Json:
    return {name: getattr(record, name) for name in names}


def state_of(scene: Scene, auto: AutoMode, stage: StageSettings) -> Json:
    order, rules = scene.order, _rules_of(scene)
    return {
        "format": FORMAT,
        "language": current_language(),
        **fields_of(scene, "replay", "settled", "waiting", "voided", "notice"),
        **fields_of(rules, "has_table", "rewards"),
        "pace": auto,
        "order": _order(order) if order else None,
        "table": order.state.table if order else EMPTY_TABLE,
        "loose": order.state.loose if order else (),
        "outs": order.outs if order else (),
        "queue": [_waiting(each) for each in scene.queue],
        "wait": round(scene.wait),
        "best": [fields_of(haul, *_HAUL) for haul in scene.best],
        "luckiest": [fields_of(haul, *_HAUL, "luck") for haul in scene.luckiest],
        "colours": [_colour(colour, rules) for colour in rules.colours],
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
            own = {"packs": transition.after.bought, "continues": order.continues}
            return "entered", keys | own | wishes_of(order.wishes)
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
    award = {"kind": transition.moment, "capped": transition.after.capped}
    return "award", keys | award | fields_of(transition, "packs", "cells", "colours")


def _rules_of(scene: Scene) -> Rules:
    return scene.order.rules if scene.order else scene.rules


def _order(order: OrderView) -> Json:
    state = order.state
    return {
        **fields_of(order, "number", "buyer", "status", "mode", "seal", "phrase"),
        **fields_of(order, "continues", "earlier_turtles"),
        **fields_of(state, "capped", "finished"),
        **wishes_of(order.wishes),
        **_counts(state),
        "packs": state.bought,
        "turtles": dict(state.turtles),
        "awards": dict(state.awards),
        "prizes": dict(state.prizes),
    }


def _waiting(order: Waiting) -> Json:
    return fields_of(order, "number", "buyer", "packs", "seal") | wishes_of(order.wishes)


def _colour(colour: Colour, rules: Rules) -> Json:
    derived = {"name": colour.label, "chance": rules.chance(colour)}
    return fields_of(colour, "id", "hex", "hidden") | derived


def wishes_of(wishes: tuple[str, ...]) -> Json:
    return {"lucky": next(iter(wishes), None), "wishes": wishes}


def _counts(state: GameState) -> Json:
    bonus = state.bonus + state.free_due
    return {"opened": state.opened, "bonus": bonus, "packs_left": state.to_open}
