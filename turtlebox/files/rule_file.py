"""Rule files and the presets: reading, checking and writing."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from turtlebox.common.disk import read_bytes, resource
from turtlebox.common.errors import BadInputError
from turtlebox.common.text import fold, tr
from turtlebox.files.decoding import decode_text, tidy_pasted
from turtlebox.files.rule_keys import FORMAT, keys_of, nearest, rules_from, shown, with_hint
from turtlebox.game.colours import BUILT_IN, Colour
from turtlebox.game.rules import Rules

MAX_BYTES = 64 << 10
PRESETS = ("classic", "line-3", "nine-colours", "hidden-turtle", "no-table", "shop-deals")

_MAX_DOTS = 200
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_TYPED_IN_CHINESE = re.compile("[“”‘’＝，【】［］＃０-９]")


@cache
def preset(name: str) -> Rules:
    """One of `PRESETS`. Tests check that each ends, so loading one simulates nothing."""
    return rules_from(tomllib.loads(resource("rules", f"{name}.toml").read_text(encoding="utf-8")))


def preset_title(name: str) -> str:
    return {
        "classic": tr("Classic rules"),
        "line-3": tr("Three in a row pays 3"),
        "nine-colours": tr("Nine colours, crossing lines"),
        "hidden-turtle": tr("With a hidden turtle"),
        "no-table": tr("No table: pairs only"),
        "shop-deals": tr("Shop with deals and prizes"),
    }[name]


def rules_title(rules: Rules) -> str:
    """The display name. A preset's is translated, and marked if its rules were changed."""
    if rules.name not in PRESETS:
        return rules.name
    title = preset_title(rules.name)
    return title if rules == preset(rules.name) else tr("{preset} (changed)", preset=title)


def load_rules(name_or_path: str | Path) -> Rules:
    """A preset by its name, else a rule file. Raises BadInputError, also if it may never end."""
    if isinstance(name_or_path, str):
        if fold(name_or_path) in PRESETS:
            return preset(fold(name_or_path))
        _refuse_unknown_preset(name_or_path)
    path = Path(name_or_path)
    data = read_bytes(path, MAX_BYTES)
    try:
        return check_rules(parse_rules(data))
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from None


def check_rules(rules: Rules) -> Rules:
    """`rules` as a rule file would give them. Raises BadInputError unless they can be sold."""
    from turtlebox.odds.payback import check_ending

    rules = rules_from(keys_of(rules))
    check_ending(rules)
    return rules


def parse_rules(data: bytes) -> Rules:
    """The rules in a file's bytes, whether they end or not. Raises BadInputError."""
    text = re.sub(r"\r+\n?", "\n", decode_text(data))
    return rules_from(_parse_toml(tidy_pasted(text)))


def rules_toml(rules: Rules) -> str:
    """A rule file that reads back as `rules`."""
    import tomlkit

    keys = keys_of(rules) | {"colours": list(map(_colour_keys, rules.colours))}
    # TOML would refuse a [[deals]] that is added under a line `deals = []`.
    filled = {key: value for key, value in keys.items() if value != []}
    return tomlkit.dumps({"format": FORMAT, **filled})


def _colour_keys(colour: Colour) -> dict[str, object]:
    """The id, the weight, and whatever else is not the default."""
    hex = BUILT_IN[colour.id].hex if colour.id in BUILT_IN else None
    defaults = {"name": colour.id, "hex": hex, "hidden": False, "bonus": 1}
    keys = msgspec.structs.asdict(colour)
    return {key: value for key, value in keys.items() if value != defaults.get(key)}


def _refuse_unknown_preset(name: str) -> None:
    """A bare word that is no file was meant as a preset."""
    if re.fullmatch(r"[\w +-]{0,40}", name) and not (name and Path(name).exists()):
        message = tr(
            "There is no preset or rule file {name}. The presets are: {presets}.",
            name=shown(name),
            presets=", ".join(PRESETS),
        )
        raise BadInputError(with_hint(message, nearest(name, PRESETS)))


def _parse_toml(text: str) -> dict[str, Any]:
    lines = text.split("\n")
    too_deep = BadInputError(tr("The file is nested too deeply, or has too long a number."))
    # tomllib needs gigabytes for one key of thousands of dotted parts.
    if any(line.count(".") > _MAX_DOTS for line in lines if not line.lstrip().startswith("#")):
        raise too_deep
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise BadInputError(_explain(str(error), lines)) from None
    except (RecursionError, ValueError):
        raise too_deep from None


def _explain(error: str, lines: list[str]) -> str:
    place = _PLACE.search(error)
    number = int(place[1]) if place and place[1] else len(lines)
    line = lines[number - 1].strip(" \t")
    if "twice" in error or "overwrite" in error:
        advice = tr(
            "Give each key once, and start each colour, deal or prize with its own [[heading]]."
        )
    elif _TYPED_IN_CHINESE.search(line):
        advice = tr("Type quotes, signs and digits in English (half-width) mode.")
    else:
        advice = tr('Write lines like pair = 1, name = "Friday" or hidden = true.')
    return tr(
        "Line {line} is not valid TOML: {text}. {advice}",
        line=number,
        text=shown(line)[1:].removesuffix('"').replace('\\"', '"'),
        advice=advice,
    )
