import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMenu

from tests.inputs.chat.viewers import say
from tests.inputs.http.client import until
from turtlebox.inputs.chat.settings import ChatSettings


@pytest.fixture
def parts(qtbot, console):
    qtbot.waitUntil(lambda: console.top_bar.chat is not None)
    return console.top_bar.chat, console.services.chat, console.services.controller


def choose(text, submenu=""):
    popup = menu = QApplication.activePopupWidget()
    if submenu:
        (menu,) = (each for each in popup.findChildren(QMenu) if each.title() == submenu)
    (action,) = (each for each in menu.actions() if each.text() == text)
    action.trigger()
    popup.close()


def test_entries_close_and_a_name_is_hidden_or_its_viewer_blocked(parts):
    button, chat, controller = parts
    assert not button.isVisible()
    controller.settings.update(ChatSettings, free_packs=3)
    for name in ("rude", "nice"):
        say(chat, "join", name)
    until(button.isVisible)
    button.click()
    choose("Close entries")
    say(chat, "join", "late")
    button.click()
    choose("rude", "Hide a name")
    assert [each.buyer for each in controller.playback.scene.queue] == ["***", "nice"]
    button.click()
    choose("rude", "Block a viewer")
    assert [each.buyer for each in controller.playback.scene.queue] == ["nice"]


def test_viewers_vote_in_stack(console, clock):
    console.games.show_stack(True)
    session, chat = console.games.session, console.services.chat
    (first, few), (second, most) = list(session.game.labels.shown.items())[:2]
    for name, number in [("a", few), ("b", most), ("c", most), ("a", few)]:
        say(chat, str(number), name)
    clock.now += 60
    session.tick()
    assert [tile in session.game.labels.shown for tile in (first, second)] == [True, False]


def test_a_click_on_it_leaves_a_half_typed_name_the_focus(parts):
    chip, _, _ = parts
    assert chip.focusPolicy() == Qt.FocusPolicy.TabFocus
