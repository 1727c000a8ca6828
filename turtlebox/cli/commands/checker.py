"""`turtlebox checker`: writes the page on which buyers check their orders."""

import argparse

from turtlebox.cli.parser import Parser, answer
from turtlebox.common.disk import write_bytes
from turtlebox.common.text import tr
from turtlebox.files.checker import checker_page


def register(parser: Parser) -> None:
    command = parser.command("checker", tr("write the page on which buyers check orders"), _run)
    command.add_file(tr("a name ending in .html"))


def _run(args: argparse.Namespace) -> int:

    write_bytes(args.file, checker_page())
    return answer(
        args, {"file": str(args.file)}, tr("The checking page is saved as {path}.", path=args.file)
    )
