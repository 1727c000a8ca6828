"""The ledger's tables. A released step of `MIGRATIONS` never changes: add another."""

APPLICATION_ID = 0x54424F58  # "TBOX"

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

MIGRATIONS = (_VERSION_1,)
VERSION = len(MIGRATIONS)
