"""`turtlebox checker`: writes the page on which buyers check their orders."""

import argparse
from pathlib import Path

from turtlebox.cli.parser import Parser, print_json
from turtlebox.common.disk import write_bytes
from turtlebox.common.text import tr


def register(parser: Parser) -> None:
    command = parser.command("checker", tr("write the page on which buyers check orders"), _run)
    command.add_argument("file", metavar="FILE", type=Path, help=tr("a name ending in .html"))


def _run(args: argparse.Namespace) -> int:
    from turtlebox.files.checker import checker_page

    write_bytes(args.file, checker_page())
    if args.json:
        print_json({"file": str(args.file)})
    else:
        print(tr("The checking page is saved as {path}.", path=args.file))
    return 0
