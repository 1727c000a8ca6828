import contextlib
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.files import receipts
from tests.files.damage import ODD_VALUES, changed, places, spliced
from tests.files.receipts import SEED
from tests.game.strategies import any_rules
from tests.support import ROOT, SAMPLES
from turtlebox.common.errors import BadInputError
from turtlebox.files.receipt import receipt_json, receipt_of, receipt_text
from turtlebox.files.rule_file import load_rules
from turtlebox.files.verify import Proof, verify, verify_file

SAMPLE = SAMPLES / "receipt-v1.json"
GOOD = json.loads(SAMPLE.read_bytes())
NEW = json.loads((SAMPLES / "receipt-v2.json").read_bytes())
NEW_PLACES = [path for path in places(NEW) if not any(step in range(1, 99) for step in path)]
PLACES = [path for path in places(GOOD) if not any(step in range(1, 99) for step in path)]


def check(receipt):
    return verify(json.dumps(receipt).encode())


def said(verdict):
    return "\n".join((verdict.headline, *verdict.details))


def test_the_sample_of_format_1_still_holds():
    assert verify_file(SAMPLE).proof is Proof.DRAWS


@pytest.mark.parametrize(
    ("make", "proof", "words"),
    [
        (receipts.new_order, Proof.PENDING, "cannot be checked yet"),
        (receipts.playing, Proof.PENDING, "cannot be checked yet"),
        (receipts.finished, Proof.DRAWS, "if the buyer first noted this seal"),
        (receipts.topped_up, Proof.DRAWS, "packs bought 15"),
        (receipts.voided, Proof.DRAWS, "was voided"),
        (receipts.voided_unopened, Proof.DRAWS, "was voided"),
        (receipts.manual, Proof.MANUAL, "proves nothing about real bags"),
    ],
)
def test_an_order_in_any_state_has_a_receipt_that_says_what_it_shows(make, proof, words):
    order = make()
    verdict = verify(receipt_json(order).encode())
    assert (verdict.holds, verdict.proof) == (True, proof)
    assert words in said(verdict)
    assert json.loads(receipt_json(order)) == receipt_of(order)
    for text in (receipt_json(order), receipt_text(order)):
        assert (SEED in text) == (proof is Proof.DRAWS)
        assert "小玥" in text
        assert not re.search(r"1990|19\.90|amount|CNY", text)


def test_a_receipt_for_people_tells_each_pack():
    lines = [line.strip() for line in receipt_text(receipts.manual()).splitlines()]
    start = lines.index("1. Red")
    assert lines[start : start + 8] == [
        "1. Red",
        "Lucky +1 [1]",
        "2. Blue",
        "Topped up +1",
        "3. Blue",
        "4. Cyan",
        "5. Pink",
        "Pair +1 [2-3]",
    ]
    assert "6 turtles in all; packs bought 4, won 2." in lines


@settings(max_examples=15)
@given(any_rules(), st.binary(min_size=32, max_size=32))
def test_a_receipt_holds_under_any_rules_even_those_that_never_end(rules, seed):
    order = receipts.new_order(rules, seed=seed.hex(), wishes=(rules.table_colours[0].id,))
    while not order.over and len(order.draws) < 30:
        order.unbox()
    order.add(receipts.VOID)
    assert check(receipt_of(order)).proof is Proof.DRAWS


def other_than(value):
    match value:
        case bool():
            return not value
        case int():
            return value + 1
        case list():
            return value[:-1] if value else [0]
        case "red":
            return "blue"
        case _:
            return "red"


def at(document, path):
    return at(document[path[0]], path[1:]) if path else document


def test_every_altered_draw_award_and_total_fails_by_its_own_name():
    results = ("draws", "awards", "opened", "bonus", "packs_left", "table", "turtles", "finished")
    for path in places({key: GOOD[key] for key in results}):
        if isinstance(at(GOOD, path), dict) or path == ("draws",):
            continue
        name = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)[1:]
        field = check(changed(GOOD, path, other_than(at(GOOD, path)))).field
        assert field, path
        assert name.startswith(field) or field.startswith(name)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("seal",), "0" * 64),
        (("seal",), "nonsense"),
        (("seal",), None),
        (("seed",), "0" * 64),
        (("seed",), SEED[:-1]),
        (("seed",), ""),
        (("seed",), None),
        (("phrase",), "好运"),
        (("phrase",), None),
        (("phrase",), "\ud800"),
        (("phrase",), "x" * 65),
        (("mode",), "manual"),
        (("mode",), "other"),
        (("packs",), 14),
        (("packs",), 16),
        (("packs",), 10**30),
        (("lucky",), "blue"),
        (("lucky",), "gold"),
        (("lucky",), None),
        (("top_ups",), [{"after": 9, "packs": 15}]),
        (("top_ups",), [{"after": 9, "packs": -5}]),
        (("top_ups",), [{"after": 999, "packs": 5}]),
        (("top_ups",), [{"after": len(GOOD["draws"]), "packs": 5}]),
        (("top_ups",), [{"after": 9, "packs": 2}, {"after": 3, "packs": 3}]),
        (("draws",), GOOD["draws"][:-1]),
        (("draws",), [*GOOD["draws"], "red"]),
        (("awards",), [*GOOD["awards"], GOOD["awards"][0]]),
        (("turtles", "pink"), 1),
        (("rules", "rewards", "pair"), 0),
        (("rules", "rewards", "pair"), 101),
        (("rules", "colours", 0, "weight"), 11),
        (("rules", "colours"), GOOD["rules"]["colours"][::-1]),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_altered_terms_fail_and_are_named(path, value):
    verdict = check(changed(GOOD, path, value))
    assert not verdict.holds
    assert path[0] in said(verdict).encode().decode()


@pytest.mark.parametrize("place", [(), ("rewards",), ("colours", 0)])
def test_a_rule_key_that_is_not_known_means_a_newer_version(place):
    with pytest.raises(BadInputError, match=r"newer version.*rules.*corners"):
        check(changed(GOOD, ("rules", *place, "corners"), 5))


def test_the_sample_of_format_2_is_still_written_and_still_holds():
    written = receipt_of(receipts.continued(load_rules(SAMPLES / "rules-deals-v1.toml")))
    assert written == NEW
    assert verify_file(SAMPLES / "receipt-v2.json").proof is Proof.DRAWS


def test_every_receipt_is_in_the_newest_format_with_every_key():
    receipt = receipt_of(receipts.topped_up(load_rules(SAMPLES / "rules-v1.toml")))
    added = {"format": 2, "wishes": ["red"], "start": [], "loose": [], "prizes": {}}
    rules = GOOD["rules"] | {"table": "grid", "deals": [], "prizes": []}
    assert receipt == GOOD | added | {"rules": rules}
    assert check(receipt).holds


@pytest.mark.parametrize(
    ("path", "value", "field"),
    [
        (("wishes",), ["blue", "red"], "wishes"),
        (("wishes",), ["red", "red"], "wishes"),
        (("wishes",), ["red", "蓝"], "wishes"),
        (("wishes",), ["red", "blue", "pink"], "wishes"),
        (("wishes",), ["red"], "awards"),
        (("start",), [], "awards"),
        (("start",), ["mauve"], "start[0]"),
        (("start",), ["red", "red"], "start"),
        (("loose",), [], "loose"),
        (("prizes",), {}, "prizes.贴纸"),
        (("prizes", "金条"), 1, "prizes.金条"),
        (("rules", "deals", 0, "free"), 2, "awards[0].packs"),
        (("rules", "deals", 0, "wishes"), 4, "rules"),
    ],
)
def test_an_altered_key_of_format_2_fails(path, value, field):
    assert check(changed(NEW, path, value)).field.startswith(field)


def test_verify_names_every_input_and_what_stays_open():
    lines = said(check(NEW)).splitlines()
    for line in (
        "  10–19 packs: 1 free pack · 2 wishes · at least 18 turtles · awards pay at most 30 packs",
        "Lucky colour: Red, Blue",
        "Starts from an earlier order's turtles: Green, Pink",
        "Packs bought: 10",
        "Lucky number: 520131",
        "Prize: 贴纸 × 1",
    ):
        assert line in lines
    assert re.search(r"restored backup.*void.*24 digits.*2\^48", said(check(NEW)))
    assert "5 of them as a top-up after pack" in said(check(GOOD))


@pytest.mark.parametrize(
    ("phrase", "words"),
    [
        ("888", "easy to guess protects less"),
        ("", "No lucky number was given"),
        ("８８８", "not plain digits, so it proves less"),
        ("好\u200b运\u2060", "Phrase: 好<U+200B>运<U+2060>\n"),
        ("好运 ", "cannot be seen, so it proves less"),
    ],
)
def test_verify_says_how_much_a_phrase_proves(phrase, words):
    order = receipts.new_order(phrase=phrase)
    order.finish()
    verdict = check(receipt_of(order))
    assert verdict.holds
    assert words in said(verdict)


def test_an_order_cut_short_cannot_hide_that_it_was_voided():
    assert check(receipt_of(receipts.voided()) | {"void": False}).field == "void"
    assert check(receipt_of(receipts.voided()) | {"seed": None}).field == "seed"


def test_without_a_seed_the_rest_is_still_checked():
    for order in (receipts.playing(), receipts.manual()):
        receipt = receipt_of(order)
        assert check(receipt | {"bonus": 50}).field == "bonus"
        assert check(changed(receipt, ("draws", 1), "mauve")).field == "draws[1]"
    assert check(receipt_of(receipts.manual()) | {"mode": "sealed"}).field == "seal"


def test_a_receipt_copied_from_a_chat_holds_and_keeps_the_spaces_of_its_phrase():
    order = receipts.new_order(phrase='好"\u3000运\xa0来')
    order.finish()
    text = receipt_json(order).replace("\n ", "\n\xa0")
    assert verify(f"```json\n{text}```".encode()).proof is Proof.DRAWS


def test_a_receipt_that_another_tool_wrote_back_holds():
    order = receipts.new_order(phrase="café")
    order.finish()
    receipt = receipt_of(order) | {"phrase": "cafe\u0301", "seed": SEED.upper(), "packs": 10.0}
    text = json.dumps(receipt | {"note": "mine"}, indent="\t", sort_keys=True)
    assert verify(text.replace("\n", "\r\n").encode("utf-16")).proof is Proof.DRAWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("[]", "not a Turtlebox receipt"),
        (json.dumps(GOOD)[:500], "breaks at line 1"),
        ('{"format": 3}', "newer Turtlebox"),
        ('{"format": 1}', "has no mode key"),
        (json.dumps(GOOD | {"opened": "many"}), "wrong kind.*opened"),
        (json.dumps(GOOD | {"bonus": True}), "wrong kind.*bonus"),
        ('{"bonus": 99, ' + json.dumps(GOOD)[1:], '"bonus" twice'),
        ("[" * 100_000, "nested too deeply"),
        ("9" * 5000, "too long a number"),
        ("[" + "[]," * 2_100_000, "larger than"),
        (json.dumps(GOOD | {"draws": [""] * 1_000_001}), "larger than"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_receipt_is_bad_input(text, message):
    with pytest.raises(BadInputError, match=message):
        verify(text.encode())


@settings(max_examples=200)
@given(
    st.binary()
    | spliced(SAMPLE.read_bytes())
    | st.builds(changed, st.just(GOOD), st.sampled_from(PLACES), st.sampled_from(ODD_VALUES))
    | st.builds(changed, st.just(NEW), st.sampled_from(NEW_PLACES), st.sampled_from(ODD_VALUES))
)
def test_no_bytes_crash_the_reader(data):
    with contextlib.suppress(BadInputError):
        verdict = verify(data if isinstance(data, bytes) else json.dumps(data).encode())
        assert len(said(verdict).encode()) < 2000


def test_the_formula_in_the_docs_checks_a_receipt_without_turtlebox(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs" / "reference" / "receipts.md").read_text(encoding="utf-8")
    [code] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert "turtlebox" not in code
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "receipt.json"
    path.write_bytes(SAMPLE.read_bytes())
    exec(code, {})
    assert "follow" in capsys.readouterr().out
    for altered in (GOOD | {"seal": "0" * 64}, changed(GOOD, ("draws", 5), "mauve")):
        path.write_text(json.dumps(altered))
        with pytest.raises(AssertionError):
            exec(code, {})
