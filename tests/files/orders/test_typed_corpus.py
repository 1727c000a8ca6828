"""Lines in many voices: none is queued wrongly, and nine in ten plain orders need no question."""

import pytest

from tests.files.orders.files import preview
from tests.support import CASES
from turtlebox.files.orders.lines import Verdict

BATCHES = sorted(path.name for path in CASES.glob("typed-lines*.txt"))


def readings(name):
    """Each line with its order, or with None if it must be asked about."""
    for row in (CASES / name).read_text(encoding="utf-8").splitlines():
        if " => " in row and not row.startswith("#"):
            text, reading = row.split(" => ")
            yield text, None if reading == "?" else order_in(reading)


def order_in(reading):
    buyer, packs, wishes, yuan = [*map(str.strip, reading.split("|")), "", ""][:4]
    return buyer, int(packs), tuple(wishes.split()), round(float(yuan) * 100) if yuan else None


def queued_as(controller, text):
    seen = preview(controller, f"#接龙\n1. 首首 10包\n2. {text}")
    lines = seen.lines[Verdict.QUEUE][1:]
    return next(((line.buyer, line.packs, line.wishes, line.amount) for line in lines), None)


@pytest.mark.parametrize("name", BATCHES)
def test_a_line_is_queued_rightly_or_held(controller, name):
    results = [(text, right, queued_as(controller, text)) for text, right in readings(name)]
    wrong = {text: got for text, right, got in results if got not in (None, right)}
    plain = [text for text, right, _ in results if right]
    held = [text for text, right, got in results if right and not got]
    assert wrong == {}
    assert len(held) <= len(plain) / 10, held


def test_whole_lists_and_chats_are_queued_rightly_or_held(controller):
    plain, optional, got = set(), set(), set()
    for part in (CASES / "typed-lists.txt").read_text(encoding="utf-8").split("\n== ")[1:]:
        rows = [row.partition(" => ") for row in part.splitlines()[1:]]
        for row, (text, _, reading) in enumerate(rows, 1):
            if reading not in ("", "?"):
                kind = optional if reading.startswith("[") else plain
                kind.add((text, row, *order_in(reading.strip("[]"))))
        seen = preview(controller, "\n".join(text for text, _, _ in rows))
        for x in seen.lines[Verdict.QUEUE]:
            got.add((rows[x.row - 1][0], x.row, x.buyer, x.packs, x.wishes, x.amount))
    assert got - plain - optional == set()
    assert len(plain - got) <= len(plain) / 10, plain - got
