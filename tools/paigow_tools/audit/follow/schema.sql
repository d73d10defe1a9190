-- docs/follow.md specifies the tables that others may read: `notices`, and those of the copy.

CREATE TABLE place (json TEXT NOT NULL);
INSERT INTO place VALUES ('{}');

CREATE TABLE notices (
    id INTEGER PRIMARY KEY,
    at_ms INTEGER NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    seq INTEGER NOT NULL,
    rule TEXT NOT NULL,
    detail TEXT NOT NULL,
    acknowledged INTEGER NOT NULL DEFAULT 0,
    UNIQUE (kind, subject, seq, rule, detail)
);

-- Signed notes that a finding rests on, and the last of each tree that has ended.
CREATE TABLE evidence (note TEXT PRIMARY KEY, at_ms INTEGER NOT NULL);

-- The current tree's leaves. `number` is a round's or a minted entry's, and 0 for a closing.
CREATE TABLE leaves (
    position INTEGER PRIMARY KEY,
    leaf BLOB NOT NULL,
    table_id TEXT NOT NULL,
    number INTEGER NOT NULL
);
CREATE INDEX leaves_by_place ON leaves (substr(leaf, 1, 32));

-- Those of earlier trees, until the current one has been compared with them.
CREATE TABLE earlier_leaves (
    origin TEXT NOT NULL,
    position INTEGER NOT NULL,
    leaf BLOB NOT NULL,
    table_id TEXT NOT NULL,
    number INTEGER NOT NULL
);

-- How far each table is verified. `digest` covers all its events up to there.
CREATE TABLE tables (
    table_id TEXT PRIMARY KEY,
    seq INTEGER NOT NULL,
    digest BLOB NOT NULL,
    first_hash BLOB NOT NULL
) WITHOUT ROWID;

-- Verified events that have not yet been compared with the ledger, as an encoded `EventRun`.
CREATE TABLE unposted (
    table_id TEXT NOT NULL,
    first_seq INTEGER NOT NULL,
    last_seq INTEGER NOT NULL,
    run BLOB NOT NULL
);
CREATE INDEX unposted_by_table ON unposted (table_id, last_seq);

-- Showdowns that wait for the rest of their stretch, which the integrity tests take whole.
CREATE TABLE unexamined (
    table_id TEXT NOT NULL,
    round INTEGER NOT NULL,
    lacked_a_share INTEGER NOT NULL,
    event BLOB NOT NULL,
    is_ripe INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX unexamined_in_order ON unexamined (is_ripe, table_id, round);

CREATE TABLE dossiers (player_id TEXT PRIMARY KEY, log_odds REAL NOT NULL, json TEXT NOT NULL);
CREATE INDEX dossiers_by_odds ON dossiers (log_odds);

-- Tables whose logs were seen to go past their last leaf. All up to `cleared` needs no leaf.
CREATE TABLE heads (
    table_id TEXT PRIMARY KEY,
    seq INTEGER NOT NULL,
    seen_ms INTEGER NOT NULL,
    latest_seq INTEGER NOT NULL,
    cleared INTEGER NOT NULL DEFAULT 0,
    is_overdue INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE copied_events (
    table_id TEXT NOT NULL,
    seq INTEGER NOT NULL,
    origin TEXT NOT NULL,
    event BLOB NOT NULL
);
CREATE INDEX copied_events_in_order ON copied_events (table_id, seq);

CREATE TABLE copied_minted (entry_id INTEGER NOT NULL, origin TEXT NOT NULL, entry BLOB NOT NULL);
CREATE INDEX copied_minted_in_order ON copied_minted (entry_id);

PRAGMA user_version = 1;
