import pytest
from hypothesis import given
from hypothesis import strategies as st

from turtlebox.common.errors import BadInputError
from turtlebox.common.money import CURRENCIES, MAX_AMOUNT, format_money, parse_money
from turtlebox.game.prices import PriceList


@pytest.mark.parametrize(
    ("typed", "fen"),
    [
        ("19.9", 1990),
        ("2", 200),
        (".5", 50),
        ("19,90", 1990),
        ("19.900", 1990),
        ("¥1,299.90", 129990),
        ("1.299,90 €", 129990),
        ("1 299,90", 129990),
        ("1,299", 129900),
        ("１９。９元", 1990),
        ("RMB 5", 500),
    ],
)
def test_amounts_as_people_type_them(typed, fen):
    assert parse_money(typed, "CNY") == fen


@pytest.mark.parametrize("typed", ["", ".", "-1", "1.234", "1,2,3", "1e3", "nan", "9" * 12, "5包"])
def test_what_is_no_amount(typed):
    with pytest.raises(BadInputError):
        parse_money(typed, "CNY")


@given(st.integers(0, MAX_AMOUNT), st.sampled_from(sorted(CURRENCIES)))
def test_what_is_shown_reads_back(amount, currency):
    assert parse_money(format_money(amount, currency), currency) == amount


@pytest.mark.parametrize(("packs", "fen"), [(1, 200), (4, 800), (10, 1990), (12, 2388), (21, 3980)])
def test_any_number_of_packs_has_a_price(packs, fen):
    assert PriceList().price(packs) == fen
