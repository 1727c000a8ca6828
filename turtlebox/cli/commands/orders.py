"""`turtlebox orders`: list, receipt, card, import and export."""

import argparse
import json
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from turtlebox.cli.parser import (
    Parser,
    print_json,
    print_table,
    print_utf8,
    saved,
    whole_number,
)
from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import joined
from turtlebox.common.money import format_money
from turtlebox.common.text import tr, tr_count
from turtlebox.files.export import export_orders, ledger_colours
from turtlebox.files.orders.lines import Line, Verdict
from turtlebox.ledger.opening import locked_ledger
from turtlebox.ledger.parcels import tracking_and_note
from turtlebox.ledger.rows import OrderRow
from turtlebox.ledger.store import Ledger

if TYPE_CHECKING:
    from turtlebox.files.orders.preview import Preview

_LISTED = (
    *("number", "ref", "buyer", "packs", "amount", "currency", "status", "refunded"),
    *("opened", "bonus", "stream", "held", "shipped", "turtles"),
    *("wishes", "prizes", "continues", "parcel", "note"),
)


def register(parser: Parser) -> None:
    orders = parser.command("orders", tr("list, import and export the ledger's orders"))
    orders.command("list", tr("list the orders, oldest first"), _list)

    receipt = orders.command("receipt", tr("print one order's receipt"), _receipt)
    card = orders.command("card", tr("save a finished order's result card"), _card)
    for command in (receipt, card):
        command.add_argument(
            "number", metavar="NUMBER", type=_order_number, help=tr("the order's number")
        )
    card.add_file(tr("a name ending in .png"))
    receipt.add_flag("--code", tr("print its code, for the checking page"))

    read = orders.command("import", tr("queue the orders of a file"), _import)
    read.add_file(tr("a shop's export or a typed list: xlsx, xls, ods or text"))
    read.add_flag("--dry-run", tr("show what would be queued, and change nothing"))

    export = orders.command("export", tr("write all orders to a spreadsheet"), _export)
    export.add_file(tr("a name ending in .xlsx or .csv"))


def _order_number(text: str) -> int:
    return whole_number(text.removeprefix("#"))


def _list(args: argparse.Namespace) -> int:
    with Ledger.read(args.folder) as ledger:
        if args.json:
            rows = ledger.rows()
            print_json([_listed(row, *tracking_and_note(ledger, row.parcel)) for row in rows])
            return 0
        names = {id: colour.label for id, colour in ledger_colours(ledger).items()}
        lines = [
            [
                f"#{row.number}",
                f"{row.created:%Y-%m-%d %H:%M}",
                row.buyer,
                str(row.packs),
                " ".join(names.get(wish, wish) for wish in row.wishes) or "-",
                format_money(row.amount, row.currency),
                format_money(row.refunded, row.currency) if row.refunded else "",
                row.status.label,
                str(row.opened),
                row.ref,
                _remarks(row),
            ]
            for row in ledger.rows()
        ]
    if not lines:
        print(tr("The ledger has no orders yet."))
        return 0
    names_of_columns = [
        *(tr("No."), tr("Bought at"), tr("Buyer"), tr("Packs"), tr("Lucky colour")),
        *(tr("Amount"), tr("Refunded"), tr("Status"), tr("Turtles"), tr("Order ref")),
        tr("Remarks"),
    ]
    print_table([names_of_columns, *lines])
    return 0


def _remarks(row: OrderRow) -> str:
    remarks = [f"{name} ×{count}" for name, count in row.prizes.items()]
    if row.continues:
        remarks.append(tr("Continues #{number}", number=row.continues))
    if row.free_game:
        remarks.append(tr("Free game"))
    return joined(*remarks)


def _listed(row: OrderRow, tracking: str, parcel_note: str) -> dict[str, Any]:
    fields = {name: getattr(row, name) for name in _LISTED}
    return fields | {
        "lucky": next(iter(row.wishes), None),
        "free": row.free_game,
        "created": row.created.isoformat(timespec="milliseconds"),
        "buyer_id": str(row.buyer_id or f"No.{row.number}"),
        "parcel_note": parcel_note,
        "tracking": tracking,
    }


def _receipt(args: argparse.Namespace) -> int:
    from turtlebox.files.order_code import code_of
    from turtlebox.files.receipt import receipt_of, receipt_text

    with Ledger.read(args.folder) as ledger:
        order = ledger.order(args.number)
    if args.code:
        print(json.dumps({"code": code_of(order)}) if args.json else code_of(order))
    elif args.json:
        print_json(receipt_of(order))
    else:
        print_utf8(receipt_text(order))
    return 0


def _card(args: argparse.Namespace) -> int:
    from turtlebox.app.qt_startup import start_qt_without_screen

    if args.file.suffix.lower() != ".png":
        raise BadInputError(tr("A card's file name must end in .png."))
    start_qt_without_screen()
    from turtlebox.common.settings import Settings
    from turtlebox.console.widgets.pictures import save_png
    from turtlebox.control.forecast import wait_for_odds_like
    from turtlebox.control.scene_builder import order_view
    from turtlebox.stage.result_card import ResultCard

    with Ledger.read(args.folder) as ledger:
        order, settings = ledger.order(args.number), Settings(args.folder.settings)
        view = order_view(ledger, settings, order, order.state, wait_for_odds_like(order))
    save_png(args.file, ResultCard(order, list(order.events()), view, settings).paint_all())
    return saved(args, tr("The card is saved as {path}.", path=args.file))


def _import(args: argparse.Namespace) -> int:
    from turtlebox.app.garbage_collection import gc_paused
    from turtlebox.common.settings import Settings
    from turtlebox.control.imports import ImportSettings, store, terms_of
    from turtlebox.control.settings import SalesSettings
    from turtlebox.files.orders.table import read_file, read_table
    from turtlebox.files.orders.verdicts import preview_of

    settings = Settings(args.folder.settings)
    settings.require(SalesSettings)
    # Rows make no cycles, and looking for them would take a tenth of the time.
    with gc_paused(), ExitStack() as stack:
        table = read_table(read_file(args.file), settings.get(ImportSettings).columns)
        if table.missing:
            raise BadInputError(table.missing)
        ledger = stack.enter_context((Ledger.read if args.dry_run else locked_ledger)(args.folder))
        preview = preview_of(table, ledger, terms_of(settings))
        if not args.dry_run:
            settings.keep_as_last_good()
            store(ledger, settings.get(SalesSettings), preview)
    if args.json:
        print_json(_imported(preview))
    else:
        _print_import(preview, dry_run=args.dry_run)
    return 0


def _imported(preview: "Preview") -> dict[str, Any]:
    from turtlebox.control.shop_rows import requests_of

    def reason(line: Line) -> dict[str, object]:
        return {"row": line.shown_row, "reason": line.why}

    return {
        "orders": [
            {
                "ref": order.ref,
                "buyer": order.buyer,
                "packs": order.packs,
                "lucky": next(iter(order.wishes), None),
                "amount": preview.terms.prices.price(order.packs)
                if order.amount is None
                else order.amount,
            }
            | ({"wishes": order.wishes} if len(order.wishes) > 1 else {})
            for order in requests_of(preview.lines[Verdict.QUEUE])
        ],
        "skipped": [reason(line) for line in preview.lines[Verdict.SKIP]],
        "review": [
            reason(line)
            | ({"candidates": found} if (found := preview.candidates.get(line.row)) else {})
            for line in preview.lines[Verdict.REVIEW]
        ],
        "updates": [update._asdict() for update in preview.updates],
        "remarks": [reason(line) for line in preview.lines[Verdict.QUEUE] if line.why],
        "unread_sheets": preview.table.other_sheets,
    }


def _print_import(preview: "Preview", *, dry_run: bool) -> None:
    currency = preview.terms.prices.currency
    if dry_run:
        print(tr_count("{n} order would be queued.", "{n} orders would be queued.", preview.queued))
    else:
        print(tr_count("Queued {n} order.", "Queued {n} orders.", preview.queued))
    print_table(
        [
            "",
            line.buyer,
            tr_count("{n} pack", "{n} packs", line.packs or 0),
            preview.wish_labels(line) or "-",
            format_money(preview.amount(line) or 0, currency),
            line.ref,
            line.why,
        ]
        for line in preview.lines[Verdict.QUEUE]
    )
    if updates := preview.updates:
        changes = {
            "linked": tr("Linked to its shop order"),
            "refunded": tr("Refunded in the shop"),
            "shipped": tr("Shipped"),
        }
        print(tr("Orders that were there already:"))
        print_table(
            ["", tr("Row {row}", row=row), f"#{number}", changes[change]]
            for row, number, change in updates
        )
    for verdict, heading in (
        (Verdict.SKIP, tr("Skipped:")),
        (Verdict.REVIEW, tr("Not queued; decide in the app:")),
    ):
        if lines := preview.lines[verdict]:
            print(heading)
            print_table(["", tr("Row {row}", row=line.shown_row), line.why] for line in lines)
    for sheet in preview.table.other_sheets:
        print(tr("The sheet “{sheet}” was not read. The app can import it.", sheet=sheet))


def _export(args: argparse.Namespace) -> int:
    with Ledger.read(args.folder) as ledger:
        count = export_orders(args.file, ledger, ledger.rows())
    text = tr_count(
        "Wrote {n} order to {path}.", "Wrote {n} orders to {path}.", count, path=args.file
    )
    return saved(args, text, orders=count)
