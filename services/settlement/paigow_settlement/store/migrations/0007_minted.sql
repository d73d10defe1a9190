-- usable from 1

-- Each entry that no event caused, for the tree. An entry's id is drawn before it commits, so a
-- reader that went by ids could pass one by. A number is given only after the commit.
CREATE TABLE minted (
    entry_id bigint PRIMARY KEY,
    number bigint UNIQUE,
    salt bytea NOT NULL DEFAULT uuid_send(gen_random_uuid())
);

-- A trigger also sees what an earlier release posts.
CREATE FUNCTION note_minted() RETURNS trigger
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO minted (entry_id) VALUES (NEW.entry_id) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
-- Making it locks out writers, so the statement after it misses nothing.
CREATE TRIGGER note_minted AFTER INSERT ON entries
    FOR EACH ROW WHEN (NEW.seq IS NULL) EXECUTE FUNCTION note_minted();
INSERT INTO minted (entry_id, number)
SELECT entry_id, row_number() OVER (ORDER BY entry_id) FROM entries WHERE seq IS NULL;
