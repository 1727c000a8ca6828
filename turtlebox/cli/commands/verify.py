"""`turtlebox verify`: replays a receipt or a code."""

import argparse
import os
from pathlib import Path

from turtlebox.cli.parser import Parser, answer
from turtlebox.common.text import tr
from turtlebox.files.order_code import is_code
from turtlebox.files.verify import verify, verify_file


def register(parser: Parser) -> None:
    command = parser.command("verify", tr("check a receipt or a code by playing it again"), _run)
    command.add_argument(
        "file", metavar="FILE", help=tr("a receipt, or a code or link, in a file or typed here")
    )


def _run(args: argparse.Namespace) -> int:

    # Unlike Path.exists, this takes a name that is too long for a file.
    typed = is_code(args.file) and not os.path.exists(args.file)  # noqa: PTH110
    verdict = verify(args.file.encode(errors="replace")) if typed else verify_file(Path(args.file))
    message = "\n".join((verdict.headline, *verdict.details))
    fields = {"ok": verdict.holds, "proof": verdict.proof, "field": verdict.field}
    answer(args, {**fields, "message": message}, message)
    return 0 if verdict.holds else 1
