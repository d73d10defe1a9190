-- usable from 1

-- Each time that the log was taken back. What happened from `kept_until` to `at` is lost.
CREATE TABLE restores (
    epoch text PRIMARY KEY,
    kept_until timestamptz NOT NULL,
    at timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- Shards with an event that this replica's release cannot read, and so leaves to a newer one.
ALTER TABLE replicas ADD COLUMN declined integer[] NOT NULL DEFAULT '{}';
