from tests.support import buy
from turtlebox.control.strip import Strip


def showing(strip, now):
    return [message.text for message in strip.messages if message.start <= now < message.end]


def test_messages_take_turns_with_a_gap_after_three_and_a_flood_is_dropped(clock):
    strip = Strip(clock)
    for number in range(500):
        strip.say(str(number))
    shown = []
    while strip.messages:
        shown += showing(strip, clock.now)
        clock.now += 3.5
    assert shown == ["0", "1", "2", "", "3"]


def test_an_urgent_message_shows_at_once_even_on_a_full_strip(clock):
    strip = Strip(clock)
    for text in "abcd":
        strip.say(text)
    clock.now += 1
    strip.say("wish", urgent=True)
    assert showing(strip, clock.now) == ["wish"]
    assert [message.text for message in strip.messages] == ["wish", "b", "c", "", "d"]


def test_a_thank_you_has_the_place_that_the_order_has_now(controller):
    for buyer in ("Ann", "Bo", "Cy"):
        buy(controller, buyer)
    controller.play.next()
    scene = controller.playback.scene
    assert scene.waiting == 2
    assert [message.text for message in scene.messages] == [
        "Thank you, Ann!",
        "Thank you, Bo! No. 1 in the queue",
        "Thank you, Cy! No. 2 in the queue",
    ]


def test_a_blank_name_is_shown_as_words(controller):
    buy(controller, "\u3164")
    controller.play.next()
    assert controller.playback.scene.order.buyer == "No name"
