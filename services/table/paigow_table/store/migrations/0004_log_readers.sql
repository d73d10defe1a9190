-- usable from 1

-- The last answer of each other service that reads the log. It stands while that service is down,
-- so that an outage does not turn the cut off.
CREATE TABLE log_readers (
    service text PRIMARY KEY,
    knows_cut boolean NOT NULL
);
