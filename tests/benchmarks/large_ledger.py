"""Builds a year of nights quickly: a few hundred orders are really played, the rest are copies.

Each copy has its own buyer, ref, time and stream, and the ledger passes `ledger check`.
"""

import random
from datetime import timedelta

from msgspec.structs import replace

from turtlebox.common.text import fold
from turtlebox.game.colours import BUILT_IN
from turtlebox.game.entries import Purchase, Ship, now
from turtlebox.game.order import Order
from turtlebox.game.prices import Costs, PriceList
from turtlebox.game.rules import CLASSIC
from turtlebox.ledger.buyers import new_buyer
from turtlebox.ledger.rows import COLUMNS, OrderRow
from turtlebox.ledger.shipping import new_parcel
from turtlebox.ledger.store import Ledger, chain, encode

NIGHT = 300
_NAMES = ("小玥", "阿杰", "糖糖🍬", "Momo", "龟龟不熬夜", "Lily", "大橙子", "一颗柠檬", "Kevin")
_INSERT = (
    f"INSERT INTO orders (rules_id, position, steps, digest, {', '.join(COLUMNS)})"
    f" VALUES (1, 1, :steps, :digest, :{', :'.join(COLUMNS)})"
)


def build_ledger(folder, orders, night=NIGHT):
    """Fills a new ledger with finished orders, `night` to a stream. The last stream is running."""
    chance = random.Random(orders)
    folder.path.mkdir(parents=True, exist_ok=True)
    played = [_play(chance) for _ in range(min(orders, 200))]
    rules, buyers = encode(CLASSIC), {}
    start = now() - timedelta(days=(orders - 1) // night, seconds=40 * night)
    with Ledger.open(folder) as ledger, ledger.transaction():
        ledger.db.execute("INSERT INTO rules VALUES (1, ?)", (rules,))
        for number in range(1, orders + 1):
            day, place = divmod(number - 1, night)
            at = start + timedelta(days=day, seconds=40 * place)
            if place == 0:
                if day:
                    ledger.end_stream(at - timedelta(hours=20), Costs(35, 300, 500))
                ledger.start_stream(at)
            purchase, row, endings = chance.choice(played)
            buyer = f"{chance.choice(_NAMES)}{chance.randrange(orders // 40 + 2) or ''}"
            own = {"buyer": buyer, "ref": f"69{chance.randrange(10**17):017}", "stream": day + 1}
            own["source"] = f"shop:{own['ref']}"
            texts = [encode(replace(purchase, at=at, **own))]
            stamp = encode(at)
            texts += [f"{before}{stamp}{after}" for before, after in endings]
            own |= {"buyer_key": fold(buyer), "first_stream": day + 1}
            own["buyer_id"] = buyers.get(buyer) or buyers.setdefault(buyer, new_buyer(ledger))
            own["parcel"] = parcel = new_parcel(ledger, own["buyer_id"])
            if row.shipped:
                ledger.db.execute(
                    "UPDATE parcels SET status = 'shipped' WHERE number = ?", [parcel]
                )
            row = replace(row, number=number, created=at, **own)
            marks = {"steps": len(texts), "digest": chain(b"", [rules, *texts])}
            ledger.db.execute(_INSERT, row.to_columns() | marks)
            ledger.db.executemany(
                "INSERT INTO entries VALUES (?, ?, ?)",
                [(number, step, text) for step, text in enumerate(texts)],
            )
        ledger.db.execute("UPDATE desk SET last_number = ?", (orders,))


def _play(chance):
    """An order's purchase, its row, and the text of each later entry around its time."""
    packs = chance.choice((1, 5, 5, 10, 10, 10, 20))
    purchase = Purchase(
        buyer="-",
        packs=packs,
        amount=PriceList().price(packs),
        currency="CNY",
        seed=chance.randbytes(32).hex(),
        stream=1,
        wishes=chance.choice([*zip(BUILT_IN), ()]),
    )
    order = Order(1, CLASSIC, purchase)
    order.finish()
    if chance.random() < 0.7:
        order.add(Ship(shipped=True))
    endings = [encode(entry).split(encode(entry.at)) for entry in order.entries[1:]]
    return purchase, OrderRow.of(order), endings
