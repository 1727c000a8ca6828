import pytest

from turtlebox.common.errors import NotNowError
from turtlebox.console.widgets.basic import pane, row
from turtlebox.console.widgets.controls import Menu, attempt, button
from turtlebox.console.widgets.dialog import Dialog, ask


def refuse():
    raise NotNowError("Not now.")


@pytest.fixture
def dialog(console):
    return Dialog("Title", console)


def test_a_buttons_refusal_shows_in_its_dialog_and_not_behind_it(console, dialog):
    pressed = button("Go", refuse)
    dialog.fill(pane(row(pressed)))
    pressed.click()
    assert dialog.problem.text() == "Not now."
    assert console.notice.text() == ""


def test_a_submenus_refusal_shows_in_the_notice(console):
    Menu(console.buy).submenu("More").add("Go", refuse).trigger()
    assert console.notice.text() == "Not now."


def test_a_refusal_after_a_question_shows_where_it_was_asked(dialog):
    box = ask(dialog, "Sure?", "Go", refuse)
    (go,) = [each for each in box.buttons() if each.text() == "Go"]
    go.click()
    assert dialog.problem.text() == "Not now."


def test_a_refusal_with_nowhere_to_show_is_not_swallowed(qapp):
    with pytest.raises(NotNowError):
        attempt(button(), refuse)()
