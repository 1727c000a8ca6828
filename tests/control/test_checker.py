import pytest

from tests.files import receipts
from turtlebox.common.errors import BadInputError
from turtlebox.control.checker import CheckerSettings, card_link, clean_address, trial_link
from turtlebox.files.order_code import code_of, read_code


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("  ", ""),
        ("example.com/check.html", "https://example.com/check.html"),
        (" HTTPS://Example.com/核对#TB1-old ", "https://example.com/%E6%A0%B8%E5%AF%B9"),
        ("https://example.com/check/index.html。", "https://example.com/check/index.html"),
        ("ｈｔｔｐｓ：／／example.com/check，", "https://example.com/check"),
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
        ("index.html", "whole address"),
        ("C:\\pages\\index.html", "whole address"),
        ("https://192.168.1.5/index.html", "local address"),
        ("https://my-pc.local/", "local address"),
        ("https://example.com/check 请打开", "whole address"),
        ("https://me:secret@example.com", "whole address"),
        ("example.com/" + "a" * 120, "hard to scan"),
    ],
)
def test_an_address_that_would_not_work_is_refused(typed, cause):
    with pytest.raises(BadInputError, match=cause):
        clean_address(typed)


def test_a_card_links_only_a_sealed_order_that_is_over(controller):
    settings, order = controller.settings, receipts.finished()
    sentence, code = card_link(settings, order).split("\n")
    assert sentence.startswith("The code of a Turtlebox order")
    assert code == code_of(order)
    settings.update(CheckerSettings, address="https://example.com/")
    assert card_link(settings, order) == f"https://example.com/#{code_of(order)}"
    assert card_link(settings, receipts.playing()) == card_link(settings, receipts.manual()) == ""


def test_a_trial_link_holds_a_whole_code():
    link = trial_link("https://example.com/check")
    assert link.startswith("https://example.com/check#TB1-")
    assert read_code(link).packs == 10
