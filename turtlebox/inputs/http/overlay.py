"""The overlay page's options, files and pictures."""

from functools import lru_cache

import msgspec
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImageWriter

from turtlebox.common.disk import resource
from turtlebox.common.errors import BadInputError
from turtlebox.common.language import LANGUAGE_NAMES, Language, in_language
from turtlebox.common.text import tr
from turtlebox.control.presentation import Moment, presentation_of
from turtlebox.control.scene_builder import default_notice
from turtlebox.game.awards import AwardKind
from turtlebox.game.colours import TEN_COLOURS
from turtlebox.inputs.http.feed import Art
from turtlebox.inputs.http.guard import Params, check_choice
from turtlebox.stage.graphics.skins import Skin
from turtlebox.stage.graphics.turtles import bag_svg, turtle_svg

PARTS = ("order", "table", "outs", "awards", "queue", "best", "notice")
SIZES = range(25, 401)

_SVG = "image/svg+xml"
_SCRIPT = "text/javascript"

File = tuple[bytes, str]  # With its media type.


def page(options: Params) -> File:
    """The page reads its own options. Checking them here explains a mistyped one."""
    if parts := options.text("parts"):
        for part in parts.split(","):
            check_choice("parts", part.strip(), PARTS)
    options.choice("lang", LANGUAGE_NAMES)
    options.choice("side", ("left", "right"))
    if options.integer("size") not in (None, *SIZES):
        raise BadInputError(
            tr("“size” is a percentage from {least} to {most}.", least=SIZES[0], most=SIZES[-1])
        )
    return resource("overlay", "index.html").read_bytes(), "text/html"


def files() -> dict[str, File]:
    """What the page loads. It is the same in every copy of the app, so it needs no token."""
    names = {language: _names(language) for language in LANGUAGE_NAMES}
    scripts = ("overlay.js", "parts.js", "words.js")
    return {
        **{name: (resource("overlay", name).read_bytes(), _SCRIPT) for name in scripts},
        "overlay.css": (resource("overlay", "overlay.css").read_bytes(), "text/css"),
        "bag.svg": (bag_svg().encode(), _SVG),
        "names.js": (b"export default " + msgspec.json.encode(names), _SCRIPT),
    }


def _names(language: Language) -> dict[str, object]:
    with in_language(language):
        return {
            "awards": {kind: kind.label for kind in AwardKind},
            "colours": {colour.id: colour.label for colour in TEN_COLOURS},
            "banners": {
                moment: banner.colour
                for moment in (*AwardKind, *Moment)
                if (banner := presentation_of(moment).banner)
            },
            "notice": default_notice(),
        }


def turtle(art: Art, id: str) -> File:
    """The streamer's own picture if the skin has one, as on the stage. May be slow."""
    colour = art.palette[check_choice("colour", id, art.palette)]
    picture = _skin(art.skin, art.version).picture(colour)
    if picture is None:
        return turtle_svg(colour).encode(), _SVG
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(picture)
    return bytes(buffer.data().data()), "image/png"


@lru_cache(maxsize=1)
def _skin(folder: str | None, version: str) -> Skin:
    return Skin(folder)
