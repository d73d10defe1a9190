-- usable from 1

-- What the lobby knows of a tournament and its log does not. Its title, host and invitation are in
-- `tables`, under the same id, as are its tables.
CREATE TABLE tournaments (
    tournament_id text COLLATE "C" PRIMARY KEY REFERENCES tables,
    -- An encoded paigow.v1.TournamentRules.
    rules bytea NOT NULL,
    -- Of the draw. The log has only its hash until the start.
    seed bytea NOT NULL,
    series_id text COLLATE "C" NOT NULL,
    -- The last stage whose tables are all open.
    opened_stage integer NOT NULL DEFAULT 0,
    -- Its log has closed, so nothing more will fall due.
    done boolean NOT NULL DEFAULT false
);
CREATE INDEX tournaments_not_done ON tournaments (tournament_id) WHERE NOT done;

CREATE TABLE tournament_series (
    series_id text COLLATE "C" PRIMARY KEY,
    cause text UNIQUE,
    -- An encoded paigow.v1.Series as it was asked for, and the TournamentRules that this came to.
    described bytea NOT NULL,
    rules bytea NOT NULL,
    invitation text NOT NULL,
    next_tournament_id text NOT NULL DEFAULT '',
    next_at_ms bigint NOT NULL DEFAULT 0,
    stopped boolean NOT NULL DEFAULT false
);

-- The rest is built from the log. `table_id` is the log that a row is built from.

CREATE TABLE tournament_states (
    table_id text COLLATE "C" PRIMARY KEY,
    number bigint NOT NULL,
    seq bigint NOT NULL,
    -- An encoded paigow.v1.StoredTournament, and the Tournament that lists show of it.
    state bytea NOT NULL,
    summary bytea NOT NULL,
    ended boolean NOT NULL,
    stage integer NOT NULL,
    -- Its next step is due at this time, once this many tables of the stage have closed.
    due_ms bigint NOT NULL,
    awaited_tables integer NOT NULL
);
CREATE INDEX tournament_states_newest ON tournament_states (ended, number);

CREATE TABLE tournament_entrants (
    table_id text COLLATE "C",
    player_id text COLLATE "C",
    playing boolean NOT NULL,
    PRIMARY KEY (table_id, player_id)
);
CREATE INDEX tournament_entrants_of_player ON tournament_entrants (player_id, playing);

CREATE TABLE tournament_tables (
    table_id text COLLATE "C" PRIMARY KEY,
    tournament_id text COLLATE "C" NOT NULL,
    stage integer NOT NULL,
    -- Of the last event that changed the row.
    seq bigint NOT NULL,
    -- An encoded paigow.v1.StoredScores.
    scores bytea NOT NULL,
    closed boolean NOT NULL
);
CREATE INDEX tournament_tables_of_stage ON tournament_tables (tournament_id, stage);
