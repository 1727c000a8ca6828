"""The ledger's tables, as the SQL that leads to each version. A released version never changes."""

import re

from turtlebox.common.text import fold

APPLICATION_ID = 0x54424F58  # "TBOX"

# The end of a ref, or a nickname that the shop has starred out.
MASKED_NAME = re.compile(r"#\S{1,6}|(?:尾号|[.…*]+)?\s*\d{1,6}|.*\*\*.*|.\*.?")


def id_by_name(number: int, name: str) -> str:
    """For version 2's step: what it knew an order's buyer by."""
    key = fold(name)
    return f"No.{number}" if MASKED_NAME.fullmatch(key) else key


_VERSION_1 = """
CREATE TABLE rules (
    id INTEGER PRIMARY KEY,
    json TEXT NOT NULL UNIQUE
);

-- The facts. Rows are only ever added.
CREATE TABLE entries (
    number INTEGER NOT NULL,
    step INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (number, step)
) WITHOUT ROWID;
CREATE INDEX by_first_source ON entries (json_extract(json, '$.source'))
WHERE step = 0 AND json_valid(json);

-- From `ref` on, the columns repeat what replaying the entries gives, for lists.
CREATE TABLE orders (
    number INTEGER PRIMARY KEY,
    rules_id INTEGER NOT NULL REFERENCES rules,
    position INTEGER NOT NULL,
    steps INTEGER NOT NULL,
    digest BLOB NOT NULL,
    ref TEXT NOT NULL,
    buyer TEXT NOT NULL,
    buyer_key TEXT NOT NULL,
    packs INTEGER NOT NULL,
    lucky TEXT,
    amount INTEGER NOT NULL,
    currency TEXT NOT NULL,
    status TEXT NOT NULL,
    refunded INTEGER NOT NULL,
    opened INTEGER NOT NULL,
    bonus INTEGER NOT NULL,
    created TEXT NOT NULL,
    stream INTEGER NOT NULL,
    mode TEXT,
    held INTEGER NOT NULL,
    ask_wish INTEGER NOT NULL,
    ships INTEGER NOT NULL,
    shipped INTEGER NOT NULL,
    note TEXT NOT NULL,
    source TEXT NOT NULL,
    turtles TEXT NOT NULL,
    awards TEXT NOT NULL
);
CREATE INDEX queue ON orders (position, held, ask_wish) WHERE status = 'waiting';
CREATE INDEX by_stream ON orders (stream, status, opened);
CREATE INDEX by_buyer ON orders (buyer_key, stream);
CREATE INDEX by_ref ON orders (ref);
CREATE INDEX by_source ON orders (source);

-- The sums of `orders`, so that start-up need not read every one.
CREATE TABLE totals (
    currency TEXT PRIMARY KEY,
    orders INTEGER NOT NULL DEFAULT 0,
    void INTEGER NOT NULL DEFAULT 0,
    packs INTEGER NOT NULL DEFAULT 0,
    turtles INTEGER NOT NULL DEFAULT 0,
    takings INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE TRIGGER add_to_totals AFTER INSERT ON orders BEGIN
    INSERT OR IGNORE INTO totals (currency) VALUES (new.currency);
    UPDATE totals SET
        orders = orders + 1,
        void = void + (new.status = 'void'),
        packs = packs + new.packs * (new.status != 'void'),
        turtles = turtles + new.opened * new.ships,
        takings = takings + new.amount - new.refunded
    WHERE currency = new.currency;
END;
CREATE TRIGGER change_totals AFTER UPDATE OF status, packs, opened, ships, amount, refunded
ON orders BEGIN
    UPDATE totals SET
        void = void + (new.status = 'void') - (old.status = 'void'),
        packs = packs + new.packs * (new.status != 'void') - old.packs * (old.status != 'void'),
        turtles = turtles + new.opened * new.ships - old.opened * old.ships,
        takings = takings + (new.amount - new.refunded) - (old.amount - old.refunded)
    WHERE currency = new.currency;
END;

-- The last row is the current stream. `costs` are those in force when it ended.
CREATE TABLE streams (
    number INTEGER PRIMARY KEY,
    started TEXT,
    ended TEXT,
    costs TEXT
);
INSERT INTO streams (number) VALUES (1);

-- One row. `last_number` lets a check notice that the newest order is missing.
CREATE TABLE desk (
    last_number INTEGER NOT NULL,
    on_stage INTEGER
);
INSERT INTO desk (last_number) VALUES (0);
"""

_VERSION_2 = """
-- `lucky` is the first wish. `first_stream` is the stream in which the order was bought.
ALTER TABLE orders ADD more_wishes TEXT NOT NULL DEFAULT '[]';
ALTER TABLE orders ADD prizes TEXT NOT NULL DEFAULT '{}';
ALTER TABLE orders ADD free_packs INTEGER NOT NULL DEFAULT 0;
ALTER TABLE orders ADD continues INTEGER;
ALTER TABLE orders ADD buyer_id TEXT NOT NULL DEFAULT '';
ALTER TABLE orders ADD viewer TEXT NOT NULL DEFAULT '';
ALTER TABLE orders ADD free INTEGER NOT NULL DEFAULT 0;
ALTER TABLE orders ADD first_stream INTEGER NOT NULL DEFAULT 0;
ALTER TABLE orders ADD parcel_note TEXT NOT NULL DEFAULT '';
ALTER TABLE orders ADD tracking TEXT NOT NULL DEFAULT '';
-- The game's state after every 1,000th pack, so that a long order loads quickly.
ALTER TABLE orders ADD checkpoints TEXT;

UPDATE orders SET buyer_id = id_by_name(number, CAST(buyer AS TEXT)), first_stream = coalesce((
    SELECT json_extract(json, '$.stream') FROM entries
    WHERE entries.number = orders.number AND step = 0 AND json_valid(json)
), stream);
UPDATE orders SET ships = 1 WHERE shipped AND NOT ships;

-- A parked order is in the queue too, and paid orders go before free games.
DROP INDEX queue;
CREATE INDEX queue ON orders (free, position, held, ask_wish, continues, packs)
WHERE status IN ('waiting', 'playing');
CREATE INDEX by_buyer_id ON orders (buyer_id, stream);
CREATE INDEX by_viewer ON orders (viewer) WHERE viewer != '';
CREATE INDEX carried ON orders (stream, first_stream) WHERE first_stream < stream;
CREATE UNIQUE INDEX by_continued ON orders (continues) WHERE continues IS NOT NULL;

-- A free game's packs are not sold.
DROP TRIGGER add_to_totals;
CREATE TRIGGER add_to_totals AFTER INSERT ON orders BEGIN
    INSERT OR IGNORE INTO totals (currency) VALUES (new.currency);
    UPDATE totals SET
        orders = orders + 1,
        void = void + (new.status = 'void'),
        packs = packs + new.packs * (new.status != 'void' AND NOT new.free),
        turtles = turtles + new.opened * new.ships,
        takings = takings + new.amount - new.refunded
    WHERE currency = new.currency;
END;
DROP TRIGGER change_totals;
CREATE TRIGGER change_totals AFTER UPDATE OF status, packs, opened, ships, amount, refunded
ON orders BEGIN
    UPDATE totals SET
        void = void + (new.status = 'void') - (old.status = 'void'),
        packs = packs + (NOT new.free)
            * (new.packs * (new.status != 'void') - old.packs * (old.status != 'void')),
        turtles = turtles + new.opened * new.ships - old.opened * old.ships,
        takings = takings + (new.amount - new.refunded) - (old.amount - old.refunded)
    WHERE currency = new.currency;
END;

-- Streams that ended under version 1 keep their postage for each order, not each parcel.
ALTER TABLE streams ADD postage_by_order INTEGER NOT NULL DEFAULT 0;
UPDATE streams SET postage_by_order = 1 WHERE ended IS NOT NULL;

-- Rows are only added. What is on the shelf is the sum of an item's changes.
CREATE TABLE stock (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    prize INTEGER NOT NULL,
    name TEXT NOT NULL,
    change INTEGER NOT NULL,
    at TEXT,
    counted INTEGER,
    number INTEGER
);
CREATE INDEX by_item ON stock (prize, name, change);
CREATE TRIGGER ship_from_stock AFTER UPDATE OF shipped ON orders
WHEN old.shipped != new.shipped BEGIN
    INSERT INTO stock (kind, prize, name, change, number)
    SELECT 'shipment', prize, key, value * (old.shipped - new.shipped), new.number FROM (
        SELECT 0 AS prize, key, value FROM json_each(new.turtles) WHERE new.mode = 'sealed'
        UNION ALL SELECT 1, key, value FROM json_each(new.prizes)
    ) AS sent
    WHERE EXISTS (SELECT 1 FROM stock WHERE stock.prize = sent.prize AND name = sent.key);
END;

-- The latest chat messages that were acted on, so that a repeat does nothing.
CREATE TABLE chat_messages (id TEXT NOT NULL UNIQUE);
"""

_VERSION_3 = """
DROP TRIGGER add_to_totals;
DROP TRIGGER change_totals;
DROP TABLE totals;
-- A stream's latest results are found without sorting all of them.
CREATE INDEX over_in_stream ON orders (stream) WHERE status IN ('finished', 'void');

ALTER TABLE orders RENAME free TO free_game;
ALTER TABLE orders RENAME more_wishes TO wishes;

-- A continuation that was voided before it began leaves room for another.
DROP INDEX by_continued;
CREATE INDEX by_continued ON orders (continues) WHERE continues IS NOT NULL;
CREATE INDEX queued_continuations ON orders (number)
WHERE continues IS NOT NULL AND status IN ('waiting', 'playing');

-- Tells a ledger's backups from those of one that was in the folder before it.
ALTER TABLE desk ADD ledger_id TEXT NOT NULL DEFAULT '';
UPDATE desk SET ledger_id = hex(randomblob(8)) WHERE last_number = 0;

-- Numbers that were given out, to orders that a restore took away or that were lost.
-- `void_in` is the stream that counts a sealed one among its voided orders.
CREATE TABLE dropped (number INTEGER PRIMARY KEY, void_in INTEGER);

-- An answered question stays, so that the next copy of a shop's file does not ask it again.
CREATE TABLE todo (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    number INTEGER,
    facts TEXT NOT NULL,
    answered INTEGER NOT NULL DEFAULT 0,
    UNIQUE (kind, key)
);
CREATE INDEX open_todo ON todo (number) WHERE NOT answered;
CREATE TRIGGER refund_answers_the_shop AFTER UPDATE OF status, refunded ON orders
WHEN new.refunded > old.refunded OR (new.status = 'void' AND old.status != 'void') BEGIN
    UPDATE todo SET answered = 1 WHERE NOT answered AND number = new.number AND kind = 'refund';
END;

-- Which shop row paid for a typed order. `part` is 0 for its purchase, and counts its top-ups.
-- `source` is the row's, or '' if the part was paid outside the shop. `row` is the row as it was
-- read, and `was` what the link changed on the order, both so that it can be unlinked.
CREATE TABLE payments (
    number INTEGER NOT NULL,
    part INTEGER NOT NULL,
    source TEXT NOT NULL,
    ref TEXT NOT NULL,
    row TEXT NOT NULL,
    was TEXT NOT NULL
);
CREATE INDEX payments_by_order ON payments (number);
CREATE INDEX payments_by_source ON payments (source);

-- A buyer's names and chat link are those of her orders.
CREATE TABLE buyers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    note TEXT NOT NULL DEFAULT ''
);
-- Digests of what shops know a buyer by: her account, or else one order with several rows.
CREATE TABLE accounts (account TEXT PRIMARY KEY, buyer_id INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX accounts_by_buyer ON accounts (buyer_id);

-- `reported`: the shop has the tracking number. `merged_into` took all of its orders.
-- `postage_with` is the parcel that version 2 counted it as part of.
CREATE TABLE parcels (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    buyer_id INTEGER NOT NULL REFERENCES buyers,
    status TEXT NOT NULL DEFAULT 'open',
    courier TEXT NOT NULL DEFAULT '',
    tracking TEXT NOT NULL DEFAULT '',
    note TEXT NOT NULL DEFAULT '',
    shipped_at TEXT,
    reported INTEGER NOT NULL DEFAULT 0,
    merged_into INTEGER,
    postage_with INTEGER
);
CREATE INDEX parcels_by_buyer ON parcels (buyer_id);
CREATE INDEX parcels_by_status ON parcels (status);
CREATE INDEX parcels_by_tracking ON parcels (tracking COLLATE NOCASE) WHERE tracking != '';
CREATE INDEX merged_parcels ON parcels (merged_into) WHERE merged_into IS NOT NULL;

-- What was added to a parcel after play or, with a negative count, taken from it.
CREATE TABLE parcel_changes (
    id INTEGER PRIMARY KEY,
    parcel INTEGER NOT NULL REFERENCES parcels,
    stream INTEGER NOT NULL,
    at TEXT NOT NULL,
    name TEXT NOT NULL,
    prize INTEGER NOT NULL,
    count INTEGER NOT NULL,
    reason TEXT NOT NULL,
    cost INTEGER,
    ref TEXT NOT NULL,
    paid INTEGER NOT NULL,
    currency TEXT NOT NULL
);
CREATE INDEX changes_by_parcel ON parcel_changes (parcel);

-- Version 2's parcel was a buyer id and a tracking number. Without a tracking number, what is
-- shipped now parts from what is not, and from what was shipped in other streams.
DROP INDEX by_buyer_id;
ALTER TABLE orders RENAME buyer_id TO old_id;
CREATE TABLE old_parcels (
    parcel INTEGER PRIMARY KEY, old_id TEXT, tracking TEXT, apart INTEGER, sent INTEGER
);
INSERT INTO old_parcels SELECT NULL, old_id, tracking, stream * (shipped AND tracking = ''),
    max(shipped) AND NOT max(ships AND NOT shipped AND (opened OR status != 'void'))
FROM orders WHERE NOT free_game GROUP BY 2, 3, 4 ORDER BY min(number);
CREATE INDEX by_old_place ON old_parcels (old_id, tracking, apart);
CREATE TABLE old_buyers (id INTEGER PRIMARY KEY, old_id TEXT UNIQUE);
INSERT INTO old_buyers SELECT NULL, old_id FROM old_parcels GROUP BY old_id ORDER BY min(parcel);
INSERT INTO buyers (id) SELECT id FROM old_buyers;
INSERT INTO accounts SELECT old_id, id FROM old_buyers
WHERE old_id GLOB 'Account:*' OR old_id GLOB 'Order:*';
INSERT INTO parcels (number, buyer_id, status, tracking, reported, postage_with)
SELECT parcel, id, iif(sent, 'shipped', 'open'), tracking, sent,
    (SELECT min(parcel) FROM old_parcels WHERE old_id = own.old_id AND tracking = own.tracking)
FROM old_parcels AS own JOIN old_buyers USING (old_id);

-- Both are null for a free game.
ALTER TABLE orders ADD buyer_id INTEGER;
ALTER TABLE orders ADD parcel INTEGER;
UPDATE orders SET (buyer_id, parcel) = (
    SELECT id, parcel FROM old_parcels AS own JOIN old_buyers USING (old_id)
    WHERE NOT free_game AND old_id = orders.old_id AND own.tracking = orders.tracking
    AND apart = stream * (shipped AND orders.tracking = '')
), wishes = iif(
    typeof(lucky) = 'text',
    '[' || json_quote(lucky) || iif(wishes = '[]', '', ',') || substr(wishes, 2),
    wishes
);
UPDATE parcels SET note = notes FROM (
    SELECT parcel, group_concat(parcel_note, '; ') AS notes
    FROM (SELECT DISTINCT parcel, parcel_note FROM orders WHERE parcel_note != '') GROUP BY parcel
) WHERE parcel = parcels.number;
DROP TABLE old_parcels;
DROP TABLE old_buyers;
ALTER TABLE orders DROP lucky;
ALTER TABLE orders DROP old_id;
ALTER TABLE orders DROP parcel_note;
ALTER TABLE orders DROP tracking;
CREATE INDEX by_buyer_id ON orders (buyer_id, stream);
CREATE INDEX by_parcel ON orders (parcel);

-- Streams that have ended keep their postage, which counted a parcel in each stream that it spans.
ALTER TABLE streams ADD postage_in_each INTEGER NOT NULL DEFAULT 0;
UPDATE streams SET postage_in_each = 1 WHERE ended IS NOT NULL;

CREATE TRIGGER ship_changes_from_stock AFTER UPDATE OF status ON parcels
WHEN (old.status = 'shipped') != (new.status = 'shipped') BEGIN
    INSERT INTO stock (kind, prize, name, change)
    SELECT 'shipment', prize, name, iif(new.status = 'shipped', -count, count)
    FROM parcel_changes AS sent WHERE parcel = new.number
    AND EXISTS (SELECT 1 FROM stock WHERE stock.prize = sent.prize AND name = sent.name);
END;
-- The shop has yet to hear of the tracking number of an order that is only now tied to it.
CREATE TRIGGER report_new_ref AFTER UPDATE OF ref ON orders WHEN new.ref != old.ref BEGIN
    UPDATE parcels SET reported = 0 WHERE number = new.parcel;
END;
CREATE TRIGGER report_new_payment AFTER INSERT ON payments BEGIN
    UPDATE parcels SET reported = 0
    WHERE number = (SELECT parcel FROM orders WHERE number = new.number);
END;
CREATE TRIGGER namesake_no_longer_matters AFTER UPDATE OF status, shipped ON orders
WHEN new.shipped OR (new.status = 'void' AND NOT (new.ships AND new.opened)) BEGIN
    DELETE FROM todo WHERE kind = 'namesake' AND key = CAST(new.number AS TEXT);
END;
"""

MIGRATIONS = [_VERSION_1, _VERSION_2, _VERSION_3]
VERSION = len(MIGRATIONS)
