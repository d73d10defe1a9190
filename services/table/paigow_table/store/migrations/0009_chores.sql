-- usable from 1

-- Tells this game's backups from another's in the same store. Unlike the epoch, a restore keeps it.
CREATE TABLE game (
    id text NOT NULL,
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row)
);
INSERT INTO game (id) VALUES (left(replace(gen_random_uuid()::text, '-', ''), 12));

-- When the backup and the archiver last succeeded, and the URL of the store that they wrote to.
CREATE TABLE chores (
    name text PRIMARY KEY,
    -- A chore that has never succeeded is late from here.
    expected_since timestamptz NOT NULL DEFAULT now(),
    done_at timestamptz,
    store text NOT NULL DEFAULT ''
);
