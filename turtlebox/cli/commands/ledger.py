"""`turtlebox ledger`: check, back up and restore the data folder."""

import argparse
import logging

import msgspec

from turtlebox.cli.parser import Parser, answer
from turtlebox.common.errors import StorageError
from turtlebox.common.log import kind_of
from turtlebox.common.text import tr
from turtlebox.ledger.backup import back_up
from turtlebox.ledger.backup_file import Backup
from turtlebox.ledger.check import check_ledger
from turtlebox.ledger.restore import plan_restore, restore


def register(parser: Parser) -> None:
    group = parser.command("ledger", tr("check, back up or restore the ledger"))
    group.command("check", tr("replay every order against what is stored"), _check)
    for name, summary, run in (
        ("backup", tr("write the ledger, settings and rules to one file"), _backup),
        ("restore", tr("replace the ledger, settings and rules with a backup's"), _restore),
    ):
        command = group.command(name, summary, run)
        command.add_file(tr("the backup file"))
    command.add_flag("--dry-run", tr("list what would be lost, and change nothing"))


def _check(args: argparse.Namespace) -> int:
    report = check_ledger(args.folder)
    lines = [*report.lines(), report.verdict]
    if not report.found and not args.folder.ledger.exists():
        lines = [tr("There is no ledger in {path} yet.", path=args.folder.path)]
    answer(args, {"ok": not report.found, **msgspec.to_builtins(report)}, *lines)
    return 1 if report.found else 0


def _backup(args: argparse.Namespace) -> int:
    try:
        backup = back_up(args.folder, args.file)
    except StorageError as error:  # Nobody may be watching a nightly backup.
        logging.getLogger(__name__).error("The backup failed: %s", kind_of(error))
        raise
    return answer(args, _fields(backup), backup.saved_text)


def _restore(args: argparse.Namespace) -> int:
    done = (plan_restore if args.dry_run else restore)(args.folder, args.file)
    kept = done.kept and str(done.kept)
    losses = {"dropped": done.losses.numbers, "changed": done.losses.changed}
    fields = dict(_fields(done.backup), kept=kept, **losses, missing_secrets=done.missing_secrets)
    if args.dry_run:
        return answer(args, fields, *done.losses.lines() or [tr("No order would be lost.")])
    return answer(args, fields, done.text, *done.losses.lines(), *done.advice)


def _fields(backup: Backup) -> dict[str, object]:
    return {"file": str(backup.path), "made": backup.made.isoformat(), "orders": backup.orders}
