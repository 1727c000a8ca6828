"""The checking page: `resources/checker` as one HTML file that loads nothing and sends nothing."""

import base64
import hashlib
import json
from string import Template

from turtlebox.common.disk import resource

_SCRIPTS = (
    *("texts", "game", "draws", "code", "receipt", "replay"),
    *("seal", "turtle", "compare", "page"),
)


def checker_page() -> bytes:
    turtle = json.dumps(_read("art", "turtle.svg"))
    scripts = [_read("checker", f"{name}.js") for name in _SCRIPTS]
    script = "\n".join(['"use strict";', f"const TURTLE_TEMPLATE = {turtle};", *scripts])
    style = _read("checker", "style.css")
    # The browser then enforces it: only this script and style run, and no request is made.
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)};"
        " img-src data:; base-uri 'none'; form-action 'none'"
    )
    page = Template(_read("checker", "index.html"))
    return page.substitute(policy=policy, style=style, script=script).encode()


def _read(*parts: str) -> str:
    return resource(*parts).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
