-- usable from 1

ALTER TABLE players ADD COLUMN erased boolean NOT NULL DEFAULT false;

INSERT INTO acts (at, operator, kind, subject)
SELECT set_at, set_by, CASE WHEN banned THEN 'ban' ELSE 'lift-ban' END, player_id
FROM bans ORDER BY set_at;
