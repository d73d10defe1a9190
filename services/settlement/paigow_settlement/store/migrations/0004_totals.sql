-- usable from 1

-- Sums over whole tables, kept by triggers, so that reading one costs the same at any size.
-- A total is the sum of the rows with its name: a kind of account, rounds, via_kafka or via_log.
CREATE TABLE totals (
    part bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    amount bigint NOT NULL
) WITH (fillfactor = 10);

-- A writer never waits for another: it adds a row instead. So a name has about as many rows as it
-- has had writers at once.
CREATE FUNCTION add_to_total(total text, change numeric) RETURNS void
LANGUAGE plpgsql STRICT SET search_path FROM CURRENT AS $$
BEGIN
    IF change = 0 THEN
        RETURN;
    END IF;
    UPDATE totals SET amount = amount + change
        WHERE part = (SELECT part FROM totals WHERE name = total LIMIT 1 FOR UPDATE SKIP LOCKED);
    IF NOT FOUND THEN
        INSERT INTO totals (name, amount) VALUES (total, change);
    END IF;
END $$;

CREATE FUNCTION total_balances() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM add_to_total(account::text, sum(chips)) FROM added GROUP BY account;
    ELSIF TG_OP = 'DELETE' THEN
        PERFORM add_to_total(account::text, -sum(chips)) FROM removed GROUP BY account;
    ELSIF TG_OP = 'UPDATE' THEN
        PERFORM add_to_total(account::text, sum(chips)) FROM (
            SELECT account, chips FROM added UNION ALL SELECT account, -chips FROM removed
        ) changes GROUP BY account;
    ELSE
        DELETE FROM totals WHERE name = ANY(enum_range(NULL::account)::text[]);
    END IF;
    RETURN NULL;
END $$;

-- Kind 6 is ENTRY_KIND_ROUND.
CREATE FUNCTION total_entries() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM add_to_total('rounds', count(*)) FROM added WHERE kind = 6;
    ELSE
        PERFORM add_to_total('rounds', -count(*)) FROM removed WHERE kind = 6;
    END IF;
    RETURN NULL;
END $$;

CREATE FUNCTION total_cursors() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM add_to_total('via_kafka', sum(via_kafka)), add_to_total('via_log', sum(via_log)) FROM (
        SELECT via_kafka, via_log FROM added UNION ALL SELECT -via_kafka, -via_log FROM removed
    ) changes;
    RETURN NULL;
END $$;

-- Making a trigger locks out writers, so the first sums below miss nothing. The tables are taken in
-- the order in which a writer takes them.
CREATE TRIGGER total_updated AFTER UPDATE ON cursors
    REFERENCING OLD TABLE AS removed NEW TABLE AS added EXECUTE FUNCTION total_cursors();
CREATE TRIGGER total_inserted AFTER INSERT ON entries
    REFERENCING NEW TABLE AS added EXECUTE FUNCTION total_entries();
CREATE TRIGGER total_deleted AFTER DELETE ON entries
    REFERENCING OLD TABLE AS removed EXECUTE FUNCTION total_entries();

-- A foreign key runs a query for each posting. Entries are never removed, so `post` checks the same
-- with one for each entry.
ALTER TABLE postings DROP CONSTRAINT postings_entry_id_fkey;

CREATE TRIGGER total_inserted AFTER INSERT ON balances
    REFERENCING NEW TABLE AS added EXECUTE FUNCTION total_balances();
CREATE TRIGGER total_updated AFTER UPDATE ON balances
    REFERENCING OLD TABLE AS removed NEW TABLE AS added EXECUTE FUNCTION total_balances();
CREATE TRIGGER total_deleted AFTER DELETE ON balances
    REFERENCING OLD TABLE AS removed EXECUTE FUNCTION total_balances();
CREATE TRIGGER total_truncated AFTER TRUNCATE ON balances EXECUTE FUNCTION total_balances();

-- Also for an administrator who edits as a replica, past the other triggers. That must show.
ALTER TABLE entries ENABLE ALWAYS TRIGGER total_inserted, ENABLE ALWAYS TRIGGER total_deleted;
ALTER TABLE balances ENABLE ALWAYS TRIGGER total_inserted, ENABLE ALWAYS TRIGGER total_updated,
    ENABLE ALWAYS TRIGGER total_deleted, ENABLE ALWAYS TRIGGER total_truncated;

SELECT add_to_total(account::text, sum(chips)) FROM balances GROUP BY account;
SELECT add_to_total('rounds', count(*)) FROM entries WHERE kind = 6;
SELECT add_to_total('via_kafka', sum(via_kafka)), add_to_total('via_log', sum(via_log)) FROM cursors;

-- An audit reads tables' stacks, and must not scan every wallet for them.
CREATE INDEX balances_stacks ON balances (table_id) WHERE account = 'stack';

CREATE OR REPLACE FUNCTION post() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    unbalanced boolean;
    orphaned boolean;
    changes balances[];
BEGIN
    WITH by_entry AS MATERIALIZED (
        SELECT sum(amount) AS total, array_agg(player_id) AS players,
            array_agg(account) AS accounts, array_agg(amount) AS amounts,
            (SELECT table_id FROM entries e WHERE e.entry_id = p.entry_id) AS table_id
        FROM posted p GROUP BY entry_id
    )
    SELECT bool_or(total <> 0), bool_or(table_id IS NULL), ARRAY(
        SELECT (player_id, account, place, sum(amount))::balances FROM (
            SELECT player_id, account, amount,
                CASE WHEN account IN ('escrow', 'stack') THEN table_id ELSE '' END AS place
            FROM by_entry, unnest(players, accounts, amounts) p (player_id, account, amount)
        ) placed GROUP BY player_id, account, place
    ) INTO unbalanced, orphaned, changes FROM by_entry;
    IF orphaned THEN
        RAISE EXCEPTION 'a posting has no entry' USING ERRCODE = 'foreign_key_violation';
    END IF;
    IF unbalanced THEN
        RAISE EXCEPTION 'an entry does not sum to zero' USING ERRCODE = 'check_violation';
    END IF;
    -- Two steps, since an upsert would check a negative change as if it were a balance.
    INSERT INTO balances (player_id, account, table_id)
        SELECT player_id, account, table_id FROM unnest(changes) ON CONFLICT DO NOTHING;
    UPDATE balances b SET chips = b.chips + c.chips FROM unnest(changes) c
        WHERE (b.player_id, b.account, b.table_id) = (c.player_id, c.account, c.table_id);
    DELETE FROM balances b USING unnest(changes) c
        WHERE (b.player_id, b.account, b.table_id) = (c.player_id, c.account, c.table_id)
            AND b.chips = 0 AND b.table_id <> '';
    RETURN NULL;
END $$;
