"""A list without a header, such as a 接龙 or copied chat: which lines are meant as orders."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from turtlebox.common.text import MAX_TEXT, fold
from turtlebox.files.orders.lines import Reason
from turtlebox.files.orders.records import TOTAL, Record, caption_in, clean_cell
from turtlebox.files.orders.sheet import Rows, Sheet
from turtlebox.files.orders.typed_line import NUMBERING, TIME, has_count
from turtlebox.files.orders.words import matcher, plain

_BARE_NUMBER = re.compile(r"\s*(\d{1,3})(?: +|　|[.:：．]\s*)(?=\S)")
_EXAMPLE = re.compile(r"\W*(?:例如?|示例|举例|比如|格式|e\.?g\.?|example|format)(?:\W|$)", re.I)
_TOTAL = re.compile(rf"(?:{TOTAL}|一?共计?|总共)\W*\d.*")
_QUOTED = re.compile(r'(?:^|([,;\t]) ?)"[^"]*"(?:([,;\t])|$)')
_RECIPIENT = re.compile(r"(?<!\d)1[3-9]\d[ -]?\d{4}[ -]?\d{4}(?!\d)|地址|收[件货]人")
_PACKS = re.compile(r"[\d十两一五]\s*(?:包|袋|pack|bag)|\s\d+(?:\s|$)")
# A chat's line above a message: a name, with a colon or a time.
_SPEAKER = re.compile(rf"(?:{TIME.pattern})?\s*(?P<name>.*?)[\s,—-]*(?:{TIME.pattern})?\s*:?")
_ACCOUNT = re.compile(r"^【.{1,6}】(?=.)|\(\d{5,}\)$|<\S+@\S+>$")  # QQ adds a rank and an account.
_BARE_NAME = re.compile(r"\d*[^\d\s,;|]+(?: [^\d\s,;|]+)?\d*")
_MAX_WORDS = 8


class _Message(NamedTuple):
    row: int
    text: str
    speaker: str = ""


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
    said = [f"{each.speaker} {each.text}" for each in _messages(enumerate(lines), lines)]
    orders = [line for line in said if _may_be_order(line)]
    with_unit = any(has_count(line, with_unit=True) for line in orders)
    return with_unit or 2 * len(orders) >= len(said) > 0


def list_records(sheet: Sheet, head: Sequence[str], rows: Rows) -> Iterator[Record]:
    """A record for every line but the notice above numbered ones. `head` is the first lines."""
    counted, numbered = _counts_up(head), is_numbered(head)
    in_notice, rules = numbered, _numbered_rules(head, counted)
    from_wechat = head[0].startswith(("#接龙", "#接龍"))
    seen: set[str] = set()
    last_row, caption = -1, ""
    lines = ((row, line_of(cells)) for row, cells in rows)
    messages = (_Message(*each) for each in lines) if numbered else _messages(lines, head)
    for row, line, speaker in messages:
        number = _numbering(line, counted)
        in_notice = in_notice and not number
        text = line[number.end() :] if number else line
        if in_notice and (from_wechat or _EXAMPLE.match(text) or not _may_be_order(text)):
            continue
        if _TOTAL.fullmatch(text):
            yield Record(row, reason=Reason.TOTAL)
        elif _RECIPIENT.search(fold(f"{speaker} {text}")):
            yield Record(row, reason=Reason.PRIVATE)
        elif line:
            is_aside = line in rules or (numbered and not number and row > last_row + 1)
            reason = Reason.MAYBE_EXAMPLE if is_aside or _EXAMPLE.match(text) else None
            if number and text and line in seen:  # Each chat message repeats the list so far.
                reason = Reason.SAME_LINE
            seen.add(line)
            last_row = row
            record = Record(row, buyer=speaker, line=text, reason=reason, not_paid=caption)
            if row in sheet.marks:
                record.take(sheet.marks[row])
            yield record
            if not (number or has_count(text)):
                caption = caption_in(text)


def _messages(lines: Iterable[tuple[int, str]], head: Sequence[str]) -> Iterator[_Message]:
    """Each line, with the name above it if this is copied chat."""
    # Some chats put a bare name above each message, and at most a time between them.
    untimed = [line for line in head if _speaker_in(line) != ""]
    named = sum(_is_bare_name(a) and has_count(f"a {b}") for a, b in pairwise(untimed))
    orders = sum(bool(_PACKS.search(f" {plain(line)}")) for line in untimed)
    bare_names = 2 * named > orders and not any(map(_speaker_in, head))
    speaker, message, waiting = "", None, None
    for row, line in lines:
        name = _speaker_in(line)
        if name is None and bare_names and not waiting and _is_bare_name(line):
            name = line
        if name is None and speaker and message and not has_count(f"a {line}"):
            message = message._replace(text=f"{message.text} {line}")  # One message, two lines.
        elif name != "":
            yield from filter(None, [message, waiting if name else None])
            speaker = name or speaker
            waiting = _Message(row, line) if name else None
            message = None if name else _Message(row, line, speaker)
    yield from filter(None, [message, waiting])


def _speaker_in(line: str) -> str | None:
    """The name on a chat's line above a message; empty for a time alone, None for any other."""
    text = plain(line)
    if ":" not in text or len(text) > 2 * MAX_TEXT or not (found := _SPEAKER.fullmatch(text)):
        return None
    if found["name"] == text or _PACKS.search(found["name"]) or ":" in found["name"]:
        return None
    is_heading = matcher("headings", "not_paid").search(text) and not TIME.search(text)
    return None if is_heading else _ACCOUNT.sub("", line[found.start("name") : found.end("name")])


def _is_bare_name(line: str) -> bool:
    text = plain(line)
    return bool(_BARE_NAME.fullmatch(text)) and not (
        _PACKS.search(f" {text}") or matcher("headings", "not_paid").search(text)
    )


def _numbered_rules(head: Sequence[str], counted: bool) -> set[str]:
    """The lines of a notice that has numbers of its own, above a list that starts again at 1."""
    numbered = [(found[0], line) for line in head if (found := _numbering(line, counted))]
    starts = [
        at for at, (mark, _) in enumerate(numbered) if re.findall(r"\d+", plain(mark)) == ["1"]
    ]
    if len(starts) < 2 or numbered[starts[0]] == numbered[starts[1]]:
        return set()
    return {line for _, line in numbered[: starts[1]]}


def _numbering(line: str, counted: bool) -> re.Match[str] | None:
    if TIME.match(line):
        return None
    return NUMBERING.match(line) or (_BARE_NUMBER.match(line) if counted else None)


def _may_be_order(line: str) -> bool:
    short = len(re.findall(r"[^\s,;|]+", TIME.sub("", line))) <= _MAX_WORDS
    return short and has_count(line) and not _RECIPIENT.search(fold(line))


def _counts_up(lines: Sequence[str]) -> bool:
    """Whether lines are numbered without a full stop: `1 团子 10包`, `2 阿布 5包`."""
    numbers = [int(found[1]) for line in lines if (found := _BARE_NUMBER.match(line))]
    steps = sum(b == a + 1 for a, b in pairwise(numbers))
    return 2 * steps >= len(numbers) > 0 or (numbers == [1] and has_count(lines[-1][2:]))
