-- usable from 1

-- Quick seat goes by those who want to play.
ALTER TABLE places ADD COLUMN sitting_out boolean NOT NULL DEFAULT false;
ALTER TABLE directory ADD COLUMN sitting_out integer NOT NULL DEFAULT 0;
CREATE INDEX directory_most_willing
    ON directory (stake, (seated - sitting_out) DESC, number, time_limit_ms)
    WHERE listed AND seated < seats AND waiting = 0;

CREATE INDEX admissions_of_player ON admissions (player_id);

-- Seats and waits that ended without their player asking. Built from the log.
CREATE TABLE lost_places (
    table_id text COLLATE "C",
    player_id text COLLATE "C",
    at_ms bigint NOT NULL,
    -- An encoded paigow.v1.Event, as watchers were shown it.
    event bytea NOT NULL,
    PRIMARY KEY (table_id, player_id)
);
CREATE INDEX lost_places_of_player ON lost_places (player_id, at_ms);
CREATE INDEX lost_places_oldest ON lost_places (at_ms);
