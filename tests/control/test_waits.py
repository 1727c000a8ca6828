from turtlebox.control.scene import wait_text


def test_a_longer_wait_is_rounded_more():
    waits = [wait_text(seconds) for seconds in (10, 200, 37 * 60, 200 * 60)]
    assert waits == ["under 1 min", "about 3 min", "about 35 min", "about 3 h"]


def test_a_wait_of_days_has_no_figure():
    assert wait_text(8621 * 60) == "over 6 h"
