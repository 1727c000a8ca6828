"""The sheet that takes couriers and tracking numbers back to the shop."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from msgspec import Struct

from turtlebox.common.errors import BadInputError
from turtlebox.common.progress import Progress, no_progress
from turtlebox.common.text import fold, tr
from turtlebox.files.orders.layouts import Field, Header
from turtlebox.files.spreadsheet import Cell, Column, write_table
from turtlebox.ledger.parcels import Parcel

_MAX_HEAD_ROWS = 20
_NEEDED = (Field.REF, Field.TRACKING)
_FILLED = (Field.REF, Field.COURIER, Field.TRACKING)
_NOT_IN_SHEET_NAMES = re.compile(r"[][:*?/\\']")


class Template(Struct, frozen=True):
    """A shop's sheet: its name, its header rows, and the column of each field that we fill."""

    sheet: str
    head: list[list[str]]
    columns: dict[Field, int]


def read_template(path: Path, progress: Progress = no_progress) -> Template:
    """Leaves out the orders that the file may hold. Raises BadInputError or StorageError."""
    from turtlebox.files.orders.table import read_file, sheets_in  # Slow to load.

    missing = list(_NEEDED)
    for sheet in sheets_in(read_file(path), progress):
        rows = dict(islice(sheet.rows(progress), _MAX_HEAD_ROWS))
        for number, cells in rows.items():
            found = Header(cells, {}).columns
            lacking = [field for field in _NEEDED if field not in found]
            missing = min(missing, lacking, key=len)
            if not lacking and number <= _MAX_HEAD_ROWS:
                columns = {field: found[field] for field in _FILLED if field in found}
                while _is_hint(rows.get(number + 1), columns.values()):
                    number += 1
                return Template(sheet.name, [rows.get(n + 1, []) for n in range(number)], columns)
    raise BadInputError(
        tr(
            "The template {name} has no column for: {columns}. Name them 订单号 and 快递单号.",
            name=path.name,
            columns=", ".join(field.label for field in missing),
        )
    )


def _is_hint(cells: list[str] | None, columns: Iterable[int]) -> bool:
    """Whether a row under the column names is more of the header, such as their English keys."""
    filled = [cells[at].strip() for at in columns if at < len(cells)] if cells else []
    return any(filled) and not any(map(_is_number, filled))


def _is_number(cell: str) -> bool:
    """A ref or a tracking number, however short or rounded, and not a hint about one."""
    words = fold(cell).split()
    return bool(words) and all(word.isascii() and re.search(r"\d", word) for word in words)


def export_sheet(path: Path, parcels: Iterable[Parcel], template: Template | None = None) -> int:
    """Returns the number of rows below the header. Raises as `write_table` does."""
    if template is None:
        columns = {field: at for at, field in enumerate(_FILLED)}
        template = Template("", [[field.label for field in _FILLED]], columns)
    width = max(map(len, template.head))
    first, *more = [[*cells, *[""] * (width - len(cells))] for cells in template.head]
    rows: list[list[Cell]] = [[*cells] for cells in more]
    for parcel in parcels:
        for ref in parcel.refs if parcel.tracking else ():
            values = (ref, parcel.courier, parcel.tracking)
            cells = dict(zip(map(template.columns.get, _FILLED), values, strict=True))
            rows.append([cells.get(at) for at in range(width)])
    title = _NOT_IN_SHEET_NAMES.sub("", template.sheet)[:31] or "Sheet1"
    write_table(path, title, [Column(name, 24) for name in first], rows, filtered=False)
    return len(rows) - len(more)
