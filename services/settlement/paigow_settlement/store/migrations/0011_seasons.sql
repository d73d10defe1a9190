-- usable from 1

-- The boards and players' progress. All but `season_zones` is made from the log. A rebuild makes
-- rows marked `draft` beside the ones in use.

-- Every writer locks this row.
CREATE TABLE season_state (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- How many events have been counted, and the time of the latest round.
    events bigint NOT NULL DEFAULT 0,
    latest_ms bigint NOT NULL DEFAULT 0,
    -- The last of `cursors` that was copied to `season_cursors`, or null once all have been.
    listed_to text COLLATE "C" DEFAULT '',
    -- The rebuild that owns the draft, and until when it holds the other rows still.
    rebuild text,
    paused_until timestamptz
) WITH (fillfactor = 10);
INSERT INTO season_state DEFAULT VALUES;

-- Each time zone that the club has had.
CREATE TABLE season_zones (since_ms bigint PRIMARY KEY, name text NOT NULL);

-- The part of `unranked` that the boards have been told of.
CREATE TABLE season_unranked (player_id text COLLATE "C" PRIMARY KEY);

-- How far each table's log has been counted, and what it had said of the table by then.
CREATE TABLE season_cursors (
    draft boolean NOT NULL DEFAULT false,
    table_id text COLLATE "C",
    seq bigint NOT NULL DEFAULT 0,
    private boolean NOT NULL DEFAULT false,
    hints boolean NOT NULL DEFAULT false,
    bots text[] NOT NULL DEFAULT '{}',
    closed boolean NOT NULL DEFAULT false,
    -- No replica takes the table before this, and the earliest is taken first.
    turn_at timestamptz NOT NULL DEFAULT 'epoch',
    PRIMARY KEY (draft, table_id)
);
CREATE INDEX season_cursors_open ON season_cursors (turn_at) WHERE NOT draft AND NOT closed;

-- This is a trigger so that it also notes the tables that an older release settles.
CREATE FUNCTION list_for_seasons() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO season_cursors (table_id) VALUES (NEW.table_id) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
CREATE TRIGGER list_for_seasons AFTER INSERT ON cursors
    FOR EACH ROW EXECUTE FUNCTION list_for_seasons();

-- `rounds` and `measure` are values of paigow.v1.Rounds and Measure. Every `gave_up` is a sum, in
-- millionths of a bet.
CREATE TABLE season_standings (
    draft boolean,
    player_id text COLLATE "C",
    season text COLLATE "C",
    rounds smallint,
    hands bigint NOT NULL,
    winnings bigint NOT NULL,
    rated_hands bigint NOT NULL,
    gave_up bigint NOT NULL,
    -- What each board sorts by, lowest first. Null for a player who is not on it.
    winnings_key bigint,
    accuracy_key bigint,
    PRIMARY KEY (draft, player_id, season, rounds)
);
CREATE INDEX season_by_winnings ON season_standings (season, rounds, winnings_key, player_id)
    WHERE NOT draft AND winnings_key IS NOT NULL;
CREATE INDEX season_by_accuracy ON season_standings (season, rounds, accuracy_key, player_id)
    WHERE NOT draft AND accuracy_key IS NOT NULL;

-- How many players' keys begin with each prefix. `seasons/places.py` explains it.
CREATE TABLE season_counts (
    draft boolean,
    rounds smallint,
    measure smallint,
    level smallint,
    season text COLLATE "C",
    prefix bigint,
    players bigint NOT NULL,
    PRIMARY KEY (draft, rounds, measure, level, season, prefix)
) WITH (fillfactor = 70);

CREATE TABLE season_progress (
    draft boolean,
    player_id text COLLATE "C",
    -- The first of a day, a month or a year, by how long before the player's last row it is.
    day date,
    hands bigint NOT NULL,
    winnings bigint NOT NULL,
    rated_hands bigint NOT NULL,
    gave_up bigint NOT NULL,
    luck bigint NOT NULL,
    -- In thousandths of a chip.
    gave_up_chips bigint NOT NULL,
    mistakes bigint NOT NULL,
    PRIMARY KEY (draft, player_id, day)
) WITH (fillfactor = 80);

CREATE TABLE season_mistakes (
    draft boolean,
    -- Empty for the whole club.
    player_id text COLLATE "C",
    kind text COLLATE "C",
    count bigint NOT NULL,
    gave_up bigint NOT NULL,
    -- An encoded paigow.v1.MistakeTotal that has only `hands`.
    latest bytea NOT NULL,
    PRIMARY KEY (draft, player_id, kind)
) WITH (fillfactor = 80);
