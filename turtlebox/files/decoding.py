"""Text from the bytes of a file, however Notepad or Excel saved it."""

import codecs
import re
from contextlib import suppress

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import tr

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_SEPARATORS = '\t\n ",;='
_SAMPLE_BYTES = 1 << 16
_THREE_BYTES_IN_UTF8 = re.compile("[\u0800-\ufffc]")
_RARE_LETTERS = re.compile("[\u01b1-\u0385\u0460-\u05cf\u0700-\u07ff]")


def decode_text(data: bytes) -> str:
    """Reads UTF-8 and UTF-16, with or without a byte-order mark, and GB18030 (so GBK too).

    Line endings stay as they are. Raises BadInputError for anything else, naming the line.
    """
    encoding = _marked(data) or _unmarked_utf16(data[:_SAMPLE_BYTES])
    try:
        text = data.decode(encoding) if encoding else _utf8_or_gb18030(data)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise BadInputError(
            tr(
                "Line {line} is damaged, or not in UTF-8, UTF-16 or GB18030. "
                "Save the file as UTF-8.",
                line=line,
            )
        ) from None
    # Some programs pad a file with NULs, or end it with DOS's Ctrl+Z.
    text = text.lstrip("\ufeff").rstrip("\0\x1a")
    if "\0" in text:
        raise BadInputError(tr("This is not a text file."))
    return text


def _marked(data: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)


def _unmarked_utf16(sample: bytes) -> str | None:
    """UTF-16 puts a NUL beside every ASCII character, and no other encoding has any."""
    if b"\0" not in sample.rstrip(b"\0"):
        return None

    def separators(encoding: str) -> int:
        return sum(map(sample.decode(encoding, "replace").count, _SEPARATORS))

    # Separators decide before NULs do, since 一 (U+4E00) has its NUL on the other side.
    found, _, encoding = max(
        (separators("utf-16-le"), sample[1::2].count(0), "utf-16-le"),
        (separators("utf-16-be"), sample[0::2].count(0), "utf-16-be"),
    )
    return encoding if 2 * found >= separators("latin-1") else None


def _utf8_or_gb18030(data: bytes) -> str:
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        # Chinese UTF-8 with one bad byte is often valid GB18030, and would read as nonsense.
        start = max(0, error.start - _SAMPLE_BYTES)
        around = data[start : error.start + _SAMPLE_BYTES].decode("utf-8", "replace")
        if len(_THREE_BYTES_IN_UTF8.findall(around)) > 2 * around.count("\ufffd"):
            raise
        return data.decode("gb18030")
    # A few Chinese characters can be valid UTF-8 by chance: 一 reads as the rare letter һ.
    if not _THREE_BYTES_IN_UTF8.search(text) and _RARE_LETTERS.search(text):
        with suppress(UnicodeDecodeError):
            return data.decode("gb2312")
    return text
