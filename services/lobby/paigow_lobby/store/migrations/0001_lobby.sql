CREATE TABLE players (
    player_id text COLLATE "C" PRIMARY KEY,
    name text NOT NULL,
    -- The name without its case and width, for finding it.
    name_key text COLLATE "C" NOT NULL,
    -- Argon2id. Null for a guest.
    password_hash text,
    bot boolean NOT NULL,
    banned boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX players_accounts ON players (name_key) WHERE password_hash IS NOT NULL;
CREATE INDEX players_banned ON players (player_id) WHERE banned;
CREATE INDEX players_names ON players (name_key);

-- Every ban and every lifting of one.
CREATE TABLE bans (
    player_id text COLLATE "C" NOT NULL REFERENCES players,
    banned boolean NOT NULL,
    set_by text NOT NULL,
    set_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE sessions (
    session_id text COLLATE "C" PRIMARY KEY,
    player_id text COLLATE "C" NOT NULL REFERENCES players,
    refresh_hash bytea NOT NULL UNIQUE,
    expires_at timestamptz NOT NULL,
    -- When its last access token runs out. Until then, an ended session must be announced.
    tokens_until timestamptz NOT NULL,
    ended boolean NOT NULL DEFAULT false
);
CREATE INDEX sessions_of_player ON sessions (player_id);
CREATE INDEX sessions_ended ON sessions (tokens_until) WHERE ended;
CREATE INDEX sessions_expiry ON sessions (expires_at);

-- What the lobby knows of a table and the log does not. Written before the table is opened.
CREATE TABLE tables (
    table_id text COLLATE "C" PRIMARY KEY,
    number bigint GENERATED ALWAYS AS IDENTITY,
    -- Why it was opened. Retries and racing replicas give the same cause, and so get one table.
    cause text UNIQUE,
    fingerprint bytea NOT NULL,
    created_by text COLLATE "C" NOT NULL,
    title text NOT NULL,
    invitation text COLLATE "C" NOT NULL,
    -- An encoded paigow.v1.TableRules.
    rules bytea NOT NULL,
    private boolean NOT NULL,
    -- Set if quick seat opened it.
    quick_stake text,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX tables_by_invitation ON tables (invitation, number);
CREATE INDEX tables_by_creator ON tables (created_by);
CREATE INDEX tables_quick ON tables (quick_stake, number) WHERE quick_stake IS NOT NULL;

-- The table that a quick seat last tried, where its retry must start.
CREATE TABLE quick_seats (
    player_id text COLLATE "C",
    id_hash bytea,
    fingerprint bytea NOT NULL,
    table_id text COLLATE "C" NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (player_id, id_hash)
);

-- The rest is built from the log.

CREATE TABLE directory (
    table_id text COLLATE "C" PRIMARY KEY,
    number bigint NOT NULL,
    stake text NOT NULL,
    seats integer NOT NULL,
    time_limit_ms integer NOT NULL,
    listed boolean NOT NULL,
    closed boolean NOT NULL DEFAULT false,
    bet bigint NOT NULL,
    seated integer NOT NULL DEFAULT 0,
    waiting integer NOT NULL DEFAULT 0
);
CREATE INDEX directory_newest ON directory (number) WHERE listed;
CREATE INDEX directory_newest_of_stake ON directory (stake, number) WHERE listed;
CREATE INDEX directory_with_room ON directory (stake, seated DESC, number)
    WHERE listed AND seated < seats AND waiting = 0;

CREATE TABLE places (
    table_id text COLLATE "C",
    player_id text COLLATE "C",
    waiting boolean NOT NULL,
    PRIMARY KEY (table_id, player_id)
);
CREATE INDEX places_of_player ON places (player_id);

CREATE TABLE admissions (
    table_id text COLLATE "C",
    player_id text COLLATE "C",
    PRIMARY KEY (table_id, player_id)
);
