"""The `turtlebox` command."""

import argparse
import codecs
import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module

from turtlebox import __version__
from turtlebox.cli.parser import Parser
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import TurtleboxError
from turtlebox.common.language import Language, set_language, system_language
from turtlebox.common.log import logging_to
from turtlebox.common.text import tr

COMMANDS = ("play", "verify", "orders", "parcels", "ledger", "camera", "stack")  # Their modules.
_IN_MODULE = {"odds": "play", "checker": "verify"}
_HELP = {"-h", "--help"}


def main(argv: Sequence[str] | None = None) -> int:
    """Exit 0: done. 1: a check found something wrong. 2: bad input, or a refusal."""
    argv = sys.argv[1:] if argv is None else argv
    _set_up_output()
    try:
        # Help and refusals are translated, so the language is settled before the real parse.
        early, rest = Parser(prog="turtlebox").parse_known_args(
            [word for word in argv if word not in _HELP]
        )
        folder = DataFolder.choose(getattr(early, "data", None))
        language = getattr(early, "lang", None) or _saved_language(folder)
        set_language(language)
        defaults = argparse.Namespace(json=False, folder=folder, language=language)
        parser = _parser()
        if rest or _HELP & set(argv):  # A plain start of the app needs no command.
            _add_commands(parser, [word for word in argv if word in (*rest, *_HELP)])
        args = parser.parse_args(argv, defaults)
        # The app keeps the log itself, since a demo's goes elsewhere.
        with nullcontext() if args.run is _open_app else logging_to(folder):
            code = int(args.run(args))
        if sys.stdout:
            sys.stdout.flush()  # A closed pipe shows here, and not as Python exits.
        return code
    except TurtleboxError as error:
        print(f"turtlebox: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130


def _set_up_output() -> None:
    codecs.register_error("turtlebox", _substitute)
    for stream in (sys.stdout, sys.stderr):
        # A pipe with no locale, or on a Western Windows, could not carry a Chinese name.
        if isinstance(stream, io.TextIOWrapper):
            unset = stream.encoding.lower() in ("ascii", "ansi_x3.4-1968", "cp1252")
            stream.reconfigure(encoding="utf-8" if unset else None, errors="turtlebox")


def _substitute(error: UnicodeError) -> tuple[str, int]:
    """For a character that the output's encoding lacks. Code page 936 has only the wide ￥."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    is_yuan = error.object[error.start] == "¥" and error.encoding in ("gbk", "gb2312")
    return "￥" if is_yuan else "?", error.start + 1


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def _parser() -> Parser:
    parser = Parser(
        prog="turtlebox",
        description=tr("Turtle match for livestreams. With no command, opens the app."),
    )
    version = f"turtlebox {__version__}"
    parser.add_argument("--version", action="version", version=version, help=tr("show the version"))
    parser.add_flag("--demo", tr("play made-up orders on a throw-away ledger"))
    parser.add_number("--listen", "PORT", tr("serve HTTP on 127.0.0.1:PORT"))
    parser.set_defaults(run=_open_app)
    return parser


def _add_commands(parser: Parser, words: Sequence[str]) -> None:
    """Only the one that comes first in `words`, if any does, since each is slow to load."""
    first = _IN_MODULE.get(words[0], words[0]) if words else ""
    for name in [first] if first in COMMANDS else COMMANDS:
        import_module(f"turtlebox.cli.commands.{name}").register(parser)


def _open_app(args: argparse.Namespace) -> int:
    from turtlebox.app.error_log import logging_crashes
    from turtlebox.app.qt_startup import launch

    with logging_crashes(args.folder):
        return launch(args.folder, args.language, demo=args.demo, port=args.listen)


def _saved_language(folder: DataFolder) -> Language:
    try:
        from turtlebox.common.settings import Settings
        from turtlebox.control.settings import Preferences
    except ImportError:  # Commands without a window still work where Qt cannot load.
        return "en"
    return Settings(folder.settings).get(Preferences).language or system_language()
