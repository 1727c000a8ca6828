"""`turtlebox ledger`: check, back up and restore the data folder."""

import argparse
import logging
from pathlib import Path
from typing import TYPE_CHECKING

from turtlebox.cli.parser import Parser, print_json
from turtlebox.common.errors import StorageError
from turtlebox.common.log import kind_of
from turtlebox.common.text import tr

if TYPE_CHECKING:
    from turtlebox.ledger.backup_file import Backup


def register(parser: Parser) -> None:
    group = parser.command("ledger", tr("check, back up or restore the ledger"))
    group.command("check", tr("replay every order against what is stored"), _check)
    for name, summary, run in (
        ("backup", tr("write the ledger, settings and rules to one file"), _backup),
        ("restore", tr("replace the ledger, settings and rules with a backup's"), _restore),
    ):
        command = group.command(name, summary, run)
        command.add_argument("file", metavar="FILE", type=Path, help=tr("the backup file"))
    command.add_argument(
        "--dry-run", action="store_true", help=tr("list what would be lost, and change nothing")
    )


def _check(args: argparse.Namespace) -> int:
    from turtlebox.ledger.check import check_ledger

    report = check_ledger(args.folder)
    if args.json:
        problems = [{"number": each.number, "message": each.message} for each in report.problems]
        counts = {"orders": report.orders, "found": report.found}
        print_json({"ok": not report.found, **counts, "problems": problems})
    elif not report.found and not args.folder.ledger.exists():
        print(tr("There is no ledger in {path} yet.", path=args.folder.path))
    else:
        print(*report.lines(), report.verdict, sep="\n")
    return 1 if report.found else 0


def _backup(args: argparse.Namespace) -> int:
    from turtlebox.ledger.backup import back_up

    try:
        backup = back_up(args.folder, args.file)
    except StorageError as error:  # Nobody may be watching a nightly backup.
        logging.getLogger(__name__).error("The backup failed: %s", kind_of(error))
        raise
    if args.json:
        print_json(_fields(backup))
    else:
        print(backup.saved_text)
    return 0


def _restore(args: argparse.Namespace) -> int:
    from turtlebox.ledger.restore import plan_restore, restore

    done = (plan_restore if args.dry_run else restore)(args.folder, args.file)
    if args.json:
        kept = done.kept and str(done.kept)
        losses = {"dropped": done.losses.numbers, "changed": done.losses.changed}
        more = {"kept": kept, **losses, "missing_secrets": done.missing_secrets}
        print_json({**_fields(done.backup), **more})
    elif args.dry_run:
        print(*done.losses.lines() or [tr("No order would be lost.")], sep="\n")
    else:
        print(done.text, *done.losses.lines(), *done.advice, sep="\n")
    return 0


def _fields(backup: "Backup") -> dict[str, object]:
    return {"file": str(backup.path), "made": backup.made.isoformat(), "orders": backup.orders}
