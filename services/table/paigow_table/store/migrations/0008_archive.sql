-- usable from 1

-- The archive's segments that count. An archiver's commit inserts the next number, so of two at
-- once only one succeeds.
CREATE TABLE segments (
    number bigint PRIMARY KEY,
    size bigint NOT NULL,
    at_ms bigint NOT NULL,
    rounds bigint NOT NULL,
    name text NOT NULL,
    hash bytea NOT NULL,
    epoch text NOT NULL,
    -- The store's ETag. While it is the same, the segment has not been written again.
    tag text NOT NULL
);

CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP = 'DELETE' AND is_archiver() THEN
        RETURN NULL;
    END IF;
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME USING ERRCODE = 'insufficient_privilege';
END $$;

CREATE FUNCTION only_archived() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    uncovered boolean;
BEGIN
    IF TG_TABLE_NAME = 'events' THEN
        SELECT bool_or(seq > coalesce(s.through, 0)) INTO uncovered
        FROM (SELECT table_id, max(seq) AS seq FROM removed GROUP BY 1) r
        LEFT JOIN shelves s ON s.kind = 'events' AND s.name = table_id;
    ELSE
        SELECT bool_or(seq > coalesce(p.through, 0) OR index >= coalesce(l.through, 0))
        INTO uncovered
        FROM (
            SELECT tree, table_id, max(seq) AS seq, max(index) AS index FROM removed GROUP BY 1, 2
        ) r
        LEFT JOIN shelves p ON p.kind = 'places' AND p.name = tree || '/' || table_id
        LEFT JOIN shelves l ON l.kind = 'leaves' AND l.name = tree::text;
    END IF;
    IF uncovered THEN
        RAISE EXCEPTION 'the archive lacks these %', TG_TABLE_NAME
            USING ERRCODE = 'insufficient_privilege';
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER only_archived AFTER DELETE ON events REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT WHEN (is_archiver()) EXECUTE FUNCTION only_archived();
CREATE TRIGGER only_archived AFTER DELETE ON leaves REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT WHEN (is_archiver()) EXECUTE FUNCTION only_archived();
