import pytest

from tests.files import receipts
from turtlebox.common.errors import BadInputError
from turtlebox.control.checker import CheckerSettings, card_link, clean_address
from turtlebox.files.order_code import code_of


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("  ", ""),
        ("example.com/check.html", "https://example.com/check.html"),
        (" HTTPS://Example.com/核对#TB1-old ", "https://example.com/%E6%A0%B8%E5%AF%B9"),
    ],
)
def test_an_address_is_stored_as_a_phone_can_open_it(typed, stored):
    assert clean_address(typed) == stored


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("http://example.com", "https://"),
        ("file://example.com/check.html", "https://"),
        ("check", "whole address"),
        ("https://me:secret@example.com", "whole address"),
        ("example.com/" + "a" * 120, "hard to scan"),
    ],
)
def test_an_address_that_would_not_work_is_refused(typed, cause):
    with pytest.raises(BadInputError, match=cause):
        clean_address(typed)


def test_a_card_links_only_a_sealed_order_that_is_over(controller):
    settings, order = controller.settings, receipts.finished()
    assert card_link(settings, order) == code_of(order)
    settings.update(CheckerSettings, address="https://example.com/")
    assert card_link(settings, order) == f"https://example.com/#{code_of(order)}"
    assert card_link(settings, receipts.playing()) == card_link(settings, receipts.manual()) == ""
