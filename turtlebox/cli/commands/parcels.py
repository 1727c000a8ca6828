"""`turtlebox parcels`: list, label and export."""

import argparse

from turtlebox.cli.parser import Parser, print_json, print_table, saved, whole_number
from turtlebox.common.errors import BadInputError
from turtlebox.common.formatting import counts_text, joined
from turtlebox.common.text import fold, tr, tr_count
from turtlebox.files.packing import PackingList
from turtlebox.ledger.parcels import Parcel, all_parcels, parcel_numbered
from turtlebox.ledger.store import Ledger


def register(parser: Parser) -> None:
    parcels = parser.command("parcels", tr("list the parcels, and make their labels and sheet"))
    parcels.command("list", tr("list the parcels, oldest first"), _list)

    label = parcels.command("label", tr("save a parcel's label"), _label)
    label.add_argument("number", metavar="NUMBER", type=_number, help=tr("the parcel's number"))
    label.add_file(tr("a name ending in .pdf or .png"))
    label.add_argument("--size", default="40x30", help=tr("width and height in mm (default 40x30)"))

    export = parcels.command("export", tr("write the tracking numbers for the shop"), _export)
    export.add_file(tr("a name ending in .xlsx or .csv"))
    export.add_file(tr("the shop's own sheet, to fill in"), "--template")


def _number(text: str) -> int:
    return whole_number(fold(text).lstrip("#p"))


def _list(args: argparse.Namespace) -> int:
    with Ledger.read(args.folder) as ledger:
        ledger.freeze()
        parcels = all_parcels(ledger)
    if args.json:
        print_json([_listed(parcel) for parcel in parcels])
    elif parcels:
        names = (tr("Parcel"), tr("Buyer"), tr("Status"), tr("Turtles"), tr("Order ref"))
        print_table([(*names, tr("Tracking number"), tr("Remarks")), *map(_line, parcels)])
    else:
        print(tr("The ledger has no parcels yet."))
    return 0


def _listed(parcel: Parcel) -> dict[str, object]:
    return {
        "number": parcel.number,
        "buyer": parcel.buyer,
        "orders": [order.number for order in parcel.orders],
        "refs": parcel.refs,
        "status": parcel.status,
        "turtles": parcel.goods.turtles,
        "prizes": parcel.goods.prizes,
        "courier": parcel.courier,
        "tracking": parcel.tracking,
        "note": parcel.note,
        "flags": parcel.flags,
    }


def _line(parcel: Parcel) -> list[str]:
    return [
        str(parcel.number),
        parcel.buyer,
        parcel.status.label,
        str(parcel.goods.turtles.total()),
        " ".join(parcel.refs),
        joined(parcel.courier, parcel.tracking),
        joined(counts_text(parcel.goods.prizes), parcel.note, *parcel.flags),
    ]


def _label(args: argparse.Namespace) -> int:
    from turtlebox.app.qt_startup import start_qt_without_screen

    start_qt_without_screen()
    from turtlebox.console.shipping.label import Label, LabelSize, save_label

    size = LabelSize.parse(args.size)
    with Ledger.read(args.folder) as ledger:
        parcel = parcel_numbered(ledger, args.number)
        save_label(args.file, Label.of(parcel, PackingList.of(ledger, [parcel])), size)
    return saved(args, tr("Saved {name}", name=args.file), parcel=parcel.number)


def _export(args: argparse.Namespace) -> int:
    from turtlebox.files.shipping_sheet import export_sheet, read_template

    template = read_template(args.template) if args.template else None
    if template and args.file.exists() and args.file.samefile(args.template):
        raise BadInputError(tr("That would write over the template. Choose another name."))
    with Ledger.read(args.folder) as ledger:
        ledger.freeze()
        parcels = [parcel for parcel in all_parcels(ledger) if parcel.tracking]
    rows = export_sheet(args.file, parcels, template)
    left_out = [parcel.number for parcel in parcels if not parcel.refs]
    lines = [
        tr_count("Wrote {n} order to {path}.", "Wrote {n} orders to {path}.", rows, path=args.file)
    ]
    if numbers := ", ".join(map(str, left_out)):
        lines.append(tr("Left out, having no shop order: parcel {numbers}.", numbers=numbers))
    return saved(args, *lines, rows=rows, without_ref=left_out)
