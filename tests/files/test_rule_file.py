import contextlib
import itertools
import json
import subprocess
import sys
import tomllib

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.files.damage import ODD_VALUES, changed, places, spliced
from tests.game.strategies import any_rules
from tests.support import ROOT, SAMPLES
from turtlebox.common.disk import resource
from turtlebox.common.errors import BadInputError
from turtlebox.files.rule_file import (
    PRESETS,
    check_rules,
    load_rules,
    parse_rules,
    preset,
    rules_title,
    rules_toml,
)
from turtlebox.files.rule_keys import rules_from
from turtlebox.game.awards import AwardKind, Rewards
from turtlebox.game.colours import Colour
from turtlebox.game.rules import CLASSIC, Deal, Prize, Rules

SAMPLE = SAMPLES / "rules-v1.toml"
DEALS_SAMPLE = SAMPLES / "rules-deals-v1.toml"
TWO = '[[colours]]\nid = "red"\n[[colours]]\nid = "blue"\n'
DEAL = "[[deals]]\npacks = 10\n"
PRIZE = '[[prizes]]\nname = "大龟"\n'


def test_the_sample_of_format_1():
    assert load_rules(SAMPLE) == Rules(
        "周五 table",
        "all",
        True,
        Rewards(lucky=1, pair=1, line=2, family=6, clear=4),
        (
            Colour.built_in("red", weight=10),
            Colour("blue", "海蓝", "#2f74ec", 10),
            Colour.built_in("green", weight=12),
            Colour("yellow", "yellow", "#ffee00", 10),
            Colour("ink", "墨", "#202030", 8),
            Colour("gold", "金龟", "#d4af37", 2, hidden=True, bonus=2),
        ),
    )


def test_the_sample_with_deals():
    assert load_rules(DEALS_SAMPLE) == Rules(
        name="周六 deals",
        table="none",
        deals=(Deal(10, free_packs=1, wishes=2, minimum=18, max_bonus=30), Deal(20, free_packs=3)),
        prizes=(Prize("贴纸", turtles=18), Prize("大龟", award=AwardKind.MINIMUM)),
    )


def test_rules_as_the_first_release_stored_them_are_unchanged():
    stored = json.loads((SAMPLES / "receipt-v1.json").read_bytes())["rules"]
    assert msgspec.convert(stored, Rules) == load_rules(SAMPLE)


def test_a_deal_can_be_added_to_an_exported_file():
    exported = rules_toml(load_rules(SAMPLE))
    assert parse_rules((exported + DEAL).encode()).deals == (Deal(10),)


def test_every_key_is_optional():
    assert parse_rules(b"") == preset("classic") == CLASSIC


def test_the_presets_are_what_their_names_say_and_end():
    assert {path.stem for path in resource("rules").iterdir()} == set(PRESETS)
    assert [check_rules(load_rules(name.upper())).name for name in PRESETS] == list(PRESETS)
    assert preset("line-3").rewards == Rewards(line=3)
    nine = preset("nine-colours")
    assert (len(nine.colours), nine.crossing_lines) == (9, "all")
    assert [colour.id for colour in preset("hidden-turtle").colours if colour.hidden] == ["gold"]


def test_a_preset_needs_no_numpy():
    code = (
        "import sys, turtlebox.control.forecast, turtlebox.files.rule_file as f;"
        "[f.load_rules(name) for name in f.PRESETS]; sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_changed_rules_do_not_pass_for_a_preset():
    assert rules_title(CLASSIC) == "Classic rules"
    assert rules_title(Rules(rewards=Rewards(line=1))) == "Classic rules (changed)"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "gb18030"])
@pytest.mark.parametrize("ending", ["\r\n", "\r", "\r\r\n"])
def test_a_file_from_notepad_reads_the_same(encoding, ending):
    text = SAMPLE.read_text(encoding="utf-8").replace("\n", ending)
    assert parse_rules(text.encode(encoding)) == load_rules(SAMPLE)


def test_a_file_copied_from_a_web_page_reads_the_same():
    text = SAMPLE.read_text(encoding="utf-8").replace(" = ", "\xa0=\u3000")
    assert parse_rules(f"```toml\n{text}```\n".encode()) == load_rules(SAMPLE)


def test_what_can_mean_only_one_thing_is_taken():
    rules = parse_rules(
        'crossing_lines = "ALL"\nrewards.line = 3.0\n[[colours]]\nid = "红色"\n'
        '[[colours]]\nid = "Blue"\n[[colours]]\nid = "ink"\nhex = "A1F"'.encode()
    )
    assert (rules.crossing_lines, rules.rewards.line) == ("all", 3)
    assert rules.colours == (
        Colour.built_in("red"),
        Colour.built_in("blue"),
        Colour("ink", "ink", "#aa11ff"),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[rewards]\npair = 101", "rewards.pair must be a whole number from 0 to 100, not 101"),
        ("[rewards]\nline = -1", "rewards.line must be a whole number from 0 to 100"),
        ("[rewards]\nline = 1.5", "rewards.line must be a whole number"),
        ("[rewards]\nline = true", "rewards.line must be a whole number"),
        ('[rewards]\nline = "3"', "rewards.line must be .* 100, without quotes"),
        ("[rewards]\nline = nan", "rewards.line must be a whole number"),
        ("[rewards]\nline = 0x" + "f" * 9000, "rewards.line must be a whole number"),
        ("[rewards]\npiar = 1", "rewards.piar is not a known key.*Did you mean pair?"),
        ("[[colors]]", "colors is not a known key.*Did you mean colours?"),
        ("pair = 1", r"Did you mean pair under \[rewards\]"),
        ("[rewards]\nfamily_pays_clear = true", "Did you mean family_pays_clear at the top"),
        ("rewards = 3", "rewards must be a table"),
        ('crossing_lines = "both"', 'crossing_lines must be "first" or "all", not "both"'),
        ('family_pays_clear = "yes"', "family_pays_clear must be true or false"),
        ("name = 2024-01-01", "name must be text in quotes"),
        (f'name = "{"龟" * 65}"', "name must be .* at most 64 characters"),
        ("format = 2\nnew_key = 1", "needs a newer Turtlebox"),
        ("format = true", "format must be 1"),
        ('[colours]\nid = "red"', "colours must be a list"),
        ('[[colours]]\nid = "red"', "colours must be 2 to 24 in number, not 1"),
        ("[[colours]]\n" * 25, "colours must be 2 to 24 in number, not 25"),
        (TWO + "hidden = true", "colours needs at least 2 that are not hidden"),
        (TWO + "weight = 0", r"colours\[2\].weight must be a whole number from 1 to 10,000"),
        (TWO + "bonus = 101", r"colours\[2\].bonus must be a whole number from 0 to 100"),
        (TWO + 'hex = "blue"', r"colours\[2\].hex must be a paint"),
        (TWO + "[[colours]]", r"colours\[3\].id is missing"),
        (TWO + '[[colours]]\nid = "a,b"', r"colours\[3\].id must be 1 to 32 letters"),
        (TWO + '[[colours]]\nid = "gren"', r"colours\[3\].hex is needed.*Did you mean green"),
        (TWO + TWO, r"colours\[1\] and colours\[3\] are both called \"red\""),
        (TWO + 'name = "红色"', r"colours\[1\] and colours\[2\] are both called \"红\""),
        ('table = "round"', 'table must be "grid" or "none", not "round"'),
        ("[deals]\npacks = 1", r"deals must be a list, with each under its own \[\[deals"),
        ("[[deals]]\n" * 21, "deals must be 0 to 20 in number, not 21"),
        ("[[deals]]\nfree = 1", r"deals\[1\].packs is missing"),
        ("[[deals]]\npacks = 0", r"deals\[1\].packs must be .* 1 to 9,999"),
        (DEAL + "free = 101", r"deals\[1\].free must be .* 0 to 100"),
        (DEAL + "wishes = 4", r"deals\[1\].wishes must be .* 1 to 3"),
        (DEAL + "minimum = 10001", r"deals\[1\].minimum must be .* 0 to 10,000"),
        (DEAL + "max_bonus = -1", r"deals\[1\].max_bonus must be .* 0 to 10,000"),
        (DEAL + "maximum = 100001", r"deals\[1\].maximum must be .* to 100,000"),
        (DEAL + "minimum = 18\nmaximum = 17", r"deals\[1\].maximum must be .* 18 to"),
        ("[[deals]]\npacks = 10\nfree = 2\nmaximum = 11", r"maximum must be .* 12 to"),
        (DEAL + "maxbonus = 1", "Did you mean max_bonus"),
        (DEAL + 'table = "none"', "Did you mean table at the top"),
        (DEAL + DEAL, r"deals\[2\].packs must be different from that of deals\[1\], not 10"),
        ("free = 1", r"Did you mean free under \[\[deals"),
        ("[[prizes]]\nturtles = 1", r"prizes\[1\].name is missing"),
        ('[[prizes]]\nname = " "\nturtles = 1', r"prizes\[1\].name must be 1 to 64 characters"),
        (PRIZE, r"prizes\[1\] needs either award.* or turtles"),
        (PRIZE + 'turtles = 9\naward = "pair"', "but not both"),
        (PRIZE + "turtles = 0", r"prizes\[1\].turtles must be .* 1 to 100,000"),
        (PRIZE + 'award = "win"', r'prizes\[1\].award must be "lucky", "hidden", .* or "\w+", not'),
        ((PRIZE + "turtles = 9\n") * 2, r"prizes\[2\].name must be different"),
        ("\nname = Friday", "Line 2 is not valid TOML: name = Friday"),
        ("name = “周五”", "Line 1 .*half-width"),
        ("[rewards]\npair = 1\npair = 0\n", "Line 3 .* each key once"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a" + ".a" * 30_000 + " = 1", "nested too deeply"),
        ("a = " + "9" * 5000, "too long a number"),
        ("[rewards]\npair = 2", "never end.* 1.09"),
        ("#" * 65_537, "limit of 64 KiB"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_names_the_key_and_what_is_allowed(tmp_path, text, message):
    path = tmp_path / "规则.toml"
    path.write_bytes(text.encode())
    with pytest.raises(BadInputError, match=message) as refusal:
        load_rules(str(path))
    assert str(refusal.value).startswith(str(path))


def test_a_mistyped_preset_suggests_the_nearest():
    with pytest.raises(BadInputError, match=r"presets are: classic, .*Did you mean line-3"):
        load_rules("line3")


@settings(max_examples=15)
@given(any_rules(), st.text("a龟🐢\"\\'#.", min_size=1))
def test_exported_rules_read_back_the_same(rules, name):
    rules = replace(rules, name=name[:64])
    assert parse_rules(rules_toml(rules).encode()) == rules


@settings(max_examples=200)
@given(st.binary() | spliced(SAMPLE.read_bytes()))
def test_no_bytes_crash_the_reader(data):
    with contextlib.suppress(BadInputError):
        rules = parse_rules(data)
        assert len(rules.table_colours) >= 2


@pytest.mark.parametrize("sample", [SAMPLE, DEALS_SAMPLE], ids=lambda path: path.name)
def test_any_value_is_taken_or_refused_by_its_key(sample):
    keys = tomllib.loads(sample.read_text(encoding="utf-8"))
    for path, value in itertools.product(places(keys), ODD_VALUES):
        try:
            answer = rules_from(changed(keys, path, value))
        except BadInputError as error:
            answer = str(error).encode()
        assert isinstance(answer, Rules) or path[0].encode() in answer


def test_the_example_in_the_docs_can_be_sold():
    page = (ROOT / "docs" / "reference" / "rules.md").read_text(encoding="utf-8")
    example = page.partition("```toml\n")[2].partition("```")[0]
    assert check_rules(parse_rules(example.encode())).name == "Friday table"
