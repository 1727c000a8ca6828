import base64
import contextlib
import hashlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.files import receipts
from tests.files.damage import spliced
from tests.files.receipts import SEED
from tests.game.strategies import any_rules
from tests.support import SAMPLES
from turtlebox.common.errors import BadInputError, NotNowError
from turtlebox.files.order_code import MAX_CODE, OrderInputs, code_of, read_code, write_code
from turtlebox.files.receipt import receipt_json
from turtlebox.files.rule_file import PRESETS, load_rules, preset
from turtlebox.files.verify import verify
from turtlebox.game.awards import Rewards
from turtlebox.game.colours import Colour
from turtlebox.game.play import TopUpAt
from turtlebox.game.rules import CLASSIC, Deal, Prize, Rules

CODES = (SAMPLES / "receipt-codes-v1.txt").read_text(encoding="ascii").split()
INPUTS = OrderInputs(seed=SEED, rules=CLASSIC, packs=10)


def said(text):
    return "\n".join(verify(text.encode()).details)


def body_of(code):
    return base64.urlsafe_b64decode(code[4:] + "==")[:-4]


def with_checksum(body):
    data = body + hashlib.sha256(body).digest()[:4]
    return "TB1-" + base64.urlsafe_b64encode(data).decode().rstrip("=")


def sample_orders():
    yield receipts.topped_up(load_rules(SAMPLES / "rules-v1.toml"))
    yield receipts.continued(load_rules(SAMPLES / "rules-deals-v1.toml"))
    yield receipts.voided()


def test_the_samples_are_still_written_and_give_what_their_receipts_do():
    for code, order in zip(CODES, sample_orders(), strict=True):
        assert code_of(order) == code
        # A code has no name for its rules, and only the order's own deal, so not where that ends.
        left_out = re.compile("Rules:|  From 20|The order's number")
        from_code, from_receipt = (
            [line for line in said(text).splitlines() if not left_out.match(line)]
            for text in (code, receipt_json(order))
        )
        from_receipt = [line.replace("10–19 packs", "From 10 packs") for line in from_receipt]
        assert from_code == from_receipt


def test_the_bytes_are_as_the_docs_give_them():
    inputs = replace(INPUTS, phrase="88", packs=300, wishes=("orange",))
    colours = [byte for look in range(1, 11) for byte in (look, 1, 0)]
    fields = [
        2,
        56,
        56,
        0,
        0,
        0,
        1,
        1,
        5,
        5,
        5,
        10,
        *colours,
        1,
        0,
        1,
        0,
        0,
        0,
        172,
        2,
        0,
        1,
        2,
        0,
        0,
    ]
    assert write_code(inputs) == with_checksum(bytes.fromhex(SEED) + bytes(fields))


@settings(max_examples=30)
@given(any_rules(), st.integers(1, 12))
def test_a_code_keeps_every_rule_that_bears_on_its_order(rules, packs):
    read = read_code(write_code(replace(INPUTS, rules=rules, packs=packs))).rules
    assert read.deal_for(packs) == rules.deal_for(packs)
    colours = tuple(each if each.hidden else replace(each, bonus=1) for each in rules.colours)
    assert read == replace(rules, name="", deals=read.deals, colours=colours)


def test_a_top_up_before_the_first_pack_decides_the_deal():
    rules = Rules(deals=(Deal(5, free_packs=1), Deal(15, free_packs=2), Deal(20, free_packs=3)))
    inputs = replace(INPUTS, rules=rules, top_ups=(TopUpAt(0, 5), TopUpAt(3, 5)))
    assert read_code(write_code(inputs)).rules.deals == (Deal(15, free_packs=2),)


@pytest.mark.parametrize("name", PRESETS)
def test_a_presets_code_is_short(name):
    start = tuple(colour.id for colour in CLASSIC.colours[:9])
    inputs = OrderInputs(
        seed=SEED, phrase="520131", rules=preset(name), packs=9999, wishes=start[:2], start=start
    )
    assert re.fullmatch(r"[A-Za-z0-9_-]{130,200}", write_code(inputs))


def test_the_largest_rules_fit_with_their_names_cut():
    colours = tuple(Colour(f"c{n}", "🐢" * 62 + f"{n:02}", "#ffffff", 10_000) for n in range(24))
    prizes = tuple(Prize(f"{n:02}" + "🎁" * 62, turtles=100_000) for n in range(20))
    rules = Rules(colours=colours, prizes=prizes)
    code = write_code(replace(INPUTS, phrase="🐢" * 64, rules=rules, wishes=("c7",)))
    read = read_code(code)
    assert len(code) <= MAX_CODE
    assert read.rules.colour(read.wishes[0]) is read.rules.colours[7]
    assert "turtles in all" in said(code)


@pytest.mark.parametrize("make", [receipts.new_order, receipts.playing, receipts.manual])
def test_no_code_gives_away_a_secret_seed(make):
    with pytest.raises(NotNowError, match="no code"):
        code_of(make())


@pytest.mark.parametrize("text", receipts.in_messages(CODES[0]), ids=lambda text: ascii(text[-12:]))
def test_a_code_from_a_chat_reads_the_same(text):
    assert said(text) == said(CODES[0])


def test_two_codes_are_both_named():
    with pytest.raises(BadInputError, match="2 codes") as refusal:
        verify(f"{CODES[0]}\n{CODES[1]}".encode())
    assert str(refusal.value).splitlines()[1:] == CODES[:2]


def test_a_maximum_takes_a_code_of_version_2():
    code = (SAMPLES / "receipt-codes-v2.txt").read_text(encoding="ascii").strip()
    assert code_of(receipts.capped()) == code
    assert code.startswith("TB2-")
    assert "16 turtles in all" in said(code)
    assert "reached its cap" in said(code)


def test_a_voided_order_says_so_first():
    assert said(code_of(receipts.voided())).startswith("This order was voided.")


def test_any_changed_or_missing_character_is_noticed():
    code = CODES[1]
    for place in range(4, len(code)):
        other = "B" if code[place] == "A" else "A"
        for text in (code[:place], code[:place] + other + code[place + 1 :]):
            with pytest.raises(BadInputError, match="damaged"):
                verify(text.encode())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("TB3-" + CODES[0][4:], "newer version"),
        ("TB2-" + CODES[0][4:], "damaged"),
        ("TB1-" + "A" * MAX_CODE, "damaged"),
        ("TB1-" * 4000, "damaged"),
        ("TB1-" * 200_000, "at most 4,096"),
        (write_code(replace(INPUTS, rules=Rules(deals=(Deal(10, maximum=9),)))), "damaged"),
        (CODES[0][:90] + "。" + CODES[0][90:], "damaged"),
        ("https://example.com/check.html#" + CODES[0][1:], "damaged"),
        (with_checksum(body_of(CODES[0]) + b"\0"), "damaged"),
        (write_code(replace(INPUTS, packs=0)), "damaged"),
        (write_code(replace(INPUTS, wishes=("red", "blue"))), "cannot be played.*1 colour"),
        (write_code(replace(INPUTS, top_ups=(TopUpAt(900, 1),))), "cannot be played.*top-up"),
        (write_code(replace(INPUTS, voided_after=900)), "cannot be played.*finished"),
        (write_code(replace(INPUTS, rules=Rules(rewards=Rewards(pair=50)))), "never end"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_code_that_cannot_be_checked_is_bad_input(text, message):
    with pytest.raises(BadInputError, match=message):
        verify(text.encode())


@settings(max_examples=150)
@given(spliced(body_of(CODES[0])) | spliced(body_of(CODES[1])))
def test_no_body_crashes_the_reader(body):
    with contextlib.suppress(BadInputError):
        assert len(read_code(with_checksum(body)).rules.table_colours) >= 2
