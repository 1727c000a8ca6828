import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import cases
from turtlebox.common.errors import BadInputError
from turtlebox.game.draws import (
    clean_phrase,
    draw,
    is_lucky_number,
    parse_seed,
    seal_of,
    spell_out,
)
from turtlebox.game.rules import CLASSIC

UNSEEN = "\u200b\u200d\u2060\ufeff\xad\u034f\u3164\uffa0\u2800\ufe0f\u202e\x00\U000e0041\U000e0100"


@pytest.mark.parametrize("case", [case for case in cases("orders.json") if "seed" in case])
def test_sealed_draws(case):
    assert seal_of(case["seed"]) == case["seal"]
    packs = range(case["opened"])
    assert [draw(CLASSIC, case["seed"], case["phrase"], i) for i in packs] == case["draws"]


def test_a_phrase_is_read_in_nfc():
    def draws(phrase):
        return [draw(CLASSIC, "00" * 32, phrase, pack) for pack in range(20)]

    assert draws("Zo\u00eb") == draws("Zoe\u0308") != draws("Zoe")


@pytest.mark.parametrize("typed", ["", "00" * 31, "zz" * 32, "00 " * 32])
def test_a_seed_is_32_bytes_of_hex(typed):
    with pytest.raises(BadInputError, match="64"):
        parse_seed(typed)


@pytest.mark.parametrize("char", UNSEEN, ids=ascii)
def test_what_cannot_be_seen_is_dropped_on_entry_and_spelt_out_later(char):
    assert clean_phrase(f"{char}好{char}运 {char} e{char}\u0301") == "好运 é"
    assert spell_out(f"好{char}运") == f"好<U+{ord(char):04X}>运"


def test_spaces_are_evened_out():
    assert clean_phrase("\u3000 good\xa0\t luck\u2003🐢🩷\n") == "good luck 🐢🩷"
    assert spell_out(" a  b\xa0c d ") == "<U+0020>a <U+0020>b<U+00A0>c d<U+0020>"


@given(st.text(st.characters() | st.sampled_from(UNSEEN + "  \u0301"), max_size=16))
def test_a_cleaned_phrase_hides_nothing(typed):
    phrase = clean_phrase(typed)
    assert spell_out(phrase) == clean_phrase(phrase) == phrase


def test_only_plain_digits_are_a_lucky_number():
    phrases = ("007", "", "８８", "8 8", "8O8", "²")
    assert [phrase for phrase in phrases if is_lucky_number(phrase)] == ["007"]


@pytest.mark.parametrize("typed", ["481 516", "４８１５１６", " ４８１\u3000516\u200b"])
def test_a_number_is_stored_as_plain_digits(typed):
    assert clean_phrase(typed) == "481516"
