"""What all commands share: options, typed values and output."""

import argparse
import json
import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from turtlebox.common.errors import BadInputError
from turtlebox.common.text import fold, tr

# Takes the parsed arguments, whose `folder` is the DataFolder, and returns the exit code.
Run = Callable[[argparse.Namespace], int]


class Parser(argparse.ArgumentParser):
    """Takes `--data`, `--lang` and `--json` before or after any command's name."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, allow_abbrev=False, add_help=False)
        self._commands: argparse._SubParsersAction[Parser] | None = None
        unset = argparse.SUPPRESS
        self.add_argument("-h", "--help", action="help", help=tr("show this help"))
        self.add_argument("--data", metavar="DIR", default=unset, help=tr("the data folder"))
        self.add_argument("--lang", choices=["en", "zh"], default=unset, help=tr("the language"))
        self.add_argument("--json", action="store_true", default=unset, help=tr("print JSON"))

    def command(self, name: str, summary: str, run: Run | None = None) -> "Parser":
        """Add a command, or without `run` a group of commands."""
        if self._commands is None:
            self._commands = self.add_subparsers(
                title=tr("commands"), metavar="COMMAND", required=" " in self.prog
            )
        parser = self._commands.add_parser(name, help=summary, description=summary)
        if run:
            parser.set_defaults(run=run)
        return parser

    def add_file(self, description: str, name: str = "file") -> None:
        self.add_argument(name, metavar="FILE", type=Path, help=description)

    def add_number(self, name: str, metavar: str, description: str, **options: Any) -> None:
        self.add_argument(name, metavar=metavar, type=whole_number, help=description, **options)

    def add_flag(self, name: str, description: str) -> None:
        self.add_argument(name, action="store_true", help=description)

    def error(self, message: str) -> NoReturn:
        raise BadInputError(tr("{message} (see {prog} --help)", message=message, prog=self.prog))


def whole_number(text: str) -> int:
    """An argument type that also reads full-width digits."""
    try:
        return int(fold(text))
    except ValueError:
        message = tr("“{text}” is not a whole number", text=text[:40])
        raise argparse.ArgumentTypeError(message) from None


def print_json(value: object) -> None:
    print_utf8(json.dumps(value, ensure_ascii=False))


def answer(args: argparse.Namespace, fields: object, *lines: str) -> int:
    """Print `fields` for `--json`, and else `lines`. Returns the exit code for success."""
    if args.json:
        print_json(fields)
    else:
        print(*lines, sep="\n")
    return 0


def saved(args: argparse.Namespace, *lines: str, **fields: object) -> int:
    """The `answer` of a command that has written `args.file`."""
    return answer(args, {"file": str(args.file), **fields}, *lines)


def print_utf8(text: str) -> None:
    """For output that a program will read: UTF-8, whatever the terminal's encoding."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="replace") + b"\n")
    sys.stdout.buffer.flush()


def print_table(rows: Iterable[Sequence[str]]) -> None:
    lines = list(rows)
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (
            cell + " " * (room - _width(cell)) for cell, room in zip(line, widths, strict=True)
        )
        print("  ".join(cells).rstrip())


@cache
def _width(text: str) -> int:
    """In a terminal, where a Chinese character takes two places."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)
