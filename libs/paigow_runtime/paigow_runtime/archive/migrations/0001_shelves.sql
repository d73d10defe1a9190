-- The archive's catalogue. A shelf finds all that has left Postgres of one table, player or tree.
CREATE TABLE shelves (
    kind text COLLATE "C",
    name text COLLATE "C",
    -- Everything up to this event is on the shelf. For a tree's leaves, it is how many are.
    through bigint NOT NULL,
    -- The last round among those events.
    round bigint NOT NULL,
    -- The hashes of a table's first event, and of its event `through`.
    first_hash bytea NOT NULL,
    last_hash bytea NOT NULL,
    -- An encoded paigow.v1.ArchiveBlock that has only `refs`.
    refs bytea NOT NULL,
    PRIMARY KEY (kind, name)
);

-- The archiver's role is granted DELETE only on tables that have `only_archived` too.
CREATE FUNCTION is_archiver() RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT current_user = 'paigow_archiver'
$$;
