-- Names this history of the log.
CREATE TABLE epoch (
    id text NOT NULL,
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row)
);
INSERT INTO epoch (id) VALUES (left(replace(gen_random_uuid()::text, '-', ''), 12));

-- The truth. `data` is an encoded paigow.v1.Event: the very bytes that were hashed.
CREATE TABLE events (
    seq bigint,
    table_id text COLLATE "C",
    -- The round's number, on its showdown only.
    showdown_of bigint,
    data bytea NOT NULL,
    PRIMARY KEY (table_id, seq)
);
CREATE UNIQUE INDEX events_showdowns ON events (table_id, showdown_of)
    WHERE showdown_of IS NOT NULL;

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME USING ERRCODE = 'insufficient_privilege';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
REVOKE UPDATE, DELETE, TRUNCATE ON events FROM CURRENT_USER;

-- Each table's last event. An append compares and swaps this row, so a log cannot fork.
CREATE TABLE heads (
    table_id text COLLATE "C" PRIMARY KEY,
    shard integer NOT NULL,
    seq bigint NOT NULL,
    hash bytea NOT NULL,
    open boolean NOT NULL,
    changed_at timestamptz NOT NULL,
    -- Indexed in place of `changed_at`, so that most appends touch no index.
    changed_minute timestamptz NOT NULL
) WITH (fillfactor = 50);
CREATE INDEX heads_open ON heads (shard) WHERE open;
CREATE INDEX heads_changed ON heads (changed_minute);

-- A cache: deleting it only slows the next load.
CREATE TABLE snapshots (
    table_id text COLLATE "C" PRIMARY KEY,
    seq bigint NOT NULL,
    format text NOT NULL,
    data bytea NOT NULL
);

-- How much of each log Kafka has acknowledged.
CREATE TABLE relayed (
    table_id text COLLATE "C" PRIMARY KEY,
    seq bigint NOT NULL
) WITH (fillfactor = 50);

-- Not unlogged, busy as it is: a crash would empty it, and free leases that are still in use.
CREATE TABLE replicas (
    name text PRIMARY KEY,
    address text NOT NULL,
    alive_until timestamptz NOT NULL
);

-- A shard is leased to its owner for as long as that replica is alive.
CREATE TABLE shards (
    shard integer PRIMARY KEY,
    owner text
);
INSERT INTO shards (shard) SELECT generate_series(0, 63);

-- When a gateway last checked in.
CREATE UNLOGGED TABLE gateway_seen (
    at timestamptz NOT NULL,
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row)
);

-- The id of every dealer key that has been current. Never the key.
CREATE TABLE dealer_keys (
    key_id text PRIMARY KEY
);
