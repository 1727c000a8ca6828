"""The worked cases of tests/cases, as games."""

from turtlebox.files.rule_file import parse_rules
from turtlebox.game.play import Game


def wishes_of(case):
    return case.get("wishes") or ([case["lucky"]] if case["lucky"] else [])


def start_case(case):
    rules = parse_rules(case.get("rules_file", "").encode())
    return Game.start(rules, wishes_of(case), case["packs"], case.get("start", ()))
