"""The data folder's log. Users send it to others, so it holds no secret, seed or buyer's name."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from turtlebox.common.disk import DataFolder, make_private

_MAX_BYTES = 1 << 20


@contextmanager
def logging_to(folder: DataFolder) -> Iterator[None]:
    """The file is made only once there is a line for it, and only if the folder is there."""
    handler = _LogFile(folder.log, encoding="utf-8", delay=True, errors="replace")
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.getLogger("turtlebox").setLevel(logging.INFO)
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)


def kind_of(error: BaseException) -> str:
    """An error and its causes without their messages, which may quote what users typed."""
    code = getattr(error, "sqlite_errorname", None) or getattr(error, "strerror", None)
    kind = type(error).__name__ + (f" ({code})" if code else "")
    return f"{kind} from {kind_of(error.__cause__)}" if error.__cause__ else kind


class _LogFile(logging.FileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        """The file is open only for this line, so the next also arrives if it has been deleted."""
        path = Path(self.baseFilename)
        with suppress(OSError):
            if path.stat().st_size > _MAX_BYTES:
                from logging.handlers import RotatingFileHandler  # It would slow start-up.

                RotatingFileHandler(path, backupCount=3, delay=True).doRollover()
        with suppress(OSError):  # On a full disk, the line cannot be written.
            super().emit(record)
            self.close()
        make_private(path)

    def handleError(self, record: logging.LogRecord) -> None:
        """A log that cannot be written must stop nothing."""


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have left its own text here.
        return super().format(record)

    def formatException(self, info: Any) -> str:
        return "".join(traceback.format_tb(info[2])) + (kind_of(info[1]) if info[1] else "")
