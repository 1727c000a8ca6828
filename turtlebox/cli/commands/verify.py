"""`turtlebox verify`: replays a receipt."""

import argparse
from pathlib import Path

from turtlebox.cli.parser import Parser, print_json
from turtlebox.common.text import tr


def register(parser: Parser) -> None:
    command = parser.command("verify", tr("check a receipt by playing it again"), _run)
    command.add_argument("file", metavar="FILE", type=Path, help=tr("the receipt, as JSON"))


def _run(args: argparse.Namespace) -> int:
    from turtlebox.files.verify import verify_file

    verdict = verify_file(args.file)
    message = "\n".join((verdict.headline, *verdict.details))
    if args.json:
        print_json(
            {
                "ok": verdict.holds,
                "proof": verdict.proof,
                "field": verdict.field,
                "message": message,
            }
        )
    else:
        print(message)
    return 0 if verdict.holds else 1
