"""The `turtlebox` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from turtlebox import __version__
from turtlebox.cli.commands import ledger, odds, orders, play, stack, verify
from turtlebox.cli.parser import Parser, whole_number
from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import TurtleboxError
from turtlebox.common.language import Language, set_language, system_language
from turtlebox.common.text import tr


def main(argv: Sequence[str] | None = None) -> int:
    """Exit 0: done. 1: a check found something wrong. 2: bad input, or a refusal."""
    argv = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        # A pipe with no locale, or on a Western Windows, could not carry a Chinese name.
        if isinstance(stream, io.TextIOWrapper):
            unset = stream.encoding.lower() in ("ascii", "ansi_x3.4-1968", "cp1252")
            stream.reconfigure(encoding="utf-8" if unset else None, errors="replace")
    try:
        # Help and refusals are translated, so the language is settled before the real parse.
        early, _ = Parser(prog="turtlebox").parse_known_args(
            [word for word in argv if word not in ("-h", "--help")]
        )
        folder = DataFolder.choose(getattr(early, "data", None))
        language = getattr(early, "lang", None) or _saved_language(folder)
        set_language(language)
        defaults = argparse.Namespace(json=False, folder=folder, language=language)
        args = _parser().parse_args(argv, defaults)
        return int(args.run(args))
    except TurtleboxError as error:
        print(f"turtlebox: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130


def _parser() -> Parser:
    parser = Parser(
        prog="turtlebox",
        description=tr("Turtle match for livestreams. With no command, opens the app."),
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"turtlebox {__version__}",
        help=tr("show the version"),
    )
    parser.add_argument(
        "--demo", action="store_true", help=tr("play made-up orders on a throw-away ledger")
    )
    parser.add_argument(
        "--listen", metavar="PORT", type=whole_number, help=tr("serve HTTP on 127.0.0.1:PORT")
    )
    parser.set_defaults(run=_open_app)
    for module in (play, odds, verify, orders, ledger, stack):
        module.register(parser)
    return parser


def _open_app(args: argparse.Namespace) -> int:
    from turtlebox.app.launch import launch

    return launch(args.folder, args.language, demo=args.demo, port=args.listen)


def _saved_language(folder: DataFolder) -> Language:
    try:
        from turtlebox.common.settings import Settings
        from turtlebox.control.settings import Preferences
    except ImportError:  # Commands without a window still work where Qt cannot load.
        return "en"
    return Settings(folder.settings).get(Preferences).language or system_language()
