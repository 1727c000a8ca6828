"""Helpers for tests in which viewers talk."""

from turtlebox.inputs.chat.reader import ChatMessage


def say(chat, text, name="小雨", viewer=None, id=""):
    return chat.receive(ChatMessage.of("test", viewer or name, name, text, id))


def strip(controller):
    """The messages on the stage's strip, which are then cleared."""
    texts = [message.text for message in controller.playback.scene.messages if message.text]
    controller.playback.scenes.strip.clear()
    controller.playback.refresh()
    return texts
