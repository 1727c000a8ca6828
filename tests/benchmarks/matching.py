"""Matching shop rows to typed orders: python -m tests.benchmarks.matching

2,000 orders are typed, nearly all of one size. The shop's file names a third of their buyers, stars
out a third, and gives the rest other names. The time is that of the whole preview.
"""

import random
import tempfile
import time

from tests.files.orders.test_matching import row, shop
from turtlebox.common.disk import DataFolder
from turtlebox.common.settings import Settings
from turtlebox.control import imports, purchases
from turtlebox.control.settings import SalesSettings
from turtlebox.files.orders.table import read_table
from turtlebox.files.orders.typed_orders import waiting_rows
from turtlebox.files.orders.verdicts import preview_of
from turtlebox.ledger.opening import locked_ledger

COUNT = 2000


def timed(name, work):
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    print(f"{name}: {time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)")
    return result


def main():
    chance = random.Random(1)
    names = ["".join(chr(chance.randint(0x4E00, 0x5FFF)) for _ in range(3)) for _ in range(COUNT)]
    sizes = chance.choices([10, 5, 20], [8, 1, 1], k=COUNT)
    in_shop = [(name, f"{name[0]}**", f"tb{at}x")[at % 3] for at, name in enumerate(names)]
    text = shop(*(row(at, in_shop[at], sizes[at], ago=at % 240) for at in range(COUNT)))
    with tempfile.TemporaryDirectory() as scratch:
        folder = DataFolder.choose(scratch)
        terms = imports.terms_of(Settings(folder.settings))
        with locked_ledger(folder) as ledger:
            typed = [
                purchases.PurchaseRequest(buyer=name, packs=packs)
                for name, packs in zip(names, sizes, strict=True)
            ]
            purchases.sell(ledger, SalesSettings(), typed)
            seen = timed("Preview", lambda: preview_of(read_table(text, {}), ledger, terms))
            imports.store(ledger, SalesSettings(), seen)
            rows = timed("To do's list", lambda: waiting_rows(ledger))
    print(f"{len(rows):,} rows wait, {sum(each.is_single for each in rows):,} with a single fit")


if __name__ == "__main__":
    main()
