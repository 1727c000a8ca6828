"""`turtlebox verify` replays a receipt or a code; `checker` writes a page that does the same."""

import argparse
import os
from pathlib import Path

from turtlebox.cli.parser import Parser, answer, saved
from turtlebox.common.disk import write_bytes
from turtlebox.common.text import tr
from turtlebox.files.checker import checker_page
from turtlebox.files.order_code import is_code
from turtlebox.files.verify import verify, verify_file


def register(parser: Parser) -> None:
    command = parser.command("verify", tr("check a receipt or a code by playing it again"), _verify)
    command.add_argument(
        "file", metavar="FILE", help=tr("a receipt, or a code or link, in a file or typed here")
    )
    page = parser.command("checker", tr("write the page on which buyers check orders"), _checker)
    page.add_file(tr("a name ending in .html"))


def _verify(args: argparse.Namespace) -> int:
    # Unlike Path.exists, this takes a name that is too long for a file.
    typed = is_code(args.file) and not os.path.exists(args.file)  # noqa: PTH110
    verdict = verify(args.file.encode(errors="replace")) if typed else verify_file(Path(args.file))
    message = "\n".join((verdict.headline, *verdict.details))
    fields = {"ok": verdict.holds, "proof": verdict.proof, "field": verdict.field}
    answer(args, {**fields, "message": message}, message)
    return 0 if verdict.holds else 1


def _checker(args: argparse.Namespace) -> int:
    write_bytes(args.file, checker_page())
    return saved(args, tr("The checking page is saved as {path}.", path=args.file))
