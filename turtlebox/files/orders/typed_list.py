"""A list without a header, such as a WeChat 接龙: which of its lines are meant as orders."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from turtlebox.common.text import fold
from turtlebox.files.orders.lines import Reason
from turtlebox.files.orders.records import TOTAL, Record, clean_cell
from turtlebox.files.orders.sheet import Rows, Sheet
from turtlebox.files.orders.typed_line import NUMBERING, has_count

_BARE_NUMBER = re.compile(r"\s*(\d{1,3})(?: +|　|[.:：．]\s*)(?=\S)")
_EXAMPLE = re.compile(r"\W*(?:例如?|示例|举例|比如|格式|e\.?g\.?|example|format)(?:\W|$)", re.I)
_TOTAL = re.compile(rf"(?:{TOTAL}|一?共计?|总共)\W*\d.*")
_QUOTED = re.compile(r'(?:^|([,;\t]) ?)"[^"]*"(?:([,;\t])|$)')
_RECIPIENT = re.compile(r"(?<!\d)1[3-9]\d[ -]?\d{4}[ -]?\d{4}(?!\d)|地址|收[件货]人")
_MAX_WORDS = 8


def line_of(cells: list[str]) -> str:
    """A row as one line, with tabs between its cells."""
    if len(cells) == 1:
        line = " ".join(cells[0].splitlines())
        if quoted := _QUOTED.search(line):
            separator = quoted[1] or quoted[2] or "\t"
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        else:
            cells = line.split("\t")
    return "\t".join(map(clean_cell, cells)).strip("\t")


def is_numbered(lines: Sequence[str]) -> bool:
    """Whether, below any notice, most lines begin like `1.` or `2、`, and some have a count."""
    counted = _counts_up(lines)
    numbered = [at for at, line in enumerate(lines) if _numbering(line, counted)]
    has_orders = any(_may_be_order(lines[at]) for at in numbered)
    return has_orders and 2 * len(numbered) >= len(lines) - numbered[0]


def is_list(lines: Sequence[str]) -> bool:
    orders = [line for line in lines if _may_be_order(line)]
    with_unit = any(has_count(line, with_unit=True) for line in orders)
    return with_unit or 2 * len(orders) >= len(lines) > 0


def list_records(sheet: Sheet, head: Sequence[str], rows: Rows) -> Iterator[Record]:
    """A record for every line but the notice above numbered ones. `head` is the first lines."""
    counted = _counts_up(head)
    in_notice = is_numbered(head)
    from_wechat = head[0].startswith(("#接龙", "#接龍"))
    seen: set[str] = set()
    for row, cells in rows:
        line = line_of(cells)
        number = _numbering(line, counted)
        in_notice = in_notice and not number
        text = line[number.end() :] if number else line
        if in_notice and (from_wechat or _EXAMPLE.match(text) or not _may_be_order(text)):
            continue
        if _TOTAL.fullmatch(text):
            yield Record(row, reason=Reason.TOTAL)
        elif _RECIPIENT.search(fold(text)):
            yield Record(row, reason=Reason.PRIVATE)
        elif line:
            reason = Reason.MAYBE_EXAMPLE if in_notice or _EXAMPLE.match(text) else None
            if number and text and line in seen:  # Each chat message repeats the list so far.
                reason = Reason.SAME_LINE
            seen.add(line)
            yield Record(row, line=text, hidden=row in sheet.hidden_rows, reason=reason)


def _numbering(line: str, counted: bool) -> re.Match[str] | None:
    return NUMBERING.match(line) or (_BARE_NUMBER.match(line) if counted else None)


def _may_be_order(line: str) -> bool:
    short = len(re.findall(r"[^\s,;|]+", line)) <= _MAX_WORDS
    return short and has_count(line) and not _RECIPIENT.search(fold(line))


def _counts_up(lines: Sequence[str]) -> bool:
    """Whether lines are numbered without a full stop: `1 团子 10包`, `2 阿布 5包`."""
    numbers = [int(found[1]) for line in lines if (found := _BARE_NUMBER.match(line))]
    steps = sum(b == a + 1 for a, b in pairwise(numbers))
    return 2 * steps >= len(numbers) > 0 or (numbers == [1] and has_count(lines[-1][2:]))
