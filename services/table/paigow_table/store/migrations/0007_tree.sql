-- usable from 1

-- One Merkle tree for each epoch. A writer compares and swaps `size` and `root`.
CREATE TABLE trees (
    tree integer PRIMARY KEY,
    epoch text NOT NULL UNIQUE,
    size bigint NOT NULL,
    root bytea NOT NULL,
    -- How many of the ledger's minted entries it has.
    minted bigint NOT NULL DEFAULT 0,
    -- When it last took all that was new at the tables.
    looked_at timestamptz NOT NULL DEFAULT now(),
    -- A sweep goes round all tables. Its first round takes what is older than the tree.
    swept_to text NOT NULL DEFAULT '',
    filling boolean NOT NULL DEFAULT true,
    -- The latest signed note. Nothing past its size is served.
    checkpoint text NOT NULL DEFAULT '',
    checkpoint_size bigint NOT NULL DEFAULT 0,
    -- A checkpoint that was signed, and that these leaves do not lead to.
    lost text NOT NULL DEFAULT ''
) WITH (fillfactor = 10);

CREATE TABLE leaves (
    index bigint,
    -- The event's. For a minted entry it is the entry's id, and the table's id is ''.
    seq bigint NOT NULL,
    -- 0 for all but a showdown.
    round bigint NOT NULL,
    tree integer,
    table_id text COLLATE "C" NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (tree, index),
    UNIQUE (tree, table_id, seq)
);

-- The hashes in the tiles above the lowest, whose own are made from the leaves when asked for.
CREATE TABLE tile_hashes (
    tree integer,
    level integer,
    index bigint,
    hash bytea NOT NULL,
    PRIMARY KEY (tree, level, index)
);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON leaves
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON tile_hashes
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- What each witness last answered.
CREATE TABLE witnesses (
    tree integer,
    key text,
    size bigint NOT NULL,
    cosigned_ms bigint NOT NULL,
    problem text NOT NULL,
    -- It has seen a checkpoint that the tree does not hold. This is never taken back.
    contradicts boolean NOT NULL,
    PRIMARY KEY (tree, key)
) WITH (fillfactor = 10);
