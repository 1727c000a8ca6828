from contextlib import closing

import pytest

from turtlebox.inputs.chat.service import ChatService


@pytest.fixture
def chat(controller):
    with closing(ChatService(controller)) as chat:
        yield chat
