"""A real Chromium that can reach nothing but this machine."""

import shutil
from contextlib import contextmanager
from importlib.util import find_spec

from tests.support import need

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium_page(**options):
    """Yields a page, and fails if one of its scripts raised."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    need(chromium and find_spec("playwright"), "Playwright and Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET)
        page, errors = browser.new_page(**options), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        browser.close()
    assert errors == []
