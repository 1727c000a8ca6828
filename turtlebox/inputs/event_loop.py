"""Runs network code off the GUI thread. Import it only when needed: asyncio loads slowly."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress


class EventLoop:
    """Runs `main` on a thread of its own, until it returns or `close` cancels it.

    `main` reaches the controller through a MainThreadDispatcher.
    """

    def __init__(self, main: Coroutine[object, object, None], name: str) -> None:
        # Windows's default Proactor loop stops listening when one connection is reset
        # (python/cpython issue 93821).
        self._loop = asyncio.SelectorEventLoop()
        self._main = self._loop.create_task(main)
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def call_soon(self, call: Callable[[], object]) -> None:
        """Run `call` on the loop's thread, unless `main` has ended."""
        with suppress(RuntimeError):  # The loop is closed.
            self._loop.call_soon_threadsafe(call)

    def close(self) -> None:
        """Cancel `main`, and wait for it to clean up."""
        self.call_soon(self._main.cancel)
        self._thread.join(1)  # A DNS lookup cannot be cancelled, and must not hold the window.

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop), suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._main)
