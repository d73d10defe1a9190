-- usable from 1

-- The sums of the postings that have moved to the archive. With those that remain they give the
-- balances. Only the trigger below writes them.
CREATE TABLE carried (
    player_id text COLLATE "C",
    account account,
    table_id text COLLATE "C",
    chips bigint NOT NULL,
    -- A player's wallet's row also has the results of their archived rounds.
    winnings bigint NOT NULL,
    rounds bigint NOT NULL,
    PRIMARY KEY (player_id, account, table_id)
) WITH (fillfactor = 70);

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
BEGIN
    IF EXISTS (
        SELECT FROM (
            SELECT table_id, max(seq) AS seq, bool_or(seq IS NULL) AS minted
            FROM removed GROUP BY 1
        ) r LEFT JOIN shelves s ON s.kind = 'entries' AND s.name = table_id
        WHERE minted OR seq > coalesce(s.through, 0)
    ) OR EXISTS (
        SELECT FROM removed r, LATERAL (SELECT FROM postings WHERE entry_id = r.entry_id LIMIT 1) p
    ) THEN
        RAISE EXCEPTION 'the archive lacks these entries' USING ERRCODE = 'insufficient_privilege';
    END IF;
    -- They still count as settled. Kind 6 is ENTRY_KIND_ROUND.
    PERFORM add_to_total('rounds', count(*)) FROM removed WHERE kind = 6;
    RETURN NULL;
END $$;

CREATE FUNCTION carry() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    uncovered boolean;
    changes carried[];
BEGIN
    WITH by_entry AS MATERIALIZED (
        SELECT entry_id, array_agg(player_id) AS players, array_agg(account) AS accounts,
            array_agg(amount) AS amounts
        FROM removed GROUP BY entry_id
    ), summed AS MATERIALIZED (
        SELECT player_id, account, e.table_id, max(coalesce(e.seq, 9223372036854775807)) AS seq,
            sum(amount) AS chips, coalesce(sum(amount) FILTER (WHERE e.kind = 6), 0) AS winnings,
            count(*) FILTER (WHERE e.kind = 6) AS rounds
        FROM by_entry b LEFT JOIN LATERAL (
            SELECT * FROM entries WHERE entry_id = b.entry_id LIMIT 1
        ) e ON true, unnest(players, accounts, amounts) p (player_id, account, amount)
        GROUP BY 1, 2, 3
    )
    SELECT EXISTS (
        SELECT FROM summed WHERE seq > coalesce(
            (SELECT through FROM shelves WHERE kind = 'entries' AND name = table_id), 0
        )
    ), ARRAY(
        SELECT (player_id, account, table_id, sum(chips), sum(winnings), sum(rounds))::carried FROM (
            SELECT player_id, account, chips, 0 AS winnings, 0 AS rounds,
                CASE WHEN account IN ('escrow', 'stack') THEN table_id ELSE '' END AS table_id
            FROM summed
            UNION ALL SELECT player_id, 'wallet', 0, winnings, rounds, '' FROM summed
        ) placed GROUP BY player_id, account, table_id
    ) INTO uncovered, changes;
    IF uncovered THEN
        RAISE EXCEPTION 'the archive lacks these postings' USING ERRCODE = 'insufficient_privilege';
    END IF;
    INSERT INTO carried AS c SELECT * FROM unnest(changes) WHERE chips <> 0 OR table_id = ''
    ON CONFLICT (player_id, account, table_id) DO UPDATE SET chips = c.chips + excluded.chips,
        winnings = c.winnings + excluded.winnings, rounds = c.rounds + excluded.rounds;
    DELETE FROM carried c USING unnest(changes) n
        WHERE (c.player_id, c.account, c.table_id) = (n.player_id, n.account, n.table_id)
            AND c.chips = 0 AND c.table_id <> '';
    RETURN NULL;
END $$;

-- The tables are taken in the order in which a writer takes them.
CREATE TRIGGER only_archived AFTER DELETE ON entries REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT WHEN (is_archiver()) EXECUTE FUNCTION only_archived();
CREATE TRIGGER only_archived AFTER DELETE ON postings REFERENCING OLD TABLE AS removed
    FOR EACH STATEMENT WHEN (is_archiver()) EXECUTE FUNCTION carry();
