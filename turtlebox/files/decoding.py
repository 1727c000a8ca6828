"""Text from the bytes of a file, however Notepad or Excel saved it."""

import re
from collections.abc import Iterable

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030")

_MAX_PASTED = 1 << 20
_FENCE = re.compile(r"^```[a-zA-Z]*[ \t\r]*$", re.MULTILINE)
_STRING_OR_ODD_SPACE = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|[\xa0\u3000]')


def detect_encoding(data: bytes, allowed: Iterable[str] = ENCODINGS) -> str:
    """The name of a Python codec. Raises BadInputError for data that is not text."""
    import chardet  # Slow to load, and not needed at start-up.

    encoding = chardet.detect(
        data,
        include_encodings=allowed,
        max_bytes=len(data) + 1,
        no_match_encoding="gb18030",
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise BadInputError(tr("This is not a text file."))
    return encoding


def tidy_pasted(text: str) -> str:
    """Drops what a web page or a chat adds: code fences, and odd spaces outside strings."""
    if len(text) > _MAX_PASTED:
        return text
    return _STRING_OR_ODD_SPACE.sub(lambda found: found[1] or " ", _FENCE.sub("", text))


def decode_text(data: bytes, encoding: str = "") -> str:
    """Line endings stay as they are. Raises BadInputError, naming the line that is damaged."""
    try:
        return data.decode(encoding or detect_encoding(data)).strip("\ufeff\0\x1a")
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise BadInputError(
            tr(
                "Line {line} is damaged, or is not in {encoding}. Save the file as UTF-8.",
                line=line,
                encoding=error.encoding.upper(),
            )
        ) from None
